//! Wishes for a whole column at once: sorted or distinct values, and the edges of a graph.

use judge_common::Sorting;

use super::{Builder, Links, TreeKind};
use crate::groups::{Group, Property};
use crate::{Id, Node, Span};

impl Builder<'_> {
    /// A tree on as many vertices as there are edges for, and then any other edges.
    pub(super) fn edges(&mut self, group: &Group, count: usize) -> Vec<[i128; 2]> {
        let (Some(dice), Some([first, last])) =
            (self.dice.as_mut().filter(|dice| !dice.is_varying), &group.vertices)
        else {
            return Vec::new();
        };
        let (first, last) =
            (first.span(&self.domains.spans).low, last.span(&self.domains.spans).high);
        let is_tree_like = |own| matches!(own, Property::Connected | Property::Forest);
        let needs_a_tree = self.shape.properties_of(group.variables[0]).any(is_tree_like);
        let links = dice.aim.as_ref().map_or(Links::Anywhere, |aim| aim.links);
        let has_a_tree = match links {
            Links::Anywhere => needs_a_tree || dice.aim.is_some() || dice.chance(0.5),
            _ => needs_a_tree,
        };
        if let Some(aim) = dice.aim.as_mut().filter(|_| !matches!(links, Links::Anywhere)) {
            aim.tree = Some(TreeKind::Path);
        }
        let spanned = if has_a_tree { (last - first).clamp(0, count as i128) + 1 } else { 0 };
        let tree = dice.undirected_tree(spanned as usize).into_iter();
        let others = links.pairs((last - first + 1).clamp(0, 1 << 30) as usize);
        let all = tree.chain(others.filter(|(a, b)| !has_a_tree || a + 1 < *b)).take(count);
        let mut edges = Vec::from_iter(all.map(|(a, b)| [first + a as i128, first + b as i128]));
        edges.resize_with(count, || [0; 2].map(|_| dice.rng.i128(first..=last.max(first))));
        if dice.chance(0.7) {
            dice.rng.shuffle(&mut edges);
        }
        edges
    }

    /// Fills a parent array with a tree.
    fn fill_with_parents(
        &mut self,
        id: Id,
        first: i128,
        has_one_root: bool,
        cells: Vec<&mut Node>,
    ) {
        let Some(dice) = &mut self.dice else { return };
        // Where several may point below the first vertex, the root is there.
        let skipped = usize::from(!has_one_root);
        let mut parents = vec![self.domains.spans[id].low; cells.len()];
        for (parent, child) in dice.tree(cells.len() + skipped, !has_one_root) {
            if let Some(parent) = parent.checked_sub(skipped) {
                parents[child - skipped] = first + parent as i128;
            }
        }
        for (cell, parent) in
            cells.into_iter().zip(parents).filter(|(cell, _)| **cell == Node::Free)
        {
            *cell = Node::Number(parent);
        }
    }

    /// Sorts a column, or moves its equal numbers apart and keeps their order.
    pub(super) fn arrange(&mut self, group: &Group, mut cells: Vec<&mut Node>) {
        let (id, count) = (group.variables[0], cells.len());
        if let Property::Parents { first, has_one_root } = group.property {
            return self.fill_with_parents(id, first, has_one_root, cells);
        }
        let (variable, whole) = (&self.shape.variables[id], self.domains.spans[id]);
        let span = self.span_within_sides(id, whole);
        let (start, sums) = (self.domains.spans.clone(), self.sums.clone());
        for (index, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| ***cell == Node::Free)
        {
            self.here_mut().position = (index, count);
            **cell = match (variable.spelling(), group.property) {
                (None, _) => Node::Number(self.draw(id, span)),
                (Some(_), Property::Distinct) => continue,
                (Some(_), _) => self.value(id, &Node::Free).unwrap_or_default(),
            };
            self.domains.spans[id] = whole;
        }
        (self.domains.spans, self.sums) = (start, sums);
        let mut order = Vec::from_iter(0..count);
        if let Some(dice) = &mut self.dice
            && dice.chance(0.7)
        {
            dice.rng.shuffle(&mut order);
        }
        match variable.spelling {
            Some(_) => order.order_by(|&a, &b| cells[a].cmp(&cells[b])),
            None => order.sort_by_cached_key(|&index| cells[index].number()),
        }
        let mut values = Vec::from_iter(order.iter().map(|&index| std::mem::take(cells[index])));
        if variable.spelling.is_none() {
            let may_repeat = matches!(group.property, Property::Ordered { strictly: false, .. });
            let is_taken = |value| self.sides.iter().any(|sides| sides.other_has(id, value));
            spread(&mut values, span, variable.traits.step, may_repeat, is_taken);
        }
        if let Property::Ordered { descends, .. } = group.property {
            order.order_by_key(|&index| if descends { count - index } else { index });
        }
        order.into_iter().zip(values).for_each(|(index, value)| *cells[index] = value);
    }
}

/// Moves sorted numbers up, and then down from the top of the span, until none is taken or repeats.
fn spread(
    values: &mut [Node],
    span: Span,
    (step, remainder): (i128, i128),
    may_repeat: bool,
    is_taken: impl Fn(i128) -> bool,
) {
    let align = |value: i128| value - (value - remainder).rem_euclid(step);
    let free = |mut value: i128, step: i128| {
        while is_taken(value) {
            value += step;
        }
        value
    };
    let gap = if may_repeat { 0 } else { step };
    let mut least = align(span.low.saturating_add(step - 1));
    for value in values.iter_mut() {
        *value = Node::Number(free(align(value.number()).max(least), step));
        least = value.number() + gap;
    }
    let mut most = align(span.high);
    for value in values.iter_mut().rev() {
        *value = Node::Number(free(value.number().min(most), -step));
        most = value.number() - gap;
    }
}
