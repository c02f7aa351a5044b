//! Comparisons of each value of one name with each of another, such as `A_i != B_j`.

use rustc_hash::FxHashSet;

use crate::expr::Relation;
use crate::{Id, Span};

pub struct AllPairs {
    pub rule: Id,
    pub variables: [Id; 2],
    pub relation: Relation,
    /// The loop in each of whose rounds it holds.
    pub scope: Id,
}

/// What has come of the two names. A new value is compared with all of the other's at once.
pub struct Sides<'a> {
    pub pairs: &'a AllPairs,
    extents: [Span; 2],
    /// Only for `!=`.
    values: [FxHashSet<i128>; 2],
}

impl<'a> Sides<'a> {
    pub fn new(pairs: &'a AllPairs) -> Sides<'a> {
        Sides { pairs, extents: [Span::EMPTY; 2], values: Default::default() }
    }

    pub fn start_round(&mut self, scope: Id) {
        if scope == self.pairs.scope {
            *self = Sides::new(self.pairs);
        }
    }

    fn side(&self, id: Id) -> Option<usize> {
        self.pairs.variables.iter().position(|&own| own == id)
    }

    pub fn add(&mut self, id: Id, value: i128) {
        let Some(side) = self.side(id) else { return };
        self.extents[side] = self.extents[side].hull(Span::of(value));
        self.values[side].extend((self.pairs.relation == Relation::Unequal).then_some(value));
    }

    /// Where a variable's next value must lie.
    pub fn span_for(&self, id: Id) -> Span {
        let Some(side) = self.side(id) else { return Span::ALL };
        let (other, gap) =
            (self.extents[1 - side], (self.pairs.relation == Relation::Below).into());
        match self.pairs.relation {
            Relation::Unequal => Span::ALL,
            Relation::Equal => Span { low: other.high, high: other.low },
            _ if side == 0 => Span::up_to(other.low.saturating_sub(gap)),
            _ => Span::from(other.high.saturating_add(gap)),
        }
    }

    /// Whether `!=` forbids the value.
    pub fn other_has(&self, id: Id, value: i128) -> bool {
        self.side(id).is_some_and(|side| self.values[1 - side].contains(&value))
    }

    pub fn allow(&self, id: Id, value: i128) -> bool {
        self.span_for(id).contains(value) && !self.other_has(id, value)
    }
}
