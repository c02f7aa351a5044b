//! A constraint as it is checked: comparisons, and the rounds in which they must hold.

use judge_common::Sorting;

use crate::expr::{Comparison, Expr};
use crate::{Id, Span};

#[derive(Default)]
pub struct Condition {
    pub rule: Id,
    /// It says nothing of any other round of these loops.
    pub rounds: Vec<Rounds>,
    /// All the comparisons of some alternative hold.
    pub any_of: Vec<Vec<Comparison>>,
    /// In rising order.
    pub variables: Vec<Id>,
    /// The loop in each of whose rounds it must hold.
    pub scope: Id,
    /// A variable of a loop that is over by then. It must hold for each of its values.
    pub for_each: Option<Id>,
    /// Whether it only follows from another constraint, and is there to steer generation.
    pub is_implied: bool,
}

/// Rounds of one loop, counted from 1. An end that is left out is the loop's own.
#[derive(Clone, PartialEq)]
pub struct Rounds {
    /// The variable that counts them.
    pub index: Id,
    pub first: Option<Expr>,
    pub last: Option<Expr>,
}

impl Rounds {
    /// Whether the round in hand is sure to be one of them.
    pub fn include(&self, spans: &[Span]) -> bool {
        let round = spans[self.index];
        self.first.as_ref().is_none_or(|first| first.span(spans).high <= round.low)
            && self.last.as_ref().is_none_or(|last| round.high <= last.span(spans).low)
    }

    pub fn variables(&self) -> impl Iterator<Item = Id> {
        self.first.iter().chain(&self.last).flat_map(Expr::variables).chain([self.index])
    }
}

impl Condition {
    /// It is checked at each value of the `named`, even of one that it does not compare.
    pub fn new(
        rule: Id,
        rounds: Vec<Rounds>,
        any_of: Vec<Vec<Comparison>>,
        named: impl IntoIterator<Item = Id>,
    ) -> Condition {
        let sides = any_of.iter().flatten().flat_map(|Comparison(left, _, right)| [left, right]);
        let mut variables = Vec::from_iter(named);
        variables.extend(sides.flat_map(|side| side.variables()));
        variables.extend(rounds.iter().flat_map(Rounds::variables));
        variables.order_by(Ord::cmp);
        variables.dedup();
        Condition { rule, rounds, any_of, variables, ..Condition::default() }
    }

    /// Whether the rounds in hand are sure to be among those that it is about.
    pub fn applies(&self, spans: &[Span]) -> bool {
        self.rounds.iter().all(|rounds| rounds.include(spans))
    }

    pub fn is_possible(&self, spans: &[Span]) -> bool {
        !self.applies(spans)
            || self
                .any_of
                .iter()
                .any(|all| all.iter().all(|comparison| comparison.is_possible(spans)))
    }

    /// The one comparison that holds in every round, if that is all it says.
    pub fn as_comparison(&self) -> Option<&Comparison> {
        if self.rounds.is_empty()
            && let [alternative] = &self.any_of[..]
            && let [only] = &alternative[..]
        {
            Some(only)
        } else {
            None
        }
    }
}
