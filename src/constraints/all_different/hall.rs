//! The reason why variables cannot differ: some of them have fewer values between them than they
//! number (Hall's theorem). The set is what a failed search for an augmenting path reaches.

use crate::engine::{IntVar, Reason};

/// A variable whose bounds are further apart than this is not read.
const MAX_SPAN: i64 = 1 << 12;
const NONE: usize = usize::MAX;

pub(super) fn explain(vars: impl Iterator<Item = IntVar>, reason: &mut Reason<'_>) {
    let mut vars: Vec<IntVar> =
        vars.filter(|&it| reason.max(it) - reason.min(it) < MAX_SPAN).collect();
    // With the focus last, the set is one that holds it.
    vars.sort_by_key(|&var| reason.is_focus(var));
    let (mut values, mut starts) = (Vec::new(), vec![0]);
    for &var in &vars {
        values.extend(reason.values(var));
        starts.push(values.len());
    }
    // Values are their own numbers if they lie close together, and ranks otherwise.
    let (low, high) =
        (values.iter().copied().min().unwrap_or(0), values.iter().copied().max().unwrap_or(0));
    let is_dense = high - low < 4 * values.len() as i64;
    let mut distinct = if is_dense { (low..=high).collect() } else { values.clone() };
    distinct.sort_unstable();
    distinct.dedup();
    let number = |value: i64| match is_dense {
        true => (value - low) as usize,
        false => distinct.partition_point(|&other| other < value),
    };
    let (mut owners, mut mates) = (vec![NONE; distinct.len()], vec![NONE; vars.len()]);
    // For each value, the search that last reached it, and the variable that it came from.
    let (mut seen, mut reached) = (vec![(NONE, NONE); distinct.len()], Vec::new());
    'matching: for first in 0..vars.len() {
        reached.clear();
        reached.push(first);
        let mut next = 0;
        while let Some(&var) = reached.get(next) {
            next += 1;
            for mut value in values[starts[var]..starts[var + 1]].iter().map(|&value| number(value))
            {
                if seen[value].0 == first {
                    continue;
                }
                seen[value] = (first, var);
                if owners[value] != NONE {
                    reached.push(owners[value]);
                    continue;
                }
                while value != NONE {
                    owners[value] = seen[value].1;
                    value = std::mem::replace(&mut mates[seen[value].1], value);
                }
                continue 'matching;
            }
        }
        let mut taken: Vec<i64> = reached[1..].iter().map(|&var| distinct[mates[var]]).collect();
        taken.sort_unstable();
        return reached.iter().for_each(|&var| add_within(vars[var], &taken, reason));
    }
    reason.add_all();
}

/// Cites that a variable has only values among the sorted `values`.
fn add_within(var: IntVar, values: &[i64], reason: &mut Reason<'_>) {
    let (min, max) = (reason.min(var), reason.max(var));
    if min == max {
        return reason.add(var.eq(min));
    }
    let mut runs = values
        .chunk_by(|a, b| a + 1 == *b)
        .filter(|run| run[run.len() - 1] >= min && run[0] <= max)
        .peekable();
    let mut from = runs.peek().map_or(min, |run| run[0].min(min));
    reason.add(var.ge(from));
    for run in runs {
        if from < run[0] {
            reason.add_holes(var, from, run[0] - 1);
        }
        from = run[run.len() - 1] + 1;
    }
    if from <= max {
        reason.add_holes(var, from, max);
    }
    reason.add(var.le(max.max(from - 1)));
}
