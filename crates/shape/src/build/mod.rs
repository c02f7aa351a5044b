//! Building an input that keeps to its shape, as near to some wishes as can be.
//!
//! Where there is no wish, dice supply one; with no dice, the simplest value is taken.

mod aim;
mod columns;
mod dice;
mod mutate;
mod pairings;
mod rounds;
mod sequences;
mod totals;
mod values;
mod vary;

use std::borrow::Cow;

pub(super) use aim::{Aim, Links, Pattern, TreeKind};
use dice::{Dice, Position};
pub use mutate::{Axis, Dictionary, Mutation};

use super::all_pairs::Sides;
use super::{Fault, Id, Input, Item, Mistake, Node, Part, ROOT, Shape, Span};
use crate::domains::{Domains, Unmet};

/// An input holds at most about this many values. Eight letters count as one.
const MOST_VALUES: f64 = 1e7;
/// Constraints that the builder cannot see ahead for get this many tries, on ever smaller inputs.
const ATTEMPTS: u64 = 60;

#[derive(Clone, Copy)]
pub struct Request {
    pub seed: u64,
    /// From 0 to 100. It steers counts and lengths.
    pub size: u64,
    /// From 0 to 100. It caps the other values, as a share of their digits.
    pub magnitude: u64,
    /// Whether the sizes are to reach their limits.
    pub is_largest: bool,
}

struct Builder<'a> {
    shape: &'a Shape,
    domains: Domains<'a>,
    dice: Option<Dice>,
    /// The loops that are under way, innermost last.
    open: Vec<Open>,
    /// What each `sum` has come to so far.
    sums: Vec<i128>,
    recalled: Vec<Vec<i128>>,
    sides: Vec<Sides<'a>>,
    values_made: f64,
}

struct Open {
    id: Id,
    position: Position,
    /// How many values this round may have.
    room: f64,
    /// Whether it may use up what is left of a sum, and not just its share.
    is_favoured: bool,
}

impl Request {
    pub fn new(seed: u64, size: u64) -> Request {
        Request { seed, size, magnitude: 100, is_largest: false }
    }

    fn room(&self) -> f64 {
        if self.is_largest { MOST_VALUES } else { 100.0 * 2e4f64.powf(self.size as f64 / 100.0) }
    }
}

impl Shape {
    /// The same request always gives the same input.
    pub fn generate(&self, request: &Request) -> Result<Input, Mistake> {
        self.check_bounds()?;
        let least = self.values_in(self.layout(), &self.widest(), |span| span.low);
        if least > MOST_VALUES {
            return Err(self.variables[self.loops[ROOT].index].place.mistake(
                "even the smallest input has over 10 million values; lower a lower bound",
            ));
        }
        let (mut request, mut blamed) = (*request, 0);
        for attempt in 0..ATTEMPTS {
            match self.attempt(&request, attempt) {
                Ok(input) => return Ok(input),
                Err(Unmet(rule)) => blamed = rule,
            }
            if attempt >= 2 && request.size > 8 {
                request = Request { size: request.size * 2 / 3, is_largest: false, ..request };
            }
        }
        Err(self.cannot_meet(blamed))
    }

    pub(super) fn aim_at(&self, aim: &Aim, seed: u64) -> Option<Input> {
        let is_largest = aim.is_largest;
        let request =
            Request { is_largest, ..Request::new(seed, if is_largest { 100 } else { 10 }) };
        let mut dice = Dice::new(&request, 0, self.variables.len());
        dice.aim = Some(aim.clone());
        self.build(&[], Some(dice), aim.room.min(MOST_VALUES)).ok()
    }

    pub(super) fn attempt(&self, request: &Request, number: u64) -> Result<Input, Unmet> {
        self.build(&[], Some(Dice::new(request, number, self.variables.len())), request.room())
    }

    /// The valid input that is nearest to an edited tree, if one is found.
    pub(super) fn fit(&self, wishes: &[Node]) -> Option<Input> {
        self.build(wishes, None, f64::INFINITY).ok()
    }

    fn build(&self, wishes: &[Node], dice: Option<Dice>, room: f64) -> Result<Input, Unmet> {
        let mut builder = Builder {
            shape: self,
            domains: Domains::new(self, false)?,
            dice,
            open: vec![Open { id: ROOT, position: (0, 1), room, is_favoured: true }],
            sums: vec![0; self.totals.len()],
            recalled: vec![Vec::new(); self.variables.len()],
            sides: self.all_pairs.iter().map(Sides::new).collect(),
            values_made: 0.0,
        };
        let mut nodes = Vec::new();
        builder.restyle(ROOT);
        builder.round(wishes, &mut nodes)?;
        let input = self.input(nodes);
        let blame = |fault: Fault| Unmet(fault.place.constraint.unwrap_or(0));
        self.check_strictly(&input.text).map(|()| input).map_err(blame)
    }

    /// How many values some items have, with every count at the `end` of its span.
    fn values_in(&self, items: &[Item], spans: &[Span], end: fn(Span) -> i128) -> f64 {
        let values = |item: &Item| match &item.part {
            Part::Value(id) if self.variables[*id].spelling.is_some() => {
                (end(spans[*id]) as f64 / 8.0).max(1.0)
            }
            Part::Value(_) | Part::Literal(_) => 1.0,
            Part::Repeat(id) => {
                let (repeat, mut spans) = (&self.loops[*id], Cow::from(spans));
                if repeat.is_ragged {
                    // The middle row stands for all.
                    let rows = &self.loops[repeat.parent];
                    spans.to_mut()[rows.index] = Span::of(end(rows.count.span(&spans)) / 2);
                }
                end(repeat.count.span(&spans)).max(0) as f64
                    * self.values_in(&repeat.body, &spans, end).max(1.0)
            }
            Part::Choice(_, lines) => self.values_in(&lines[0], spans, end),
        };
        items.iter().map(values).sum()
    }
}

impl Builder<'_> {
    fn here(&self) -> &Open {
        self.open.last().expect("the root is always open")
    }

    fn here_mut(&mut self) -> &mut Open {
        self.open.last_mut().expect("the root is always open")
    }

    /// One round of the innermost open loop.
    fn round(&mut self, wishes: &[Node], nodes: &mut Vec<Node>) -> Result<(), Unmet> {
        let (repeat, index, start) =
            (&self.shape.loops[self.here().id], self.here().position.0, nodes.len());
        if !self.shape.variables[repeat.index].conditions.is_empty() {
            self.domains.assign(repeat.index, index as i128 + 1)?;
        }
        for &follower in &repeat.followers {
            self.domains.assign(self.shape.loops[follower].index, index as i128 + 1)?;
        }
        for &paired in &repeat.paired {
            if let Some(&value) = self.recalled[paired].get(index) {
                self.domains.assign(paired, value)?;
            }
        }
        let scope = self.here().id;
        self.sides.iter_mut().for_each(|sides| sides.start_round(scope));
        self.keep_sizes_within_sums(repeat)?;
        self.block(&repeat.body, wishes, nodes)?;
        for tie in self.shape.ties.iter().filter(|tie| tie.scope == scope) {
            tie.mend(self.shape, &mut nodes[start..]);
        }
        repeat
            .totals
            .iter()
            .try_for_each(|&total| self.close_total(total, &repeat.body, &mut nodes[start..]))
    }

    fn block(
        &mut self,
        items: &[Item],
        wishes: &[Node],
        nodes: &mut Vec<Node>,
    ) -> Result<(), Unmet> {
        for (slot, item) in items.iter().enumerate() {
            let wish = wishes.get(slot).unwrap_or(&Node::Free);
            nodes.push(match &item.part {
                Part::Value(id) => self.value(*id, wish)?,
                Part::Literal(_) => Node::Free,
                Part::Repeat(id) => self
                    .repeat(*id, if let Node::List(wishes) = wish { Some(wishes) } else { None })?,
                Part::Choice(id, lines) => {
                    let (taken, wishes) = match wish {
                        Node::Choice(taken, wishes) => (*taken as usize, &wishes[..]),
                        _ => (self.label(*id, lines.len()), &[][..]),
                    };
                    let (wished, taken) = (taken, self.line_within_counts(*id, taken, lines.len()));
                    let (wishes, mut nodes) =
                        (if taken == wished { wishes } else { &[] }, Vec::new());
                    self.block(&lines[taken], wishes, &mut nodes)?;
                    Node::Choice(taken as u32, nodes)
                }
            });
        }
        Ok(())
    }

    fn restyle(&mut self, scope: Id) {
        let Some(dice) = &mut self.dice else { return };
        for &id in &self.shape.loops[scope].inner {
            let variable = &self.shape.variables[id];
            dice.restyle(id, variable.is_label() || variable.is_hidden);
        }
    }
}
