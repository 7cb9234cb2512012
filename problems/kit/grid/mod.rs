//! Reads square grids as people save them, for any puzzle that has a [`Legend`].
//!
//! The legend tells what each line is, and [`cells`] cuts those that may be rows. Lines wait in a
//! [`queue`], where [`headings`], [`labels`] and [`margins`] take off what surrounds a grid, and
//! [`rows`] collects it. Each looks ahead only where a line has two readings, so a plain grid is
//! given out as its last row arrives.

pub(crate) mod cells;
mod headings;
mod labels;
mod legend;
mod margins;
mod queue;
mod row;
mod rows;
#[cfg(test)]
mod tests;
pub(crate) mod titles;

pub(crate) use legend::{Entry, Legend};
pub(crate) use queue::{Hint, Item, MAX_GAP, Reader};
pub(crate) use row::{BARS, Kinds, Row};
