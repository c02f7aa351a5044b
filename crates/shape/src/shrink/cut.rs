//! Lowering a size together with all that it counts: the elements of arrays, a column of a grid,
//! the vertices of a graph. What pointed at the items that stay is renumbered.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::groups::{Group, Property};
use crate::{Id, Item, Loop, Node, Part, Shape};

/// Of a size that comes up many times, only the first few are cut.
const MOST_INSTANCES: usize = 24;
const LONGEST: i128 = 1 << 24;

/// One value of a size.
#[derive(Clone, Copy)]
pub struct Dimension {
    variable: Id,
    /// How often the variable came up before.
    instance: usize,
    pub length: usize,
}

/// What becomes of a value that pointed at an item which is cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Orphans {
    /// Its row goes too.
    Drop,
    /// It points at a neighbour.
    Merge,
    /// As `Merge`, and the weight of an edge that vanishes goes to the vertex's other edges.
    Absorb,
}

/// One cut, in the block that holds its size.
struct Cut<'a> {
    shape: &'a Shape,
    size: Id,
    keeps: Vec<bool>,
    /// For each item, the new position of itself or of the neighbour that stands in for it.
    targets: Vec<usize>,
    orphans: Orphans,
}

impl Dimension {
    pub fn is(&self, other: &Dimension) -> bool {
        (self.variable, self.instance) == (other.variable, other.instance)
    }
}

impl Shape {
    pub(super) fn dimensions(&self, nodes: &[Node]) -> Vec<Dimension> {
        let is_dimension = Vec::from_iter((0..self.variables.len()).map(|id| {
            self.variables[id].traits.is_size || self.pointers_into(id).next().is_some()
        }));
        let (mut dimensions, mut seen) = (Vec::new(), vec![0; self.variables.len()]);
        self.visit_numbers(nodes, &mut |variable, length| {
            let least = self.variables[variable].widest().low;
            if is_dimension[variable]
                && seen[variable] < MOST_INSTANCES
                && length > least.max(0)
                && length <= LONGEST
            {
                dimensions.push(Dimension {
                    variable,
                    instance: seen[variable],
                    length: length as usize,
                });
            }
            seen[variable] += 1;
        });
        dimensions
    }

    /// Whether it counts the last thing in the input, and that is lines.
    pub(super) fn counts_tests(&self, dimension: &Dimension) -> bool {
        let last = self.layout().last().and_then(|item| {
            if let Part::Repeat(id) = item.part { Some(&self.loops[id]) } else { None }
        });
        last.is_some_and(|repeat| {
            !repeat.is_array && repeat.count.as_variable() == Some(dimension.variable)
        })
    }

    /// The ways of cutting it that may differ.
    pub(super) fn ways_to_cut(
        &self,
        dimension: &Dimension,
        is_one_item: bool,
    ) -> &'static [Orphans] {
        let is_weighted = |group: &Group| {
            group.property.is_of_a_graph()
                && self.points_into(group.variables[0], dimension.variable)
                && self.loops[group.over].body.len() > 2
        };
        match self.is_indexed(dimension) {
            true if is_one_item && self.groups.iter().any(is_weighted) => {
                &[Orphans::Drop, Orphans::Merge, Orphans::Absorb]
            }
            true => &[Orphans::Drop, Orphans::Merge],
            false => &[Orphans::Drop],
        }
    }

    fn is_indexed(&self, dimension: &Dimension) -> bool {
        self.pointers_into(dimension.variable).next().is_some()
    }

    fn pointers_into(&self, size: Id) -> impl Iterator<Item = Id> {
        (0..self.variables.len()).filter(move |&id| {
            self.points_into(id, size) && self.variables[id].scope != self.variables[size].scope
        })
    }

    fn points_into(&self, id: Id, size: Id) -> bool {
        let variable = &self.variables[id];
        variable.traits.indexes == Some(size) && !variable.traits.is_size && variable.decimals == 0
    }

    /// Cuts every size down to `length` items, from `at` (0 to 1) of the way along.
    pub(super) fn keep_a_piece(&self, nodes: &mut [Node], length: usize, at: f64) {
        for is_indexed in [false, true] {
            let mut index = 0;
            while let Some(dimension) = self.dimensions(nodes).get(index) {
                index += 1;
                if dimension.length <= length || self.is_indexed(dimension) != is_indexed {
                    continue;
                }
                let first = ((dimension.length - length) as f64 * at) as usize;
                // What the few rows that are left point at is worth keeping too.
                let (pointers, mut used) =
                    (Vec::from_iter(self.pointers_into(dimension.variable)), FxHashSet::default());
                self.visit_numbers(nodes, &mut |id, value| {
                    if used.len() <= 2 * length && pointers.contains(&id) {
                        used.insert((value - self.first_position(id)) as usize);
                    }
                });
                let is_few = used.len() <= 2 * length;
                self.cut(nodes, dimension, Orphans::Merge, &|item| {
                    (first..first + length).contains(&item) || is_few && used.contains(&item)
                });
            }
        }
    }

    fn first_position(&self, pointer: Id) -> i128 {
        let (own, size) =
            (self.variables[pointer].widest(), self.variables[pointer].traits.indexes);
        let reaches_the_size =
            size.is_some_and(|size| own.high >= self.variables[size].widest().high);
        i128::from(own.low > 0 || reaches_the_size)
    }

    pub(super) fn cut(
        &self,
        nodes: &mut [Node],
        dimension: &Dimension,
        orphans: Orphans,
        keeps: &dyn Fn(usize) -> bool,
    ) {
        let keeps = Vec::from_iter((0..dimension.length).map(keeps));
        let count = |kept: &mut usize, &keeps: &bool| {
            *kept += usize::from(keeps);
            Some(kept.saturating_sub(1))
        };
        let targets = keeps.iter().scan(0, count).collect();
        let mut cut = Cut { shape: self, size: dimension.variable, keeps, targets, orphans };
        cut.find(self.layout(), nodes, &mut { dimension.instance });
    }
}

impl Cut<'_> {
    /// Applies the cut to the block in which the size comes up after `skipped` others.
    fn find(&mut self, items: &[Item], nodes: &mut [Node], skipped: &mut usize) -> bool {
        let shape = self.shape;
        let is_here = items.iter().any(|item| self.is_size(item));
        nodes.chunks_mut(items.len()).any(|block| match is_here {
            true if *skipped == 0 => {
                self.apply(items, block);
                true
            }
            true => {
                *skipped -= 1;
                false
            }
            false => items.iter().zip(block).any(|(item, node)| match (&item.part, node) {
                (Part::Repeat(id), Node::List(nodes)) => {
                    self.find(&shape.loops[*id].body, nodes, skipped)
                }
                (Part::Choice(_, lines), Node::Choice(taken, nodes)) => {
                    self.find(&lines[*taken as usize], nodes, skipped)
                }
                _ => false,
            }),
        })
    }

    fn is_size(&self, item: &Item) -> bool {
        match item.part {
            Part::Value(id) => id == self.size,
            Part::Repeat(id) => self.shape.loops[id].counter() == Some(self.size),
            _ => false,
        }
    }

    fn apply(&mut self, items: &[Item], block: &mut [Node]) {
        let shape = self.shape;
        let mut counts = vec![(self.size, self.keeps.iter().filter(|&&keeps| keeps).count())];
        let mut edge_lists = Vec::new();
        for (item, node) in items.iter().zip(&mut *block) {
            let (&Part::Repeat(id), Node::List(rows)) = (&item.part, node) else { continue };
            let repeat = &shape.loops[id];
            let is_its_own = repeat.count.variables().contains(&self.size);
            let graph = repeat.groups.iter().map(|&group| &shape.groups[group]).find(|group| {
                group.property.is_of_a_graph() && shape.points_into(group.variables[0], self.size)
            });
            match graph {
                Some(graph) if is_its_own || self.orphans != Orphans::Drop => {
                    self.contract(repeat, &graph.variables, rows);
                    edge_lists.push(id);
                }
                _ if !is_its_own && self.orphans == Orphans::Drop => {
                    let is_whole = |row: &mut [Node]| {
                        shape.values_mut(&repeat.body, row).iter().all(|(id, node)| {
                            self.position(*id, node).is_none_or(|item| self.keeps[item])
                        })
                    };
                    retain_rows(rows, repeat.body.len(), is_whole);
                }
                _ => continue,
            }
            let count = repeat.count.as_variable().filter(|_| !is_its_own);
            counts.extend(count.map(|count| (count, rows.len() / repeat.body.len())));
        }
        self.shorten(items, block, &edge_lists);
        self.renumber(items, block, &counts);
    }

    /// Gives the sizes their new `counts`, and the pointers their new targets.
    fn renumber(&self, items: &[Item], block: &mut [Node], counts: &[(Id, usize)]) {
        let shape = self.shape;
        for (id, node) in shape.values_mut(items, block) {
            if let Some(&(_, count)) =
                counts.iter().find(|(counted, _)| *counted == id && matches!(node, Node::Number(_)))
            {
                *node = Node::Number(count as i128);
            } else if let Some(item) = self.position(id, node).filter(|_| {
                self.orphans != Orphans::Drop
                    || shape.variables[id].scope != shape.variables[self.size].scope
            }) {
                *node = Node::Number(self.targets[item] as i128 + shape.first_position(id));
            }
        }
    }

    /// The item that a value points at.
    fn position(&self, id: Id, node: &Node) -> Option<usize> {
        let position = self
            .shape
            .points_into(id, self.size)
            .then(|| node.number() - self.shape.first_position(id));
        usize::try_from(position?).ok().filter(|&item| item < self.keeps.len())
    }

    /// Merges each vertex that goes into the nearest that stays, so that what was connected still is.
    fn contract(&mut self, repeat: &Loop, ends: &[Id], rows: &mut Vec<Node>) {
        let edge = |cut: &Cut, row: &[Node]| {
            let end = |index: usize| cut.position(ends[index], &row[repeat.slot_of(ends[index])?]);
            end(0).zip(end(1))
        };
        let mut neighbours = vec![Vec::new(); self.keeps.len()];
        for (a, b) in rows.chunks(repeat.body.len()).filter_map(|row| edge(self, row)) {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let mut is_reached = self.keeps.clone();
        let mut front: VecDeque<usize> =
            (0..self.keeps.len()).filter(|&vertex| self.keeps[vertex]).collect();
        while let Some(vertex) = front.pop_front() {
            for &next in &neighbours[vertex] {
                if !std::mem::replace(&mut is_reached[next], true) {
                    self.targets[next] = self.targets[vertex];
                    front.push_back(next);
                }
            }
        }
        if self.orphans == Orphans::Absorb {
            self.absorb_weight(rows, repeat.body.len(), edge);
        }
        let is_simple = self.shape.is(ends[0], Property::Simple);
        let mut seen = FxHashSet::default();
        retain_rows(rows, repeat.body.len(), |row| {
            let merged = edge(self, row).map(|(a, b)| (self.targets[a], self.targets[b]));
            merged.is_none_or(|(a, b)| a != b && (seen.insert((a.min(b), a.max(b))) || !is_simple))
        });
    }

    /// A weight is the last value of its row.
    fn absorb_weight(
        &self,
        rows: &mut [Node],
        width: usize,
        edge: impl Fn(&Self, &[Node]) -> Option<(usize, usize)>,
    ) {
        let touched =
            |row: &[Node]| edge(self, row).filter(|&(a, b)| !self.keeps[a] || !self.keeps[b]);
        let vanishes =
            |row: &&[Node]| touched(row).is_some_and(|(a, b)| self.targets[a] == self.targets[b]);
        let vanishing = rows.chunks(width).find(vanishes).filter(|_| width > 2);
        let weight = vanishing.map_or(0, |row| row[width - 1].number());
        for row in rows.chunks_mut(width).filter(|row| weight != 0 && touched(row).is_some()) {
            row[width - 1] = Node::Number(row[width - 1].number() + weight);
        }
    }

    /// Takes the items out of every loop and word that the size counts.
    fn shorten(&self, items: &[Item], nodes: &mut [Node], spared: &[Id]) {
        for (item, node) in items.iter().cycle().zip(nodes) {
            match (&item.part, node) {
                (&Part::Value(id), Node::Word(word))
                    if id == self.size
                        || self.shape.variables[id].traits.length_from.contains(&self.size) =>
                {
                    let mut keeps = self.keeps_among(word.len());
                    word.retain(|_| keeps());
                }
                (&Part::Repeat(id), Node::List(rows)) => {
                    let repeat = &self.shape.loops[id];
                    if repeat.count.variables().contains(&self.size) && !spared.contains(&id) {
                        let mut keeps = self.keeps_among(rows.len() / repeat.body.len());
                        retain_rows(rows, repeat.body.len(), |_| keeps());
                    }
                    self.shorten(&repeat.body, rows, spared);
                }
                (Part::Choice(_, lines), Node::Choice(taken, nodes)) => {
                    self.shorten(&lines[*taken as usize], nodes, spared)
                }
                _ => {}
            }
        }
    }

    /// Says of each of `count` things in turn whether it stays. Of N-1, the first belongs to the
    /// second item; of 2N, two belong to each.
    fn keeps_among(&self, count: usize) -> impl FnMut() -> bool {
        let (length, mut next) = (self.keeps.len(), 0..);
        move || {
            let index = next.next().unwrap_or_default();
            let item = if count.is_multiple_of(length) {
                index / (count / length)
            } else {
                index + usize::from(count + 1 == length)
            };
            self.keeps.get(item).is_none_or(|&keeps| keeps)
        }
    }
}

fn retain_rows(rows: &mut Vec<Node>, width: usize, keeps: impl FnMut(&mut [Node]) -> bool) {
    let (kept, mut index) = (Vec::from_iter(rows.chunks_mut(width).map(keeps)), 0..);
    rows.retain(|_| kept[index.next().unwrap_or_default() / width]);
}
