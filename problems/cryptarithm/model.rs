//! Column arithmetic with carries, so that no number is ever formed and words may be long.

use ferz::{Branching, Consistency, IntVar, Model, Sum, all_different, times};

use super::read::{Term, Word};

pub(super) struct Puzzle {
    pub(super) model: Model,
    /// In order of appearance.
    pub(super) letters: Vec<(char, IntVar)>,
}

/// A number as its columns from the units up, before any carrying, and the most that one can hold.
type Columns = (Vec<IntVar>, i64);

impl Puzzle {
    pub(super) fn new(terms: &[Term]) -> Self {
        let (model, letters) = (Model::new(), Vec::new());
        let mut puzzle = Self { model, letters };
        let (mut totals, mut most) = (Vec::new(), 0);
        for term in terms {
            let mut product = puzzle.word(&term.factors[0]);
            for factor in &term.factors[1..] {
                let factor = puzzle.word(factor);
                product = puzzle.multiply(product, factor);
            }
            totals.resize(totals.len().max(product.0.len()), Sum::from(0));
            for (total, column) in totals.iter_mut().zip(product.0) {
                *total += term.sign * column;
            }
            most += product.1;
        }

        let Self { model, letters } = &mut puzzle;
        let mut carry = model.constant(0);
        for total in totals {
            let incoming = std::mem::replace(&mut carry, model.int_var(-most / 9..=most / 9));
            model.post((total + incoming).eq(10 * carry));
        }
        model.post(carry.eq(0));
        let digits: Vec<_> = letters.iter().map(|letter| letter.1).collect();
        model.post(all_different(&digits).consistency(Consistency::Domain));
        model.branch(Branching::new(digits));
        puzzle
    }

    fn word(&mut self, word: &Word) -> Columns {
        let mut digits: Vec<_> = word.iter().map(|&symbol| self.digit(symbol)).collect();
        if word.len() > 1 && !word[0].is_ascii_digit() {
            self.model.post(digits[0].ne(0));
        }
        digits.reverse();
        (digits, 9)
    }

    fn digit(&mut self, symbol: char) -> IntVar {
        if let Some(digit) = symbol.to_digit(10) {
            return self.model.constant(digit.into());
        }
        let known = self.letters.iter().find(|letter| letter.0 == symbol);
        known.map(|letter| letter.1).unwrap_or_else(|| {
            let digit = self.model.int_var(0..=9);
            self.letters.push((symbol, digit));
            digit
        })
    }

    /// Long multiplication.
    fn multiply(&mut self, (left, left_most): Columns, (right, right_most): Columns) -> Columns {
        let mut sums = vec![Sum::from(0); left.len() + right.len() - 1];
        for (shift, &x) in left.iter().enumerate() {
            for (sum, &y) in sums[shift..].iter_mut().zip(&right) {
                let product = self.model.int_var(0..=left_most * right_most);
                self.model.post(times(x, y, product));
                *sum += product;
            }
        }
        let most = left_most * right_most * right.len() as i64;
        let columns = self.model.int_vars(sums.len(), 0..=most);
        for (sum, &column) in sums.into_iter().zip(&columns) {
            self.model.post(sum.eq(column));
        }
        (columns, most)
    }
}
