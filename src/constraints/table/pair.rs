//! A table on two variables that each fit a word: a bit matrix, with no state to restore.

use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};

struct Pair {
    vars: [IntVar; 2],
    origins: [i64; 2],
    /// For each value of each variable, the other's values that go with it.
    partners: [Vec<u64>; 2],
}

/// The rows must lie within the domains.
pub fn post(vars: [IntVar; 2], rows: impl Iterator<Item = [i64; 2]>, setup: &mut Setup) {
    let origins = vars.map(|var| setup.min(var));
    let mut partners = vars.map(|var| vec![0; (setup.max(var) - setup.min(var) + 1) as usize]);
    for row in rows {
        let [x, y] = [0, 1].map(|side| (row[side] - origins[side]) as usize);
        partners[0][x] |= 1 << y;
        partners[1][y] |= 1 << x;
    }
    let pair = Pair { vars, origins, partners };
    setup.add(pair, Priority::Fast).on(Event::Domain, vars);
}

impl Propagator for Pair {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // One pass over the smaller domain finds the supported values of both.
        let small = usize::from(context.size(self.vars[1]) < context.size(self.vars[0]));
        let [(x, x_origin), (y, y_origin)] =
            [small, 1 - small].map(|side| (self.vars[side], self.origins[side]));
        let (mut rest, ys) = (context.word(x, x_origin), context.word(y, y_origin));
        let (mut kept, mut reached) = (0, 0);
        while rest != 0 {
            let bit = rest.trailing_zeros();
            let partners = self.partners[small][bit as usize] & ys;
            kept |= u64::from(partners != 0) << bit;
            reached |= partners;
            rest &= rest - 1;
        }
        context.keep_word(x, x_origin, kept)?;
        context.keep_word(y, y_origin, reached)?;
        Ok(if context.is_fixed(x) || context.is_fixed(y) {
            Status::Entailed
        } else {
            Status::Fixpoint
        })
    }
}
