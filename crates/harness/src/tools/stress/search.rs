//! Looking for the first input on which the solution is wrong.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::schedule::Schedule;
use super::tally::Tally;
use super::tester::{Failure, Tested, Tester};
use crate::judge::read_input;
use crate::model::stress::{Ending, SetAside};
use crate::model::{Event, units};
use crate::sys::Worker;
use crate::tools::inputs::{FULL_SIZE, Generated, InputFile, InputSource, Recipe, shapes};

/// How many inputs a `validate` program may reject in a row, before the search goes on to the next size.
const TRIES: u64 = 8;
/// After a failure on a doubtful input, the search goes on for a while in the hope of a safer one.
const INPUTS_AFTER_A_DOUBTFUL_FAILURE: usize = 400;
const TIME_FOR_A_SAFER_FAILURE: Duration = Duration::from_secs(3);

pub struct Bounds {
    pub first_seed: u64,
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
}

pub struct FirstFailure {
    pub failure: Failure,
    pub recipe: Recipe,
    /// Whether the input is guessed, and has what statements often forbid.
    is_doubtful: bool,
}

/// What a worker made of one recipe.
enum Step {
    Invalid(String),
    Tested(InputFile, Tested),
}

struct Search<'a> {
    tester: &'a Tester<'a>,
    source: &'a InputSource,
    schedule: &'a Schedule<'a>,
    bounds: &'a Bounds,
    started: Instant,
    tally: Tally,
    /// Why the last input was set aside.
    last_objection: String,
    first: Option<FirstFailure>,
}

pub fn search(
    tester: &Tester,
    source: &InputSource,
    bounds: &Bounds,
) -> Result<Option<FirstFailure>> {
    let schedule = &Schedule::new(source, bounds.first_seed, tester.compares());
    let mut search = Search {
        tester,
        source,
        schedule,
        bounds,
        started: Instant::now(),
        tally: Tally::default(),
        last_objection: String::new(),
        first: None,
    };
    let step = |worker: &mut Worker, index: usize| {
        let recipe = schedule.recipe(index);
        let step = match source.generate(worker, &tester.validator, recipe, TRIES)? {
            Generated::Invalid(objection) => Step::Invalid(objection),
            Generated::Valid(input) => {
                let tested = tester.test(worker, &input)?;
                if let Some(fault) =
                    fault_of_the_helpers(&tested, source, schedule.can_go_below(recipe))
                {
                    bail!(source.with_input(fault, &input, recipe));
                }
                Step::Tested(input, tested)
            }
        };
        Ok((recipe, step))
    };
    let count = bounds.iterations.unwrap_or(usize::MAX);
    let ended = tester.judge.machine.in_order(count, step, |_, (recipe, step)| {
        search.record(recipe, step)?;
        Ok(search.whether_to_go_on(recipe))
    });
    search.conclude(ended)
}

/// On an input that is surely valid, the reference and the checker have to work.
fn fault_of_the_helpers(
    tested: &Tested,
    source: &InputSource,
    can_go_below: bool,
) -> Option<String> {
    let outcome = match tested {
        _ if source.may_be_invalid() || !source.is_written() => return None,
        Tested::Unjudged(reason) => return Some(reason.clone()),
        Tested::ReferenceFailed(outcome) => outcome,
        Tested::ReferenceTooSlow(outcome) if !can_go_below => outcome,
        _ => return None,
    };
    Some(format!("the reference is at fault: it got {}", outcome.complaint()))
}

impl Search<'_> {
    fn record(&mut self, recipe: Recipe, step: Step) -> Result<()> {
        let set_aside = &mut self.tally.summary.set_aside;
        match step {
            Step::Invalid(objection) | Step::Tested(_, Tested::Unjudged(objection)) => {
                set_aside.invalid += 1;
                self.last_objection = objection;
            }
            Step::Tested(_, Tested::ReferencesDisagree) => set_aside.references_disagree += 1,
            Step::Tested(_, Tested::ReferenceFailed(outcome)) => {
                set_aside.reference_failed += 1;
                self.last_objection = outcome.complaint();
            }
            Step::Tested(input, Tested::ReferenceTooSlow(_)) => {
                if let Some(news) = self.schedule.go_below(&input, recipe) {
                    self.tester.events.warn(news);
                }
            }
            Step::Tested(input, Tested::Passed(answer)) => self.tally.add(input, recipe, answer),
            Step::Tested(input, Tested::Failed(failure)) => {
                self.tally.add(input, recipe, None);
                let is_doubtful = match self.source {
                    InputSource::Guessed(stages) => {
                        stages.is_daring(recipe.index, &read_input(&failure.input())?)
                    }
                    _ => false,
                };
                if self.first.is_none() || !is_doubtful {
                    self.first = Some(FirstFailure { failure: *failure, recipe, is_doubtful });
                }
            }
        }
        Ok(())
    }

    fn whether_to_go_on(&self, last: Recipe) -> ControlFlow<()> {
        let elapsed = self.started.elapsed();
        let share_of_time = self.bounds.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        let share_of_inputs =
            self.bounds.iterations.map_or(0.0, |all| last.index as f64 / all as f64);
        let label = format!("{} inputs, size {}", self.tally.summary.inputs, last.size);
        self.tester.events.progress(label, share_of_time.max(share_of_inputs));
        let is_settled = self.first.as_ref().is_some_and(|first| {
            !first.is_doubtful
                || last.index > first.recipe.index + INPUTS_AFTER_A_DOUBTFUL_FAILURE
                || elapsed > TIME_FOR_A_SAFER_FAILURE
        });
        if is_settled || share_of_time >= 1.0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// A failure is worth having even if the search `ended` in an error.
    fn conclude(mut self, ended: Result<()>) -> Result<Option<FirstFailure>> {
        let (events, is_interrupted) =
            (self.tester.events, self.tester.judge.machine.cancel.is_cancelled());
        let (ending, error) = match (&self.first, ended) {
            (Some(_), _) => (Ending::FoundAFailure, None),
            (None, Err(error)) if is_interrupted => (Ending::Interrupted, Some(error)),
            (None, Err(error)) => return Err(error),
            (None, Ok(())) => (Ending::FoundNothing, self.why_nothing_was_tested()),
        };
        let warnings = if ending == Ending::FoundNothing && error.is_none() {
            self.weaknesses()
        } else {
            Vec::new()
        };
        let summary = &mut self.tally.summary;
        (summary.ending, summary.seed, summary.time) =
            (ending, self.bounds.first_seed, self.started.elapsed());
        summary.inputs = self.first.as_ref().map_or(summary.inputs, |first| first.recipe.index + 1);
        summary.largest_size = summary.largest_size.min(self.schedule.largest_size());
        summary.compares = self.tester.compares();
        summary.guess_saved_by =
            self.source.is_guess().then(|| shapes::saving_command(self.tester.problem));
        events.emit(Event::SearchEnded(self.tally.summary));
        warnings.into_iter().for_each(|warning| events.warn(warning));
        error.map_or(Ok(self.first), Err)
    }

    fn why_nothing_was_tested(&self) -> Option<anyhow::Error> {
        Some(match self.tally.summary.set_aside {
            _ if self.tally.summary.inputs > 0 => return None,
            SetAside { references_disagree: 1.., .. } => {
                anyhow!(
                    "the references disagree on every input tried; stress one against the other"
                )
            }
            SetAside { invalid: 0, reference_failed: 0, .. } => anyhow!(
                "the reference is too slow on every input tried; raise --time-limit, or generate smaller inputs"
            ),
            _ => anyhow!(
                "every input was set aside, the last with: {}\nthe shape does not say all that the statement does; correct it ({} saves a guess)",
                self.last_objection,
                shapes::saving_command(self.tester.problem)
            ),
        })
    }

    /// Why finding nothing shows less than it seems to.
    fn weaknesses(&self) -> Vec<String> {
        let (summary, mut warnings) = (&self.tally.summary, Vec::new());
        if self.source.is_generator() && self.tally.keeps_repeating() {
            warnings.push(format!(
                "the generator keeps printing the same input ({} in {}); seed it with its first argument, or pass {{seed}} in --gen",
                units::count(summary.different_inputs, "different one"),
                summary.inputs
            ));
        }
        if summary.largest_size < FULL_SIZE
            && self.schedule.largest_size() == FULL_SIZE
            && !self.source.is_guess()
        {
            warnings.push("too few inputs were tried to reach the largest size; give more --time or --iterations".into());
        }
        warnings
    }
}
