//! Which vertices the elements of a parent array belong to.

use crate::expr::{Expr, Operator};
use crate::groups::{Group, Property};
use crate::{End, Mistake, Shape};

impl Shape {
    /// `P[N-1]` leaves out the root, which is the least vertex. `P[N]` has every vertex, and marks a
    /// root with a value below them all.
    pub(super) fn parents(&self, group: &Group, is_a_tree: bool) -> Result<Property, Mistake> {
        let (id, list) = (group.variables[0], &self.loops[group.over]);
        let excess = self.bound(id, true).and_then(|last| self.gap(&last, &list.count));
        let leaves_out_root = excess == Some(1)
            || matches!(&list.count, Expr::Binary(Operator::Subtract, own) if own[1] == Expr::Number(1));
        let least = self.bound(id, false).as_ref().and_then(Expr::as_number);
        match (leaves_out_root, least, excess, &list.end) {
            (true, Some(root @ (0 | 1)), _, End::Counted) => {
                Ok(Property::Parents { first: root + 1, has_one_root: false })
            }
            (false, _, Some(excess @ (0 | -1)), End::Counted) => {
                Ok(Property::Parents { first: excess + 1, has_one_root: is_a_tree })
            }
            _ => {
                let name = &self.variables[id].name;
                Err(self.rules[group.rule].place.mistake(format!(
                    "the vertices are not known; add `1 <= {name} <= N` for N-1 parents or `-1 <= {name} <= N` for N, or name both ends of an edge, as in `u v is a tree`"
                )))
            }
        }
    }
}
