//! Mutants: a solution with one small mistake, of the kind that people make.
//!
//! They are made from tokens, so that one table serves every language. Some do not compile, and some
//! change nothing.

mod noise;
mod statements;
mod swaps;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

pub(super) use noise::idle_lines;

use super::tokens::{self, Syntax, Token};
use crate::model::Sorting;

/// No solution for a judge is longer, and a longer one gets no mutants.
pub const MOST_BYTES: usize = 256 << 10;

#[derive(Clone, Debug)]
pub struct Mutant {
    /// Of the first edit, from 1.
    pub line: usize,
    /// In order, each with its new text.
    edits: Vec<(Range<usize>, String)>,
    promise: Promise,
}

/// How likely a mistake is to get past weak cases and still be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    High,
    Fair,
    Low,
}

/// The most promising first, and such that the first few are spread over the lines.
pub fn mutants(source: &str, syntax: Syntax) -> Vec<Mutant> {
    let tokens = tokens::lex(if source.len() <= MOST_BYTES { source } else { "" }, syntax);
    let idle = noise::idle_lines(source, &tokens, syntax);
    let mut all = swaps::mutants(&tokens, syntax);
    all.extend(statements::mutants(&tokens, syntax));
    all.retain(|mutant| !idle.contains(&mutant.line) || mutant.edits.len() > 2);
    all.order_by_key(|mutant| mutant.promise);
    let mut on_line = HashMap::new();
    let mut turn = |mutant: Mutant| {
        let earlier = on_line.entry(mutant.line).or_insert(0);
        *earlier += 1;
        (*earlier + 2 * mutant.promise as usize, mutant)
    };
    let mut ranked = Vec::from_iter(all.into_iter().map(&mut turn));
    // Lines take turns out of order, so that a short run still reaches the end of the file.
    ranked.order_by_key(|(turn, mutant)| (*turn, mutant.line.reverse_bits()));
    ranked.into_iter().map(|(_, mutant)| mutant).collect()
}

impl Mutant {
    /// Puts `text` in place of a run of tokens.
    fn replacing(tokens: &[Token], text: impl Into<String>, promise: Promise) -> Mutant {
        let range = tokens[0].start..tokens[tokens.len() - 1].range().end;
        Mutant { line: tokens[0].line, edits: vec![(range, text.into())], promise }
    }

    pub fn apply(&self, source: &str) -> String {
        let mut text = source.to_string();
        self.edits.iter().rev().for_each(|(range, new)| text.replace_range(range.clone(), new));
        text
    }

    /// Its line, before and after.
    pub fn diff(&self, source: &str) -> [String; 2] {
        [source, &self.apply(source)]
            .map(|text| text.lines().nth(self.line - 1).unwrap_or_default().trim().into())
    }
}
