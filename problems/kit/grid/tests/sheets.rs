//! Spreadsheets with margins and surplus rows, around puzzles whose own sides may be empty too.

use ferz::puzzle::AnswerReader;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::{QUEENS, Random, SUDOKU, read};

const SHEETS: usize = 6000;
const TITLE: &str = "Puzzle of the day";

/// The rows of a puzzle. A queen is 1.
type Cells = Vec<Vec<Option<usize>>>;

struct Sheet {
    is_board: bool,
    /// They stand one above the other, each with the same surroundings.
    puzzles: Vec<Cells>,
    separator: &'static str,
    empty: &'static str,
    /// How many blank rows or columns lie on each side.
    top: usize,
    bottom: usize,
    left: usize,
    right: usize,
    has_title: bool,
    has_size: bool,
    /// The label of the first column, if they have labels.
    heading: Option<char>,
    /// Whether rows have labels, on the left and on the right.
    labels: [bool; 2],
}

impl Sheet {
    fn new(random: &mut Random) -> Self {
        let is_board = random.random();
        let (height, width) = *[(2, 2), (2, 3), (2, 4), (3, 3), (2, 5)].choose(random).unwrap();
        let size = if is_board { random.random_range(4..=10) } else { height * width };
        let densities = if is_board { [1.0, 1.0, 0.8, 0.4] } else { [0.7, 0.4, 0.3, 0.15] };
        let density = *densities.choose(random).unwrap();
        let mut puzzles: Vec<Cells> = Vec::new();
        for _ in 0..random.random_range(1..=2) {
            let mut order: Vec<usize> = (0..size).collect();
            order.shuffle(random);
            let mut cell = |row: usize, column: usize| {
                let value = match is_board {
                    true => (order[row] == column).then_some(1),
                    false => Some(order[(row % height * width + row / height + column) % size] + 1),
                };
                value.filter(|_| random.random_bool(density))
            };
            puzzles
                .push((0..size).map(|row| (0..size).map(|at| cell(row, at)).collect()).collect());
        }
        // Blank rows beside another grid are passed over, so an empty puzzle stands alone.
        if let Some(empty) = puzzles.iter().find(|cells| is_empty(cells)) {
            puzzles = vec![empty.clone()];
        }
        let mut margin = |most| if random.random() { 0 } else { random.random_range(1..=most) };
        let [top, bottom, left, right] = [3, 6, 3, 3].map(&mut margin);
        let [has_title, has_size] = [(); 2].map(|()| random.random_ratio(1, 5));
        let heading =
            ['A', 'A', '1', '0'].choose(random).copied().filter(|_| random.random_ratio(1, 4));
        let labels = [random.random_ratio(1, 5), random.random_ratio(1, 10)];
        let separator = *[",", ";", "\t"].choose(random).unwrap();
        let empty = *["", "", "", "", ".", "0"].choose(random).unwrap();
        Self {
            is_board,
            puzzles,
            separator,
            empty,
            top,
            bottom,
            left,
            right,
            has_title,
            has_size,
            heading,
            labels,
        }
    }

    /// The lines of one puzzle.
    fn text(&self, cells: &Cells) -> String {
        let size = cells.len();
        let line = |label: String, cells: Vec<String>| {
            let [before, after] = self.labels.map(|has| vec![label.clone(); usize::from(has)]);
            let [left, right] = [self.left, self.right].map(|count| vec![String::new(); count]);
            [left, before, cells, after, right].concat().join(self.separator) + "\n"
        };
        let blank = line(String::new(), vec![String::new(); size]);
        let mut text = String::new();
        if self.has_title {
            text += &format!("{TITLE}{blank}");
        }
        if self.has_size {
            text += &format!("{size}x{size}{blank}");
        }
        text += &blank.repeat(self.top);
        if let Some(first) = self.heading {
            let labels = match first.to_digit(10) {
                Some(first) => (first..).take(size).map(|label| label.to_string()).collect(),
                None => (first..).take(size).map(String::from).collect(),
            };
            text += &line(String::new(), labels);
        }
        for (number, row) in (1..).zip(cells) {
            let spell = |cell: &Option<usize>| match cell {
                Some(_) if self.is_board => "Q".into(),
                Some(clue) => clue.to_string(),
                None => self.empty.into(),
            };
            text += &line(format!("{number}"), row.iter().map(spell).collect());
        }
        text + &blank.repeat(self.bottom)
    }

    /// Whether it has nothing around one puzzle, which has a filled cell on every side.
    fn is_bare(&self) -> bool {
        let [cells] = &self.puzzles[..] else { return false };
        let reaches = |at: usize| {
            cells[at].iter().any(Option::is_some) && cells.iter().any(|row| row[at].is_some())
        };
        self.top + self.bottom + self.left + self.right == 0
            && self.heading.is_none()
            && self.labels == [false; 2]
            && reaches(0)
            && reaches(cells.len() - 1)
    }

    fn reader(&self) -> AnswerReader {
        if self.is_board { QUEENS } else { SUDOKU }
    }

    fn expected(&self, cells: &Cells) -> Value {
        let column = |row: &Vec<_>| row.iter().position(Option::is_some).map(|at| at + 1);
        if self.is_board { cells.iter().map(column).collect() } else { json!(cells) }
    }
}

fn is_empty(cells: &Cells) -> bool {
    cells.iter().flatten().all(Option::is_none)
}

/// Whether a sheet is just these puzzles, with no cell around them. Then no reader can know that others were meant.
fn is_clean(text: &str, separator: &str, puzzles: &[Value]) -> bool {
    let rows: Vec<&str> = text.lines().filter(|line| !line.starts_with(TITLE)).collect();
    puzzles.iter().filter_map(Value::as_array).map(Vec::len).all(|size| {
        rows.len() == size * puzzles.len()
            && rows.iter().all(|row| row.split(separator).count() == size)
    })
}

#[test]
fn a_sheet_is_read_as_it_was_written_or_refused() {
    let scale = std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (mut random, mut right) = (Random::seed_from_u64(3), 0);
    for _ in 0..SHEETS * scale {
        let sheet = Sheet::new(&mut random);
        let text: String = sheet.puzzles.iter().map(|cells| sheet.text(cells)).collect();
        let expected: Vec<Value> =
            sheet.puzzles.iter().map(|cells| sheet.expected(cells)).collect();
        match read(sheet.reader(), &text) {
            Ok(found) if found == expected => right += 1,
            // A file without a puzzle is refused by the command.
            Ok(found) if found.is_empty() => assert!(is_empty(&sheet.puzzles[0]), "{text}"),
            Ok(found) => assert!(is_clean(&text, sheet.separator, &found), "{text}{found:?}"),
            Err(cause) => assert!(!sheet.is_bare(), "{text}{cause}"),
        }
    }
    assert!(3 * right > 2 * SHEETS * scale, "only {right} are read");
}

#[test]
fn each_doubt_about_a_sheet_is_named() {
    for (reader, text, cause) in [
        (QUEENS, ",,Q,,\nQ,,,,\n,,,Q,\n,,,,\n,,,,\n,,,,\n", "5 by 5 board, or a smaller one"),
        (QUEENS, ",,Q,,,\n,,,,Q,\n,Q,,,,\n,,,Q,,\n,,,,,\n", "`4x4` or `5x5`"),
        (QUEENS, ",,,\n,,,\n,,,\n,,Q,\nQ,,,\n,,,\n,,,Q\n,,,\n", "between blank rows, or two"),
        (SUDOKU, "1,,,,\n2,4,,,\n3,,,,\n4,,2,,\n", "could be labels, or cells"),
        (SUDOKU, "4,2,3,1,1\n3,1,4,,2\n2,3,1,4,3\n1,4,2,3,4\n", "either could be their labels"),
    ] {
        let found = read(reader, text).expect_err(text);
        assert!(found.contains(cause), "{text}: {found}");
    }
}
