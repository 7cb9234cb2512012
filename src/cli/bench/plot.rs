//! Plots of a benchmark in SVG: effort against size, and time against instances finished.

use crate::problems::picture::{self, Anchor, Color, Grid, Picture, breadth, legible};

/// The plotting area, right of the vertical axis's labels.
const LEFT: f64 = 60.0;
const TOP: f64 = 26.0;
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 380.0;
/// Keeps marks clear of the area's sides.
const INSET: f64 = 16.0;
/// The room under a log scale for zero.
const CELLAR: f64 = 30.0;
const TEXT_SIZE: f64 = 12.0;
const LEGEND_ROW: f64 = 19.0;
/// A longer cactus is drawn through this many of its points.
const MAX_STEPS: usize = 60;

/// Disc, square, triangle, diamond and wedge.
const SHAPES: [&str; 5] = [
    "M8 50a42 42 0 1 0 84 0a42 42 0 1 0-84 0z",
    "M12 12h76v76h-76z",
    "M50-4l52 84h-104z",
    "M50-2l52 52l-52 52l-52-52z",
    "M50 104l52-84h-104z",
];

/// One setting's results.
pub(super) struct Series {
    pub(super) label: String,
    pub(super) points: Vec<Point>,
}

/// The effort at size `x`, over all seeds.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) low: f64,
    pub(super) median: f64,
    pub(super) high: f64,
    /// Whether the figures are only what was spent before a limit.
    pub(super) timed_out: bool,
}

/// Effort on a log scale against size.
pub(super) fn effort(title: &str, y_label: &str, series: &[Series]) -> String {
    plot(title, ("size", y_label), series, 1.5)
}

/// For each setting, its `seconds` on the instances that it finished, quickest first.
pub(super) fn cactus(title: &str, series: &[(String, Vec<f64>)]) -> String {
    let ranked = |(label, seconds): &(String, Vec<f64>)| {
        let mut seconds = seconds.clone();
        seconds.sort_by(f64::total_cmp);
        let (count, stride) = (seconds.len(), seconds.len().div_ceil(MAX_STEPS));
        let points = (1..)
            .zip(seconds)
            .filter(|(rank, _)| (rank - 1) % stride == 0 || *rank == count)
            .map(|(rank, time)| Point {
                x: rank as f64,
                low: time,
                median: time,
                high: time,
                timed_out: false,
            });
        Series { label: format!("{label} ({count} finished)"), points: points.collect() }
    };
    let series: Vec<_> = series.iter().map(ranked).collect();
    let labels = ("instances finished", "seconds allowed for each");
    plot(title, labels, &series, 0.0)
}

/// Series stand up to `dodge` pixels apart, so that equal results do not hide each other.
fn plot(title: &str, (x_label, y_label): (&str, &str), series: &[Series], dodge: f64) -> String {
    let points = || series.iter().flat_map(|series| &series.points);
    let labels = series.iter().map(|series| legible(&series.label));
    let legend = labels.fold(0.0, |most, label| breadth(&label, TEXT_SIZE).max(most));
    let height = (HEIGHT + 48.0).max(series.len() as f64 * LEGEND_ROW);
    let mut picture = Picture::new(title, (LEFT + WIDTH + 56.0 + legend, TOP + height));
    let axes = Axes::around(&points().copied().collect::<Vec<_>>());
    match &axes {
        Some(axes) => axes.draw(&mut picture),
        None => {
            let middle = (LEFT + WIDTH / 2.0, TOP + HEIGHT / 2.0);
            caption(&mut picture, middle, "no run finished", Anchor::Middle);
        }
    }
    let (corner, foot) = ((LEFT, TOP + HEIGHT), TOP + HEIGHT + 36.0);
    picture.line((LEFT, TOP), corner, 1.0, Color::MUTED);
    picture.line(corner, (LEFT + WIDTH, corner.1), 1.0, Color::MUTED);
    let y_label = format!("{y_label} (log scale)");
    caption(&mut picture, (0.0, 4.0), &y_label, Anchor::Start);
    caption(&mut picture, (LEFT + WIDTH / 2.0, foot), x_label, Anchor::Middle);

    let count = series.len() as f64;
    for (index, series) in series.iter().enumerate() {
        let (x, y) = (LEFT + WIDTH + 20.0, TOP + (index as f64 + 0.5) * LEGEND_ROW);
        picture.line((x, y), (x + 28.0, y), 1.6, Color::pen(index));
        mark(&mut picture, (x + 14.0, y), index, false);
        let at = (x + 36.0, y);
        picture.label(at, &series.label, TEXT_SIZE, Anchor::Start, Color::INK);
        if let Some(axes) = &axes {
            let shift = (index as f64 - (count - 1.0) / 2.0) * dodge.min(12.0 / count);
            curve(&mut picture, axes, series, index, shift);
        }
    }
    if points().any(|point| point.low < point.high) {
        picture.note("A mark is the median, and its bar runs from the least to the most.");
    }
    if points().any(|point| point.timed_out) {
        picture.note("A hollow mark is a time-out: finishing would have taken more.");
    }
    picture.document()
}

fn curve(picture: &mut Picture, axes: &Axes, series: &Series, index: usize, shift: f64) {
    let at = |point: &Point, value| (axes.x(point.x) + shift, axes.y(value));
    let (color, mut points) = (Color::pen(index), series.points.clone());
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    for (a, b) in points.iter().zip(points.iter().skip(1)) {
        if !a.timed_out && !b.timed_out {
            picture.line(at(a, a.median), at(b, b.median), 1.6, color);
        }
    }
    for point in &points {
        if point.low < point.high {
            picture.line(at(point, point.low), at(point, point.high), 0.8, color);
        }
        mark(picture, at(point, point.median), index, point.timed_out);
    }
}

/// Colour and shape together tell 50 series apart.
fn mark(picture: &mut Picture, (x, y): picture::Point, index: usize, is_hollow: bool) {
    let shape = SHAPES[(index + index / Color::PENS) % SHAPES.len()];
    let mut stamp = |side: f64, color| {
        let origin = (x - side / 2.0, y - side / 2.0);
        picture.figure(Grid { origin, side }, 0, 0, shape, color);
    };
    stamp(if is_hollow { 11.0 } else { 7.5 }, Color::pen(index));
    if is_hollow {
        stamp(7.0, Color::PAPER);
    }
}

fn caption(picture: &mut Picture, at: picture::Point, text: &str, anchor: Anchor) {
    picture.label(at, text, TEXT_SIZE, anchor, Color::MUTED);
}

struct Axes {
    sizes: (f64, f64),
    /// The powers of ten at the bottom and the top.
    decades: (i32, i32),
    has_zero: bool,
}

impl Axes {
    fn around(points: &[Point]) -> Option<Self> {
        let values = || points.iter().flat_map(|it| [it.low, it.median, it.high]);
        let powers = values().filter(|&value| value > 0.0).map(f64::log10);
        let (least, most) = extent(powers).unwrap_or_default();
        let bottom = least.floor() as i32;
        Some(Self {
            sizes: extent(points.iter().map(|point| point.x))?,
            decades: (bottom, (most.ceil() as i32).max(bottom + 1)),
            has_zero: values().any(|value| value <= 0.0),
        })
    }

    fn x(&self, size: f64) -> f64 {
        let (least, most) = self.sizes;
        let share = match most > least {
            true => (size - least) / (most - least),
            false => 0.5,
        };
        LEFT + INSET + share * (WIDTH - 2.0 * INSET)
    }

    fn y(&self, value: f64) -> f64 {
        if value <= 0.0 {
            return TOP + HEIGHT - CELLAR / 3.0;
        }
        let (bottom, top) = self.decades;
        let height = HEIGHT - if self.has_zero { CELLAR } else { 0.0 };
        TOP + height * (f64::from(top) - value.log10()) / f64::from(top - bottom)
    }

    fn draw(&self, picture: &mut Picture) {
        let (bottom, top) = self.decades;
        // One notation for the whole axis, and the plain one where it fits the margin.
        let decades = (bottom..=top).map(|power| match bottom >= -4 && top <= 6 {
            true => (10f64.powi(power), 10f64.powi(power).to_string()),
            false => (10f64.powi(power), format!("1e{power}")),
        });
        for (value, text) in decades.chain(self.has_zero.then(|| (0.0, "0".into()))) {
            let y = self.y(value);
            picture.line((LEFT, y), (LEFT + WIDTH, y), 0.6, Color::RULE);
            caption(picture, (LEFT - 8.0, y), &text, Anchor::End);
        }
        let (least, most) = self.sizes;
        let rough = ((most - least) / 10.0).max(1.0);
        let unit = 10f64.powi(rough.log10().floor() as i32);
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * unit);
        let step = steps.into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * unit);
        for multiple in (least / step).ceil() as i64..=(most / step).floor() as i64 {
            let (size, y) = (multiple as f64 * step, TOP + HEIGHT);
            let x = self.x(size);
            picture.line((x, y), (x, y + 4.0), 1.0, Color::MUTED);
            caption(picture, (x, y + 15.0), &size.to_string(), Anchor::Middle);
        }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let ranges = values.filter(|value| value.is_finite()).map(|it| (it, it));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
