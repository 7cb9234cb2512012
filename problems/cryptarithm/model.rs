//! Column arithmetic with carries, so that no number is ever formed and words may be long.

use ferz::{Branching, Consistency, IntVar, Model, Sum, all_different, times};

use super::read::{Term, Word};

pub(super) struct Columns {
    pub(super) model: Model,
    /// In order of appearance.
    pub(super) letters: Vec<char>,
    /// The variable of each letter.
    pub(super) digits: Vec<IntVar>,
}

/// A number as its columns from the units up, before any carrying, and the most that one can hold.
type Number = (Vec<IntVar>, i64);

impl Columns {
    pub(super) fn new(terms: &[Term]) -> Self {
        let mut columns = Self { model: Model::new(), letters: Vec::new(), digits: Vec::new() };
        let (mut totals, mut most) = (Vec::new(), 0);
        for term in terms {
            let mut product = columns.word(&term.factors[0]);
            for factor in &term.factors[1..] {
                let factor = columns.word(factor);
                product = columns.multiply(product, factor);
            }
            totals.resize(totals.len().max(product.0.len()), Sum::from(0));
            for (total, column) in totals.iter_mut().zip(product.0) {
                *total += term.sign * column;
            }
            most += product.1;
        }

        let Self { model, digits, .. } = &mut columns;
        let mut carry = model.constant(0);
        for total in totals {
            let incoming = std::mem::replace(&mut carry, model.int_var(-most / 9..=most / 9));
            model.post((total + incoming).eq(10 * carry));
        }
        model.post(carry.eq(0));
        model.post(all_different(&*digits).consistency(Consistency::Domain));
        model.branch(Branching::new(&*digits));
        columns
    }

    fn word(&mut self, word: &Word) -> Number {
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
        let known = self.letters.iter().position(|&letter| letter == symbol);
        let at = known.unwrap_or_else(|| {
            self.letters.push(symbol);
            let digit = self.model.int_var(0..=9);
            self.model.name(digit, symbol);
            self.digits.push(digit);
            self.letters.len() - 1
        });
        self.digits[at]
    }

    /// Long multiplication.
    fn multiply(&mut self, (left, left_most): Number, (right, right_most): Number) -> Number {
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
