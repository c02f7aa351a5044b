//! Finding where a formula ends among a sentence's tokens. Each function gives a number of tokens.

use super::{COMPARISONS, Kind, Token};

const DEEPEST: usize = 16;
/// A name before one of these is a count, and no part of the list before it.
const COUNTED: [&str; 6] = ["lines", "integers", "numbers", "th", "개", "줄"];
const JOINERS: [&[&str]; 10] = [
    &[",", "and"],
    &[","],
    &["and"],
    &["と"],
    &["お", "よ", "び"],
    &["及", "び"],
    &["와"],
    &["과"],
    &[",", "그", "리", "고"],
    &[],
];

struct Arithmetic<'a> {
    rest: &'a [Token],
    value_of: &'a dyn Fn(&str) -> Option<i64>,
}

/// `None` inside is a value that is not known.
type Parsed = Option<Option<i64>>;

pub fn term(tokens: &[Token]) -> Option<usize> {
    let mut parser = Arithmetic { rest: tokens, value_of: &|_| None };
    parser.sum(0).map(|_| tokens.len() - parser.rest.len())
}

/// A term without its `+` and `-`.
pub fn product(tokens: &[Token]) -> Option<usize> {
    let mut parser = Arithmetic { rest: tokens, value_of: &|_| None };
    parser.product(0).map(|_| tokens.len() - parser.rest.len())
}

/// Of `|S_1| + |S_2| + … + |S_N|`: its `|S_i|`, its last subscript, and its number of tokens.
pub fn series(tokens: &[Token]) -> Option<(Vec<Token>, String, usize)> {
    let length = if tokens.first()?.is("|") { 3 } else { 1 };
    let mut summand = tokens.get(..length)?.to_vec();
    let name = summand
        .iter_mut()
        .find(|own| matches!(own.subscripts.last().map(String::as_str), Some("0" | "1")))?;
    *name.subscripts.last_mut()? = "i".into();
    let is_alike = |at: usize| {
        tokens
            .get(at..at + length)
            .is_some_and(|own| own.iter().zip(tokens).all(|(a, b)| a.text == b.text))
    };
    let (mut end, mut has_dots) = (length, false);
    while starts_with(&tokens[end..], &["+"]) {
        let is_dots = starts_with(&tokens[end + 1..], &["…"]);
        if !is_dots && !is_alike(end + 1) {
            break;
        }
        (end, has_dots) = (end + 1 + if is_dots { 1 } else { length }, has_dots || is_dots);
    }
    let last = tokens[end - length..end].iter().find_map(|own| own.subscripts.last())?;
    has_dots.then(|| (summand, last.clone(), end))
}

/// The terms of a tuple, or else the whole.
pub fn members(tokens: &[Token]) -> Vec<&[Token]> {
    match tuple(tokens) == Some(tokens.len()) {
        true => tokens[1..tokens.len() - 1].split(|own| own.is(",")).collect(),
        false => vec![tokens],
    }
}

pub fn value(tokens: &[Token], value_of: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut parser = Arithmetic { rest: tokens, value_of };
    parser.sum(0)?.filter(|_| parser.rest.is_empty())
}

/// Whether a product needs no sign before this token, as in `2N` and `N(N-1)`.
pub fn is_factor(token: &Token) -> bool {
    !token.follows_space && (token.kind == Kind::Name || token.is_any(&["(", "min", "max"]))
}

impl Arithmetic<'_> {
    fn eat(&mut self, signs: &[&str]) -> Option<&Token> {
        self.rest.first().filter(|token| token.is_any(signs))?;
        self.rest.split_off_first()
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        self.row(&["+", "-"], |own| own.product(depth))
    }

    fn product(&mut self, depth: usize) -> Parsed {
        self.row(&["×", "/", "%"], |own| own.power(depth))
    }

    fn row(&mut self, signs: &[&str], operand: impl Fn(&mut Self) -> Parsed) -> Parsed {
        let mut value = operand(self)?;
        loop {
            let before = self.rest;
            let is_implied = signs[0] == "×" && before.first().is_some_and(is_factor);
            let apply = match self.eat(signs).map(|sign| sign.text.as_str()) {
                Some("+") => i64::checked_add,
                Some("-") => i64::checked_sub,
                Some("/") => i64::checked_div,
                Some("%") => i64::checked_rem,
                None if !is_implied => return Some(value),
                _ => i64::checked_mul,
            };
            let Some(next) = operand(self) else {
                self.rest = before;
                return Some(value);
            };
            value = value.zip(next).and_then(|(a, b)| apply(a, b));
        }
    }

    fn power(&mut self, depth: usize) -> Parsed {
        let depth = Some(depth + 1).filter(|depth| *depth < DEEPEST)?;
        if self.eat(&["-"]).is_some() {
            return Some(self.power(depth)?.and_then(i64::checked_neg));
        }
        let base = self.atom(depth)?;
        if self.eat(&["^"]).is_none() {
            return Some(base);
        }
        Some(base.zip(self.power(depth)?).and_then(|(a, b)| a.checked_pow(b.try_into().ok()?)))
    }

    fn atom(&mut self, depth: usize) -> Parsed {
        let token = self.rest.split_off_first()?;
        match (token.kind, token.text.as_str()) {
            (Kind::Number, digits) => Some(digits.parse().ok()),
            (Kind::Name | Kind::List, name) => Some((self.value_of)(name)),
            (Kind::Sign, "(") => self.sum(depth).filter(|_| self.eat(&[")"]).is_some()),
            (Kind::Sign, "|") => self.sum(depth).and(self.eat(&["|"]).map(|_| None)),
            (Kind::Sign, "…") if starts_with(self.rest, &["+"]) => Some(None),
            (Kind::Sign, "∑") => self.power(depth).map(|_| None),
            (Kind::Sign, "min" | "max") => {
                self.eat(&["(", "{"])?;
                self.row(&[","], |own| own.sum(depth))?;
                self.eat(&[")"]).map(|_| None)
            }
            _ => None,
        }
    }
}

fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.is(text))
}

/// `N, M and K`, or `(u_i, v_i)`.
pub fn names(tokens: &[Token]) -> Option<usize> {
    if starts_with(tokens, &["("]) {
        let inner = tokens[1..].iter().take_while(|own| own.is_named() || own.is(",")).count();
        return (inner > 0 && starts_with(&tokens[1 + inner..], &[")"])).then_some(inner + 2);
    }
    tokens.first().filter(|token| token.is_named())?;
    let mut end = 1;
    let goes_on = |end: usize, joiner: &[&str]| {
        let rest =
            tokens[end..].get(joiner.len()..).filter(|_| starts_with(&tokens[end..], joiner))?;
        let name = rest.first().filter(|token| token.is_named() && !token.is_index())?;
        let is_new = !tokens[..end]
            .iter()
            .any(|own| own.text == name.text && own.subscripts == name.subscripts);
        let is_used =
            rest.get(1).is_some_and(|next| next.is_any(&COUNTED) || next.is_any(&COMPARISONS));
        (is_new && !is_used && term(rest) == Some(1)).then_some(end + joiner.len() + 1)
    };
    while let Some(later) = JOINERS.iter().find_map(|joiner| goes_on(end, joiner)) {
        end = later;
    }
    Some(end)
}

/// `(x_i, y_i)` or `(0, 0)`
pub fn tuple(tokens: &[Token]) -> Option<usize> {
    let ends = terms(tokens.get(1..).filter(|_| tokens[0].is_any(&["(", "{"]))?);
    let end = 1 + ends.last().filter(|_| ends.len() > 1)?;
    starts_with(&tokens[end..], &[")"]).then_some(end + 1)
}

/// The end of each term in a list with commas.
fn terms(tokens: &[Token]) -> Vec<usize> {
    let one = |start: usize| {
        let is_dots = starts_with(&tokens[start..], &["…"]);
        Some(start + if is_dots { 1 } else { term(&tokens[start..])? })
    };
    let next = |&end: &usize| {
        one(end + 1 - usize::from(!starts_with(&tokens[end..], &[","])))
            .filter(|_| starts_with(&tokens[end..], &[","]))
    };
    std::iter::successors(one(0), next).take(40).collect()
}

/// `1 ≤ u, v ≤ N`. A comma that may also start another chain joins, since that says more.
pub fn chain(tokens: &[Token]) -> Option<usize> {
    let sign_at = |at: usize| tokens.get(at).filter(|token| token.is_any(&COMPARISONS));
    let rises = |sign: &Token| sign.is_any(&["≤", "<"]);
    let is_named = |part: &[Token]| part.iter().any(Token::is_named);
    if let Some(left) = tuple(tokens).filter(|&left| starts_with(&tokens[left..], &["≠"])) {
        return Some(left + 1 + tuple(&tokens[left + 1..])?);
    }
    let ends = terms(tokens);
    let mut end = *ends.last().filter(|_| ends.len() == 1 || is_named(&tokens[..ends[0]]))?;
    let mut signs = 0;
    while let Some(sign) = sign_at(end) {
        let (start, ends) = (end + 1, terms(&tokens[end + 1..]));
        let Some(first) = ends.first().map(|own| start + own) else { break };
        let (last, seen) = (start + ends[ends.len() - 1], &tokens[..first]);
        let is_fresh = |part: &[Token]| {
            let is_seen = |own: &Token| {
                own.is_named()
                    && seen
                        .iter()
                        .any(|old| (&old.text, &old.subscripts) == (&own.text, &own.subscripts))
            };
            is_named(part) && !part.iter().any(is_seen)
        };
        let are_names = is_named(&tokens[start..first])
            && ends.windows(2).all(|pair| is_fresh(&tokens[start + pair[0]..start + pair[1]]));
        let joins = match sign_at(last) {
            Some(next) => are_names && rises(sign) && rises(next),
            None if sign.is("=") => tokens[start..last].iter().any(|own| own.is("…")),
            None => {
                are_names && signs == 0 && tokens.get(last).is_none_or(|own| own.kind == Kind::Sign)
            }
        };
        (end, signs) = (if joins { last } else { first }, signs + 1);
    }
    (signs > 0).then_some(end)
}

/// A chain that only says which positions are meant, such as `1 ≤ j ≤ K_i` or `i ≠ j`.
pub fn range(tokens: &[Token]) -> Option<usize> {
    let own = &tokens[..chain(tokens)?];
    let is_free = |index: &&Token| {
        !own.iter().flat_map(|own| &own.subscripts).any(|subscript| subscript.contains(&index.text))
    };
    own.iter().filter(|token| token.is_index()).find(is_free).map(|_| own.len())
}
