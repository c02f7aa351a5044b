//! The ways to make a failing input small: by its draws, by a shape, or by trying other seeds.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

use super::shrinker::{Shrinker, Tried};
use super::{draws, schedule};
use crate::judge::read_input;
use crate::model::{Event, Problem, Sorting};
use crate::sys::Worker;
use crate::tools::inputs::{FULL_SIZE, InputFile, InputSource, KnownShape, Recipe, shapes};
use judge_shape::guess::Stages;
use judge_shape::shrink::Oracle;
use judge_shape::{Input, Request, Shape};

/// A search over seeds gives up after this many in a row that bring nothing smaller.
const SEEDS_WITHOUT_GAIN: usize = 400;
/// A generator's shape is guessed from so many of its inputs, of at most so many bytes.
const SEEDS_FOR_A_GUESS: usize = 24;
const LONGEST_FOR_A_GUESS: u64 = 1 << 15;
/// After the edits, so many tiny inputs are generated, and the best of them are tried.
const FRESH_INPUTS_MADE: u64 = 384;
const FRESH_INPUTS_TRIED: usize = 24;
const FRESH_SIZES: u64 = 6;
/// A shape whose tiny inputs are this long has no tiny ones.
const LONGEST_FRESH_INPUT: usize = 10_000;
/// Under a guess, large values are likelier to be invalid.
const GUESSED_MAGNITUDE: u64 = 10;

/// Takes the best way that the input's source allows. If that needs a new guess, it goes into `guess`;
/// without such a place, none is made.
pub fn minimise<'a>(
    shrinker: &mut Shrinker<'a>,
    source: &'a InputSource,
    recipe: Recipe,
    guess: Option<&'a OnceCell<Stages>>,
) -> Result<()> {
    let generator = match source {
        InputSource::Known(known) => {
            return by_known_shape(shrinker, known, &shrinker.text()?, None);
        }
        InputSource::Mutated(_) => return by_seeds(shrinker, source, recipe),
        InputSource::Guessed(stages) => {
            shrinker.guess = Some(stages);
            let tamed = stages.tame(&shrinker.text()?);
            shrinker.first_failing(1, &|_| tamed.clone())?;
            return by_guess(shrinker, stages, &shrinker.text()?, None);
        }
        InputSource::Generator(generator) => generator,
    };
    if draws::shrink(generator, recipe, shrinker)? {
        return Ok(());
    }
    // What a shape cannot read, it would not write back as it was.
    let Ok(text) = shrinker.text() else { return by_seeds(shrinker, source, recipe) };
    let is_usable = |known: &KnownShape| {
        known.is_written
            || known.shape.check(&text).is_ok() && (guess.is_some() || !known.shape.is_unsure())
    };
    match (shapes::known(shrinker.tester.problem, shrinker.tester.events)?.filter(is_usable), guess)
    {
        (Some(known), _) => {
            known.announce(shrinker.tester.problem, shrinker.tester.events)?;
            by_known_shape(shrinker, &known, &text, None)
        }
        (None, Some(guess)) => by_guess_of_generator(shrinker, source, recipe, guess),
        (None, None) => by_seeds(shrinker, source, recipe),
    }
}

fn by_guess_of_generator<'a>(
    shrinker: &mut Shrinker<'a>,
    source: &InputSource,
    recipe: Recipe,
    guess: &'a OnceCell<Stages>,
) -> Result<()> {
    let (problem, mut samples, mut seeds) = (shrinker.tester.problem, Vec::new(), 0);
    try_seeds(shrinker, source, recipe, &mut |text, _| {
        samples.extend(text);
        seeds += 1;
        seeds < SEEDS_FOR_A_GUESS
    })?;
    samples.extend(shapes::samples(problem)?);
    let Some(stages) = guess_for(problem, &shrinker.text()?, samples)? else {
        return by_seeds(shrinker, source, recipe);
    };
    shrinker.tester.events.emit(Event::ShapeChosen(shapes::guess_in_use(problem, &stages)));
    by_guess(shrinker, guess.get_or_init(|| stages), &shrinker.text()?, None)
}

/// The likeliest guess that fits this input too.
pub fn guess_for(
    problem: &Problem,
    input: &str,
    mut samples: Vec<String>,
) -> Result<Option<Stages>> {
    samples.push(input.into());
    for stages in shapes::guesses(problem, &samples) {
        let stages = stages?;
        if stages.first().check(input).is_ok() {
            return Ok(Some(stages));
        }
    }
    Ok(None)
}

pub fn by_known_shape(
    shrinker: &mut Shrinker,
    known: &KnownShape,
    input: &str,
    focus: Option<f64>,
) -> Result<()> {
    shrinker.known = Some(known.clone());
    by_shape(shrinker, known.for_shrinking(input), input, focus)
}

pub fn by_guess<'a>(
    shrinker: &mut Shrinker<'a>,
    stages: &'a Stages,
    input: &str,
    focus: Option<f64>,
) -> Result<()> {
    shrinker.guess = Some(stages);
    shrinker.remember_if_typical();
    let shape = stages.around(input).context("the guessed shape does not fit the input")?;
    by_shape(shrinker, &shape, input, focus)
}

/// `focus` is how far into the input the fault seems to lie, from 0 to 1.
fn by_shape(shrinker: &mut Shrinker, shape: &Shape, input: &str, focus: Option<f64>) -> Result<()> {
    let mut input = shape.read(input)?;
    loop {
        shape.shrink(input, focus, shrinker)?;
        // Edits end at a local minimum, and quite another input may be smaller still.
        let fresh = shorter_fresh_inputs(shrinker, shape)?;
        match shrinker.first_failing(fresh.len(), &|index| Some(fresh[index].clone()))? {
            Some((_, found)) => input = found,
            None => return Ok(()),
        }
    }
}

/// The longest first, since those nearest in size are the likeliest to fail.
fn shorter_fresh_inputs(shrinker: &Shrinker, shape: &Shape) -> Result<Vec<Input>> {
    let tokens = |text: &str| text.split_ascii_whitespace().count();
    let most_tokens = tokens(&shrinker.text()?);
    let magnitude = if shrinker.guess.is_some() { GUESSED_MAGNITUDE } else { FULL_SIZE };
    let fresh = (0..FRESH_INPUTS_MADE).map_while(|seed| {
        let request = Request { magnitude, ..Request::new(seed, seed % FRESH_SIZES) };
        shape.generate(&request).ok().filter(|input| input.text.len() < LONGEST_FRESH_INPUT)
    });
    let mut shorter = Vec::from_iter(fresh.filter(|input| {
        (input.text.len() as u64) < shrinker.bytes() && tokens(&input.text) <= most_tokens
    }));
    shorter.order_by(|a, b| (b.text.len(), &b.text).cmp(&(a.text.len(), &a.text)));
    shorter.dedup_by(|a, b| a.text == b.text);
    shorter.truncate(FRESH_INPUTS_TRIED);
    Ok(shorter)
}

fn by_seeds(shrinker: &mut Shrinker, source: &InputSource, recipe: Recipe) -> Result<()> {
    let mut without_gain = 0;
    try_seeds(shrinker, source, recipe, &mut |_, has_gained| {
        without_gain = if has_gained { 0 } else { without_gain + 1 };
        without_gain < SEEDS_WITHOUT_GAIN
    })
}

/// Tries the seeds after the one that failed, at sizes up to its own. `goes_on` is given the text of
/// each of the first short inputs, and told whether the input is the new smallest.
fn try_seeds(
    shrinker: &mut Shrinker,
    source: &InputSource,
    failed: Recipe,
    goes_on: &mut dyn FnMut(Option<String>, bool) -> bool,
) -> Result<()> {
    let (tester, filter, bytes) =
        (shrinker.tester, shrinker.filter.clone(), AtomicU64::new(shrinker.bytes()));
    let test = |worker: &mut Worker, index: usize| {
        let seed = failed.seed.wrapping_add(1 + index as u64);
        let recipe = Recipe::new(seed, schedule::size_at(index, failed.size));
        let input = match source {
            InputSource::Generator(generator) => generator.try_run(worker, recipe, &[])?,
            _ => source.generate_unchecked(worker, recipe)?,
        };
        let is_a_sample =
            |input: &&InputFile| index < SEEDS_FOR_A_GUESS && input.bytes < LONGEST_FOR_A_GUESS;
        let text =
            input.as_ref().filter(is_a_sample).and_then(|input| read_input(&input.path).ok());
        match input.filter(|input| input.bytes < bytes.load(Relaxed)) {
            Some(shorter) => Ok((text, filter.test(tester, worker, &shorter)?)),
            None => Ok((text, None)),
        }
    };
    tester.judge.machine.in_order(usize::MAX, test, |_, (text, tried)| {
        // Another worker may have found a shorter one meanwhile.
        let is_shorter =
            |tried: &Tried| tried.failure.as_ref().is_none_or(|it| it.bytes < shrinker.bytes());
        let tried = tried.filter(is_shorter);
        let has_gained = shrinker.consider(tried);
        bytes.store(shrinker.bytes(), Relaxed);
        shrinker.check_time()?;
        Ok(if goes_on(text, has_gained) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })
}
