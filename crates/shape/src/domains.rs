//! Which numbers each variable can still take. Fixing one narrows the others through the
//! conditions, so that a later value is never left with no choice.

use std::collections::VecDeque;

use crate::condition::Condition;
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::number::LARGEST;
use crate::{Id, Mistake, Shape, Span};

/// The rule that was in the way.
#[derive(Clone, Copy)]
pub struct Unmet(pub Id);

pub struct Domains<'a> {
    shape: &'a Shape,
    pub spans: Vec<Span>,
    /// Whether even a loop that may not run binds what comes before it.
    runs_every_loop: bool,
    pending: VecDeque<Id>,
    changed: Vec<Id>,
    saved: Vec<Span>,
}

impl Shape {
    pub(crate) fn widest_spans(&self) -> Result<Vec<Span>, Mistake> {
        let settled = Domains::new(self, true).or_else(|unmet| {
            // A loop that never runs may have conditions that cannot be met.
            let domains = Domains::new(self, false)?;
            if self.loops.iter().any(|repeat| repeat.count.span(&domains.spans).high == 0) {
                Ok(domains)
            } else {
                Err(unmet)
            }
        });
        settled.map(|domains| domains.spans).map_err(|Unmet(rule)| self.cannot_meet(rule))
    }
}

impl<'a> Domains<'a> {
    pub fn new(shape: &'a Shape, runs_every_loop: bool) -> Result<Domains<'a>, Unmet> {
        let (spans, pending) =
            (vec![Span::ALL; shape.variables.len()], (0..shape.conditions.len()).collect());
        let mut domains = Domains {
            shape,
            spans,
            runs_every_loop,
            pending,
            changed: Vec::new(),
            saved: Vec::new(),
        };
        domains.settle().map(|()| domains)
    }

    /// Changes nothing if it fails.
    pub fn assign(&mut self, id: Id, value: i128) -> Result<(), Unmet> {
        self.restrict(id, Span::of(value))
    }

    pub fn restrict(&mut self, id: Id, span: Span) -> Result<(), Unmet> {
        self.saved.clone_from(&self.spans);
        self.spans[id] = span;
        self.pending.clear();
        self.pending.extend(&self.shape.variables[id].conditions);
        self.settle().inspect_err(|_| self.spans.clone_from(&self.saved))
    }

    /// What a variable may be, if a term of which it is a part is to lie in `target`.
    pub fn span_for(&mut self, id: Id, term: &Expr, target: Span) -> Option<Span> {
        self.saved.clone_from(&self.spans);
        narrow(term, target, &mut self.saved, &mut self.changed).map(|()| self.saved[id])
    }

    fn settle(&mut self) -> Result<(), Unmet> {
        let shape = self.shape;
        // `a < b < a` would go on for as long as their ranges are.
        for _ in 0..64 + 16 * shape.conditions.len() {
            let Some(next) = self.pending.pop_front() else { break };
            let condition = &shape.conditions[next];
            let runs = |scope: Id| shape.loops[scope].count.span(&self.spans).low > 0;
            if !self.runs_every_loop && !shape.scopes(condition.scope).all(runs) {
                continue;
            }
            self.changed.clear();
            enforce(condition, &mut self.spans, &mut self.changed).ok_or(Unmet(condition.rule))?;
            for &woken in self.changed.iter().flat_map(|&id| &shape.variables[id].conditions) {
                if !self.pending.contains(&woken) {
                    self.pending.push_back(woken);
                }
            }
        }
        Ok(())
    }
}

/// `None` if it cannot hold.
pub fn enforce(condition: &Condition, spans: &mut [Span], changed: &mut Vec<Id>) -> Option<()> {
    if !condition.applies(spans) {
        return Some(());
    }
    if let [all] = &condition.any_of[..] {
        return all.iter().try_for_each(|comparison| compare(comparison, spans, changed));
    }
    let mut hulls = vec![Span::EMPTY; condition.variables.len()];
    for all in &condition.any_of {
        let mut own = spans.to_vec();
        if all.iter().all(|comparison| compare(comparison, &mut own, &mut Vec::new()).is_some()) {
            hulls
                .iter_mut()
                .zip(&condition.variables)
                .for_each(|(hull, &id)| *hull = hull.hull(own[id]));
        }
    }
    hulls
        .into_iter()
        .zip(&condition.variables)
        .try_for_each(|(hull, &id)| narrow(&Expr::Variable(id), hull, spans, changed))
}

fn compare(
    Comparison(left, relation, right): &Comparison,
    spans: &mut [Span],
    changed: &mut Vec<Id>,
) -> Option<()> {
    let (a, b) = (left.span(spans), right.span(spans));
    let gap = i128::from(*relation == Relation::Below);
    let without = |own: Span, other: Span| match other.single() {
        Some(taken) => Span {
            low: own.low + i128::from(own.low == taken && taken < i128::MAX),
            high: own.high.saturating_sub((own.high == taken).into()),
        },
        None => own,
    };
    let (for_left, for_right) = match relation {
        Relation::Below | Relation::AtMost => {
            (Span::up_to(b.high.saturating_sub(gap)), Span::from(a.low.saturating_add(gap)))
        }
        Relation::Equal => (b, a),
        Relation::Unequal => (without(a, b), without(b, a)),
    };
    narrow(left, for_left, spans, changed)?;
    narrow(right, for_right, spans, changed)
}

/// Drops from the variables' spans what would put `expr` outside `target`.
fn narrow(expr: &Expr, target: Span, spans: &mut [Span], changed: &mut Vec<Id>) -> Option<()> {
    let own = expr.span(spans);
    let Span { low, high } = Some(own.within(target)).filter(|left| !left.is_empty())?;
    // A bound past the largest number only comes of an unbounded name.
    let target = Span {
        low: if low < -LARGEST { own.low } else { low },
        high: if high > LARGEST { own.high } else { high },
    };
    if target == own {
        return Some(());
    }
    match expr {
        Expr::Number(_) | Expr::Letter(_) | Expr::IsPrime(_) => {}
        Expr::Variable(id) => {
            spans[*id] = target;
            changed.push(*id);
        }
        Expr::Abs(inner) => {
            let signed = inner.span(spans);
            let halves = [target, Span { low: -target.high, high: -target.low }]
                .map(|half| half.within(signed));
            narrow(
                inner,
                halves.into_iter().filter(|half| !half.is_empty()).fold(Span::EMPTY, Span::hull),
                spans,
                changed,
            )?;
        }
        Expr::Binary(Operator::Multiply, operands)
            if operands[0] == operands[1] && target.high <= LARGEST =>
        {
            let root = target.high.max(0).isqrt();
            narrow(&operands[0], Span { low: -root, high: root }, spans, changed)?;
        }
        Expr::Binary(operator, operands) => {
            for side in 0..2 {
                let other = operands[1 - side].span(spans);
                let allowed =
                    invert(*operator, target, operands[side].span(spans), other, side == 0);
                narrow(&operands[side], allowed, spans, changed)?;
            }
        }
    }
    Some(())
}

/// What one operand may be, given the other and the result.
fn invert(operator: Operator, result: Span, own: Span, other: Span, is_first: bool) -> Span {
    let is_bounded = result.high <= LARGEST;
    match operator {
        Operator::Add => Operator::Subtract.apply(result, other),
        Operator::Subtract if is_first => Operator::Add.apply(result, other),
        Operator::Subtract => Operator::Subtract.apply(other, result),
        Operator::Multiply
            if own.low >= 0 && other.low >= 0 && other.high > 0
                || other.single().is_some_and(|factor| factor > 0) =>
        {
            Span {
                low: if result.low < -LARGEST {
                    own.low
                } else {
                    -(-result.low).div_euclid(other.high)
                },
                high: if is_bounded && other.low > 0 {
                    result.high.div_euclid(other.low)
                } else {
                    own.high
                },
            }
        }
        Operator::Divide if is_first && other.low > 0 && result.low >= 0 => Span {
            low: result.low.saturating_mul(other.low),
            high: result.high.saturating_add(1).saturating_mul(other.high) - 1,
        },
        Operator::Min => Span {
            low: result.low,
            high: if other.low > result.high { result.high } else { own.high },
        },
        Operator::Max => Span {
            high: result.high,
            low: if other.high < result.low { result.low } else { own.low },
        },
        _ => Span::ALL,
    }
}
