//! Graphs, shops and nonograms in each form that is read, and the doubts that are refused.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{answer, assert_all_refused, records, run};

/// Every colouring, which shows the edges and the order of the vertices.
fn colorings(text: &str) -> String {
    answer("solve coloring --colors 3 --all", text)
}

#[test]
fn a_graph_reads_alike_in_every_form() {
    let expected = colorings("p edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n");
    assert_eq!(expected.lines().filter(|line| !line.is_empty()).count(), 12);
    for text in [
        "0 1\n0 2\n1 2\n2 3\n",
        "# paw\n3\t2\n1\t2 # first\n\n1\t3\n4\t3",
        "4 4\n1 2\n1 3\n2 3\n3 4\n",
        "4\n4\n0 1\n0 2\n1 2\n2 3\n",
        "4 4\n0 1 7\n0 2 1.5\n1 2 2\n2 3 0\n",
        "0 1 {}\n0 2 {'weight': 2, 'color': 'red'}\n1 2 {}\n2 3 {}\n",
        "0.0e+00 1.0e+00\n0.0e+00 2.0e+00\n1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n",
        "c n\nc p\nn p\np e\n",
        "Cork -- Cobh\nCork -- Cahir\nCobh -- Cahir\nCahir -- C#\n",
        "Roads,,\n,From,To\n,New York,\"Troy, NY\"\n,New York,Rye\n,\"Troy, NY\",Rye\n,Rye,Ada\n",
        ",source,target,kind\n0,1,2,a\n1,1,3,\n2,2,3,b\n3,3,4,c\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",1,3\n\"3\",2,3\n\"4\",3,4\n",
        ",0,1\n0,0,1\n1,0,2\n2,1,2\n3,2,3\n",
        ",0,1,2\n0,0,1,7\n1,0,2,7\n2,1,2,1\n3,2,3,2\n",
        "0,1\nAnn,Bob\nAnn,Cy\nBob,Cy\nCy,Dee\n",
        "0,2\n0,1\n1,2\n2,3\n",
        "0,1\n0,1\n0,2\n1,2\n2,3\n",
        "# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n0\t1\n0\t2\n1\t2\n2\t3\n",
        "[(0, 1, {'w': 2}), (0, 2, {}), (1, 2, {}), (2, 3, {})]",
        "u;v;weight\n1;2;0,5\n1;3;1\n2;3;2\n3;4;1\n",
        "[(0, 1), (0, 2), (1, 2), (2, 3)]",
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 4\n2 1\n3 1\n3 2\n4 3\n",
        "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "4\n0 5 2 0\n0 0 9 0\n0 0 0 1\n0 0 0 0\n",
        "[[0. 1. 1. 0.]\n [1. 0. 1.\n  0.]\n [1. 1. 0. 1.]\n [0. 0. 1. 0.]]\n",
        "array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]], dtype=int8)",
        ",a,b,c,d\na,,1,1,\nb,1,,1,\nc,1,1,,1\nd,,,1,\n",
        "   0  1  2  3\n0  0  1  1  0\n1  1  0  1  0\n2  1  1  0  1\n3  0  0  1  0\n",
        "0,1,2,3\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n",
        "a 0 1 1 0\nb 1 0 1 0\nc 1 1 0 1\nd 0 0 1 0\n",
    ] {
        assert_eq!(colorings(text), expected, "{text}");
    }
}

#[test]
fn random_graphs_are_read_as_written_or_refused() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut read = 0;
    for size in (2..7).cycle().take(15) {
        let pairs = (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
        let edges: Vec<_> = pairs.filter(|_| random.random_bool(0.6)).collect();
        let list = |mark: &str, first: usize| -> String {
            edges.iter().map(|(a, b)| format!("{mark}{} {}\n", a + first, b + first)).collect()
        };
        let entry =
            |a: usize, b: usize| if edges.contains(&(a.max(b), a.min(b))) { "1," } else { "0," };
        let matrix = (0..size).map(|a| (0..size).map(|b| entry(a, b)).collect::<String>() + "\n");
        let counts = format!("{size} {}\n", edges.len());
        let expected =
            answer("count coloring --colors 6", &format!("p edge {counts}{}", list("e ", 1)));
        for text in [matrix.collect(), counts.clone() + &list("", 0), counts + &list("", 1)] {
            let run = run("count coloring --colors 6", &text);
            assert!(run.out == expected || run.err.contains(", or an edge from"), "{text}{run:?}");
            read += usize::from(run.status == 0);
        }
    }
    assert!(read > 30);
}

#[test]
fn a_graph_with_two_readings_is_refused_until_an_edit_settles_it() {
    let count = "count coloring --colors 2";
    assert_all_refused(
        count,
        &[
            (
                "4 3\n0 1\n1 2\n2 3\n",
                ":1: this line is the counts of 4 vertices and 3 edges, or an edge",
            ),
            ("5 5\n0 1\n1 2\n", "though 2 follow"),
            ("3 2\n0 1\n1 2\n2 1\n0 1\n", "several graphs"),
            ("0 1\n1 3\n", "no edge names 2, which is a lone vertex or none"),
            ("5\n0 1\n1 2\n2 0\n0 3\n1 3\n", "number of vertices, or of edges"),
            ("who,whom\nann,bob\nbob,cy\n", ":1: this line is a heading, or an edge"),
            ("0,1\n1,2\n1,3\n2,3\n", ":1: this line is a heading, or an edge"),
            ("0;1;2\n1;2;5\n1;3;5\n", ":1: this line is a heading, or an edge"),
            ("source a\na target\nsource target\nb a\n", ":3: this line is a heading, or an edge"),
            ("0,0,1\n1,0,2\n2,1,2\n3,2,3\n", "the first column numbers the rows, or holds an end"),
            ("4 4\n2 4\n1 3\n2 4\n1 3\n", "or the neighbours of one vertex"),
            ("M\u{fffd}ller Ann\nAnn Bob\n", ":1: a name is not in UTF-8"),
            ("\u{1b}[32mAnn Bob\nBob Ann\n", "a terminal's codes"),
            ("**Ann** Bob\nBob Ann\n", "spelled in two ways"),
            ("0.5 1.5\n1.5 2.5\n2.5 0.5\n", "are not whole"),
            ("''\n", "no instance"),
            ("0 1 5\n2 0 1\n1 2 0\n", "a matrix, or edges with weights"),
            ("0 1 2 3\n1 0 1 1\n2 1 0 1\n3 1 1 0\n", "labels, or weights"),
            ("0 1 3\n1 0 2\n2 1 3\n3 0 2\n", "or the neighbours of one vertex"),
            ("[[1, 3], [0, 2], [1, 3], [0, 2]]", "or the neighbours of one vertex"),
            ("a b 1\na c 0\nb c 1\nc d 1\n", "0 for no edge"),
            ("0 1\n1 2\nTotal 2\n", ":3: some vertices are numbers and some are names"),
            ("from,to\na,b\nfrom,to\nb,c\n", ":3: this heading starts another graph"),
            ("Ann Bob\nbob Ann\n", "`bob` and `Bob` on line 1 are one vertex"),
            ("Zo\u{eb} Bob\nBob Zoe\u{308}\n", "spelled in two ways"),
            ("from,to\nAnn,B;b\n", ":2: this line and the first have different separators"),
            ("0,1\n#N/A,2\n", ":2: `#N/A` is a spreadsheet's error"),
            ("from,to\n", "no edge follows"),
            ("0 1 2\n1 2\n2\n", "lists of neighbours"),
            ("(0, 0) (0, 1) {}\n", "no brackets inside"),
            ("0 1 1 0\n1 0 1 0\n1 1 0 -1\n0 0 1 0\n", ":3: a matrix has 0 for no edge"),
            ("n/a,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n", "a square matrix"),
            ("0,1,2,3\n1,1,5,7\n2,2,3,2\n3,3,4,1\n4,4,5,3\n", "a matrix, or edges with weights"),
            ("0 1 1 0\n1 0 1 0\n1 1 0 1\n", "a square matrix"),
            ("My graph\np edge 2 1\ne 1 2\n", "expected `p edge"),
            ("200000 1\n0 1\n", "limit of 100000 vertices"),
        ],
    );
    assert_eq!(
        records("solve coloring", "4 3\nsource target\n0 1\n1 2\n2 3\n")[0]["colors"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    assert_eq!(
        records("solve coloring", "source target\n4 3\n0 1\n1 2\n2 3\n")[0]["colors"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    for path in ["0 1\n1 2\n", "[(0, 1), (1, 2)]", "source target\n0,1\n1,2\n", "0 1 5\n1 2 3\n"] {
        assert_eq!(answer("count coloring --colors 3", path), "12\n", "{path}");
    }
    assert_eq!(answer(count, "4 2\nsource target\n0 1\n1 3\n"), "4\n");
    assert_eq!(answer(count, "v0 v1\nv1 v3\n"), "2\n");
    assert_eq!(answer(count, "source target\nu v\nw x\n"), "4\n");
}

const SHOP: &str = "2 3\n0 4 1 2 2 5\n2 3 0 1 1 6\n";

#[test]
fn a_shop_reads_alike_in_every_form() {
    let chart = |text: &str| answer("solve job-shop --format svg", text);
    let expected = chart(SHOP);
    let taillard = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound\n \
        2 3 17 29 11 11\nTimes\n 4 2 5\n 3 1 6\nMachines\n 1 2 3\n 3 1 2\n";
    for text in [
        taillard,
        "2 3\n4 2 5\n3 1 6\n\n1 2 3\n3 1 2\n",
        "2,3,\nMachines:,,\n0,1,2\n2,0,1\nTimes:,,\n4.0,2.0,5.0\n3,1,6\n",
        "\"2\",\"3\",\"\"\n\"0\",\"4\",\"1\",\"2\",\"2\",\"5\"\n\"2\", \"3\", 0,1,1,\"6\"\n",
        "jobs;machines\n2;3\nm;t;m;t;m;t\n\"0;4;1;2;2;5\"\n2;3;0;1;1;6\n",
    ] {
        assert_eq!(chart(text), expected, "{text}");
    }
    let several = records("solve job-shop", &[taillard, SHOP, taillard].concat());
    assert!(several.len() == 3 && several.iter().all(|it| it["objective"] == 12), "{several:?}");
    assert_all_refused(
        "solve job-shop",
        &[
            ("2 2\n1 2\n2 1\n2 1\n1 2\n", "or they are in another order"),
            ("2 2\n0 3\n1 2\n1 4\n0 3\n", "or they are in another order"),
            ("1 2 5 5 0 0\nprocessing times :\n3 4\nmachines :\n1 2\n", ":2: Taillard heads open"),
            ("1 2\nTimes\n3 4\n", "needs a machine and a duration"),
            ("1 2\nTimes\n3 4\nTimes\n1 2\n", ":4: a shop has one block"),
            (
                "1 2\nTimes\n3 4\nMachines\n1 3\n",
                ":5: a machine must be a whole number from 1 to 2",
            ),
            ("1 1\n0,\"1,5\"\n", "not `1,5`"),
            ("1 1\n0 2.000\n", "not `2.000`"),
        ],
    );
}

const NIN: &str = "3 2\n1 1\n3\n2\n1\n2\n";
const JSON: &str = r#"{"rows": [[1, 1], [3]], "columns": [[2], [1], [2]]}"#;

#[test]
fn a_nonogram_reads_alike_in_every_form() {
    let forms = [
        NIN,
        "2 3\n1 1\n3\n#\n2\n1\n2\n",
        "# cup\n3,2\n\"1,1\",\n3,\n\n# columns\n2\n1\n2\n",
        JSON,
        &format!("```json\n{JSON}\n```\n"),
        "[{\n\"width\": 3, \"col_clues\": [2, 1.0, [2]],\n\"rowClues\": [\"1 1\", 3]\n}]",
        "\"rows\"\n\"1\",\"1\"\n\"3\"\n\"columns\"\n2\n1\n2\n",
    ];
    let solved = "[\"#.#\",\"###\"]\n";
    for text in forms {
        assert_eq!(answer("solve nonogram --format jsonl", text), solved, "{text}");
    }
    let joined = [NIN, JSON, JSON, forms[1]].concat();
    assert_eq!(answer("solve nonogram --format jsonl", &joined), solved.repeat(4));
    let titled = r#"{"title": "Dot", "rows": [[], [1]], "columns": [[1], [0]]}"#;
    assert_eq!(answer("solve nonogram", titled), "# Dot\n..\n#.\n");
    assert_all_refused(
        "solve nonogram",
        &[
            ("2 3\n1 1\n3\n2\n1\n2\n", "put `rows` and `columns` above their clues"),
            ("3 2\n1 1\n3\n2\n1\n", "need 5 clues, but only 4"),
            ("3 2\n1 1\n#\n3\n2\n1\n2\n", ":3: `#` ends the rows after 1"),
            ("501 2\n", "from 1 to 500"),
            ("[[[1]], [[1]]]", "rows and then columns, or the reverse"),
            ("{\"rows\": [[1]]}", "no `columns`"),
            ("{\"rows\": [[1.5]], \"columns\": [[1]]}", "row 1: expected the length of a run"),
            ("{\"height\": 2, \"rows\": [[1]], \"columns\": [[1]]}", "the height is 2"),
            ("\n{\"rows\": [[1]],\n\"columns\" [[1]]}", ":3: bad JSON"),
        ],
    );
}

#[test]
fn a_magic_square_is_read_as_saved_but_not_with_labels_or_a_margin() {
    for text in
        ["2.0,7.0,\n,,\n,,\n", "sep=;\n2;7;\n;;\n;;\n", "2.0e+00 7.0e+00 nan\n0.0 0 0\n0 0 0\n"]
    {
        assert_eq!(answer("solve magic-square --all", text), "2 7 6\n9 5 1\n4 3 8\n", "{text}");
    }
    assert_all_refused(
        "count magic-square",
        &[
            (
                ",0,1,2\n0,2,7,0\n1,0,0,0\n2,0,0,0\n",
                ":1: this line labels the columns, or is a row",
            ),
            (",1,2,3\n1,2,7,\n2,,,\n3,,,\n", "labels the columns"),
            ("0,1,2\n2,7,0\n0,0,0\n0,0,0\n", "labels the columns"),
            (
                ",,,\n,2,7,6\n,9,5,1\n,4,3,8\n",
                ":1: the first row and column are a margin, or blanks",
            ),
        ],
    );
    assert_eq!(answer("count magic-square", ".,,,\n,2,7,6\n,9,5,1\n,4,3,8\n"), "0\n");
    assert_eq!(answer("count magic-square", ",,\n,5,\n,,\n"), "8\n");
}

#[test]
fn files_joined_with_their_byte_order_marks_read_as_without() {
    for (arguments, text) in [
        ("solve coloring", "p edge 2 1\ne 1 2\n"),
        ("solve job-shop", SHOP),
        ("solve nonogram", NIN),
        ("solve nonogram", JSON),
        ("solve sudoku", "1..4.41.2..3.32.\n"),
        ("check queens", "2 4 1 3\n\n"),
        ("check queens", "{\"board\":[2,4,1,3]}\n"),
        ("count cryptarithm", "TO + GO = OUT\n"),
        ("solve golomb", "3\n"),
        ("count magic-square", "3\n"),
    ] {
        let marked = format!("\u{feff}{text}").repeat(2);
        assert_eq!(answer(arguments, &marked), answer(arguments, &text.repeat(2)), "{arguments}");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shop.txt");
    std::fs::write(&path, SHOP).unwrap();
    let arguments = format!("solve job-shop {} --start -", path.display());
    let printed = answer("solve job-shop --format jsonl", SHOP);
    let marked = format!("\u{feff}\n\u{feff}{printed}");
    assert_eq!(answer(&arguments, &marked), answer(&arguments, &printed));
}
