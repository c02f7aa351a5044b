//! Constraints on all the rounds of a loop together: order, distinctness and graphs.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::expr::Expr;
use super::{Id, Node, Span};

pub struct Group {
    pub rule: Id,
    pub variables: Vec<Id>,
    /// The loop over one whole run of which it holds.
    pub over: Id,
    pub property: Property,
    /// A graph's first and last vertex.
    pub vertices: Option<[Expr; 2]>,
}

/// A tree is a forest that is connected.
#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Distinct,
    Ordered {
        descends: bool,
        strictly: bool,
    },
    Simple,
    Connected,
    Forest,
    /// As directed edges.
    Acyclic,
    /// Each value is the parent of a vertex, from `first` on. A lower value ends the way up.
    Parents {
        first: i128,
        has_one_root: bool,
    },
}

/// Follows one run of a group's loop. A row is the values of its variables in one round.
pub(super) struct Tracker {
    property: Property,
    seen: FxHashSet<u128>,
    previous: Option<Node>,
    /// Union-find, with a place for each of the first vertices and then for any other that comes up.
    /// A leader holds the size of its component, negated.
    leaders: Vec<i32>,
    numbered: usize,
    other_places: FxHashMap<i128, usize>,
    joins: i128,
    rows: i128,
    vertices: Span,
    edges: Vec<(i128, i128)>,
}

impl Property {
    pub fn is_of_a_graph(self) -> bool {
        !matches!(self, Property::Distinct | Property::Ordered { .. } | Property::Parents { .. })
    }

    pub fn has_vertices(self) -> bool {
        self.is_of_a_graph() || self.is_of_parents()
    }

    pub fn is_of_parents(self) -> bool {
        matches!(self, Property::Parents { .. })
    }
}

impl Tracker {
    /// `rounds` need only be about right, unless they are a parent array's.
    pub fn new(group: &Group, spans: &[Span], rounds: usize) -> Tracker {
        let numbered = match group.property {
            Property::Connected | Property::Forest | Property::Parents { .. } => rounds + 1,
            _ => 0,
        };
        let vertices = match (&group.vertices, group.property) {
            (Some([first, last]), _) => {
                Span { low: first.span(spans).low, high: last.span(spans).high }
            }
            (_, Property::Parents { first, .. }) => {
                Span { low: first - 1, high: first - 1 + rounds as i128 }
            }
            _ => Span::of(0),
        };
        let is_of_rows = matches!(group.property, Property::Distinct | Property::Simple);
        let capacity = if is_of_rows { rounds } else { 0 };
        Tracker {
            property: group.property,
            seen: FxHashSet::with_capacity_and_hasher(capacity, FxBuildHasher),
            previous: None,
            leaders: vec![-1; numbered],
            numbered,
            other_places: FxHashMap::default(),
            joins: 0,
            rows: 0,
            vertices,
            edges: Vec::new(),
        }
    }

    /// Why the row cannot come next. A graph must still be able to connect in `rounds_left` more.
    pub fn objection(&mut self, row: &[&Node], rounds_left: usize) -> Option<&'static str> {
        let (from, to) = self.key(row);
        match self.property {
            Property::Distinct => self.seen.contains(&pack(from, to)).then_some("came before"),
            Property::Ordered { descends, strictly } => {
                let order = self.previous.as_ref()?.cmp(row[0]);
                let order = if descends { order.reverse() } else { order };
                (order.is_gt() || strictly && order.is_eq()).then_some("is out of order")
            }
            Property::Simple | Property::Acyclic | Property::Forest if from == to => {
                Some("is a loop")
            }
            Property::Simple => {
                self.seen.contains(&pack(from, to)).then_some("is an edge that came before")
            }
            Property::Parents { .. } if to > self.vertices.high => Some("is no vertex"),
            Property::Parents { has_one_root: true, .. } if to == self.vertices.low => {
                (self.leaders[0] != -1).then_some("is a second root")
            }
            Property::Forest | Property::Parents { .. } => {
                (self.leader(from) == self.leader(to)).then_some("closes a cycle")
            }
            Property::Connected if self.components() > rounds_left as i128 + 1 => {
                (self.leader(from) == self.leader(to)).then_some("joins nothing")
            }
            Property::Connected | Property::Acyclic => None,
        }
    }

    pub fn add(&mut self, row: &[&Node]) {
        let (from, to) = self.key(row);
        self.rows += 1;
        match self.property {
            Property::Distinct | Property::Simple => drop(self.seen.insert(pack(from, to))),
            Property::Ordered { .. } => self.previous = Some(row[0].clone()),
            Property::Acyclic => self.edges.push((from, to)),
            Property::Connected | Property::Forest | Property::Parents { .. } => {
                let (from, to) = (self.leader(from), self.leader(to));
                if from != to {
                    let (larger, smaller) =
                        if self.leaders[from] < self.leaders[to] { (from, to) } else { (to, from) };
                    self.leaders[larger] +=
                        std::mem::replace(&mut self.leaders[smaller], larger as i32);
                    self.joins += 1;
                }
            }
        }
    }

    /// What is wrong once the loop is over.
    pub fn last_objection(&mut self) -> Option<String> {
        match self.property {
            Property::Connected if self.components() > 1 => {
                let Span { low, high } = self.vertices;
                let apart = (low..=high).find(|&vertex| self.leader(vertex) != self.leader(low))?;
                Some(format!("no path leads from {low} to {apart}"))
            }
            Property::Acyclic => {
                has_cycle(&mut self.edges).then(|| "the edges form a cycle".into())
            }
            _ => None,
        }
    }

    fn components(&self) -> i128 {
        self.vertices.high.saturating_sub(self.vertices.low).saturating_add(1) - self.joins
    }

    fn leader(&mut self, vertex: i128) -> usize {
        let mut place = usize::try_from(vertex.saturating_sub(self.vertices.low))
            .ok()
            .filter(|&place| place < self.numbered)
            .unwrap_or_else(|| {
                *self.other_places.entry(vertex).or_insert_with(|| {
                    self.leaders.push(-1);
                    self.leaders.len() - 1
                })
            });
        while let parent @ 0.. = self.leaders[place] {
            place = parent as usize;
        }
        place
    }

    fn key(&self, row: &[&Node]) -> (i128, i128) {
        match *row {
            [&Node::Number(parent)] if self.property.is_of_parents() => {
                (self.vertices.low + 1 + self.rows, parent.max(self.vertices.low))
            }
            [&Node::Number(only)] => (only, 0),
            [&Node::Number(a), &Node::Number(b)] if self.property == Property::Simple => {
                (a.min(b), a.max(b))
            }
            [&Node::Number(a), &Node::Number(b)] => (a, b),
            _ => {
                let spell = |node: &&Node| match node {
                    Node::Word(word) => String::from_iter(word),
                    _ => node.number().to_string(),
                };
                (xxh3_128(Vec::from_iter(row.iter().map(spell)).join("\n").as_bytes()) as i128, 0)
            }
        }
    }
}

/// Exact for two numbers of 64 bits, and otherwise a hash.
fn pack(a: i128, b: i128) -> u128 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => (a as u128) << 64 | u128::from(b as u64),
        _ => xxh3_128(&[a.to_le_bytes(), b.to_le_bytes()].concat()),
    }
}

/// Takes away edges from vertices that none leads to, until none is left or none can go.
fn has_cycle(edges: &mut [(i128, i128)]) -> bool {
    edges.sort_unstable();
    let mut entering: FxHashMap<i128, usize> = FxHashMap::default();
    for &(from, to) in edges.iter() {
        entering.entry(from).or_default();
        *entering.entry(to).or_default() += 1;
    }
    let mut free: Vec<i128> =
        entering.iter().filter(|(_, count)| **count == 0).map(|(vertex, _)| *vertex).collect();
    let mut left = edges.len();
    while let Some(vertex) = free.pop() {
        let first = edges.partition_point(|edge| edge.0 < vertex);
        for &(_, to) in edges[first..].iter().take_while(|edge| edge.0 == vertex) {
            let count = entering.entry(to).or_default();
            (*count, left) = (*count - 1, left - 1);
            free.extend((*count == 0).then_some(to));
        }
    }
    left > 0
}
