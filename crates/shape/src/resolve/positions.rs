//! What follows from conditions on some of a loop's rounds, once all are known.

use crate::condition::{Condition, Rounds};
use crate::expr::Expr;
use crate::{Id, Mistake, Shape, Span};

impl Shape {
    /// Where ranges cover a loop, as those of `P_1 = 0` and `1 <= P_i < i (2 <= i <= N)` do, each
    /// value keeps to one of them. That bounds a name which no single line bounds.
    pub(super) fn imply_by_ranges(&mut self, id: Id) -> Result<(), Mistake> {
        let scope = self.variables[id].scope;
        let repeat = &self.loops[scope];
        let mut left = Vec::from_iter(self.conditions.iter().filter(|own| {
            matches!(&own.rounds[..], [only] if only.index == repeat.index && id != repeat.index)
                && (own.scope, own.any_of.len()) == (scope, 1)
                && own.variables.contains(&id)
        }));
        let (mut ends, mut any_of) = (vec![Expr::Number(0)], Vec::new());
        let adjoins = |rounds: &Rounds, end: &Expr| {
            rounds
                .first
                .as_ref()
                .is_none_or(|first| self.gap(first, end).is_some_and(|gap| gap <= 1))
        };
        while let Some(&next) =
            left.iter().find(|own| ends.iter().any(|end| adjoins(&own.rounds[0], end)))
        {
            let alike = left.extract_if(.., |own| own.rounds == next.rounds);
            any_of.push(alike.flat_map(|own| own.any_of[0].clone()).collect());
            let Some(last) = &next.rounds[0].last else {
                let condition = Condition::new(next.rule, Vec::new(), any_of, []);
                self.conditions.push(Condition { is_implied: true, ..condition });
                return self.link_condition(self.conditions.len() - 1);
            };
            ends.push(last.clone());
        }
        Ok(())
    }

    /// A position that no input has, or that may be 0, comes from a slip or from counting from 0.
    pub(super) fn check_positions(&self, spans: &[Span]) -> Result<(), Mistake> {
        let paired = self.pairings.iter().map(|own| (own.condition.rule, &own.reach));
        for (rule, rounds) in
            self.conditions.iter().map(|own| (own.rule, &own.rounds)).chain(paired)
        {
            for Rounds { index, first, last } in rounds {
                let count = &self.loops[self.variables[*index].scope].count;
                let place = self.rules[rule].place;
                if first != last
                    && let Some(id) =
                        last.as_ref().and_then(|last| self.stray_name(last, count, spans))
                {
                    let name = &self.variables[id].name;
                    return Err(place.mistake(format!("this range ends by {name}, which does not count these elements; end it at their count, or add a line that keeps it within that")));
                }
                let Some(first) = first else { continue };
                let own = first.span(spans);
                if own.low > count.span(spans).high || own.high < 1 {
                    return Err(place.mistake("no input has an element at this position; correct it, or the bounds of the count"));
                }
                if let Some(id) = first.as_variable()
                    && own.low == 0
                    && self.gap(first, count).is_none()
                {
                    let name = &self.variables[id].name;
                    return Err(place.mistake(format!("{name} may be 0, but positions count from 1; write `{name}+1`, or raise its lower bound")));
                }
            }
        }
        Ok(())
    }

    /// A name that ends a range and has nothing to do with the count. Statements often print
    /// `(1 <= i <= N)` for M edges, and the later ones would go unchecked.
    fn stray_name(&self, last: &Expr, count: &Expr, spans: &[Span]) -> Option<Id> {
        let names = last.variables();
        let is_related = count.variables().iter().any(|id| names.contains(id))
            || self.shows_at_most(last, count, spans)
            || self.shows_at_most(count, last, spans);
        names.first().copied().filter(|_| !is_related)
    }
}
