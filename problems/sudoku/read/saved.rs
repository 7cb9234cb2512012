//! The files of sudoku programs: `.sdk` with sections, and OpenSudoku's XML. Only clues are read.

use roxmltree::Document;

use super::Entry;
use super::symbols::{puzzle, spell};
use crate::problems::kit::pieces::{Kind, Piece};

/// The sections of an `.sdk` file that hold a player's progress.
const PROGRESS: [&str; 6] = ["state", "solution", "pencilmarks", "colours", "colors", "options"];

/// The most bytes of XML, which is held whole.
const MAX_XML: usize = 64 << 20;

const NO_DATA: &str = "a <game> has no whole puzzle as its `data`";

#[derive(Default)]
pub(super) struct Saved {
    has_puzzle: bool,
    /// In a section that is passed over: whether it has had a line.
    section: Option<bool>,
    /// The XML so far, until its end is read.
    pub(super) xml: Option<String>,
}

impl Saved {
    /// Gives the entries of a line to `emit`, if it is part of such a file and is no row.
    pub(super) fn reads(&mut self, piece: &Piece, emit: &mut impl FnMut(Entry)) -> bool {
        let text = piece.text.trim();
        if self.xml.is_some() || text.starts_with("<?xml") || text.starts_with("<opensudoku") {
            self.games(text, emit);
            return true;
        } else if piece.kind == Kind::List
            && text.starts_with(char::is_alphabetic)
            && !text.contains(',')
        {
            let name = text.to_lowercase();
            self.has_puzzle |= name == "puzzle";
            self.section = (PROGRESS.contains(&&*name) && (self.has_puzzle || name == "options"))
                .then_some(false);
        } else {
            self.section =
                self.section.filter(|&begun| !begun || !text.is_empty()).map(|_| !text.is_empty());
        }
        self.section.inspect(|_| emit(Entry::Remark)).is_some()
    }

    fn games(&mut self, line: &str, emit: &mut impl FnMut(Entry)) {
        let text = self.xml.take().unwrap_or_default() + line + "\n";
        if text.len() > MAX_XML {
            return emit(Entry::fault(format!(
                "this XML is over the limit of {} MiB",
                MAX_XML >> 20
            )));
        } else if !line.contains("</opensudoku") {
            self.xml = Some(text);
            return;
        }
        match Document::parse(&text) {
            Ok(file) => (file.descendants().filter(|it| it.has_tag_name("game")))
                .map(|it| it.attribute("data").and_then(game))
                .for_each(|it| emit(it.unwrap_or_else(|| Entry::fault(NO_DATA)))),
            Err(why) => emit(Entry::fault(format!("bad XML: {why}"))),
        }
    }
}

/// The puzzle of a `<game>`: its cells, or in a saved game `value|notes|editable|` for each.
fn game(data: &str) -> Option<Entry> {
    let fields: Vec<&str> = data.trim_end().split_terminator('|').collect();
    let cells = match fields.len() / 81 {
        0 => spell(data.trim()),
        step => {
            let clue = |cell: &[&str]| {
                cell[0]
                    .chars()
                    .last()
                    .map(|value| if cell.last() == Some(&"0") { value } else { '0' })
            };
            spell(&fields.chunks(step).map(clue).collect::<Option<String>>().filter(|_| step > 2)?)
        }
    };
    (cells.len().isqrt().pow(2) == cells.len()).then(|| puzzle(&cells))
}
