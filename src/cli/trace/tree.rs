//! `solve --tree`: the search tree as a picture.
//!
//! Depth runs to the right. A decision stays on its parent's row and a refutation opens a new one,
//! so the picture reads in the order of the search, and a long name costs little room.

use std::path::PathBuf;

use super::names::{Names, Runs, runs};
use crate::cli::ending::Ending;
use crate::cli::saving;
use crate::puzzle::picture::breadth;
use crate::puzzle::{Anchor, Cells, Color, Picture, Point};
use crate::trace::{Origin, Step};

/// Later nodes are not drawn.
const MAX_NODES: usize = 1000;
/// The most domains that are shown at a node.
const MAX_DOMAINS: usize = 16;

const TEXT_SIZE: f64 = 11.0;
const ROW: f64 = 24.0;
const LINE: f64 = 13.0;
const MARK: f64 = 10.0;
/// The room for the legend.
const TOP: f64 = 56.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Open,
    Failure,
    Solution,
}

/// A node, with the words on the branch that leads to it, those after it, and those below that branch.
struct Node {
    parent: Option<usize>,
    status: Status,
    at: Point,
    branch: String,
    remark: String,
    domains: Vec<String>,
}

#[derive(Default)]
pub(super) struct Tree {
    path: PathBuf,
    shows_domains: bool,
    /// In the order of the search.
    nodes: Vec<Node>,
    /// The number of nodes that came after those.
    omitted: u64,
    /// The last node at each depth.
    forks: Vec<usize>,
    restarts: u64,
    solutions: u64,
    /// The lower edge of what is laid out.
    bottom: f64,
}

impl Tree {
    pub fn new(path: PathBuf, shows_domains: bool) -> Self {
        Self { path, shows_domains, bottom: TOP - ROW, ..Self::default() }
    }

    pub fn observe(&mut self, step: &Step<'_>, names: &Names) {
        match *step {
            Step::Node { .. } if self.nodes.len() == MAX_NODES => self.omitted += 1,
            Step::Node { origin, depth, domains, ref failure } => {
                let emptied = failure.as_ref().and_then(|failure| failure.emptied);
                let is_long = names.order.len() > MAX_DOMAINS;
                let all = names.order.iter().map(|&index| {
                    (index, if emptied == Some(index) { Runs::new() } else { runs(domains, index) })
                });
                // Of many variables, those that are fixed say the least.
                let mut shown = all.filter(|(_, runs)| {
                    !is_long || !matches!(runs[..], [(min, max)] if min == max)
                });
                let line = |(index, runs): (usize, Runs)| {
                    format!("{} {}", names.name(index), names.set(index, &runs))
                };
                let mut lines = Vec::new();
                if self.shows_domains {
                    lines.extend(shown.by_ref().take(MAX_DOMAINS).map(line));
                    lines.extend(shown.next().map(|_| "…".into()));
                }
                self.add(
                    origin,
                    depth,
                    if failure.is_some() { Status::Failure } else { Status::Open },
                    lines,
                    names,
                );
            }
            Step::Solution(objective) => {
                self.solutions += 1;
                if let (Some(last), 0) = (self.nodes.last_mut(), self.omitted) {
                    (last.status, last.remark) =
                        (Status::Solution, names.solution(self.solutions, objective));
                }
            }
            _ => {}
        }
    }

    fn add(
        &mut self,
        origin: Origin,
        depth: usize,
        status: Status,
        domains: Vec<String>,
        names: &Names,
    ) {
        let (parent, branch) = match origin {
            Origin::Root if self.nodes.is_empty() => (None, "start".into()),
            Origin::Root => {
                (self.bottom, self.restarts) = (self.bottom + ROW / 2.0, self.restarts + 1);
                (None, format!("restart {}", self.restarts))
            }
            Origin::Decision(literal) | Origin::Refutation(literal) | Origin::Backjump(literal) => {
                (self.forks.get(depth).copied(), names.literal(literal))
            }
        };
        let (x, y) = parent.map_or((0.0, 0.0), |parent| self.nodes[parent].at);
        let y = if parent.is_some_and(|parent| parent + 1 == self.nodes.len()) {
            y
        } else {
            self.bottom + ROW
        };
        let widths = domains.iter().map(|line| breadth(line, TEXT_SIZE) + MARK / 2.0);
        let at = (x + widths.fold(breadth(&branch, TEXT_SIZE), f64::max) + 1.5 * MARK, y);
        self.bottom = self.bottom.max(y + LINE * domains.len() as f64);
        self.forks.resize(depth + usize::from(matches!(origin, Origin::Decision(_))), 0);
        self.forks.push(self.nodes.len());
        self.nodes.push(Node { parent, status, at, branch, remark: String::new(), domains });
    }

    pub fn write(&self, is_stopped: bool) -> Result<(), Ending> {
        saving::save(&self.path, draw(self, is_stopped).document().as_bytes())
            .map_err(|error| Ending::unsaved(&self.path, error))
    }
}

fn draw(tree: &Tree, is_stopped: bool) -> Picture {
    let nodes = &tree.nodes;
    let right = |node: &Node| node.at.0 + MARK + breadth(&node.remark, TEXT_SIZE);
    let size = (nodes.iter().map(right).fold(0.0, f64::max), tree.bottom.max(TOP) + MARK);
    let mut picture = Picture::new(title(tree, is_stopped), size);
    let legend =
        [(Status::Open, "open node"), (Status::Failure, "failure"), (Status::Solution, "solution")];
    for (index, (status, meaning)) in legend.into_iter().enumerate() {
        let x = MARK / 2.0 + 90.0 * index as f64;
        mark(&mut picture, (x, MARK), status);
        picture.label((x + MARK, MARK), meaning, TEXT_SIZE, Anchor::Start, Color::MUTED);
    }

    // Whether a solution lies at or under each node.
    let mut has_solution = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        has_solution[index] |= node.status == Status::Solution;
        if let Some(parent) = node.parent {
            has_solution[parent] |= has_solution[index];
        }
    }
    for (node, has_solution) in nodes.iter().zip(has_solution) {
        let (x, y) = node.at;
        let from = node.parent.map_or((0.0, y), |parent| nodes[parent].at);
        let (width, color) = match has_solution {
            true => (2.0, Color::CHANGE),
            false => (1.0, Color::RULE),
        };
        if from.1 < y {
            picture.line(from, (from.0, y), width, color);
        }
        picture.line((from.0, y), node.at, width, color);
        let above = ((from.0 + x) / 2.0, y - 8.0);
        picture.label(above, &node.branch, TEXT_SIZE, Anchor::Middle, Color::INK);
        for (line, text) in (1..).zip(&node.domains) {
            let at = (from.0 + MARK, y + LINE * f64::from(line) - 2.0);
            picture.label(at, text, TEXT_SIZE, Anchor::Start, Color::MUTED);
        }
        if !node.remark.is_empty() {
            picture.label((x + MARK, y), &node.remark, TEXT_SIZE, Anchor::Start, Color::CHANGE);
        }
    }
    for node in nodes {
        mark(&mut picture, node.at, node.status);
    }

    picture.note("A decision goes straight on. What was tried in its place branches off below.");
    if nodes.iter().any(|node| node.branch.starts_with('#')) {
        picture.note("#k is the model's k-th variable, which has no name.");
    }
    if tree.omitted > 0 {
        picture.note(format_args!("Cut off: {} more node(s) are not drawn.", tree.omitted));
    }
    picture
}

fn title(Tree { nodes, omitted, .. }: &Tree, is_stopped: bool) -> String {
    let count = |is_counted: fn(Status) -> bool| {
        nodes.iter().filter(|node| is_counted(node.status)).count()
    };
    let failures = count(|status| status == Status::Failure);
    let solutions = count(|status| status == Status::Solution);
    let subject = if is_stopped { "Tree of a stopped search" } else { "Search tree" };
    let size = match nodes.len() as u64 {
        drawn if *omitted > 0 => format!(", cut off at {drawn} of {} nodes:", drawn + omitted),
        drawn => format!(": {drawn} node(s),"),
    };
    format!("{subject}{size} {failures} failure(s), {solutions} solution(s)")
}

/// A disc, a square or a diamond, so that colour is not needed to tell them apart.
fn mark(picture: &mut Picture, (x, y): Point, status: Status) {
    let (shape, color) = match status {
        Status::Open => ("M15 50a35 35 0 1 0 70 0a35 35 0 1 0-70 0z", Color::SOLVED),
        Status::Failure => ("M5 5h90v90h-90z", Color::FAULT),
        Status::Solution => ("M50-25l75 75l-75 75l-75-75z", Color::CHANGE),
    };
    let origin = (x - MARK / 2.0, y - MARK / 2.0);
    picture.figure(Cells::new(origin, MARK), 0, 0, shape, color);
}
