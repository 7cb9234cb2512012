//! Compact-table (Demeulenaere and others, 2016): the possible rows are a reversible sparse bitset.

use std::ops::Range;

use smallvec::SmallVec;

use crate::engine::{
    Context, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Reversible, Setup, Status,
};

/// Some rows among the 64 of one word.
#[derive(Clone, Copy)]
struct Chunk {
    word: usize,
    bits: u64,
}

struct Value {
    value: i64,
    /// Its rows, in [`Rows::chunks`]. A common value has a chunk for every word, to be indexed
    /// directly; a rare one omits the empty chunks, so that memory is linear in the table.
    chunks: Range<usize>,
    /// The chunk in which a possible row was last found.
    residue: Chunk,
}

struct Column {
    var: IntVar,
    /// A sparse set: the first `size` were in the domain at the end of the last run.
    values: Vec<Value>,
    size: Reversible,
    /// Whether only its bounds are pruned. While learning, each hole is a change to log and explain.
    is_coarse: bool,
}

struct Rows {
    words: Vec<Reversible>,
    /// A sparse set: the first `live` are the words that are not 0.
    order: Vec<usize>,
    live: Reversible,
    chunks: Vec<Chunk>,
    mask: Vec<u64>,
}

struct Compact {
    columns: Vec<Column>,
    rows: Rows,
}

/// Takes each variable with its position in a row. The rows must lie within the domains.
pub fn post(vars: &[(usize, IntVar)], rows: &[&[i64]], setup: &mut Setup) -> Result<(), Fail> {
    let words = rows.len().div_ceil(64);
    let (mut columns, mut chunks) = (Vec::new(), Vec::new());
    for &(position, var) in vars {
        let mut cells: Vec<(i64, usize)> = rows.iter().map(|row| row[position]).zip(0..).collect();
        cells.sort_by_key(|cell| cell.0);
        let values: Vec<Value> = cells
            .chunk_by(|a, b| a.0 == b.0)
            .map(|cells| Value::new(cells, words, &mut chunks))
            .collect();
        let runs: Vec<_> = values.iter().map(|v| (v.value, v.value)).collect();
        setup.keep_runs(var, &runs)?;
        let size = setup.reversible(values.len() as i64);
        let is_coarse = setup.learns && values.len() > setup.tuning.propagators.exact_column;
        columns.push(Column { var, values, size, is_coarse });
    }
    if columns.len() < 2 {
        return Ok(());
    }
    let full = |rows: &[_]| (u64::MAX >> (64 - rows.len())) as i64;
    let rows = Rows {
        words: (rows.chunks(64).map(|rows| setup.reversible(full(rows)))).collect(),
        order: (0..words).collect(),
        live: setup.reversible(words as i64),
        chunks,
        mask: vec![0; words],
    };
    let cells = u32::try_from(rows.chunks.len()).unwrap_or(u32::MAX);
    setup
        .add(Compact { columns, rows }, Priority::Medium)
        .on(Event::Domain, vars.iter().map(|&(_, var)| var))
        .costs(64 + cells / 2, 0, cells / 4);
    Ok(())
}

impl Value {
    /// Takes one value with each of its rows, in increasing order.
    fn new(cells: &[(i64, usize)], words: usize, chunks: &mut Vec<Chunk>) -> Self {
        let start = chunks.len();
        let filled = || {
            cells.chunk_by(|a, b| a.1 / 64 == b.1 / 64).map(|cells| Chunk {
                word: cells[0].1 / 64,
                bits: cells.iter().map(|cell| 1 << (cell.1 % 64)).sum(),
            })
        };
        if 4 * filled().count() < words {
            chunks.extend(filled());
        } else {
            chunks.extend((0..words).map(|word| Chunk { word, bits: 0 }));
            filled().for_each(|chunk| chunks[start + chunk.word] = chunk);
        }
        Self { value: cells[0].0, chunks: start..chunks.len(), residue: chunks[start] }
    }
}

impl Rows {
    #[inline]
    fn of(&self, value: &Value) -> &[Chunk] {
        &self.chunks[value.chunks.clone()]
    }

    /// Every row, by the values of any column.
    fn all(&self, column: &Column) -> SmallVec<[u64; 8]> {
        let mut all = SmallVec::from_elem(0, self.words.len());
        let chunks = column.values.iter().flat_map(|value| self.of(value));
        chunks.for_each(|chunk| all[chunk.word] |= chunk.bits);
        all
    }

    /// Keeps only the rows with one of `values`, or only the others.
    fn filter(&mut self, values: &[Value], keep: bool, context: &mut Context) -> Result<(), Fail> {
        let mut live = context.get(self.live) as usize;
        let order = &self.order[..live];
        order.iter().for_each(|&word| self.mask[word] = 0);
        for value in values {
            let chunks = &self.chunks[value.chunks.clone()];
            if chunks.len() == self.words.len() {
                (order.iter()).for_each(|&word| self.mask[word] |= chunks[word].bits);
            } else {
                (chunks.iter()).for_each(|chunk| self.mask[chunk.word] |= chunk.bits);
            }
        }
        for at in (0..live).rev() {
            let word = self.order[at];
            let (old, mask) = (context.get(self.words[word]), self.mask[word] as i64);
            let new = old & if keep { mask } else { !mask };
            if new != old {
                context.set(self.words[word], new);
                if new == 0 {
                    live -= 1;
                    self.order.swap(at, live);
                }
            }
        }
        context.set(self.live, live as i64);
        if live == 0 { Err(Fail) } else { Ok(()) }
    }

    /// Whether a possible row has the value.
    #[inline]
    fn supports(&self, value: &mut Value, context: &Context) -> bool {
        let is_possible =
            |chunk: &Chunk| context.get(self.words[chunk.word]) as u64 & chunk.bits != 0;
        if is_possible(&value.residue) {
            return true;
        }
        let chunks = self.of(value);
        let found = if chunks.len() == self.words.len() {
            let order = &self.order[..context.get(self.live) as usize];
            order.iter().map(|&word| chunks[word]).find(is_possible)
        } else {
            chunks.iter().copied().find(is_possible)
        };
        found.map(|chunk| value.residue = chunk).is_some()
    }
}

/// Moves the values that `keep` accepts to the front, and counts them.
#[inline]
fn partition(values: &mut [Value], mut keep: impl FnMut(&mut Value) -> bool) -> usize {
    let mut size = values.len();
    for at in (0..size).rev() {
        if !keep(&mut values[at]) {
            size -= 1;
            values.swap(at, size);
        }
    }
    size
}

impl Propagator for Compact {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (mut changed, mut last_changed) = (0, 0);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let values = &mut column.values[..context.get(column.size) as usize];
            if values.len() as u64 == context.size(column.var) && !column.is_coarse {
                continue;
            }
            let size = partition(values, |value| context.contains(column.var, value.value));
            if size == values.len() {
                continue;
            }
            context.set(column.size, size as i64);
            let (kept, lost) = values.split_at(size);
            let keep = kept.len() <= lost.len();
            (self.rows).filter(if keep { kept } else { lost }, keep, context)?;
            (changed, last_changed) = (changed + 1, index);
        }
        let mut open = 0;
        for (index, column) in self.columns.iter_mut().enumerate() {
            let mut size = context.get(column.size) as usize;
            // A column's own changes take no row from the values that it keeps.
            if size > 1 && changed > usize::from(index == last_changed) {
                let values = &mut column.values[..size];
                size = partition(values, |value| self.rows.supports(value, context));
                if size < values.len() {
                    context.set(column.size, size as i64);
                    if size == 1 {
                        context.fix(column.var, values[0].value)?;
                    } else if !column.is_coarse {
                        for lost in &values[size..] {
                            context.remove(column.var, lost.value)?;
                        }
                    }
                }
            }
            if column.is_coarse {
                let values = column.values[..size].iter().map(|it| it.value);
                context.set_min(column.var, values.clone().min().ok_or(Fail)?)?;
                context.set_max(column.var, values.max().ok_or(Fail)?)?;
                // Values between its bounds may have no row, so it counts twice: alone, it entails nothing.
                open += usize::from(size > 1);
            }
            open += usize::from(size > 1);
        }
        Ok(if open > 1 { Status::Fixpoint } else { Status::Entailed })
    }

    /// Cites the lost values that rule out rows, less those whose rows are ruled out by later ones too.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (mut lost, mut left) = (self.lost_values(reason), self.rows.all(&self.columns[0]));
        // Each value that is the first to rule out some rows, with those.
        let mut firsts = SmallVec::<[(usize, Chunk); 32]>::new();
        lost.sort_by_key(|lost| lost.rank);
        for (at, lost) in lost.iter().enumerate() {
            for chunk in self.rows.of(lost.value) {
                let bits = left[chunk.word] & chunk.bits;
                left[chunk.word] ^= bits;
                if bits != 0 && lost.rank > Rank::Free {
                    firsts.push((at, Chunk { bits, ..*chunk }));
                }
            }
        }
        let mut covered = left;
        for own in firsts.chunk_by(|a, b| a.0 == b.0).rev() {
            if own.iter().any(|(_, chunk)| chunk.bits & !covered[chunk.word] != 0) {
                let Lost { value, literal, .. } = lost[own[0].0];
                self.rows.of(value).iter().for_each(|chunk| covered[chunk.word] |= chunk.bits);
                reason.add(literal);
            }
        }
    }
}

/// A value that a variable had lost at the time of a reason, and what to cite for that.
struct Lost<'a> {
    value: &'a Value,
    literal: Literal,
    rank: Rank,
}

/// Which lost values a reason prefers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It costs no citing.
    Free,
    Focus,
    Fixed,
    Open,
}

impl Compact {
    fn lost_values(&self, reason: &Reason<'_>) -> SmallVec<[Lost<'_>; 16]> {
        let mut lost = SmallVec::new();
        for &Column { var, ref values, is_coarse, .. } in &self.columns {
            let (min, max, is_focus) = (reason.min(var), reason.max(var), reason.is_focus(var));
            let (free_min, free_max) = (reason.free_min(var), -reason.free_min(-var));
            let has_holes = is_focus || max - min > 1;
            let cited_rank = match (is_focus, min == max) {
                (true, _) => Rank::Focus,
                (false, true) => Rank::Fixed,
                (false, false) => Rank::Open,
            };
            for entry in values {
                let value = entry.value;
                if (min..=max).contains(&value) && (!has_holes || reason.contains(var, value)) {
                    continue;
                }
                let is_inside = !is_coarse && free_min < value && value < free_max;
                let is_free = value < free_min
                    || value > free_max
                    || is_inside && reason.is_free(var.ne(value));
                let rank = if is_free { Rank::Free } else { cited_rank };
                let literal = match value {
                    _ if min == max => var.eq(min),
                    _ if is_coarse && value < min => var.gt(value),
                    _ if is_coarse && value > max => var.lt(value),
                    _ => var.ne(value),
                };
                lost.push(Lost { value: entry, literal, rank });
            }
        }
        lost
    }
}
