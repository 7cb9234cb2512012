//! How indices and values are written: as numbers, as truth values or as labels.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::decimal::{Fraction, Unit};

/// Words for consecutive integers, as the members of an enum are.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Labels {
    /// The enum's name, if it has one.
    pub(crate) name: Option<String>,
    first: i64,
    words: Vec<String>,
    positions: FxHashMap<String, usize>,
}

impl Labels {
    /// The first word stands for `first`.
    pub(crate) fn new(name: Option<String>, first: i64, words: Vec<String>) -> Arc<Self> {
        let positions = words.iter().cloned().zip(0..).collect();
        Arc::new(Self { name, first, words, positions })
    }

    fn word(&self, value: i64) -> Option<&str> {
        let position = usize::try_from(value.checked_sub(self.first)?).ok()?;
        Some(self.words.get(position)?)
    }
}

/// The indices of one dimension of an array: a range such as `1..=9`, or labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexSet(Indices);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Indices {
    Range { first: i64, last: i64 },
    Labels(Arc<Labels>),
}

impl IndexSet {
    /// Indices that are words, in this order.
    pub fn labels(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self(Indices::Labels(Labels::new(None, 1, words)))
    }

    /// So many numbers, from `first` on.
    pub fn counting(first: i64, count: usize) -> Self {
        let end = first.saturating_add_unsigned(count as u64);
        Self::from(first..end)
    }

    /// The number of indices.
    pub fn len(&self) -> usize {
        match &self.0 {
            Indices::Range { first, last } if first > last => 0,
            Indices::Range { first, last } => {
                usize::try_from(last.abs_diff(*first)).unwrap_or(usize::MAX).saturating_add(1)
            }
            Indices::Labels(labels) => labels.words.len(),
        }
    }

    /// Whether there is no index.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The indices, if they are numbers.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        match self.0 {
            Indices::Range { first, last } => Some(first..=last),
            Indices::Labels(_) => None,
        }
    }

    /// How many indices come before the one that is written as `word`.
    pub fn position(&self, word: &str) -> Option<usize> {
        match &self.0 {
            Indices::Range { first, last } => {
                let index = word.parse().ok().filter(|index| (*first..=*last).contains(index))?;
                usize::try_from(first.abs_diff(index)).ok()
            }
            Indices::Labels(labels) => labels.positions.get(word).copied(),
        }
    }

    /// The index at a position below [`Self::len`], as it is written.
    pub(crate) fn word(&self, position: usize) -> String {
        match &self.0 {
            Indices::Range { first, .. } => {
                first.saturating_add_unsigned(position as u64).to_string()
            }
            Indices::Labels(labels) => labels.words[position].clone(),
        }
    }
}

impl From<RangeInclusive<i64>> for IndexSet {
    fn from(range: RangeInclusive<i64>) -> Self {
        Self(Indices::Range { first: *range.start(), last: *range.end() })
    }
}

impl From<Range<i64>> for IndexSet {
    fn from(range: Range<i64>) -> Self {
        match range.end.checked_sub(1) {
            Some(last) => Self::from(range.start..=last),
            None => Self(Indices::Range { first: 1, last: 0 }),
        }
    }
}

/// What a variable's integer values stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ValueType {
    Integer,
    /// A position, which counts from 0 in the model and from 1 where it is written.
    Ordinal,
    Boolean,
    Label(Arc<Labels>),
    /// The numerator of a decimal.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only MiniZinc has them"))]
    Decimal(Unit),
}

impl ValueType {
    /// A value that has no label or truth value is a number.
    #[inline]
    pub(crate) fn datum(&self, value: i64) -> Datum {
        match self {
            Self::Ordinal => Datum::Integer(value.saturating_add(1)),
            Self::Boolean if matches!(value, 0 | 1) => Datum::Boolean(value == 1),
            Self::Label(labels) => match labels.word(value) {
                Some(word) => Datum::Label(word.into()),
                None => Datum::Integer(value),
            },
            Self::Decimal(unit) => Datum::Decimal(unit.fraction(value)),
            Self::Integer | Self::Boolean => Datum::Integer(value),
        }
    }
}

#[cfg(feature = "cli")]
impl ValueType {
    /// The value that is written as a label, a truth value or a number.
    pub(crate) fn parse(&self, word: &str) -> Option<i64> {
        match (self, word) {
            (Self::Boolean, "false") => Some(0),
            (Self::Boolean, "true") => Some(1),
            (Self::Label(labels), _) if labels.positions.contains_key(word) => {
                labels.first.checked_add_unsigned(labels.positions[word] as u64)
            }
            (Self::Decimal(unit), _) => {
                // One between two of its values is outside every domain.
                let number = Fraction::from_f64(word.parse().ok()?);
                Some(number.and_then(|number| unit.numerator(number)).unwrap_or(i64::MAX))
            }
            _ => word.parse().ok().map(|number| self.numbered(number)),
        }
    }

    /// The value that is written as this number.
    pub(crate) fn numbered(&self, number: i64) -> i64 {
        if *self == Self::Ordinal { number.saturating_sub(1) } else { number }
    }

    /// The values that are not written as numbers, in order.
    pub(crate) fn words(&self) -> Vec<&str> {
        match self {
            Self::Integer | Self::Ordinal | Self::Decimal(_) => Vec::new(),
            Self::Boolean => vec!["false", "true"],
            Self::Label(labels) => labels.words.iter().map(String::as_str).collect(),
        }
    }
}

/// A value in the model's own words. It is displayed as MiniZinc would write it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Datum {
    /// A whole number.
    Integer(i64),
    /// The value of a decimal.
    Decimal(Fraction),
    /// A truth value.
    Boolean(bool),
    /// A word that stands for a number, such as a member of an enum.
    Label(String),
    /// An optional variable has no value.
    Absent,
    /// The members that a set holds.
    Set(Vec<Datum>),
    /// The elements of an array, with one level of lists for each dimension.
    List(Vec<Datum>),
    /// Values by name.
    Record(Vec<(String, Datum)>),
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |items: &[Self]| Vec::from_iter(items.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Boolean(truth) => truth.fmt(f),
            Self::Label(word) => word.fmt(f),
            Self::Absent => "<>".fmt(f),
            Self::Set(members) => write!(f, "{{{}}}", joined(members)),
            Self::List(elements) => write!(f, "[{}]", joined(elements)),
            Self::Record(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name}: {value}"));
                write!(f, "({})", Vec::from_iter(fields).join(", "))
            }
        }
    }
}

/// For the command line's JSON. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
impl serde::Serialize for Datum {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => serializer.serialize_i64(*number),
            Self::Decimal(number) => number.serialize(serializer),
            Self::Boolean(truth) => serializer.serialize_bool(*truth),
            Self::Label(word) => serializer.serialize_str(word),
            Self::Absent => serializer.serialize_none(),
            Self::Set(items) | Self::List(items) => serializer.collect_seq(items),
            Self::Record(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}
