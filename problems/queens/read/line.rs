//! What one line of text is, as far as the line alone can tell.

use smallvec::SmallVec;

use super::super::board::{Board, BoardError, MAX_SIZE, is_queen};

/// The meaning of a line, or of one value in JSON.
pub(super) enum Entry {
    /// A blank line or a comment.
    Gap,
    /// A ruled line.
    Rule,
    /// Words that may stand above a board.
    Title {
        /// Their first character that is not a square.
        stray: char,
        /// If they could all name squares, as `a1 c2` do, the least size of a board with those.
        squares_fit: Option<usize>,
    },
    /// What ferz prints after a board or in place of one, such as `no solution`.
    Remark,
    Size(usize),
    Row(Row),
    Board(Board),
    /// A line that has no reading. `row` says that it was probably meant as one.
    Fault {
        cause: String,
        row: bool,
    },
    End,
}

impl Entry {
    pub(super) fn fault(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self::Fault { cause, row: true }
    }

    /// Whether it is only decoration in a grid that has the row `model`.
    pub(super) fn divides(&self, model: &Row) -> bool {
        match self {
            Self::Row(row) if row.is_faint() => {
                row.width != model.width || !row.is_drawn_like(model)
            }
            other => matches!(other, Self::Rule),
        }
    }

    pub(super) fn board(board: Result<Board, BoardError>) -> Self {
        board.map_or_else(Self::fault, Self::Board)
    }
}

/// A line of squares. Whether it is a row of a board can depend on its neighbours.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) width: usize,
    pub(super) queens: SmallVec<[usize; 2]>,
    /// Which kinds of empty square it has, a bit for each.
    pub(super) empties: u8,
    /// The character between its cells, if any.
    pub(super) separator: Option<char>,
    /// Its first two cells, a blank one as a space.
    pub(super) head: [char; 2],
    /// Its first and last cells are blank, and may be the outside of a frame of `|`.
    pub(super) framed: bool,
    /// Its last cell is blank, and may be only what follows a trailing separator.
    pub(super) open_ended: bool,
    /// How many blank cells before and after it were left out, as it has other empty squares.
    pub(super) margins: [usize; 2],
    /// Its value, if it is also a number, as `10` is.
    pub(super) number: Option<usize>,
    /// It is also a list of column numbers, as `1 1 1` is.
    pub(super) ones: bool,
    /// It has more than one symbol for a queen.
    pub(super) mixes_queens: bool,
}

impl Row {
    pub(super) const BLANK: u8 = 1;
    pub(super) const HASH: u8 = 2;
    const DASH: u8 = 4;
    const UNDERSCORE: u8 = 8;
    const PLAIN: u8 = 16;

    fn new(cells: impl Iterator<Item = char>, separator: Option<char>) -> Option<Self> {
        let mut row = Self { separator, ..Self::default() };
        let mut queen = None;
        for cell in cells {
            match cell {
                ' ' if separator.is_some() => row.empties |= Self::BLANK,
                '#' => row.empties |= Self::HASH,
                '-' => row.empties |= Self::DASH,
                '_' => row.empties |= Self::UNDERSCORE,
                _ if is_queen(cell)? => {
                    if row.queens.len() == MAX_SIZE {
                        return None;
                    }
                    row.mixes_queens |= *queen.get_or_insert(cell) != cell;
                    row.queens.push(row.width);
                }
                _ => row.empties |= Self::PLAIN,
            }
            if let Some(slot) = row.head.get_mut(row.width) {
                *slot = cell;
            }
            row.width += 1;
        }
        Some(row)
    }

    /// Takes the margins as empty squares, if that makes the row `width` wide.
    pub(super) fn widen(&mut self, width: usize) {
        let [before, after] = self.margins;
        if self.width + before + after == width {
            self.queens.iter_mut().for_each(|column| *column += before);
            (self.width, self.margins) = (width, [0, 0]);
        }
    }

    /// Whether it may as well be decoration: `----`, `####` or `,,,`.
    pub(super) fn is_faint(&self) -> bool {
        self.queens.is_empty() && self.empties & Self::PLAIN == 0
    }

    /// Whether it is drawn with the separator and the empty squares of `model`.
    pub(super) fn is_drawn_like(&self, model: &Self) -> bool {
        let frame = 2 * usize::from(model.framed);
        let all_queens = model.empties <= Self::BLANK && model.queens.len() + frame == model.width;
        self.separator == model.separator && (all_queens || self.empties & !model.empties == 0)
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '|' | '│' | ',' | ';' | '/' | '\t')
}

/// White space and quotes around a cell. A stray byte-order mark comes of joining files.
fn is_padding(c: char) -> bool {
    c != '\t' && c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{1a}')
}

fn is_ruling(c: char) -> bool {
    is_padding(c) || "-=_+|:~`#,;\t—–".contains(c) || ('─'..='╿').contains(&c)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit())
}

/// The value of a run of digits. One too large for the type is still too large for a board.
fn value(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c| is_padding(c) || is_separator(c)).filter(|word| !word.is_empty())
}

/// Gives the entries of a line to `emit`: one, unless it holds several whole boards.
pub(super) fn classify(text: &str, emit: &mut impl FnMut(Entry)) {
    let mut text = text.trim_matches(is_padding);
    if let Some(inner) = text.trim_end_matches(',').strip_suffix([']', ')']) {
        text = inner.trim_start_matches(['[', '(']);
    }
    if let Some((before, comment)) = text.rsplit_once('#')
        && before.ends_with([' ', '\t'])
        && !text.starts_with('#')
        && has_word(comment)
    {
        text = before.trim_end();
    }
    if text.is_empty() {
        emit(Entry::Gap);
    } else if let Some(row) = joined(text) {
        emit(Entry::Row(row));
    } else if let Some(entry) = numbers(text).or_else(|| separated(text).map(Entry::Row)) {
        emit(entry);
    } else if text.chars().all(is_ruling) {
        emit(Entry::Rule);
    } else if let Some(boards) = whole_boards(text) {
        boards.into_iter().for_each(|b| emit(Entry::Board(b)));
    } else {
        emit(prose(text));
    }
}

/// A row whose cells run together.
fn joined(text: &str) -> Option<Row> {
    let mut row = Row::new(text.chars(), None)?;
    if text == "0" || text.starts_with('1') && is_number(text) {
        row.number = Some(value(text));
    }
    Some(row)
}

/// The square in a cell. Numeric libraries write 0 and 1 as `0.` or `1.000e+00`.
fn cell(word: &str) -> Option<char> {
    word.parse().ok().or_else(|| match word.as_bytes() {
        [digit @ (b'0' | b'1'), b'.' | b'e' | b'E', ..] => {
            (word.parse() == Ok(f64::from(digit - b'0'))).then_some(char::from(*digit))
        }
        _ => None,
    })
}

/// A row whose cells stand apart.
fn separated(text: &str) -> Option<Row> {
    let mut words = words(text);
    if let (Some(word), None) = (words.next(), words.next())
        && word.chars().count() > 1
    {
        return joined(word);
    }
    let mut all = String::with_capacity(64);
    let (mut start, mut filled) = (0, false);
    for (end, c) in text.char_indices().chain([(text.len(), ',')]) {
        if is_separator(c) || is_padding(c) {
            if start < end {
                all.push(cell(&text[start..end])?);
                filled = true;
            }
            if is_separator(c) && !std::mem::take(&mut filled) {
                all.push(' ');
            }
            start = end + c.len_utf8();
        }
    }
    // Where empty squares have a symbol, blank cells at the ends are a frame or a margin.
    let marked = all.contains(|c| is_queen(c) == Some(false));
    let cells = if marked { all.trim() } else { &all };
    let separator = text.chars().find(|&c| is_separator(c));
    let mut row = Row::new(cells.chars(), separator.or(Some(' ')))?;
    if marked && matches!(separator, Some(',' | ';' | '\t')) {
        row.margins = [all.trim_start(), all.trim_end()].map(|kept| all.len() - kept.len());
    }
    row.open_ended = cells.ends_with(' ');
    row.framed = matches!(separator, Some('|' | '│'))
        && row.open_ended
        && cells.starts_with(' ')
        && row.width > 2;
    row.ones = cells.chars().all(|c| c == '1');
    Some(row)
}

/// A size, or a list of column numbers that cannot be a row of 0 and 1.
fn numbers(text: &str) -> Option<Entry> {
    let mut list: Vec<usize> = Vec::new();
    let (mut in_number, mut binary, mut separators) = (false, true, 0);
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' => {
                if !in_number {
                    if separators > 1 {
                        return None;
                    }
                    if list.len() == MAX_SIZE {
                        return Some(Entry::fault(BoardError::Size));
                    }
                    list.push(0);
                }
                let last = list.last_mut()?;
                let digit = usize::from(byte - b'0');
                *last = last.saturating_mul(10).saturating_add(digit);
                binary &= digit < 2;
                separators = 0;
            }
            b' ' | b'"' | b'\'' => {}
            b'\t' if list.is_empty() => {}
            b',' | b';' if list.is_empty() => return None,
            b',' | b';' | b'|' | b'\t' => separators += 1,
            _ => return None,
        }
        in_number = byte.is_ascii_digit();
    }
    let size = list.len();
    match list[..] {
        _ if binary => None,
        // A size can have a whole board of 0 and 1 run on to it.
        [size] => whole_boards(text).is_none().then_some(Entry::Size(size)),
        [rows, columns] if rows == columns && rows > 2 => Some(Entry::Size(rows)),
        _ if list.iter().all(|column| (1..=size).contains(column)) => {
            list.iter_mut().for_each(|column| *column -= 1);
            Some(Entry::board(Board::from_columns(&list)))
        }
        _ => None,
    }
}

/// Boards on one line, each with or without its size: `2 Q. ..`, `Q. ..`, `2Q...`, `2 Q . . .`.
fn whole_boards(text: &str) -> Option<Vec<Board>> {
    let mut rest = words(text).peekable();
    let mut boards = Vec::new();
    while let Some(&first) = rest.peek() {
        let sized = is_number(first)
            && (rest.clone().nth(1)).is_some_and(|row| row.chars().count() == value(first));
        let size = match rest.next_if(|_| sized) {
            Some(size) => value(size),
            None => first.chars().count(),
        };
        let rows: Vec<&str> = rest.by_ref().take(size).collect();
        match Board::from_rows(&rows) {
            Ok(board) if rows.len() == size && (sized || size > 1) => boards.push(board),
            _ => return sized_cells(text).map(|board| vec![board]),
        }
    }
    (!boards.is_empty()).then_some(boards)
}

/// A size and then all the cells, with nothing to mark the ends of the rows.
fn sized_cells(text: &str) -> Option<Board> {
    let lengths = words(text).skip(1).map(|word| word.chars().count());
    if lengths.clone().count() > 1 && lengths.max() > Some(1) {
        return None;
    }
    let all: String = words(text).collect();
    (1..=5).find_map(|digits| {
        let (size, cells) = all.split_at_checked(digits)?;
        let size: usize = size.parse().ok().filter(|&size| size > 1)?;
        // `21000` is a size, not a board 2 wide.
        let is_size = is_number(text) && text.len() <= 10;
        let row = Row::new(cells.chars(), None).filter(|_| !is_size)?;
        (Some(row.width) == size.checked_mul(size)).then(|| super::fold(&row, 0, size).ok())?
    })
}

fn is_foreign_letter(c: char) -> bool {
    c.is_alphabetic() && is_queen(c).is_none()
}

/// Whether some run of letters has two that are not squares.
fn has_word(text: &str) -> bool {
    (text.split(|c: char| !c.is_alphabetic()))
        .any(|run| run.chars().filter(|&c| is_foreign_letter(c)).count() > 1)
}

/// Tells comments, remarks and titles from rows and lists of numbers that have a mistake.
fn prose(text: &str) -> Entry {
    let count = |test: fn(char) -> bool| text.chars().filter(|&c| test(c)).count();
    let squares = count(|c| is_queen(c).is_some());
    let digits = count(|c| matches!(c, '2'..='9'));
    let letters = count(is_foreign_letter);
    // `N = 12` is a title, and `.Z.` a row with a mistake.
    let weight = 2 * letters + usize::from(text.starts_with(is_foreign_letter));
    let wordy = has_word(text) || weight > squares + digits;
    let (all, numeric) = (words(text), words(text).filter(|word| is_number(word)));
    let (all, numeric) = (all.count(), numeric.count());
    let stray = (words(text).flat_map(str::chars)).find(|&c| is_queen(c).is_none());
    let list = digits > 0 && numeric > 1 && 3 * numeric > 2 * all;
    // A row of 0 and 1 in which a spreadsheet has put `N/A` or `#DIV/0!`.
    let bits = words(text).filter(|&word| word == "0" || word == "1");
    let spoilt = !text.starts_with("# ") && 2 * bits.count() > all.max(4);

    let comment = wordy || count(|c| c == '#') < 2 || text.starts_with("## ");
    if text.starts_with('#') && comment && !spoilt {
        return Entry::Gap;
    }
    if matches!(text, "YES" | "NO" | "null" | "no solution")
        || text.ends_with("-Queen problem.") && text.contains(" solution(s) for the ")
    {
        return Entry::Remark;
    }
    if let Some((rows, columns)) = text.split_once(['x', 'X', '×'])
        && is_number(rows.trim())
        && rows.trim() == columns.trim()
    {
        return Entry::Size(value(rows.trim()));
    }
    let cause = match stray {
        Some(stray) if wordy && !list && !spoilt => {
            return Entry::Title { stray, squares_fit: squares_fit(text) };
        }
        _ if text.parse::<f64>().is_ok() => format!("{}, in digits alone", BoardError::Size),
        _ if list && words(text).skip(1).any(|word| word.contains("00")) && all < 100 => {
            "the rows on this line do not make a square board of the size given".to_owned()
        }
        _ if list || numeric == all && digits > 0 => bad_list(text, all),
        Some('2'..='9') if text.starts_with(|c: char| c.is_ascii_digit()) && all > 1 => {
            "the squares on this line do not make a board of the size before them".to_owned()
        }
        Some('\u{fffd}') => "this line is not valid UTF-8; save the file as UTF-8".to_owned(),
        Some(stray) => BoardError::Stray(stray).to_string(),
        None if count(|c| is_queen(c) == Some(true)) > MAX_SIZE => too_many_queens(),
        None => "the groups of squares on this line make neither a row nor a square board".into(),
    };
    let row = squares > digits || list;
    Entry::Fault { cause, row }
}

fn squares_fit(text: &str) -> Option<usize> {
    words(text).try_fold(0, |size: usize, word| {
        let (file, rank) = word.split_at_checked(1).filter(|(_, rank)| is_number(rank))?;
        let file = (b'a'..=b'z').position(|it| file.as_bytes().eq_ignore_ascii_case(&[it]))?;
        Some(size.max(file + 1).max(value(rank)))
    })
}

pub(super) fn too_many_queens() -> String {
    format!("this board is over the limit of {MAX_SIZE} queens")
}

fn bad_list(text: &str, size: usize) -> String {
    let bad = words(text).find(|word| !is_number(word) || !(1..=size).contains(&value(word)));
    match bad {
        Some(word) => {
            let word: String = word.chars().take(20).flat_map(char::escape_debug).collect();
            format!("`{word}` is not a column: a list of {size} numbers counts them 1 to {size}")
        }
        None => "this list of column numbers has an empty cell".to_owned(),
    }
}
