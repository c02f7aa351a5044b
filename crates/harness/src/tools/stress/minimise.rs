//! Making a failing input small, by whatever is known of it: its draws, its shape, or only its seed.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use judge_shape::guess::{Guess, Stages};
use judge_shape::shrink::Oracle;
use judge_shape::{Request, Shape};

use super::smallest::Smallest;
use super::{draws, search};
use crate::judge::read_input;
use crate::model::Sorting;
use crate::sys::Worker;
use crate::tools::inputs::{Inputs, Seed, shapes};

/// A search over seeds gives up after this many in a row that bring nothing smaller.
const PATIENCE: usize = 400;
/// Or after this many, if its inputs are only to guess a shape from.
const SEEDS_FOR_A_GUESS: usize = 24;
/// How many fresh inputs are tried that are shorter than the shrunk one.
const FRESH_INPUTS: usize = 24;

/// A guess that is made here goes into `guessed`. Without that, none is made.
pub fn minimise<'a>(
    inputs: &'a Inputs,
    seed: Seed,
    smallest: &mut Smallest<'a>,
    guessed: Option<&'a OnceLock<Stages>>,
) -> Result<()> {
    let text = |smallest: &Smallest| smallest.text().map(Option::unwrap_or_default);
    match inputs {
        Inputs::Written(file) => by_shape(&file.shape, &text(smallest)?, None, smallest),
        Inputs::Guessed(stages) => {
            smallest.guess = Some(stages);
            let tamed = stages.tame(&text(smallest)?);
            smallest.first_failing(1, &|_| tamed.clone())?;
            by_guess(stages, &text(smallest)?, None, smallest)
        }
        Inputs::Mutated(_) => by_seeds(inputs, seed, PATIENCE, smallest).map(drop),
        Inputs::Program(generator) if draws::shrink(generator, seed, smallest)? => Ok(()),
        // What a shape cannot read, it would not write back as it was.
        Inputs::Program(_) if smallest.text().is_err() => {
            by_seeds(inputs, seed, PATIENCE, smallest).map(drop)
        }
        Inputs::Program(_) => {
            if let Some(file) = &smallest.tester.validator.shape {
                return by_shape(&file.shape, &text(smallest)?, None, smallest);
            }
            let Some(guessed) = guessed else {
                return by_seeds(inputs, seed, PATIENCE, smallest).map(drop);
            };
            let mut samples = by_seeds(inputs, seed, SEEDS_FOR_A_GUESS, smallest)?;
            samples.extend(shapes::samples(smallest.tester.problem)?);
            match guess_for(&text(smallest)?, samples) {
                Some(stages) => {
                    shapes::show(smallest.tester.events, smallest.tester.problem, &stages.guess);
                    by_guess(guessed.get_or_init(|| stages), &text(smallest)?, None, smallest)
                }
                None => by_seeds(inputs, seed, PATIENCE, smallest).map(drop),
            }
        }
    }
}

/// The likeliest guess that fits this input too.
pub fn guess_for(input: &str, mut samples: Vec<String>) -> Option<Stages> {
    samples.push(input.into());
    Guess::ranked(&samples)
        .filter_map(Stages::new)
        .find(|stages| stages.first().check(input).is_ok())
}

pub fn by_guess<'a>(
    stages: &'a Stages,
    input: &str,
    focus: Option<f64>,
    smallest: &mut Smallest<'a>,
) -> Result<()> {
    smallest.guess = Some(stages);
    smallest.note_if_typical();
    let shape = stages.around(input).context("the guessed shape does not fit the input")?;
    by_shape(&shape, input, focus, smallest)
}

pub fn by_shape(
    shape: &Shape,
    input: &str,
    focus: Option<f64>,
    smallest: &mut Smallest,
) -> Result<()> {
    let mut input = shape.read(input)?;
    loop {
        shape.shrink(input, focus, smallest)?;
        // Edits end at a local minimum, and quite another input may be smaller still.
        let tokens = smallest.text()?.map_or(0, |text| text.split_ascii_whitespace().count());
        let (bytes, magnitude) =
            (smallest.bytes() as usize, if smallest.guess.is_some() { 10 } else { 100 });
        let fresh = (0..16 * FRESH_INPUTS as u64).map_while(|seed| {
            shape
                .generate(&Request { magnitude, ..Request::new(seed, seed % 6) })
                .ok()
                .filter(|input| input.text.len() < 10_000)
        });
        let mut shorter = Vec::from_iter(fresh.filter(|input| {
            input.text.len() < bytes && input.text.split_ascii_whitespace().count() <= tokens
        }));
        // The nearest in size are the likeliest to fail.
        shorter.order_by(|a, b| (b.text.len(), &b.text).cmp(&(a.text.len(), &a.text)));
        shorter.dedup_by(|a, b| a.text == b.text);
        match smallest
            .first_failing(shorter.len().min(FRESH_INPUTS), &|index| Some(shorter[index].clone()))?
        {
            Some((_, found)) => input = found,
            None => return Ok(()),
        }
    }
}

/// More seeds, at sizes up to the one that failed. Returns the first of their inputs.
fn by_seeds(
    inputs: &Inputs,
    first: Seed,
    patience: usize,
    smallest: &mut Smallest,
) -> Result<Vec<String>> {
    let (trier, bytes) = (smallest.trier(), AtomicU64::new(smallest.bytes()));
    let (mut stale, mut texts) = (0, Vec::new());
    let task = |worker: &mut Worker, index: usize| {
        let seed = Seed::new(
            first.number.wrapping_add(1 + index as u64),
            search::size_at(index, first.size),
        );
        let made = match inputs {
            Inputs::Program(generator) => generator.run(worker, seed, &[])?.ok(),
            _ => inputs.make_unchecked(worker, seed)?,
        };
        let Some(made) = made else { return Ok((None, None)) };
        let text = (index < SEEDS_FOR_A_GUESS && made.bytes < 1 << 15)
            .then(|| read_input(&made.path).ok())
            .flatten();
        Ok((
            text,
            if made.bytes < bytes.load(Relaxed) { trier.attempt(worker, &made)? } else { None },
        ))
    };
    smallest.tester.judge.machine.in_order(usize::MAX, task, |_, (text, tried)| {
        texts.extend(text);
        let tried = tried.filter(|(_, failure)| {
            failure.as_ref().is_none_or(|failure| failure.bytes < smallest.bytes())
        });
        stale = if smallest.take(tried) && patience > SEEDS_FOR_A_GUESS { 0 } else { stale + 1 };
        bytes.store(smallest.bytes(), Relaxed);
        smallest.check_time()?;
        Ok(if stale < patience { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(texts)
}
