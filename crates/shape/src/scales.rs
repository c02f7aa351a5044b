//! Inputs of rising size, for measuring how time grows.

use judge_common::Sorting;

use super::build::{Aim, Pattern};
use super::{Id, Input, Shape, Span};

/// Larger inputs take longer to make than to solve.
const ROOM: f64 = 4e6;

/// The variables that grow together, each in proportion to its limit.
pub struct Scale {
    /// The one with the highest limit first.
    growing: Vec<Id>,
    pub unit: String,
    pub largest: u64,
}

impl Shape {
    /// Sizes grow, apart from the number of tests. Where there is none, the values do.
    pub fn scale(&self) -> Option<Scale> {
        let varying =
            || (0..self.variables.len()).filter(|&id| self.variables[id].widest().high >= 16);
        let mut growing = Vec::from_iter(
            varying()
                .filter(|&id| self.variables[id].traits.is_size && !self.counts_whole_tests(id)),
        );
        if growing.is_empty() {
            growing.extend(varying().filter(|&id| {
                !self.variables[id].is_hidden
                    && self.variables[id].spelling.is_none()
                    && !self.counts_whole_tests(id)
            }));
        }
        growing.order_by_key(|&id| -self.variables[id].widest().high);
        let first = &self.variables[*growing.first()?];
        Some(Scale {
            unit: first.term(),
            largest: first.widest().high.min(u64::MAX.into()) as u64,
            growing,
        })
    }

    fn counts_whole_tests(&self, id: Id) -> bool {
        (0..self.loops.len()).any(|scope| {
            self.loops[scope].count.as_variable() == Some(id) && self.holds_tests(scope)
        })
    }

    /// With random values, and one test. Returns the size that it came to, which constraints may lower.
    pub fn generate_to_scale(&self, scale: &Scale, size: u64, seed: u64) -> Option<(Input, u64)> {
        let mut aim = Aim { is_largest: true, ..Aim::new(self.variables.len(), ROOM) };
        aim.patterns.fill(Some(Pattern::Even));
        for id in 0..self.variables.len() {
            let share = (self.variables[id].widest().high as f64 * size as f64
                / scale.largest as f64)
                .round() as i128;
            aim.sizes[id] = match scale.growing.iter().position(|&own| own == id) {
                Some(0) => Some(Span::of(size.into())),
                Some(_) => Some(Span::of(share.max(1))),
                None => self.counts_whole_tests(id).then_some(Span::of(1)),
            };
        }
        let input = self.aim_at(&aim, seed)?;
        let reached = self.extents(&input.nodes)[scale.growing[0]].high;
        Some((input, reached.try_into().ok()?))
    }
}
