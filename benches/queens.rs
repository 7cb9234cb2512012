//! N-queens on ferz, beside a hand-written bitboard program: `cargo bench --bench queens`.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use ferz::problems::queens::Queens;
use ferz::{Kernel, Options, Solver, ValueOrder, VarOrder};

/// What the queens above leave of a row, one bit a square.
#[derive(Clone, Copy)]
struct Row {
    free_columns: u32,
    left: u32,
    right: u32,
}

impl Row {
    fn first(size: usize) -> Self {
        Self { free_columns: (1 << size) - 1, left: 0, right: 0 }
    }

    fn free(self) -> u32 {
        self.free_columns & !(self.left | self.right)
    }

    fn after(self, queen: u32) -> Self {
        Self {
            free_columns: self.free_columns ^ queen,
            left: (self.left | queen) << 1,
            right: (self.right | queen) >> 1,
        }
    }

    /// Sums `rest` over the rows that can follow.
    #[inline(always)]
    fn sum(self, rest: impl Fn(Self) -> u64) -> u64 {
        let (mut free, mut total) = (self.free(), 0);
        while free != 0 {
            total += rest(self.after(free & free.wrapping_neg()));
            free &= free - 1;
        }
        total
    }

    #[inline(always)]
    fn sum_two(self, rest: impl Fn(Self) -> u64 + Copy) -> u64 {
        self.sum(|row| row.sum(rest))
    }

    /// The last ten rows are nested loops, which matches what a C compiler makes of the recursion.
    fn completions(self, rows: usize) -> u64 {
        let last_four = |row: Self| row.sum_two(|row| row.sum(|row| u64::from(row.free() != 0)));
        match rows {
            0 => 1,
            10 => self.sum_two(|row| row.sum_two(|row| row.sum_two(last_four))),
            _ => self.sum(|row| row.completions(rows - 1)),
        }
    }

    /// Passes each completion of `columns` to `found`, in lexicographic order.
    fn list(self, columns: &mut [u32], row: usize, found: &mut impl FnMut(&[u32])) {
        if self.free_columns == 0 {
            return found(columns);
        }
        let mut free = self.free();
        while free != 0 {
            columns[row] = free.trailing_zeros();
            self.after(free & free.wrapping_neg()).list(columns, row + 1, found);
            free &= free - 1;
        }
    }
}

/// Counts with the first queen in the left half, and doubles that.
fn bitboard_count(size: usize) -> u128 {
    let from = |column: usize| Row::first(size).after(1 << column).completions(size - 1);
    let middle = if size % 2 == 1 { from(size / 2) } else { 0 };
    u128::from(2 * (0..size / 2).map(from).sum::<u64>() + middle)
}

fn bitboard_list(size: usize) -> u128 {
    let mut listed = 0;
    Row::first(size).list(&mut vec![0; size], 0, &mut |columns| {
        black_box(columns);
        listed += 1;
    });
    listed
}

fn count(size: usize, options: Options) -> u128 {
    let queens = Queens::new(size);
    let outcome = Solver::new(queens.model()).options(options).count();
    outcome.and_then(|count| count.complete()).expect("no limit is set")
}

fn ferz_count(size: usize) -> u128 {
    count(size, Options::new())
}

fn plain_count(size: usize) -> u128 {
    count(size, Options::new().symmetry(false))
}

fn general_count(size: usize) -> u128 {
    let options = Options::new().kernel(Kernel::General).symmetry(false);
    count(size, options.var_order(VarOrder::Dom).value_order(ValueOrder::Min))
}

fn ferz_list(size: usize) -> u128 {
    let queens = Queens::new(size);
    let solutions = Solver::new(queens.model()).solutions().expect("the model is valid");
    solutions.map(black_box).count() as u128
}

/// Times two programs at each size, and checks that they agree on the number of solutions.
fn compare(
    criterion: &mut Criterion,
    job: &str,
    sizes: &[usize],
    programs: [fn(usize) -> u128; 2],
) {
    let mut group = criterion.benchmark_group(job);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for &size in sizes {
        let mut answers = Vec::new();
        for (name, program) in ["ferz", "bitboard"].into_iter().zip(programs) {
            group.bench_function(BenchmarkId::new(name, size), |bencher| {
                let mut answer = 0;
                bencher.iter(|| answer = program(black_box(size)));
                answers.push(answer);
            });
        }
        assert!(answers.windows(2).all(|pair| pair[0] == pair[1]), "{job} {size}: {answers:?}");
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    compare(&mut criterion, "count", &[14, 15, 16], [ferz_count, bitboard_count]);
    compare(&mut criterion, "no-symmetry", &[16], [plain_count, bitboard_count]);
    compare(&mut criterion, "list", &[12, 14], [ferz_list, bitboard_list]);
    compare(&mut criterion, "general-count", &[11, 13], [general_count, bitboard_count]);
    criterion.final_summary();
}
