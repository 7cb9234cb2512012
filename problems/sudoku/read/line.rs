//! What one line holds, judged without its neighbours.

use super::super::grid::{MAX_SIZE, SIZES, box_height};

/// What sets boxes apart, or cells.
const BARS: [char; 6] = ['|', '!', '│', '┃', '║', '/'];
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const QUOTES: [char; 2] = ['"', '\''];

/// The blank that is written as nothing, between two separators.
pub(super) const NOTHING: Cell = Cell::Blank(' ');

/// A cell as it is written. What `0` and the letters mean depends on the whole grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Blank(char),
    Number(u32),
    /// An ASCII capital.
    Letter(u8),
    Stray(char),
}

impl Cell {
    fn of(symbol: char) -> Self {
        match symbol {
            '.' | '_' | '-' | '*' | '?' | '·' => Self::Blank(symbol),
            '0'..='9' => Self::Number(symbol as u32 - '0' as u32),
            'a'..='z' | 'A'..='Z' => Self::Letter(symbol.to_ascii_uppercase() as u8),
            _ => Self::Stray(symbol),
        }
    }

    /// The cell that a whole field is, if it is one. Spreadsheets write `5` as `5.0`.
    fn of_field(field: &str) -> Option<Self> {
        let mut symbols = field.chars();
        match (symbols.next(), symbols.next()) {
            (None, _) => Some(NOTHING),
            (Some(symbol), None) => Some(Self::of(symbol)),
            _ if matches!(field, ".." | "__" | "null" | "None") => Some(Self::Blank('.')),
            _ => {
                let digits = field.strip_suffix(".0").unwrap_or(field);
                let number = digits.parse().ok().filter(|_| digits.len() <= 2);
                number.map(Self::Number)
            }
        }
    }

    /// Whether it can stand in a grid of `size`, in some set of symbols.
    pub(super) fn fits(self, size: usize) -> bool {
        match self {
            Self::Blank(_) | Self::Letter(b'X') => true,
            Self::Number(number) => number as usize <= size,
            Self::Letter(letter) => usize::from(letter - b'A') < size,
            Self::Stray(_) => false,
        }
    }
}

pub(super) enum Content {
    Space,
    /// A comment, or what ferz prints for a puzzle without a solution.
    Remark,
    Rule,
    /// Words. Inside a grid they are more likely a row with a slip in it.
    Title(Vec<Cell>),
    /// A row, and the width of its boxes if bars show it.
    Row(Vec<Cell>, Option<usize>),
    /// All the cells of a grid.
    Puzzle(Vec<Cell>),
}

pub(super) fn content(line: &str) -> Result<Content, String> {
    let bare = line.trim().trim_matches(QUOTES);
    // A spreadsheet saves an empty line as its separators. Three or more may be a row of blanks.
    let is_blank =
        line.chars().all(|symbol| symbol.is_whitespace() || DELIMITERS.contains(&symbol));
    if is_blank && line.matches(DELIMITERS).count() < 3 {
        return Ok(Content::Space);
    }
    let is_comment = ["#", "//", "%", "```"].iter().any(|mark| bare.starts_with(mark));
    if is_comment || matches!(bare, "no solution" | "null") {
        return Ok(Content::Remark);
    }
    let line = line.split_once('#').map_or(line, |(before, _)| before);
    if is_rule(line) {
        return Ok(Content::Rule);
    }
    if let Some(cells) = record(line)? {
        return Ok(Content::Puzzle(cells));
    }
    let cells = cells(line);
    let side = side(cells.len()).filter(|&side| side > 4);
    Ok(if is_title(line, &cells, side.unwrap_or(cells.len())) {
        Content::Title(cells)
    } else if side.is_some() {
        Content::Puzzle(cells)
    } else if cells.len() > MAX_SIZE + 1 {
        return Err(wrong_length(cells.len()));
    } else {
        let box_width = box_width(line, cells.len());
        Content::Row(cells, box_width)
    })
}

/// The size of the grid that has `count` cells.
fn side(count: usize) -> Option<usize> {
    Some(count.isqrt()).filter(|&side| side * side == count && box_height(side).is_some())
}

fn wrong_length(count: usize) -> String {
    format!(
        "this line has {count} cells, which is neither a row nor a whole puzzle (81 for 9 by 9); {SIZES}"
    )
}

/// Dashes alone may also be a row of blanks, so they are a rule here only if no row is that long.
fn is_rule(line: &str) -> bool {
    let is_drawn =
        |symbol| matches!(symbol, '+' | '=' | '\u{2500}'..='\u{257f}') && !BARS.contains(&symbol);
    let is_part =
        |symbol: char| is_drawn(symbol) || "-.:*' \t".contains(symbol) || BARS.contains(&symbol);
    let has_dashes = line.contains("---");
    line.chars().all(is_part)
        && (line.contains(is_drawn)
            || has_dashes
                && (line.contains(['.', ':', '*', '\''])
                    || line.len() > MAX_SIZE && cells(line).len() > MAX_SIZE))
}

/// A puzzle in one word, among others such as its rating, its hash and its solution.
fn record(line: &str) -> Result<Option<Vec<Cell>>, String> {
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;:|\"'".contains(symbol);
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    let spell = |word: &str| word.chars().map(Cell::of).collect::<Vec<_>>();
    // Sixteen symbols may be a row, unless they have company that is not fifteen more such rows.
    let least = if (2..16).contains(&words.len()) { 16 } else { MAX_SIZE + 1 };
    let long = words.iter().filter(|word| word.len() >= least).map(|word| spell(word));
    let (mut grids, mut others): (Vec<_>, Vec<_>) = long.partition(|cells| {
        side(cells.len()).is_some_and(|side| {
            // A hash in hexadecimal is no puzzle.
            let has_digit = cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
            let is_hash =
                |cell: &Cell| side < 10 && has_digit && matches!(cell, Cell::Letter(..b'X'));
            cells.len() >= least && cells.iter().all(|cell| cell.fits(side) && !is_hash(cell))
        })
    });
    let longest = grids.iter().map(Vec::len).max().unwrap_or(0);
    grids.retain(|cells| cells.len() == longest);
    let blanks = |cells: &[Cell]| {
        let count = |is_blank: fn(&&Cell) -> bool| cells.iter().filter(is_blank).count();
        let doubtful = count(|cell| matches!(cell, Cell::Number(0) | Cell::Letter(b'X')));
        let is_symbol = longest >= 100 && doubtful == longest.isqrt();
        count(|cell| matches!(cell, Cell::Blank(_))) + if is_symbol { 0 } else { doubtful }
    };
    if grids.iter().filter(|cells| blanks(cells) > 0).count() > 1 {
        return Err("this line holds several puzzles; give each a line of its own".into());
    }
    // A mistyped puzzle must not be passed over in favour of the solution beside it.
    others.retain(|cells| {
        let blank = |cell: &&Cell| matches!(cell, Cell::Blank('.' | '_') | Cell::Number(0));
        cells.len() > MAX_SIZE.max(longest * 7 / 8)
            && cells.iter().filter(blank).count() > cells.len() / 4
    });
    let open = grids.iter().position(|cells| blanks(cells) > 0);
    match (open, others.pop()) {
        (Some(at), _) => Ok(Some(grids.swap_remove(at))),
        (None, Some(cells)) if side(cells.len()).is_none() => Err(wrong_length(cells.len())),
        (None, Some(cells)) => Ok(Some(cells)),
        (None, None) => Ok(grids.into_iter().next()),
    }
}

fn cells(line: &str) -> Vec<Cell> {
    let fields = |line: &str, separators: &[char]| -> Option<Vec<Cell>> {
        let fields = line.split(separators).map(|field| field.trim().trim_matches(QUOTES).trim());
        let cells = fields.filter(|&field| field != "|").map(Cell::of_field);
        cells.collect::<Option<Vec<_>>>().filter(|cells| cells.len() >= 4)
    };
    if let Some(mut cells) = fields(line, &DELIMITERS) {
        // Where blanks have a symbol, empty fields at the end are only padding.
        if cells
            .iter()
            .any(|&cell| cell != NOTHING && matches!(cell, Cell::Blank(_) | Cell::Number(0)))
        {
            while cells.pop_if(|cell| *cell == NOTHING).is_some() {}
        }
        return cells;
    }
    let is_gap = |symbol: char| {
        symbol.is_whitespace()
            || [&BARS[..], &DELIMITERS, &QUOTES].iter().any(|set| set.contains(&symbol))
    };
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    // Pairs such as `12|34` are two cells each, unless there are enough of them to be a row.
    let are_cells = words.len() >= 9
        || words.iter().all(|word| word.len() != 2)
        || words.iter().any(|word| word.len() == 1);
    let framed = line.trim().strip_prefix(BARS).and_then(|inner| inner.strip_suffix(BARS));
    let apart = || {
        fields(framed.unwrap_or(line), &BARS)
            .or_else(|| words.iter().map(|word| Cell::of_field(word)).collect())
    };
    let together = || words.iter().flat_map(|word| word.chars()).map(Cell::of).collect();
    are_cells.then(apart).flatten().unwrap_or_else(together)
}

fn is_title(line: &str, cells: &[Cell], size: usize) -> bool {
    let letters =
        || line.chars().filter(|symbol| symbol.is_alphabetic() && !matches!(symbol, 'x' | 'X'));
    let has_words = cells
        .iter()
        .filter(|cell| match cell {
            Cell::Letter(letter) => *letter != b'X',
            Cell::Stray(symbol) => symbol.is_alphabetic(),
            _ => false,
        })
        .count()
        >= 2;
    let is_mixed = letters().any(char::is_lowercase) && letters().any(char::is_uppercase);
    let is_size = line.trim().split_once(['x', '×']).is_some_and(|(rows, columns)| {
        rows.trim() == columns.trim() && rows.trim().parse().ok().and_then(box_height).is_some()
    });
    let has_digit = cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
    let is_foreign = box_height(size).is_none()
        || size < 10 && has_digit
        || !cells.iter().all(|cell| cell.fits(size));
    cells.len() < 4 || is_size || has_words && (is_mixed || is_foreign)
}

fn box_width(line: &str, size: usize) -> Option<usize> {
    let boxes = line.split(BARS).filter(|part| !part.trim().is_empty());
    let count = boxes.count();
    let is_boxed = (2..size).contains(&count) && size.is_multiple_of(count);
    // With a bar after every cell, blanks may be spaces.
    (is_boxed && line.matches(BARS).count() <= count + 1).then(|| size / count)
}
