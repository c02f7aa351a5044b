//! Rules about all of one name's values: their order, and the cells of a grid.

use std::collections::BTreeSet;

use super::Strength::{Likely, Possible, Slight, Sure};
use super::{Ladder, Proposer};
use crate::guess::ranges::Seen;
use crate::tree::Operator::Subtract;
use crate::tree::Property::{
    Decreasing, Distinct, Increasing, Nonincreasing, Permutation, Sorted, Symmetric,
};
use crate::tree::Sign::{Above, AtLeast, AtMost, Below, Equal};
use crate::tree::{Cell, Chain, Claim, Formula, Mention, Options, Region};
use crate::{End, Id, Node, Part, Place, ROOT, Spelling};

fn index() -> Formula {
    Formula::Index('i', Place::default())
}

fn count_of(cell: Cell, name: &str) -> Formula {
    Formula::Count(Box::new(cell), Mention::new(name), Place::default())
}

impl Proposer<'_> {
    pub(super) fn of_column(&self, id: Id) -> Vec<Ladder> {
        let (variable, scope) = (&self.shape.variables[id], self.scope(id));
        let repeat = &self.shape.loops[scope];
        let seen = self.seen.iter().find(|seen| seen.id == id);
        let is_free = seen.is_none_or(|seen| {
            seen.count >= 2 && (variable.spelling.is_some() || !seen.is_size && !seen.is_code())
        });
        if scope == ROOT
            || repeat.slot_of(id).is_none()
            || !is_free && seen.is_none_or(|seen| seen.span.low != -1)
            || !variable.traits.length_from.is_empty()
        {
            return Vec::new();
        }
        let is_first = repeat.slot_of(id) == Some(0);
        if variable.spelling.is_some() {
            let distinct = Claim::is(&[&variable.name], &[Distinct]);
            return Vec::from_iter(is_first.then(|| vec![(distinct, Possible)]));
        }
        let order = self.of_order(id, seen.map_or(0, |seen| seen.count), is_first);
        // Each vertex's parent comes before it.
        let is_of_parents = repeat.count.as_variable().is_none() && repeat.end == End::Counted;
        let parents = (Claim::compare(&*variable.name, AtMost, index()), Likely);
        let parents = (is_of_parents && is_first).then(|| vec![parents]);
        let rooted = seen.filter(|own| [-1, 0].contains(&own.span.low) && repeat.body.len() == 1);
        let rooted = rooted.into_iter().flat_map(|own| self.of_parents_with_a_root(own));
        [order].into_iter().chain(parents).chain(rooted).collect()
    }

    /// `count` is how many values the samples have of it.
    fn of_order(&self, id: Id, count: usize, is_first: bool) -> Ladder {
        let (name, scope) = (&*self.shape.variables[id].name, self.scope(id));
        let (repeat, mut ladder) = (&self.shape.loops[scope], Ladder::new());
        let is = |property, strength| (Claim::is(&[name], &[property]), strength);
        if is_first && repeat.body.len() > 1 && count > 2 {
            ladder.push((Claim::compare(name, Equal, index()), Likely));
        }
        if self.shape.table_of(scope) != scope {
            let all = |property| Claim::Is {
                subjects: vec![vec![Mention::new(name)]],
                is_of_table: true,
                properties: vec![property],
            };
            ladder.extend([(all(Permutation), Likely), (all(Distinct), Possible)]);
        }
        if repeat.end == End::Counted {
            ladder.push(is(Permutation, if count > 5 { Likely } else { Possible }));
        }
        if count >= if is_first { 3 } else { 5 } {
            let strength = if count > 8 && is_first { Likely } else { Possible };
            ladder.extend(
                [Increasing, Sorted, Decreasing, Nonincreasing].map(|own| is(own, strength)),
            );
        }
        if is_first || count >= 5 {
            ladder.push(is(Distinct, if is_first { Possible } else { Slight }));
        }
        ladder
    }

    /// A list of parents may start with the root's, which is -1 or 0.
    fn of_parents_with_a_root(&self, own: &Seen) -> Vec<Ladder> {
        let (name, none, scope, mut ladders) =
            (&*own.name, own.span.low, self.scope(own.id), Vec::new());
        if self.shape.table_of(scope) == scope {
            let first = Formula::Name(Mention { subscripts: vec![1.into()], ..Mention::new(name) });
            ladders.push(vec![(Claim::compare(first, Equal, none), Slight)]);
        }
        let size = self.shape.loops[scope].count.variables().first().copied();
        let most = size.map_or(own.count as i128, |size| {
            self.seen.iter().find(|seen| seen.id == size).map_or(0, |seen| seen.span.high)
        });
        if own.span.high > most || own.count < 4 {
            return ladders;
        }
        let strength = if none < 0 { Likely } else { Possible };
        let ends = [index().join(Subtract, 1), index()];
        ladders.push(ends.map(|end| (Claim::compare(name, Below, end), strength)).into());
        if none < 0 {
            let later =
                Claim::only_if(Chain::pair(index(), Above, 1), Chain::pair(name, AtLeast, 0));
            let roots = count_of(Cell::Number(none.into()), name);
            ladders.push(vec![(later, Likely), (Claim::compare(roots, Equal, 1), Possible)]);
        }
        ladders
    }

    /// A word may be a name from an earlier list, or the end of a range of dates.
    pub(super) fn of_word(&self, id: Id) -> Option<Ladder> {
        let is_free_word = |id: Id| {
            self.shape.variables[id]
                .spelling()
                .is_some_and(|spelling| !matches!(spelling, Spelling::OneOf(_)))
                && self.shape.variables[id].traits.length_from.is_empty()
        };
        let name = &*self.shape.variables[id].name;
        let rule = |earlier: Id| match (&*self.shape.variables[earlier].name, self.scope(earlier)) {
            (_, ROOT) => None,
            (first, scope) if scope == self.scope(id) => self.shape.variables[id]
                .alphabet()
                .is_none()
                .then(|| (Claim::compare(first, AtMost, name), Slight)),
            (list, _) => Some((Claim::among(name, Options::ValuesOf(Mention::new(list))), Likely)),
        };
        is_free_word(id)
            .then(|| (0..id).filter(|&earlier| is_free_word(earlier)).filter_map(rule).collect())
    }

    /// The first few different letters or numbers, and how many there are in all.
    fn cells_of(&self, id: Id) -> (BTreeSet<Node>, usize) {
        let (mut cells, mut count) = (BTreeSet::new(), 0);
        for nodes in self.samples {
            self.shape.visit(self.shape.layout(), nodes, &mut |part, node| match (part, node) {
                (&Part::Value(own), _) if own != id || cells.len() > 16 => {}
                (Part::Value(_), Node::Word(word)) => {
                    cells.extend(word.iter().map(|&letter| Node::Word(vec![letter])));
                    count += word.len();
                }
                (Part::Value(_), number) => {
                    cells.insert(number.clone());
                    count += 1;
                }
                _ => {}
            });
        }
        (cells, count)
    }

    /// A letter or a number that a grid has once, such as the start.
    pub(super) fn of_cells(&self, id: Id) -> Vec<Ladder> {
        let (variable, scope) = (&self.shape.variables[id], self.scope(id));
        let is_grid = variable.traits.length_from.iter().any(|&length| self.scope(length) != scope)
            || self.shape.table_of(scope) != scope;
        let is_coded = self.shape.loops[scope].is_array
            && self.seen.iter().any(|seen| seen.id == id && seen.span.high < 5 && seen.count > 6);
        if !is_grid && !is_coded {
            return Vec::new();
        }
        let (cells, count) = self.cells_of(id);
        let is_sparse = cells.len() <= if variable.spelling.is_some() { 16 } else { 10 }
            && count >= if is_grid { 3 } else { 2 } * cells.len();
        let (name, mut ladders) = (&*variable.name, Vec::new());
        let written = |cell: &Node| match cell {
            Node::Word(letter) => Cell::Quoted(String::from_iter(letter)),
            _ => Cell::Number(Formula::number(cell.number(), variable.decimals)),
        };
        if is_grid && count >= 9 {
            ladders.push(vec![(Claim::is(&[name], &[Symmetric]), Likely)]);
            let filled = |region| {
                cells.iter().map(move |cell| {
                    let is_telling = region != Region::Diagonal || *cell == Node::Number(0);
                    let claim = Claim::Filled(region, Mention::new(name), written(cell));
                    (claim, if is_telling { Possible } else { Slight })
                })
            };
            let ends = filled(Region::Ends).filter(|_| cells.len() <= 3);
            ladders.extend([
                filled(Region::Diagonal).collect(),
                filled(Region::Border).chain(ends).collect(),
            ]);
        }
        let once = if variable.spelling.is_some() { Sure } else { Possible };
        let ladder = |cell: &Node| {
            let rule = |sign, times| Claim::compare(count_of(written(cell), name), sign, times);
            [(rule(Equal, 1), once), (rule(Equal, 2), Slight)]
                .into_iter()
                .filter(|_| is_grid)
                .chain((cells.len() <= 4).then(|| (rule(AtLeast, 1), Slight)))
                .collect()
        };
        ladders.extend(cells.iter().filter(|_| is_sparse && variable.decimals == 0).map(ladder));
        ladders
    }
}
