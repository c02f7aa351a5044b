//! Making the inputs: at the edges of a shape, and at random from it or the generator.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use judge_shape::{Edge, Input, Profile, Shape, guess};

use super::Request;
use crate::judge::Validator;
use crate::model::Problem;
use crate::programs::Builder;
use crate::sys::Worker;
use crate::tools::inputs::{
    Clues, FULL_SIZE, Generated, InputFile, InputSource, KnownShape, Need, Recipe, shapes,
};
use crate::tools::stress::Tester;

/// How many seeds an input gets, where constraints or a `validate` program are in the way.
const TRIES: u64 = 12;
const TRIES_IF_LARGEST: u64 = 3;
/// Random inputs take these sizes in turn. Most are small, and any first few are varied.
const SIZES: [u64; 16] = [4, 40, 8, 2, 55, 12, 6, 25, 3, 70, 10, 5, 33, 7, 16, 1];
/// Two values of `--seed` share no input.
const SEEDS_PER_RUN: u64 = 1000;
const SHARE_FOR_LOOSENING: f64 = 0.125;

pub struct Inputs {
    /// The shape, the generator or both.
    sources: Vec<InputSource>,
    pub edges: Vec<Edge>,
    first_seed: u64,
    /// Whether the shape may be wrong, since a jury's validators decide what is valid.
    leans_on_validators: bool,
}

/// An input to make. Another `number` gives another input of the same kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    AtEdge { edge: usize, number: usize },
    Random { number: usize },
    Largest { number: usize },
}

impl Wanted {
    pub fn first_at(edge: usize) -> Wanted {
        Wanted::AtEdge { edge, number: 0 }
    }
}

impl Inputs {
    pub fn choose(builder: &Builder, problem: &Problem, request: &Request) -> Result<Inputs> {
        let mut source = InputSource::choose(builder, problem, Need::ToMeasure)?;
        source.announce(builder.events, problem)?;
        let unasked = &problem.findings.unasked_validators;
        for (name, why) in unasked {
            ensure!(
                source.is_written(),
                "nothing was stored, because the validator {name} {why}, and without it inputs may be invalid\nrun {}, and complete that file",
                shapes::saving_command(problem)
            );
            builder
                .events
                .warn(format!("the validator {name} {why}, so it has not seen the new inputs"));
        }
        let has_a_jury =
            unasked.is_empty() && problem.validators.iter().any(|own| own.is_from_jury);
        let leans_on_validators = has_a_jury && source.may_be_invalid();
        if leans_on_validators && !source.is_written() {
            source = loosened(builder, problem, source, request.time.mul_f64(SHARE_FOR_LOOSENING))?;
        }
        let edges = match &source {
            InputSource::Known(known) if leans_on_validators => known.shape.edges(),
            InputSource::Generator(_) => Vec::new(),
            InputSource::Known(known) if !known.shape.is_unsure() => known.shape.edges(),
            InputSource::Known(known) if known.is_written => {
                builder.events.warn(format!("{} still has `# Unsure` or `# Unread` lines, so new cases are marked as guessed; check each against the statement, and delete it", known.name));
                known.shape.edges()
            }
            // A stored input that is invalid would fail right solutions for good.
            InputSource::Known(_) => bail!(
                "nothing was stored, because a part of the statement is unread or guessed, so inputs may be invalid\nrun {}, and put that part into the file; then harden again, with no --statement",
                shapes::saving_command(problem)
            ),
            InputSource::Guessed(_) | InputSource::Mutated(_) => bail!(
                "nothing was stored, because a guess may give invalid inputs\ngive the statement with --statement; or run {}, check that file against the statement and put in its constraints",
                shapes::saving_command(problem)
            ),
        };
        let mut sources = vec![source];
        if problem.generator.is_some() && !sources[0].is_generator() {
            let random = InputSource::choose(builder, problem, Need::Random)?;
            if random.is_generator() {
                random.announce(builder.events, problem)?;
                sources.push(random);
            }
        }
        Ok(Inputs {
            sources,
            edges,
            first_seed: request.seed.wrapping_mul(SEEDS_PER_RUN),
            leans_on_validators,
        })
    }

    /// From a subtask's shape alone.
    pub fn narrowed(&self, known: &KnownShape) -> Result<Inputs> {
        known.check_bounds()?;
        Ok(Inputs {
            edges: known.shape.edges(),
            sources: vec![InputSource::Known(known.clone())],
            ..*self
        })
    }

    pub fn check_vouched_for(&self, Tester { validator, problem, .. }: &Tester) -> Result<()> {
        let is_unconfirmed =
            problem.validators.iter().any(|own| own.is_from_jury) && !self.sources[0].is_written();
        ensure!(
            !(self.leans_on_validators || is_unconfirmed)
                || validator.programs() == problem.validators.len(),
            "nothing was stored, because a validator cannot be run, and without it inputs may be invalid\ninstall what it needs, such as `pip install checktestdata`; or run {}, and complete that file",
            shapes::saving_command(problem)
        );
        Ok(())
    }

    pub fn known(&self) -> Option<&KnownShape> {
        if let InputSource::Known(known) = &self.sources[0] { Some(known) } else { None }
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.known().map(|known| &*known.shape)
    }

    /// The shape, if there is one.
    pub fn for_searching(&self) -> &InputSource {
        &self.sources[0]
    }

    /// Such as `small-n5`, by the first of its sizes.
    pub fn name_by_size(&self, start: &str, input: Option<&Input>) -> String {
        let sizes = self.shape().zip(input).map(|(shape, input)| shape.sizes(input));
        let first = sizes.into_iter().flatten().next().and_then(|(name, extent)| {
            let name =
                String::from_iter(name.to_lowercase().chars().filter(char::is_ascii_alphanumeric));
            Some(format!("{start}-{name}{}", extent.single()?))
        });
        first.unwrap_or(start.into())
    }

    pub fn may_be_invalid(&self) -> bool {
        self.sources[0].may_be_invalid() && !self.leans_on_validators
    }

    /// A shape can shrink any input, and a generator only its own.
    pub fn origin_for_shrinking(&self, made_for: Option<Wanted>) -> Option<(&InputSource, Recipe)> {
        // A shape ignores the recipe, so any will do.
        let wanted = if self.shape().is_some() { Wanted::first_at(0) } else { made_for? };
        Some(self.origin(wanted))
    }

    fn origin(&self, wanted: Wanted) -> (&InputSource, Recipe) {
        let (Wanted::AtEdge { number, .. }
        | Wanted::Random { number }
        | Wanted::Largest { number }) = wanted;
        let seed = self.first_seed.wrapping_add(number as u64);
        // Each size comes to each source in time.
        let source = &self.sources[(number + number / SIZES.len()) % self.sources.len()];
        match wanted {
            Wanted::AtEdge { edge, .. } => {
                (&self.sources[0], Recipe::new(seed.wrapping_add((edge as u64) << 20), FULL_SIZE))
            }
            Wanted::Random { .. } => (source, Recipe::new(seed, SIZES[number % SIZES.len()])),
            Wanted::Largest { .. } => (source, Recipe::largest(seed)),
        }
    }

    pub fn is_largest(&self, wanted: Wanted) -> bool {
        match wanted {
            Wanted::AtEdge { edge, .. } => self.edges[edge].is_largest(),
            Wanted::Random { .. } => false,
            Wanted::Largest { .. } => true,
        }
    }

    /// An input at an edge comes with its profile.
    pub fn make(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        wanted: Wanted,
    ) -> Result<(Generated, Option<Profile>)> {
        let (source, recipe) = self.origin(wanted);
        let tries = if self.is_largest(wanted) { TRIES_IF_LARGEST } else { TRIES };
        let (Wanted::AtEdge { edge, .. }, Some(shape)) = (wanted, self.shape()) else {
            return Ok((source.generate(worker, validator, recipe, tries)?, None));
        };
        let mut last_objection = "its constraints cannot be met there".to_string();
        for attempt in 0..tries {
            worker.cancel.check()?;
            let Some(input) = shape.generate_at(&self.edges[edge], recipe.seed_of_try(attempt))
            else {
                continue;
            };
            let file = InputFile::of_text(worker, &input.text)?;
            match source.objection(worker, validator, &file)? {
                None => return Ok((Generated::Valid(file), Some(shape.profile(&input)))),
                Some(objection) => last_objection = objection,
            }
        }
        Ok((Generated::Invalid(last_objection), None))
    }
}

/// A guess stops where the cases do, and the validators may allow much more.
fn loosened(
    builder: &Builder,
    problem: &Problem,
    source: InputSource,
    time: Duration,
) -> Result<InputSource> {
    let Some(shape) = source.shape_at(0) else { return Ok(source) };
    let (validator, worker) =
        (Validator::build(builder, problem)?, &mut *builder.machine.worker()?);
    let numbers =
        Clues::of(problem, &problem.validators[0], &problem.validators[1..]).dictionary.numbers;
    let end = Instant::now() + time;
    let loose = guess::loosen(shape, &numbers, &mut |input| {
        let file = InputFile::of_text(worker, input)?;
        Ok(Instant::now() < end
            && validator.programs() > 0
            && validator.objection_of_programs(worker, &file.path)?.is_none())
    })?;
    let before = Vec::from_iter(shape.guessed());
    let wider = Vec::from_iter(
        loose.guessed().filter(|own| !before.contains(own)).map(ToString::to_string),
    );
    if !wider.is_empty() {
        builder
            .events
            .note(format!("the validators allow more than was guessed: {}", wider.join(", ")));
    }
    Ok(InputSource::Known(KnownShape::loosened(loose)))
}
