//! Looking for the first input on which the solution is wrong.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::guide::{Guide, Maker, Proposal};
use super::overflow;
use super::step::{self, Step};
use super::tally::Tally;
use super::tester::{Failure, Runs, Tested, Tester};
use crate::formats::lookup;
use crate::judge::read_input;
use crate::model::stress::{Ending, SetAside};
use crate::model::{Event, Verdict, units};
use crate::programs::Builder;
use crate::sys::Worker;
use crate::tools::inputs::{FULL_SIZE, InputSource, Recipe, shapes};
use crate::tools::warming::Warming;

const PROGRESS_EVERY: Duration = Duration::from_millis(40);
/// After a failure on a doubtful input, the search goes on for a while in the hope of a safer one.
const INPUTS_AFTER_A_DOUBTFUL_FAILURE: usize = 400;
const TIME_FOR_A_SAFER_FAILURE: Duration = Duration::from_secs(3);

pub struct Bounds {
    pub first_seed: u64,
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
    /// Runs that are under way when the `time` is up go on, but not beyond this.
    pub cut_off: Option<Instant>,
}

pub struct Searched<'a> {
    pub first: Option<FirstFailure<'a>>,
    /// How many inputs had a say.
    pub compared: usize,
    /// How many of them were different.
    pub different: usize,
}

pub struct FirstFailure<'a> {
    pub failure: Failure,
    pub recipe: Recipe,
    /// How many inputs were made, up to this one.
    pub inputs: usize,
    /// If only the checked build fails, a tester for that.
    pub checked: Option<Tester<'a>>,
    /// Whether the input is guessed, and has what statements often forbid.
    is_doubtful: bool,
}

struct Search<'a, 't> {
    tester: &'a Tester<'t>,
    maker: &'a Maker<'a>,
    bounds: &'a Bounds,
    started: Instant,
    last_progress: Instant,
    guide: Guide,
    /// How many inputs were made, of any kind.
    made: usize,
    tally: Tally,
    /// Why the last input was set aside.
    last_objection: String,
    first: Option<FirstFailure<'t>>,
    /// A `TLE` where the reference is too slow as well. A wrong answer would say more, so it waits.
    slow_alone: Option<FirstFailure<'t>>,
}

/// With a `builder`, the checked build has a say where no reference has.
pub fn search<'t>(
    builder: Option<&Builder>,
    tester: &Tester<'t>,
    warming: &Warming,
    source: &InputSource,
    bounds: &Bounds,
) -> Result<Searched<'t>> {
    let (maker, started) = (&Maker::new(tester, source, bounds.first_seed), Instant::now());
    let new_search = || Search {
        tester,
        maker,
        bounds,
        started,
        last_progress: started,
        guide: Guide::new(maker, &warming.dialects, bounds.first_seed),
        made: 0,
        tally: Tally::default(),
        last_objection: String::new(),
        first: None,
        slow_alone: None,
    };
    let mut search = new_search();
    let mut run = || {
        // Ordinary runs make a start. What they have tried is tried again, now with its counts.
        search.go_on_while(|search| search.guide.is_blind() && !warming.is_done())?;
        if search.first.is_none() {
            let cancel = &tester.judge.machine.cancel;
            warming.wait(&bounds.time.map_or(cancel.clone(), |time| cancel.until(started + time)));
            if tester.quickest_runs() == Runs::Warm && search.share_of_time() < 0.5 {
                search = new_search();
            }
        }
        search.go_on_while(|_| true)?;
        search.first = search.first.take().or(search.slow_alone.take());
        builder.map_or(Ok(()), |builder| search.look_for_overflow(builder))
    };
    let ended = run();
    search.conclude(ended)
}

impl<'t> Search<'_, 't> {
    fn go_on_while(&mut self, goes_on: impl Fn(&Self) -> bool) -> Result<()> {
        let (tester, maker) = (self.tester, self.maker);
        while goes_on(self) && !self.is_over() {
            let mut round = self.guide.next_round();
            round.truncate(self.bounds.iterations.map_or(usize::MAX, |all| all - self.made));
            let task = |worker: &mut Worker, index: usize| {
                step::follow(tester, maker, worker, &round[index])
            };
            let cancel = &tester.judge.machine.cancel;
            let end = self.bounds.cut_off.map_or(cancel.clone(), |end| cancel.until(end));
            tester.judge.machine.in_order_until(&end, round.len(), task, |index, steps| {
                let was_dear = self.take(&round[index], steps)?;
                Ok(if was_dear || self.is_over() || !goes_on(self) {
                    Break(())
                } else {
                    Continue(())
                })
            })?;
        }
        Ok(())
    }

    /// Returns whether the round is to be planned again.
    fn take(&mut self, proposal: &Proposal, steps: Vec<Step>) -> Result<bool> {
        let was_dear = self.guide.learn(proposal, &steps);
        for step in
            steps.into_iter().take(self.bounds.iterations.map_or(usize::MAX, |all| all - self.made))
        {
            self.made += 1;
            self.record(step)?;
        }
        if self.last_progress.elapsed() > PROGRESS_EVERY {
            let share_of_inputs =
                self.bounds.iterations.map_or(0.0, |all| self.made as f64 / all as f64);
            let label = format!("{} inputs", self.tally.summary.inputs);
            self.tester.events.progress(label, self.share_of_time().max(share_of_inputs));
            self.last_progress = Instant::now();
        }
        Ok(was_dear)
    }

    fn record(&mut self, step: Step) -> Result<()> {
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
            Step::Tested(made, Tested::ReferenceTooSlow(_)) => {
                if let Some(news) = self.maker.schedule.go_below(&made.file, made.recipe) {
                    self.tester.events.warn(news);
                }
            }
            Step::Tested(_, Tested::BothTooSlow) => self.maker.schedule.note_a_wait(),
            Step::Tested(made, Tested::Passed(passed)) => {
                if passed.has_waited {
                    self.maker.schedule.note_a_wait();
                }
                self.tally.add(*made, Some(&passed));
            }
            Step::Tested(made, Tested::Failed(failure)) => {
                let recipe = made.recipe;
                self.tally.add(*made, None);
                let is_doubtful = match self.maker.source {
                    InputSource::Guessed(stages) => {
                        stages.is_daring(recipe.index, &read_input(&failure.input())?)
                    }
                    _ => false,
                };
                let (failure, inputs) = (*failure, self.made);
                let is_slow_alone = failure.outcome.verdict == Verdict::TimeLimit
                    && failure.answer().is_none()
                    && !self.tester.references.is_empty();
                let found = FirstFailure { failure, recipe, inputs, checked: None, is_doubtful };
                if is_slow_alone {
                    self.maker.schedule.leave_the_limits();
                    self.slow_alone.get_or_insert(found);
                } else if self.first.is_none() || !is_doubtful {
                    self.first = Some(found);
                }
            }
        }
        Ok(())
    }

    fn share_of_time(&self) -> f64 {
        self.bounds.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time))
    }

    fn is_over(&self) -> bool {
        let is_settled = self.first.as_ref().is_some_and(|first| {
            !first.is_doubtful
                || self.made > first.inputs + INPUTS_AFTER_A_DOUBTFUL_FAILURE
                || self.started.elapsed() > TIME_FOR_A_SAFER_FAILURE
        });
        is_settled
            || self.bounds.cut_off.is_some_and(|end| end < Instant::now())
            || self.bounds.iterations.is_some_and(|all| self.made >= all)
            || self.made > 0 && self.share_of_time() >= 1.0
    }

    fn look_for_overflow(&mut self, builder: &Builder) -> Result<()> {
        let (tester, summary) = (self.tester, &self.tally.summary);
        let is_unanswered = !tester.compares() || self.maker.schedule.was_lowered();
        if self.first.is_none()
            && is_unanswered
            && summary.inputs > 0
            && !self.maker.source.is_guess()
            && let Some(checked) = overflow::checked_tester(builder, tester)?
            && let Some((failure, recipe)) = overflow::first_trap(&checked, self.maker)?
        {
            let (inputs, checked) = (self.made, Some(checked));
            self.first =
                Some(FirstFailure { failure, recipe, inputs, checked, is_doubtful: false });
        }
        Ok(())
    }

    /// A failure is worth having even if the search `ended` in an error.
    fn conclude(mut self, ended: Result<()>) -> Result<Searched<'t>> {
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
        if self.first.is_none() && error.is_none() {
            self.tally.summary.unreached = self.tally.unreached(&self.tester.solution);
        }
        let summary = &mut self.tally.summary;
        summary.solution.clone_from(&self.tester.program.name);
        (summary.ending, summary.seed, summary.time) =
            (ending, self.bounds.first_seed, self.started.elapsed());
        summary.inputs = self.first.as_ref().map_or(summary.inputs, |first| first.inputs);
        summary.largest_size = summary.largest_size.min(self.maker.schedule.largest_size());
        summary.compares = self.tester.compares();
        summary.guess_saved_by =
            self.maker.source.is_guess().then(|| shapes::saving_command(self.tester.problem));
        summary.place_for_a_brute =
            lookup::place_for_a_brute(self.tester.problem, &self.tester.program);
        let (compared, different) = (summary.inputs, summary.different_inputs);
        events.emit(Event::SearchEnded(self.tally.summary));
        warnings.into_iter().for_each(|warning| events.warn(warning));
        error.map_or(Ok(Searched { first: self.first, compared, different }), Err)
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
        if self.maker.source.is_generator() && self.tally.keeps_repeating() {
            warnings.push(format!(
                "the generator keeps printing the same input ({} in {}); seed it with its first argument, or pass {{seed}} in --gen",
                units::count(summary.different_inputs, "different one"),
                summary.inputs
            ));
        }
        if summary.largest_size < FULL_SIZE
            && self.maker.schedule.largest_size() == FULL_SIZE
            && !self.maker.source.is_guess()
        {
            warnings.push("too few inputs were tried to reach the largest size; give more --time or --iterations (a first run also spends time on compiling)".into());
        }
        warnings
    }
}
