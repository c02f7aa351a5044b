//! The size of each input of a search. It depends on the proposal alone, so that a seed finds the
//! same input on any machine, unless the reference is too slow.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::guide::{Proposal, Strategy};
use super::tester::Patience;
use crate::tools::inputs::{FULL_SIZE, InputFile, InputSource, Recipe};

/// Short, so that even a solution that takes seconds to start meets the largest size.
const FIRST_SWEEP: [u64; 5] = [0, 3, 10, 35, FULL_SIZE];
/// After that, sizes climb from 0 to the largest in this many inputs, and then start again.
const SWEEP: usize = 16;
/// Each sweep starts this many tenths of a step after the last, so that every size comes up in time.
const SHIFT: usize = 7;
/// A shape's largest inputs are dear, so only one sweep in so many goes all the way.
const SWEEPS_PER_FULL_ONE: usize = 3;
/// Sizes between the tiny ones and those that are dear.
const MEDIUM_SIZES: std::ops::Range<u64> = 17..50;
/// A reference that is slow on so few bytes is slow for their values.
const SHORT_INPUT: u64 = 60;
/// Values are not made smaller than this.
const LEAST_MAGNITUDE: u64 = 30;

pub struct Schedule<'a> {
    source: &'a InputSource,
    first_seed: u64,
    /// Most wrong answers show on small inputs, and most crashes on large ones.
    seeks_wrong_answers: bool,
    /// These two fall when the reference is too slow.
    largest_size: AtomicU64,
    largest_magnitude: AtomicU64,
    has_waited: AtomicBool,
    pub stays_small: bool,
    /// Whether the solution is known to be too slow at the limits.
    has_left_the_limits: AtomicBool,
}

/// Sizes grow as a cube, so most are small.
pub fn size_at(index: usize, largest: u64) -> u64 {
    let Some(index) = index.checked_sub(FIRST_SWEEP.len()) else {
        return FIRST_SWEEP[index] * largest / FULL_SIZE;
    };
    let shift = (index / SWEEP * SHIFT % 10) as f64 / 10.0;
    let progress = (((index % SWEEP) as f64 + shift) / (SWEEP - 1) as f64).min(1.0);
    (progress.powi(3) * largest as f64).round() as u64
}

fn mostly_tiny_size_at(index: usize, largest: u64) -> u64 {
    let is_a_full_sweep = index / SWEEP % SWEEPS_PER_FULL_ONE == 1;
    if is_a_full_sweep {
        return size_at(FIRST_SWEEP.len() + index, largest);
    }
    let (step, steps) = (1 + (index % SWEEP) as u64, SWEEP as u64);
    let largest_tiny_size = largest.min(steps);
    largest_tiny_size * step / steps
}

impl<'a> Schedule<'a> {
    pub fn new(
        source: &'a InputSource,
        first_seed: u64,
        seeks_wrong_answers: bool,
    ) -> Schedule<'a> {
        let [largest_size, largest_magnitude] = [FULL_SIZE; 2].map(AtomicU64::new);
        Schedule {
            source,
            first_seed,
            seeks_wrong_answers,
            largest_size,
            largest_magnitude,
            has_waited: false.into(),
            stays_small: false,
            has_left_the_limits: false.into(),
        }
    }

    pub fn keep_small(&mut self) {
        (self.stays_small, self.seeks_wrong_answers) = (true, true);
    }

    pub fn largest_size(&self) -> u64 {
        self.largest_size.load(Relaxed)
    }

    pub fn recipe(&self, &Proposal { strategy, index, turn, .. }: &Proposal) -> Recipe {
        let largest = if self.stays_small { MEDIUM_SIZES.end } else { self.largest_size() };
        let plain = self.recipe_at(index);
        let size_up_to = |largest: u64| match (strategy, self.source) {
            (Strategy::Scheduled, InputSource::Generator(_)) => size_at(index, largest),
            (Strategy::Scheduled, InputSource::Known(_)) if !self.seeks_wrong_answers => {
                size_at(index, largest)
            }
            (Strategy::Scheduled, _) => mostly_tiny_size_at(index, largest),
            (Strategy::Sweep, _) => size_at(FIRST_SWEEP.len() + turn, largest),
            (Strategy::Medium, _) => {
                let step = (turn * SHIFT) as u64 % (MEDIUM_SIZES.end - MEDIUM_SIZES.start);
                (MEDIUM_SIZES.start + step).min(largest)
            }
            (Strategy::Largest, _) if self.goes_to_the_limits() => largest,
            _ => mostly_tiny_size_at(turn % SWEEP, largest),
        };
        // Every other sweep ends at the very limits.
        let sweep = if strategy == Strategy::Sweep { turn } else { index } / SWEEP;
        let is_at_the_limits = size_up_to(FULL_SIZE) == FULL_SIZE
            && (sweep == 0 || sweep % 2 == 1 || strategy == Strategy::Largest);
        // There the solution is run alone, if the reference is too slow. A guess knows no limits.
        if is_at_the_limits
            && self.goes_to_the_limits()
            && (!self.was_lowered() || !self.source.is_guess())
        {
            return Recipe { size: FULL_SIZE, magnitude: FULL_SIZE, is_largest: true, ..plain };
        }
        Recipe { size: size_up_to(largest), ..plain }
    }

    /// Of size 0.
    pub fn recipe_at(&self, index: usize) -> Recipe {
        let (seed, magnitude) =
            (self.first_seed.wrapping_add(index as u64), self.largest_magnitude.load(Relaxed));
        Recipe { seed, size: 0, magnitude, is_largest: false, index }
    }

    pub fn was_lowered(&self) -> bool {
        self.largest_size().min(self.largest_magnitude.load(Relaxed)) < FULL_SIZE
    }

    /// Only a random input can be made smaller for a reference that is too slow.
    pub fn patience(&self, strategy: Strategy, recipe: Recipe) -> Patience {
        let is_slow = self.was_lowered() || self.has_waited.load(Relaxed);
        match strategy {
            _ if recipe.is_largest && self.was_lowered() => Patience::None,
            Strategy::Scheduled | Strategy::Tiny | Strategy::Medium | Strategy::Sweep => {
                Patience::Whole
            }
            _ if is_slow => Patience::BriefOrAlone,
            _ => Patience::WholeOrAlone,
        }
    }

    pub fn leave_the_limits(&self) {
        self.has_left_the_limits.store(true, Relaxed);
    }

    pub fn goes_to_the_limits(&self) -> bool {
        !self.stays_small && !self.has_left_the_limits.load(Relaxed)
    }

    pub fn note_a_wait(&self) {
        self.has_waited.store(true, Relaxed);
    }

    pub fn can_go_below(&self, recipe: Recipe) -> bool {
        recipe.size > 0 || self.can_lower_values(recipe)
    }

    fn can_lower_values(&self, recipe: Recipe) -> bool {
        !self.source.is_generator() && recipe.magnitude > LEAST_MAGNITUDE
    }

    /// Keeps later inputs below one for which the reference was too slow. Returns any news for the user.
    pub fn go_below(&self, input: &InputFile, recipe: Recipe) -> Option<String> {
        let lower = |limit: &AtomicU64, to: u64| limit.fetch_min(to, Relaxed) > to;
        if input.bytes <= SHORT_INPUT && self.can_lower_values(recipe) {
            return lower(&self.largest_magnitude, recipe.magnitude / 2).then(|| {
                "the reference is too slow on a short input; going on with smaller values".into()
            });
        }
        let (size, half) = (recipe.size, recipe.size / 2);
        lower(&self.largest_size, half).then(|| {
            format!("the reference is too slow at size {size}; going on with sizes up to {half}")
        })
    }
}
