//! Probes: counters put into a copy of a source, by which a run tells which lines it reached and how
//! often.
//!
//! They are planted among the tokens, so their lines are exact and any compiler will do. A source that
//! is misread gives a copy that does not compile, and goes without.

mod braces;
mod python;
mod rust;
mod sites_in_c;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

pub(super) use braces::take_out_directives;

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

/// A piece of the source, in bytes, that can be swapped for another as the program runs.
pub struct Site {
    pub range: Range<usize>,
    pub form: Form,
}

#[derive(PartialEq)]
pub enum Form {
    /// With its semicolon.
    Statement,
    /// With what Java needs before it, so that its type stays the same whatever it is swapped for.
    Value { cast: String },
    /// An empty place at the top level.
    Declarations,
}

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
    sites: Vec<Site>,
    entry: usize,
    depth: usize,
}

/// The copy, and its probes. `None` if the brackets do not pair up.
pub fn plant(source: &str, dialect: Dialect) -> Option<(String, Probes)> {
    survey(source, dialect, |planter| {
        let (mut text, mut copied) = (String::new(), 0);
        for (at, inserted) in &planter.insertions {
            text.extend([source.get(copied..*at)?, inserted]);
            copied = *at;
        }
        Some((text + &source[copied..], Probes(planter.probes)))
    })?
}

/// In the order of the source. Python needs none.
pub fn sites(source: &str, dialect: Dialect) -> Vec<Site> {
    let mut sites = survey(source, dialect, |planter| planter.sites).unwrap_or_default();
    sites.sort_by_key(|site| site.range.start);
    sites
}

fn survey<T>(source: &str, dialect: Dialect, take: impl FnOnce(Planter) -> T) -> Option<T> {
    let mut tokens =
        tokens::lex(Some(source).filter(|_| source.len() <= MOST_BYTES)?, dialect.syntax());
    let loop_macros = match dialect {
        Dialect::C | Dialect::Cpp => take_out_directives(source, &mut tokens),
        _ => Vec::new(),
    };
    let partners = partners(&tokens).filter(|_| !tokens.is_empty())?;
    let (insertions, probes, sites) = Default::default();
    let mut planter = Planter {
        dialect,
        tokens: &tokens,
        partners,
        insertions,
        probes,
        sites,
        entry: 0,
        depth: 0,
    };
    match dialect {
        Dialect::Python => python::plant(&mut planter, source),
        Dialect::Rust => rust::plant(&mut planter, source),
        _ => braces::plant(&mut planter, &loop_macros),
    }
    Some(take(planter))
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

impl Site {
    pub fn holds(&self, range: &Range<usize>) -> bool {
        self.range.start <= range.start
            && range.end <= self.range.end
            && self.form != Form::Declarations
    }
}

impl Probes {
    /// For each probe, the first lines of its statements.
    pub fn lines(&self) -> impl Iterator<Item = &BTreeSet<usize>> {
        self.0.iter().map(|probe| &probe.lines)
    }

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

    /// Notes the tokens from `start` up to `end` as a site, unless there are statements among them.
    fn site(&mut self, start: usize, end: usize, form: Form) {
        let Some([inner @ .., last]) = self.tokens.get(start..end) else { return };
        let is_nested =
            |token: &Token| token.text == ";" || token.text == "{" && self.dialect == Dialect::Rust;
        if !inner.iter().any(is_nested)
            && !matches!((self.text(start), inner), ("{", _) | ("true", []))
        {
            self.sites.push(Site { range: self.tokens[start].start..last.range().end, form });
        }
    }

    fn value(&mut self, start: usize, end: usize) {
        self.site(start, end, Form::Value { cast: String::new() });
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
