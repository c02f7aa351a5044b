//! Mistakes in a token or two: a comparison, a bound, ±1, min for max, a narrower integer.

use super::Mutant;
use super::Promise::{self, Fair, High, Low};
use crate::model::tokens::{Kind, Syntax, Token};

/// Each is mistaken for the other.
const TWINS: [(&str, &str, Promise); 19] = [
    ("<", "<=", High),
    (">", ">=", High),
    ("..", "..=", High),
    ("min", "max", High),
    ("lower_bound", "upper_bound", High),
    ("bisect_left", "bisect_right", High),
    ("floor", "ceil", High),
    ("break", "continue", Fair),
    ("&&", "||", Fair),
    ("and", "or", Fair),
    ("true", "false", Fair),
    ("True", "False", Fair),
    ("any", "all", Fair),
    ("first", "second", Low),
    ("==", "!=", Low),
    ("===", "!==", Low),
    ("+", "-", Low),
    ("+=", "-=", Low),
    ("<", ">", Low),
];

/// Tokens are parted by spaces, and the first is mistaken for the second.
const SLIPS: [(&str, &str, Promise); 13] = [
    ("+ 1", "", High),
    ("- 1", "", High),
    ("1LL", "1", High),
    ("1ll", "1", High),
    ("1L", "1", High),
    ("abs (", "(", High),
    (". abs ( )", "", High),
    ("sorted (", "list(", High),
    ("+=", "=", Fair),
    ("|=", "=", Fair),
    ("while", "if", Fair),
    ("==", "<=", Fair),
    ("==", ">=", Fair),
];

/// Each is narrowed in one place at a time, and then everywhere.
const WIDE_TYPES: [(&str, &str); 12] = [
    ("long long", "int"),
    ("long", "int"),
    ("ll", "int"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("__int128", "long long"),
    ("int64", "int32"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i128", "i64"),
    ("double", "float"),
    ("f64", "f32"),
];

pub fn mutants(tokens: &[Token], syntax: Syntax) -> Vec<Mutant> {
    let (is_bracket, mut all) = (type_brackets(tokens, syntax), Vec::new());
    for index in (1..tokens.len()).filter(|&index| !is_bracket[index]) {
        let (previous, rest) = (&tokens[index - 1], &tokens[index..]);
        let is_a_prefix = rest[0].is_any(&["+", "-", "&&", "||"]) && !previous.ends_a_value();
        let both_ways =
            TWINS.into_iter().flat_map(|(a, b, promise)| [(a, b, promise), (b, a, promise)]);
        for (old, new, promise) in both_ways.chain(SLIPS).filter(|_| !is_a_prefix) {
            all.extend(starting(rest, old).map(|run| Mutant::replacing(run, new, promise)));
        }
        all.extend(of_bounds(previous, rest, syntax));
        if rest[0].kind == Kind::Number {
            all.extend(
                nearby(rest[0].text)
                    .map(|(new, promise)| Mutant::replacing(&rest[..1], new, promise)),
            );
        }
    }
    all.extend(WIDE_TYPES.into_iter().flat_map(|(wide, narrow)| narrowed(tokens, wide, narrow)));
    all
}

/// The run of tokens at the start, if it is spelled so.
fn starting<'t, 'a>(tokens: &'t [Token<'a>], spelling: &str) -> Option<&'t [Token<'a>]> {
    spelling.starts_with(tokens.first()?.text).then_some(())?;
    let run = tokens.get(..spelling.split(' ').count())?;
    let is_whole = run.windows(2).all(|pair| pair[1].start - pair[0].range().end <= 1);
    (is_whole && run.iter().map(|token| token.text).eq(spelling.split(' '))).then_some(run)
}

/// A loop that stops one short, and a remainder that is not taken.
fn of_bounds(previous: &Token, rest: &[Token], syntax: Syntax) -> Option<Mutant> {
    let [name, next, ..] = rest else { return None };
    let is_last = name.kind == Kind::Name && next.is_any(&[";", ")", "{", ":"]);
    match previous.text {
        "<" | ".." if is_last => {
            Some(Mutant::replacing(&rest[..1], format!("{} - 1", name.text), Fair))
        }
        "%" if is_last || name.kind == Kind::Name && next.line > name.line => {
            Some(Mutant::replacing(&[*previous, *name], "", High))
                .filter(|_| name.start - previous.start <= 2)
        }
        "range" if syntax == Syntax::Python && name.text == "(" => {
            let close = &rest[super::statements::closing(rest)?];
            Some(Mutant::replacing(&[*close], " - 1)", Fair))
        }
        _ => None,
    }
}

/// A small number is off by one. A large one is a capacity or an infinity, and is too small.
fn nearby(number: &str) -> impl Iterator<Item = (String, Promise)> {
    let plain = number.replace(['_', '\''], "");
    let (digits, suffix) =
        plain.split_at(plain.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(plain.len()));
    let exponent =
        suffix.strip_prefix(['e', 'E']).and_then(|exponent| exponent.parse::<u32>().ok());
    let others = match (digits.parse::<u128>(), exponent) {
        (_, Some(exponent)) => vec![(format!("{digits}e{}", exponent / 2), High)],
        _ if suffix.starts_with(['.', 'x', 'X', 'b', 'o', 'e', 'E']) => Vec::new(),
        (Ok(0), _) => vec![(format!("1{suffix}"), Fair)],
        (Ok(value @ ..1000), _) => {
            vec![(format!("{}{suffix}", value - 1), Fair), (format!("{}{suffix}", value + 1), Low)]
        }
        (Ok(value), _) => vec![(format!("{}{suffix}", value / 10), High)],
        (Err(_), _) => Vec::new(),
    };
    others.into_iter()
}

fn narrowed(tokens: &[Token], wide: &str, narrow: &str) -> Vec<Mutant> {
    let is_wide =
        |index: usize| tokens.get(index).is_some_and(|token| token.is_any(&["long", "double"]));
    let place = |index: usize| {
        let run = starting(&tokens[index..], wide)?;
        let is_a_part = is_wide(index.wrapping_sub(1)) || is_wide(index + run.len());
        let is_being_named = index > 0 && tokens[index - 1].is_any(&["using", "define"]);
        (!is_a_part && !is_being_named).then(|| Mutant::replacing(run, narrow, Fair))
    };
    let mut each = Vec::from_iter((0..tokens.len()).filter_map(place));
    let edits = Vec::from_iter(each.iter().flat_map(|mutant| mutant.edits.clone()));
    match edits.len() {
        0 => {}
        1 => each[0].promise = High,
        _ => each.push(Mutant { line: each[0].line, edits, promise: High }),
    }
    each
}

/// For each token, whether it is an angle bracket as in `vector<int>`, and so no comparison.
fn type_brackets(tokens: &[Token], syntax: Syntax) -> Vec<bool> {
    let (mut is_bracket, mut open) = (vec![false; tokens.len()], Vec::new());
    for (index, token) in tokens.iter().enumerate().filter(|_| syntax != Syntax::Python) {
        match token.text {
            "<" => open.push(index),
            ">" | ">>" => {
                let closed = open.split_off(open.len().saturating_sub(token.text.len()));
                is_bracket[index] = !closed.is_empty();
                closed.into_iter().for_each(|start| is_bracket[start] = true);
            }
            "," | "::" | "*" | "&" | "(" | ")" | "[" | "]" | "'" | "." | "/" | "++" => {}
            "and" | "or" | "if" => open.clear(),
            _ if token.kind == Kind::Sign => open.clear(),
            _ => {}
        }
    }
    is_bracket
}
