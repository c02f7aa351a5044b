//! Where new inputs come from: a generator, a shape, or the samples.

mod generator;
pub mod shapes;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use generator::Generator;

use judge_shape::guess::{self, Guess, Stages};
use judge_shape::{Request, Shape, Span};

use crate::judge::{ShapeFile, Validator};
use crate::model::{Events, Problem, preview};
use crate::sys::files::{self, Digest};
use crate::sys::{Worker, text};

/// The worker's scratch file.
const GENERATED: &str = "generated";

pub enum Inputs {
    Program(Generator),
    Written(ShapeFile),
    Guessed(Box<Stages>),
    /// Samples that no layout fits.
    Mutated(Vec<String>),
}

/// Which input to make.
#[derive(Clone, Copy)]
pub struct Seed {
    pub number: u64,
    pub size: u64,
    /// For a shape, as in [`Request`].
    pub magnitude: u64,
    pub is_largest: bool,
    /// How many inputs came before it in a search, which widens a guess as it goes.
    pub index: usize,
}

/// An input in a worker's scratch file.
pub struct Made {
    pub path: PathBuf,
    pub bytes: u64,
    pub digest: u128,
    /// If a shape made it, the extents of its counts and lengths.
    pub sizes: Vec<(String, Span)>,
}

impl Seed {
    pub fn new(number: u64, size: u64) -> Seed {
        Seed { number, size, magnitude: 100, is_largest: false, index: 0 }
    }
}

impl Made {
    pub fn of_file(path: PathBuf) -> Result<Made> {
        Ok(Made {
            bytes: files::size(&path)?,
            digest: Digest::of_file(&path)?,
            path,
            sizes: Vec::new(),
        })
    }

    pub fn of_text(worker: &Worker, text: &str) -> Result<Made> {
        let (path, mut digest) = (worker.file(GENERATED), Digest::default());
        let mut file = files::reuse(&path)?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)?;
        digest.write_all(text.as_bytes())?;
        Ok(Made { path, bytes: text.len() as u64, digest: digest.finish(), sizes: Vec::new() })
    }
}

impl Inputs {
    /// From the problem's shape, or else a guess. Of guesses that fit about as well, `is_read`
    /// may tell which one a solution can read.
    pub fn of_shape(
        problem: &Problem,
        events: &Events,
        is_read: &dyn Fn(&Inputs) -> Result<bool>,
    ) -> Result<Inputs> {
        if let Some(file) = shapes::written(problem)? {
            file.shape.check_bounds().with_context(|| file.name.clone())?;
            return Ok(Inputs::Written(file));
        }
        let samples = shapes::samples(problem)?;
        ensure!(
            !samples.is_empty(),
            "{} has no generator, no shape and no case to guess one from; add a sample, write a program called `gen`, or {}",
            problem.name,
            shapes::how_to_write(problem)
        );
        let mut chosen = None;
        for stages in Guess::ranked(&samples).filter_map(Stages::new) {
            let has_rival = stages.guess.has_rival();
            let inputs = Inputs::Guessed(Box::new(stages));
            let will_do = !has_rival && chosen.is_none() || is_read(&inputs)?;
            chosen = if will_do { Some(inputs) } else { chosen.or(Some(inputs)) };
            if will_do || !has_rival {
                break;
            }
        }
        match &chosen {
            Some(Inputs::Guessed(stages)) => shapes::show(events, problem, &stages.guess),
            _ => events.note(format!("no layout fits the samples, so inputs are guessed by changing a few of their tokens\nfor better ones, {}", shapes::how_to_write(problem))),
        }
        Ok(chosen.unwrap_or(Inputs::Mutated(samples)))
    }

    pub fn is_guess(&self) -> bool {
        matches!(self, Inputs::Guessed(_) | Inputs::Mutated(_))
    }

    /// A `validate` program filters what a shape makes, and the inner error is its last objection.
    /// A generator has to be right by itself.
    pub fn make(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        seed: Seed,
        tries: u64,
    ) -> Result<Result<Made, String>> {
        let mut objection = String::new();
        for number in (0..tries).map(|attempt| seed.number.wrapping_add(attempt << 40)) {
            let made = self.make_unchecked(worker, Seed { number, ..seed })?;
            let found = match (self, &made) {
                (Inputs::Program(_), Some(made)) => validator.objection(worker, &made.path)?,
                (_, Some(made)) => validator.objection_of_programs(worker, &made.path)?,
                (_, None) => Some("the guessed rules cannot be met together".into()),
            };
            match (found, made) {
                (None, Some(made)) => return Ok(Ok(made)),
                (Some(why), Some(made)) if matches!(self, Inputs::Program(_)) => {
                    bail!(self.blame(
                        &made,
                        seed,
                        format!(
                            "the generator is at fault: the validator rejects its input: {why}"
                        )
                    ))
                }
                (why, _) => objection = why.unwrap_or_default(),
            }
        }
        Ok(Err(objection))
    }

    pub fn make_unchecked(&self, worker: &mut Worker, seed: Seed) -> Result<Option<Made>> {
        let request = Request {
            seed: seed.number,
            size: seed.size,
            magnitude: seed.magnitude,
            is_largest: seed.is_largest,
        };
        let made = |shape: &Shape, input| {
            Ok(Made { sizes: shape.sizes(&input), ..Made::of_text(worker, &input.text)? })
        };
        match self {
            Inputs::Written(file) => {
                made(&file.shape, file.shape.generate(&request).with_context(|| file.name.clone())?)
                    .map(Some)
            }
            Inputs::Guessed(stages) => stages
                .generate(seed.index, &request)
                .map(|input| made(stages.first(), input))
                .transpose(),
            Inputs::Mutated(samples) => {
                Made::of_text(worker, &guess::mutate(samples, seed.number)).map(Some)
            }
            Inputs::Program(generator) => match generator.run(worker, seed, &[])? {
                Ok(made) => Ok(Some(made)),
                Err(outcome) => Err(anyhow!(
                    "the generator is at fault: `{}` got {}",
                    generator.call(seed),
                    outcome.complaint()
                )),
            },
        }
    }

    /// A complaint, with the input that it is about.
    pub fn blame(&self, input: &Made, seed: Seed, message: String) -> String {
        let source = match self {
            Inputs::Program(generator) => format!("`{}`", generator.call(seed)),
            Inputs::Written(file) => file.name.clone(),
            Inputs::Guessed(_) | Inputs::Mutated(_) => "the guess".into(),
        };
        let lines = text::preview(&input.path, 12).map(|preview| preview.lines).unwrap_or_default();
        preview::captioned(message, &preview::section(&format!("the input, from {source}"), &lines))
    }
}
