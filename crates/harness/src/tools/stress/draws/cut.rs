//! The edit that makes grids small: lower a size, and delete the draws that it counted.
//!
//! Lowering a size alone shifts every later cell, which breaks up the pattern that a bug needs.
//! How many draws one unit of a size stands for is learned by replaying with it one lower.

use std::ops::Range;

use anyhow::Result;

use super::shrink::Shrinker;

/// How many other draws, such as the second side, may come between a size and its items.
const HEADER: usize = 4;

/// How the items that a size counts lie among the draws.
#[derive(Clone, Copy)]
enum Shape {
    /// From `start`, `groups` times over, a run of `width` draws for each item. Rows are one
    /// group of wide items; columns are narrow items, in a group for each row.
    Regular { start: usize, groups: usize, width: usize },
    /// One item after another, each as long as it likes.
    Irregular,
}

impl Shrinker<'_> {
    /// Cuts items from both ends of everything that has a size; if `thorough`, from inside too.
    pub(super) fn cut_sizes(&mut self, thorough: bool) -> Result<()> {
        let mut from = 0;
        while let Some(size) = self.likely_sizes().into_iter().find(|&index| index >= from) {
            from = size + 1;
            let shapes = self.shapes(size)?;
            let mut chunk = self.offset(size) as usize;
            while chunk > 0 && !shapes.is_empty() {
                if !self.cut_somewhere(size, &shapes, chunk, thorough)? {
                    chunk /= 2;
                }
                chunk = chunk.min(self.offset(size) as usize);
            }
        }
        Ok(())
    }

    fn cut_somewhere(
        &mut self,
        size: usize,
        shapes: &[Shape],
        chunk: usize,
        thorough: bool,
    ) -> Result<bool> {
        let Some(count) = self.count(size).filter(|&count| count >= chunk) else {
            return Ok(false);
        };
        let inside = (chunk..count - chunk).step_by(chunk).take(if thorough { 64 } else { 0 });
        for first in [count - chunk, 0].into_iter().chain(inside) {
            for &shape in shapes {
                if self.cut(size, count, shape, first..first + chunk)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn cut(
        &mut self,
        size: usize,
        count: usize,
        shape: Shape,
        items: Range<usize>,
    ) -> Result<bool> {
        let runs: Vec<Range<usize>> = match shape {
            Shape::Regular { start, groups, width } => {
                let run = |group: usize| {
                    start + (group * count + items.start) * width
                        ..start + (group * count + items.end) * width
                };
                (0..groups).map(run).collect()
            }
            Shape::Irregular if items.end == count => Vec::new(),
            Shape::Irregular => {
                match (self.end_of_items(size, items.start)?, self.end_of_items(size, items.end)?) {
                    (Some(start), Some(end)) => Vec::from_iter(Some(start..end)),
                    _ => return Ok(false),
                }
            }
        };
        self.attempt(|offsets| {
            offsets[size] -= items.len() as u64;
            for run in runs.into_iter().rev() {
                let end = run.end.min(offsets.len());
                offsets.drain(run.start.min(end)..end);
            }
        })
    }

    /// None at all, if this draw is no size.
    fn shapes(&mut self, size: usize) -> Result<Vec<Shape>> {
        let Some(count) = self.count(size) else { return Ok(Vec::new()) };
        let mut units = Vec::new();
        for header in (0..HEADER).rev() {
            // Draws past the end of a replay are zero, so nothing further on blurs the difference.
            let mut offsets = self.best.offsets();
            offsets.truncate(size + 1 + header);
            let whole = self.draws_used(&offsets)?;
            offsets[size] -= 1;
            let unit = whole
                .zip(self.draws_used(&offsets)?)
                .and_then(|(whole, less)| whole.checked_sub(less));
            if unit.is_some_and(|unit| unit > 0 && units.contains(&unit)) {
                units = Vec::from_iter(unit);
                break;
            }
            units.extend(unit.filter(|&unit| unit > 0));
        }
        let mut shapes = Vec::from_iter((!units.is_empty()).then_some(Shape::Irregular));
        for unit in units {
            let widths =
                [1, 2].into_iter().filter(|&width| width < unit && unit % width == 0).chain([unit]);
            shapes.extend(
                widths.filter_map(|width| self.regular_shape(size, count, unit / width, width)),
            );
        }
        Ok(shapes)
    }

    /// The shape starts where the ranges of the draws begin to repeat as it would have them.
    fn regular_shape(
        &self,
        size: usize,
        count: usize,
        groups: usize,
        width: usize,
    ) -> Option<Shape> {
        let repeats = |&start: &usize| {
            let body =
                self.best.draws.get(start..start + groups * count * width).unwrap_or_default();
            !body.is_empty() && body.iter().zip(&body[width..]).all(|(a, b)| a.range() == b.range())
        };
        (size + 1..=size + 1 + HEADER).find(repeats).map(|start| Shape::Regular {
            start,
            groups,
            width,
        })
    }

    fn end_of_items(&mut self, size: usize, items: usize) -> Result<Option<usize>> {
        let mut offsets = self.best.offsets();
        match u64::try_from(items as i128 - self.best.draws[size].low) {
            Ok(offset) => offsets[size] = offset,
            Err(_) => return Ok((items == 0).then_some(size + 1)),
        }
        self.draws_used(&offsets)
    }

    fn draws_used(&mut self, offsets: &[u64]) -> Result<Option<usize>> {
        Ok(self.oracle.replay(offsets)?.map(|sample| sample.draws.len()))
    }

    /// The draw's value, if there are enough draws for it to count some of them.
    fn count(&self, size: usize) -> Option<usize> {
        let draw = self.best.draws.get(size).filter(|draw| draw.low >= 0)?;
        usize::try_from(draw.low.saturating_add(draw.offset.into()))
            .ok()
            .filter(|&count| count <= self.best.draws.len())
    }
}
