//! `--keep` and `--weight`: what a repair must not drop or change, and what the rest costs.

use std::str::FromStr;

use clap::Args;
use wildmatch::WildMatchPattern;

use super::ending::Ending;
use crate::puzzle::legible;
use crate::{Error, Inquiry};

/// The names that a refusal gives as examples.
const EXAMPLES: usize = 3;

/// Only `*` is special. No argument can hold the other character.
type Pattern = WildMatchPattern<'*', '\0'>;

#[derive(Args, Default)]
pub(super) struct Priorities {
    /// Never drop these rules, or change these values; `*` matches any text. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub(super) keep: Vec<String>,
    /// Dropping or changing each of these costs W, in place of 1. May be repeated
    #[arg(long, value_name = "PATTERN=W")]
    pub(super) weight: Vec<Weight>,
}

#[derive(Clone)]
pub(super) struct Weight {
    pattern: String,
    cost: f64,
}

impl FromStr for Weight {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A rule's name may have an equals sign too.
        let (pattern, cost) =
            text.rsplit_once('=').ok_or("expected a pattern and a weight, as in 'order*=5'")?;
        match cost.trim().parse::<f64>() {
            Ok(cost) if cost >= 0.0 && cost.is_finite() => {
                Ok(Self { pattern: pattern.trim_end().into(), cost })
            }
            Ok(..0.0) => Err(format!("the weight {cost} is negative")),
            _ => Err(format!("the weight `{cost}` is not a number")),
        }
    }
}

impl Priorities {
    pub(super) fn are_given(&self) -> bool {
        !self.keep.is_empty() || !self.weight.is_empty()
    }

    /// Gives them to an inquiry, whose positions from the first on have these `names`, which are of a `kind`.
    /// A later weight replaces an earlier one. A pattern that only matches one of the `blanks` changes nothing.
    pub(super) fn apply(
        &self,
        inquiry: &mut Inquiry<'_>,
        names: &[String],
        blanks: &[String],
        kind: &str,
    ) -> Result<(), Ending> {
        let weights =
            self.weight.iter().map(|weight| ("--weight", &weight.pattern, Some(weight.cost)));
        for (option, text, cost) in
            weights.chain(self.keep.iter().map(|text| ("--keep", text, None)))
        {
            let pattern = Pattern::new(text);
            if !names.iter().chain(blanks).any(|name| pattern.matches(name)) {
                let examples = Vec::from_iter(
                    names.iter().take(EXAMPLES).map(|name| format!("`{}`", legible(name))),
                );
                let tip = if names.is_empty() {
                    "there is none".into()
                } else {
                    format!("they have names such as {}", examples.join(", "))
                };
                return Err(Ending::refused(format_args!(
                    "{option}: `{}` matches no {kind}; {tip}",
                    legible(text)
                )));
            }
            let mut matched = (0..names.len()).filter(|&at| pattern.matches(&names[at]));
            matched.try_for_each(|at| -> Result<(), Error> {
                match cost {
                    Some(cost) => inquiry.weigh(at, cost),
                    None => inquiry.keep(at),
                }
            })?;
        }
        Ok(())
    }
}
