//! What may be true of the samples beyond their ranges. Whatever one of them breaks is dropped.

mod columns;
mod positions;

pub use positions::positions_in;

use super::ranges::Seen;
use crate::tree::Property::{
    Acyclic, Connected, Distinct, Even, MultipleOf, Odd, Prime, Simple, Tree,
};
use crate::tree::Sign::{Above, AtLeast, AtMost, Below, Equal, Unequal};
use crate::tree::{Chain, Claim, Formula, Options, Property};
use crate::{End, Id, Node, Place, ROOT, Shape};

/// How likely a rule that all the samples keep is to be the statement's. Stress gives up the weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Strength {
    /// It is printed, and no more.
    Slight,
    Possible,
    Likely,
    Sure,
}

use Strength::{Likely, Possible, Slight, Sure};

/// Forms of one rule, from the strictest to the loosest. Only one is in force at a time.
pub type Ladder = Vec<(Claim, Strength)>;

pub struct Proposer<'a> {
    pub shape: &'a Shape,
    pub seen: &'a [Seen],
    pub samples: &'a [Vec<Node>],
}

/// A variable that is never above an earlier one.
#[derive(Clone, Copy)]
pub struct Bounded {
    pub id: Id,
    pub by: Id,
    pub is_below: bool,
}

impl Proposer<'_> {
    fn numbers(&self) -> impl Iterator<Item = &Seen> + Clone {
        self.seen.iter().filter(|seen| {
            seen.count > 0
                && !self.shape.variables[seen.id].is_hidden
                && self.shape.variables[seen.id].spelling.is_none()
        })
    }

    fn seen(&self, id: Id) -> &Seen {
        self.seen.iter().find(|seen| seen.id == id).expect("every number is surveyed")
    }

    fn scope(&self, id: Id) -> Id {
        self.shape.variables[id].scope
    }

    /// Whether they stand on lines of which only one comes.
    fn are_alternatives(&self, a: Id, b: Id) -> bool {
        let [first, second] = [a, b].map(|id| self.shape.variables[id].place.line);
        first != second && self.shape.loops[self.scope(a)].slot_of(a).is_none()
    }

    fn follows_an_array(&self, id: Id) -> bool {
        let parent = self.shape.loops[self.scope(id)].parent;
        self.shape.loops[1..self.scope(id)].iter().any(|earlier| earlier.parent == parent)
    }

    fn counts(&self, size: Id, scope: Id) -> bool {
        self.shape.loops[scope].count.as_variable() == Some(size)
    }

    pub fn others(&self, bounds: &[Bounded]) -> Vec<Ladder> {
        let pairs = self.pairs(bounds);
        let mut ladders =
            Vec::from_iter(pairs.iter().flat_map(|pair| self.of_pair(pair[0].id, pair[1].id)));
        let is_paired = |id: Id| pairs.iter().flatten().any(|end| end.id == id);
        for (position, own) in self.numbers().enumerate() {
            let peers = self.numbers().take(position).filter(|earlier| {
                self.scope(earlier.id) == self.scope(own.id)
                    && !self.are_alternatives(earlier.id, own.id)
            });
            ladders.extend(
                peers
                    .filter(|earlier| {
                        !pairs.iter().any(|[a, b]| (a.id, b.id) == (earlier.id, own.id))
                    })
                    .filter(|earlier| {
                        is_paired(earlier.id) == is_paired(own.id) || earlier.is_code()
                    })
                    .flat_map(|earlier| self.of_neighbours(earlier, own, bounds)),
            );
            if !is_paired(own.id) {
                ladders.extend(self.of_number(own));
            }
        }
        for id in (0..self.shape.variables.len())
            .filter(|&id| !self.shape.variables[id].is_hidden && !is_paired(id))
        {
            ladders.extend(
                self.of_column(id).into_iter().chain(self.of_cells(id)).chain(self.of_word(id)),
            );
        }
        ladders
    }

    fn of_pair(&self, u: Id, v: Id) -> Vec<Ladder> {
        let repeat = &self.shape.loops[self.scope(u)];
        let (a, b) = (&*self.seen(u).name, &*self.seen(v).name);
        let is = |properties: &[Property], strength| (Claim::is(&[a, b], properties), strength);
        let is_spanning = repeat.end == End::Counted && repeat.count.as_variable().is_none();
        // Ranges come after the array that they are of, and edges need none.
        let order = if self.follows_an_array(u) && !is_spanning || repeat.slot_of(u).is_none() {
            Likely
        } else {
            Possible
        };
        let mut ladders = vec![vec![
            (Claim::compare(a, Below, b), Slight),
            (Claim::compare(a, AtMost, b), order),
            (Claim::compare(a, Above, b), Slight),
            (Claim::compare(a, Unequal, b), if order == Likely { Slight } else { Likely }),
        ]];
        if repeat.slot_of(u).is_some() {
            let graph = if order == Likely { Slight } else { Possible };
            ladders.extend(
                (self.seen(v).count >= 5).then(|| vec![(Claim::is(&[b], &[Distinct]), Slight)]),
            );
            ladders.push(vec![
                is(&[Tree], if is_spanning { Sure } else { Slight }),
                is(&[Simple, Connected], graph),
                is(&[Connected, Distinct], graph),
                is(&[Connected], graph),
                is(&[Simple], graph),
                is(&[Distinct], graph),
            ]);
            ladders.extend(
                (!is_spanning)
                    .then(|| vec![is(&[Acyclic], if order == Likely { Slight } else { Likely })]),
            );
        }
        ladders
    }

    /// For two numbers that repeat together, or not at all.
    fn of_neighbours(&self, earlier: &Seen, own: &Seen, bounds: &[Bounded]) -> Vec<Ladder> {
        let (a, b, repeat) = (&*earlier.name, &*own.name, &self.shape.loops[self.scope(own.id)]);
        let are_apart = earlier.span.within(own.span).is_empty();
        let is_near = own.id - earlier.id <= 2 && !earlier.is_code() && !own.is_code();
        let mut ladders = Vec::new();
        if earlier.is_code()
            && earlier.id == repeat.index + 1
            && (2..=4).contains(&earlier.different.len())
            && !own.is_code()
        {
            let is_bounded = bounds.iter().any(|bound| bound.id == own.id);
            for &key in earlier.different.iter().filter(|_| repeat.body.len() > 2) {
                let for_key =
                    |chain| vec![(Claim::only_if(Chain::pair(a, Equal, key), chain), Likely)];
                let sizes = self
                    .numbers()
                    .filter(|by| {
                        !is_bounded
                            && by.is_size
                            && by.id < repeat.index
                            && self.shape.encloses(self.scope(by.id), self.scope(own.id))
                    })
                    .take(1);
                ladders.extend((own.span.low < 1).then(|| for_key(Chain::pair(b, AtLeast, 1))));
                let next = self.numbers().filter(|next| {
                    next.id == own.id + 1 && self.scope(next.id) == self.scope(own.id)
                });
                ladders
                    .extend(sizes.chain(next).map(|by| for_key(Chain::pair(b, AtMost, &*by.name))));
            }
        }
        let ladder = |low, high, strength| {
            vec![
                (Claim::compare(low, Below, high), Slight),
                (Claim::compare(low, AtMost, high), strength),
            ]
        };
        match (earlier.is_size, own.is_size) {
            _ if own.is_code() || earlier.is_code() => {}
            (true, false) => ladders.push([ladder(b, a, Likely), ladder(a, b, Slight)].concat()),
            (false, true) => ladders.push([ladder(a, b, Possible), ladder(b, a, Slight)].concat()),
            (true, true) if !are_apart => {
                ladders.push([ladder(a, b, Slight), ladder(b, a, Slight)].concat())
            }
            (false, false) if is_near => {
                let strength =
                    if own.id == earlier.id + 1 || own.count >= 4 { Possible } else { Slight };
                ladders.push(
                    [
                        ladder(a, b, strength),
                        ladder(b, a, strength),
                        Vec::from_iter(
                            (own.id == earlier.id + 1)
                                .then(|| (Claim::compare(a, Unequal, b), Slight)),
                        ),
                    ]
                    .concat(),
                );
            }
            _ => {}
        }
        // The ranges say as much.
        for ladder in ladders.iter_mut().filter(|_| are_apart) {
            ladder.retain(|(_, strength)| {
                *strength > Slight && (earlier.is_size || own.is_size || own.id == earlier.id + 1)
            });
        }
        if own.id == earlier.id + 1
            && self.scope(own.id) != ROOT
            && repeat.body.len() <= 4
            && repeat.slot_of(own.id).is_some()
            && !own.is_size
            && !earlier.is_size
            && earlier.id == repeat.index + 1
            && own.count > 2
        {
            ladders.push(vec![(Claim::is(&[a, b], &[Distinct]), Possible)]);
        }
        ladders
    }

    fn of_number(&self, own: &Seen) -> Vec<Ladder> {
        let (name, different) = (&*own.name, own.different.len());
        let gcd = own.different.iter().fold(0, |a, &b| gcd(a, b));
        let strength = if different >= 6 { Possible } else { Slight };
        let is = |property| (Claim::is(&[name], &[property]), strength);
        let mut ladder = Ladder::new();
        if own.decimals > 0
            || different
                < if self.scope(own.id) == ROOT || own.is_size || own.is_code() { 2 } else { 3 }
        {
            return Vec::new();
        } else if own.is_code() || different <= 5 && own.count >= 4 * different && !own.is_size {
            let has_gaps = own.span.high - own.span.low >= different as i128;
            let options = Options::Numbers(own.different.iter().map(|&code| code.into()).collect());
            ladder.extend(has_gaps.then(|| (Claim::among(name, options), Possible)));
        } else {
            ladder.extend(
                (gcd > 2
                    && (own.span.high - own.span.low >= 3 * gcd && different > 2
                        || gcd % 10 == 0 && (different > 2 || gcd >= 100)))
                    .then(|| is(MultipleOf(gcd.into()))),
            );
            ladder.extend(
                (different >= if self.scope(own.id) == ROOT && !own.is_size { 2 } else { 3 }
                    && own.span.high > 7)
                    .then(|| is(Prime)),
            );
            ladder.extend([Even, Odd].into_iter().filter(|_| different >= 3).map(is));
            ladder.extend(
                (own.span.low < 0 && own.span.high > 0)
                    .then(|| (Claim::compare(name, Unequal, 0), Slight)),
            );
        }
        let scope = self.scope(own.id);
        let totals = self.numbers().filter(|total| {
            scope != ROOT
                && own.count > 2
                && self.scope(total.id) == self.shape.loops[scope].parent
                && (own.span.low == 0 && own.span.high > 1 || !self.counts(total.id, scope))
                && total.id < own.id
        });
        let sum = || Formula::Sum(Box::new(name.into()), Place::default());
        let sums = totals.map(|total| vec![(Claim::compare(sum(), Equal, &*total.name), Possible)]);
        [ladder].into_iter().chain(sums).collect()
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
