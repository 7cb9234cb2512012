//! Boards, checks and repairs in each format. All of it reads back as boards, so in `text`
//! whatever is not a board stands in a `#` comment.

use std::iter;

use ferz::Outcome;
use serde_json::{Value, json};

use super::check::attacks;
use super::draw::Scene;
use super::{Board, Check, Repair, Square};
use crate::problems::kit::picture::SVG;
use crate::problems::kit::problem::{Format, write_line};

pub(super) const COLUMNS: &str = "columns";
pub(super) const LISTING: &str = "listing";
pub(super) const VERDICT: &str = "verdict";

/// The widest board that `text` draws square by square, where columns would do.
const MAX_DRAWN: usize = 64;

/// The widest board that any format spells out square by square.
const MAX_SPELLED: usize = 10_000;

const MAX_ATTACKS_NAMED: usize = 100;

pub(super) fn is_drawn(size: usize) -> bool {
    size <= MAX_DRAWN
}

/// Refuses a format in which one board would run to gigabytes.
pub(super) fn check_width(size: usize, format: Format) -> Result<(), String> {
    match format {
        Format::Json | Format::Jsonl | Format::Own(SVG) if size > MAX_SPELLED => Err(format!(
            "{} shows the whole board, so it takes boards up to {MAX_SPELLED} wide, not {size}; \
             use `--format text`",
            format.name()
        )),
        _ => Ok(()),
    }
}

pub(super) fn solution(
    size: usize,
    columns: impl Iterator<Item = usize>,
    format: Format,
    out: &mut Vec<u8>,
) {
    let square = |(row, column)| Square { row, column };
    match format {
        Format::Json | Format::Jsonl => json_rows(size, columns, out),
        Format::Text if is_drawn(size) => grid(size, columns.enumerate().map(square), b".Q", out),
        _ => column_numbers(columns, out),
    }
}

pub(super) fn check(
    board: &Board,
    check: &Check,
    format: Format,
    is_colored: bool,
    out: &mut Vec<u8>,
) {
    let (status, meaning) = match check {
        Check::Valid => ("valid", "this board is a solution"),
        Check::Attacks(_) => ("invalid", "queens attack each other"),
        Check::Completable => ("completable", "this board is partly filled, and can be completed"),
        Check::Uncompletable => {
            ("uncompletable", "this board is partly filled, and cannot be completed")
        }
        Check::Unknown => ("unknown", "the search was stopped"),
    };
    let attacks = match check {
        Check::Attacks(pairs) => pairs.as_slice(),
        _ => &[],
    };
    let named = attacks.iter().take(MAX_ATTACKS_NAMED);
    if matches!(format, Format::Json | Format::Jsonl) {
        let named: Vec<_> = named.map(|pair| pair.map(coordinates)).collect();
        let report = json!({
            "status": status,
            "attacks": named,
            "attack_count": attacks.len(),
            "board": board.rows(),
        });
        return write_line(out, report);
    }
    let mut notes = vec![format!("{status}: {meaning}")];
    for &[first, second] in named {
        let line = match (first.row == second.row, first.column == second.column) {
            (true, _) => "row",
            (_, true) => "column",
            _ => "diagonal",
        };
        let (first, second) = (name(first), name(second));
        notes.push(format!("{first} and {second} share a {line}"));
    }
    if attacks.len() > MAX_ATTACKS_NAMED {
        let more = attacks.len() - MAX_ATTACKS_NAMED;
        notes.push(format!("and {more} more"));
    }
    let scene = Scene { attacks, ..Scene::of(board) };
    show(&scene, &notes, format, is_colored, out);
}

pub(super) fn repair(
    given: &Board,
    most: usize,
    outcome: &Outcome<Repair>,
    format: Format,
    is_colored: bool,
    out: &mut Vec<u8>,
) {
    let repair = outcome.so_far();
    let (moves, board) = match repair {
        Repair::Repaired { moves, board } => (moves.as_slice(), board),
        _ => (&[][..], given),
    };
    let after = match moves.len() {
        1 => "this is the board after the move".into(),
        count => format!("this is the board after {count} moves"),
    };
    let beyond = match most {
        1 => "no one move makes this board a solution".into(),
        _ if most >= given.size() => "no moves make this board a solution".into(),
        _ => format!("no {most} moves or fewer make this board a solution"),
    };
    let (status, meaning, verdict): (_, String, _) = match repair {
        Repair::Valid => ("valid", "this board is a solution".into(), "YES\n"),
        Repair::Repaired { .. } => ("repaired", after, "NO\nYES\n"),
        Repair::Unrepairable => ("unrepairable", beyond, "NO\nNO\n"),
        Repair::Unknown => ("unknown", "the search was stopped".into(), ""),
    };
    let is_optimal = (most > 1 && !moves.is_empty()).then(|| outcome.is_complete());
    match format {
        Format::Text | Format::Own(SVG) => {
            let mut notes = vec![format!("{status}: {meaning}")];
            notes.extend(is_optimal.map(|is_proved| match is_proved {
                true => "proved optimal".into(),
                false => "not proved optimal".into(),
            }));
            for step in moves {
                let (from, to) = (name(step.from), name(step.to));
                notes.push(format!("move {from} to {to}"));
            }
            let is_marked = format != Format::Text || (is_colored && is_drawn(given.size()));
            let attacks = &if is_marked { attacks(given) } else { Vec::new() };
            show(&Scene { board, attacks, moves, marked: &[] }, &notes, format, is_colored, out);
        }
        Format::Json | Format::Jsonl => {
            let moves: Vec<_> = moves
                .iter()
                .map(|step| json!({"from": coordinates(step.from), "to": coordinates(step.to)}))
                .collect();
            let mut report = json!({"status": status, "moves": moves, "board": board.rows()});
            if let Some(is_optimal) = is_optimal {
                report["optimal"] = is_optimal.into();
            }
            write_line(out, report);
        }
        Format::Own(_) => {
            out.extend_from_slice(verdict.as_bytes());
            if !moves.is_empty() {
                grid(board.size(), board.queens().iter().copied(), b"0X", out);
            }
        }
    }
}

/// A board and what is said of it, in `text` or as a picture.
pub(super) fn show(
    scene: &Scene,
    notes: &[String],
    format: Format,
    is_colored: bool,
    out: &mut Vec<u8>,
) {
    if format == Format::Own(SVG) {
        return scene.picture(notes, out);
    }
    for note in notes {
        write_line(out, format_args!("# {note}"));
    }
    match is_colored && is_drawn(scene.board.size()) {
        true => scene.terminal(out),
        false => text(scene.board, out),
    }
}

fn name(square: Square) -> String {
    format!("r{}c{}", square.row + 1, square.column + 1)
}

fn coordinates(square: Square) -> Value {
    json!([square.row + 1, square.column + 1])
}

/// Any board. Only one with a queen in each row can be given as columns.
fn text(board: &Board, out: &mut Vec<u8>) {
    let (size, queens) = (board.size(), board.queens());
    if !is_drawn(size) && queens.iter().map(|queen| queen.row).eq(0..size) {
        column_numbers(queens.iter().map(|queen| queen.column), out);
    } else if size <= MAX_SPELLED {
        grid(size, queens.iter().copied(), b".Q", out);
    }
}

fn grid(size: usize, queens: impl Iterator<Item = Square>, marks: &[u8; 2], out: &mut Vec<u8>) {
    let [empty, queen] = *marks;
    let (start, stride) = (out.len(), size + 1);
    out.resize(start + size * stride, empty);
    let rows = &mut out[start..];
    for row in rows.chunks_exact_mut(stride) {
        row[size] = b'\n';
    }
    for Square { row, column } in queens {
        rows[row * stride + column] = queen;
    }
}

/// Written in place, as a listing has millions of rows and none needs escaping.
fn json_rows(size: usize, columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
    let (start, stride) = (out.len(), size + 3);
    out.extend(iter::repeat_n(b'.', size * stride));
    for (row, column) in out[start..].chunks_exact_mut(stride).zip(columns) {
        row[0] = b',';
        row[1] = b'"';
        row[2 + column] = b'Q';
        row[2 + size] = b'"';
    }
    out[start] = b'[';
    out.push(b']');
}

/// One line of columns from 1. Numbers below 100 take no branch on their length, which would be
/// mispredicted half the time.
fn column_numbers(columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
    for number in columns.map(|column| column + 1) {
        if number < 100 {
            let is_short = usize::from(number < 10);
            let digits = [b'0' + number as u8 / 10, b'0' + number as u8 % 10, b' ', 0];
            let end = out.len() + 3 - is_short;
            out.extend_from_slice(&(u32::from_le_bytes(digits) >> (8 * is_short)).to_le_bytes());
            out.truncate(end);
        } else {
            out.extend_from_slice(number.to_string().as_bytes());
            out.push(b' ');
        }
    }
    out.pop();
    out.push(b'\n');
}
