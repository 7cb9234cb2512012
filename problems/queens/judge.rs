//! What `check` and `repair` say of a board: it is judged by its attacks, and repaired by moving queens.

use std::borrow::Cow;

use ferz::Datum;
use ferz::puzzle::{Drawing, Judgement, Picture, Scene, Status};

use super::draw::MarkedBoard;
use super::{Board, Check, Move, Repair, Square};

const MAX_ATTACKS_NAMED: usize = 100;

const VALID: &str = "this board is a solution";
const STOPPED: &str = "the search was stopped";

pub(super) struct Checked<'a> {
    pub(super) board: &'a Board,
    pub(super) check: Check,
    pub(super) is_colored: bool,
}

impl Checked<'_> {
    /// The attacks that are named, and the number of all.
    fn attacks(&self) -> (&[[Square; 2]], usize) {
        match &self.check {
            Check::Attacks(pairs) => (&pairs[..pairs.len().min(MAX_ATTACKS_NAMED)], pairs.len()),
            _ => (&[], 0),
        }
    }

    fn marked(&self) -> MarkedBoard<'_> {
        let mut marked = MarkedBoard::of(Cow::Borrowed(self.board), self.is_colored);
        if self.status() == Status::Invalid {
            marked.attacked = Some(self.board);
        }
        marked
    }
}

impl Judgement for Checked<'_> {
    fn status(&self) -> Status {
        match self.check {
            Check::Valid => Status::Valid,
            Check::Attacks(_) => Status::Invalid,
            Check::Completable => Status::Completable,
            Check::Uncompletable => Status::Uncompletable,
            Check::Unknown => Status::Unknown,
        }
    }

    fn meaning(&self) -> String {
        String::from(match self.check {
            Check::Valid => VALID,
            Check::Attacks(_) => "queens attack each other",
            Check::Completable => "this board is partly filled, and can be completed",
            Check::Uncompletable => "this board is partly filled, and cannot be completed",
            Check::Unknown => STOPPED,
        })
    }

    fn remarks(&self) -> Vec<String> {
        let (named, count) = self.attacks();
        let mut remarks: Vec<_> = named.iter().map(|&pair| attack_remark(pair)).collect();
        if count > named.len() {
            remarks.push(format!("and {} more", count - named.len()));
        }
        remarks
    }

    fn fields(&self) -> Vec<(&'static str, Datum)> {
        let (named, count) = self.attacks();
        let pairs = named.iter().map(|pair| Datum::List(pair.map(coordinates).into()));
        vec![
            ("attacks", Datum::List(pairs.collect())),
            ("attack_count", Datum::Integer(count as i64)),
        ]
    }

    fn draw(&self) -> Box<dyn Drawing + '_> {
        Box::new(self.marked())
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        self.marked().picture(scene.notes())
    }
}

pub(super) struct Repaired<'a> {
    pub(super) given: &'a Board,
    pub(super) repair: Repair,
    /// The number of moves that were allowed.
    pub(super) most: usize,
    /// Whether the search ran to its end.
    pub(super) is_complete: bool,
    pub(super) is_colored: bool,
}

impl Repaired<'_> {
    fn moves(&self) -> &[Move] {
        match &self.repair {
            Repair::Repaired { moves, .. } => moves,
            _ => &[],
        }
    }

    /// Whether no fewer moves will do. That is worth saying only if several were allowed.
    fn is_optimal(&self) -> Option<bool> {
        (self.most > 1 && !self.moves().is_empty()).then_some(self.is_complete)
    }

    fn marked(&self) -> MarkedBoard<'_> {
        let (board, verdict) = match &self.repair {
            Repair::Valid => (self.given, "YES\n"),
            Repair::Repaired { board, .. } => (board, "NO\nYES\n"),
            Repair::Unrepairable => (self.given, "NO\nNO\n"),
            Repair::Unknown => (self.given, ""),
        };
        let unmarked = MarkedBoard::of(Cow::Borrowed(board), self.is_colored);
        MarkedBoard { attacked: Some(self.given), moves: self.moves(), verdict, ..unmarked }
    }
}

impl Judgement for Repaired<'_> {
    fn status(&self) -> Status {
        match self.repair {
            Repair::Valid => Status::Valid,
            Repair::Repaired { .. } => Status::Repaired,
            Repair::Unrepairable => Status::Unrepairable,
            Repair::Unknown => Status::Unknown,
        }
    }

    fn meaning(&self) -> String {
        match &self.repair {
            Repair::Valid => VALID.into(),
            Repair::Repaired { moves, .. } => match moves.len() {
                1 => "this is the board after the move".into(),
                count => format!("this is the board after {count} moves"),
            },
            Repair::Unrepairable => match self.most {
                1 => "no one move makes this board a solution".into(),
                most if most >= self.given.size() => "no moves make this board a solution".into(),
                most => format!("no {most} moves or fewer make this board a solution"),
            },
            Repair::Unknown => STOPPED.into(),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(is_optimal) = self.is_optimal() {
            remarks.push(if is_optimal { "proved optimal" } else { "not proved optimal" }.into());
        }
        for step in self.moves() {
            remarks.push(format!("move {} to {}", name(step.from), name(step.to)));
        }
        remarks
    }

    fn fields(&self) -> Vec<(&'static str, Datum)> {
        let mut fields =
            vec![("moves", Datum::List(self.moves().iter().map(move_record).collect()))];
        if let Some(is_optimal) = self.is_optimal() {
            fields.push(("optimal", Datum::Boolean(is_optimal)));
        }
        fields
    }

    fn draw(&self) -> Box<dyn Drawing + '_> {
        Box::new(self.marked())
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        self.marked().picture(scene.notes())
    }
}

fn attack_remark([first, second]: [Square; 2]) -> String {
    let line = match (first.row == second.row, first.column == second.column) {
        (true, _) => "row",
        (_, true) => "column",
        _ => "diagonal",
    };
    format!("{} and {} share a {line}", name(first), name(second))
}

fn move_record(step: &Move) -> Datum {
    Datum::Record(vec![
        ("from".into(), coordinates(step.from)),
        ("to".into(), coordinates(step.to)),
    ])
}

fn name(square: Square) -> String {
    format!("r{}c{}", square.row + 1, square.column + 1)
}

fn coordinates(square: Square) -> Datum {
    Datum::List([square.row, square.column].map(|index| Datum::Integer(index as i64 + 1)).into())
}
