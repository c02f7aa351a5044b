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
use crate::{End, Id, Node, Place, ROOT, Shape, Span};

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
            let is_a_peer = |earlier: &&Seen| {
                self.scope(earlier.id) == self.scope(own.id)
                    && !self.are_alternatives(earlier.id, own.id)
                    && !pairs.iter().any(|[a, b]| (a.id, b.id) == (earlier.id, own.id))
                    && (is_paired(earlier.id) == is_paired(own.id) || earlier.is_code())
            };
            let peers = self.numbers().take(position).filter(is_a_peer);
            ladders.extend(peers.flat_map(|earlier| self.of_neighbours(earlier, own, bounds)));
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
        let repeat = &self.shape.loops[self.scope(own.id)];
        let (starts_its_row, is_next) = (earlier.id == repeat.index + 1, own.id == earlier.id + 1);
        let has_a_size = earlier.is_size || own.is_size;
        let is_a_kind =
            starts_its_row && repeat.body.len() > 2 && (2..=4).contains(&earlier.different.len());
        let mut ladders = match (earlier.is_code(), own.is_code()) {
            (true, false) if is_a_kind => self.of_kinds(earlier, own, bounds),
            (false, false) => vec![order_of(earlier, own)],
            _ => Vec::new(),
        };
        // The ranges say as much.
        for ladder in ladders.iter_mut().filter(|_| earlier.span.within(own.span).is_empty()) {
            ladder.retain(|(_, strength)| *strength > Slight && (has_a_size || is_next));
        }
        let is_in_short_rows = self.scope(own.id) != ROOT
            && repeat.body.len() <= 4
            && repeat.slot_of(own.id).is_some();
        if starts_its_row && is_next && is_in_short_rows && !has_a_size && own.count > 2 {
            ladders.push(vec![(Claim::is(&[&earlier.name, &own.name], &[Distinct]), Possible)]);
        }
        ladders
    }

    /// What a number keeps in each kind of query: that it is a position, or the start of a range.
    fn of_kinds(&self, kind: &Seen, own: &Seen, bounds: &[Bounded]) -> Vec<Ladder> {
        let (name, scope) = (&*own.name, self.scope(own.id));
        let is_outside =
            |id| id < self.shape.loops[scope].index && self.shape.encloses(self.scope(id), scope);
        let size = self.numbers().find(|by| by.is_size && is_outside(by.id));
        let size = size.filter(|_| bounds.iter().all(|bound| bound.id != own.id));
        let next =
            self.numbers().find(|next| next.id == own.id + 1 && self.scope(next.id) == scope);
        let mut chains = Vec::from_iter((own.span.low < 1).then(|| Chain::pair(name, AtLeast, 1)));
        chains.extend(size.into_iter().chain(next).map(|by| Chain::pair(name, AtMost, &*by.name)));
        let rule = |key: i128, chain: &Chain| {
            vec![(Claim::only_if(Chain::pair(&*kind.name, Equal, key), chain.clone()), Likely)]
        };
        kind.different
            .iter()
            .flat_map(|&key| chains.iter().map(move |own| rule(key, own)))
            .collect()
    }

    fn of_number(&self, own: &Seen) -> Vec<Ladder> {
        let (name, different) = (&*own.name, own.different.len());
        let gcd = own.different.iter().fold(0, |a, &b| gcd(a, b));
        let strength = if different >= 6 { Possible } else { Slight };
        let is = |property| (Claim::is(&[name], &[property]), strength);
        let mut ladder = Ladder::new();
        let (scope, Span { low, high }) = (self.scope(own.id), own.span);
        let fewest = if scope == ROOT || own.is_size || own.is_code() { 2 } else { 3 };
        if own.decimals > 0 || different < fewest {
            return Vec::new();
        } else if own.is_code() || different <= 5 && own.count >= 4 * different && !own.is_size {
            let options = Options::Numbers(own.different.iter().map(|&code| code.into()).collect());
            let has_gaps = high - low >= different as i128;
            ladder.extend(has_gaps.then(|| (Claim::among(name, options), Possible)));
        } else {
            let has_a_step = gcd > 2 && high - low >= 3 * gcd && different > 2;
            let is_round = gcd > 2 && gcd % 10 == 0 && (different > 2 || gcd >= 100);
            ladder.extend((has_a_step || is_round).then(|| is(MultipleOf(gcd.into()))));
            let may_be_prime = high > 7 && (different > 2 || scope == ROOT && !own.is_size);
            ladder.extend(may_be_prime.then(|| is(Prime)));
            ladder.extend([Even, Odd].into_iter().filter(|_| different > 2).map(is));
            ladder
                .extend((low < 0 && high > 0).then(|| (Claim::compare(name, Unequal, 0), Slight)));
        }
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

/// Which of two numbers is the greater.
fn order_of(earlier: &Seen, own: &Seen) -> Ladder {
    let (a, b, distance) = (&*earlier.name, &*own.name, own.id - earlier.id);
    let below = |low, high, strength| {
        [(Claim::compare(low, Below, high), Slight), (Claim::compare(low, AtMost, high), strength)]
    };
    match (earlier.is_size, own.is_size) {
        (true, false) => [below(b, a, Likely), below(a, b, Slight)].concat(),
        (false, true) => [below(a, b, Possible), below(b, a, Slight)].concat(),
        (true, true) => [below(a, b, Slight), below(b, a, Slight)].concat(),
        (false, false) if distance <= 2 => {
            let strength = if distance == 1 || own.count >= 4 { Possible } else { Slight };
            let mut ladder = [below(a, b, strength), below(b, a, strength)].concat();
            ladder.extend((distance == 1).then(|| (Claim::compare(a, Unequal, b), Slight)));
            ladder
        }
        (false, false) => Ladder::new(),
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
