//! Which numbers are positions: vertices, or places in an array or a grid.

use super::Strength::{self, Likely, Possible, Slight};
use super::{Bounded, Ladder, Proposer};
use crate::guess::ranges::Seen;
use crate::tree::Sign::{AtMost, Below};
use crate::tree::{Chain, Claim, Formula};
use crate::{Id, Part};

/// The u and v of `1 <= u, v <= N`. No other rule has three links.
pub fn positions_in(rule: &Claim) -> &[Formula] {
    match rule.as_chain().map(|chain| &chain.links[..]) {
        Some([_, names, _]) => names,
        _ => &[],
    }
}

impl Proposer<'_> {
    /// Every way in which a repeated number could be bounded, with the rule that says so.
    pub fn bounds(&self) -> Vec<(Bounded, Claim)> {
        let mut all = Vec::new();
        let whole = self.numbers().filter(|own| own.decimals == 0 && own.span.high > 1);
        for own in whole.clone().filter(|own| own.span.low >= 0) {
            let scope = self.scope(own.id);
            let may_bound = |by: &&Seen| {
                let counts_tests =
                    |outer| self.counts(by.id, outer) && self.has_several_lines(outer);
                by.id < own.id
                    && self.scope(by.id) != scope
                    && self.shape.encloses(self.scope(by.id), scope)
                    && !self.shape.scopes(scope).any(counts_tests)
            };
            for by in whole.clone().filter(may_bound).take(8) {
                all.extend([AtMost, Below].map(|sign| {
                    let bounded = Bounded { id: own.id, by: by.id, is_below: sign == Below };
                    (bounded, Claim::compare(&*own.name, sign, &*by.name))
                }));
            }
        }
        all
    }

    fn has_several_lines(&self, scope: Id) -> bool {
        let body = self.shape.loops[scope].body.iter();
        body.filter(|item| item.ends_line || matches!(item.part, Part::Repeat(_))).count() > 1
    }

    /// Of the bounds that hold, the likeliest for each variable: one that it nearly reaches.
    pub fn choose_bounds(&self, holding: &[Bounded]) -> Vec<Bounded> {
        let mut chosen: Vec<Bounded> = Vec::new();
        for own in self.numbers() {
            let is_taken = |by: Id| {
                chosen
                    .iter()
                    .any(|earlier| earlier.by == by && self.scope(earlier.id) != self.scope(own.id))
            };
            let neighbour = chosen.last().filter(|last| last.id + 1 == own.id).map(|last| last.by);
            // After a row comes a column.
            let next_side = neighbour.and_then(|rows| self.width_beside(rows));
            let is_element = self.shape.loops[self.scope(own.id)].is_array;
            let merit = |bound: &&Bounded| {
                let by = self.seen(bound.by);
                let peaks = own.peaks.iter().zip(&by.peaks);
                let reach =
                    peaks.map(|(own, by)| (own + 1) as f64 / (by + 1) as f64).fold(0.0, f64::max);
                let bonuses = [
                    (by.is_size, 0.2),
                    (is_taken(by.id), 0.3),
                    (by.id == self.seen[0].id, 0.25),
                    (self.counts(by.id, self.scope(own.id)), if is_element { -0.1 } else { -0.6 }),
                    (holding.iter().any(|next| (next.id, next.by) == (own.id + 1, by.id)), 0.3),
                    (Some(by.id) == next_side.or(neighbour), 0.6),
                ];
                let bonus: f64 = bonuses.iter().filter(|own| own.0).map(|own| own.1).sum();
                ((reach + bonus) * 100.0) as i32
            };
            let best = holding
                .iter()
                .filter(|bound| bound.id == own.id)
                .max_by_key(|bound| (merit(bound), Id::MAX - bound.by, bound.is_below));
            let best = best.filter(|bound| merit(bound) >= 20);
            chosen.extend(best);
        }
        chosen
    }

    fn width_beside(&self, height: Id) -> Option<Id> {
        let is_row = |id: Id| {
            self.shape.loops.get(self.scope(id)).is_some_and(|own| {
                self.counts(height, if own.is_array { own.parent } else { self.scope(id) })
            })
        };
        let width = |id: Id| {
            let length = self.shape.variables[id].traits.length_from.first().copied();
            length.or(self.shape.loops[self.scope(id)].count.as_variable())
        };
        (0..self.shape.variables.len())
            .filter(|&id| is_row(id))
            .filter_map(width)
            .find(|&width| width == height + 1)
    }

    /// Two neighbours on a line with the same bound: an edge, or the ends of a range.
    pub(super) fn pairs(&self, bounds: &[Bounded]) -> Vec<[Bounded; 2]> {
        let mut pairs: Vec<[Bounded; 2]> = Vec::new();
        for (&a, &b) in bounds.iter().zip(bounds.iter().skip(1)) {
            let is_free = pairs.last().is_none_or(|last| last[1].id != a.id);
            // After an array, `1 i x` and `2 l r` start with a kind of query.
            let repeat = &self.shape.loops[self.scope(a.id)];
            let is_a_kind = self.seen(a.id).is_code()
                && repeat.body.len() > 2
                && self.follows_an_array(a.id)
                && repeat.count.as_variable().is_some();
            if is_free
                && !is_a_kind
                && !self.are_alternatives(a.id, b.id)
                && a.id + 1 == b.id
                && a.by == b.by
                && self.scope(a.id) == self.scope(b.id)
                && !self.seen(a.id).is_size
                && !self.seen(b.id).is_size
            {
                pairs.push([a, b]);
            }
        }
        pairs
    }

    /// The rules for the chosen bounds, and the variables that those make positions.
    pub fn positions(&self, bounds: &[Bounded]) -> (Vec<Ladder>, Vec<Id>) {
        let (pairs, mut ladders, mut positions) = (self.pairs(bounds), Vec::new(), Vec::new());
        for bound in bounds.iter().filter(|bound| pairs.iter().all(|pair| pair[1].id != bound.id)) {
            let pair = pairs.iter().find(|pair| pair[0].id == bound.id);
            let members = pair.map_or(std::slice::from_ref(bound), |pair| pair);
            let seen = Vec::from_iter(members.iter().map(|member| self.seen(member.id)));
            let (by, has_zero) = (self.seen(bound.by), seen.iter().any(|own| own.span.low == 0));
            let strength = self.strength_of(bound, pair.is_some());
            let rule = |sign| {
                let names = seen.iter().map(|own| own.term.clone()).collect();
                let links = vec![vec![i128::from(!has_zero).into()], names, vec![by.term.clone()]];
                Chain::new(links, &[AtMost, sign]).into()
            };
            ladders.push(match (has_zero, members.iter().all(|member| member.is_below)) {
                (true, true) => vec![(rule(Below), strength)],
                (false, true) if pair.is_none() => {
                    vec![(rule(Below), Slight), (rule(AtMost), strength)]
                }
                _ => vec![(rule(AtMost), strength)],
            });
            let reaches_it = |own: &&Seen| {
                let mut peaks = own.peaks.iter().zip(&by.peaks);
                peaks.all(|(own, by)| own + i128::from(has_zero) >= by - by / 10)
            };
            if seen.iter().any(reaches_it) {
                positions.extend(seen.iter().map(|own| own.id));
            }
        }
        (ladders, positions)
    }

    /// Small values are often below their own count by chance.
    fn strength_of(&self, bound: &Bounded, is_in_a_pair: bool) -> Strength {
        let scope = self.scope(bound.id);
        let is_own_count = self.shape.scopes(scope).any(|scope| self.counts(bound.by, scope));
        let is_in_a_choice = self.shape.loops[scope].slot_of(bound.id).is_none();
        if self.seen(bound.id).is_code() && !is_in_a_pair || is_own_count && is_in_a_choice {
            Slight
        } else if is_own_count || self.shape.table_of(scope) != scope {
            Possible
        } else {
            Likely
        }
    }
}
