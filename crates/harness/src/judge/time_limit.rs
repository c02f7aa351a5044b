//! Deriving a time limit from the jury's submissions, where a problem states none.

use std::time::Duration;

use anyhow::{Result, bail};

use super::Judge;
use crate::model::{Case, Problem, Timing, Verdict, units};
use crate::programs::{Builder, Built};

/// The limit while they are timed.
const JURY_TIME: Duration = Duration::from_secs(30);

pub fn derive(
    judge: &Judge,
    builder: &Builder,
    problem: &Problem,
    timing: Timing,
) -> Result<Duration> {
    // A debug build's time would say nothing about the limit.
    let (builder, lenient) = (builder.without_debug(), judge.with_time_limit(JURY_TIME));
    let mut slowest = None;
    for solution in &problem.solutions {
        let counts = |case: &&Case| {
            solution
                .expectation
                .0
                .iter()
                .any(|required| required.bounds_time && required.covers(&case.name))
        };
        let cases: Vec<_> = problem.cases.iter().filter(counts).collect();
        if cases.is_empty() {
            continue;
        }
        let Built::Ready(program) = builder.solution(solution, &judge.limits)? else { continue };
        for (done, case) in cases.iter().enumerate() {
            builder
                .events
                .progress(format!("timing {}", solution.name), done as f64 / cases.len() as f64);
            let outcome = lenient.judge(&mut *judge.machine.worker()?, &program, case)?;
            // It will fail its own judging, and must not loosen everyone else's.
            if outcome.verdict == Verdict::TimeLimit {
                break;
            }
            slowest = slowest.max(Some((outcome.usage.cpu, &solution.name)));
        }
    }
    let Some((slowest, name)) = slowest else {
        bail!(
            "{} states no time limit, and has no accepted submission that runs here to derive one from; give --time-limit",
            problem.name
        );
    };
    let limit = timing.limit(slowest);
    let (shown, slowest) = (units::time_limit(limit), units::time(slowest));
    builder.events.note(format!(
        "time limit {shown}, derived from {} × {slowest} of {name}, rounded",
        timing.multiplier
    ));
    Ok(limit)
}
