//! What building and shrinking need to know of each variable.

use crate::condition::Condition;
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::groups::Property;
use crate::number::LARGEST;
use crate::{Id, Item, Loop, Mistake, Part, Shape, Span, Spelling, Variable};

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
    /// Single values that a constraint lists, which chance would miss.
    pub listed: Vec<i128>,
}

impl Shape {
    pub(super) fn find_traits(&mut self, spans: &[Span]) {
        for id in 0..spans.len() {
            self.variables[id].traits = self.traits_of(id, spans);
        }
        let counts = self.loops.iter().flat_map(|repeat| repeat.count.variables());
        let lengths =
            self.variables.iter().flat_map(|variable| variable.traits.length_from.clone());
        let vertices = self.groups.iter().flat_map(|group| group.vertices.iter().flatten());
        let mut sizes: Vec<Id> =
            counts.chain(lengths).chain(vertices.flat_map(Expr::variables)).collect();
        sizes.retain(|&id| self.loops[self.variables[id].scope].index != id);
        // What a size must reach is one too, as N is in `M = N - 1`.
        while let Some(size) = sizes.pop() {
            if !std::mem::replace(&mut self.variables[size].traits.is_size, true) {
                sizes.extend(self.bound(size, false).iter().flat_map(Expr::variables));
            }
        }
    }

    fn traits_of(&self, id: Id, spans: &[Span]) -> Traits {
        let (variable, spelling) = (&self.variables[id], self.variables[id].spelling());
        let length = spelling.and(self.length_of(id));
        let last = self.bound(id, true).filter(|_| spelling.is_none() && !variable.is_hidden);
        let listed = |Comparison(left, relation, right): &Comparison| {
            right
                .as_number()
                .filter(|_| *relation == Relation::Equal && left.as_variable() == Some(id))
        };
        let mut pairings =
            self.pairings.iter().filter(|own| own.members.iter().any(|own| own.variable == id));
        let is_paired = pairings.clone().next().is_some()
            || self.all_pairs.iter().any(|own| own.variables.contains(&id));
        Traits {
            is_paired,
            rises: pairings.find_map(|pairing| pairing.rises(spans)),
            widest: Some(spans[id]),
            is_size: !matches!(spelling, None | Some(Spelling::OneOf(_))) && length.is_none(),
            length_from: length.map(Expr::variables).unwrap_or_default(),
            indexes: last.and_then(|last| last.variables().first().copied()),
            is_independent: !is_paired
                && self.conditions_of(id).all(|own| self.only_bounds(own, id)),
            step: self.step_of(id),
            listed: self
                .conditions_of(id)
                .flat_map(|own| &own.any_of)
                .flatten()
                .filter_map(listed)
                .collect(),
        }
    }

    /// Whether a loop is an array of numbers with only bounds, which are the same for all of them.
    /// Most of a large input is, so building and reading take such arrays in one go.
    pub(crate) fn is_plain_array(&self, repeat: &Loop) -> bool {
        let [Item { part: Part::Value(id), .. }] = repeat.body[..] else { return false };
        let element = &self.variables[id];
        repeat.is_array
            && repeat.paired.is_empty()
            && self.variables[repeat.index].conditions.is_empty()
            && element.traits.is_independent
            && element.spelling.is_none()
            && element.totals.is_empty()
            && !element.is_recalled
            && !self.properties_of(id).any(Property::is_of_parents)
    }

    /// Whether a condition does no more than bound a variable by earlier ones.
    fn only_bounds(&self, condition: &Condition, id: Id) -> bool {
        let Some(Comparison(left, relation, right)) = condition.as_comparison() else {
            return false;
        };
        let is_bound = |own: &Expr, other: &Expr| {
            own.as_variable() == Some(id) && !other.variables().contains(&id)
        };
        match (relation, right) {
            // A graph's loops are turned away edge by edge.
            (Relation::Unequal, Expr::Variable(_)) => {
                condition.is_implied && !self.variables[id].groups.is_empty()
            }
            (Relation::Unequal, _) => false,
            _ => {
                condition.variables.last() == Some(&id)
                    && (is_bound(left, right) || is_bound(right, left))
            }
        }
    }

    pub(super) fn step_of(&self, id: Id) -> (i128, i128) {
        let step = |condition: &Condition| match condition.as_comparison()? {
            Comparison(Expr::Binary(Operator::Remainder, operands), Relation::Equal, remainder)
                if operands[0].as_variable() == Some(id) =>
            {
                operands[1].as_number().filter(|&step| step > 0).zip(remainder.as_number())
            }
            _ => None,
        };
        self.conditions_of(id).filter_map(step).max().unwrap_or((1, 0))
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
    /// Whether it is letters or a few codes, whose order means little.
    pub(crate) fn is_label(&self) -> bool {
        self.spelling.is_some() || self.widest().high.abs_diff(self.widest().low) <= 2
    }

    pub(crate) fn widest(&self) -> Span {
        self.traits.widest.unwrap_or(Span::ALL)
    }
}
