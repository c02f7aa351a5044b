//! Mending what a browser does to formulas and literals when a page is copied.

use super::{katex, literals};
use crate::sections;

/// No formula is longer.
const LONGEST: usize = 80;

/// The samples, and all that follows them, stay as they are.
pub fn mend(page: &str) -> String {
    let before = page.split_inclusive('\n').take_while(|line| !sections::heads_samples(line));
    let (text, samples) = page.split_at(before.map(str::len).sum());
    let text = if katex::is_broken(page) { katex::rejoin(text) } else { text.into() };
    let lines = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.chars())));
    let has_doubles = lines.iter().any(|line| {
        (0..line.len()).any(|at| doubled(line, at).is_some_and(|half| half.contains(&'≤')))
    });
    let lines =
        lines.iter().map(|line| if has_doubles { halve(line) } else { String::from_iter(line) });
    String::from_iter(lines.map(|line| literals::quote(&line) + "\n")) + samples
}

/// MathJax gives each formula twice.
fn halve(line: &[char]) -> String {
    let is_prose = line.windows(3).any(|run| run.iter().all(|c| c.is_alphabetic()))
        && line.iter().filter(|c| **c == ' ').count() > 2
        || line.contains(&'≤');
    let (mut text, mut at) = (String::new(), 0);
    while at < line.len() {
        match doubled(line, at).filter(|_| is_prose) {
            Some(half) => {
                text.extend(['$'].iter().chain(half).chain(&['$']));
                at += 2 * half.len();
            }
            None => {
                text.push(line[at]);
                at += 1;
            }
        }
    }
    text
}

/// The first half of a whole word that says the same twice.
fn doubled(line: &[char], at: usize) -> Option<&[char]> {
    let is_edge = |c: Option<&char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
    if !is_edge(line[..at].last()) {
        return None;
    }
    let word = &line[at..];
    let length = word.iter().take(2 * LONGEST).take_while(|c| **c != ' ').count();
    let half = (1..=length / 2)
        .rev()
        .find(|&half| word[..half] == word[half..2 * half] && is_edge(word.get(2 * half)))?;
    word[..half].iter().any(|c| c.is_ascii_alphanumeric()).then_some(&word[..half])
}
