//! The files of sudoku programs: `.sdk` with sections, and OpenSudoku's XML. Only clues are read.

use roxmltree::Document;

use super::symbols::{Entry, puzzle, spell};
use crate::problems::kit::pieces::{Kind, Piece};

/// The sections of an `.sdk` file that hold a player's progress.
const PROGRESS: [&str; 5] = ["state", "solution", "pencilmarks", "colours", "colors"];

/// The most bytes of XML, which is held whole.
const MAX_XML: usize = 64 << 20;

const NO_DATA: &str = "a <game> has no whole puzzle as its `data`";

#[derive(Default)]
enum Place {
    #[default]
    Elsewhere,
    /// In a section that is passed over, before its first line.
    SectionStart,
    /// Further on in such a section, which a blank line ends.
    Section,
    /// In XML, of which this is the text so far.
    Xml(String),
}

#[derive(Default)]
pub(super) struct Saved {
    /// Whether a `[Puzzle]` has come. Until then, a `[Solution]` is the grid to read.
    has_puzzle: bool,
    place: Place,
}

impl Saved {
    pub(super) fn is_in_xml(&self) -> bool {
        matches!(self.place, Place::Xml(_))
    }

    /// Gives the entries of a line to `emit`, if it is part of such a file and is no row.
    pub(super) fn reads(&mut self, piece: &Piece, emit: &mut impl FnMut(Entry)) -> bool {
        let text = piece.text.trim();
        let is_heading = matches!(piece.kind, Kind::List { .. })
            && text.starts_with(char::is_alphabetic)
            && !text.contains(',');
        if self.is_in_xml() || text.starts_with("<?xml") || text.starts_with("<opensudoku") {
            let so_far = match std::mem::take(&mut self.place) {
                Place::Xml(so_far) => so_far,
                _ => String::new(),
            };
            self.place = read_xml(so_far, text, emit);
            return true;
        }
        self.place = match self.place {
            _ if is_heading => self.section(&text.to_lowercase()),
            Place::Elsewhere | Place::Xml(_) => Place::Elsewhere,
            Place::SectionStart if text.is_empty() => Place::SectionStart,
            Place::Section if text.is_empty() => Place::Elsewhere,
            Place::SectionStart | Place::Section => Place::Section,
        };
        let is_passed = !matches!(self.place, Place::Elsewhere);
        if is_passed {
            emit(Entry::Remark);
        }
        is_passed
    }

    fn section(&mut self, name: &str) -> Place {
        self.has_puzzle |= name == "puzzle";
        let is_passed = name == "options" || self.has_puzzle && PROGRESS.contains(&name);
        if is_passed { Place::SectionStart } else { Place::Elsewhere }
    }
}

/// Adds a line to the XML, and gives its games to `emit` once it is whole.
fn read_xml(xml: String, line: &str, emit: &mut impl FnMut(Entry)) -> Place {
    let xml = xml + line + "\n";
    if xml.len() > MAX_XML {
        emit(Entry::Fault(format!("this XML is over the limit of {} MiB", MAX_XML >> 20)));
    } else if line.contains("</opensudoku") {
        games(&xml, emit);
    } else {
        return Place::Xml(xml);
    }
    Place::Elsewhere
}

fn games(xml: &str, emit: &mut impl FnMut(Entry)) {
    let document = match Document::parse(xml) {
        Ok(document) => document,
        Err(why) => return emit(Entry::Fault(format!("bad XML: {why}"))),
    };
    for game in document.descendants().filter(|node| node.has_tag_name("game")) {
        match game.attribute("data").and_then(clues).map(|clues| spell(&clues)) {
            Some(cells) if cells.len().isqrt().pow(2) == cells.len() => emit(puzzle(&cells)),
            _ => emit(Entry::Fault(NO_DATA.into())),
        }
    }
}

/// The clues of a `<game>`. Its data is its cells, or in a saved game `value|notes|editable|` for each.
fn clues(data: &str) -> Option<String> {
    let fields: Vec<&str> = data.trim_end().split_terminator('|').collect();
    let clue = |cell: &[&str]| match cell {
        // A version stands before the first value.
        [value, .., "0"] => value.chars().last(),
        _ => Some('0'),
    };
    match fields.len() / 81 {
        0 => Some(data.trim().into()),
        1 | 2 => None,
        fields_a_cell => fields.chunks(fields_a_cell).map(clue).collect(),
    }
}
