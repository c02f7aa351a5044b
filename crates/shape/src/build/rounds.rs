//! Building the rounds of a loop, such that they are distinct, in order or a graph if they must be.

use std::borrow::Cow;

use super::{Builder, Open, Unmet};
use crate::expr::Relation;
use crate::groups::{Group, Property, Tracker};
use crate::{Id, Loop, Node, Span, Spelling};

/// How often a row that will not do is drawn again, before the rows are tried in order.
const REDRAWS: usize = 6;

/// A group that is checked row by row, with the slots of its variables.
struct Watched<'a> {
    group: &'a Group,
    slots: Vec<usize>,
    tracker: Tracker,
    /// Whether this or another group makes the variables an edge.
    is_edge: bool,
    /// How many rows have been tried in order.
    tried: i128,
}

impl<'a> Builder<'a> {
    pub(super) fn repeat(&mut self, id: Id, wishes: Option<&[Node]>) -> Result<Node, Unmet> {
        let (shape, repeat) = (self.shape, &self.shape.loops[id]);
        let width = repeat.body.len();
        if let Some(counter) = repeat.counter() {
            self.number(counter, wishes.map(|wishes| (wishes.len() / width) as i128))?;
        }
        let count = repeat.count.span(&self.domains.spans).single();
        let count = count.filter(|count| (0..=1 << 25).contains(count)).ok_or(Unmet(0))? as usize;
        if shape.table_of(id) == id {
            self.restyle(id);
        }
        repeat.inner.iter().for_each(|&inner| self.recalled[inner].clear());
        let mut nodes = self.rows(id, count, wishes.unwrap_or_default())?;
        // What is said of all the rows of a table is met last.
        for group in repeat.groups.iter().map(|&group| &shape.groups[group]) {
            if let [cell] = group.variables[..]
                && repeat.slot_of(cell).is_none()
            {
                self.arrange(group, shape.values_of(cell, &repeat.body, &mut nodes));
            }
        }
        for table in shape.tables.iter().filter(|table| table.over == id) {
            table.mend(shape, &mut nodes);
        }
        self.fix_finished_sums(repeat)?;
        Ok(Node::List(nodes))
    }

    fn rows(&mut self, id: Id, count: usize, wishes: &[Node]) -> Result<Vec<Node>, Unmet> {
        let (shape, repeat) = (self.shape, &self.shape.loops[id]);
        let (start, room, width) =
            (self.domains.spans.clone(), self.here().room, repeat.body.len());
        let size = self.dice.as_ref().map_or(0, |dice| dice.size);
        let has_sizes = repeat.inner.iter().any(|&inner| shape.variables[inner].traits.is_size);
        // Of many tests, one may be large and the rest tiny.
        let dice = self.dice.as_mut().filter(|dice| has_sizes && !dice.is_largest && count > 0);
        let favoured = dice.and_then(|dice| dice.chance(0.3).then(|| dice.rng.usize(..count)));
        self.open.push(Open { id, position: (0, count), room, is_favoured: false });
        let (mut wishes, mut nodes) = (Cow::from(wishes), Vec::with_capacity(count * width));
        let mut watched = self.plan(repeat, count, &mut wishes);
        let plain = shape.is_plain_array(repeat).then_some(repeat.index + 1);
        for index in 0..count {
            self.here_mut().position.0 = index;
            let wishes = wishes.get(index * width..).unwrap_or_default();
            if let Some(element) = plain {
                let wish = match wishes {
                    [Node::Number(wish), ..] => *wish,
                    _ => self.draw(element, start[element]),
                };
                nodes.push(Node::Number(start[element].nearest(wish)));
                self.values_made += 1.0;
                continue;
            }
            let (open, is_favoured) = (self.here_mut(), favoured == Some(index));
            (open.room, open.is_favoured) =
                (if is_favoured { room } else { room / count as f64 }, is_favoured);
            let own_size = if favoured.is_none() || is_favoured { size } else { size.min(2) };
            self.dice.iter_mut().for_each(|dice| dice.size = own_size);
            self.row(repeat, wishes, &start, &mut watched, &mut nodes)?;
        }
        self.dice.iter_mut().for_each(|dice| dice.size = size);
        self.open.pop();
        Ok(nodes)
    }

    /// Leaves the loop's variables as they were at its `start`.
    fn row(
        &mut self,
        repeat: &Loop,
        wishes: &[Node],
        start: &[Span],
        watched: &mut [Watched],
        nodes: &mut Vec<Node>,
    ) -> Result<(), Unmet> {
        let (first, (index, count)) = (nodes.len(), self.here().position);
        let sums = if watched.is_empty() { Vec::new() } else { self.sums.clone() };
        let mut wishes = Cow::from(&wishes[..wishes.len().min(repeat.body.len())]);
        for attempt in 0.. {
            self.round(&wishes, nodes)?;
            let later = repeat.followers.iter().flat_map(|&later| &self.shape.loops[later].inner);
            for &inner in repeat.inner.iter().chain(&repeat.paired).chain(later) {
                self.domains.spans[inner] = start[inner];
            }
            let values =
                |own: &Watched| Vec::from_iter(own.slots.iter().map(|&slot| &nodes[first + slot]));
            let Some(objector) = watched
                .iter_mut()
                .position(|own| own.tracker.objection(&values(own), count - index - 1).is_some())
            else {
                watched.iter_mut().for_each(|own| own.tracker.add(&values(own)));
                break;
            };
            wishes = Cow::from(nodes.split_off(first));
            self.sums.clone_from(&sums);
            repeat.inner.iter().for_each(|&inner| self.recalled[inner].truncate(index));
            self.wish_anew(&mut watched[objector], attempt, start, wishes.to_mut())?;
        }
        self.dice.iter_mut().for_each(|dice| dice.is_even = false);
        Ok(())
    }

    /// Changes the wishes for a row that a group has turned away.
    fn wish_anew(
        &mut self,
        own: &mut Watched,
        attempt: usize,
        start: &[Span],
        row: &mut [Node],
    ) -> Result<(), Unmet> {
        let count = self.here().position.1;
        // Once many rows have been tried in order, few are left for chance to find.
        let redraws = if own.tried > count as i128 / 16 { 1 } else { REDRAWS };
        self.dice.iter_mut().for_each(|dice| dice.is_even = true);
        if attempt >= redraws || self.dice.is_none() {
            return self.next_in_order(own, count, row);
        }
        own.slots.iter().for_each(|&slot| row[slot] = Node::Free);
        if let (true, &[u, v]) = (own.is_edge, &own.group.variables[..]) {
            let ends = [u, v].map(|end| self.draw(end, start[end]));
            self.put_edge(own, ends, row);
        }
        Ok(())
    }

    /// Counts through all the values that a group's row can have, like an odometer.
    fn next_in_order(
        &self,
        own: &mut Watched,
        count: usize,
        row: &mut [Node],
    ) -> Result<(), Unmet> {
        let mut rest = own.tried;
        own.tried += 1;
        let mut digit = |base: i128| {
            let digit = rest % base;
            rest /= base;
            digit
        };
        for (&id, &slot) in own.group.variables.iter().zip(&own.slots).rev() {
            let span = self.domains.spans[id];
            row[slot] = match self.shape.variables[id].spelling() {
                None => Node::Number(
                    span.low + digit(span.high.saturating_sub(span.low).saturating_add(1).max(1)),
                ),
                Some(Spelling::OneOf(words)) => {
                    Node::Word(words[digit(words.len() as i128) as usize].clone())
                }
                Some(Spelling::Any(alphabet) | Spelling::Letters(alphabet)) => {
                    let length = span.low + digit(span.high.min(span.low + 20) - span.low + 1);
                    let letter = |_| alphabet.letter(digit(alphabet.size() as i128) as usize);
                    Node::Word((0..length).map(letter).collect())
                }
                Some(Spelling::Matching(_)) => Node::Free,
            };
        }
        if own.tried > 50 * count as i128 + 1000 || rest > 20 {
            return Err(Unmet(own.group.rule));
        }
        if let (true, [a, b]) = (own.is_edge, &own.slots[..]) {
            self.put_edge(own, [row[*a].number(), row[*b].number()], row);
        }
        Ok(())
    }

    /// Turns an edge round where a constraint or a topological order asks for that.
    fn put_edge(&self, own: &Watched, mut ends: [i128; 2], row: &mut [Node]) {
        // A loop would be moved off its vertex later, perhaps against the order.
        if ends[0] == ends[1] {
            ends[1] +=
                if ends[1] < self.domains.spans[own.group.variables[1]].high { 1 } else { -1 };
        }
        let [u, v] = [0, 1].map(|end| own.group.variables[end]);
        let is_acyclic = self.shape.is(u, Property::Acyclic);
        let salt = self.dice.as_ref().map_or(0, |dice| dice.salt);
        let rank = |end: i128| (end as u64).wrapping_mul(salt | 1);
        let is_backwards = match self.shape.relation_between(u, v) {
            Some((Relation::Below | Relation::AtMost, is_first_lower)) => {
                (ends[0] < ends[1]) != is_first_lower
            }
            _ => is_acyclic && rank(ends[0]) > rank(ends[1]),
        };
        if is_backwards {
            ends.reverse();
        }
        own.slots.iter().zip(ends).for_each(|(&slot, end)| row[slot] = Node::Number(end));
    }

    /// Makes the wishes for whole columns, where row by row would be skewed or slow.
    fn plan(&mut self, repeat: &Loop, count: usize, wishes: &mut Cow<[Node]>) -> Vec<Watched<'a>> {
        let (shape, width, mut watched) = (self.shape, repeat.body.len(), Vec::new());
        for group in repeat.groups.iter().map(|&group| &shape.groups[group]) {
            let Some(slots) =
                group.variables.iter().map(|&id| repeat.slot_of(id)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            wishes.to_mut().resize(count * width, Node::Free);
            if let [slot] = slots[..] {
                let column = wishes.to_mut().iter_mut().skip(slot).step_by(width);
                self.arrange(group, column.collect());
            }
            let first = group.variables[0];
            let is_watched = match group.property {
                Property::Distinct => slots.len() > 1 || !shape.is_plain_array(repeat),
                // A forest with enough edges is connected.
                Property::Connected => !shape.is(first, Property::Forest),
                property => property.is_of_a_graph() || property.is_of_parents(),
            };
            if is_watched {
                let tracker = Tracker::new(group, &self.domains.spans, count);
                watched.push(Watched { group, slots, tracker, is_edge: false, tried: 0 });
            }
        }
        if let Some(at) = watched.iter().position(|own| own.group.property.is_of_a_graph()) {
            let graph = watched[at].group;
            watched.iter_mut().for_each(|own| own.is_edge = own.group.variables == graph.variables);
            let rows = wishes.to_mut().chunks_mut(width);
            for (ends, row) in self.edges(graph, count).into_iter().zip(rows) {
                self.put_edge(&watched[at], ends, row);
            }
        }
        watched
    }
}
