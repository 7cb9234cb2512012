//! Plots of a benchmark in SVG: effort against size, time against instances finished, and
//! the objective against time.

use crate::puzzle::picture::breadth;
use crate::puzzle::{Anchor, Cells, Color, Picture, Point, legible};

/// The plotting area, right of the vertical axis's labels, unless those are long.
const LEFT: f64 = 60.0;
const TOP: f64 = 26.0;
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 380.0;
/// Keeps marks clear of the area's sides.
const INSET: f64 = 16.0;
/// The room under a log scale for zero.
const ZERO_BAND: f64 = 30.0;
const TEXT_SIZE: f64 = 12.0;
const LEGEND_ROW: f64 = 19.0;
/// The length of a dash and its gap.
const DASH: f64 = 8.0;
const LOG: &str = " (log scale)";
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
    /// Which model it is of, or which data.
    pub(super) family: usize,
    pub(super) setting: usize,
    pub(super) points: Vec<Sample>,
}

/// A figure at `x`, over all seeds.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) x: f64,
    pub(super) low: f64,
    pub(super) median: f64,
    pub(super) high: f64,
    /// Whether the figures are only what was spent before a limit.
    pub(super) timed_out: bool,
}

impl Sample {
    pub(super) fn at(x: f64, y: f64) -> Self {
        Self { x, low: y, median: y, high: y, timed_out: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Effort,
    Cactus,
    /// Time is on the log scale, and a value holds until the next.
    Steps,
}

/// Effort on a log scale against size.
pub(super) fn effort(title: &str, labels: (&str, &str), mut series: Vec<Series>) -> String {
    for series in &mut series {
        series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    plot(title, labels, &series, Kind::Effort)
}

/// Each series has its seconds on the instances that it finished, which are drawn quickest first.
pub(super) fn cactus(title: &str, mut series: Vec<Series>) -> String {
    for Series { label, points, .. } in &mut series {
        points.sort_by(|a, b| a.median.total_cmp(&b.median));
        let (count, stride) = (points.len(), points.len().div_ceil(MAX_STEPS));
        let ranked = (1..).zip(&*points);
        let drawn = ranked.filter(|(rank, _)| (rank - 1) % stride == 0 || *rank == count);
        *points = drawn.map(|(rank, time)| Sample::at(rank as f64, time.median)).collect();
        *label += &format!(" ({count} finished)");
    }
    plot(title, ("instances finished", "seconds allowed for each"), &series, Kind::Cactus)
}

/// Each series has its better and better solutions, and then the end of its run.
pub(super) fn objective(title: &str, mut series: Vec<Series>) -> String {
    for series in series.iter_mut().filter(|series| series.points.is_empty()) {
        series.label += " (no solution)";
    }
    plot(title, ("seconds", "objective"), &series, Kind::Steps)
}

fn plot(title: &str, (x_label, y_label): (&str, &str), series: &[Series], kind: Kind) -> String {
    let points = || series.iter().flat_map(|series| &series.points);
    let widest = |most, text: &String| breadth(&legible(text), TEXT_SIZE).max(most);
    let xs = points().map(|point| point.x);
    let ys = points().flat_map(|point| [point.low, point.median, point.high]);
    let scales = Scale::around(xs, kind == Kind::Steps).zip(Scale::around(ys, kind != Kind::Steps));
    let ticks = scales.iter().flat_map(|(_, y)| &y.ticks);
    let left = LEFT.max(ticks.map(|tick| &tick.1).fold(0.0, widest) + 8.0);
    let axes = scales.map(|(x, y)| Axes { x, y, left });

    let legend = series.iter().map(|series| &series.label).fold(0.0, widest);
    let height = (HEIGHT + 48.0).max(series.len() as f64 * LEGEND_ROW);
    let mut picture = Picture::new(title, (left + WIDTH + 56.0 + legend, TOP + height));
    match &axes {
        Some(axes) => axes.draw(&mut picture),
        None => {
            let middle = (left + WIDTH / 2.0, TOP + HEIGHT / 2.0);
            caption(&mut picture, middle, "no run finished", Anchor::Middle);
        }
    }
    let (corner, foot) = ((left, TOP + HEIGHT), TOP + HEIGHT + 36.0);
    picture.line((left, TOP), corner, 1.0, Color::MUTED);
    picture.line(corner, (left + WIDTH, corner.1), 1.0, Color::MUTED);
    let (x_note, y_note) = if kind == Kind::Steps { (LOG, "") } else { ("", LOG) };
    caption(&mut picture, (0.0, 4.0), &format!("{y_label}{y_note}"), Anchor::Start);
    caption(
        &mut picture,
        (left + WIDTH / 2.0, foot),
        &format!("{x_label}{x_note}"),
        Anchor::Middle,
    );

    let count = series.len() as f64;
    for (index, (series, style)) in series.iter().zip(Style::of_each(series)).enumerate() {
        let (x, y) = (left + WIDTH + 20.0, TOP + (index as f64 + 0.5) * LEGEND_ROW);
        style.line(&mut picture, (x, y), (x + 28.0, y));
        style.mark(&mut picture, (x + 14.0, y), false);
        picture.label((x + 36.0, y), &series.label, TEXT_SIZE, Anchor::Start, Color::INK);
        // Series stand a little apart, so that equal results do not hide each other.
        let shift = (index as f64 - (count - 1.0) / 2.0) * 1.5f64.min(12.0 / count);
        match (&axes, kind) {
            (Some(axes), Kind::Effort) => curve(&mut picture, axes, series, style, shift),
            (Some(axes), Kind::Cactus) => curve(&mut picture, axes, series, style, 0.0),
            (Some(axes), Kind::Steps) => stairs(&mut picture, axes, series, style, shift),
            (None, _) => {}
        }
    }
    if points().any(|point| point.low < point.high) {
        picture.note("A mark is the median, and its bar runs from the least to the most.");
    }
    if kind == Kind::Steps {
        picture.note(
            "A line starts at the first solution. It ends in a full mark at the proof, \
            or in a hollow one at a time-out.",
        );
    } else if points().any(|point| point.timed_out) {
        picture.note("A hollow mark is a time-out: finishing would have taken more.");
    }
    picture.document()
}

fn curve(picture: &mut Picture, axes: &Axes, series: &Series, style: Style, shift: f64) {
    let at = |point: &Sample, value| (axes.x(point.x) + shift, axes.y(value));
    for (a, b) in series.points.iter().zip(series.points.iter().skip(1)) {
        if !a.timed_out && !b.timed_out {
            style.line(picture, at(a, a.median), at(b, b.median));
        }
    }
    for point in &series.points {
        if point.low < point.high {
            picture.line(at(point, point.low), at(point, point.high), 0.8, style.color);
        }
        style.mark(picture, at(point, point.median), point.timed_out);
    }
}

fn stairs(picture: &mut Picture, axes: &Axes, series: &Series, style: Style, shift: f64) {
    let at = |point: &Sample| (axes.x(point.x), axes.y(point.median) + shift);
    for (a, b) in series.points.iter().zip(series.points.iter().skip(1)) {
        let corner = (at(b).0, at(a).1);
        style.line(picture, at(a), corner);
        style.line(picture, corner, at(b));
    }
    if let Some(end) = series.points.last() {
        style.mark(picture, at(end), end.timed_out);
    }
}

#[derive(Clone, Copy)]
struct Style {
    color: Color,
    shape: &'static str,
    is_dashed: bool,
}

impl Style {
    /// Where there are few enough, a setting has a colour, and a model a shape and a kind of line.
    /// Otherwise colour and shape together tell 50 series apart.
    fn of_each(all: &[Series]) -> impl Iterator<Item = Self> {
        let last = |key: fn(&Series) -> usize| all.iter().map(key).max().unwrap_or(0);
        let is_grid = (1..SHAPES.len()).contains(&last(|series| series.family))
            && (1..Color::PENS).contains(&last(|series| series.setting));
        all.iter().enumerate().map(move |(index, series)| {
            let (pen, shape) = match is_grid {
                true => (series.setting, series.family),
                false => (index, (index + index / Color::PENS) % SHAPES.len()),
            };
            Self {
                color: Color::pen(pen),
                shape: SHAPES[shape],
                is_dashed: is_grid && shape % 2 == 1,
            }
        })
    }

    fn line(self, picture: &mut Picture, from: Point, to: Point) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let dashes = if self.is_dashed { (across.hypot(down) / DASH).ceil() } else { 1.0 };
        let at = |dash: f64| (from.0 + across * dash / dashes, from.1 + down * dash / dashes);
        let ink = if self.is_dashed { 0.45 } else { 1.0 };
        for dash in (0..dashes as u32).map(f64::from) {
            picture.line(at(dash), at(dash + ink), 1.6, self.color);
        }
    }

    fn mark(self, picture: &mut Picture, (x, y): Point, is_hollow: bool) {
        let mut stamp = |side: f64, color| {
            let origin = (x - side / 2.0, y - side / 2.0);
            picture.figure(Cells::new(origin, side), 0, 0, self.shape, color);
        };
        stamp(if is_hollow { 11.0 } else { 7.5 }, self.color);
        if is_hollow {
            stamp(7.0, Color::PAPER);
        }
    }
}

fn caption(picture: &mut Picture, at: Point, text: &str, anchor: Anchor) {
    picture.label(at, text, TEXT_SIZE, anchor, Color::MUTED);
}

/// The range of an axis, and its labelled values.
struct Scale {
    /// On a log scale, their logarithms.
    ends: (f64, f64),
    is_log: bool,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    fn around(values: impl Iterator<Item = f64> + Clone, is_log: bool) -> Option<Self> {
        let (least, most) = extent(values.clone())?;
        if !is_log {
            let ticks = round_numbers(least, most, 10.0).map(|tick| (tick, tick.to_string()));
            return Some(Self { ends: (least, most), is_log, ticks: ticks.collect() });
        }
        let (low, high) = extent(values.map(f64::log10)).unwrap_or_default();
        let (bottom, top) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        // One notation for the whole axis, and the plain one where it fits the margin.
        let decades = round_numbers(bottom, top, 16.0).map(|power| {
            let (value, is_plain) = (10f64.powi(power as i32), bottom >= -4.0 && top <= 6.0);
            (value, if is_plain { value.to_string() } else { format!("1e{power}") })
        });
        let decades = decades.filter(|tick| tick.0.is_finite());
        let ticks = decades.chain((least <= 0.0).then(|| (0.0, "0".into()))).collect();
        Some(Self { ends: (bottom, top), is_log, ticks })
    }

    /// How far along an axis of this `length` a value lies.
    fn place(&self, value: f64, length: f64) -> f64 {
        let (least, most) = self.ends;
        let share = |value| if most > least { (value - least) / (most - least) } else { 0.5 };
        let has_zero = self.ticks.last().is_some_and(|tick| tick.0 == 0.0);
        let band = if has_zero { ZERO_BAND } else { 0.0 };
        match self.is_log {
            false => INSET + share(value) * (length - 2.0 * INSET),
            true if value <= 0.0 => ZERO_BAND / 3.0,
            true => band + share(value.log10()) * (length - band),
        }
    }
}

/// Whole numbers in a range, a round step apart, with at most `steps` of those.
fn round_numbers(least: f64, most: f64, steps: f64) -> impl Iterator<Item = f64> {
    let rough = ((most - least) / steps).max(1.0);
    let unit = 10f64.powi(rough.log10().floor() as i32);
    let step = [1.0, 2.0, 5.0].map(|factor| factor * unit).into_iter().find(|&step| step >= rough);
    let step = step.unwrap_or(10.0 * unit);
    ((least / step).ceil() as i64..=(most / step).floor() as i64)
        .map(move |count| count as f64 * step)
}

struct Axes {
    x: Scale,
    y: Scale,
    left: f64,
}

impl Axes {
    fn x(&self, value: f64) -> f64 {
        self.left + self.x.place(value, WIDTH)
    }

    fn y(&self, value: f64) -> f64 {
        TOP + HEIGHT - self.y.place(value, HEIGHT)
    }

    fn draw(&self, picture: &mut Picture) {
        for (value, text) in &self.y.ticks {
            let y = self.y(*value);
            picture.line((self.left, y), (self.left + WIDTH, y), 0.6, Color::RULE);
            caption(picture, (self.left - 8.0, y), text, Anchor::End);
        }
        for (value, text) in &self.x.ticks {
            let (x, y) = (self.x(*value), TOP + HEIGHT);
            picture.line((x, y), (x, y + 4.0), 1.0, Color::MUTED);
            caption(picture, (x, y + 15.0), text, Anchor::Middle);
        }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let ranges = values.filter(|value| value.is_finite()).map(|value| (value, value));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
