//! All the pictures of a run, side by side in one document.

use std::io::{self, Write};

use svg::Node;
use svg::node::Blob;
use svg::node::element::Group;
use svg::parser::Event;

use super::{Color, LEADING, MARGIN, NOTE_SIZE, Point, breadth, legible, lettering, page};

const MAX_PICTURES: usize = 100;

/// Users' text is escaped, so this can only be the end of a picture.
const END: &str = "</svg>\n";

/// Takes what the printers write: whole pictures, and lines of text, which are set at the foot.
#[derive(Default)]
pub(crate) struct Sheet {
    pictures: Vec<String>,
    footer: Vec<String>,
}

impl Write for Sheet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in String::from_utf8_lossy(bytes).split_inclusive(END) {
            let (lines, picture) = part.split_at(part.find("<svg").unwrap_or(part.len()));
            if !picture.is_empty() && self.pictures.len() == MAX_PICTURES {
                return Err(io::Error::other(format!(
                    "an SVG document holds up to {MAX_PICTURES} pictures; \
                     use `--limit`, fewer instances or another format"
                )));
            }
            let lines = lines.lines().filter(|line| !line.is_empty());
            self.footer.extend(lines.map(legible));
            if !picture.is_empty() {
                self.pictures.push(picture.into());
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sheet {
    pub(crate) fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    /// The document, with a `warning` at its foot if it is not the whole answer.
    pub(crate) fn finish(mut self, warning: Option<&str>) -> String {
        self.footer.dedup();
        let footer = self.footer.iter().map(|line| (&**line, Color::MUTED));
        let footer: Vec<_> = footer.chain(warning.map(|line| (line, Color::FAULT))).collect();
        if let ([picture], []) = (&self.pictures[..], &footer[..]) {
            return picture.clone();
        }
        let across = (self.pictures.len() as f64).sqrt().ceil().max(1.0) as usize;
        let (mut body, mut width, mut y) = (Group::new(), 0.0_f64, 0.0);
        for row in self.pictures.chunks(across) {
            let (mut x, mut height) = (0.0, 0.0_f64);
            for picture in row {
                let place = Group::new().set("transform", format!("translate({x} {y})"));
                body.append(place.add(Blob::new(picture.trim_end())));
                let size = size(picture).unwrap_or_default();
                (x, height) = (x + size.0, height.max(size.1));
            }
            (width, y) = (width.max(x), y + height);
        }
        y = y.max(MARGIN);
        for (line, color) in footer {
            body.append(lettering((MARGIN, y), line, NOTE_SIZE, color));
            width = width.max(breadth(line, NOTE_SIZE) + 2.0 * MARGIN);
            y += NOTE_SIZE * LEADING;
        }
        let title = format!("{} picture(s)", self.pictures.len());
        format!("{}\n", page(&title, (width, y)).add(body))
    }
}

fn size(picture: &str) -> Option<Point> {
    let Event::Tag(_, _, attributes) = svg::read(picture).ok()?.next()? else {
        return None;
    };
    let pixels = |name| attributes.get(name)?.parse().ok();
    pixels("width").zip(pixels("height"))
}
