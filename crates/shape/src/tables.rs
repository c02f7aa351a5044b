//! Constraints on where in a grid a value lies: symmetry, the diagonal, the border and the ends.

use super::{Id, Node, Shape};
use crate::tree::Region;

pub struct Table {
    pub rule: Id,
    pub variable: Id,
    /// The loop over its rows.
    pub over: Id,
    pub feature: Feature,
}

/// A cell is a number, or a word of one letter.
pub enum Feature {
    Symmetric,
    Filled(Region, Node),
}

impl Table {
    /// Makes the rows keep to the rule. Returns the row and the column of the first cell that did not.
    pub(super) fn mend(&self, shape: &Shape, nodes: &mut [Node]) -> Option<(usize, usize)> {
        let letter =
            |cell: &Node| if let Node::Word(word) = cell { word.first().copied() } else { None };
        let width = shape.loops[self.over].body.len();
        let rows = nodes
            .iter_mut()
            .skip(shape.loops[self.over].slot_of(self.variable).unwrap_or(0))
            .step_by(width);
        let (mut words, mut arrays) = (Vec::new(), Vec::new());
        for row in rows {
            match row {
                Node::Word(word) => words.push(&mut word[..]),
                Node::List(array) => arrays.push(&mut array[..]),
                _ => {}
            }
        }
        self.mend_cells(&mut words, letter)
            .or(self.mend_cells(&mut arrays, |cell| Some(cell.clone())))
    }

    fn mend_cells<T: Clone + PartialEq>(
        &self,
        rows: &mut [&mut [T]],
        cell: impl Fn(&Node) -> Option<T>,
    ) -> Option<(usize, usize)> {
        let mut first = None;
        for row in 0..rows.len() {
            if matches!(self.feature, Feature::Symmetric) && rows[row].len() != rows.len() {
                first = first.or(Some((row + 1, rows[row].len().min(rows.len()) + 1)));
            }
            for column in 0..rows[row].len() {
                let at_start = [row == 0, column == 0];
                let at_end = [row + 1 == rows.len(), column + 1 == rows[row].len()];
                let is_in = |region| match region {
                    Region::Diagonal => column == row,
                    Region::Border => at_start.contains(&true) || at_end.contains(&true),
                    Region::Ends => at_start == [true; 2] || at_end == [true; 2],
                };
                let due = match &self.feature {
                    Feature::Symmetric if column < row => rows[column].get(row).cloned(),
                    Feature::Filled(region, value) if is_in(*region) => cell(value),
                    _ => None,
                };
                if let Some(due) = due.filter(|due| *due != rows[row][column]) {
                    rows[row][column] = due;
                    first = first.or(Some((row + 1, column + 1)));
                }
            }
        }
        first
    }
}
