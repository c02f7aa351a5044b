//! Making the inputs: from the edges of a written shape, and at random from it or the generator.

use anyhow::{Context, Result, bail};
use judge_shape::guess::Guess;
use judge_shape::{Edge, Profile, Shape};

use crate::judge::Validator;
use crate::model::{Events, Problem};
use crate::programs::Builder;
use crate::sys::Worker;
use crate::tools::inputs::{Generator, Inputs, Made, Seed, shapes};

/// How many seeds an order gets, where constraints or a `validate` program are in the way.
const TRIES: u64 = 12;
/// The sizes of random inputs, which take turns.
const SIZES: [u64; 16] = [4, 40, 8, 2, 55, 12, 6, 25, 3, 70, 10, 5, 33, 7, 16, 1];

pub struct Supply {
    /// The written shape, the generator or both.
    sources: Vec<Inputs>,
    pub edges: Vec<Edge>,
    first_seed: u64,
}

/// Each has a number, and the same order always gives the same input.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// With the edge's index.
    Edge(usize, usize),
    Random(usize),
    Largest(usize),
}

impl Supply {
    /// A guess may give invalid inputs, and a stored one would fail right solutions for good.
    pub fn check_that_there_is_one(problem: &Problem, events: &Events) -> Result<()> {
        if problem.shape.is_some() || problem.generator.is_some() {
            return Ok(());
        }
        let Some(guess) = Guess::new(&shapes::samples(problem)?) else {
            bail!(
                "{} has no shape and no generator; {}",
                problem.name,
                shapes::how_to_write(problem)
            );
        };
        shapes::show(events, problem, &guess);
        bail!(
            "nothing was stored, because a guess may give invalid inputs\nrun {}, check that file against the statement and put in its constraints; then harden again",
            shapes::saving_command(problem)
        )
    }

    pub fn of(builder: &Builder, problem: &Problem, first_seed: u64) -> Result<Supply> {
        let (mut sources, mut edges) = (Vec::new(), Vec::new());
        if let Some(file) = shapes::written(problem)? {
            if shapes::is_unsure(problem) {
                builder.events.warn(format!("{} still has a guess's `# Unsure` lines, so new cases are marked as guessed; check each against the statement, and delete it", file.name));
            }
            match file.shape.check_bounds().with_context(|| file.name.clone()) {
                Ok(()) => {
                    edges = file.shape.edges();
                    sources.push(Inputs::Written(file));
                }
                Err(error) if problem.generator.is_none() => return Err(error),
                // It is there only to validate.
                Err(_) => {}
            }
        }
        if let Some(program) = &problem.generator {
            sources.push(Inputs::Program(Generator::build(builder, problem, program, &[])?));
        }
        Ok(Supply { sources, edges, first_seed })
    }

    pub fn shape(&self) -> Option<&Shape> {
        if let Inputs::Written(file) = &self.sources[0] { Some(&file.shape) } else { None }
    }

    /// The source that can shrink an order's input, and the seed that it was made from.
    pub fn origin(&self, order: Order) -> (&Inputs, Seed) {
        let (Order::Edge(_, number) | Order::Random(number) | Order::Largest(number)) = order;
        let seed = self.first_seed.wrapping_mul(1000).wrapping_add(number as u64);
        // Each size comes to each source in time.
        let source = &self.sources[(number + number / SIZES.len()) % self.sources.len()];
        match order {
            Order::Edge(..) => (&self.sources[0], Seed::new(seed, 100)),
            Order::Random(_) => (source, Seed::new(seed, SIZES[number % SIZES.len()])),
            Order::Largest(_) => (source, Seed { is_largest: true, ..Seed::new(seed, 100) }),
        }
    }

    pub fn is_largest(&self, order: Order) -> bool {
        match order {
            Order::Edge(index, _) => self.edges[index].is_largest(),
            order => matches!(order, Order::Largest(_)),
        }
    }

    /// The inner error is why no valid input came of it.
    pub fn make(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        order: Order,
    ) -> Result<Result<(Made, Option<Profile>), String>> {
        let (source, seed) = self.origin(order);
        let tries = if self.is_largest(order) { TRIES / 4 } else { TRIES };
        let (Order::Edge(index, _), Some(shape)) = (order, self.shape()) else {
            return Ok(source.make(worker, validator, seed, tries)?.map(|made| (made, None)));
        };
        let mut objection = "its constraints cannot be met there".to_string();
        for attempt in 0..tries {
            worker.cancel.check()?;
            let number = seed.number.wrapping_add((index as u64) << 20 | attempt << 40);
            let Some(input) = shape.generate_at(&self.edges[index], number) else { continue };
            let made = Made::of_text(worker, &input.text)?;
            match validator.objection_of_programs(worker, &made.path)? {
                None => return Ok(Ok((made, Some(shape.profile(&input))))),
                Some(why) => objection = why,
            }
        }
        Ok(Err(objection))
    }
}
