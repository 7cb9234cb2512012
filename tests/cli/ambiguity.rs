//! A file with two readings is refused before any answer, and one with a single reading is read
//! without a word.

use crate::{answer, assert_all_refused, assert_refused, run};

/// Asserts that each text gives its output, with nothing on standard error.
#[track_caller]
fn assert_all_read(arguments: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let run = run(arguments, text);
        assert_eq!((run.status, run.out.trim_end(), &*run.err), (0, *expected, ""), "{text}");
    }
}

const COLORINGS: &str = "count coloring --colors 3";

#[test]
fn a_dimacs_header_agrees_with_its_edges() {
    assert_all_refused(
        COLORINGS,
        &[
            ("p edge 3 3\ne 1 2\ne 2 3\n", ":1: the header promises 3 edges, but 2 follow"),
            ("p edge 3 4\ne 1 2\ne 2 1\n", "write `p edge 3 2`"),
            ("p edge 3 1\ne 1 2\ne 2 3\n", "promises 1 edges, but 2 follow"),
            ("p edge 3 3\ne 1 2\nc 2 3\ne 1 3\n", "promises 3 edges"),
            ("p edge 3 2\n", "but 0 follow"),
            ("p cnf 3 0\n", ":1: expected `p edge"),
        ],
    );
    assert_all_read(
        COLORINGS,
        &[
            ("p edge 3 4\ne 1 2\ne 2 3\n", "12"),
            ("p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "12"),
            ("p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "12"),
        ],
    );
}

#[test]
fn no_line_that_may_be_an_edge_is_dropped() {
    assert_all_refused(
        COLORINGS,
        &[
            ("l O\n2 3\n3 1\n", ":1: this line is a title, or an edge"),
            ("1-2\n2 3\n3 1\n", ":1: this line is a title, or an edge"),
            ("first edge: 1 2\n2 3\n3 1\n", ":1: this line is a title, or an edge"),
            ("n = 5\n1 2\n2 3\n", ":1: this line is a title, or an edge or counts"),
            ("1,2,5\n,2,3\n3,1,4\n", ":2: "),
            (
                "#rust,#go\n#go,#c\njava,#c\njava,kotlin\n",
                ":1: this line holds a comment, or a name",
            ),
            ("a b\nb c\n%d a\n", ":3: this line holds a comment, or a name"),
            ("from,to\nAnn,Room #1\nBob,Room #2\n", ":2: this line holds a comment, or a name"),
        ],
    );
    assert_all_read(
        COLORINGS,
        &[
            ("Roads of the north\n1 2\n2 3\n", "12"),
            ("person,friend\n1,2\n2,3\n", "12"),
            ("#source,target\n1,2\n#1,3\n2,3 # a bridge\n", "12"),
            ("\"#rust\",#go\n\"#go\",#c\njava,#c\njava,kotlin\n", "48"),
            ("from,to,note\nAnn,\"Room #1\",see #3\nBob,\"Room #2\",\n", "36"),
            ("source;target;km\na;b;463\nb;c;1 500\nc;a;1\u{a0}900,5\n", "6"),
            ("Matrix, 3 by 3\n0 1 0\n1 0 1\n0 1 0\n", "12"),
        ],
    );
}

#[test]
fn the_shape_of_a_graph_is_not_guessed() {
    assert_all_refused(
        COLORINGS,
        &[
            ("0,1\n0,2\n1,2\n", ":1: this line is a heading, or an edge"),
            ("0\t1\t2\n0\t2\t5\n1\t2\t7\n2\t3\t1\n", ":1: this line is a heading, or an edge"),
            ("4 3\n0 1\n1 2\n2 0\n", "counts of 4 vertices and 3 edges, or an edge"),
            ("4 3\n1 2\n2 3\n", "though 2 follow"),
            ("3 3 3\n2 1 7\n3 1 7\n3 2 7\n1 2 7\n", "promises 3 edges, but 4 follow"),
            ("1,2,3\n2,3,1\n3,4,2\n4,1,3\n", "the first column numbers the rows"),
            ("a b 5\na c 0\nb c 2\nc d 3\n", "0 for no edge"),
            ("1 0\n0 1\n", "a matrix, or edges"),
            ("0 1 1 0\n1 0 1 0\n1 0 0 1\n0 0 1 0\n", ":2: this matrix is neither symmetric nor"),
        ],
    );
}

#[test]
fn the_order_of_the_vertices_is_not_guessed() {
    let either_base = "5 2\nsource target\n1 2\n2 3\n";
    assert_all_refused(
        "solve coloring",
        &[
            (either_base, ":1: no edge names 0 or 5, so the vertices count from 0 or from 1"),
            ("0 1\n1 3\n", "no edge names 2"),
        ],
    );
    assert_all_read(COLORINGS, &[(either_base, "108")]);
    let market = "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n";
    let dimacs = run("solve coloring", "p edge 3 1\ne 2 1\n").out;
    assert_all_read("solve coloring", &[(market, dimacs.trim_end())]);
}

#[test]
fn a_surplus_job_is_refused() {
    let shop = "2 2\n0 3 1 2\n1 4 0 3\n";
    for job in
        ["0 5 1 10", "0 5 1 1O", "J3 0 5 1 10", "O 5 l 10", "0 5 1 10 added by Ann on Friday"]
    {
        let cause = ":4: expected a shop's header, but this may be one job more";
        assert_all_refused("solve job-shop", &[(&format!("{shop}{job}\n"), cause)]);
    }
    assert_all_refused("solve job-shop", &[("1 3\n0 1 1 2 2 3\n1 1 0 2 2 3\n", ":3: expected")]);
    let described = format!("{shop}+++\nAdams 15 x 20 instance (Table 1, instance 7)\n{shop}EOF\n");
    let run = run("solve job-shop --format jsonl", &described);
    assert_eq!((run.status, run.out.matches("\"objective\":7,").count()), (0, 2));
}

#[test]
fn blank_cells_place_a_board_in_one_way() {
    assert_all_refused(
        "count queens",
        &[
            (",,,,\n,,Q,,\n,,,,\n,,,,\n,,,,\n", ":1: this could be a 5 by 5 board, or a smaller"),
            ("4\n,,,\n,Q,,\n,,,\n,,,\n,,,\n", ":2: this board could start in row 1 or a later"),
            ("4\n,Q,,,\n,,,,\n,,,,\n,,,,\n", ":2: this board could start in column 1 or a later"),
            (
                "Q,,,\n,,,Q\n,,,\n,,,\n,,,\n,,,\n,,,\n,,,\n",
                ":5: these blank rows could be an empty",
            ),
            (",Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n,,,\n,,,\n,,,\n,,,\n", ":5: these blank rows"),
            ("||\n||\n|Q|\n", ":1: this could be a 3 by 3 board"),
            ("2 2\nQ.\n..\n", ":1: this line is a size or a list"),
        ],
    );
    assert_all_read(
        "count queens",
        &[
            ("5x5\n,,,,\n,,Q,,\n,,,,\n,,,,\n,,,,\n", "2"),
            (",Q,,\n,,,Q\n,,,\n,,,\n", "1"),
            (",Q,,\n,,,Q\n,,,\n,,,\n4x4\n,,,\n,,,\n,,,\n,,,\n", "1\n2"),
        ],
    );
    let framed = run("check queens --format jsonl", "2\n|Q| |\n| | |\n").out;
    assert!(framed.contains(r#"["Q.",".."]"#), "{framed}");
}

#[test]
fn a_damaged_board_is_no_title() {
    for line in [
        "2 4 l O",
        "2 4 1 n/a",
        "Board A: 2 4 1 3",
        "a2 b4 c1 dx",
        "first: .Q.. ...Q Q... ..Q.",
        ".Q..zz.QQ.....Q.",
        "mine: 1Q2/3Q/Q3/2Q1",
        "[2, 4, 1, 3], 3 1 4 2",
        "tensor([2, 4, 1, 3])",
        "[.][Q][.][.]",
        ") 4 1 3",
        "#N/A,4,1,3",
        "l2",
        "Row 1,,Q,,",
        r#"{"board": [2, 4, 1, 3], "board": [1, 2, 3, 4]}"#,
    ] {
        assert_all_refused("count queens", &[(&format!("{line}\n3 1 4 2\n"), "<stdin>:1: ")]);
    }
    for title in ["Board 1 of 3", "N = 4", "Queens, 4 x 4", "Saved 12/05/2024 10:30", "(a)"] {
        assert_all_read("count queens", &[(&format!("{title}\n3 1 4 2\n"), "1")]);
    }
    assert_refused("count queens", "1 1 2 3\n1 3 0 2\n", ":2: some lists of columns count from 0");
}

#[test]
fn a_damaged_sudoku_is_no_title() {
    let rows = ",,1,\n,3,,\n,,,2\n";
    assert_all_refused(
        "count sudoku",
        &[
            ("1,,,\n,,1,\n,n/a,4,\n,,,2\n", ":3: `n/a` is not a cell"),
            ("1,,,\n,,1,\n,n/a,,\n,,,2\n", ":3: `n/a` is not a cell"),
            (&format!("1,n/a,,\n{rows},,,\n"), ":1: `n/a` is not a cell"),
            (&format!("1,,,#REF!\n{rows}"), ":1: `#REF!` is a spreadsheet's error"),
            ("l..4.41.2..3.3Z.\n1..4.41.2..3.32.\n", ":1: `l..4.41.2..3.3Z.` is not a cell"),
            (")..4.41.2..3.32.\n1..4.41.2..3.32.\n", "<stdin>:1: "),
            ("1--4-41-2--3-32,1234341221434321\n", ":1: this line has 15 cells"),
            ("1,2,3,4\n3,4,1,2\n2,1,4,3\n4,3,2,1\n,,,\n", ":1: this line could be the first row"),
            ("A,B,C,D\nC,,A,\n,A,,\nD,,,A\n,,,\n", ":1: this line could be the first row"),
            (",,,,,\n,1,,,,\n,,,2,,\n,,,,,\n,,,,,\n,,,,,\n", "or a smaller one"),
        ],
    );
    for title in ["Grid 01", "Puzzle,7,,", "Sudoku 4 x 4", "Saved 2024-01-05T10:30:00Z"] {
        assert_all_read("count sudoku", &[(&format!("{title}\n1..4.41.2..3.32.\n"), "1")]);
    }
    // With a 4 among the clues, no smaller grid lies inside.
    assert_all_read("count sudoku", &[(",,,\n,4,,\n,,,\n,,,\n", "72")]);
}

#[test]
fn a_word_between_sizes_is_a_title_only_in_a_series() {
    let cause = "this line is a title, or a size or a board with a mistake";
    assert_all_refused("count queens", &[("4\nfive\n6\n", cause), ("n\n4\nNA\n6\n", cause)]);
    assert_all_read(
        "count queens",
        &[("Board A\n4\nBoard B\n5\n", "2\n10"), ("Sizes\n4\n# odd\n5\n", "2\n10")],
    );
}

#[test]
fn a_number_between_sudokus_is_no_title() {
    let puzzle = "1..4.41.2..3.32.\n";
    for (line, cause) in [
        ("1.", ":2: this line is too short for a row"),
        ("53", ":2: this line is too short for a row"),
        ("12", ":2: this line gives the size 12, but the next puzzle is 4 wide"),
        ("4\n4", ":2: no puzzle follows this size"),
    ] {
        assert_refused("count sudoku", &format!("{puzzle}{line}\n{puzzle}"), cause);
    }
    for line in ["# 53", "2)", "B", "***", "4"] {
        assert_all_read("count sudoku", &[(&format!("{puzzle}{line}\n{puzzle}"), "1\n1")]);
    }
}

#[test]
fn a_damaged_first_row_of_a_sheet_is_no_title() {
    let cause = ":1: this line is a title, or the first row with a mistake";
    assert_all_refused(
        "count sudoku",
        &[
            ("one,,,\n,,1,\n,3,,\n,,4,2\n,,,\n", cause),
            ("1,.,??,4\n.,.,1,.\n", ":1: `??` is not a cell"),
        ],
    );
    assert_all_refused(
        "count queens",
        &[
            (",Queen,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n", cause),
            ("Queen,,,,\n,,Q,,\n,,,,Q\n,Q,,,\n,,,Q,\n", cause),
        ],
    );
    assert_all_read(
        "count queens",
        &[
            ("Board,,,\n,Q,,\n,,,Q\nQ,,,\n,,Q,\n", "1"),
            ("My board,,,\n,Q,,\n,,,Q\nQ,,,\n,,,\n", "1"),
            ("# Board,,,\n,Q,,\n,,,Q\nQ,,,\n,,,\n", "1"),
        ],
    );
}

#[test]
fn every_reader_takes_a_whole_number_written_as_a_float() {
    for (arguments, text) in [
        ("count queens", "2@ 4@ 1@ 3@\n"),
        ("count queens", "0@ 1@ 0@ 0@\n0@ 0@ 0@ 1@\n1@ 0@ 0@ 0@\n0@ 0@ 1@ 0@\n"),
        ("count sudoku", "1@,,,\n,,1@,\n,3@,,\n,,,2@\n"),
        ("count magic-square", "2@,7@,\n,,\n,,\n"),
        ("count nonogram", "width 1@\nrows\n1@\ncolumns\n1@\n"),
        (COLORINGS, "1@ 2@\n2@ 3@\n"),
        ("solve job-shop", "1@ 1@\n0@ 3@\n"),
        ("solve golomb", "3@\n"),
    ] {
        let expected = answer(arguments, &text.replace('@', ""));
        for decimals in [".", ".0", ".000e+00"] {
            assert_eq!(
                answer(arguments, &text.replace('@', decimals)),
                expected,
                "{text}{decimals}"
            );
        }
    }
}

#[test]
fn no_clue_of_a_nonogram_is_dropped() {
    assert_all_refused(
        "count nonogram",
        &[
            ("columns\n1\nrows\n1\nnone\n", ":5: `none` is a clue with a mistake"),
            ("width 1\nheight 1\ncolumns\n1\nrows\n1\nl1\n", ":7: expected the length of a run"),
            ("rows\n#N/A\n1\ncolumns\n1\n", ":2: `#N/A` is a spreadsheet's error"),
            ("width 1\nheight 2\nrows\n1\n\n\ncolumns\n2\n", "`rows` has 1 clue(s)"),
            ("1 2\n1\n# next\n0\n1\n", "put `rows` and `columns` above their clues"),
            (r#"{"rows": [[1]], "columns": [[1]], "rows": [[0]]}"#, "\"rows\" is given twice"),
        ],
    );
    let bundle = "title \"A\"\nrows\n1\ncolumns\n1\n====\ntitle \"B\"\nrows\n0\ncolumns\n0\n====\n";
    assert_all_read(
        "count nonogram",
        &[(bundle, "1\n1"), ("width 1\nheight 1\nrows\n1\ncolumns\n1\nrating 3\n", "1")],
    );
}

#[test]
fn small_puzzles_are_not_guessed() {
    assert_all_refused(
        "count magic-square",
        &[
            ("3\n2 7 .\n. . .\n. . .\n", ":1: the size on this line is an empty square, or"),
            ("2,7,#N/A\n,,\n,,\n", ":1: `#N/A` is a spreadsheet's error"),
        ],
    );
    assert_all_read(
        "count magic-square",
        &[("3\n\n2 7 .\n. . .\n. . .\n", "8\n1"), ("\t\t\n\t5\t\n\t\t\n", "8")],
    );
    assert_all_refused("count cryptarithm", &[("ABxC = DE\n", "write `X` or `*`")]);
}
