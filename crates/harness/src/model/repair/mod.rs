//! Small edits that may mend a wrong solution, and one source that holds many of them at once.

mod names;
mod rules;
pub mod schema;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use super::mutation;
use super::probes::Dialect;
use super::tokens;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
    /// From 1. No edit spans two lines.
    pub line: usize,
    pub likelihood: Likelihood,
}

/// How often people make the mistake that an edit undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    Common,
    Usual,
    Rare,
}

/// `constants` are those of the statement and of the source.
pub fn edits(source: &str, dialect: Dialect, constants: &[i128]) -> Vec<Edit> {
    let source = if source.len() <= mutation::MOST_BYTES { source } else { "" };
    let tokens = tokens::lex(source, dialect.syntax());
    let idle = mutation::idle_lines(source, &tokens, dialect.syntax());
    let mut all = rules::edits(source, &tokens, dialect, constants);
    all.sort_by_key(|edit| edit.likelihood);
    let mut seen = HashSet::new();
    all.retain(|edit| {
        let old = &source[edit.range.clone()];
        let is_set_up =
            idle.contains(&edit.line) && !edit.line_of(source).contains("setrecursionlimit");
        !is_set_up
            && old != edit.text
            && !old.contains('\n')
            && seen.insert((edit.line, edit.diff(source)[1].replace(' ', ""), edit.text.len()))
    });
    all
}

impl Edit {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }

    fn start_of_line(&self, source: &str) -> usize {
        source[..self.range.start].rfind('\n').map_or(0, |at| at + 1)
    }

    fn line_of<'a>(&self, source: &'a str) -> &'a str {
        source[self.start_of_line(source)..].lines().next().unwrap_or_default()
    }

    /// Its line before and after, without the indentation that they share.
    pub fn diff(&self, source: &str) -> [String; 2] {
        let (start, before) = (self.start_of_line(source), self.line_of(source));
        let rest = source[self.range.end..].lines().next().unwrap_or_default();
        let after = [&source[start..self.range.start], &self.text, rest].concat();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = indent(before).min(indent(&after));
        [before, &after].map(|line| line[shared..].trim_end().into())
    }
}
