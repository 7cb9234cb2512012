//! Equations between sums of products of words, such as `SEND + MORE = MONEY`.

const MAX_LENGTH: usize = 10_000;
/// These two keep every column of a long multiplication far inside 64 bits.
const MAX_FACTORS: usize = 4;
const MAX_FACTOR_LENGTH: usize = 30;

/// Capital letters and digits, as written.
pub(super) type Word = Vec<char>;

/// A product, with its sign once it is moved to the left of the equation.
pub(super) struct Term {
    pub(super) sign: i64,
    pub(super) factors: Vec<Word>,
}

/// The one letter that stands for both cases of `letter`.
pub(super) fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    capitals.next().filter(|_| capitals.len() == 0).unwrap_or(letter)
}

/// Terms that add up to zero.
pub(super) fn terms(text: &str) -> Result<Vec<Term>, String> {
    if text.chars().count() > MAX_LENGTH {
        return Err(format!("this puzzle is over the limit of {MAX_LENGTH} characters"));
    }
    let text = text.replace("==", "=").replace(['−', '–'], "-").replace(['×', '·'], "*");
    let [left, right] = text.split('=').collect::<Vec<_>>()[..] else {
        return Err("expected one `=`, as in SEND + MORE = MONEY".into());
    };
    let is_small_x_alone = text.chars().all(|symbol| symbol == 'x' || !symbol.is_lowercase());
    if is_small_x_alone && text.contains('x') && text.contains(char::is_uppercase) {
        return Err("among capitals, `x` is a letter or a product; write `X` or `*`".into());
    }
    let mut terms = Vec::new();
    for (side, sign) in [(left.trim(), 1), (right.trim(), -1)] {
        let (mut negated, side) = side.strip_prefix('-').map_or((false, side), |rest| (true, rest));
        let mut operators = side.matches(['+', '-']);
        for product in side.split(['+', '-']) {
            let factors = product.split('*').map(word).collect::<Result<Vec<_>, _>>()?;
            let is_long = factors.iter().any(|word| word.len() > MAX_FACTOR_LENGTH);
            if factors.len() > MAX_FACTORS || (factors.len() > 1 && is_long) {
                return Err(format!(
                    "a product is limited to {MAX_FACTORS} words of {MAX_FACTOR_LENGTH} letters"
                ));
            }
            let sign = if negated { -sign } else { sign };
            terms.push(Term { sign, factors });
            negated = operators.next() == Some("-");
        }
    }
    Ok(terms)
}

fn word(text: &str) -> Result<Word, String> {
    let text = text.trim();
    let strays = text.chars().filter(|c| !c.is_alphabetic() && !c.is_ascii_digit());
    match strays.min_by_key(|c| c.is_whitespace()) {
        None if text.is_empty() => Err("a word is missing beside an operator or `=`".into()),
        None => Ok(text.chars().map(capital).collect()),
        Some(stray) => Err(format!(
            "unexpected {stray:?} in `{:.40}`; words are letters and digits, joined by +, - or *",
            text.escape_debug().to_string()
        )),
    }
}
