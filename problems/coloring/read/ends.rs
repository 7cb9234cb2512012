//! The vertices that a list of edges names. The first two cells of each row are an edge's ends.

use ferz::puzzle::{InputError, legible};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::draft::MAX_VERTICES;
use super::table::Cell::{self, Whole};
use super::table::Row;
use crate::problems::kit::fault::fail;

pub(super) fn ends(edges: &[Row]) -> impl Iterator<Item = &Cell> {
    edges.iter().flat_map(|row| row.iter().take(2))
}

pub(super) fn has_vertex(edges: &[Row], vertex: &Cell) -> bool {
    ends(edges).any(|end| end == vertex)
}

/// The vertices in order of appearance, up to one more than the limit.
pub(super) fn vertices(edges: &[Row]) -> Vec<Cell> {
    let mut seen = FxHashSet::default();
    ends(edges).filter(|&end| seen.insert(end)).take(MAX_VERTICES + 1).cloned().collect()
}

/// The first number from 1 that is not among `vertices`, though a larger one is.
pub(super) fn missing_number<'a>(vertices: impl IntoIterator<Item = &'a Cell>) -> Option<u64> {
    let vertices = FxHashSet::from_iter(vertices);
    let Some(&&Whole(greatest)) = vertices.iter().max() else { return None };
    (1..greatest).find(|&number| !vertices.contains(&Whole(number)))
}

/// The fewest vertices that a graph with these edges has.
pub(super) fn least_vertices(edges: &[Row]) -> u64 {
    match ends(edges).max() {
        Some(Whole(greatest)) => greatest.saturating_add(has_vertex(edges, &Whole(0)).into()),
        _ => vertices(edges).len() as u64,
    }
}

/// Refuses two names that look like one with a mistake.
pub(super) fn check_spelling(names: &[Cell], edges: &[Row]) -> Result<(), InputError> {
    let mut spellings = FxHashMap::default();
    let line = |name| edges.iter().find(|row| row.contains(name)).map_or(0, |row| row.line);
    for name in names {
        let plain: String = name.word().trim_end_matches('.').replace("**", "").nfkc().collect();
        // Single letters are told apart by case.
        let plain = if plain.chars().count() > 1 { plain.to_lowercase() } else { plain };
        if let Some(other) = spellings.insert(plain, name) {
            fail!(
                line(name),
                "`{}` and `{}` on line {} are one vertex spelled in two ways, or two vertices; \
                spell them alike, or rename one",
                legible(name.word()),
                legible(other.word()),
                line(other)
            );
        }
    }
    Ok(())
}
