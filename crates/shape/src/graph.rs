//! The tree or the graph that a small input holds, for drawing.

use super::groups::Property;
use super::{Input, Node, Part, Shape};

/// A larger one cannot be taken in at a glance.
const MOST_VERTICES: i128 = 20;
const MOST_EDGES: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub vertices: Vec<i128>,
    /// The places of each edge's ends among the vertices, and the other values of its line.
    pub edges: Vec<([usize; 2], String)>,
    /// A tree has one.
    pub root: Option<usize>,
    pub is_directed: bool,
}

impl Shape {
    /// `None` unless the input has exactly one, which is small and has an edge.
    pub fn graph(&self, input: &Input) -> Option<Graph> {
        let group = self.groups.iter().find(|group| group.property.has_vertices())?;
        let (repeat, mut lists) = (&self.loops[group.over], Vec::new());
        self.visit(self.layout(), &input.nodes, &mut |part, node| match (part, node) {
            (Part::Repeat(id), Node::List(rows)) if *id == group.over => lists.push(rows),
            _ => {}
        });
        let [rows] = lists[..] else { return None };
        let slots =
            group.variables.iter().map(|&id| repeat.slot_of(id)).collect::<Option<Vec<_>>>()?;
        let rows = rows.chunks(repeat.body.len());
        let label = |row: &[Node]| {
            let others =
                repeat.body.iter().zip(row).enumerate().filter(|(slot, _)| !slots.contains(slot));
            let texts = others.map(|(_, (item, node))| {
                let mut text = String::new();
                self.write(std::slice::from_ref(item), std::slice::from_ref(node), &mut text);
                text.trim().to_string()
            });
            Vec::from_iter(texts).join(" ")
        };
        let (edges, first, last): (Vec<_>, _, _) = match (group.property, &group.vertices) {
            (Property::Parents { first, .. }, _) => {
                let edge =
                    |(row, child): (&[Node], i128)| ([row[slots[0]].number(), child], label(row));
                let last = first - 1 + rows.len() as i128;
                let all = rows.zip(first..).map(edge);
                // A parent below the first vertex is a vertex too, unless it only marks the root.
                let is_a_mark =
                    matches!(group.property, Property::Parents { has_one_root: true, .. });
                let lowest = first - i128::from(!is_a_mark);
                (all.filter(|([parent, _], _)| *parent >= lowest).collect(), lowest, last)
            }
            (_, Some(ends)) => {
                let [first, last] =
                    ends.each_ref().map(|end| end.span(&self.extents(&input.nodes)).single());
                (
                    rows.map(|row| ([0, 1].map(|end| row[slots[end]].number()), label(row)))
                        .collect(),
                    first?,
                    last?,
                )
            }
            _ => return None,
        };
        if last - first >= MOST_VERTICES || !(1..=MOST_EDGES).contains(&edges.len()) {
            return None;
        }
        let edges = Vec::from_iter(
            edges.into_iter().map(|(ends, label)| (ends.map(|end| (end - first) as usize), label)),
        );
        let has = |property| self.is(group.variables[0], property);
        let is_a_tree = (has(Property::Forest) || group.property.is_of_parents())
            && edges.len() as i128 == last - first;
        let has_no_parent = |vertex: &usize| {
            !group.property.is_of_parents() || edges.iter().all(|(ends, _)| ends[1] != *vertex)
        };
        let root = (0..=edges.len()).find(has_no_parent).filter(|_| is_a_tree);
        Some(Graph {
            vertices: (first..=last).collect(),
            edges,
            root,
            is_directed: has(Property::Acyclic),
        })
    }
}
