//! The rows that tie together all the terms of one variable: its value, and the tests on it.
//!
//! The tests of bounds cut its domain into stretches. The difference of two of them is the share of the stretch between.
//! The tests of values take their shares from that, and the rest lies between the stretch's first and last value without a test.
//! That is the convex hull of what the terms can be.

use crate::engine::{Domains, IntVar, Op};
use crate::rows::{Term, Test, Total, Writer};

/// The terms are those of `var`, in order.
pub(super) fn write(var: IntVar, terms: &[Term], root: &Domains, writer: &mut Writer<'_>) {
    let (mut tested, mut ends) = (Vec::new(), Vec::new());
    for term in terms {
        match term.test {
            Test::Is(value) => tested.push(value),
            Test::AtMost(value) => ends.push(value),
            Test::None => {}
        }
    }
    // The least and the most that the variable's value can be, by its tests.
    let (mut extremes, mut is_exact) = ([Total::default(), Total::default()], true);
    let (mut first, mut later) = (root.min(var), &tested[..]);
    for last in ends.into_iter().chain([root.max(var)]) {
        let own;
        (own, later) = later.split_at(later.partition_point(|&value| value <= last));
        let share = writer.tests([(1, var.le(last)), (-1, var.lt(first))]);
        let rest = share + writer.tests(own.iter().map(|&value| (-1, var.eq(value))));
        let span = [(var, first), (-var, -last)].map(|(view, from)| {
            first_untested(view, from, own, root).filter(|value| (first..=last).contains(value))
        });
        for (extreme, end) in extremes.iter_mut().zip(span) {
            *extreme += writer.tests(own.iter().map(|&value| (value, var.eq(value))));
            *extreme += rest.clone().times(end.unwrap_or(0));
        }
        writer.write(rest, if span[0].is_some() { Op::Ge } else { Op::Eq }, None);
        (first, is_exact) = (last + 1, is_exact && span[0] == span[1]);
    }
    if terms[0].test == Test::None && terms.len() > 1 {
        let ops: &[Op] = if is_exact { &[Op::Eq] } else { &[Op::Le, Op::Ge] };
        for (extreme, &op) in extremes.into_iter().zip(ops) {
            writer.write(extreme + writer.values([(-1, var)]), op, None);
        }
    }
}

/// The first value that is not `tested`, as a view goes up `from` some value. It is that of the variable itself.
fn first_untested(view: IntVar, from: i64, tested: &[i64], root: &Domains) -> Option<i64> {
    let next = |value: &i64| root.value_from(view, value + 1);
    let values = std::iter::successors(root.value_from(view, from), next);
    values.map(|value| view.unapply(value)).find(|value| tested.binary_search(value).is_err())
}
