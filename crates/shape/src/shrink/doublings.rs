//! Parts of an input, each twice as large as the last, to show how a solution's work grows.

use crate::{Input, Node, Shape};

const LEAST_SIZE: i128 = 4;

impl Shape {
    /// Each comes with the name and the value of its size. That is the input's longest list or word, or
    /// else its largest number.
    pub fn doublings<'a>(
        &'a self,
        input: &'a Input,
    ) -> impl Iterator<Item = (String, i128, Input)> {
        let extents = self.extents(&input.nodes);
        let largest = |are_sizes: bool| {
            let ids = (0..extents.len()).filter(|&id| {
                self.variables[id].traits.is_size == are_sizes && !extents[id].is_empty()
            });
            ids.max_by_key(|&id| (extents[id].high, std::cmp::Reverse(id)))
                .filter(|&id| extents[id].high >= 4 * LEAST_SIZE)
        };
        let chosen = largest(true).or_else(|| largest(false)).map(|id| (id, extents[id].high));
        chosen.into_iter().flat_map(move |(id, whole)| {
            let sizes =
                (1..=(whole / LEAST_SIZE).ilog2()).rev().map(move |halvings| whole >> halvings);
            sizes.filter_map(move |size| {
                let mut nodes = input.nodes.clone();
                match self.variables[id].traits.is_size {
                    true => self.keep_a_piece(&mut nodes, size as usize, 0.0),
                    false => self
                        .values_of(id, self.layout(), &mut nodes)
                        .into_iter()
                        .for_each(|node| *node = Node::Number(node.number().min(size))),
                }
                let part = self.fit(&nodes)?;
                Some((self.variables[id].term(), self.extents(&part.nodes)[id].high, part))
            })
        })
    }
}
