//! Boxes that do not overlap, in any number of dimensions. Along each axis a box is a task.

mod pairs;
mod volume;

use super::{MAX_DECOMPOSED, Task, User, orders, timetable};
use crate::constraints::{Builtin, Relation, Scope, Substitution, Values, all_of, clause};
use crate::engine::{Fail, IntVar, Literal, Setup};
use crate::error::Error;

/// Requires boxes not to overlap. Each is a `(position, size)` for each axis, so a rectangle is `[(x, width), (y, height)]`.
///
/// Of any two, one ends where the other starts or before, along some axis. So even a box of size 0 may not lie inside another.
///
/// ```
/// # use ferz::{Model, Solver, diffn};
/// let mut model = Model::new();
/// let (x, y) = (model.int_vars(2, 0..=1), model.int_vars(2, 0..=1));
/// let (one, two) = (model.constant(1), model.constant(2));
/// model.post(diffn([[(x[0], two), (y[0], one)], [(x[1], one), (y[1], one)]]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 10);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn diffn(
    boxes: impl IntoIterator<Item = impl IntoIterator<Item = (IntVar, IntVar)>>,
) -> Relation {
    Relation::new(Diffn::new(boxes, true))
}

/// Like [`diffn`], but a box with a size of 0 may lie anywhere.
pub fn diffn_nonstrict(
    boxes: impl IntoIterator<Item = impl IntoIterator<Item = (IntVar, IntVar)>>,
) -> Relation {
    Relation::new(Diffn::new(boxes, false))
}

#[derive(Clone)]
pub(crate) struct Diffn {
    /// The sides of each box, axis by axis.
    pub sides: Vec<Task>,
    /// The number of boxes, and that of the first one's axes.
    pub count: usize,
    pub axes: usize,
    /// Whether a box with a size of 0 counts.
    pub is_strict: bool,
    /// The number of axes of a box that has other ones than the first.
    ragged: Option<usize>,
}

impl Diffn {
    fn new(
        boxes: impl IntoIterator<Item = impl IntoIterator<Item = (IntVar, IntVar)>>,
        is_strict: bool,
    ) -> Self {
        let mut diffn = Self { sides: Vec::new(), count: 0, axes: 0, is_strict, ragged: None };
        for sides in boxes {
            let before = diffn.sides.len();
            diffn.sides.extend(sides.into_iter().map(|(position, size)| Task::new(position, size)));
            let axes = diffn.sides.len() - before;
            if diffn.count == 0 {
                diffn.axes = axes;
            } else if axes != diffn.axes {
                diffn.ragged = Some(axes);
            }
            diffn.count += 1;
        }
        diffn
    }

    #[inline]
    pub fn sides_of(&self, at: usize) -> &[Task] {
        &self.sides[at * self.axes..][..self.axes]
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.count).flat_map(|a| (0..a).map(move |b| (a, b)))
    }

    /// The ways in which two boxes can be apart: the first side of a pair ends by the start of the second.
    #[inline]
    fn separations(&self, a: usize, b: usize) -> impl Iterator<Item = (&Task, &Task)> {
        self.sides_of(a).iter().zip(self.sides_of(b)).flat_map(|(a, b)| [(a, b), (b, a)])
    }

    /// The literals that let two boxes overlap.
    #[inline]
    fn excuses(&self, a: usize, b: usize) -> impl Iterator<Item = Literal> {
        let boxes = [a, b].into_iter().filter(|_| !self.is_strict);
        boxes.flat_map(|at| self.sides_of(at)).map(|side| side.duration.eq(0))
    }

    /// A Boolean for each separation, whose nogoods outlast those over positions. Returns whether there is room for them.
    fn post_orders(&self, setup: &mut Setup) -> Result<bool, Fail> {
        if !orders::has_room(self.count, 2 * self.axes, setup) {
            return Ok(false);
        }
        for (a, b) in self.pairs() {
            let is_sure = |(first, next): (&Task, &Task)| {
                setup.max(first.start) + setup.max(first.duration) <= setup.min(next.start)
            };
            if self.separations(a, b).any(is_sure) {
                continue;
            }
            let mut cases: Vec<Literal> = self.excuses(a, b).collect();
            for (first, next) in self.separations(a, b) {
                if setup.min(first.start) + setup.min(first.duration) <= setup.max(next.start) {
                    let is_so = setup.boolean();
                    orders::post_order(first, next, is_so, setup)?;
                    cases.push(is_so);
                }
            }
            setup.add_clause(cases)?;
        }
        Ok(true)
    }

    /// Of rectangles, those that cross one line must fit along it.
    fn post_profiles(&self, setup: &mut Setup) {
        for (along, across) in [(0, 1), (1, 0)] {
            let boxes = || (0..self.count).map(|at| self.sides_of(at));
            let user = |sides: &[Task]| User { task: sides[along], demand: sides[across].duration };
            let users: Vec<User> = boxes().map(user).collect();
            let room = volume::extent(boxes().map(|sides| &sides[across]), setup);
            let most: i128 = users.iter().map(|user| i128::from(setup.max(user.demand))).sum();
            if let Ok(room @ ..=IntVar::LIMIT) = i64::try_from(room)
                && most > room.into()
            {
                timetable::post(&users, setup.auxiliary(room, room), setup);
            }
        }
    }
}

impl Builtin for Diffn {
    fn scope(&self) -> Scope<'_> {
        self.sides.iter().flat_map(Task::vars).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.sides.iter_mut().for_each(|side| side.substitute(by));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.violations(value) == 0
    }

    /// The pairs that overlap.
    fn violations(&self, value: Values<'_>) -> u64 {
        let span = |side: &Task| (value(side.start), value(side.start) + value(side.duration));
        let spans: Vec<(i64, i64)> = self.sides.iter().map(span).collect();
        let spans_of = |at: usize| &spans[at * self.axes..][..self.axes];
        let counts =
            |at: usize| self.is_strict || spans_of(at).iter().all(|(start, end)| start != end);
        let overlap = |&(a, b): &(usize, usize)| {
            spans_of(a).iter().zip(spans_of(b)).all(|(a, b)| a.1 > b.0 && b.1 > a.0)
                && counts(a)
                && counts(b)
        };
        self.pairs().filter(overlap).count() as u64
    }

    fn mistake(&self) -> Option<Error> {
        let (first, other) = (self.axes, self.ragged?);
        Some(Error::Invalid(format!(
            "a diffn has boxes of {first} and {other} dimensions, but all must have the same"
        )))
    }

    fn decomposition(&self) -> Option<Relation> {
        let precedes =
            |(first, next): (&Task, &Task)| (first.start + first.duration).le(next.start);
        let are_apart = |(a, b)| {
            clause(
                self.separations(a, b).map(precedes).chain(self.excuses(a, b).map(Relation::from)),
            )
        };
        (self.count <= MAX_DECOMPOSED).then(|| all_of(self.pairs().map(are_apart)))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        if self.count < 2 {
            return Ok(());
        } else if self.axes == 0 {
            return Err(Fail);
        }
        if !self.post_orders(setup)? {
            pairs::post(self, setup);
        }
        if self.count > 2 && self.sides.iter().all(|side| setup.min(side.duration) >= 0) {
            volume::post(self, setup);
            if self.axes == 2 {
                self.post_profiles(setup);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Options, Solver};

    fn check_boxes(is_strict: bool) {
        check(Strength::Checked, |case| {
            let axes = case.int(0..=3) as usize;
            let count = case.int(0..=[3, 4, 3, 2][axes]) as usize;
            let (is_tight, mut vars) = (case.int(0..=2) > 0, Vec::new());
            for at in 0..count * axes {
                let size = case.int(if is_tight { 1..=2 } else { -1..=2 });
                let least = if at % 3 == 0 { size - 1 } else { size };
                vars.extend([case.var_in(0..=2), case.var_in(least..=size)]);
            }
            let sides = |at: usize| {
                vars[2 * axes * at..][..2 * axes].chunks(2).map(|extent| (extent[0], extent[1]))
            };
            let boxes = (0..count).map(sides);
            let relation = if is_strict { diffn(boxes) } else { diffn_nonstrict(boxes) };
            case.post(relation, &vars, move |values| {
                let side = |at: usize, axis: usize| &values[2 * (at * axes + axis)..][..2];
                let is_clear = |a, b, axis| {
                    side(a, axis)[0] + side(a, axis)[1] <= side(b, axis)[0]
                        || !is_strict && side(a, axis)[1] == 0
                };
                let are_apart =
                    |a, b| (0..axes).any(|axis| is_clear(a, b, axis) || is_clear(b, a, axis));
                (0..count).all(|a| (0..a).all(|b| are_apart(a, b)))
            });
        });
    }

    #[test]
    fn no_two_boxes_overlap() {
        check_boxes(true);
    }

    #[test]
    fn a_box_without_a_size_may_lie_anywhere_unless_it_is_strict() {
        check_boxes(false);
    }

    #[test]
    fn too_much_volume_fails_without_a_search() {
        let mut model = Model::new();
        let two = model.constant(2);
        let boxes: Vec<_> =
            (0..65).map(|_| [(); 3].map(|()| (model.int_var(0..=6), two))).collect();
        model.post(diffn(boxes));
        let outcome = Solver::new(&model).options(Options::new().failure_limit(9)).solve().unwrap();
        assert_eq!(outcome.complete(), Ok(None));
    }

    #[test]
    fn boxes_of_different_dimensions_are_refused() {
        let mut model = Model::new();
        let side = (model.int_var(0..9), model.constant(1));
        model.post(diffn([vec![side, side], vec![side]]));
        let error = Solver::new(&model).solve().unwrap_err().to_string();
        assert!(error.contains("boxes of 2 and 1 dimensions"), "{error}");
    }
}
