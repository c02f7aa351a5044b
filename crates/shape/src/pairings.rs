//! Conditions on elements at different positions, such as `A_1 = A_N` and `r_i < l_{i+1}`.
//!
//! Each mention has a hidden variable, its slot, which is filled from the values that have come. A
//! condition is checked when the last of its elements comes, so the time is linear.

use crate::condition::{Condition, Rounds};
use crate::expr::{Comparison, Expr};
use crate::{Id, Shape, Span};

pub struct Pairing {
    /// Of the slots, the letter, and values that are known before the elements.
    pub condition: Condition,
    pub members: Vec<Member>,
    /// The hidden variable for the index.
    pub letter: Id,
    /// The index is outside its range where one of these holds.
    pub excuses: Vec<Comparison>,
    /// What the subscripts reach, for finding slips.
    pub reach: Vec<Rounds>,
}

pub struct Member {
    pub variable: Id,
    pub slot: Id,
    pub position: Position,
}

/// Counted from 1.
pub enum Position {
    Fixed(Expr),
    /// The index plus this.
    Running(i128),
}

/// The value that comes next, among those that have come.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub shape: &'a Shape,
    pub variable: Id,
    pub value: Span,
    pub recalled: &'a [Vec<i128>],
    /// Whether an element that is still to come takes part, with all that it may be.
    pub looks_ahead: bool,
}

impl Pairing {
    /// Fills the slots for each index at which the arrival takes part, and calls `holds` with its
    /// slot. Stops, with the slots filled, at the first for which that is false.
    pub fn holds_at(
        &self,
        arrival: Arrival,
        spans: &mut [Span],
        mut holds: impl FnMut(&mut [Span], Id) -> bool,
    ) -> bool {
        let round = arrival.recalled[arrival.variable].len() as i128 + 1;
        for member in self.members.iter().filter(|own| own.variable == arrival.variable) {
            let mut indices = match &member.position {
                Position::Running(shift) => round - shift..=round - shift,
                Position::Fixed(at) if at.span(spans) == Span::of(round) => self.indices(arrival),
                Position::Fixed(_) => continue,
            };
            let is_kept =
                |index| self.fill(index, arrival, spans).is_none() || holds(spans, member.slot);
            if !indices.all(is_kept) {
                return false;
            }
        }
        true
    }

    /// Those whose elements have come, and the next.
    fn indices(&self, arrival: Arrival) -> std::ops::RangeInclusive<i128> {
        let of_member = |member: &Member| match member.position {
            Position::Running(shift) => {
                Some(1 - shift..=arrival.earlier(member.variable).len() as i128 + 1 - shift)
            }
            Position::Fixed(_) => None,
        };
        self.members.iter().find_map(of_member).unwrap_or(1..=1)
    }

    /// `None` if the index is outside its range, or an element is missing.
    fn fill(&self, index: i128, arrival: Arrival, spans: &mut [Span]) -> Option<()> {
        spans[self.letter] = Span::of(index);
        self.excuses.iter().all(|excuse| !excuse.is_possible(spans)).then_some(())?;
        for Member { variable, slot, position } in &self.members {
            let position = match position {
                Position::Fixed(position) => position.span(spans).single()?,
                Position::Running(shift) => index + shift,
            };
            spans[*slot] = arrival.element(*variable, position, spans)?;
        }
        Some(())
    }

    /// Whether each element must lie above the one before, or below, if either.
    pub fn rises(&self, spans: &[Span]) -> Option<bool> {
        let is_possible = |step: i128| {
            let mut spans = spans.to_vec();
            for member in &self.members {
                let Position::Running(shift) = member.position else { return true };
                spans[member.slot] = Span::of(shift.saturating_mul(step));
            }
            self.condition.is_possible(&spans)
        };
        let [up, down] = [1, -1].map(|sign| is_possible(sign * 10i128.pow(24)));
        (up != down).then_some(up)
    }
}

impl Arrival<'_> {
    /// What is recalled of a later loop is left over from the test before.
    fn earlier(&self, id: Id) -> &[i128] {
        let [own, other] = [self.variable, id].map(|id| self.shape.variables[id].scope);
        if other <= own { &self.recalled[id] } else { &[] }
    }

    fn element(&self, id: Id, position: i128, spans: &[Span]) -> Option<Span> {
        let (at, earlier) = (usize::try_from(position.checked_sub(1)?).ok()?, self.earlier(id));
        let variable = &self.shape.variables[id];
        match earlier.get(at) {
            Some(&value) => Some(Span::of(value)),
            None if id == self.variable && at == earlier.len() => Some(self.value),
            None => {
                let count = self.shape.loops[variable.scope].count.span(spans);
                (self.looks_ahead && position <= count.low).then(|| variable.widest())
            }
        }
    }
}
