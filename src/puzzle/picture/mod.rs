//! Drawing in SVG. A printer draws one [`Picture`] for each answer, and the command line sets them
//! all on one [`Sheet`].

mod gantt;
mod palette;
mod sheet;

use std::fmt::Display;

use svg::node::element::{Group, Line, Path, Polygon, Rectangle, Text, Title};
use svg::{Document, Node};

pub use self::gantt::Gantt;
pub use self::palette::Color;
pub(crate) use self::sheet::Sheet;

const MARGIN: f64 = 20.0;
const TITLE_SIZE: f64 = 18.0;
const NOTE_SIZE: f64 = 13.0;
const LEADING: f64 = 1.5;

/// A longer title or note is cut short.
const MAX_CHARACTERS: usize = 160;

/// Pixels to the right of, and below, the drawing's top left corner.
pub type Point = (f64, f64);

/// Which part of a label stands at its point.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Anchor {
    /// Its left end.
    Start,
    /// Its middle.
    Middle,
    /// Its right end.
    End,
}

/// Square cells, counted from 0.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    origin: Point,
    side: f64,
}

impl Cells {
    /// Cells that are `side` pixels wide, with their top left corner at `origin`.
    pub const fn new(origin: Point, side: f64) -> Self {
        Self { origin, side }
    }

    /// The width of a cell, in pixels.
    pub fn side(self) -> f64 {
        self.side
    }

    /// The top left corner of a cell.
    pub fn corner(self, row: usize, column: usize) -> Point {
        let (x, y) = self.origin;
        (x + column as f64 * self.side, y + row as f64 * self.side)
    }

    /// The centre of a cell.
    pub fn center(self, row: usize, column: usize) -> Point {
        let (x, y) = self.corner(row, column);
        (x + self.side / 2.0, y + self.side / 2.0)
    }
}

/// A title, a drawing within margins, and notes below. What is drawn later lies on top.
pub struct Picture {
    title: String,
    size: Point,
    drawing: Group,
    notes: Vec<String>,
}

impl Picture {
    /// An empty picture, whose drawing has this width and height.
    pub fn new(title: impl Display, size: Point) -> Self {
        Self { title: legible(title), size, drawing: Group::new(), notes: Vec::new() }
    }

    /// Adds a line of text below the drawing.
    pub fn note(&mut self, note: impl Display) {
        self.notes.push(legible(note));
    }

    /// Fills a rectangle, given its top left corner and its size.
    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, color: Color) {
        let shape = Rectangle::new().set("x", round(x)).set("y", round(y));
        let shape = shape.set("width", round(width)).set("height", round(height));
        self.drawing.append(shape.set("fill", color.0));
    }

    /// Fills a cell.
    pub fn cell(&mut self, grid: Cells, row: usize, column: usize, color: Color) {
        self.rectangle(grid.corner(row, column), (grid.side, grid.side), color);
    }

    /// Rules off rows and columns of cells, with heavy lines around them and around each `block`.
    pub fn rule(&mut self, grid: Cells, cells: (usize, usize), block: (usize, usize)) {
        let (rows, columns) = cells;
        for (is_heavy, width, color) in [(false, 1.0, Color::RULE), (true, 2.0, Color::INK)] {
            let is_due =
                |at: usize, last, step| (at == last || at.is_multiple_of(step)) == is_heavy;
            for row in (0..=rows).filter(|&row| is_due(row, rows, block.0)) {
                self.line(grid.corner(row, 0), grid.corner(row, columns), width, color);
            }
            for at in (0..=columns).filter(|&at| is_due(at, columns, block.1)) {
                self.line(grid.corner(0, at), grid.corner(rows, at), width, color);
            }
        }
    }

    /// Text `size` pixels high, centred on `at` from top to bottom.
    pub fn label(
        &mut self,
        at: Point,
        text: impl Display,
        size: f64,
        anchor: Anchor,
        color: Color,
    ) {
        let label = lettering(at, &legible(text), size, color);
        self.drawing.append(match anchor {
            Anchor::Start => label,
            Anchor::Middle => label.set("text-anchor", "middle"),
            Anchor::End => label.set("text-anchor", "end"),
        });
    }

    /// A straight line with round ends, `width` pixels wide.
    pub fn line(&mut self, from: Point, to: Point, width: f64, color: Color) {
        let line = Line::new().set("x1", round(from.0)).set("y1", round(from.1));
        let line = line.set("x2", round(to.0)).set("y2", round(to.1));
        let line = line.set("stroke-width", round(width));
        self.drawing.append(line.set("stroke", color.0));
    }

    /// An arrow whose tip stops `gap` short of `to`, and whose tail starts as far from `from`.
    pub fn arrow(&mut self, from: Point, to: Point, gap: f64, width: f64, color: Color) {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(f64::EPSILON);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        let at = |back: f64, aside| (to.0 - back * dx - aside * dy, to.1 - back * dy + aside * dx);
        let (neck, wing) = (gap + 3.0 * width, 1.8 * width);
        self.line(at(length - gap, 0.0), at(neck, 0.0), width, color);
        let head = [at(gap, 0.0), at(neck, wing), at(neck, -wing)];
        let points = head.map(|(x, y)| (round(x), round(y))).to_vec();
        let head = Polygon::new().set("points", points);
        self.drawing.append(head.set("fill", color.0));
    }

    /// SVG path data, drawn for a square 100 wide, fitted to a cell. Unlike a glyph, it needs no font.
    pub fn figure(&mut self, grid: Cells, row: usize, column: usize, path: &str, color: Color) {
        let (x, y) = grid.corner(row, column);
        let (x, y, scale) = (round(x), round(y), (grid.side / 100.0) as f32);
        let figure = Path::new().set("d", path).set("fill", color.0);
        let place = format!("translate({x} {y}) scale({scale})");
        self.drawing.append(figure.set("transform", place));
    }

    /// Appends the picture as a document.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        out.extend(self.document().bytes());
    }

    pub(crate) fn document(self) -> String {
        let notes = self.notes.iter().map(|note| breadth(note, NOTE_SIZE));
        let width = notes.fold(breadth(&self.title, TITLE_SIZE).max(self.size.0), f64::max);
        let top = MARGIN + TITLE_SIZE * 1.8;
        let bottom = top + self.size.1;
        let height = bottom + self.notes.len() as f64 * NOTE_SIZE * LEADING + MARGIN;
        let at = (MARGIN, MARGIN + TITLE_SIZE / 2.0);
        let heading = lettering(at, &self.title, TITLE_SIZE, Color::INK);
        let place = format!("translate({MARGIN} {})", top.round());
        let mut page = page(&self.title, (width + 2.0 * MARGIN, height))
            .add(heading.set("font-weight", "bold"))
            .add(self.drawing.set("transform", place));
        for (number, note) in (1..).zip(&self.notes) {
            let at = (MARGIN, bottom + f64::from(number) * NOTE_SIZE * LEADING);
            page.append(lettering(at, note, NOTE_SIZE, Color::MUTED));
        }
        format!("{page}\n")
    }
}

fn page(title: &str, (width, height): Point) -> Document {
    let (width, height) = (width.ceil(), height.ceil());
    let paper = Rectangle::new().set("width", width).set("height", height);
    Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("stroke-linecap", "round")
        .add(Title::new(title))
        .add(paper.set("fill", Color::PAPER.0))
}

/// The baseline is placed by hand, since not every viewer knows `dominant-baseline`.
fn lettering((x, y): Point, text: &str, size: f64, color: Color) -> Text {
    Text::new(text)
        .set("x", round(x))
        .set("y", round(y + 0.35 * size))
        .set("font-size", round(size))
        .set("fill", color.0)
}

/// A generous guess at the width of `text`, as the font is the viewer's.
pub(crate) fn breadth(text: &str, size: f64) -> f64 {
    let ems = |symbol: char| match symbol {
        'A'..='Z' => 0.75,
        _ if symbol.is_ascii() => 0.56,
        _ => 1.0,
    };
    text.chars().map(ems).sum::<f64>() * size
}

/// The width that a title needs even in the broadest of the usual bold fonts.
pub(super) fn title_breadth(title: &str) -> f64 {
    1.1 * breadth(&legible(title), TITLE_SIZE)
}

fn round(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0
}

/// One line of bounded length, without what XML forbids or a terminal would obey. It suits
/// input that a message quotes. A [`Picture`] passes all its text through it, and also escapes markup.
pub fn legible(text: impl Display) -> String {
    let text = text.to_string();
    let mut symbols = text.chars().map(|symbol| match symbol {
        _ if symbol.is_whitespace() => ' ',
        _ if symbol.is_control() => char::REPLACEMENT_CHARACTER,
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    });
    let mut line: String = symbols.by_ref().take(MAX_CHARACTERS).collect();
    line.extend(symbols.next().map(|_| '…'));
    line
}
