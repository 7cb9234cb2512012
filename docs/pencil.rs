use ferz::puzzle::{
    Cells, Color, Given, InputError, Instance, Line, Parsed, Picture, Problem, Puzzle, Scene,
    paragraphs,
};
use ferz::{Grid, IntVar, Model, Sum, connected};

const SLITHERLINK: Problem =
    Problem::new("slitherlink", "draw one loop by the numbers", |lines, _| paragraphs(lines, read))
        .parse(|text, _| blank(text))
        .expects(|_| "a file of grids, or a size such as 7x7")
        .hints_from_answer();

fn main() -> std::process::ExitCode {
    ferz::cli::run(&[&SLITHERLINK])
}

/// Reads rows of clues, with `.` for a cell that has none.
fn read(lines: &[Line]) -> Result<Slitherlink, InputError> {
    let (width, mut givens) = (lines[0].text.split_whitespace().count(), Vec::new());
    for (row, line) in lines.iter().enumerate() {
        let words: Vec<_> = line.text.split_whitespace().collect();
        if words.len() != width {
            return Err(InputError::at(line.number, format!("expected {width} cell(s)")));
        }
        for (column, word) in words.into_iter().enumerate() {
            match word.parse() {
                Ok(value @ 0..=4) => givens.push(Given::new(row * width + column, value)),
                _ if word == "." => {}
                _ => return Err(InputError::at(line.number, "a cell is `.`, or 0 to 4")),
            }
        }
    }
    Ok(Slitherlink::new(lines.len(), width, givens))
}

/// The grid without clues that an argument such as `7x7` stands for.
fn blank(text: &str) -> Option<Parsed> {
    let (height, width) = text.split_once('x')?;
    Some(match (height.parse().ok()?, width.parse().ok()?) {
        (height @ 1..=99, width @ 1..=99) => Ok(Box::new(Slitherlink::new(height, width, vec![]))),
        _ => Err("each side must be from 1 to 99".into()),
    })
}

struct Slitherlink {
    model: Model,
    givens: Vec<Given>,
    clue: Grid,
    /// Each line that may be drawn: its variable, and the row and column of both its ends.
    lines: Vec<(IntVar, [(usize, usize); 2])>,
}

impl Slitherlink {
    fn new(height: usize, width: usize, givens: Vec<Given>) -> Self {
        let mut model = Model::new();
        // It is declared first, so that a cell's position in the schema is its number in reading order.
        let clue = model.int_grid("clue", height, width, 0..=4);
        let across = model.int_grid("across", height + 1, width, 0..=1);
        let down = model.int_grid("down", height, width + 1, 0..=1);
        for (r, c) in places(&clue) {
            let sides = across[(r, c)] + across[(r + 1, c)] + down[(r, c)] + down[(r, c + 1)];
            model.post(sides.eq(clue[(r, c)]));
        }
        let lines: Vec<_> = (places(&across).map(|(r, c)| (across[(r, c)], [(r, c), (r, c + 1)])))
            .chain(places(&down).map(|(r, c)| (down[(r, c)], [(r, c), (r + 1, c)])))
            .collect();
        let node = |(r, c)| r * (width + 1) + c;
        let mut degrees = vec![Sum::default(); node((height, width)) + 1];
        for &(line, [from, to]) in &lines {
            degrees[node(from)] += line;
            degrees[node(to)] += line;
        }
        let is_visited = model.int_vars(degrees.len(), 0..=1);
        for (point, degree) in degrees.into_iter().enumerate() {
            let name = format!("no end or fork at {},{}", point / (width + 1), point % (width + 1));
            model.rule(name, degree.eq(2 * is_visited[point]));
        }
        let edges = lines.iter().map(|&(line, [from, to])| (node(from), node(to), line));
        model.rule("one loop", connected(is_visited, edges));
        Self { model, givens, clue, lines }
    }
}

fn places(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    (0..grid.height()).flat_map(|r| (0..grid.width()).map(move |c| (r, c)))
}

impl Instance for Slitherlink {
    fn model(&self) -> &Model {
        &self.model
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }

    // Without this method, the picture would be three grids of numbers.
    fn picture(&self, scene: &Scene) -> Picture {
        let cells = Cells::new((4.0, 4.0), 36.0);
        let (right, bottom) = cells.corner(self.clue.height(), self.clue.width());
        let mut picture = scene.picture((right + 4.0, bottom + 4.0));
        for (r, c) in places(&self.clue) {
            scene.draw(&mut picture, cells, r, c, self.clue[(r, c)]);
        }
        for &(line, ends) in &self.lines {
            let [from, to] = ends.map(|(r, c)| cells.corner(r, c));
            if let Some(tint) = scene.tint(line) {
                picture.line(from, to, 10.0, tint);
            }
            picture.line(from, to, 1.0, Color::RULE);
        }
        for &(line, ends) in self.lines.iter().filter(|(line, _)| scene.value(*line) == Some(1)) {
            let [from, to] = ends.map(|(r, c)| cells.corner(r, c));
            picture.line(from, to, 4.0, scene.ink(line));
        }
        picture
    }
}

impl Puzzle for Slitherlink {
    fn givens(&self) -> Vec<Given> {
        self.givens.clone()
    }

    fn solution_names(&self) -> &[&str] {
        &["across", "down"]
    }

    fn clue_names(&self) -> &[&str] {
        &["clue"]
    }
}
