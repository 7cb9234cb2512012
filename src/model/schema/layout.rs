//! The structure of a named value, as a tree over one flat list of variables.

use super::values::{Datum, IndexSet, ValueType};
use crate::model::array::product;

/// How consecutive variables make up a value. Only arrays and records have parts; the rest are *leaves*.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only MiniZinc has most of them"))]
pub(crate) enum Layout {
    /// One variable.
    Single(ValueType),
    /// A Boolean that says whether there is a value, and then that value, unless there never is one.
    Optional {
        values: ValueType,
        may_occur: bool,
        /// Whether the value's variable is 0 only while it is absent.
        zero_is_absent: bool,
    },
    /// A Boolean for each value that the set may hold.
    Set {
        values: ValueType,
        members: Vec<i64>,
    },
    /// No variable, as for a parameter.
    Constant,
    Array(Box<ArrayLayout>),
    /// Fields by name. Those of a tuple are named by numbers from 1.
    Record(Vec<(String, Layout)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ArrayLayout {
    pub(crate) dimensions: Vec<IndexSet>,
    pub(super) notation: Notation,
    pub(super) elements: Elements,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Elements {
    /// One layout serves them all, so nothing is stored for each element.
    Alike(Layout),
    /// Each has its own layout. `ends` counts the variables up to the end of each.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only MiniZinc has them"))]
    Various { layouts: Vec<Layout>, ends: Vec<usize> },
}

/// How the elements of an array are named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    /// `grid[1,3]`
    Brackets,
    /// `r1c3`
    RowAndColumn,
    /// `vertex 3`
    Noun(String),
}

impl ArrayLayout {
    /// The number of elements.
    pub(crate) fn len(&self) -> usize {
        product(self.dimensions.iter().map(IndexSet::len))
    }

    /// The layout of an element, and the number of variables before it.
    fn element(&self, number: usize) -> (&Layout, usize) {
        match &self.elements {
            Elements::Alike(layout) => (layout, number * layout.width()),
            Elements::Various { layouts, ends } => {
                (&layouts[number], if number == 0 { 0 } else { ends[number - 1] })
            }
        }
    }

    /// The name of the element with this number in reading order.
    fn element_name(&self, array: &str, number: usize) -> String {
        let indices = indices(&self.dimensions, number);
        match (&self.notation, &indices[..]) {
            (Notation::RowAndColumn, [row, column]) => format!("r{row}c{column}"),
            (Notation::Noun(noun), [index]) => format!("{noun} {index}"),
            (_, []) => array.into(),
            _ => format!("{array}[{}]", indices.join(",")),
        }
    }

    /// Puts one item for each element into lists, one level for each dimension.
    pub(crate) fn nest<T>(&self, mut items: Vec<T>, list: impl Fn(Vec<T>) -> T) -> T {
        for dimension in self.dimensions.iter().skip(1).rev() {
            let mut rest = std::mem::take(&mut items).into_iter();
            while rest.len() > 0 {
                items.push(list(rest.by_ref().take(dimension.len()).collect()));
            }
        }
        list(items)
    }
}

/// The indices, as they are written, of the element with this number in reading order.
pub(crate) fn indices(dimensions: &[IndexSet], mut number: usize) -> Vec<String> {
    let mut words = Vec::new();
    for dimension in dimensions.iter().rev() {
        words.push(dimension.word(number % dimension.len()));
        number /= dimension.len();
    }
    words.reverse();
    words
}

impl Layout {
    /// An array with the same layout for every element.
    pub(super) fn uniform(dimensions: Vec<IndexSet>, notation: Notation, element: Self) -> Self {
        let elements = Elements::Alike(element);
        Self::Array(Box::new(ArrayLayout { dimensions, notation, elements }))
    }

    /// An array with a layout for each element, in reading order.
    #[cfg(feature = "cli")]
    pub(crate) fn array(dimensions: Vec<IndexSet>, mut layouts: Vec<Self>) -> Self {
        if layouts.windows(2).all(|pair| pair[0] == pair[1]) {
            let element = layouts.pop().unwrap_or(Self::Constant);
            return Self::uniform(dimensions, Notation::Brackets, element);
        }
        let (mut ends, mut end) = (Vec::new(), 0);
        for layout in &layouts {
            end += layout.width();
            ends.push(end);
        }
        let elements = Elements::Various { layouts, ends };
        Self::Array(Box::new(ArrayLayout { dimensions, notation: Notation::Brackets, elements }))
    }

    /// The layout of every element, if this is an array whose elements are alike, and otherwise this one.
    pub(crate) fn element(&self) -> &Self {
        match self {
            Self::Array(array) => match &array.elements {
                Elements::Alike(element) => element,
                Elements::Various { .. } => self,
            },
            _ => self,
        }
    }

    /// The number of variables.
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Single(_) => 1,
            Self::Optional { may_occur, .. } => 1 + usize::from(*may_occur),
            Self::Set { members, .. } => members.len(),
            Self::Constant => 0,
            Self::Array(array) => match &array.elements {
                Elements::Alike(layout) => array.len().saturating_mul(layout.width()),
                Elements::Various { ends, .. } => ends.last().copied().unwrap_or(0),
            },
            Self::Record(fields) => fields.iter().map(|(_, field)| field.width()).sum(),
        }
    }

    /// The number of elements or fields.
    #[cfg(feature = "cli")]
    fn child_count(&self) -> usize {
        match self {
            Self::Array(array) => array.len(),
            Self::Record(fields) => fields.len(),
            _ => 0,
        }
    }

    /// The layout of an element or a field, and the number of variables before it.
    fn child(&self, number: usize) -> (&Self, usize) {
        match self {
            Self::Array(array) => array.element(number),
            Self::Record(fields) => {
                (&fields[number].1, fields[..number].iter().map(|(_, field)| field.width()).sum())
            }
            _ => unreachable!("a leaf has no parts"),
        }
    }

    /// The number of the element or the field that holds the variable at an offset. A leaf has none.
    fn child_at(&self, offset: usize) -> Option<usize> {
        match self {
            Self::Array(array) => Some(match &array.elements {
                Elements::Alike(layout) => offset / layout.width(),
                Elements::Various { ends, .. } => ends.partition_point(|&end| end <= offset),
            }),
            Self::Record(fields) => {
                let mut end = 0;
                fields.iter().position(|(_, field)| {
                    end += field.width();
                    offset < end
                })
            }
            _ => None,
        }
    }

    /// A value of the variable at an offset, as it is written.
    #[inline]
    pub(crate) fn value_at(&self, offset: usize, value: i64) -> Datum {
        if let Self::Single(values) = self.element() {
            return values.datum(value);
        }
        if let Some(number) = self.child_at(offset) {
            let (child, before) = self.child(number);
            return child.value_at(offset - before, value);
        }
        match self {
            Self::Optional { zero_is_absent: true, .. } if offset == 1 && value == 0 => {
                Datum::Absent
            }
            Self::Optional { values, .. } if offset == 1 => values.datum(value),
            _ => ValueType::Boolean.datum(value),
        }
    }

    /// Visits each leaf with the position of its first variable, given that of this layout's first.
    #[cfg(feature = "cli")]
    pub(crate) fn visit_leaves<'a>(
        &'a self,
        first: usize,
        visit: &mut impl FnMut(&'a Self, usize),
    ) {
        match self {
            Self::Array(_) | Self::Record(_) => {
                for number in 0..self.child_count() {
                    let (child, before) = self.child(number);
                    child.visit_leaves(first + before, visit);
                }
            }
            leaf => visit(leaf, first),
        }
    }

    /// The whole value, given that of each variable in turn.
    pub(super) fn datum(&self, values: &mut impl Iterator<Item = i64>) -> Option<Datum> {
        Some(match self {
            Self::Single(value_type) => value_type.datum(values.next()?),
            Self::Optional { values: value_type, may_occur, .. } => {
                let occurs = values.next()? == 1;
                let value = if *may_occur { Some(values.next()?) } else { None };
                value.filter(|_| occurs).map_or(Datum::Absent, |value| value_type.datum(value))
            }
            Self::Set { values: value_type, members } => {
                let mut held = Vec::new();
                for &member in members {
                    if values.next()? == 1 {
                        held.push(value_type.datum(member));
                    }
                }
                Datum::Set(held)
            }
            Self::Constant => Datum::Absent,
            Self::Array(array) => {
                let mut elements = Vec::with_capacity(array.len());
                if let Self::Single(value_type) = self.element() {
                    // Listings print millions of such arrays, so they do without a call for each element.
                    for _ in 0..array.len() {
                        elements.push(value_type.datum(values.next()?));
                    }
                } else {
                    for number in 0..array.len() {
                        elements.push(array.element(number).0.datum(values)?);
                    }
                }
                array.nest(elements, Datum::List)
            }
            Self::Record(fields) => {
                let field =
                    |(name, layout): &(String, Self)| Some((name.clone(), layout.datum(values)?));
                Datum::Record(fields.iter().map(field).collect::<Option<_>>()?)
            }
        })
    }
}

/// An entry of a schema, or any element or field within one.
pub(crate) struct Part<'a> {
    /// Such as `task[2].start`.
    pub(crate) name: String,
    pub(crate) layout: &'a Layout,
    /// The position in the schema of its first variable.
    pub(crate) first: usize,
}

impl Part<'_> {
    /// The positions of its variables.
    #[cfg(feature = "cli")]
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.layout.width()
    }

    /// Its elements or fields, in order.
    #[cfg(feature = "cli")]
    pub(crate) fn children(&self) -> impl Iterator<Item = Self> {
        (0..self.layout.child_count()).map(|number| self.child(number))
    }

    /// The element or the field with this number, which it must have.
    pub(crate) fn child(&self, number: usize) -> Self {
        let (layout, before) = self.layout.child(number);
        let name = match self.layout {
            Layout::Array(array) => array.element_name(&self.name, number),
            Layout::Record(fields) => format!("{}.{}", self.name, fields[number].0),
            _ => unreachable!("a leaf has no parts"),
        };
        Self { name, layout, first: self.first + before }
    }

    /// The leaf that holds the variable at a position, which lies within this part.
    pub(super) fn leaf(self, position: usize) -> Self {
        match self.layout.child_at(position - self.first) {
            Some(number) => self.child(number).leaf(position),
            None => self,
        }
    }

    /// The name of the variable at a position within this leaf.
    pub(super) fn variable_name(self, position: usize) -> String {
        match (self.layout, position - self.first) {
            (Layout::Optional { .. }, 0) => format!("occurs({})", self.name),
            (Layout::Set { values, members }, offset) => {
                self.membership(&values.datum(members[offset]))
            }
            _ => self.name,
        }
    }

    /// The name of the Boolean that says whether this set holds a member.
    pub(crate) fn membership(&self, member: &Datum) -> String {
        format!("({member} in {})", self.name)
    }
}
