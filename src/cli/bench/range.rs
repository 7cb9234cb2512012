//! Ranges such as `8..40`, of sizes and of a parameter's values. Both ends are included.

use std::ops::RangeInclusive;

/// The most values in a range.
const MAX_VALUES: u64 = 1000;

/// The values of a range, or what is wrong with it. It is `None` if the text is not meant as a range.
pub(super) fn parse(text: &str) -> Option<Result<RangeInclusive<i64>, String>> {
    let (first, last) = text.split_once("..")?;
    let ends = [first.trim(), last.strip_prefix('=').unwrap_or(last).trim()];
    let is_numeric =
        |end: &&str| end.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    if !ends.iter().all(is_numeric) {
        return None;
    }
    Some(match ends.map(str::parse::<i64>) {
        [Ok(first), Ok(last)] if first > last => {
            Err(format!("this range is empty; the smaller end comes first, as in {last}..{first}"))
        }
        [Ok(first), Ok(last)] if first.abs_diff(last) < MAX_VALUES => Ok(first..=last),
        _ if ends.contains(&"") => Err("a range needs both ends, as in 8..40".into()),
        _ => Err(format!("a range holds at most {MAX_VALUES} values, which fit 64 bits")),
    })
}
