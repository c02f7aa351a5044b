//! What a statement says of how answers are judged.

use crate::reading::Sentence;
use crate::sections::Topic;

const ERROR: [&str; 3] = ["error", "誤差", "오차"];
/// Beside a small number, these mean an error too.
const PRECISION: [&str; 2] = ["absolute", "precision"];
/// With one of these, a sentence speaks of an error and does not allow it.
#[rustfmt::skip]
const NO_ALLOWANCE: &[&str] = &[
    "guaranteed", "not be accepted", "not accepted", "not allowed", "not change", "can be shown", "can be proved",
    "absolute value", "保証", "보장",
];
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

/// Of several, the strictest, so that no wrong answer passes.
pub fn tolerance(sentences: &[Sentence], warnings: &mut Vec<String>) -> Option<(f64, ErrorKind)> {
    let allows_an_error = |own: &&str| {
        (has_any(own, &ERROR) || has_any(own, &PRECISION)) && !has_any(own, NO_ALLOWANCE)
    };
    let told = Vec::from_iter(about_answers(sentences).filter(allows_an_error));
    let all = Vec::from_iter(
        told.iter().flat_map(|own| errors_in(own).into_iter().map(move |error| (error, *own))),
    );
    let Some(&(error, sentence)) = all.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        let unread = told.iter().find(|own| has_any(own, &ERROR) && kind_in(own).is_some());
        warnings.extend(
            unread.map(|own| {
                format!("no tolerance was read from \"{own}\"; set `tolerance` yourself")
            }),
        );
        return None;
    };
    if all.iter().any(|(other, _)| *other != error) {
        warnings.push(format!("of several tolerances the strictest is used, {error:e}, so a right answer may fail; write a checker for more"));
    }
    Some((error, kind_in(sentence).unwrap_or_default()))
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

fn kind_in(sentence: &str) -> Option<ErrorKind> {
    match (has_any(sentence, &ABSOLUTE), has_any(sentence, &RELATIVE)) {
        (false, false) => None,
        (true, false) => Some(ErrorKind::Absolute),
        (false, true) => Some(ErrorKind::Relative),
        (true, true) => Some(ErrorKind::Either),
    }
}

/// Each number such as `10^{-6}`, `5 × 10^{-7}`, `1e-9` or `0.001`.
fn errors_in(sentence: &str) -> Vec<f64> {
    let text = sentence.to_lowercase().replace(['$', '{', '}', '^'], "");
    let text = Vec::from_iter(text.split('-').map(str::trim)).join("-");
    let text = text.replace(" × ", "×").replace("×10-", "e-").replace("10-", "1e-");
    let words = text.split(|c: char| !c.is_ascii_digit() && !".e-%".contains(c));
    let numbers = words.map(|own| own.trim_start_matches(['e', '-']).trim_end_matches(['.', 'e']));
    let small = numbers.filter(|own| own.contains("e-") || own.starts_with("0.0"));
    small.filter_map(|own| own.parse().ok()).filter(|error| (1e-30..1.0).contains(error)).collect()
}
