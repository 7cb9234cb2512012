//! What `check` and `repair` say of a board: it is judged by its attacks, and repaired by moving queens.

use std::borrow::Cow;

use ferz::Datum;

use super::draw::Scene;
use super::{Board, Check, Move, Repair, Square};
use crate::problems::kit::problem::{Judgement, Status};

const MAX_ATTACKS_NAMED: usize = 100;

const VALID: &str = "this board is a solution";
const STOPPED: &str = "the search was stopped";

pub(super) fn checked<'a>(board: &'a Board, check: &Check, is_colored: bool) -> Judgement<'a> {
    let (status, meaning) = match check {
        Check::Valid => (Status::Valid, VALID),
        Check::Attacks(_) => (Status::Invalid, "queens attack each other"),
        Check::Completable => {
            (Status::Completable, "this board is partly filled, and can be completed")
        }
        Check::Uncompletable => {
            (Status::Uncompletable, "this board is partly filled, and cannot be completed")
        }
        Check::Unknown => (Status::Unknown, STOPPED),
    };
    let mut scene = Scene::of(Cow::Borrowed(board), is_colored);
    let mut attacks: &[[Square; 2]] = &[];
    if let Check::Attacks(pairs) = check {
        attacks = pairs;
        scene.attacked = Some(board);
    }
    let (named, unnamed) = attacks.split_at(attacks.len().min(MAX_ATTACKS_NAMED));
    let mut remarks: Vec<_> = named.iter().map(|&pair| attack_remark(pair)).collect();
    if !unnamed.is_empty() {
        remarks.push(format!("and {} more", unnamed.len()));
    }
    let pairs = named.iter().map(|pair| Datum::List(pair.map(coordinates).into()));
    let fields = vec![
        ("attacks", Datum::List(pairs.collect())),
        ("attack_count", Datum::Integer(attacks.len() as i64)),
    ];
    Judgement { status, meaning: meaning.into(), remarks, fields, drawing: Box::new(scene) }
}

/// `most` is the number of moves that were allowed, and `is_complete` says whether the search ran to its end.
pub(super) fn repaired(
    given: &Board,
    repair: Repair,
    most: usize,
    is_complete: bool,
    is_colored: bool,
) -> Judgement<'_> {
    let mut scene = Scene::of(Cow::Borrowed(given), is_colored);
    scene.attacked = Some(given);
    let (status, meaning, verdict) = match repair {
        Repair::Valid => (Status::Valid, VALID.into(), "YES\n"),
        Repair::Repaired { moves, board } => {
            let meaning = match moves.len() {
                1 => "this is the board after the move".into(),
                count => format!("this is the board after {count} moves"),
            };
            scene.board = Cow::Owned(board);
            scene.moves = moves;
            (Status::Repaired, meaning, "NO\nYES\n")
        }
        Repair::Unrepairable => {
            let meaning = match most {
                1 => "no one move makes this board a solution".into(),
                _ if most >= given.size() => "no moves make this board a solution".into(),
                _ => format!("no {most} moves or fewer make this board a solution"),
            };
            (Status::Unrepairable, meaning, "NO\nNO\n")
        }
        Repair::Unknown => (Status::Unknown, STOPPED.into(), ""),
    };
    scene.verdict = verdict;
    let mut remarks = Vec::new();
    let mut fields = vec![("moves", Datum::List(scene.moves.iter().map(move_record).collect()))];
    if most > 1 && status == Status::Repaired {
        remarks.push(if is_complete { "proved optimal" } else { "not proved optimal" }.into());
        fields.push(("optimal", Datum::Boolean(is_complete)));
    }
    for step in &scene.moves {
        remarks.push(format!("move {} to {}", name(step.from), name(step.to)));
    }
    Judgement { status, meaning, remarks, fields, drawing: Box::new(scene) }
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
