//! `solve --tree`: the search tree as a picture.
//!
//! Depth runs to the right. A decision stays on its parent's row and a refutation opens a new one,
//! so the picture reads in the order of the search, and a long name costs little room.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::ending::Ending;
use crate::engine::Op;
use crate::problems::picture::{Anchor, Color, Grid, Picture, Point, breadth, legible};
use crate::problems::problem::Instance;
use crate::search::trace::{Fate, Node, Record, Trace};
use crate::{IntVar, Kernel, Literal, Options};

const TEXT_SIZE: f64 = 11.0;
const ROW: f64 = 24.0;
const MARK: f64 = 10.0;
/// The room for the legend.
const TOP: f64 = 56.0;

/// The file to draw in, and the record of the search.
pub(super) struct Tree {
    path: PathBuf,
    trace: Trace,
}

impl Tree {
    /// Checks that the file can be written, and leaves it as it is.
    pub(super) fn new(path: PathBuf, kernel: Kernel) -> Result<Self, Ending> {
        if !matches!(kernel, Kernel::Auto | Kernel::General) {
            let why = "`--tree` draws the search of the general kernel only; leave out `--kernel`";
            return Err(Ending::Failed(why.into()));
        }
        let extension = path.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("svg") {
            return Err(Ending::Failed(format!(
                "{}: `--tree` takes the name of a .svg file to write",
                path.display()
            )));
        }
        let probed = match File::create_new(&path) {
            Ok(_) => fs::remove_file(&path),
            Err(_) => File::options().append(true).create(true).open(&path).map(drop),
        };
        let trace = Trace::default();
        let tree = Self { path, trace };
        probed.map_err(|error| tree.unwritten(&error))?;
        Ok(tree)
    }

    /// `options` with which the search is recorded.
    pub(super) fn follow(&self, options: Options) -> Options {
        options.trace(self.trace.clone())
    }

    pub(super) fn write(&self, instance: &dyn Instance, is_stopped: bool) -> Result<(), Ending> {
        let picture = draw(&self.trace.record(), &Names::of(instance), is_stopped);
        fs::write(&self.path, picture.document()).map_err(|error| self.unwritten(&error))
    }

    fn unwritten(&self, error: &io::Error) -> Ending {
        Ending::Failed(format!("{}: cannot write it: {error}", self.path.display()))
    }
}

/// What the instance calls its variables.
struct Names<'a> {
    instance: &'a dyn Instance,
    /// By a variable's index: a name, the view that bears it, and its position in the instance's list.
    views: HashMap<usize, (String, IntVar, Option<usize>)>,
}

impl<'a> Names<'a> {
    fn of(instance: &'a dyn Instance) -> Self {
        let named =
            (0..).zip(instance.variables()).map(|(at, (name, view))| (name, view, Some(at)));
        let objective = instance.objective().map(|var| ("objective".into(), var, None));
        let mut views = HashMap::new();
        for (name, view, at) in named.chain(objective) {
            views.entry(view.index()).or_insert((name, view, at));
        }
        Self { instance, views }
    }

    fn describe(&self, literal: Literal) -> String {
        let index = literal.var.index();
        let Some((name, view, at)) = self.views.get(&index) else {
            let (sign, value) = restate(literal, literal.var.base());
            return format!("#{} {sign} {value}", index + 1);
        };
        let (sign, value) = restate(literal, *view);
        let value = at.map_or_else(|| value.to_string(), |at| self.instance.value_text(at, value));
        legible(format_args!("{name} {sign} {value}"))
    }
}

/// The comparison and the value that say the same of another view of the literal's variable.
fn restate(literal: Literal, view: IntVar) -> (char, i64) {
    let sign = match (literal.op, literal.var.sign() == view.sign()) {
        (Op::Eq, _) => '=',
        (Op::Ne, _) => '≠',
        (Op::Le, true) | (Op::Ge, false) => '≤',
        (Op::Ge, true) | (Op::Le, false) => '≥',
    };
    (sign, view.apply(literal.var.unapply(literal.value)))
}

/// A node's place, with the words on the branch that leads to it and those after it.
struct Spot {
    at: Point,
    branch: String,
    remark: String,
}

fn lay_out(nodes: &[Node], names: &Names<'_>) -> Vec<Spot> {
    let mut spots: Vec<Spot> = Vec::new();
    let (mut y, mut runs, mut solutions) = (TOP - ROW, 0, 0);
    for (index, node) in nodes.iter().enumerate() {
        let (x, branch) = match node.origin {
            Some((parent, literal)) => {
                y += if parent + 1 == index { 0.0 } else { ROW };
                (spots[parent].at.0, names.describe(literal))
            }
            None if index == 0 => {
                y += ROW;
                (0.0, "start".into())
            }
            None => {
                (y, runs) = (y + 1.5 * ROW, runs + 1);
                (0.0, format!("restart {runs}"))
            }
        };
        let mut remark = String::new();
        if let Fate::Solution(objective) = node.fate {
            solutions += 1;
            remark = format!("solution {solutions}");
            if let Some((literal, view)) = objective.zip(names.instance.objective()) {
                remark += &format!(", objective {}", restate(literal, view).1);
            }
        }
        let at = (x + breadth(&branch, TEXT_SIZE) + 1.5 * MARK, y);
        spots.push(Spot { at, branch, remark });
    }
    spots
}

fn draw(record: &Record, names: &Names<'_>, is_stopped: bool) -> Picture {
    let (nodes, spots) = (&record.nodes, lay_out(&record.nodes, names));
    let right = |spot: &Spot| spot.at.0 + MARK + breadth(&spot.remark, TEXT_SIZE);
    let width = spots.iter().map(right).fold(0.0, f64::max);
    let height = spots.last().map_or(TOP, |spot| spot.at.1) + MARK;
    let mut picture = Picture::new(title(record, is_stopped), (width, height));
    let legend =
        [(Fate::Open, "open node"), (Fate::Failure, "failure"), (Fate::Solution(None), "solution")];
    for (index, (fate, meaning)) in legend.into_iter().enumerate() {
        let x = MARK / 2.0 + 90.0 * index as f64;
        mark(&mut picture, (x, MARK), fate);
        picture.label((x + MARK, MARK), meaning, TEXT_SIZE, Anchor::Start, Color::MUTED);
    }

    // Whether a solution lies at or under each node.
    let mut bears = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        bears[index] |= matches!(node.fate, Fate::Solution(_));
        if let Some((parent, _)) = node.origin {
            bears[parent] |= bears[index];
        }
    }
    for ((node, spot), bears) in nodes.iter().zip(&spots).zip(bears) {
        let (x, y) = spot.at;
        let from = node.origin.map_or((0.0, y), |(parent, _)| spots[parent].at);
        let (width, color) = match bears {
            true => (2.0, Color::CHANGE),
            false => (1.0, Color::RULE),
        };
        if from.1 < y {
            picture.line(from, (from.0, y), width, color);
        }
        picture.line((from.0, y), spot.at, width, color);
        let above = ((from.0 + x) / 2.0, y - 8.0);
        picture.label(above, &spot.branch, TEXT_SIZE, Anchor::Middle, Color::INK);
        if !spot.remark.is_empty() {
            picture.label((x + MARK, y), &spot.remark, TEXT_SIZE, Anchor::Start, Color::CHANGE);
        }
    }
    for (node, spot) in nodes.iter().zip(&spots) {
        mark(&mut picture, spot.at, node.fate);
    }

    picture.note("A decision goes straight on. Its opposite, if it was tried, branches off below.");
    if spots.iter().any(|spot| spot.branch.starts_with('#')) {
        picture.note("#k is the model's k-th variable, which has no name.");
    }
    if record.omitted > 0 {
        picture.note(format_args!("Cut off: {} more node(s) are not drawn.", record.omitted));
    }
    picture
}

fn title(Record { nodes, omitted, .. }: &Record, is_stopped: bool) -> String {
    let count =
        |is_counted: fn(Fate) -> bool| nodes.iter().filter(|it| is_counted(it.fate)).count();
    let failures = count(|fate| fate == Fate::Failure);
    let solutions = count(|fate| matches!(fate, Fate::Solution(_)));
    let subject = if is_stopped { "Tree of a stopped search" } else { "Search tree" };
    let size = match nodes.len() as u64 {
        drawn if *omitted > 0 => format!(", cut off at {drawn} of {} nodes:", drawn + omitted),
        drawn => format!(": {drawn} node(s),"),
    };
    format!("{subject}{size} {failures} failure(s), {solutions} solution(s)")
}

/// A disc, a square or a diamond, so that colour is not needed to tell them apart.
fn mark(picture: &mut Picture, (x, y): Point, fate: Fate) {
    let (shape, color) = match fate {
        Fate::Open => ("M15 50a35 35 0 1 0 70 0a35 35 0 1 0-70 0z", Color::SOLVED),
        Fate::Failure => ("M5 5h90v90h-90z", Color::FAULT),
        Fate::Solution(_) => ("M50-25l75 75l-75 75l-75-75z", Color::CHANGE),
    };
    let origin = (x - MARK / 2.0, y - MARK / 2.0);
    picture.figure(Grid { origin, side: MARK }, 0, 0, shape, color);
}
