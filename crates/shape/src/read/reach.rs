//! Which of a shape's bounds a set of inputs reaches. A mistake at a bound shows only there.

use super::Reader;
use crate::condition::Condition;
use crate::expr::{Comparison, Expr, Relation};
use crate::{Id, Shape, Span};

/// For each of a shape's conditions, the least room that an input has left to it.
#[derive(Clone, Default)]
pub struct Reach(Vec<Option<i128>>);

impl Reach {
    pub fn add(&mut self, other: &Reach) {
        self.0.resize(self.0.len().max(other.0.len()), None);
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own = own.iter().chain(other).copied().min();
        }
    }

    pub(super) fn note(&mut self, id: Id, condition: &Condition, spans: &[Span]) {
        let room = || {
            let (low, gap, high) = as_bound(condition).filter(|_| condition.applies(spans))?;
            Some(high.span(spans).single()?.saturating_sub(low.span(spans).single()?) - gap)
        };
        self.0[id] = self.0[id].into_iter().chain(room()).min();
    }
}

/// Its lower side, how far below the upper side that has to stay, and the upper side.
fn as_bound(condition: &Condition) -> Option<(&Expr, i128, &Expr)> {
    let [alternative] = &condition.any_of[..] else { return None };
    match &alternative[..] {
        _ if condition.is_implied => None,
        [Comparison(low, Relation::AtMost, high)] => Some((low, 0, high)),
        [Comparison(low, Relation::Below, high)] => Some((low, 1, high)),
        _ => None,
    }
}

impl Shape {
    /// An invalid input reaches nothing.
    pub fn reach(&self, text: &str) -> Reach {
        let reach = Some(Reach(vec![None; self.conditions.len()]));
        let mut reader = Reader { reach, ..Reader::without_nodes(self, text) };
        reader.input().ok().and(reader.reach).unwrap_or_default()
    }

    /// Each in words, for the constraints from the one with this index on.
    pub fn unreached(&self, reach: &Reach, first_constraint: usize) -> Vec<String> {
        let constraints = &self.tree.constraints;
        let is_stated = |rule: Id| constraints.get(rule).is_some_and(|own| !own.is_guessed());
        let mut all = Vec::new();
        for (condition, room) in self.conditions.iter().zip(&reach.0) {
            if let Some(room @ 1..) = *room
                && condition.rule >= first_constraint
                && is_stated(condition.rule)
                && let Some(bound) = self.describe_bound(condition, room)
                && !all.contains(&bound)
            {
                all.push(bound);
            }
        }
        all
    }

    /// `None` if the other constraints keep it out of reach.
    fn describe_bound(&self, condition: &Condition, room: i128) -> Option<String> {
        let (low, gap, high) = as_bound(condition)?;
        let widest = self.widest();
        if low.span(&widest).high.saturating_add(gap) < high.span(&widest).low {
            return None;
        }
        let is_upper = low.variables().iter().max() > high.variables().iter().max();
        let (subject, limit, end, sign) =
            if is_upper { (low, high, "upper", -1) } else { (high, low, "lower", 1) };
        let rule = &self.rules[condition.rule].text;
        let Some(variable) = subject.as_variable().map(|id| &self.variables[id]) else {
            return Some(format!("the {end} end of `{rule}`"));
        };
        let (term, (step, remainder)) = (variable.term(), variable.traits.step);
        let Some(limit) = limit.as_number().map(|limit| limit + sign * gap) else {
            return Some(format!("{term} at the {end} end of `{rule}`"));
        };
        // An even number, say, may have to stay short of it.
        let short = (sign * (remainder - limit)).rem_euclid(step);
        let [limit, nearest] = [short, room].map(|inside| variable.show(limit + sign * inside));
        (room > short).then(|| format!("{term} = {limit}; the nearest is {nearest}"))
    }
}
