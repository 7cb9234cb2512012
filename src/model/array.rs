//! Variables arranged in a shape: arrays of any number of dimensions, and grids.

use std::ops::Index;
use std::slice;
use std::sync::Arc;

use crate::engine::IntVar;

/// Variables in any number of dimensions, each indexed from 0. A clone shares them.
///
/// ```
/// use ferz::{Model, all_different};
///
/// let mut model = Model::new();
/// let shift = model.int_array("shift", [4, 7, 2], 0..=9); // by week, day and half of the day
/// model.post(shift[[0, 6, 1]].ne(3));
/// for week in shift.slices(0) {
///     assert_eq!(week.sizes(), [7, 2]);
///     model.post(all_different(&week.slices(1)[0]));
/// }
/// assert_eq!(model.display(shift[[0, 6, 1]].eq(3)), "shift[0,6,1] = 3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    sizes: Vec<usize>,
    /// In reading order. There are as many as the product of the sizes.
    pub(super) vars: Arc<[IntVar]>,
}

impl Array {
    /// A model that is too large makes no variables, and the array is then empty in every dimension.
    pub(super) fn new(mut sizes: Vec<usize>, vars: Vec<IntVar>) -> Self {
        if vars.len() != product(sizes.iter().copied()) {
            sizes.fill(0);
        }
        Self { sizes, vars: vars.into() }
    }

    /// The length of each dimension.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The variables in reading order, in which the last index changes fastest.
    pub fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    /// The variable at one index for each dimension, or `None` if there is no such element.
    pub fn get(&self, indices: &[usize]) -> Option<IntVar> {
        Some(self.vars[self.position(indices)?])
    }

    /// For each index of a dimension, the array of the elements that have that index.
    /// There are none if this array is empty, or has no such dimension.
    pub fn slices(&self, dimension: usize) -> Vec<Self> {
        if dimension >= self.sizes.len() || self.vars.is_empty() {
            return Vec::new();
        }
        let mut sizes = self.sizes.clone();
        let count = sizes.remove(dimension);
        let run_length = product(sizes[dimension..].iter().copied());
        let slice = |index| {
            let runs = self.vars.chunks(run_length).skip(index).step_by(count);
            Self { sizes: sizes.clone(), vars: runs.flatten().copied().collect() }
        };
        (0..count).map(slice).collect()
    }

    fn position(&self, indices: &[usize]) -> Option<usize> {
        if indices.len() != self.sizes.len() || self.vars.is_empty() {
            return None;
        }
        let mut position = 0;
        for (&index, &size) in indices.iter().zip(&self.sizes) {
            if index >= size {
                return None;
            }
            position = position * size + index;
        }
        Some(position)
    }
}

/// It panics if there is no such element, as a slice does. [`Array::get`] does not.
impl<const N: usize> Index<[usize; N]> for Array {
    type Output = IntVar;

    fn index(&self, indices: [usize; N]) -> &IntVar {
        match self.position(&indices) {
            Some(position) => &self.vars[position],
            None => panic!("an array of {:?} has no element {indices:?}", self.sizes),
        }
    }
}

impl<'a> IntoIterator for &'a Array {
    type Item = &'a IntVar;
    type IntoIter = slice::Iter<'a, IntVar>;

    fn into_iter(self) -> Self::IntoIter {
        self.vars.iter()
    }
}

/// Variables in rows and columns, counted from 0 at the top left. A clone shares them.
///
/// Methods that give several cells give them in reading order, and leave out what is off the grid.
///
/// ```
/// use ferz::{Model, Solver, all_different};
///
/// let mut model = Model::new();
/// let grid = model.int_grid("cell", 4, 4, 1..=4);
/// for unit in grid.rows().chain(grid.columns()).chain(grid.blocks(2, 2)) {
///     model.post(all_different(unit));
/// }
/// assert_eq!(Solver::new(&model).count()?.complete()?, 288);
/// assert_eq!(grid.neighbours(0, 0), [grid[(0, 1)], grid[(1, 0)]]);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid(pub(super) Array);

impl Grid {
    /// A grid of the variables or views that `cell` gives for each row and column.
    /// It has no name, unlike that of [`Model::int_grid`](crate::Model::int_grid).
    pub fn from_fn(
        height: usize,
        width: usize,
        mut cell: impl FnMut(usize, usize) -> IntVar,
    ) -> Self {
        let positions = 0..product([height, width]);
        let vars = positions.map(|position| cell(position / width, position % width));
        Self(Array::new(vec![height, width], vars.collect()))
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.0.sizes[0]
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0.sizes[1]
    }

    /// All the cells.
    pub fn vars(&self) -> &[IntVar] {
        &self.0.vars
    }

    /// A cell, or `None` if it is off the grid.
    pub fn get(&self, row: usize, column: usize) -> Option<IntVar> {
        self.0.get(&[row, column])
    }

    /// The cells of one row.
    pub fn row(&self, row: usize) -> Vec<IntVar> {
        self.block(row, 0, 1, self.width())
    }

    /// The cells of one column.
    pub fn column(&self, column: usize) -> Vec<IntVar> {
        self.block(0, column, self.height(), 1)
    }

    /// Each row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Vec<IntVar>> {
        (0..self.height()).map(|row| self.row(row))
    }

    /// Each column, from the left.
    pub fn columns(&self) -> impl Iterator<Item = Vec<IntVar>> {
        (0..self.width()).map(|column| self.column(column))
    }

    /// The cells of the rectangle whose top left cell is at `top` and `left`.
    pub fn block(&self, top: usize, left: usize, height: usize, width: usize) -> Vec<IntVar> {
        let bottom = top.saturating_add(height).min(self.height());
        let right = left.saturating_add(width).min(self.width());
        let mut cells = Vec::new();
        if left < right {
            for row in top..bottom {
                cells.extend_from_slice(&self.vars()[row * self.width()..][left..right]);
            }
        }
        cells
    }

    /// The blocks of one size that tile the grid, as the boxes of a sudoku do.
    pub fn blocks(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<IntVar>> {
        let count = |length: usize, step| if step == 0 { 0 } else { length.div_ceil(step) };
        let (down, across) = (count(self.height(), height), count(self.width(), width));
        (0..down * across).map(move |number| {
            self.block(number / across * height, number % across * width, height, width)
        })
    }

    /// The two diagonals that start in the top corners: the falling one, and then the rising one.
    pub fn diagonals(&self) -> [Vec<IntVar>; 2] {
        let steps = 0..self.height().min(self.width());
        let falling = steps.clone().map(|step| self[(step, step)]);
        let rising = steps.map(|step| self[(step, self.width() - 1 - step)]);
        [falling.collect(), rising.collect()]
    }

    /// The up to four cells that share a side with a cell.
    pub fn neighbours(&self, row: usize, column: usize) -> Vec<IntVar> {
        self.stepped(row, column, &[(-1, 0), (0, -1), (0, 1), (1, 0)])
    }

    /// The up to eight cells that share a side or a corner with a cell.
    pub fn surrounding(&self, row: usize, column: usize) -> Vec<IntVar> {
        let steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        self.stepped(row, column, &steps)
    }

    /// The cells that lie these steps down and to the right of a cell.
    fn stepped(&self, row: usize, column: usize, steps: &[(isize, isize)]) -> Vec<IntVar> {
        let cell = |&(down, right): &(isize, isize)| {
            self.get(row.checked_add_signed(down)?, column.checked_add_signed(right)?)
        };
        steps.iter().filter_map(cell).collect()
    }
}

/// It panics if the cell is off the grid, as a slice does. [`Grid::get`] does not.
impl Index<(usize, usize)> for Grid {
    type Output = IntVar;

    fn index(&self, (row, column): (usize, usize)) -> &IntVar {
        &self.0[[row, column]]
    }
}

impl<'a> IntoIterator for &'a Grid {
    type Item = &'a IntVar;
    type IntoIter = slice::Iter<'a, IntVar>;

    fn into_iter(self) -> Self::IntoIter {
        self.vars().iter()
    }
}

/// The number of elements in an array of these sizes, or `usize::MAX` if it is larger.
pub(super) fn product(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}
