//! Looking for the first input on which the solution is wrong.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::coverage::Coverage;
use super::tester::{Attempt, Failure, Tester, Unjudged};
use crate::judge::read_input;
use crate::model::{Verdict, units};
use crate::sys::Worker;
use crate::tools::inputs::{Inputs, Made, Seed, shapes};

/// Short, so that even a solution that takes seconds to start meets the largest size.
const FIRST_SWEEP: [u64; 5] = [0, 3, 10, 35, 100];
/// After that, sizes climb from 0 to 100 in this many inputs, and then start again.
const SWEEP: usize = 16;
/// How many inputs a `validate` program may reject in a row, before the search goes on to the next size.
const TRIES: u64 = 8;
/// A reference that is slow on so few bytes is slow for their values.
const SHORT_INPUT: u64 = 60;

/// After a failure on a daring input, the search goes on among the others for so many inputs, unless
/// it has taken this long. A failure there is likelier to be valid.
const SECOND_LOOK: (usize, Duration) = (400, Duration::from_secs(3));

pub struct Bounds {
    pub first_seed: u64,
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
}

pub struct Search {
    pub tried: usize,
    pub failure: Option<(Failure, Seed)>,
}

/// How far inputs may go, which falls when the reference is too slow.
struct Ceiling {
    size: AtomicU64,
    magnitude: AtomicU64,
}

/// Depends on the index alone, so that a seed finds the same input on any machine. Most sizes are
/// small, and each sweep is shifted so that all of them come up in time.
pub fn size_at(index: usize, largest: u64) -> u64 {
    let Some(index) = index.checked_sub(FIRST_SWEEP.len()) else {
        return FIRST_SWEEP[index] * largest / 100;
    };
    let shift = (index / SWEEP * 7 % 10) as f64 / 10.0;
    let progress = (((index % SWEEP) as f64 + shift) / (SWEEP - 1) as f64).min(1.0);
    (progress.powi(3) * largest as f64).round() as u64
}

/// A shape's largest inputs are dear, and most wrong answers show on small ones. So only every
/// third sweep goes all the way.
fn size_of_shape_at(index: usize, largest: u64) -> u64 {
    match index / SWEEP % 3 {
        1 => size_at(FIRST_SWEEP.len() + index, largest),
        _ => (1 + index % SWEEP) as u64 * largest.min(SWEEP as u64) / SWEEP as u64,
    }
}

impl Ceiling {
    fn seed(&self, tester: &Tester, inputs: &Inputs, number: u64, index: usize) -> Seed {
        let largest = self.size.load(Relaxed);
        let size = match inputs {
            Inputs::Program(_) => size_at(index, largest),
            Inputs::Written(_) if !tester.compares() => size_at(index, largest),
            _ => size_of_shape_at(index, largest),
        };
        let is_largest = size == 100 && (index < SWEEP || !(index / SWEEP).is_multiple_of(2));
        Seed { number, size, magnitude: self.magnitude.load(Relaxed), is_largest, index }
    }

    /// Returns what to tell the user, if it is news.
    fn lower(&self, inputs: &Inputs, input: &Made, seed: Seed) -> Option<String> {
        if input.bytes <= SHORT_INPUT
            && !matches!(inputs, Inputs::Program(_))
            && seed.magnitude > 30
        {
            let is_news =
                self.magnitude.fetch_min(seed.magnitude / 2, Relaxed) > seed.magnitude / 2;
            return is_news.then(|| {
                "the reference is too slow on a short input; going on with smaller values".into()
            });
        }
        let lower = seed.size / 2;
        (self.size.fetch_min(lower, Relaxed) > lower).then(|| {
            format!(
                "the reference is too slow at size {}; going on with sizes up to {lower}",
                seed.size
            )
        })
    }
}

pub fn search(tester: &Tester, inputs: &Inputs, bounds: &Bounds) -> Result<Search> {
    let (started, events, machine) = (Instant::now(), tester.events, tester.judge.machine);
    let ceiling = Ceiling { size: AtomicU64::new(100), magnitude: AtomicU64::new(100) };
    let (mut coverage, mut failure) = (Coverage::default(), None);
    let mut is_daring = false;
    let task = |worker: &mut Worker, index: usize| {
        let seed =
            ceiling.seed(tester, inputs, bounds.first_seed.wrapping_add(index as u64), index);
        let input = match inputs.make(worker, &tester.validator, seed, TRIES)? {
            Ok(input) => input,
            Err(objection) => return Ok((seed, Err(objection))),
        };
        let blame = |message| anyhow!(inputs.blame(&input, seed, message));
        match tester.attempt(worker, &input) {
            Err(error) if error.is::<Unjudged>() && inputs.is_guess() => {
                Ok((seed, Err(error.to_string())))
            }
            Err(error) if error.is::<Unjudged>() => Err(blame(error.to_string())),
            Ok(Attempt::ReferenceFailed(outcome))
                if !inputs.is_guess()
                    && (outcome.verdict != Verdict::TimeLimit
                        || seed.size == 0
                            && (matches!(inputs, Inputs::Program(_)) || seed.magnitude <= 30)) =>
            {
                Err(blame(format!("the reference is at fault: it got {}", outcome.complaint())))
            }
            attempt => Ok((seed, Ok((attempt?, input)))),
        }
    };
    let take = |index: usize, (seed, tried): (Seed, Result<(Attempt, Made), String>)| {
        match tried {
            Err(objection) => {
                (coverage.rejected, coverage.last_objection) = (coverage.rejected + 1, objection)
            }
            Ok((Attempt::ReferencesDisagree, _)) => coverage.disputed += 1,
            Ok((Attempt::ReferenceFailed(outcome), input))
                if outcome.verdict == Verdict::TimeLimit =>
            {
                ceiling.lower(inputs, &input, seed).into_iter().for_each(|news| events.warn(news))
            }
            Ok((Attempt::ReferenceFailed(outcome), _)) => {
                (coverage.broke_the_reference, coverage.last_objection) =
                    (coverage.broke_the_reference + 1, outcome.complaint())
            }
            Ok((Attempt::Agreed(answer), input)) => coverage.add(input, seed, answer),
            Ok((Attempt::Failed(found), input)) => {
                coverage.add(input, seed, None);
                is_daring = match inputs {
                    Inputs::Guessed(stages) => {
                        stages.is_daring(index, &read_input(&found.input())?)
                    }
                    _ => false,
                };
                if failure.is_none() || !is_daring {
                    failure = Some((*found, seed));
                }
            }
        }
        let by_time = bounds.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        let by_count = bounds.iterations.map_or(0.0, |iterations| index as f64 / iterations as f64);
        events.progress(
            format!("{} inputs, size {}", coverage.tried, seed.size),
            by_time.max(by_count),
        );
        let is_settled = failure.as_ref().is_some_and(|(_, Seed { index: found, .. })| {
            !is_daring || index > found + SECOND_LOOK.0 || started.elapsed() > SECOND_LOOK.1
        });
        Ok(if is_settled || by_time >= 1.0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    };
    let ended = machine.in_order(bounds.iterations.unwrap_or(usize::MAX), task, take);
    if machine.cancel.is_cancelled() && failure.is_none() {
        events.note(format!("no difference in {} so far", units::count(coverage.tried, "input")));
    }
    if failure.is_none() {
        ended?;
    }
    coverage.tell_what_was_set_aside(events);
    match coverage {
        Coverage { tried: 1.., .. } => {}
        Coverage { disputed: 1.., .. } => {
            bail!("the references disagree on every input tried; stress one against the other")
        }
        Coverage { rejected: 0, broke_the_reference: 0, .. } => bail!(
            "the reference is too slow on every input tried; raise --time-limit, or generate smaller inputs"
        ),
        _ => bail!(
            "every input was set aside, the last with: {}\nthe shape does not say all that the statement does; correct it ({} saves a guess)",
            coverage.last_objection,
            shapes::saving_command(tester.problem)
        ),
    }
    if failure.is_none() {
        let ceiling = ceiling.size.load(Relaxed);
        coverage.largest_size = coverage.largest_size.min(ceiling);
        coverage.tell(tester, inputs);
        if coverage.largest_size < ceiling && ceiling == 100 && !inputs.is_guess() {
            events.warn("too few inputs were tried to reach the largest size; give more --time or --iterations");
        }
    }
    Ok(Search { tried: coverage.tried, failure })
}
