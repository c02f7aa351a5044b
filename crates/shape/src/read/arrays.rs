//! Reading a long array of plain numbers in one go.

use super::Reader;
use crate::groups::Tracker;
use crate::{Loop, Node, Span, number};

impl Reader<'_> {
    /// Bounds that hold of the least and the greatest element hold of all. On any doubt it takes
    /// nothing, and reading the elements one by one then says what is wrong.
    pub(super) fn plain_array(&mut self, repeat: &Loop, count: i128) -> Option<Vec<Node>> {
        let (shape, id) = (self.shape, repeat.index + 1);
        let element =
            shape.variables.get(id).filter(|_| count > 8 && shape.is_plain_array(repeat))?;
        self.reach.is_none().then_some(())?;
        let (mut tokens, mut nodes, mut extent) = (self.tokens.clone(), Vec::new(), Span::EMPTY);
        let mut trackers = Vec::from_iter(element.groups.iter().map(|&group| {
            Tracker::new(&shape.groups[group], &self.spans, tokens.bytes_left().min(count as usize))
        }));
        element.groups.iter().all(|group| repeat.groups.contains(group)).then_some(())?;
        for _ in 0..count {
            let value = number::parse(tokens.take(false)?, element.decimals)?;
            (extent.low, extent.high) = (extent.low.min(value), extent.high.max(value));
            for tracker in &mut trackers {
                let row = [&Node::Number(value)];
                tracker.objection(&row, 0).is_none().then(|| tracker.add(&row))?;
            }
            if self.keeps_nodes {
                nodes.push(Node::Number(value));
            }
        }
        let mut spans = self.spans.clone();
        for end in [extent.low, extent.high] {
            spans[id] = Span::of(end);
            let mut conditions = shape.conditions_of(id);
            conditions.all(|own| own.for_each.is_none() && own.is_possible(&spans)).then_some(())?;
        }
        self.tokens = tokens;
        Some(nodes)
    }
}
