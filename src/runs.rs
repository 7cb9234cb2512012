//! Sets of integers, as runs of consecutive values in increasing order, with a gap after each.

/// A first and a last value. `i64::MIN` and `i64::MAX` stand for no end.
pub(crate) type Run = (i64, i64);

/// Sorts runs, and joins those that overlap or touch.
pub(crate) fn merged(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_unstable();
    runs.dedup_by(|(first, last), (_, kept_last)| {
        let touches = *first <= kept_last.saturating_add(1);
        if touches {
            *kept_last = *last.max(kept_last);
        }
        touches
    });
    runs
}

pub(crate) fn contains(runs: &[Run], value: i64) -> bool {
    let reaching = runs.partition_point(|&(_, last)| last < value);
    runs.get(reaching).is_some_and(|&(first, _)| first <= value)
}

/// The integers that are not in the set.
pub(crate) fn complement(runs: &[Run]) -> Vec<Run> {
    let firsts = runs.iter().map(|&(_, last)| last.checked_add(1));
    let lasts = runs.iter().map(|&(first, _)| first.checked_sub(1));
    let gaps = [Some(i64::MIN)].into_iter().chain(firsts).zip(lasts.chain([Some(i64::MAX)]));
    gaps.filter_map(|(first, last)| first.zip(last)).collect()
}

/// The integers that are in both sets.
pub(crate) fn intersection(one: &[Run], other: &[Run]) -> Vec<Run> {
    complement(&merged([complement(one), complement(other)].concat()))
}
