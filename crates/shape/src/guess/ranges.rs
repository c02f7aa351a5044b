//! The ranges of a guess: the samples' own, and wider ones.

use std::collections::BTreeSet;

use crate::spelling::Alphabet;
use crate::tree::{Chain, Claim, Formula, Sign};
use crate::{Id, Loop, Node, ROOT, Shape, Span};

/// What the samples show of one variable's numbers.
pub struct Seen {
    pub id: Id,
    pub name: String,
    /// How a constraint names its number.
    pub term: Formula,
    pub span: Span,
    pub count: usize,
    /// Only the first few.
    pub different: BTreeSet<i128>,
    /// The greatest in each sample.
    pub peaks: Vec<i128>,
    pub is_size: bool,
    /// Whether it starts a row of several values, as the kind of a query does.
    starts_a_row: bool,
    /// Whether those rows follow an array, as queries do.
    starts_a_query: bool,
    pub decimals: u32,
    /// The least that leaves every count above 0.
    least: i128,
    /// The range that is printed, which is the samples' unless that leaves hardly any other input.
    printed: Span,
    /// Whether a rule makes it a position, whose range is all of what it points into.
    pub is_position: bool,
}

/// How far from the samples a range goes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Samples,
    /// Down to 1, and up to a round number.
    Near,
    /// Also 0; and from here on, more than the few values that may only have seemed to be codes.
    Edges,
    Far,
    /// As far as most statements go.
    Limits,
    /// For measuring growth: up to a million, whatever it is.
    Vast,
}

impl Reach {
    pub const ALL: [Reach; 6] =
        [Reach::Samples, Reach::Near, Reach::Edges, Reach::Far, Reach::Limits, Reach::Vast];
}

const MOST_DIFFERENT: usize = 24;

pub fn survey(shape: &Shape, samples: &[Vec<Node>]) -> Vec<Seen> {
    let mut all =
        Vec::from_iter((0..shape.variables.len()).map(|id| Seen::new(shape, id, samples.len())));
    for (sample, nodes) in samples.iter().enumerate() {
        shape.visit_numbers(nodes, &mut |id, value| {
            let seen = &mut all[id];
            (seen.span, seen.count, seen.peaks[sample]) =
                (seen.span.hull(Span::of(value)), seen.count + 1, seen.peaks[sample].max(value));
            seen.different.extend((seen.different.len() < MOST_DIFFERENT).then_some(value));
        });
    }
    for id in 1..all.len() {
        let scope = shape.variables[id - 1].scope;
        let repeat = &shape.loops[scope];
        let is_an_array = |earlier: &Loop| earlier.is_array && earlier.parent == repeat.parent;
        all[id - 1].starts_a_query = all[id - 1].starts_a_row
            && shape.loops[..scope].iter().any(is_an_array)
            && repeat.count.as_variable().is_some()
            && all[id - 1].span.high <= 4
            && all[id].span.high > 4;
    }
    all.retain(|seen| {
        let variable = &shape.variables[seen.id];
        variable.traits.length_from.is_empty()
            && (variable.spelling.is_none() || variable.alphabet().is_some())
            && (seen.count > 0 || !variable.is_hidden)
    });
    // Of two open repeats around one name, only the inner has a count that can be named.
    let terms = Vec::from_iter(all.iter().map(|seen| (seen.id, seen.term.clone())));
    all.retain(|seen| !terms.iter().any(|(id, term)| *id > seen.id && *term == seen.term));
    for seen in &mut all {
        seen.span = if seen.count == 0 { Span::of(1) } else { seen.span };
        seen.printed = seen.span;
    }
    if admit_only_the_samples(shape, &all, samples.len())
        && let Some(last) = all.iter_mut().rfind(|seen| !seen.is_size || seen.is_length())
    {
        // A small value is seldom at its upper bound, and a larger one seldom at its lower.
        match last.span.high {
            0 => last.printed.high += 1,
            ..8 => last.printed.high += 2,
            _ => last.printed.low -= 2,
        }
    }
    all
}

/// Whether these ranges leave no other input.
fn admit_only_the_samples(shape: &Shape, all: &[Seen], samples: usize) -> bool {
    let variable = |seen: &Seen| &shape.variables[seen.id];
    let values = |seen: &Seen| {
        let letters = variable(seen).alphabet().map_or(1, Alphabet::size) as f64;
        (seen.span.high - seen.span.low + 1) as f64 * letters.powi(seen.span.high.min(9) as i32)
    };
    all.iter().map(values).product::<f64>() <= samples as f64
        && all.iter().all(|seen| variable(seen).scope == ROOT || seen.different.len() <= 1)
        && shape.variables.iter().all(|own| own.spelling.is_none() || own.alphabet().is_some())
}

/// `1 <= a, b <= 9`, or `a, b = 1`.
pub fn range_claim(terms: Vec<Formula>, range: Span, decimals: u32) -> Claim {
    let [low, high] = [range.low, range.high].map(|end| vec![Formula::number(end, decimals)]);
    match low == high {
        true => Chain::new(vec![terms, low], &[Sign::Equal]).into(),
        false => Chain::new(vec![low, terms, high], &[Sign::AtMost; 2]).into(),
    }
}

impl Seen {
    fn new(shape: &Shape, id: Id, samples: usize) -> Seen {
        let variable = &shape.variables[id];
        let row = &shape.loops[variable.scope];
        let leaves_none = |value| {
            let spans = vec![Span::of(value); shape.variables.len()];
            let mut counts = shape.loops.iter().map(|repeat| &repeat.count);
            counts.any(|count| count.variables().contains(&id) && count.span(&spans).low < 1)
        };
        Seen {
            id,
            name: variable.name.clone(),
            term: variable.formula(),
            span: Span::EMPTY,
            count: 0,
            different: BTreeSet::new(),
            peaks: vec![0; samples],
            is_size: variable.traits.is_size,
            starts_a_row: variable.scope != ROOT
                && row.slot_of(id) == Some(0)
                && row.body.len() > 2,
            starts_a_query: false,
            decimals: variable.decimals,
            least: (1..4).find(|&value| !leaves_none(value)).unwrap_or(1),
            printed: Span::EMPTY,
            is_position: false,
        }
    }

    fn is_length(&self) -> bool {
        matches!(self.term, Formula::Size(_))
    }

    /// A few values that come again and again stand for kinds of things, and not for amounts.
    pub fn is_code(&self) -> bool {
        match self.different.len() {
            1 => self.count >= 3 && (self.is_length() || !self.is_size),
            _ if self.is_size => false,
            few if self.starts_a_query => self.count > few,
            2 if self.span.low >= -1 && self.span.high <= 2 => {
                self.count >= if self.starts_a_row || self.span.high == 1 { 3 } else { 4 }
            }
            few => few <= 4 && self.span.high < 10 && self.count >= 4 * few,
        }
    }

    pub fn range(&self, reach: Reach) -> Span {
        let (unit, Span { low, high }) = (10i128.pow(self.decimals), self.span);
        let is_surely_a_code = self.is_size
            || self.starts_a_row
            || high <= 1
            || self.count >= 10 * self.different.len();
        if reach == Reach::Samples || self.is_code() && (reach < Reach::Edges || is_surely_a_code) {
            return self.printed;
        }
        let round = 10i128.pow((high.max(-low) - 1).max(unit).ilog10() + 1).min(10i128.pow(28));
        let (least, most) = match (self.is_size, reach) {
            (_, Reach::Vast) => (self.least, round.max(1_000_000 * unit)),
            (true, Reach::Limits) => (self.least, 1000),
            (true, Reach::Far) => (self.least, 50),
            (true, _) => (self.least, 10),
            (_, Reach::Limits) => (1, round.max(1_000_000_000 * unit)),
            (_, Reach::Far) => (1, round.max(1000 * unit)),
            (_, Reach::Edges) => (0, round),
            _ => (1, round),
        };
        self.printed.hull(Span {
            low: if low < -1 || low < 0 && high <= 1 { -most } else { least },
            high: most,
        })
    }
}
