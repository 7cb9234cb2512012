//! Cells in rows and columns, with a title and headings.

use super::cell::Cell;
use crate::puzzle::picture::{Anchor, Color, Picture, Point, breadth, legible};

/// The height of a cell and its least width, in pixels.
const SIDE: f64 = 30.0;

/// The space on each side of a cell's text, and between a row and its heading, in pixels.
const PADDING: f64 = 6.0;

/// The heights of the title and of the headings, in pixels. Each has a line half as high again.
const TITLE_SIZE: f64 = 14.0;
const HEADING_SIZE: f64 = 11.0;

pub(super) struct Table {
    /// It is empty where the table continues a list.
    title: String,
    /// The headings. Without any, there is one row or one column.
    rows: Vec<String>,
    columns: Vec<String>,
    /// In reading order.
    cells: Vec<Cell>,
    cell_width: f64,
}

impl Table {
    pub(super) fn new(title: &str, rows: &[String], columns: &[String], cells: &[Cell]) -> Self {
        Self {
            title: legible(title),
            rows: rows.iter().map(legible).collect(),
            columns: columns.iter().map(legible).collect(),
            cells: cells.to_vec(),
            cell_width: cell_width(columns, cells),
        }
    }

    /// A list, as tables of one row that are at most `width` pixels wide, if one cell is.
    pub(super) fn list(title: &str, headings: &[String], cells: &[Cell], width: f64) -> Vec<Self> {
        let cell_width = cell_width(headings, cells);
        let mut length = ((width / cell_width) as usize).max(1);
        if length > 10 && length < cells.len() {
            length -= length % 10;
        }
        let mut tables = Vec::new();
        for (headings, cells) in headings.chunks(length).zip(cells.chunks(length)) {
            let title = if tables.is_empty() { title } else { "" };
            tables.push(Self { cell_width, ..Self::new(title, &[], headings, cells) });
        }
        tables
    }

    pub(super) fn continues(&self) -> bool {
        self.title.is_empty()
    }

    /// The numbers of rows and columns.
    fn shape(&self) -> (usize, usize) {
        (self.rows.len().max(1), self.columns.len().max(1))
    }

    /// The top left corner of the cells, within the table.
    fn origin(&self) -> Point {
        let widths = self.rows.iter().map(|heading| breadth(heading, HEADING_SIZE) + PADDING);
        let title = if self.continues() { 0.0 } else { 1.5 * TITLE_SIZE };
        let headings = if self.columns.is_empty() { 0.0 } else { 1.5 * HEADING_SIZE };
        (widths.fold(0.0, f64::max).ceil(), (title + headings).ceil())
    }

    pub(super) fn size(&self) -> Point {
        let ((left, top), (rows, columns)) = (self.origin(), self.shape());
        let width = (columns as f64 * self.cell_width).max(breadth(&self.title, TITLE_SIZE));
        (left + width.ceil(), top + rows as f64 * SIDE)
    }

    pub(super) fn draw(&self, picture: &mut Picture, (x, y): Point) {
        let ((left, top), (rows, columns)) = (self.origin(), self.shape());
        let corner = |row: usize, column: usize| {
            (x + left + column as f64 * self.cell_width, y + top + row as f64 * SIDE)
        };
        if !self.continues() {
            let at = (x + left, y + 0.6 * TITLE_SIZE);
            picture.label(at, &self.title, TITLE_SIZE, Anchor::Start, Color::INK);
        }
        for (row, heading) in self.rows.iter().enumerate() {
            let at = (x + left - PADDING, corner(row, 0).1 + SIDE / 2.0);
            picture.label(at, heading, HEADING_SIZE, Anchor::End, Color::MUTED);
        }
        for (column, heading) in self.columns.iter().enumerate() {
            let at = (corner(0, column).0 + self.cell_width / 2.0, y + top - 0.8 * HEADING_SIZE);
            picture.label(at, heading, HEADING_SIZE, Anchor::Middle, Color::MUTED);
        }
        for (number, cell) in self.cells.iter().enumerate() {
            cell.draw(picture, corner(number / columns, number % columns), (self.cell_width, SIDE));
        }
        // The frame is drawn last, so that it lies on top of the rules.
        for (is_frame, width, color) in [(false, 1.0, Color::RULE), (true, 1.5, Color::INK)] {
            for row in (0..=rows).filter(|row| (row % rows == 0) == is_frame) {
                picture.line(corner(row, 0), corner(row, columns), width, color);
            }
            for column in (0..=columns).filter(|column| (column % columns == 0) == is_frame) {
                picture.line(corner(0, column), corner(rows, column), width, color);
            }
        }
    }
}

/// All columns are as wide as the widest value or heading needs.
fn cell_width(headings: &[String], cells: &[Cell]) -> f64 {
    let headings = headings.iter().map(|heading| breadth(&legible(heading), HEADING_SIZE));
    let widest = headings.chain(cells.iter().map(Cell::width)).fold(0.0, f64::max);
    (widest + 2.0 * PADDING).max(SIDE).ceil()
}
