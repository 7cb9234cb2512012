//! Cryptarithms: each letter of an equation stands for a digit of its own.

mod model;
mod read;

use std::collections::HashSet;
use std::path::Path;

use ferz::puzzle::{
    Drawing, InputError, Instance, Marks, Parsed, Printed, Problem, Puzzle, Verb, write_line,
};
use ferz::{Datum, Model, Solution};

use crate::problems::kit::arguments::one_a_line;
use crate::problems::kit::lexer;
use model::Columns;

pub(super) const PROBLEM: Problem = Problem::new(
    "cryptarithm",
    "give each letter its own digit so that an equation holds",
    |lines, _| one_a_line(lines, instance),
)
.expects(|_| "an equation in quotes, such as \"SEND + MORE = MONEY\", or a file of them")
.verbs(&[Verb::Solve, Verb::Count, Verb::Check])
.why_not(|verb, _| {
    (verb == Verb::Repair).then_some("an equation has no clues to drop; `check` judges it")
})
.parse(|text, _| (text.contains(['=', '+']) && !Path::new(text).exists()).then(|| instance(text)))
.answers(keys);

/// Reads keys such as `S=9 E=5`, with a blank line between them, and passes over equations.
fn keys(text: &str) -> Result<Vec<Datum>, InputError> {
    let (mut keys, mut key) = (Vec::new(), Vec::new());
    let mut names = HashSet::new();
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let said = line.split(['#', '%']).next().unwrap_or_default().replace('=', " = ");
        let words: Vec<_> = lexer::SHEET.words(&said).collect();
        if line.trim().is_empty() && !key.is_empty() {
            keys.push(Datum::Record(std::mem::take(&mut key)));
            names.clear();
        } else if said.contains(char::is_alphabetic) {
            for pair in words.chunks(3) {
                let &[letter, "=", digit] = pair else {
                    return Err(InputError::at(
                        number,
                        "expected letters and their digits, as in `S=9 E=5`",
                    ));
                };
                let name: String = letter.chars().map(read::capital).collect();
                if !names.insert(name.clone()) {
                    return Err(InputError::at(number, format!("`{letter}` is given twice")));
                }
                key.push((name, Datum::Label(digit.into())));
            }
        }
    }
    Ok(keys)
}

fn instance(text: &str) -> Parsed {
    let terms = read::terms(text)?;
    let columns = Columns::new(&terms);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(Box::new(Equation { text, terms, columns }))
}

struct Equation {
    text: String,
    terms: Vec<read::Term>,
    columns: Columns,
}

impl Equation {
    /// Appends the equation in digits, and then the digit of each letter.
    fn write_solved(&self, solution: &Solution, out: &mut Vec<u8>) {
        let (letters, digits) = (&self.columns.letters, solution.values(&self.columns.digits));
        let spell = |symbol: char| {
            let position = letters.iter().position(|&letter| letter == read::capital(symbol));
            position.map_or(symbol.into(), |position| digits[position].to_string())
        };
        write_line(out, self.text.chars().map(spell).collect::<String>());
        let key = letters.iter().zip(&digits).map(|(letter, digit)| format!("{letter}={digit}"));
        write_line(out, Vec::from_iter(key).join(" "));
    }
}

impl Instance for Equation {
    fn model(&self) -> &Model {
        &self.columns.model
    }

    fn identity(&self) -> String {
        let terms = self.terms.iter().map(|term| (term.sign, &term.factors));
        serde_json::json!(terms.collect::<Vec<_>>()).to_string()
    }

    fn footprint(&self) -> usize {
        self.text.len() << if self.text.contains(['*', '×', '·']) { 14 } else { 8 }
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        self.write_solved(solution, out);
        Ok(())
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for Equation {
    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        let solutions = marks.solution.into_iter().chain(marks.other).collect();
        Box::new(Solved { equation: self, solutions })
    }
}

/// An equation, and the solutions to print under it.
struct Solved<'a> {
    equation: &'a Equation,
    solutions: Vec<&'a Solution>,
}

impl Drawing for Solved<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        write_line(out, &self.equation.text);
        for solution in &self.solutions {
            self.equation.write_solved(solution, out);
        }
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        Ok(serde_json::to_writer(out, &self.equation.text)?)
    }
}
