use std::io::{self, Cursor, Read};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Board, InputError, Lines, boards};

const FOUR: &str = ".Q../...Q/Q.../..Q.";
/// Its first and last rows are empty.
const PARTIAL: &str = "..../...Q/Q.../....";

fn results(text: &str, sizes: bool) -> Vec<Result<(usize, Board), InputError>> {
    let mut found = Vec::new();
    for result in boards(Lines::new(Cursor::new(text.to_owned())), sizes) {
        found.push(result);
        if found.last().is_some_and(Result::is_err) {
            break;
        }
    }
    found
}

/// Each board as its rows, or its size if it is empty, and any error.
fn read(text: &str, sizes: bool) -> Vec<String> {
    let show = |result: Result<(usize, Board), InputError>| match result {
        Ok((_, board)) if board.queens().is_empty() => board.size().to_string(),
        Ok((_, board)) => board.rows().join("/"),
        Err(error) => error.to_string(),
    };
    results(text, sizes).into_iter().map(show).collect()
}

#[track_caller]
fn reads_as(text: &str, expected: &[&str]) {
    for sizes in [false, true] {
        assert_eq!(read(text, sizes), expected, "sizes: {sizes}\n{text}");
    }
}

#[test]
fn saved_forms_read_alike() {
    for text in [
        "4\n0X00\n000X\nX000\n00X0",
        "\u{feff}Board 1\r\n# saved today\r\n\r\n4 \r\n\r\n.Q..  \r\n...Q\r\nQ...\r\n..Q.\r\n\r\n",
        "Solution 1:\n====\n  · ♛ · ·\n  · · · ♛\n  ♛ · · ·\n  · · ♛ ·\n",
        "#1\n#Q##\n###Q\nQ###\n##Q#\n",
        "########\n# Q # #\n# # # Q\n# a comment\nQ # # #\n# # Q #\n",
        "4x4\n.Q.. # top\n\n...Q\n\nQ...\n\n..Q.\n",
        ".Q..\n----\n...Q\n----\nQ...\n----\n..Q.\n----\n",
        "-------\n- Q - -\n- - - Q\nQ - - -\n- - Q -\n-------\n",
        " _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|\n",
        "4,,,\n,Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n",
        "4\n;Q;;;\n;;;Q;\nQ;;;;\n;;Q;;\n",
        "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t\n",
        "\"\",\"Q\",\"\",\"\"\n\"\",\"\",\"\",\"Q\"\n\"Q\",\"\",\"\",\"\"\n\"\",\"\",\"Q\",\"\"\n",
        "1,2,3,4\n0,1,0,0,\n0,0,0,1,\n1,0,0,0,\n0,0,1,0,\n",
        "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n+-+-+-+-+\n|Q| | | |\n+-+-+-+-+\n| | |Q| |\n",
        " |Q| | \n | | |Q\nQ| | | \n | |Q| \n",
        "| a | b | c | d |\n|---|---|---|---|\n| |Q| | |\n| | | |Q|\n|Q| | | |\n| | |Q| |\n",
        "| | | | |\n|-|-|-|-|\n| |Q| | |\n| | | |Q|\n|Q| | | |\n| | |Q| |\n",
        "```text\n.Q..\n...Q\nQ...\n..Q.\n```\n",
        "0.0,1.0,0.0,0.0\n0. 0. 0. 1.\n1.0e+00 0E+00 0 0\n0,0,1,0\n",
        ",1,0,0\n0,0,,1\n1,0,,\n0,0,1,0\n",
        "4 0X00 000X X000 00X0",
        "4 0100 0001 1000 0010",
        "40X00000XX00000X0",
        "40100000110000010",
        "4 0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0",
        "4\n.Q.....QQ.....Q.",
        ".Q.....QQ.....Q.",
        ".Q../...Q/Q.../..Q.",
        "2 4 1 3",
        "4\n2, 4, 1, 3\n",
        "[2, 4, 1, 3]",
        "['.Q..', '...Q', 'Q...', '..Q.']",
        "[0, 1, 0, 0]\n[0, 0, 0, 1]\n[1, 0, 0, 0]\n[0, 0, 1, 0]",
        "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "[\n  \".Q..\",\n  \"...Q\",\n  \"Q...\",\n  \"..Q.\"\n]\n",
    ] {
        reads_as(text, &[FOUR]);
    }
}

#[test]
fn empty_rows_are_told_from_decoration() {
    for text in [
        "----\n---Q\nQ---\n----\n",
        "####\n###Q\nQ###\n####\n",
        "# # # #\n# # # Q\nQ # # #\n# # # #\n",
        ",,,\n,,,Q\nQ,,,\n,,,\n",
        "4\n\t\t\t\n\t\t\tQ\nQ\t\t\t\n\t\t\t\n",
        "+-+-+-+-+\n| | | | |\n+-+-+-+-+\n| | | |Q|\n+-+-+-+-+\n|Q| | | |\n+-+-+-+-+\n| | | | |\n",
    ] {
        reads_as(text, &[PARTIAL]);
    }
    reads_as("---\n---\n---\n\n,,\n,,\n,,\n", &["3", "3"]);
}

#[test]
fn what_ferz_prints_is_read_back() {
    let json = r#"[".Q..","...Q","Q...","..Q."]"#;
    for text in [
        "2 4 1 3\n2 4 1 3\n2 solution(s) for the 4-Queen problem.\n".to_owned(),
        "# valid\n.Q..\n...Q\nQ...\n..Q.\n\nno solution\n\n.Q..\n...Q\nQ...\n..Q.\n".to_owned(),
        "YES\n\nNO\nNO\n\nNO\nYES\n0X00\n000X\nX000\n00X0\n\n".repeat(2),
        format!("[{json},\n{json}]\n[]\n"),
        format!("{json}\nnull\n{json}\n"),
        format!(
            "{{\"board\":{json}}}\n{{\"status\":\"unrepairable\"}}\n[{{\"board\":null}},{json}]"
        ),
    ] {
        reads_as(&text, &[FOUR, FOUR]);
    }
    reads_as("[[\"Q\"]]\n[\"Q\"]\nQ\n1\nX\n1 X\n", &["Q"; 5]);
    reads_as("", &[]);
}

#[test]
fn digits_are_sizes_rows_or_columns() {
    let sizes = ["1", "8", "9", "10", "11", "12", "100", "1000", "1", "21000"];
    assert_eq!(read(&sizes.join("\n"), true), sizes);
    assert_eq!(read("1\n2 4 1 3\n1", false), ["Q", FOUR, "Q"]);
    reads_as("10\n01\n1 0\n0 1\n1 2\n2\n10\n01", &["Q./.Q"; 4]);
    reads_as("100\n110\n001", &["Q../QQ./..Q"]);
    reads_as("1 1\n0 1\n1 1\n2 1", &["QQ/.Q", "Q./Q.", ".Q/Q."]);
    reads_as("XX00\n000X\nX000\n0000", &["QQ../...Q/Q.../...."]);
    reads_as("0.0,1.0,0.0\n0.0,0.0,0.0\n1.0,0.0,0.0", &[".Q./.../Q.."]);
    let ten = ["Q........."; 10].join("/");
    reads_as(&format!("10{}", "X000000000".repeat(10)), &[&ten]);
    reads_as(&format!("10{}", "\nX000000000".repeat(10)), &[&ten]);
    reads_as(&format!("10{}", " 1000000000".repeat(10)), &[&ten]);
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, cause) in [
        (".Q..\n...\n", 2, "3 squares, but the board is 4 wide"),
        ("5\n.Q..\n", 2, "4 squares, but its size is given as 5"),
        ("5\n2 4 1 3\n", 2, "4 wide, but its size is given as 5"),
        ("4\n.Q..\n...Q\n4\n", 2, "ends after 2 row(s), but it is 4 squares wide"),
        ("4\n.Z..\n", 2, "stray character 'Z'"),
        ("#Q#Z\n###Q\n", 1, "stray character 'Z'"),
        ("hello\nworld\n", 1, "no board follows"),
        ("1 4 0 2", 1, "`0` is not a column"),
        ("0 3 0 2", 1, "0 could mean a row with no queen"),
        ("2 5 1 3", 1, "`5` is not a column"),
        ("2 4 one 3", 1, "`one` is not a column"),
        ("2,,1,3", 1, "empty cell"),
        ("4 0X00 000X X000", 1, "size"),
        ("0", 1, "from 1 to 20000000"),
        ("99999999999999999999999999", 1, "from 1 to 20000000"),
        ("1000000000", 1, "from 1 to 20000000"),
        ("-4", 1, "in digits alone"),
        (".Q.\nQ..\n\n.Q.\nQ..\n..Q\n", 1, "rows missing"),
        ("-Q-\n---\nQ--\n---\n--Q\n", 1, "empty row or a divider"),
        ("|Q||\n||Q|\n|Q||\n|||\n", 1, "may be a frame"),
        ("N/A,1,0,0\n0,0,0,1\n", 1, "stray character 'N'"),
        ("#DIV/0!,1,0,0\n0,0,0,1\n", 1, "a spreadsheet's error"),
        ("NaN,1,0,0\n0,0,0,1\n", 1, "stray character 'N'"),
        ("0,1,\n0,0,\n1,0,\n", 1, "blank cells may be squares"),
        (",Q,\nQ,,\n", 1, "trailing separator"),
        ("1 1\n1 1\n", 1, "could be one board"),
        (&".Q.....QQ.....Q.\n".repeat(16), 1, "could be one board"),
        (".Q.....QQ.....Q.\n..Q\n", 2, "has 3 squares"),
        ("1 1 1\n0 Z 0\n", 2, "stray character 'Z'"),
        ("XX00\n", 1, "ends after 1 row"),
        ("*Q*\nQ**\n**Q\n", 1, "no empty square"),
        ("[\n[\".Q\",\n\"..\"", 2, "bad JSON"),
        ("[[\".Q\",\"...\"]]", 1, "row 2 has 3 squares"),
        ("{\"size\":4}", 1, "no \"board\""),
        (".Q\n\0", 2, "not text"),
    ] {
        for sizes in [false, true] {
            let found = results(text, sizes);
            let error = found[0].as_ref().expect_err(text);
            assert!(error.message.contains(cause), "{text}: {error}");
            assert_eq!((error.line, found.len()), (Some(line), 1), "{text}");
        }
    }
    assert_eq!(read("4\n", false), ["line 1: no rows follow the size 4"]);
    let extra = ["Q./..", "line 4: this row is one too many for size 2"];
    reads_as("2\nQ.\n..\n.Q\n..\n", &extra);
}

#[test]
fn a_board_does_not_wait_for_more_input() {
    struct Unreachable;
    impl Read for Unreachable {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("read past the board")
        }
    }
    for text in ["2\r0X\rX0\r", ".Q\nQ.\n", "2 1\n", r#"[[".Q","Q."]"#] {
        let lines = Lines::new(text.as_bytes().chain(Unreachable));
        let (line, board) = boards(lines, true).next().unwrap().unwrap();
        assert_eq!((line, board.rows().join("/")), (1, ".Q/Q.".to_owned()));
    }
}

#[test]
fn random_boards_survive_every_way_of_drawing() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..1500 {
        let queen = *["Q", "x", "1", "*", "♛"].choose(&mut rng).unwrap();
        let separator = *["", " ", ",", ";", "\t", "|", " | "].choose(&mut rng).unwrap();
        let empties = [".", "0", "o", "_", "-", "#", "·", ""];
        let blank = usize::from(separator.trim_matches(' ').is_empty());
        let empty = *empties[..8 - blank].choose(&mut rng).unwrap();
        let frame = ["", "|"][usize::from(separator.contains('|') && rng.random())];
        let rule = *["", "+--+--+\n", "=====\n"].choose(&mut rng).unwrap();
        let sized: bool = rng.random();
        let (mut text, mut expected) = (String::new(), Vec::new());
        for _ in 0..2 {
            let size = rng.random_range(3..13);
            text += &format!("\n{size}\n")[..if sized { 3 + size / 10 } else { 1 }];
            let mut rows = vec![vec!["."; size]; size];
            for _ in 0..size {
                rows[rng.random_range(0..size)][rng.random_range(0..size)] = "Q";
            }
            // With no queen in an outer column, blank cells between bars look like a frame.
            if separator.contains('|') && empty.is_empty() && frame.is_empty() {
                rows[1][0] = "Q";
            }
            // Blank cells around fewer queens than rows may be a margin.
            if empty.is_empty() && !sized {
                (rows[0][1], rows[size - 1][2]) = ("Q", "Q");
            }
            for row in &rows {
                let cells = row.iter().map(|&cell| if cell == "Q" { queen } else { empty });
                let cells = cells.collect::<Vec<_>>().join(separator);
                text += &format!("{frame}{cells}{frame}\n{rule}");
            }
            let rows: Vec<String> = rows.iter().map(|row| row.concat()).collect();
            expected.push(rows.join("/"));
        }
        assert_eq!(read(&text, false), expected, "{text}");
    }
}

#[test]
fn any_text_ends_in_boards_or_a_located_error() {
    let pieces = "Q . 1 0 2 4 10 # - , | \n \n \n \t x é [ ] \" { ab".split(' ');
    let pieces: Vec<&str> = pieces.chain([" "]).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..3000 {
        let few = [(); 5].map(|()| *pieces.choose(&mut rng).unwrap());
        let length = rng.random_range(0..30);
        let text: String = (0..length).map(|_| few[rng.random_range(0..5)]).collect();
        let found = results(&text, rng.random());
        let line = found.into_iter().find_map(|result| result.err()?.line);
        assert!(line.is_none_or(|line| (1..=length + 1).contains(&line)), "{text}");
    }
}
