//! Arithmetic stops at the ends of 128 bits. A value that is stuck there still compares rightly with
//! a smaller one, but nothing else can be done with it.

use crate::expr::{Comparison, Expr, Operator};
use crate::number::LARGEST;
use crate::{Mistake, Shape, Span};

const ROOM: f64 = i128::MAX as f64;

impl Shape {
    pub(super) fn check_overflow(&self, spans: &[Span]) -> Result<(), Mistake> {
        let spans = &mut spans.to_vec();
        for member in self.pairings.iter().flat_map(|pairing| &pairing.members) {
            spans[member.slot] = spans[member.variable];
        }
        let is_exact = |Comparison(left, _, right): &Comparison| {
            magnitude(left, spans)
                .zip(magnitude(right, spans))
                .is_some_and(|(a, b)| a.min(b) < ROOM)
        };
        let paired = self.pairings.iter().map(|pairing| &pairing.condition);
        let mut stated = self.conditions.iter().chain(paired).filter(|own| !own.is_implied);
        match stated.find(|own| !own.any_of.iter().flatten().all(is_exact)) {
            Some(condition) => Err(self.rules[condition.rule].place.mistake(
                "this cannot be worked out exactly, since a formula ends at 10^38 and a prime at 2^64; lower the bounds, or use a `validate` program",
            )),
            None => Ok(()),
        }
    }
}

/// How far from 0 the stated bounds let it go, or `None` if an overflow could change the result.
fn magnitude(expr: &Expr, spans: &[Span]) -> Option<f64> {
    match expr {
        Expr::Number(_) | Expr::Variable(_) | Expr::Letter(_) => {
            let Span { low, high } = expr.span(spans);
            let stated = [low, high].into_iter().map(i128::saturating_abs);
            Some(stated.filter(|&end| end <= LARGEST).max().unwrap_or(0) as f64)
        }
        Expr::Abs(inner) => magnitude(inner, spans),
        Expr::IsPrime(inner) => (magnitude(inner, spans)? <= u64::MAX as f64).then_some(1.0),
        Expr::Binary(operator, operands) => {
            let (a, b) = (magnitude(&operands[0], spans)?, magnitude(&operands[1], spans)?);
            match operator {
                Operator::Add => Some(a + b),
                Operator::Subtract => (a.min(b) < ROOM).then_some(a + b),
                Operator::Multiply => Some(a * b),
                Operator::Divide => (a < ROOM).then_some(a),
                Operator::Remainder => (a < ROOM).then_some(b),
                Operator::Power => Some(a.powf(b)),
                Operator::Min => Some(a.min(b)),
                Operator::Max => Some(a.max(b)),
            }
        }
    }
}
