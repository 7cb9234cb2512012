//! A table as clauses, which learn better than its propagators: each value needs one of its supports.
//! With two variables a support is a value of the other. With more it is a row, which gets a Boolean.

use crate::engine::{Fail, IntVar, Literal, Setup};

/// Takes each variable with its position in a row.
pub fn post(vars: &[(usize, IntVar)], rows: &[&[i64]], setup: &mut Setup) -> Result<(), Fail> {
    let mut chosen = Vec::new();
    if vars.len() > 2 {
        for row in rows.iter() {
            let is_chosen = setup.boolean();
            vars.iter()
                .try_for_each(|&(at, var)| setup.add_clause([!is_chosen, var.eq(row[at])]))?;
            chosen.push(is_chosen);
        }
    }
    for (column, &(position, var)) in vars.iter().enumerate() {
        let support = |number: usize| match vars {
            [_, _] => vars[1 - column].1.eq(rows[number][vars[1 - column].0]),
            _ => chosen[number],
        };
        let cells = (0..rows.len()).map(|number| (rows[number][position], support(number)));
        post_supports(var, cells.collect(), setup)?;
    }
    Ok(())
}

/// Lets a variable take a value only if one of the literals that are listed with it is true.
pub fn post_supports(
    var: IntVar,
    mut supports: Vec<(i64, Literal)>,
    setup: &mut Setup,
) -> Result<(), Fail> {
    supports.sort_by_key(|support| support.0);
    let runs: Vec<_> = supports.iter().map(|support| (support.0, support.0)).collect();
    setup.keep_runs(var, &runs)?;
    supports.chunk_by(|a, b| a.0 == b.0).try_for_each(|own| {
        setup.add_clause(own.iter().map(|support| support.1).chain([var.ne(own[0].0)]))
    })
}
