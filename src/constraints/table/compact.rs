//! Compact-table (Demeulenaere and others, 2016): the possible rows are a reversible sparse bitset.

use std::ops::Range;

use smallvec::SmallVec;

use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible, Setup, Status,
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
        let chunks = &self.chunks[value.chunks.clone()];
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

    /// Cites what rules out rows, column by column, until none is left.
    fn explain(&self, reason: &mut Reason<'_>) {
        // The focus goes first, and then the variables that are fixed.
        let mut columns = SmallVec::<[(u8, &Column, i64, i64); 16]>::new();
        for column in &self.columns {
            let (min, max) = (reason.min(column.var), reason.max(column.var));
            let rank = u8::from(!reason.is_focus(column.var)) << usize::from(min != max);
            columns.insert(
                columns.partition_point(|&(other, ..)| other <= rank),
                (rank, column, min, max),
            );
        }
        let chunks = |value: &Value| &self.rows.chunks[value.chunks.clone()];
        let mut left = SmallVec::<[u64; 8]>::from_elem(0, self.rows.words.len());
        self.columns[0]
            .values
            .iter()
            .flat_map(chunks)
            .for_each(|chunk| left[chunk.word] |= chunk.bits);
        let mut rule_out = |value: &Value| {
            chunks(value).iter().fold(false, |is_new, chunk| {
                let old = left[chunk.word];
                left[chunk.word] &= !chunk.bits;
                is_new | (left[chunk.word] != old)
            })
        };
        for &(_, &Column { var, ref values, is_coarse, .. }, ..) in &columns {
            let (min, max) = (reason.free_min(var), -reason.free_min(-var));
            let is_free = |value| {
                value < min
                    || value > max
                    || !is_coarse && min < value && value < max && reason.is_free(var.ne(value))
            };
            values.iter().filter(|it| is_free(it.value)).for_each(|it| _ = rule_out(it));
        }
        for (_, &Column { var, ref values, is_coarse, .. }, min, max) in columns {
            let (mut below, mut above) = (None, None);
            for (it, value) in values.iter().map(|it| (it, it.value)) {
                let is_kept = (min..=max).contains(&value)
                    && (max - min < 2 && !reason.is_focus(var) || reason.contains(var, value));
                if is_kept || !rule_out(it) {
                } else if min == max {
                    reason.add(var.eq(min));
                } else if is_coarse && value < min {
                    below = below.max(Some(value));
                } else if is_coarse && value > max {
                    above = above.max(Some(-value));
                } else {
                    reason.add(var.ne(value));
                }
            }
            reason.add_each(below.map(|value| var.gt(value)));
            reason.add_each(above.map(|value| (-var).gt(value)));
        }
    }
}
