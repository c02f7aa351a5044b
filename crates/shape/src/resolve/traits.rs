//! What building and shrinking need to know of each variable.

use crate::expr::{Comparison, Expr, LARGEST, Operator, Relation};
use crate::{Id, Loop, Mistake, Shape, Span, Spelling, Variable};

#[derive(Default)]
pub struct Traits {
    /// All that it can ever be.
    pub widest: Option<Span>,
    /// Whether it decides how long an input is.
    pub is_size: bool,
    /// For a word, the variables that decide its length.
    pub length_from: Vec<Id>,
    /// The variable that is its upper bound, as N is for a vertex.
    pub indexes: Option<Id>,
    /// Whether earlier values bound it exactly, and no later one depends on it.
    pub is_independent: bool,
    /// Whether it is compared with elements at other positions.
    pub is_paired: bool,
    /// Whether that makes it rise from row to row, or fall.
    pub rises: Option<bool>,
    /// It leaves this remainder, the second, by the first.
    pub step: (i128, i128),
    /// Single values that a constraint offers, which chance would miss.
    pub landmarks: Vec<i128>,
}

impl Shape {
    pub(super) fn find_traits(&mut self, spans: &[Span]) {
        for (id, &widest) in spans.iter().enumerate() {
            let is_word = self.variables[id].spelling.is_some();
            let length = self.length_of(id).filter(|_| is_word);
            let last = self.bound(id, true).filter(|_| !is_word && !self.variables[id].is_hidden);
            let offered = self.variables[id]
                .conditions
                .iter()
                .flat_map(|&condition| self.conditions[condition].any_of.iter().flatten());
            let landmark = |Comparison(left, relation, right): &Comparison| {
                right
                    .as_number()
                    .filter(|_| *relation == Relation::Equal && left.as_variable() == Some(id))
            };
            let mut pairings =
                self.pairings.iter().filter(|own| own.members.iter().any(|own| own.variable == id));
            let is_paired = pairings.clone().next().is_some()
                || self.all_pairs.iter().any(|own| own.variables.contains(&id));
            self.variables[id].traits = Traits {
                is_paired,
                rises: pairings.find_map(|pairing| pairing.rises(spans)),
                widest: Some(widest),
                is_size: self.variables[id]
                    .spelling()
                    .is_some_and(|spelling| !matches!(spelling, Spelling::OneOf(_)))
                    && length.is_none(),
                length_from: length.map(Expr::variables).unwrap_or_default(),
                indexes: last.and_then(|last| last.variables().first().copied()),
                is_independent: !is_paired && self.is_independent(id),
                step: self.step_of(id),
                landmarks: offered.filter_map(landmark).collect(),
            };
        }
        let counts = self.loops.iter().flat_map(|repeat| repeat.count.variables());
        let lengths =
            self.variables.iter().flat_map(|variable| variable.traits.length_from.clone());
        let vertices = self
            .groups
            .iter()
            .flat_map(|group| group.vertices.iter().flatten())
            .flat_map(Expr::variables);
        let mut sizes: Vec<Id> = counts.chain(lengths).chain(vertices).collect();
        sizes.retain(|&id| self.loops[self.variables[id].scope].index != id);
        // What a size must reach is one too, as N is in `M = N - 1`.
        while let Some(size) = sizes.pop() {
            if !std::mem::replace(&mut self.variables[size].traits.is_size, true) {
                sizes.extend(self.bound(size, false).iter().flat_map(Expr::variables));
            }
        }
    }

    /// Whether a loop is an array of numbers with only bounds, which are the same for all of them.
    /// Most of a large input is, so building and reading take such arrays in one go.
    pub(crate) fn is_plain_array(&self, repeat: &Loop) -> bool {
        let Some(element) = self.variables.get(repeat.index + 1).filter(|_| {
            repeat.is_array && repeat.body.len() == 1 && repeat.slot_of(repeat.index + 1).is_some()
        }) else {
            return false;
        };
        let is_alone = element.totals.is_empty()
            && !element.is_recalled
            && !element.groups.iter().any(|&group| self.groups[group].property.is_of_parents())
            && repeat.paired.is_empty()
            && self.variables[repeat.index].conditions.is_empty();
        is_alone && element.spelling.is_none() && element.traits.is_independent
    }

    fn is_independent(&self, id: Id) -> bool {
        self.variables[id].conditions.iter().map(|&condition| &self.conditions[condition]).all(
            |condition| {
                // A graph's loops are turned away edge by edge.
                let is_no_loop = condition.is_implied
                    && !self.variables[id].groups.is_empty()
                    && matches!(
                        condition.as_comparison(),
                        Some(Comparison(_, Relation::Unequal, Expr::Variable(_)))
                    );
                is_no_loop
                    || condition.variables.last() == Some(&id)
                        && condition.as_comparison().is_some_and(
                            |Comparison(left, relation, right)| {
                                let is_bound = |own: &Expr, other: &Expr| {
                                    own.as_variable() == Some(id)
                                        && !other.variables().contains(&id)
                                };
                                *relation != Relation::Unequal
                                    && (is_bound(left, right) || is_bound(right, left))
                            },
                        )
            },
        )
    }

    pub(super) fn step_of(&self, id: Id) -> (i128, i128) {
        let comparisons = self.variables[id]
            .conditions
            .iter()
            .filter_map(|&condition| self.conditions[condition].as_comparison());
        let step = |comparison: &Comparison| match comparison {
            Comparison(
                Expr::Binary(Operator::Remainder, operands),
                Relation::Equal,
                Expr::Number(remainder),
            ) if operands[0].as_variable() == Some(id) => {
                Some((operands[1].as_number().filter(|&step| step > 0)?, *remainder))
            }
            _ => None,
        };
        comparisons.filter_map(step).max().unwrap_or((1, 0))
    }

    /// How a constraint compares two variables, and whether `a` is on its left.
    pub(crate) fn relation_between(&self, a: Id, b: Id) -> Option<(Relation, bool)> {
        let between = self.comparisons_of(a).filter(|(_, other, _)| other.as_variable() == Some(b));
        between
            .map(|(relation, _, is_left)| (relation, is_left))
            .min_by_key(|(relation, _)| *relation as u8)
    }

    /// A shape that only validates may leave bounds out.
    pub fn check_bounds(&self) -> Result<(), Mistake> {
        for variable in self.variables.iter().filter(|variable| !variable.is_hidden) {
            let Span { low, high } = variable.widest();
            if low < -LARGEST || high > LARGEST {
                let (term, side) =
                    (variable.term(), if high > LARGEST { "upper" } else { "lower" });
                let or_word = if variable.conditions.is_empty() {
                    format!(", or `{term} in \"a-z\"` for a word")
                } else {
                    String::new()
                };
                return Err(variable.place.mistake(format!("{term} has no {side} bound, so it cannot be generated; add a line such as `1 <= {term} <= 100`{or_word}")));
            }
        }
        Ok(())
    }
}

impl Variable {
    pub(crate) fn widest(&self) -> Span {
        self.traits.widest.unwrap_or(Span::ALL)
    }
}
