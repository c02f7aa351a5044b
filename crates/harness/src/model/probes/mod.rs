//! Probes: counters put into a copy of a source, by which a run tells which lines it reached and how
//! often.
//!
//! They are planted among the tokens, so their lines are exact and any compiler will do. A source that
//! is misread gives a copy that does not compile, and goes without.

mod braces;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::mutation::MOST_BYTES;
use super::tokens::{self, Syntax, Token};

/// What lies deeper gets no probes.
const MOST_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

/// A source's probes. A run's counts are in the same order.
#[derive(Clone, Default)]
pub struct Probes(Vec<Probe>);

/// A probe, and about how often a run passed it.
pub type Feature = (usize, u32);

/// Stands for a run of statements with no branch among them.
#[derive(Clone)]
struct Probe {
    lines: BTreeSet<usize>,
    /// The first probe of its function.
    entry: usize,
}

struct Planter<'t, 'a> {
    dialect: Dialect,
    tokens: &'t [Token<'a>],
    /// For each bracket, the index of the other one of its pair.
    partners: Vec<usize>,
    /// Each text, and the byte before which it goes.
    insertions: Vec<(usize, String)>,
    probes: Vec<Probe>,
    entry: usize,
    depth: usize,
}

/// The copy, and its probes. `None` if the brackets do not pair up.
pub fn plant(source: &str, dialect: Dialect) -> Option<(String, Probes)> {
    let mut tokens = tokens::lex(source.get(..source.len().min(MOST_BYTES))?, dialect.syntax());
    let loop_macros = match dialect {
        Dialect::C | Dialect::Cpp => braces::take_out_directives(source, &mut tokens),
        _ => Vec::new(),
    };
    let partners =
        partners(&tokens).filter(|_| source.len() <= MOST_BYTES && !tokens.is_empty())?;
    let (insertions, probes) = Default::default();
    let mut planter =
        Planter { dialect, tokens: &tokens, partners, insertions, probes, entry: 0, depth: 0 };
    match dialect {
        Dialect::Python => python::plant(&mut planter, source),
        Dialect::Rust => rust::plant(&mut planter, source),
        _ => braces::plant(&mut planter, &loop_macros),
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (at, inserted) in &planter.insertions {
        text.extend([source.get(copied..*at)?, inserted]);
        copied = *at;
    }
    Some((text + &source[copied..], Probes(planter.probes)))
}

/// Counts differ up to 4, and from there by their number of bits.
pub fn features(counts: &[u64]) -> impl Iterator<Item = Feature> {
    let class = |count: u64| if count <= 4 { count as u32 } else { 3 + (count - 1).ilog2() };
    counts.iter().enumerate().map(move |(probe, &count)| (probe, class(count)))
}

pub fn work(counts: &[u64]) -> u64 {
    counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
}

fn partners(tokens: &[Token]) -> Option<Vec<usize>> {
    let (mut partners, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.is_any(&["(", "[", "{"]) {
            open.push(index);
        } else if token.is_any(&[")", "]", "}"]) {
            partners.swap(open.pop()?, index);
        }
    }
    open.is_empty().then_some(partners)
}

impl Dialect {
    /// By the name of an entry in the table of languages.
    pub fn of(language: &str) -> Option<Dialect> {
        Some(match language {
            "c" => Dialect::C,
            "cpp" => Dialect::Cpp,
            "java" => Dialect::Java,
            "python" | "pypy" => Dialect::Python,
            "rust" => Dialect::Rust,
            _ => return None,
        })
    }

    pub fn syntax(self) -> Syntax {
        match self {
            Dialect::Python => Syntax::Python,
            Dialect::Rust => Syntax::Rust,
            _ => Syntax::C,
        }
    }

    pub fn is_native(self) -> bool {
        !matches!(self, Dialect::Java | Dialect::Python)
    }
}

impl Probes {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// That of its first statement.
    pub fn line(&self, probe: usize) -> Option<usize> {
        self.0.get(probe)?.lines.first().copied()
    }

    /// The lines of the statements that were never run. A function that was never called is left
    /// out, since templates bring many.
    pub fn unreached(&self, counts: &[u64]) -> BTreeSet<usize> {
        let is_reached = |probe: usize| counts.get(probe).is_some_and(|count| *count > 0);
        let probes = self.0.iter().enumerate();
        let missed = probes.filter(|(index, probe)| !is_reached(*index) && is_reached(probe.entry));
        missed.flat_map(|(_, probe)| &probe.lines).copied().collect()
    }
}

impl<'a> Planter<'_, 'a> {
    /// Empty past either end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The index after a token, or after the group that it opens.
    fn after(&self, index: usize) -> usize {
        self.partners.get(index).map_or(index, |&partner| partner.max(index)) + 1
    }

    /// The first of these texts that is in no bracket opened since `start`, or else `end`.
    fn find(&self, texts: &[&str], start: usize, end: usize) -> usize {
        let mut index = start;
        while index < end && !self.tokens[index].is_any(texts) {
            index = self.after(index);
        }
        index.min(end)
    }

    /// Plants a probe before a token, between two texts, and returns its number.
    fn probe(&mut self, token: usize, [before, after]: [&str; 2]) -> usize {
        let number = self.probes.len();
        let count = match self.dialect {
            Dialect::C => format!("++judge_counts[{number}]"),
            Dialect::Cpp => {
                format!("(void)(__builtin_is_constant_evaluated() || ++judge_counts[{number}])")
            }
            Dialect::Java => format!("judge_harness.Warm.counts[{number}]++"),
            Dialect::Python => format!("judge_counts[{number}] += 1"),
            Dialect::Rust => format!("crate::{counter}({number})", counter = "judge_count"),
        };
        self.insertions.push((self.tokens[token].start, format!("{before}{count}{after}")));
        self.probes.push(Probe { lines: BTreeSet::new(), entry: self.entry });
        number
    }

    /// Has a probe stand for the line of a statement's first token.
    fn cover(&mut self, probe: Option<usize>, token: usize) {
        if let Some(probe) = probe {
            self.probes[probe].lines.insert(self.tokens[token].line);
        }
    }

    /// Does some planting a level deeper, unless that is too deep.
    fn deeper<T>(&mut self, plant: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let planted = (self.depth < MOST_DEPTH).then(|| plant(self));
        self.depth -= 1;
        planted
    }

    /// The next probe is the first of a function.
    fn in_a_function(&mut self, plant: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.entry, self.probes.len());
        plant(self);
        self.entry = outer;
    }
}
