//! The picture that any schema gets: a titled table for each entry, set side by side in rows.

mod cell;
mod table;

pub(super) use self::cell::Cell;
use self::table::Table;
use super::picture::{Gantt, Picture, legible};
use super::question::Verb;
use super::scene::Scene;
use super::tasks;
use crate::model::schema::layout::{Layout, Part, indices};

/// The most cells in one picture.
const MAX_CELLS: usize = 10_000;

/// The width, in pixels, at which a row of tables or a long list is broken.
const PAGE_WIDTH: f64 = 960.0;

/// The space between tables, in pixels.
const GAP: f64 = 22.0;

pub(super) fn picture(scene: &Scene<'_>) -> Picture {
    let mut parts = Vec::new();
    for part in scene.schema.parts() {
        gather(part, &mut parts);
    }
    // Blank grids help only beside values, and a new puzzle is only its givens.
    let has_values = |part: &Part<'_>| part.range().any(|at| scene.shown(at).is_some());
    if scene.verb() == Verb::Generate || !parts.iter().any(has_values) {
        parts.retain(has_values);
    }
    parts.sort_by_key(|part| std::cmp::Reverse(rank(part)));

    let (mut tables, mut left_out, mut room) = (Vec::new(), Vec::new(), MAX_CELLS);
    for part in &parts {
        match room.checked_sub(cell_count(part)) {
            Some(rest) => {
                room = rest;
                tables.extend(tables_of(scene, part).into_iter().map(|table| (rank(part), table)));
            }
            None => left_out.push(part.name.as_str()),
        }
    }
    let mut picture = arrange(scene, &tables);
    if !left_out.is_empty() {
        let names = legible(left_out.join(", "));
        picture.note(format_args!("A picture holds {MAX_CELLS} cells, so it leaves out {names}"));
    }
    picture
}

/// Collects what has variables to draw. Each field of a record stands by itself.
fn gather<'a>(part: Part<'a>, parts: &mut Vec<Part<'a>>) {
    if let Layout::Record(_) = part.layout {
        for field in part.children() {
            gather(field, parts);
        }
    } else if part.layout.width() > 0 {
        parts.push(part);
    }
}

/// 2 for grids, 1 for lists and 0 for single values.
fn rank(part: &Part<'_>) -> usize {
    match part.layout {
        Layout::Array(array) => array.dimensions.len().min(2),
        _ => 0,
    }
}

/// The fields of each element, if this is a list of records.
fn fields<'a>(part: &Part<'a>) -> Option<&'a [(String, Layout)]> {
    match part.layout {
        Layout::Array(array) if array.dimensions.len() == 1 => match part.child(0).layout {
            Layout::Record(fields) => Some(fields),
            _ => None,
        },
        _ => None,
    }
}

fn cell_count(part: &Part<'_>) -> usize {
    match part.layout {
        Layout::Array(array) => array.len().saturating_mul(fields(part).map_or(1, <[_]>::len)),
        _ => 1,
    }
}

fn tables_of(scene: &Scene<'_>, part: &Part<'_>) -> Vec<Table> {
    let name = &part.name;
    let cells_of = |part: &Part<'_>| -> Vec<_> {
        part.children().map(|child| Cell::new(scene, &child)).collect()
    };
    let array = match part.layout {
        Layout::Array(array) if !array.dimensions.is_empty() => array,
        _ => return vec![Table::new(name, &[], &[], &[Cell::new(scene, part).spelled()])],
    };
    let headings = |number: usize| -> Vec<_> {
        let dimension = &array.dimensions[number];
        (0..dimension.len()).map(|position| dimension.word(position)).collect()
    };
    if let Some(fields) = fields(part) {
        let columns: Vec<_> = fields.iter().map(|(field, _)| field.clone()).collect();
        let cells: Vec<_> = part.children().flat_map(|record| cells_of(&record)).collect();
        return vec![Table::new(name, &headings(0), &columns, &cells)];
    }
    let cells = cells_of(part);
    let Some(outer) = array.dimensions.len().checked_sub(2) else {
        return Table::list(name, &headings(0), &cells, PAGE_WIDTH);
    };
    // The last two dimensions make a grid, for each choice of the indices before them.
    let (rows, columns) = (headings(outer), headings(outer + 1));
    let slice = |(number, cells)| {
        let title = match outer {
            0 => name.clone(),
            _ => format!("{name}[{},..,..]", indices(&array.dimensions[..outer], number).join(",")),
        };
        Table::new(&title, &rows, &columns, cells)
    };
    cells.chunks(rows.len() * columns.len()).enumerate().map(slice).collect()
}

/// Sets tables in rows, below any chart. Grids, lists and single values each start a new row, and a broken list has its rows to itself.
fn arrange(scene: &Scene<'_>, tables: &[(usize, Table)]) -> Picture {
    let chart = tasks::chart(scene).filter(|_| scene.verb() != Verb::Generate);
    let (mut width, mut bottom) = chart.as_ref().map_or((0.0, 0.0), Gantt::size);
    let (mut corners, mut x, mut y, mut last_rank) = (Vec::new(), 0.0, bottom, 0);
    for (rank, table) in tables {
        let size = table.size();
        if x > 0.0 && (x + size.0 > PAGE_WIDTH || *rank != last_rank || table.continues()) {
            (x, y) = (0.0, bottom + if table.continues() { GAP / 4.0 } else { GAP / 2.0 });
        }
        corners.push((x, y));
        (width, bottom) = (width.max(x + size.0), bottom.max(y + size.1));
        (x, last_rank) = (if table.continues() { PAGE_WIDTH } else { x + size.0 + GAP }, *rank);
    }
    let mut picture = scene.picture((width, bottom));
    chart.iter().for_each(|chart| chart.draw(&mut picture, (0.0, 0.0)));
    for ((_, table), corner) in tables.iter().zip(corners) {
        table.draw(&mut picture, corner);
    }
    picture
}

#[cfg(test)]
mod tests {
    use crate::model::schema::layout::Layout;
    use crate::model::schema::values::ValueType;
    use crate::puzzle::{Given, Instance, Marks, Scene, Verb};
    use crate::{Entry, IndexSet, Model};

    struct Bare(Model);

    impl Instance for Bare {
        fn model(&self) -> &Model {
            &self.0
        }
    }

    /// The text in the picture of one entry `x`, whose variables are given as 10, 11, …, but for the last.
    fn texts(layout: Layout) -> String {
        let mut model = Model::new();
        let vars = model.int_vars(layout.width(), 0..=99);
        let added: Vec<_> = (0..vars.len() - 1).map(|at| Given::new(at, 10 + at as i64)).collect();
        model.declare(Entry::new("x".into(), layout, vars.into()));
        let (instance, marks) = (Bare(model), Marks { added: &added, ..Marks::default() });
        let svg = Scene::new(&instance, Verb::Check, marks, &[], &[]).grids().document();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text")).skip(1);
        Vec::from_iter(texts.map(|node| node.text().unwrap().trim())).join(" ")
    }

    /// The installed MiniZinc may be too old to have records.
    #[test]
    fn a_record_is_its_fields_and_a_list_of_them_is_a_table() {
        let field = |name: &str| (name.into(), Layout::Single(ValueType::Integer));
        let record = Layout::Record(vec![field("from"), field("to")]);
        let array = |dimensions| Layout::array(dimensions, vec![record.clone(); 2]);
        let (one, two) = (IndexSet::counting(1, 1), IndexSet::labels(["a", "b"]));
        assert_eq!(texts(record.clone()), "x.from 10 x.to");
        assert_eq!(texts(array(vec![two.clone()])), "x a b from to 10 11 12");
        assert_eq!(texts(array(vec![one, two])), "x 1 a b (from: 10, to: 11) (from: 12, to: _)");
    }
}
