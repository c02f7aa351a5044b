//! What may be true of the samples beyond their ranges. Whatever one of them breaks is dropped.

use std::collections::BTreeSet;

use super::ranges::Seen;
use super::words::quote;
use crate::model::shape::{End, Id, Node, Part, ROOT, Shape, Spelling};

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
pub type Ladder = Vec<(String, Strength)>;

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

    fn counts(&self, size: Id, scope: Id) -> bool {
        self.shape.loops[scope].count.as_variable() == Some(size)
    }

    /// Every way in which a repeated number could be bounded, with the rule that says so.
    pub fn bounds(&self) -> Vec<(Bounded, String)> {
        let mut all = Vec::new();
        for own in
            self.numbers().filter(|own| own.span.low >= 0 && own.decimals == 0 && own.span.high > 1)
        {
            let is_outside = |by: &&Seen| {
                by.id < own.id
                    && self.scope(by.id) != self.scope(own.id)
                    && self.shape.encloses(self.scope(by.id), self.scope(own.id))
            };
            let counts_tests = |by: &Seen| {
                self.shape.scopes(self.scope(own.id)).any(|scope| {
                    self.counts(by.id, scope)
                        && self.shape.loops[scope]
                            .body
                            .iter()
                            .filter(|item| item.ends_line || matches!(item.part, Part::Repeat(_)))
                            .count()
                            > 1
                })
            };
            for by in self
                .numbers()
                .filter(is_outside)
                .filter(|by| by.decimals == 0 && by.span.high > 1 && !counts_tests(by))
                .take(8)
            {
                all.extend([false, true].map(|is_below| {
                    (
                        Bounded { id: own.id, by: by.id, is_below },
                        format!("{} {} {}", own.term, if is_below { "<" } else { "<=" }, by.term),
                    )
                }));
            }
        }
        all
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
                let reach = own
                    .peaks
                    .iter()
                    .zip(&by.peaks)
                    .map(|(&own, &by)| (own + 1) as f64 / (by + 1) as f64)
                    .fold(0.0, f64::max);
                let bonuses = [
                    (by.is_size, 0.2),
                    (is_taken(by.id), 0.3),
                    (by.id == self.seen[0].id, 0.25),
                    (self.counts(by.id, self.scope(own.id)), if is_element { -0.1 } else { -0.6 }),
                    (holding.iter().any(|next| (next.id, next.by) == (own.id + 1, by.id)), 0.3),
                    (Some(by.id) == next_side.or(neighbour), 0.6),
                ];
                ((reach
                    + bonuses
                        .iter()
                        .filter(|(applies, _)| *applies)
                        .map(|(_, bonus)| bonus)
                        .sum::<f64>())
                    * 100.0) as i32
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
            self.shape.variables[id]
                .traits
                .length_from
                .first()
                .copied()
                .or(self.shape.loops[self.scope(id)].count.as_variable())
        };
        (0..self.shape.variables.len())
            .filter(|&id| is_row(id))
            .filter_map(width)
            .find(|&width| width == height + 1)
    }

    /// Two neighbours on a line with the same bound: an edge, or the ends of a range.
    fn pairs(&self, bounds: &[Bounded]) -> Vec<[Bounded; 2]> {
        let mut pairs: Vec<[Bounded; 2]> = Vec::new();
        for (&a, &b) in bounds.iter().zip(bounds.iter().skip(1)) {
            let is_free = pairs.last().is_none_or(|last| last[1].id != a.id);
            if is_free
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
            let members = pairs
                .iter()
                .find(|pair| pair[0].id == bound.id)
                .map_or(std::slice::from_ref(bound), |pair| pair);
            let (by, names) = (
                self.seen(bound.by),
                Vec::from_iter(members.iter().map(|member| &*self.seen(member.id).term)).join(", "),
            );
            let (has_zero, is_below) = (
                members.iter().any(|member| self.seen(member.id).span.low == 0),
                members.iter().all(|member| member.is_below),
            );
            let is_own_count =
                self.shape.scopes(self.scope(bound.id)).any(|scope| self.counts(bound.by, scope));
            let is_in_a_table = self.shape.table_of(self.scope(bound.id)) != self.scope(bound.id);
            let strength = match self.seen(bound.id).is_code() && members.len() == 1 {
                true => Slight,
                false if is_own_count || is_in_a_table => Possible,
                false => Likely,
            };
            let rule = |sign| format!("{} <= {names} {sign} {}", u8::from(!has_zero), by.term);
            ladders.push(match (has_zero, is_below) {
                (true, true) => vec![(rule("<"), strength)],
                (false, true) if members.len() == 1 => {
                    vec![(rule("<"), Slight), (rule("<="), strength)]
                }
                _ => vec![(rule("<="), strength)],
            });
            let is_reached = |member: &Bounded| {
                self.seen(member.id)
                    .peaks
                    .iter()
                    .zip(&by.peaks)
                    .all(|(own, by)| own + i128::from(has_zero) >= *by)
            };
            positions.extend(
                members
                    .iter()
                    .filter(|member| {
                        is_reached(member)
                            || members.len() == 2 && by.is_size && members.iter().any(is_reached)
                    })
                    .map(|member| member.id),
            );
        }
        (ladders, positions)
    }

    pub fn others(&self, bounds: &[Bounded]) -> Vec<Ladder> {
        let pairs = self.pairs(bounds);
        let mut ladders =
            Vec::from_iter(pairs.iter().flat_map(|pair| self.of_pair(pair[0].id, pair[1].id)));
        let is_paired = |id: Id| pairs.iter().flatten().any(|end| end.id == id);
        for (position, own) in self.numbers().enumerate() {
            let peers = self
                .numbers()
                .take(position)
                .filter(|earlier| self.scope(earlier.id) == self.scope(own.id));
            ladders.extend(
                peers
                    .filter(|earlier| {
                        !pairs.iter().any(|[a, b]| (a.id, b.id) == (earlier.id, own.id))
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
        let (a, b) = (&self.seen(u).term, &self.seen(v).term);
        let is = |property: &str, strength| (format!("{a} {b} is {property}"), strength);
        let is_spanning = repeat.end == End::Counted && repeat.count.as_variable().is_none();
        // Ranges come after the array that they are of, and edges need none.
        let has_array = self.shape.loops[1..self.scope(u)]
            .iter()
            .any(|earlier| earlier.parent == repeat.parent);
        let order = if has_array && !is_spanning || repeat.slot_of(u).is_none() {
            Likely
        } else {
            Possible
        };
        let mut ladders = vec![vec![
            (format!("{a} < {b}"), Slight),
            (format!("{a} <= {b}"), order),
            (format!("{a} > {b}"), Slight),
            (format!("{a} != {b}"), if order == Likely { Slight } else { Likely }),
        ]];
        if repeat.slot_of(u).is_some() {
            let graph = if order == Likely { Slight } else { Possible };
            ladders.extend(
                (self.seen(v).count >= 5).then(|| vec![(format!("{b} is distinct"), Slight)]),
            );
            ladders.push(vec![
                is("a tree", if is_spanning { Sure } else { Slight }),
                is("simple, connected", graph),
                is("connected", graph),
                is("simple", graph),
                is("distinct", graph),
            ]);
            ladders.extend(
                (!is_spanning)
                    .then(|| vec![is("acyclic", if order == Likely { Slight } else { Likely })]),
            );
        }
        ladders
    }

    /// For two numbers that repeat together, or not at all.
    fn of_neighbours(&self, earlier: &Seen, own: &Seen, bounds: &[Bounded]) -> Vec<Ladder> {
        let (a, b, repeat) = (&earlier.term, &own.term, &self.shape.loops[self.scope(own.id)]);
        let are_apart = earlier.span.within(own.span).is_empty();
        let is_near = own.id - earlier.id <= 2 && !earlier.is_code() && !own.is_code();
        let mut ladders = Vec::new();
        if earlier.is_code()
            && earlier.id == repeat.index + 1
            && (2..=4).contains(&earlier.different.len())
            && !own.is_code()
        {
            let is_bounded = bounds.iter().any(|bound| bound.id == own.id);
            for key in earlier.different.iter().filter(|_| repeat.body.len() > 2) {
                let sizes = self
                    .numbers()
                    .filter(|by| {
                        !is_bounded
                            && by.is_size
                            && by.id < repeat.index
                            && self.shape.encloses(self.scope(by.id), self.scope(own.id))
                    })
                    .take(1);
                let next = self.numbers().filter(|next| {
                    next.id == own.id + 1 && self.scope(next.id) == self.scope(own.id)
                });
                ladders.extend(
                    sizes
                        .chain(next)
                        .map(|by| vec![(format!("if {a} = {key}: {b} <= {}", by.term), Likely)]),
                );
            }
        }
        let ladder = |low, high, strength| {
            vec![(format!("{low} < {high}"), Slight), (format!("{low} <= {high}"), strength)]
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
                            (own.id == earlier.id + 1).then(|| (format!("{a} != {b}"), Slight)),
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
            ladders.push(vec![(format!("{a} {b} is distinct"), Possible)]);
        }
        ladders
    }

    fn of_number(&self, own: &Seen) -> Vec<Ladder> {
        let (name, different) = (&own.term, own.different.len());
        let gcd = own.different.iter().fold(0, |a, &b| gcd(a, b));
        let strength = if different >= 6 { Possible } else { Slight };
        let mut ladder = Ladder::new();
        if own.decimals > 0
            || different
                < if self.scope(own.id) == ROOT || own.is_size || own.is_code() { 2 } else { 3 }
        {
            return Vec::new();
        } else if own.is_code() || different <= 5 && own.count >= 4 * different && !own.is_size {
            let has_gaps = own.span.high - own.span.low >= different as i128;
            ladder.extend(has_gaps.then(|| {
                (
                    format!(
                        "{name} in {}",
                        Vec::from_iter(own.different.iter().map(i128::to_string)).join(", ")
                    ),
                    Possible,
                )
            }));
        } else {
            ladder.extend(
                (gcd > 2 && (own.span.high - own.span.low >= 3 * gcd || gcd % 10 == 0))
                    .then(|| (format!("{name} is a multiple of {gcd}"), strength)),
            );
            ladder.extend(
                (different >= 3 && own.span.high > 7)
                    .then(|| (format!("{name} is prime"), strength)),
            );
            ladder.extend(["even", "odd"].map(|parity| (format!("{name} is {parity}"), strength)));
            ladder.extend(
                (own.span.low < 0 && own.span.high > 0).then(|| (format!("{name} != 0"), Slight)),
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
        [ladder]
            .into_iter()
            .chain(totals.map(|total| vec![(format!("sum {name} = {}", total.term), Possible)]))
            .collect()
    }

    fn of_column(&self, id: Id) -> Vec<Ladder> {
        let (variable, scope) = (&self.shape.variables[id], self.scope(id));
        let repeat = &self.shape.loops[scope];
        let seen = self.seen.iter().find(|seen| seen.id == id);
        let is_free = seen.is_none_or(|seen| {
            seen.count >= 2 && (variable.spelling.is_some() || !seen.is_size && !seen.is_code())
        });
        if scope == ROOT
            || repeat.slot_of(id).is_none()
            || !is_free
            || !variable.traits.length_from.is_empty()
        {
            return Vec::new();
        }
        let (name, count) = (&variable.name, seen.map_or(0, |seen| seen.count));
        let is = |property: &str, strength| (format!("{name} is {property}"), strength);
        let is_first = repeat.slot_of(id) == Some(0);
        if variable.spelling.is_some() {
            return Vec::from_iter(is_first.then(|| vec![is("distinct", Possible)]));
        }
        let mut ladder = Ladder::new();
        ladder.extend(
            (is_first && repeat.body.len() > 1 && count > 2)
                .then(|| (format!("{name} = i"), Likely)),
        );
        if self.shape.table_of(scope) != scope {
            ladder.extend([
                (format!("all {name} are a permutation"), Likely),
                (format!("all {name} are distinct"), Possible),
            ]);
        }
        ladder.extend(
            (repeat.end == End::Counted)
                .then(|| is("a permutation", if count > 5 { Likely } else { Possible })),
        );
        if count >= if is_first { 3 } else { 5 } {
            ladder.extend(
                ["increasing", "sorted", "decreasing", "nonincreasing"]
                    .map(|order| is(order, if count > 8 && is_first { Likely } else { Possible })),
            );
        }
        ladder.extend(
            (is_first || count >= 5)
                .then(|| is("distinct", if is_first { Possible } else { Slight })),
        );
        // Each vertex's parent comes before it.
        let parents =
            (repeat.count.as_variable().is_none() && repeat.end == End::Counted && is_first)
                .then(|| vec![(format!("{name} <= i"), Likely)]);
        let starts_at_zero = (seen.is_some_and(|seen| seen.span.low == 0)
            && repeat.body.len() == 1
            && self.shape.table_of(scope) == scope)
            .then(|| vec![(format!("{name}_1 = 0"), Slight)]);
        [ladder].into_iter().chain(parents).chain(starts_at_zero).collect()
    }

    /// A word may be a name from an earlier list, or the end of a range of dates.
    fn of_word(&self, id: Id) -> Option<Ladder> {
        let is_free_word = |id: Id| {
            self.shape.variables[id]
                .spelling()
                .is_some_and(|spelling| !matches!(spelling, Spelling::OneOf(_)))
                && self.shape.variables[id].traits.length_from.is_empty()
        };
        let name = &self.shape.variables[id].name;
        let rule = |earlier: Id| match (&self.shape.variables[earlier].name, self.scope(earlier)) {
            (_, ROOT) => None,
            (first, scope) if scope == self.scope(id) => self.shape.variables[id]
                .spelling()
                .and_then(Spelling::alphabet)
                .is_none()
                .then(|| (format!("{first} <= {name}"), Slight)),
            (list, _) => Some((format!("{name} in {list}"), Likely)),
        };
        is_free_word(id)
            .then(|| (0..id).filter(|&earlier| is_free_word(earlier)).filter_map(rule).collect())
    }

    /// A letter or a number that a grid has once, such as the start.
    fn of_cells(&self, id: Id) -> Vec<Ladder> {
        let (variable, scope) = (&self.shape.variables[id], self.scope(id));
        let is_grid = variable.traits.length_from.iter().any(|&length| self.scope(length) != scope)
            || self.shape.table_of(scope) != scope;
        let is_coded = self.shape.loops[scope].is_array
            && self.seen.iter().any(|seen| seen.id == id && seen.span.high < 5 && seen.count > 6);
        let (mut cells, mut count) = (BTreeSet::new(), 0);
        for nodes in self.samples.iter().filter(|_| is_grid || is_coded) {
            self.shape.visit(self.shape.layout(), nodes, &mut |part, node| match (part, node) {
                (&Part::Value(own), _) if own != id || cells.len() > 12 => {}
                (Part::Value(_), Node::Word(word)) => {
                    count +=
                        word.iter().map(|letter| cells.insert(quote(&letter.to_string()))).count()
                }
                (Part::Value(_), Node::Number(value)) => {
                    count += [cells.insert(value.to_string())].len()
                }
                _ => {}
            });
        }
        let is_sparse = cells.len() <= 10 && count >= if is_grid { 3 } else { 2 } * cells.len();
        let (name, mut ladders) = (&variable.name, Vec::new());
        if is_grid && count >= 9 {
            ladders.push(vec![(format!("{name} is symmetric"), Likely)]);
            ladders.extend(["diagonal", "border"].map(|part| {
                Vec::from_iter(cells.iter().map(|cell| {
                    (
                        format!("{part} of {name} is {cell}"),
                        if part == "border" || cell == "0" { Possible } else { Slight },
                    )
                }))
            }));
        }
        let once = if variable.spelling.is_some() { Sure } else { Possible };
        let ladder = |cell: &String| {
            let rule = |comparison| format!("count {cell} in {} {comparison}", variable.name);
            [(rule("= 1"), once), (rule("= 2"), Slight)]
                .into_iter()
                .filter(|_| is_grid)
                .chain((cells.len() <= 4).then(|| (rule(">= 1"), Slight)))
                .collect()
        };
        ladders.extend(cells.iter().filter(|_| is_sparse && variable.decimals == 0).map(ladder));
        ladders
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
