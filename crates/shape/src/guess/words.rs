//! Telling from a column's tokens whether it holds numbers, and if not, how its words are spelled.

use std::collections::BTreeSet;

use judge_common::Sorting;

use crate::number;
use crate::tree::{Claim, Formula, Options, Sign};

#[derive(Clone)]
pub enum Type {
    /// With this many decimals.
    Number(u32),
    Letters(BTreeSet<char>),
    Spelled(Options),
}

const CLASSES: [(char, char); 3] = [('a', 'z'), ('A', 'Z'), ('0', '9')];

/// The digits of a bound that does no more than give a name its decimals.
pub const HIGHEST_REAL: i128 = 10i128.pow(29);

impl Type {
    /// For a word. A class of which at least `enough` letters were seen is taken whole.
    pub fn spelling(&self, name: &str, enough: usize) -> Option<Claim> {
        let options = match self {
            Type::Number(_) => return None,
            Type::Letters(letters) => Options::Letters(alphabet(letters, enough)),
            Type::Spelled(options) => options.clone(),
        };
        Some(Claim::among(name, options))
    }

    /// For a real, a claim that only makes it one.
    pub fn real(&self, name: &str) -> Option<Claim> {
        let &Type::Number(decimals @ 1..) = self else { return None };
        Some(Claim::compare(name, Sign::AtMost, Formula::number(HIGHEST_REAL, decimals)))
    }
}

/// A short number often has as many digits as an earlier one says, by chance.
pub fn may_have_a_stated_length(tokens: &[&str]) -> bool {
    let longest = tokens.iter().map(|token| token.len()).max().unwrap_or(0);
    let is_binary = tokens.len() > 1
        && tokens.iter().all(|token| token.bytes().all(|byte| b"01".contains(&byte)));
    match tokens.iter().all(|token| number::parse(token, 9).is_some()) {
        true => {
            !tokens.iter().any(|token| token.contains(['-', '.']))
                && (longest >= 4 || longest == 3 && tokens.len() > 1 || longest == 2 && is_binary)
        }
        false => longest > 1,
    }
}

pub fn decimals(tokens: &[&str]) -> u32 {
    let lengths = tokens.iter().filter_map(|token| Some(token.split_once('.')?.1.len()));
    lengths.max().unwrap_or(0).min(12) as u32
}

pub fn of_tokens(tokens: &[&str], has_stated_length: bool) -> Type {
    let decimals = decimals(tokens);
    let longest = tokens.iter().map(|token| token.len()).max().unwrap_or(0);
    let letters = letters_of(tokens);
    let is_binary = longest >= 5
        && letters.len() == 2
        && letters.iter().all(|letter| "01".contains(*letter))
        && tokens.iter().any(|token| token.matches('1').count() > 1);
    let is_plain = |token: &&str| {
        number::parse(token, decimals)
            .is_some_and(|value| value.unsigned_abs() < 10u128.pow(20 + decimals))
    };
    if has_stated_length {
        Type::Letters(letters)
    } else if tokens.iter().all(is_plain) && !is_binary {
        Type::Number(decimals)
    } else {
        of_words(tokens)
    }
}

fn of_words(tokens: &[&str]) -> Type {
    let longest = tokens.iter().map(|token| token.len()).max().unwrap_or(0);
    let (letters, different) = (letters_of(tokens), BTreeSet::from_iter(tokens));
    if longest > 1 && (2..=8).contains(&different.len()) && tokens.len() >= 2 * different.len() {
        return Type::Spelled(Options::Words(
            different.iter().map(|own| own.to_string()).collect(),
        ));
    }
    let are_long_numbers = letters.iter().all(char::is_ascii_digit)
        && letters.len() > 2
        && !tokens.iter().any(|token| token.len() > 1 && token.starts_with('0'));
    let zero = if different.contains(&&"0") { "0|" } else { "" };
    let pattern = match are_long_numbers {
        true => Some(format!("{zero}[1-9][0-9]{{0,{}}}", longest - 1)),
        false => template(tokens),
    };
    pattern.map_or(Type::Letters(letters), |pattern| Type::Spelled(Options::Pattern(pattern)))
}

pub fn of_text(lines: &[String]) -> Type {
    Type::Letters(letters_of(&Vec::from_iter(
        lines.iter().map(String::as_str).chain([if lines.is_empty() { "a " } else { " " }]),
    )))
}

pub fn letters_of(tokens: &[&str]) -> BTreeSet<char> {
    let (mut letters, mut is_seen) = (BTreeSet::new(), [false; 128]);
    for letter in tokens.iter().flat_map(|token| token.chars()) {
        if is_seen.get_mut(letter as usize).is_none_or(|is_seen| !std::mem::replace(is_seen, true))
        {
            letters.insert(letter);
        }
    }
    letters
}

/// For words that all have the same runs of letters, digits and signs, like `a1`, `12:30` or `Bob`.
fn template(tokens: &[&str]) -> Option<String> {
    let class = |letter: char| {
        CLASSES
            .iter()
            .find(|(first, last)| (*first..=*last).contains(&letter))
            .map_or(letter, |(first, _)| *first)
    };
    let runs = |token: &&str| {
        let letters = Vec::from_iter(token.chars());
        Vec::from_iter(letters.chunk_by(|&a, &b| class(a) == class(b)).map(<[char]>::to_vec))
    };
    let all = Vec::from_iter(tokens.iter().map(runs));
    let outline = |runs: &[Vec<char>]| Vec::from_iter(runs.iter().map(|run| class(run[0])));
    let shared = outline(all.first()?);
    let is_telling = shared.contains(&'0') && shared.len() <= 7
        || tokens.len() > 1 && shared.iter().any(char::is_ascii_alphabetic) && shared.len() <= 11;
    if shared.len() < 2 || !is_telling || all.iter().any(|runs| outline(runs) != shared) {
        return None;
    }
    let part = |at: usize| pattern_of_runs(&Vec::from_iter(all.iter().map(|runs| &runs[at][..])));
    let pattern = String::from_iter((0..shared.len()).map(part));
    Some(pattern.replace("[0-9]{0,0}", "").replace("{1,1}", "").replace("[1-1]", "1"))
}

/// For one run of each word, all of one class.
fn pattern_of_runs(runs: &[&[char]]) -> String {
    let lengths = runs.iter().map(|run| run.len());
    let (shortest, longest) = (lengths.clone().min().unwrap_or(1), lengths.max().unwrap_or(1));
    let between = |letters: BTreeSet<char>| {
        let escaped = |end: &char| regex_syntax::escape(&end.to_string()).replace('"', "\\\"");
        let [first, last] =
            [letters.first(), letters.last()].map(|end| end.map(escaped).unwrap_or_default());
        if first == last { first } else { format!("[{first}-{last}]") }
    };
    if shortest == longest && longest <= 4 && runs.len() > 1 {
        (0..longest).map(|at| between(runs.iter().map(|run| run[at]).collect())).collect()
    } else if runs.iter().all(|run| matches!(run[0], '1'..='9')) {
        let highest = runs.iter().map(|run| run[0]).max().unwrap_or('9');
        format!("[1-{highest}][0-9]{{{},{}}}", shortest - 1, longest - 1)
    } else {
        format!("{}{{{shortest},{longest}}}", between(BTreeSet::from_iter(runs.concat())))
    }
}

fn alphabet(letters: &BTreeSet<char>, enough: usize) -> String {
    let (mut rest, mut text) = (letters.clone(), String::new());
    for (first, last) in CLASSES {
        if rest.range(first..=last).count()
            >= enough.min(if first == '0' && rest.contains(&'0') { 6 } else { 26 })
        {
            rest.retain(|letter| !(first..=last).contains(letter));
            text.extend([first, '-', last]);
        }
    }
    // The first letter is the one that shrinking prefers, and a dash is plain only at the end.
    let mut rest = Vec::from_iter(rest);
    rest.order_by_key(|&letter| (letter == '-', letter == ' ', letter != '.'));
    text + &String::from_iter(rest)
}
