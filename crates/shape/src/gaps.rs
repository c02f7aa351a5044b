//! By how much one formula exceeds another in every input. This relates a range to a count.

use super::expr::{Comparison, Expr, Operator, Relation};
use super::{Shape, Span};
use crate::condition::Condition;

impl Shape {
    /// Whether a short chain of the constraints shows that `a <= b`.
    pub(super) fn shows_at_most(&self, a: &Expr, b: &Expr, spans: &[Span]) -> bool {
        const MOST_STEPS: usize = 32;
        // What a exceeds by no more than a number.
        let mut ceilings = vec![(a, 0i128)];
        for next in 0..MOST_STEPS {
            let Some(&(own, excess)) = ceilings.get(next) else { break };
            let most = own.span(spans).high.saturating_sub(b.span(spans).low);
            if self.gap(own, b).unwrap_or(most).saturating_add(excess) <= 0 {
                return true;
            }
            for Comparison(left, relation, right) in
                self.conditions.iter().filter_map(Condition::as_comparison)
            {
                if *relation != Relation::Unequal
                    && ceilings.iter().all(|&(known, _)| known != right)
                    && let Some(gap) = self.gap(own, left)
                {
                    let step = gap.saturating_sub((*relation == Relation::Below).into());
                    ceilings.push((right, excess.saturating_add(step)));
                }
            }
        }
        false
    }

    /// By how much `a` exceeds `b`, if that is the same in every input.
    pub(super) fn gap(&self, a: &Expr, b: &Expr) -> Option<i128> {
        constant(&[(a, 1), (b, -1)]).or_else(|| {
            self.equations.iter().find_map(|(left, right)| {
                let with = |sign: i128| constant(&[(a, 1), (b, -1), (left, sign), (right, -sign)]);
                with(1).or_else(|| with(-1))
            })
        })
    }
}

/// The sum of these multiples, if all but numbers cancel.
pub fn constant(multiples: &[(&Expr, i128)]) -> Option<i128> {
    let (mut pending, mut unknowns, mut sum) = (multiples.to_vec(), Vec::new(), 0i128);
    while let Some((expr, factor)) = pending.pop() {
        match expr {
            Expr::Number(value) => sum = sum.checked_add(value.checked_mul(factor)?)?,
            Expr::Binary(operator @ (Operator::Add | Operator::Subtract), operands) => {
                let sign = if *operator == Operator::Add { 1 } else { -1 };
                pending.extend([(&operands[0], factor), (&operands[1], factor.checked_mul(sign)?)]);
            }
            Expr::Binary(Operator::Multiply, operands)
                if operands.iter().any(|operand| operand.as_number().is_some()) =>
            {
                let side = usize::from(operands[0].as_number().is_none());
                let factor = factor.checked_mul(operands[side].as_number()?)?;
                pending.push((&operands[1 - side], factor));
            }
            Expr::Abs(inner) if constant(&[(inner, 1)]).is_some() => {
                let size = constant(&[(inner, 1)])?.checked_abs()?;
                sum = sum.checked_add(size.checked_mul(factor)?)?;
            }
            _ => match unknowns.iter_mut().find(|(known, _)| *known == expr) {
                Some((_, total)) => *total = factor.checked_add(*total)?,
                None => unknowns.push((expr, factor)),
            },
        }
    }
    unknowns.iter().all(|(_, total)| *total == 0).then_some(sum)
}
