//! Choosing a value that other elements, of its own name or of another, have a say in.

use super::{Builder, Unmet};
use crate::domains::enforce;
use crate::pairings::Arrival;
use crate::{Id, Span};

impl Builder<'_> {
    fn arrival(&self, variable: Id, value: Span) -> Arrival<'_> {
        Arrival { shape: self.shape, variable, value, recalled: &self.recalled, looks_ahead: true }
    }

    /// Unless nothing would be left.
    pub(super) fn span_within_sides(&self, id: Id, span: Span) -> Span {
        let narrower = self.sides.iter().fold(span, |span, own| span.within(own.span_for(id)));
        if narrower.is_empty() { span } else { narrower }
    }

    /// Where nothing would be left, the span stays, and `check_pairings` names the rule.
    pub(super) fn span_within_pairings(&self, id: Id, span: Span) -> Span {
        let mut narrower = self.span_within_sides(id, span);
        let mut spans = self.domains.spans.clone();
        for pairing in &self.shape.pairings {
            pairing.holds_at(self.arrival(id, narrower), &mut spans, |spans, slot| {
                let holds = enforce(&pairing.condition, spans, &mut Vec::new()).is_some();
                narrower = narrower.within(spans[slot]);
                holds
            });
        }
        if narrower.is_empty() { span } else { narrower }
    }

    pub(super) fn check_pairings(&self, id: Id, value: i128) -> Result<(), Unmet> {
        if let Some(sides) = self.sides.iter().find(|sides| !sides.allow(id, value)) {
            return Err(Unmet(sides.pairs.rule));
        }
        let (arrival, mut spans) = (self.arrival(id, Span::of(value)), self.domains.spans.clone());
        let broken = self.shape.pairings.iter().find(|pairing| {
            !pairing.holds_at(arrival, &mut spans, |spans, _| pairing.condition.is_possible(spans))
        });
        broken.map_or(Ok(()), |pairing| Err(Unmet(pairing.condition.rule)))
    }

    /// Values that must rise or fall from row to row leave the later rows their share of the range.
    pub(super) fn share_of_range(&self, id: Id, span: Span) -> Span {
        let (variable, (index, count)) = (&self.shape.variables[id], self.here().position);
        let Some(rises) = variable.traits.rises else { return span };
        let Span { low, high } = variable.widest();
        let used = high.saturating_sub(low).saturating_mul(index as i128 + 1) / count as i128;
        match rises {
            true => Span { high: span.nearest(low + used), ..span },
            false => Span { low: span.nearest(high - used), ..span },
        }
    }
}
