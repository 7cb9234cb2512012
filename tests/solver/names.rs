//! Names, grids and arrays.

use ferz::{Datum, Entry, Error, Grid, IndexSet, IntVar, Literal, Model, Solver};

#[test]
fn a_grid_gives_the_cells_that_coordinates_define() {
    for (height, width) in [(0, 3), (3, 0), (1, 1), (1, 4), (4, 5)] {
        let grid = Model::new().int_grid("cell", height, width, 0..=1);
        let select = |is_wanted: &dyn Fn(usize, usize) -> bool| -> Vec<IntVar> {
            let numbers = (0..height * width).filter(|at| is_wanted(at / width, at % width));
            numbers.map(|number| grid.vars()[number]).collect()
        };
        assert_eq!((grid.rows().count(), grid.columns().count()), (height, width));
        for (row, column) in (0..7).flat_map(|row| (0..7).map(move |column| (row, column))) {
            assert_eq!(grid.row(row), select(&|r, _| r == row));
            assert_eq!(grid.column(column), select(&|_, c| c == column));
            let cell = select(&|r, c| (r, c) == (row, column));
            assert_eq!(grid.get(row, column), cell.first().copied());
            let beside = select(&|r, c| r.abs_diff(row) + c.abs_diff(column) == 1);
            assert_eq!(grid.neighbours(row, column), beside);
            let around = select(&|r, c| r.abs_diff(row).max(c.abs_diff(column)) == 1);
            assert_eq!(grid.surrounding(row, column), around);
        }
        let across = width.div_ceil(2);
        let blocks = (0..height.div_ceil(3) * across)
            .map(|block| select(&|r, c| r / 3 * across + c / 2 == block));
        assert!(grid.blocks(3, 2).eq(blocks));
        assert_eq!(grid.blocks(0, 1).count(), 0);
        let diagonals = [select(&|r, c| r == c), select(&|r, c| r + c + 1 == width)];
        assert_eq!(grid.diagonals(), diagonals);
    }
}

#[test]
fn a_slice_fixes_one_index() {
    let mut model = Model::new();
    let cube = model.int_array("cube", [2, 3, 4], 0..=1);
    assert_eq!(cube.slices(0)[1][[2, 3]], cube[[1, 2, 3]]);
    assert_eq!(cube.slices(1)[2][[1, 0]], cube[[1, 2, 0]]);
    assert_eq!(cube.slices(2)[3][[0, 1]], cube[[0, 1, 3]]);
    assert_eq!(model.display_var(cube[[1, 0, 3]]), "cube[1,0,3]");
    assert_eq!((cube.get(&[0, 3, 0]), cube.get(&[0, 0]), cube.slices(3).len()), (None, None, 0));
}

#[test]
fn a_literal_is_shown_on_the_view_that_has_the_name() {
    let mut model = Model::new();
    let [x, y] = [(); 2].map(|()| model.int_var(0..=9));
    model.name(10 - x, "rest");
    model.declare(Entry::list("queens", "row", [y]).ordinals());
    let grid = Grid::from_fn(2, 3, |_, _| model.bool_var());
    model.declare(Entry::cells("grid", &grid).booleans());
    assert_eq!(model.display(x.le(3)), "rest >= 7");
    assert_eq!(model.display((-x).le(-3)), "rest <= 7");
    assert_eq!(model.display_var(x - 11), "-rest - 1");
    assert_eq!(model.display(y.ne(0)), "row 1 != 1");
    assert_eq!(model.display(grid[(1, 2)].eq(1)), "r2c3 = true");
    assert_eq!(model.display(!Literal::from(grid[(0, 0)])), "r1c1 = false");
    assert_eq!(model.display(Model::new().bool_var().eq(1)), "x0 = 1");
}

#[test]
fn values_have_the_shape_of_their_entry() {
    let mut model = Model::new();
    let vars: Vec<_> = (1..=6).map(|value| model.constant(value)).collect();
    let dimensions = [IndexSet::from(-1..1), IndexSet::labels(["a", "b", "c"])];
    model.declare(Entry::array("m", dimensions, vars).labels(2, ["two", "three"]));
    let solution = Solver::new(&model).solve().unwrap().complete().unwrap().unwrap();
    let schema = model.schema();
    assert_eq!(schema.values(&solution).unwrap().to_string(), "(m: [[1, two, three], [4, 5, 6]])");
    assert_eq!(schema.name(2).as_deref(), Some("m[-1,c]"));
    assert_eq!(schema.value(5, 3), Some(Datum::Label("three".into())));
    assert_eq!((schema.name(6), schema.var(6)), (None, None));
    let foreign = Solver::new(&Model::new()).solve().unwrap().complete().unwrap().unwrap();
    assert_eq!(schema.values(&foreign), None);
}

#[test]
fn a_malformed_name_is_an_error() {
    let error = |mistake: &dyn Fn(&mut Model, IntVar)| {
        let mut model = Model::new();
        let x = model.bool_var();
        model.name(x, "x");
        mistake(&mut model, x);
        Solver::new(&model).solve().unwrap_err()
    };
    assert_eq!(error(&|model, x| model.name(x, "x")).to_string(), "the name `x` is given twice");
    let short = error(&|model, x| model.declare(Entry::array("a", [1..=3], [x, x])));
    assert_eq!(short.to_string(), "`a` has 3 elements, but is given 2 variables");
    let huge = error(&|model, _| drop(model.int_grid("g", usize::MAX, 2, 0..=1)));
    assert!(matches!(huge, Error::TooLarge(_)));
    let foreign = error(&|model, _| model.name(Model::new().bool_var(), "y"));
    assert!(foreign.to_string().contains("another model"));
}
