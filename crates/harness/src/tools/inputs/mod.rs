//! Where new inputs come from. Every command asks [`InputSource::choose`].

mod clues;
mod file;
pub mod finds;
mod generator;
pub mod shapes;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
pub use clues::Clues;
pub use file::{InputFile, LONGEST_KEPT};
pub use generator::Generator;
pub use shapes::KnownShape;

use crate::judge::Validator;
use crate::judge::verdict::Ran;
use crate::model::{Event, Events, Problem, preview};
use crate::programs::Builder;
use crate::sys::{Worker, text};
use judge_shape::guess::{self, Stages};
use judge_shape::{Request, Shape};

/// Sizes and magnitudes go from 0 to this.
pub const FULL_SIZE: u64 = 100;

pub enum InputSource {
    Generator(Box<Generator>),
    Known(KnownShape),
    Guessed(Box<Stages>),
    /// Samples that no layout fits, of which a few tokens are changed.
    Mutated(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Random,
    /// Inputs at an edge, at the limits or of a given N, which a generator cannot be asked for.
    ToMeasure,
}

/// Which input to make. The same recipe gives the same input.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub seed: u64,
    pub size: u64,
    /// How large a shape's values may be.
    pub magnitude: u64,
    pub is_largest: bool,
    /// How many inputs came before it in a search, which widens a guess as it goes.
    pub index: usize,
}

pub enum Generated {
    Valid(InputFile),
    /// With the last objection.
    Invalid(String),
}

impl Recipe {
    pub fn new(seed: u64, size: u64) -> Recipe {
        Recipe { seed, size, magnitude: FULL_SIZE, is_largest: false, index: 0 }
    }

    pub fn largest(seed: u64) -> Recipe {
        Recipe { is_largest: true, ..Recipe::new(seed, FULL_SIZE) }
    }

    /// The seed of a further try, far from those of the inputs that follow.
    pub fn seed_of_try(&self, attempt: u64) -> u64 {
        self.seed.wrapping_add(attempt << 40)
    }
}

impl From<Recipe> for Request {
    fn from(Recipe { seed, size, magnitude, is_largest, .. }: Recipe) -> Request {
        Request { seed, size, magnitude, is_largest }
    }
}

impl InputSource {
    /// The generator, or else the written shape, or else the statement, or else a guess.
    pub fn choose(builder: &Builder, problem: &Problem, need: Need) -> Result<InputSource> {
        InputSource::choose_readable(builder, problem, need, &|_| Ok(true))
    }

    /// Of guesses that fit about as well, it takes the first of which a solution `can_read` the inputs.
    pub fn choose_readable(
        builder: &Builder,
        problem: &Problem,
        need: Need,
        can_read: &dyn Fn(&InputSource) -> Result<bool>,
    ) -> Result<InputSource> {
        let is_about_the_shape =
            problem.named_statement().is_some() || !problem.narrowing.is_empty();
        let Some(generator) = &problem.generator else {
            return match shapes::known(problem, builder.events)? {
                Some(known) => known.check_bounds().map(|()| InputSource::Known(known)),
                None => InputSource::guess(problem, can_read),
            };
        };
        // A shape goes before the generator only for what a generator cannot do.
        if (is_about_the_shape || need == Need::ToMeasure && problem.shape.is_some())
            && let Some(known) = shapes::known(problem, builder.events)?
            && known.check_bounds().is_ok()
        {
            return Ok(InputSource::Known(known));
        }
        ensure!(
            problem.narrowing.is_empty(),
            "--where narrows a shape, and the inputs come from {}; put the constraint into that",
            generator.name
        );
        Ok(InputSource::Generator(Generator::build(builder, problem, generator, &[])?.into()))
    }

    fn guess(
        problem: &Problem,
        can_read: &dyn Fn(&InputSource) -> Result<bool>,
    ) -> Result<InputSource> {
        let samples = shapes::samples(problem)?;
        ensure!(
            !samples.is_empty(),
            "{} has no generator, no shape and no case to guess one from; add a sample, write a program called `gen`, {}",
            problem.name,
            shapes::how_to_write(problem)
        );
        let mut likeliest = None;
        for stages in shapes::guesses(problem, &samples) {
            // A less likely layout may lack a name that `--where` has.
            let stages = match stages {
                Err(_) if likeliest.is_some() => break,
                stages => stages?,
            };
            let is_the_last = !stages.guess.has_rival();
            let source = InputSource::Guessed(Box::new(stages));
            if is_the_last && likeliest.is_none() || can_read(&source)? {
                return Ok(source);
            }
            likeliest.get_or_insert(source);
            if is_the_last {
                break;
            }
        }
        ensure!(
            likeliest.is_some() || problem.narrowing.is_empty(),
            "--where narrows a shape, and no layout fits the samples; {}",
            shapes::how_to_write(problem)
        );
        Ok(likeliest.unwrap_or_else(|| InputSource::Mutated(samples.clone())))
    }

    /// Tells which source it is.
    pub fn announce(&self, events: &Events, problem: &Problem) -> Result<()> {
        match self {
            InputSource::Generator(generator) => events.note(format!("inputs come from the generator {}", generator.name)),
            InputSource::Known(known) => known.announce(problem, events)?,
            InputSource::Guessed(stages) => events.emit(Event::ShapeChosen(shapes::guess_in_use(problem, stages))),
            InputSource::Mutated(_) => events.note(format!(
                "no layout fits the samples, so inputs are guessed by changing a few of their tokens\nfor better ones, {}",
                shapes::how_to_write(problem)
            )),
        }
        Ok(())
    }

    /// The shape that makes a search's input with this index, if one does.
    pub fn shape_at(&self, index: usize) -> Option<&Shape> {
        match self {
            InputSource::Known(known) => Some(known.wider_at(index).unwrap_or(&known.shape)),
            InputSource::Guessed(stages) => Some(stages.at(index)),
            InputSource::Generator(_) | InputSource::Mutated(_) => None,
        }
    }

    /// One that reads this input, and keeps what structure it has.
    pub fn shape_around(&self, input: &str) -> Option<Arc<Shape>> {
        match self {
            InputSource::Known(known) => Some(known.for_shrinking(input).clone()),
            InputSource::Guessed(stages) => stages.around(input).map(Arc::new),
            InputSource::Generator(_) | InputSource::Mutated(_) => None,
        }
    }

    pub fn is_guess(&self) -> bool {
        matches!(self, InputSource::Guessed(_) | InputSource::Mutated(_))
    }

    /// Whether anything about it is guessed or unread.
    pub fn may_be_invalid(&self) -> bool {
        self.is_guess() || matches!(self, InputSource::Known(known) if known.shape.is_unsure())
    }

    /// Whether the user has written it, and so vouches for its inputs.
    pub fn is_written(&self) -> bool {
        self.is_generator() || matches!(self, InputSource::Known(known) if known.is_written)
    }

    pub fn is_generator(&self) -> bool {
        matches!(self, InputSource::Generator(_))
    }

    /// A shape gets so many `tries` to satisfy a `validate` program. A generator has to be right at once.
    pub fn generate(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        recipe: Recipe,
        tries: u64,
    ) -> Result<Generated> {
        let mut last_objection = "the guessed rules cannot be met together".into();
        for seed in (0..tries).map(|attempt| recipe.seed_of_try(attempt)) {
            let Some(input) = self.generate_unchecked(worker, Recipe { seed, ..recipe })? else {
                continue;
            };
            let objection = self.objection(worker, validator, &input)?;
            let Some(objection) = objection else { return Ok(Generated::Valid(input)) };
            if self.is_generator() {
                let fault = format!(
                    "the generator is at fault: the validator rejects its input: {objection}"
                );
                bail!(self.with_input(fault, &input, recipe));
            }
            last_objection = objection;
        }
        Ok(Generated::Invalid(last_objection))
    }

    /// The written shape need not read what it has made.
    pub fn objection(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        input: &InputFile,
    ) -> Result<Option<String>> {
        match self {
            InputSource::Known(known) if known.is_written => {
                validator.objection_of_programs(worker, &input.path)
            }
            _ => {
                Ok(validator.objection(worker, &input.path)?.map(|objection| objection.to_string()))
            }
        }
    }

    /// `None` if a guess's rules cannot be met.
    pub fn generate_unchecked(
        &self,
        worker: &mut Worker,
        recipe: Recipe,
    ) -> Result<Option<InputFile>> {
        let (Recipe { seed, index, .. }, request) = (recipe, Request::from(recipe));
        let as_file = |shape, input| InputFile::of_input(worker, shape, input);
        match self {
            InputSource::Known(known) => {
                let wider = known.wider_at(index).and_then(|shape| shape.generate(&request).ok());
                let input = wider.map_or_else(|| known.shape.generate(&request), Ok);
                as_file(&known.shape, input.with_context(|| known.name.clone())?).map(Some)
            }
            InputSource::Guessed(stages) => stages
                .generate(index, &request)
                .map(|input| as_file(stages.first(), input))
                .transpose(),
            InputSource::Mutated(samples) => {
                InputFile::of_text(worker, &guess::mutate(samples, seed)).map(Some)
            }
            InputSource::Generator(generator) => match generator.run(worker, recipe, &[])? {
                Ran::Finished(run) => InputFile::at(run.output).map(Some),
                Ran::Failed(outcome) => {
                    bail!(
                        "the generator is at fault: `{}` got {}",
                        generator.call(recipe),
                        outcome.complaint()
                    )
                }
            },
        }
    }

    /// A complaint, followed by the input that it is about.
    pub fn with_input(&self, complaint: String, input: &InputFile, recipe: Recipe) -> String {
        let source = match self {
            InputSource::Generator(generator) => format!("`{}`", generator.call(recipe)),
            InputSource::Known(known) => known.name.clone(),
            InputSource::Guessed(_) | InputSource::Mutated(_) => "the guess".into(),
        };
        let lines = text::preview(&input.path, 12).map(|preview| preview.lines).unwrap_or_default();
        preview::captioned(
            complaint,
            &preview::section(&format!("the input, from {source}"), &lines),
        )
    }
}
