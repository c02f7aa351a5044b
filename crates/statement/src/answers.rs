//! What a statement says of how answers are judged.

use crate::reading::Sentence;
use crate::sections::Topic;

const ERROR: [&str; 5] = ["error", "誤差", "오차", "absolute", "precision"];
const ABSOLUTE: [&str; 3] = ["absolute", "絶対", "절대"];
const RELATIVE: [&str; 3] = ["relative", "相対", "상대"];
#[rustfmt::skip]
const SEVERAL: &[&str] = &[
    "print any", "output any", "printing any", "any of them", "any one of them", "any of which", "any will be accepted",
    "any of these will", "any such", "any valid", "in any order", "どれを出力", "いずれを出力", "どれでも正解", "どれを答え",
    "아무거나", "아무 거나", "아무것이나", "아무 것이나",
];
#[rustfmt::skip]
const INTERACTIVE: &[&str] = &[
    "is an interactive", "problem is interactive", "task is interactive", "インタラクティブ", "対話式の問題", "인터랙티브 문제",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ErrorKind {
    #[default]
    Absolute,
    Relative,
    /// It is enough that one of the two is small.
    Either,
}

pub fn are_several(sentences: &[Sentence]) -> bool {
    about_answers(sentences).any(|sentence| has_any(sentence, SEVERAL))
}

pub fn are_interactive(sentences: &[Sentence]) -> bool {
    sentences.iter().any(|sentence| has_any(&sentence.text, INTERACTIVE))
}

pub fn tolerance(sentences: &[Sentence]) -> Option<(f64, ErrorKind)> {
    about_answers(sentences).find_map(tolerance_in)
}

/// The output's sentences, and then the story's.
fn about_answers(sentences: &[Sentence]) -> impl Iterator<Item = &str> {
    let of = move |topic| sentences.iter().filter(move |own| own.topic == topic);
    of(Topic::Output).chain(of(Topic::Story)).map(|own| own.text.as_str())
}

fn has_any(sentence: &str, phrases: &[&str]) -> bool {
    let text = sentence.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}

fn tolerance_in(sentence: &str) -> Option<(f64, ErrorKind)> {
    let text = sentence.to_lowercase().replace(['$', '{', '}', ' ', '^'], "");
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let digits = |text: &str| {
        String::from_iter(text.chars().take_while(char::is_ascii_digit)).parse::<u8>().ok()
    };
    let power = ["10-", "1e-"].iter().find_map(|start| {
        let (before, exponent) = text.split_once(start)?;
        let has_factor = before.ends_with(|c: char| c == '×' || c.is_ascii_digit());
        Some(format!("1e-{}", digits(exponent).filter(|_| !has_factor)?))
    });
    let decimal = || {
        let (_, after) = text.split_once("0.0")?;
        Some(format!("0.0{}", String::from_iter(after.chars().take_while(char::is_ascii_digit))))
    };
    let error = power.or_else(decimal)?.parse().ok().filter(|error| *error > 0.0 && has(&ERROR))?;
    let kind = match (has(&ABSOLUTE), has(&RELATIVE)) {
        (_, false) => ErrorKind::Absolute,
        (false, true) => ErrorKind::Relative,
        (true, true) => ErrorKind::Either,
    };
    Some((error, kind))
}
