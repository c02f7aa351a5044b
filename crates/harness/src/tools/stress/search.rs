//! Looking for the first input on which the solution is wrong.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::{Attempt, Failure, Input, Seed, Stress};
use crate::model::event::Event;
use crate::model::{Outcome, Verdict, preview, units};
use crate::sys::{Worker, text};

/// Short, so that even a solution that takes seconds to start meets the largest size.
const FIRST_SWEEP: [u64; 5] = [0, 3, 10, 35, 100];
/// After that, sizes climb from 0 to 100 in this many inputs, and then start again.
const SWEEP: usize = 16;

pub struct Bounds {
    pub first_seed: u64,
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
}

pub struct Search {
    pub tried: usize,
    pub largest_size: u64,
    pub failure: Option<Failure>,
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

pub fn search(stress: &Stress, bounds: &Bounds) -> Result<Search> {
    let started = Instant::now();
    let largest = AtomicU64::new(100);
    let mut found = Search { tried: 0, largest_size: 0, failure: None };
    let mut distinct = HashSet::new();

    let task = |worker: &mut Worker, index: usize| {
        let seed = Seed {
            number: bounds.first_seed.wrapping_add(index as u64),
            size: size_at(index, largest.load(Ordering::Relaxed)),
        };
        let input = stress.generate(worker, seed, &[])?;
        let input = input.map_err(|outcome| {
            anyhow!(
                "the generator is at fault: `gen {} {}` got {}",
                seed.number,
                seed.size,
                outcome.complaint()
            )
        })?;
        match stress.attempt(worker, &input)? {
            Attempt::Invalid(objection) => Err(blame(
                &input,
                format!("the generator is at fault: the validator rejects its input: {objection}"),
            )),
            Attempt::ReferenceFailed(outcome) if !is_only_slow(&outcome, seed) => Err(blame(
                &input,
                format!("the reference is at fault: it got {}", outcome.complaint()),
            )),
            attempt => Ok((input, attempt)),
        }
    };
    let take = |_, (input, attempt): (Input, Attempt)| {
        if let Attempt::ReferenceFailed(_) = attempt {
            let lower = input.seed.size / 2;
            if largest.fetch_min(lower, Ordering::Relaxed) > lower {
                stress.events.warn(format!(
                    "the reference is too slow at size {}; going on with sizes up to {lower}",
                    input.seed.size
                ));
            }
        } else {
            found.tried += 1;
            found.largest_size = found.largest_size.max(input.seed.size);
            distinct.insert(input.digest);
        }
        if let Attempt::Failed(failure) = attempt {
            found.failure = Some(*failure);
        }
        let by_time = bounds.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        let by_count =
            bounds.iterations.map_or(0.0, |iterations| found.tried as f64 / iterations as f64);
        let label = format!("{} inputs, size {}", found.tried, input.seed.size);
        stress.events.emit(Event::Progressed {
            label,
            done: (1000.0 * by_time.max(by_count)) as u64,
            total: 1000,
        });
        Ok(if found.failure.is_some() || by_time >= 1.0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    };
    let ended = stress.judge.machine.in_order(bounds.iterations.unwrap_or(usize::MAX), task, take);

    if found.failure.is_none()
        && (distinct.len() == 1 && found.tried > 2 || distinct.len() * 20 < found.tried)
    {
        let variety = units::count(distinct.len(), "different one");
        stress.events.warn(format!("the generator keeps printing the same input ({variety} in {}); seed it with its first argument", found.tried));
    }
    found.largest_size = found.largest_size.min(largest.load(Ordering::Relaxed));
    if ended.is_ok() && found.failure.is_none() && found.tried < FIRST_SWEEP.len() {
        stress.events.warn(
            "too few inputs were tried to reach the largest size; give more --time or --iterations",
        );
    }
    if stress.judge.machine.cancel.is_cancelled() && found.failure.is_none() {
        stress
            .events
            .note(format!("no difference in {} so far", units::count(found.tried, "input")));
    }
    ended?;
    ensure!(
        found.tried > 0,
        "the reference is too slow on every input tried; raise --time-limit, or generate smaller inputs"
    );
    Ok(found)
}

fn is_only_slow(outcome: &Outcome, seed: Seed) -> bool {
    outcome.verdict == Verdict::TimeLimit && seed.size > 0
}

fn blame(input: &Input, message: String) -> anyhow::Error {
    let lines = text::preview(&input.path, 12).map(|preview| preview.lines).unwrap_or_default();
    let title = format!("the input, from `gen {} {}`", input.seed.number, input.seed.size);
    anyhow!(
        preview::section(&title, &lines)
            .iter()
            .fold(message, |message, line| format!("{message}\n{line}"))
    )
}
