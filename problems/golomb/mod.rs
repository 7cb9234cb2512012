//! The shortest Golomb ruler: marks of which no two pairs are equally far apart.

use ferz::puzzle::{Given, Instance, Parsed, Problem, Verb};
use ferz::{Branching, Consistency, Entry, IntVar, Model, VarOrder, all_different};

use crate::problems::kit::arguments::{is_size, one_a_line, size};

const MAX_MARKS: usize = 100;

pub(super) const PROBLEM: Problem = Problem::new(
    "golomb",
    "find the shortest ruler with N marks whose distances all differ",
    |lines, _| one_a_line(lines, instance),
)
.expects(|_| "a number of marks, or a file of them")
.verbs(&[Verb::Solve])
.parse(|text, _| is_size(text).then(|| instance(text)));

fn instance(text: &str) -> Parsed {
    Ok(Box::new(Ruler::new(size(text, MAX_MARKS)?, false)))
}

struct Ruler {
    model: Model,
    marks: Vec<IntVar>,
}

impl Ruler {
    fn new(count: usize, has_mirror_images: bool) -> Self {
        let mut model = Model::new();
        // Each mark placed at the first distance that is free stays below this.
        let longest = (count as i64).pow(3);
        let mut marks = vec![model.constant(0)];
        marks.extend(model.int_vars(count - 1, 1..=longest));
        model.declare(Entry::list("marks", "mark", &marks[..]));
        let length = marks[count - 1];
        // So many gaps all differ, so they add up to at least 1 + 2 + …
        let least = |gaps: usize| (gaps * (gaps + 1) / 2) as i64;

        let mut distances = Vec::new();
        for right in 1..count {
            for left in 0..right {
                let mut distance = marks[right];
                if left > 0 {
                    distance = model.int_var(1..=longest);
                    model.post((marks[left] + distance).eq(marks[right]));
                }
                model.post(distance.ge(least(right - left)));
                model.post((distance + least(count - 1 - (right - left))).le(length));
                distances.push(distance);
            }
        }
        model.post(all_different(&distances).consistency(Consistency::Bounds));
        // Of a ruler and its mirror image, keep the one that starts with the smaller gap.
        if let [first, _, .., last] = distances[..]
            && !has_mirror_images
        {
            model.post(first.lt(last));
        }
        model.branch(Branching::new(&marks).var_order(VarOrder::Input));
        model.minimize(length);
        Self { model, marks }
    }
}

impl Instance for Ruler {
    fn model(&self) -> &Model {
        &self.model
    }

    fn with_all_optima(&self, _optimum: i64, up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        (!up_to_symmetry).then(|| Box::new(Self::new(self.marks.len(), true)) as _)
    }

    /// The model has only one of a ruler and its mirror image.
    fn adapt(&self, mut values: Vec<Given>) -> Vec<Given> {
        let marks: Vec<_> = values.iter().map(|mark| mark.value).collect();
        if let [0, second, .., length] = marks[..]
            && marks.len() == self.marks.len()
            && second > length.saturating_sub(marks[marks.len() - 2])
        {
            for (given, &mark) in values.iter_mut().zip(marks.iter().rev()) {
                given.value = length.saturating_sub(mark);
            }
        }
        values
    }

    fn footprint(&self) -> usize {
        256 * self.marks.len().pow(2)
    }
}
