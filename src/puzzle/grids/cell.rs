//! One value of a grid, with its marks.

use crate::Datum;
use crate::model::schema::layout::{Layout, Part};
use crate::puzzle::picture::{Anchor, Color, Picture, Point, breadth};
use crate::puzzle::scene::{Role, Scene};

/// The heights, in pixels, of a value and of the one in the corner.
const TEXT_SIZE: f64 = 15.0;
const ASIDE_SIZE: f64 = 9.0;

/// A longer value, as of a large set, is cut short.
const MAX_CHARACTERS: usize = 40;

#[derive(Clone)]
pub(in crate::puzzle) struct Cell {
    /// `None` for a blank.
    value: Option<Datum>,
    /// The value before a change, or in the other solution. A Boolean needs none.
    aside: Option<String>,
    role: Role,
}

impl Cell {
    pub(in crate::puzzle) fn new(scene: &Scene<'_>, part: &Part<'_>) -> Self {
        let role = part.range().map(|position| scene.role(position)).max().unwrap_or(Role::Solved);
        let aside = match role {
            Role::Changed => known(part, &|position| scene.given(position)),
            Role::Differing => known(part, &|position| scene.other(position)),
            _ => None,
        };
        let aside = aside.filter(|value| !matches!(value, Datum::Boolean(_)));
        let value = known(part, &|position| scene.shown(position));
        Self { value, aside: aside.as_ref().map(text), role }
    }

    /// The same, with a Boolean as a word. By itself, a filled cell would say little.
    pub(super) fn spelled(self) -> Self {
        Self { value: self.value.map(|value| Datum::Label(value.to_string())), ..self }
    }

    /// The width that its text needs, in pixels.
    pub(super) fn width(&self) -> f64 {
        let value = match &self.value {
            None | Some(Datum::Boolean(_)) => 0.0,
            Some(value) => breadth(&text(value), TEXT_SIZE),
        };
        value.max(self.aside.as_ref().map_or(0.0, |aside| breadth(aside, ASIDE_SIZE)))
    }

    pub(in crate::puzzle) fn draw(&self, picture: &mut Picture, (x, y): Point, size: Point) {
        if let Some(tint) = self.role.tint() {
            picture.rectangle((x, y), size, tint);
        }
        let (ink, mut center) = (self.role.ink(), (x + size.0 / 2.0, y + size.1 / 2.0));
        if let Some(aside) = &self.aside {
            picture.label((x + 2.5, y + 6.5), aside, ASIDE_SIZE, Anchor::Start, Color::INK);
            center.1 += 3.5;
        }
        match &self.value {
            None => {}
            // A true cell is filled but for a rim, in which its tint shows. A false one has a dot, unlike a blank.
            Some(Datum::Boolean(truth)) => {
                let rim = if self.role.tint().is_some() { 5.0 } else { 2.0 };
                let size =
                    if *truth { (size.0 - 2.0 * rim, size.1 - 2.0 * rim) } else { (3.0, 3.0) };
                picture.rectangle((center.0 - size.0 / 2.0, center.1 - size.1 / 2.0), size, ink);
            }
            Some(value) => picture.label(center, text(value), TEXT_SIZE, Anchor::Middle, ink),
        }
    }
}

fn text(value: &Datum) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}

/// As much of a part's value as is known, given the value at each position that is not blank.
fn known(part: &Part<'_>, value_at: &dyn Fn(usize) -> Option<i64>) -> Option<Datum> {
    let children = || {
        let blank = || Datum::Label("_".into());
        part.children().map(move |child| known(&child, value_at).unwrap_or_else(blank))
    };
    part.range().find_map(value_at)?;
    Some(match part.layout {
        Layout::Single(values) => values.datum(value_at(part.first)?),
        Layout::Optional { values, may_occur: true, .. } if value_at(part.first) != Some(0) => {
            values.datum(value_at(part.first + 1)?)
        }
        Layout::Optional { .. } | Layout::Constant => Datum::Absent,
        Layout::Set { values, members } => {
            let held = part.range().zip(members).filter(|&(at, _)| value_at(at) == Some(1));
            let mut held: Vec<_> = held.map(|(_, &member)| values.datum(member)).collect();
            if part.range().any(|position| value_at(position).is_none()) {
                held.push(Datum::Label("…".into()));
            }
            Datum::Set(held)
        }
        Layout::Array(array) => array.nest(children().collect(), Datum::List),
        Layout::Record(fields) => {
            Datum::Record(fields.iter().map(|(name, _)| name.clone()).zip(children()).collect())
        }
    })
}
