//! Making the input that a strategy has proposed.

use std::sync::Arc;

use anyhow::Result;
use judge_shape::{Input, Mutation, Request, Shape, Structure};

use super::{Proposal, Strategy};
use crate::sys::Worker;
use crate::tools::inputs::{Clues, FULL_SIZE, Generated, InputFile, InputSource, Recipe, shapes};
use crate::tools::stress::schedule::Schedule;
use crate::tools::stress::tester::Tester;

/// How many inputs a `validate` program may reject in a row, before the search goes on to the next size.
const TRIES: u64 = 8;
/// How many values a structure has while it is climbed, and at the limits.
const ROOM_TO_CLIMB: f64 = 3000.0;
const LARGEST_ROOM: f64 = 1e6;

pub struct Maker<'a> {
    tester: &'a Tester<'a>,
    pub source: &'a InputSource,
    pub schedule: Schedule<'a>,
    clues: Clues,
}

pub struct Made {
    pub file: InputFile,
    pub recipe: Recipe,
    /// If a shape made it, and it is not large.
    pub input: Option<Arc<Input>>,
    pub structure: Option<Structure>,
    /// Whether a bisection has ended at it.
    pub is_at_a_boundary: bool,
}

impl Made {
    fn new(mut file: InputFile, recipe: Recipe) -> Made {
        let input = file.input.take().map(Arc::new);
        Made { file, recipe, input, structure: None, is_at_a_boundary: false }
    }
}

impl<'a> Maker<'a> {
    pub fn new(tester: &'a Tester, source: &'a InputSource, first_seed: u64) -> Maker<'a> {
        let references = tester.references.iter().map(|reference| &reference.program);
        let clues = Clues::of(tester.problem, &tester.program, references);
        Maker {
            tester,
            source,
            schedule: Schedule::new(source, first_seed, tester.compares()),
            clues,
        }
    }

    pub fn can_follow(&self, strategy: Strategy) -> bool {
        match self.source {
            _ if self.schedule.stays_small
                && matches!(strategy, Strategy::Sweep | Strategy::Largest) =>
            {
                false
            }
            InputSource::Known(_) => true,
            // A guess knows no limits.
            InputSource::Guessed(_) => !matches!(strategy, Strategy::Largest | Strategy::Climb),
            InputSource::Generator(_) | InputSource::Mutated(_) => false,
        }
    }

    pub fn samples(&self) -> Vec<Arc<Input>> {
        let texts = shapes::samples(self.tester.problem).unwrap_or_default();
        let short = texts.iter().filter(|text| text.len() < ROOM_TO_CLIMB as usize);
        short.filter_map(|text| self.source.shape_at(0)?.read(text).ok()).map(Arc::new).collect()
    }

    /// An `Err` inside is the objection to an invalid input.
    pub fn make(&self, worker: &mut Worker, proposal: &Proposal) -> Result<Result<Made, String>> {
        let recipe = self.schedule.recipe(proposal);
        if let Some(shape) = self.source.shape_at(recipe.index)
            && let Some((input, structure)) = self.guided(shape, proposal, recipe)
            && let Ok(made) = self.checked(worker, input, recipe)?
        {
            return Ok(Ok(Made { structure, ..made }));
        }
        self.random(worker, recipe)
    }

    fn random(&self, worker: &mut Worker, recipe: Recipe) -> Result<Result<Made, String>> {
        Ok(match self.source.generate(worker, &self.tester.validator, recipe, TRIES)? {
            Generated::Valid(file) => Ok(Made::new(file, recipe)),
            Generated::Invalid(objection) => Err(objection),
        })
    }

    /// For an input that the source's shape has made.
    pub fn checked(
        &self,
        worker: &mut Worker,
        input: Input,
        recipe: Recipe,
    ) -> Result<Result<Made, String>> {
        let shape = self.source.shape_at(0).expect("a shape has made it");
        let file = InputFile::of_input(worker, shape, input)?;
        let objection = self.source.objection(worker, &self.tester.validator, &file)?;
        Ok(objection.map_or_else(|| Ok(Made::new(file, recipe)), Err))
    }

    /// `None` leaves it to chance.
    fn guided(
        &self,
        shape: &Shape,
        proposal: &Proposal,
        recipe: Recipe,
    ) -> Option<(Input, Option<Structure>)> {
        let (seed, request) = (recipe.seed, Request::from(recipe));
        let mutated = |input: &Input, mutation| {
            shape.mutate(input, mutation, &self.clues.dictionary, &request)
        };
        let structured = |structure: Structure, room| {
            let input = shape.generate_at(&shape.structured(&structure, room)?, seed)?;
            let planted = (seed % 3 == 0).then(|| mutated(&input, Mutation::Plant)).flatten();
            Some((planted.unwrap_or(input), Some(structure)))
        };
        let own_or_random =
            || proposal.structure.clone().unwrap_or_else(|| Structure::random(seed));
        let input = match (proposal.strategy, &proposal.parent) {
            (Strategy::Constants, _) => {
                mutated(&shape.generate(&request).ok()?, Mutation::Constants)
            }
            (Strategy::Bisect, parent) => parent.as_deref().cloned(),
            (Strategy::Vary | Strategy::Climb, Some(parent)) => mutated(parent, Mutation::Any),
            (Strategy::Vary, None) => mutated(&shape.generate(&request).ok()?, Mutation::Any),
            (Strategy::Climb, None) => return structured(own_or_random(), ROOM_TO_CLIMB),
            (Strategy::Largest, _) if recipe.is_largest => {
                match self.planned_largest(shape, proposal.turn, seed) {
                    None => return structured(own_or_random(), LARGEST_ROOM),
                    planned => planned,
                }
            }
            _ => None,
        };
        input.map(|input| (input, None))
    }

    /// Even turns go to the attacks and then to the edges, while they last.
    fn planned_largest(&self, shape: &Shape, turn: usize, seed: u64) -> Option<Input> {
        let attacks = self.clues.attacks.iter().map(|&attack| Structure::attacking(attack, seed));
        let attacks = attacks.filter_map(|structure| shape.structured(&structure, LARGEST_ROOM));
        let mut all =
            attacks.chain(shape.edges().into_iter().filter(|edge| edge.is_largest()).skip(1));
        shape.generate_at(&all.nth(turn / 2).filter(|_| turn.is_multiple_of(2))?, seed)
    }

    /// The first few of the largest inputs, those that are likeliest to overflow among them.
    pub fn largest(&self, worker: &mut Worker, number: usize) -> Result<Result<Made, String>> {
        let recipe =
            Recipe { size: FULL_SIZE, is_largest: true, ..self.schedule.recipe_at(number) };
        let at_an_edge = self.source.shape_at(0).and_then(|shape| {
            let edge = shape.edges().into_iter().filter(|edge| edge.is_largest()).nth(number)?;
            shape.generate_at(&edge, recipe.seed)
        });
        match at_an_edge {
            Some(input) => self.checked(worker, input, recipe),
            None => self.random(worker, recipe),
        }
    }
}
