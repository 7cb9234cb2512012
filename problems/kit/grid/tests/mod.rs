//! Grids of both puzzles, printed in a random dress and read back.

mod sheets;

use ferz::puzzle::AnswerReader;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

use crate::problems::{queens, sudoku};

const QUEENS: AnswerReader = queens::problem::answers;
const SUDOKU: AnswerReader = sudoku::problem::answers;

/// What was read: each board's columns or each sudoku's rows, or else the message.
fn read(reader: AnswerReader, text: &str) -> Result<Vec<Value>, String> {
    let answers = reader(text).map_err(|error| error.to_string())?;
    Ok(answers.iter().map(|answer| json!(answer)).collect())
}

/// A puzzle, its cells with `""` for an empty one, and what reading it should give.
fn puzzle(random: &mut Random) -> (AnswerReader, Vec<Vec<String>>, Value) {
    let (height, width) = *[(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4)].choose(random).unwrap();
    let size = height * width;
    let mut order: Vec<usize> = (1..=size).collect();
    order.shuffle(random);
    if random.random() {
        let row =
            |&queen: &usize| (1..=size).map(|at| "Q".repeat(usize::from(at == queen))).collect();
        return (QUEENS, order.iter().map(row).collect(), json!(order));
    }
    // The diagonals are given, so the clues reach every side. No side is full, as labels are.
    let mut cell = |row: usize, column: usize| {
        let is_given = row == column
            || row + column == size - 1
            || row * column > 0 && row.max(column) < size - 1 && random.random();
        is_given.then(|| order[(row % height * width + row / height + column) % size])
    };
    let rows: Vec<Vec<_>> =
        (0..size).map(|row| (0..size).map(|at| cell(row, at)).collect()).collect();
    let text = |cell: &Option<usize>| cell.map_or(String::new(), |clue| clue.to_string());
    (SUDOKU, rows.iter().map(|row| row.iter().map(text).collect()).collect(), json!(rows))
}

/// The grid as a spreadsheet, a table or plain text, and whether that has only one reading.
fn dress(cells: &[Vec<String>], random: &mut Random) -> (String, bool) {
    let size = cells.len();
    let separator = *[",", ";", "\t", " ", " | "].choose(random).unwrap();
    let is_sheet = separator.len() == 1 && separator != " ";
    let empty = *[".", "0", "_", ""][..4 - usize::from(separator == " ")].choose(random).unwrap();
    let quote = if is_sheet && random.random_ratio(1, 5) { "\"" } else { "" };
    let [top, left, right] =
        [(); 3].map(|()| usize::from(is_sheet) * random.random_range(0..6) / 3);
    let (has_heading, has_labels) = (random.random_ratio(1, 3), random.random_ratio(1, 3));
    let (across, down) = (random.random_range(0..4), random.random_range(0..5));
    let label = |style: usize, at: usize| match style {
        0 | 1 => (at + style).to_string(),
        2 => char::from(b'A' + at as u8).into(),
        3 => format!("r{}", at + 1),
        _ => (size - at).to_string(),
    };
    let line = |label: String, cells: Vec<String>| {
        let label = Vec::from_iter(has_labels.then_some(label));
        let all = [vec![String::new(); left], label, cells, vec![String::new(); right]].concat();
        let all: Vec<_> = all.iter().map(|cell| format!("{quote}{cell}{quote}")).collect();
        let frame = if separator == " | " { "|" } else { "" };
        format!("{frame}{}{frame}\n", all.join(separator))
    };
    let blank = line(String::new(), vec![String::new(); size]);
    let mut text =
        ["", "Puzzle of the day\n", "# saved today\n"].choose(random).unwrap().to_string();
    text += &blank.repeat(top);
    if has_heading {
        text += &line(String::new(), (0..size).map(|at| label(across, at)).collect());
    }
    if separator == " | " {
        text += &format!("{}{}|\n", if has_heading { "" } else { &blank }, "|---".repeat(size));
    }
    for (at, row) in cells.iter().enumerate() {
        let spell = |cell: &String| if cell.is_empty() { empty.into() } else { cell.clone() };
        text += &line(label(down, at), row.iter().map(spell).collect());
    }
    (text, !empty.is_empty() || has_heading || has_labels || left + right == 0)
}

#[test]
fn a_dressed_grid_reads_back_or_is_refused_until_its_size_is_given() {
    let mut random = Random::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..600 {
        let (reader, cells, expected) = puzzle(&mut random);
        let (text, is_plain) = dress(&cells, &mut random);
        let size = cells.len();
        let found = read(reader, &text).or_else(|cause| {
            assert!(!is_plain, "{text}{cause}");
            refused += 1;
            read(reader, &format!("{size}x{size}\n{text}"))
        });
        assert_eq!(found, Ok(vec![expected]), "{text}");
    }
    assert!((1..100).contains(&refused), "{refused}");
}

const FOUR: [[u8; 4]; 4] = [[1, 0, 0, 0], [0, 0, 1, 0], [0, 3, 0, 0], [0, 0, 0, 2]];
const SUDOKUS: [&str; 20] = [
    ",A,B,C,D\n\n1,1,,,\n\n2,,,1,\n\n3,,3,,\n\n4,,,,2\n",
    "1\t\t\t\n\t\t1\t\n\t3\tNA\t\n\t\t\t2\n",
    "1...\n..1.\n---\n.3..\n...2\n",
    " 1...\n.. 1.\n. 3..\n... 2\n",
    "{\"puzzle\":\"1.....1..3.....2\"}, # easy",
    "grid = [\n1, 0, 0, 0,\n0, 0, 1, 0,\n0, 3, 0, 0,\n0, 0, 0, 2\n];",
    ",0.0,1.0,2.0,3.0\n0.0,1.0,,,\n1.0,,,1.0,\n2E+00,,3.0,,\n3.0,,,,2.0\n",
    "Title,,,\n,,,\n1,,,\n,,1,\n\n,3,,\n,,,2\n",
    "\"1,,,\"\n\",,1,\"\n\",3,,\"\n\",,,2\"\n",
    "[Puzzle]\n1...\n..1.\n.3..\n...2\n[State]\n14..\n..1.\n.3..\n...2\n[PencilMarks]\n,23,,4\n",
    "[Options]\nX=0\n[Puzzle]\n1...\n..1.\n.3..\n...2\n",
    "<?xml version='1.0'?>\n<opensudoku><name>1234</name>\n<!-- <game data='1'/> -->\n\
        <game\n data='1000001003000002'/></opensudoku>",
    "[[1. 0. 0. 0.]\n [0. 0. 1. 0.]\n [0. 3. 0. 0.]\n [0. 0. 0. 2.]]",
    "array([[ 1., nan, nan, nan],\n [nan, nan, 1., nan],\n [nan, 3., nan, nan],\n [nan, nan, nan, 2.]], dtype=float32)",
    "grid = [ # easy\n [1, 0, 0, 0], # top [row]\n [0, 0, 1, 0],\n [0, 3, 0, 0],\n [0, 0, 0, 2],\n]",
    "((1, None, 0, 0), (0, 0, np.int64(1), 0), (0, 3, 0, 0), (0, 0, 0, 2))",
    "   0  1  2  3\n0  1  0  0  0\n1  0  0  1  0\n2  0  3  0  0\n3  0  0  0  2\n",
    "  12 34\nA 1. ..\nB .. 1.\n\nC .3 ..\nD .. .2\n",
    "row,c1,c2,c3,c4\nr1,1,,,\nr2,,,1,\nr3,,3,,\nr4,,,,2\n",
    "1.000e+00 0E+00 0 0\n0 0 1.0 0\n0 3.00 0 0\n0 0 0 2\n",
];
const BOARDS: [&str; 19] = [
    "\"[2, 4, 1, 3]\"",
    "columns = [\n  2,\n  4,\n  1,\n  3,\n]",
    "board = [\n. | Q | . | .\n. | . | . | Q\nQ | . | . | .\n. | . | Q | .\n]",
    ".Q..\n...Q\nQ...\n..Q.\n];",
    r#"[".\u265b..", "...\u265b", "\u265b...", "..\u265b."]"#,
    "[ 2\n, 4\n, 1\n, 3\n]",
    "b4 d3 a2 c1",
    "4\nQa2, Qb4\nQc1, Qd3\n",
    "1Q2/3Q/Q3/2Q1 w - - 0 1",
    "[FEN \"1q2/3q/q3/2q1 b - - 0 1\"]",
    "1 3 0 2",
    "(1, 3, 0, 2)",
    "columns = array([1, 3, 0, 2])",
    "language ESSENCE' 1.0\n$ q\nletting init be [[0, 1], [1, 3],\n [2, 0], [3, 2]; int(1..4)]\n$ four\nletting n be 4\n",
    "[[False  True False False]\n [False False False  True]\n [ True False False False]\n [False False  True False]]",
    "[['.' 'Q' '.' '.']\n ['.' '.' '.' 'Q']\n ['Q' '.' '.' '.']\n ['.' '.' 'Q' '.']]",
    "  abcd\n4 .Q.. 4\n3 ...Q 3\n2 Q... 2\n1 ..Q. 1\n  abcd\n",
    "+-+-+-+-+\n| |Q| | | 4\n+-+-+-+-+\n| | | |Q| 3\n|Q| | | | 2\n| | |Q| | 1\n+-+-+-+-+\n a b c d\n",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n,,,\n,,,\n",
];

#[test]
fn what_programs_save_is_read_alone_and_joined() {
    let four = json!(FOUR.map(|row| row.map(|cell| (cell > 0).then_some(cell))));
    let boards = BOARDS.map(|text| (QUEENS, text, json!([2, 4, 1, 3])));
    let sudokus = SUDOKUS.map(|text| (SUDOKU, text, four.clone()));
    for (reader, text, expected) in boards.into_iter().chain(sudokus) {
        assert_eq!(read(reader, text), Ok(vec![expected.clone()]), "{text}");
        let joined = format!("{text}\n\n\u{feff}{text}");
        assert_eq!(read(reader, &joined), Ok(vec![expected; 2]), "{joined}");
    }
}

#[test]
fn sixteen_small_puzzles_in_json_are_no_grid() {
    for line in [r#"{"puzzle":"1.....2..3......"}"#, r#"["1...","..2.",".3..","...."]"#] {
        assert_eq!(read(SUDOKU, &format!("{line}\n").repeat(16)).unwrap().len(), 16);
    }
}

#[test]
fn a_second_named_list_on_a_line_is_not_passed_over() {
    for text in
        ["a = [2, 4, 1, 3] b = [3, 1, 4, 2]", "array([2, 4, 1, 3], dtype=int8) array([3, 1, 4, 2])"]
    {
        assert!(read(QUEENS, text).unwrap_err().starts_with("line 1: "), "{text}");
    }
}

#[test]
fn lines_keep_their_numbers_after_json() {
    let text = "{\r\n\"board\": [\r\n2, 1\r\n]\r\n}\r\n[2, 1]\r\n.Z\r\n";
    assert!(read(QUEENS, text).unwrap_err().starts_with("line 7: "));
}

#[test]
fn a_saved_game_gives_only_its_clues() {
    let cells = "5|-|0|3|1,2,|1|".to_owned() + &"0|-|1|".repeat(79);
    let text = format!("<opensudoku>\n<game data=\"version: 1&#10;{cells}\" />\n</opensudoku>");
    assert_eq!(read(SUDOKU, &text), read(SUDOKU, &format!("5{}", ".".repeat(80))));
}

#[test]
fn xml_that_is_cut_short_is_refused() {
    let text = "<opensudoku>\n<game data='1000001003000002'/>\n<game data='10";
    assert!(read(SUDOKU, text).unwrap_err().contains("ends before"));
    assert!(read(SUDOKU, &format!("{text}</opensudoku>")).unwrap_err().contains("bad XML"));
}

#[test]
fn two_readings_are_both_named() {
    for (text, cause) in [
        (",,,,\n,,Q,,\n,,,,Q\n,Q,,,\n,,,Q,\n", "`4x4` or `5x5`"),
        (",,,\n,,,\n,,,\n,Q,,\n,,,Q\n,,,\n,,,\n", "start in row 2 or a later one"),
        (",Q,,,\n0,Q,,,\n1,,,,\n2,,,,\n3,,,,\n", "a row or the labels"),
        ("a1 c2", "3 wide, or on a wider one"),
        ("1 3 0 2\n1 1 2 3\n", "from 1, or from 0"),
        ("[(1, 2), (2, 4)]", "from 0 or 1"),
        ("letting n = 4\nletting blocks = [[0, 1]]", "letting init"),
        ("letting n = 4\nletting init = [[0, 4]]", "off the board"),
        ("1Q2/3Q/Q4/2Q1", "`Q4` is 5 wide"),
    ] {
        let found = read(QUEENS, text).expect_err(text);
        assert!(found.contains(cause), "{text}: {found}");
    }
}

#[test]
fn a_mutated_sample_ends_in_puzzles_or_a_located_error() {
    let mut random = Random::seed_from_u64(2);
    let symbols: Vec<char> = "Q.01249-#,,|;\t  \n\n\"[]()<>/a♛".chars().collect();
    for _ in 0..1000 {
        let text = match [&BOARDS[..], &SUDOKUS].choose(&mut random).unwrap().choose(&mut random) {
            Some(text) if random.random() => text.to_string(),
            _ => dress(&puzzle(&mut random).1, &mut random).0,
        };
        let mut text: Vec<char> = text.chars().collect();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=text.len());
            let end = text.len().min(start + random.random_range(0..12));
            let new = match random.random_range(0..3) {
                0 => text[start..end].repeat(2),
                count => symbols.choose_multiple(&mut random, count - 1).copied().collect(),
            };
            text.splice(start..end, new);
        }
        let text = String::from_iter(text);
        for reader in [QUEENS, SUDOKU] {
            let line = reader(&text).err().and_then(|error| error.line);
            assert!(
                line.is_none_or(|line| (1..=text.lines().count() + 1).contains(&line)),
                "{text}"
            );
        }
    }
}
