//! Inputs of rising size.

use std::sync::Arc;

use anyhow::{Context, Result};
use judge_shape::{Scale, Shape};

use crate::judge::{Trial, Validator};
use crate::sys::Worker;
use crate::tools::inputs::{Generated, InputFile, InputSource, Need, Recipe, shapes};

/// With more doublings than this up to the limit, sizes rise by more than twice.
const MOST_STEPS: u32 = 24;
const SEEDS: u64 = 4;

pub enum Ladder {
    Shape { shape: Arc<Shape>, scale: Scale, is_guess: bool },
    Generator(Box<InputSource>),
}

impl Ladder {
    pub fn of(Trial { builder, problem, .. }: &Trial) -> Result<Ladder> {
        let source = InputSource::choose(builder, problem, Need::ToMeasure)?;
        source.announce(builder.events, problem)?;
        let is_guess = source.may_be_invalid();
        let shape = match source {
            InputSource::Generator(_) => return Ok(Ladder::Generator(Box::new(source))),
            InputSource::Known(known) => Some(known.shape),
            InputSource::Guessed(stages) => stages.vast().map(Arc::new),
            InputSource::Mutated(_) => None,
        };
        let found = shape.and_then(|shape| Some((shape.scale()?, shape)));
        let (scale, shape) = found.with_context(|| {
            format!("nothing in the input is known to grow; {}", shapes::how_to_write(problem))
        })?;
        Ok(Ladder::Shape { shape, scale, is_guess })
    }

    pub fn steps(&self) -> Vec<u64> {
        let Ladder::Shape { scale: Scale { largest, .. }, .. } = self else {
            return (0..=100).step_by(4).collect();
        };
        // A low limit needs closer steps, to have enough of them.
        let doublings = (*largest as f64 / 2.0).log2();
        let count = (doublings as u32).clamp(12, MOST_STEPS);
        let below = |steps: u32| {
            (*largest as f64 / 2f64.powf(doublings * f64::from(steps) / f64::from(count))) as u64
        };
        (1..=count).rev().map(below).chain([*largest]).collect()
    }

    /// With its size. Of a generator's inputs, it is the longest of a few.
    pub fn make(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        step: u64,
    ) -> Result<Option<(InputFile, u64)>> {
        let inputs = match self {
            Ladder::Generator(inputs) => inputs,
            Ladder::Shape { shape, scale, .. } => {
                for (input, size) in
                    (0..SEEDS).filter_map(|seed| shape.generate_to_scale(scale, step, seed))
                {
                    let made = InputFile::of_text(worker, &input.text)?;
                    if validator.objection_of_programs(worker, &made.path)?.is_none() {
                        return Ok(Some((made, size)));
                    }
                }
                return Ok(None);
            }
        };
        let mut longest = (0, 0);
        for seed in (1..=SEEDS).map(|seed| step * SEEDS + seed) {
            let input = inputs.generate_unchecked(worker, Recipe::new(seed, step))?;
            longest = longest.max((input.map_or(0, |input| input.bytes), seed));
        }
        let (bytes, seed) = longest;
        Ok(match inputs.generate(worker, validator, Recipe::new(seed, step), 1)? {
            Generated::Valid(input) => Some((input, bytes)),
            Generated::Invalid(_) => None,
        })
    }
}
