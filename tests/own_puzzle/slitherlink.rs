//! The tutorial's Slitherlink, against all the loops of a small grid.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use roxmltree::Document;
use serde_json::{Value, json};

use super::{Program, examples};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const SIZE: i32 = 3;

/// The clue of each cell in reading order, unless it is blank.
type Clues = Vec<Option<i64>>;

pub(super) fn test(pencil: &Program) {
    the_tutorial_shows_the_program_and_what_it_prints(pencil);
    let (loops, puzzles) = (Loop::all(), puzzles());
    assert_eq!(loops.len(), 213, "the number of cycles in a grid of 4 by 4 points");
    solutions_and_verdicts_are_those_of_the_loops(pencil, &loops, &puzzles);
    repairs_and_hints_are_true(pencil, &loops, &puzzles);
    new_puzzles_are_unique_and_minimal(pencil, &loops);
    a_picture_has_the_loop_and_only_the_given_clues(pencil);
    the_program_speaks_of_itself_and_its_problem(pencil);
    counts_are_stored_and_benchmarks_run(pencil);
}

/// A loop, as a bit for each cell that is inside it.
#[derive(Clone, Copy)]
struct Loop(u32);

impl Loop {
    /// The border of some cells is one loop if they are one piece, and so is all that lies around them.
    fn all() -> Vec<Self> {
        let is_one_piece = |region: Self, side: bool| {
            let all = (-1..=SIZE).flat_map(|r| (-1..=SIZE).map(move |c| (r, c)));
            let mut left: Vec<_> = all.filter(|&(r, c)| region.holds(r, c) == side).collect();
            let mut front = Vec::from_iter(left.pop());
            while let Some((r, c)) = front.pop() {
                front.extend(left.extract_if(.., |(y, x)| (*y - r).abs() + (*x - c).abs() == 1));
            }
            left.is_empty()
        };
        let regions = (1..1 << (SIZE * SIZE)).map(Self);
        regions
            .filter(|&region| is_one_piece(region, true) && is_one_piece(region, false))
            .collect()
    }

    fn holds(self, r: i32, c: i32) -> bool {
        (0..SIZE).contains(&r) && (0..SIZE).contains(&c) && self.0 >> (r * SIZE + c) & 1 == 1
    }

    fn clue(self, cell: usize) -> i64 {
        let (r, c) = (cell as i32 / SIZE, cell as i32 % SIZE);
        let around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)];
        around.iter().filter(|&&(y, x)| self.holds(y, x) != self.holds(r, c)).count() as i64
    }

    fn broken(self, clues: &Clues) -> usize {
        let is_broken = |cell: &usize| clues[*cell].is_some_and(|clue| clue != self.clue(*cell));
        (0..clues.len()).filter(is_broken).count()
    }

    /// As `solve` prints it.
    fn json(self) -> Value {
        let lines = |up: i32, back: i32| -> Value {
            let line = |r, c| i64::from(self.holds(r, c) != self.holds(r - up, c - back));
            let row = |r| Value::from_iter((0..SIZE + back).map(|c| line(r, c)));
            (0..SIZE + up).map(row).collect()
        };
        json!({"across": lines(1, 0), "down": lines(0, 1)})
    }
}

fn fitting(loops: &[Loop], clues: &Clues) -> Vec<Value> {
    loops.iter().filter(|one| one.broken(clues) == 0).map(|one| one.json()).collect()
}

fn puzzles() -> Vec<Clues> {
    let mut random = Random::seed_from_u64(1);
    let mut clue = || random.random_bool(0.45).then(|| random.random_range(0..=3));
    (0..60).map(|_| (0..SIZE * SIZE).map(|_| clue()).collect()).collect()
}

fn file(puzzles: &[Clues]) -> String {
    let word = |clue: &Option<i64>| clue.map_or(". ".into(), |clue| format!("{clue} "));
    let row = |row: &[Option<i64>]| String::from_iter(row.iter().map(word)) + "\n";
    let grid = |clues: &Clues| String::from_iter(clues.chunks(SIZE as usize).map(row));
    Vec::from_iter(puzzles.iter().map(grid)).join("\n")
}

fn the_tutorial_shows_the_program_and_what_it_prints(pencil: &Program) {
    let blocks = examples::blocks(TUTORIAL);
    assert!(blocks.iter().any(|block| block[1..] == *include_str!("../../docs/pencil.rs")));
    let steps = blocks.iter().map(|block| examples::steps(block));
    let is_own = |(command, _): &(&str, &str)| command.contains("pencil ");
    let steps: Vec<_> = steps.filter(|steps| steps.iter().any(is_own)).flatten().collect();
    let faults = examples::faults(&steps, pencil.folder.path(), pencil.folder.path());
    assert!(!steps.is_empty() && faults.is_empty(), "{}", faults.concat());
}

fn solutions_and_verdicts_are_those_of_the_loops(
    pencil: &Program,
    loops: &[Loop],
    puzzles: &[Clues],
) {
    let records = |verb| pencil.records(&format!("{verb} slitherlink"), &file(puzzles));
    let (solutions, counts, verdicts) = (records("solve"), records("count"), records("check"));
    for (at, clues) in puzzles.iter().enumerate() {
        let fitting = fitting(loops, clues);
        assert_eq!(counts[at], fitting.len());
        assert!(fitting.contains(&solutions[at]) || fitting.is_empty() && solutions[at].is_null());
        assert_eq!(verdicts[at]["status"], ["none", "unique", "several"][fitting.len().min(2)]);
        assert_eq!(verdicts[at]["puzzle"], json!(Vec::from_iter(clues.chunks(SIZE as usize))));
    }
    for status in ["none", "unique", "several"] {
        assert!(verdicts.iter().any(|verdict| verdict["status"] == status));
    }
    // Each instance starts from the solution that is printed for it, whichever that is.
    let start = pencil.answer("solve slitherlink --value-order max", &file(puzzles));
    pencil.write("start.txt", &start);
    assert_ne!(pencil.answer("solve slitherlink", &file(puzzles)), start);
    assert_eq!(pencil.answer("solve slitherlink --start start.txt", &file(puzzles)), start);
}

fn repairs_and_hints_are_true(pencil: &Program, loops: &[Loop], puzzles: &[Clues]) {
    let records = |verb| pencil.records(&format!("{verb} slitherlink"), &file(puzzles));
    let (repairs, hints) = (records("repair"), records("hint"));
    let mut hinted_lines = 0;
    for ((clues, repair), hint) in puzzles.iter().zip(repairs).zip(hints) {
        let fewest = loops.iter().map(|one| one.broken(clues)).min();
        assert_eq!(repair["changes"].as_array().map(Vec::len), fewest);
        let Some(name) = hint["variable"].as_str().filter(|name| !name.starts_with("clue")) else {
            continue;
        };
        let pointer = format!("/{}", name.trim_end_matches(']').replace(['[', ','], "/"));
        for solution in fitting(loops, clues) {
            assert_eq!(solution.pointer(&pointer), Some(&hint["value"]), "{hint}");
        }
        hinted_lines += 1;
    }
    assert!(hinted_lines > 10);
}

fn new_puzzles_are_unique_and_minimal(pencil: &Program, loops: &[Loop]) {
    let printed = pencil.answer("generate slitherlink 3x3 --count 10", "");
    let records = pencil.records("check slitherlink", &printed);
    assert_eq!(records.len(), 10);
    for record in records {
        let rows: Vec<Clues> = serde_json::from_value(record["puzzle"].clone()).unwrap();
        let clues = rows.concat();
        assert_eq!(fitting(loops, &clues).len(), 1, "{record}");
        for cell in (0..clues.len()).filter(|&cell| clues[cell].is_some()) {
            let mut fewer = clues.clone();
            fewer[cell] = None;
            assert!(fitting(loops, &fewer).len() > 1, "{record}");
        }
    }
}

fn a_picture_has_the_loop_and_only_the_given_clues(pencil: &Program) {
    // The title, the numbers, and how many lines are drawn and are tinted.
    let seen = |arguments: &str, input| {
        let svg = pencil.run(&format!("{arguments} --format svg"), input).out;
        let document = Document::parse(&svg).unwrap();
        let having = |name, value| {
            document.descendants().filter(move |node| node.attribute(name) == Some(value))
        };
        let texts = |name, value| {
            String::from_iter(having(name, value).map(|node| node.text().unwrap().trim()))
        };
        let [drawn, tinted] = ["4", "10"].map(|width| having("stroke-width", width).count());
        (texts("font-weight", "bold"), texts("font-size", "15"), drawn, tinted)
    };
    assert_eq!(seen("solve slitherlink", "3 3\n"), ("solved".into(), "33".into(), 6, 0));
    assert_eq!(seen("solve slitherlink", "4 .\n"), ("solved".into(), "4".into(), 4, 0));
    // The three loops have 4, 4 and 6 lines. Any two differ in the sides of one cell, or in six lines.
    let (title, numbers, _, tinted) = seen("check slitherlink", ". .\n");
    assert!(title.starts_with("several") && numbers.is_empty() && [4, 6].contains(&tinted));
    let (title, numbers, drawn, _) = seen("repair slitherlink", "4 3\n");
    assert!(title.starts_with("repaired") && [("41", 4), ("33", 6)].contains(&(&numbers, drawn)));
    assert!(seen("hint slitherlink", "3 3\n").0.starts_with("hint: "));
    assert!(seen("generate slitherlink 3x3", "").0.starts_with("one solution"));
}

fn the_program_speaks_of_itself_and_its_problem(pencil: &Program) {
    for arguments in ["--help", "solve --help", "bench --help", "problems", "completions fish"] {
        let text = pencil.answer(arguments, "");
        assert!(!text.contains("queens") && !text.contains("--colors"), "{text}");
        assert!(arguments == "problems" || text.contains("pencil "), "{text}");
        assert!(text.contains("slitherlink"), "{text}");
    }
    pencil.assert_refused("solve queens 8", "", "[possible values: slitherlink]");
    pencil.assert_refused(
        "solve slitherlink",
        "1 2\n\n# A title\n1 2\n3\n",
        "<stdin>:5: expected 2",
    );
    pencil.assert_refused("solve slitherlink", "# nothing\n", "takes a file of grids, or a size");
    pencil.assert_refused("solve slitherlink 0x3", "", "each side must be from 1 to 99");
}

fn counts_are_stored_and_benchmarks_run(pencil: &Program) {
    let shard = |number| pencil.answer(&format!("count slitherlink 4x4 --shard {number}/2"), "");
    assert_eq!(pencil.answer("merge", &(shard(1) + &shard(2))), "9349\n");
    assert_eq!(pencil.answer("count slitherlink 2x2 --checkpoint saved.json", ""), "13\n");
    pencil.assert_refused("count slitherlink 2x3 --checkpoint saved.json", "", "saved.json");

    let arguments = "bench slitherlink 2x2 3x3 --task count --var-order input,dom --time-limit 30s";
    let rows = pencil.records(&format!("{arguments} --report report.html"), "");
    let mut counts: Vec<_> = rows.iter().filter_map(|row| row["solutions"].as_u64()).collect();
    counts.sort_unstable();
    assert_eq!(counts, [13, 13, 213, 213], "{rows:?}");
    let report = std::fs::read_to_string(pencil.folder.path().join("report.html")).unwrap();
    assert!(report.contains("pencil bench slitherlink"));
}
