//! Reasons not to take a ranking at its word, each with advice.

use std::time::Duration;

use anyhow::Result;

use super::contender::{Contender, totals};
use crate::judge::Trial;
use crate::model::{Limits, statistics};
use crate::programs::Executable;

/// A native program that is done sooner than this has done little but start.
const START_UP: Duration = Duration::from_millis(5);

pub enum Caveat {
    OnlyStartUp(Vec<String>),
    Unsettled(Vec<String>),
}

impl Caveat {
    pub fn advice(&self) -> String {
        match self {
            Caveat::OnlyStartUp(names) => format!(
                "the cases are so small that this times mostly process start-up for {}; add a larger case to compare the algorithms",
                names.join(", ")
            ),
            Caveat::Unsettled(names) => format!(
                "the order of {} is not settled; give more --runs, fewer cases with --case, or a quieter machine",
                names.join(", ")
            ),
        }
    }
}

pub fn caveats(trial: &Trial, contenders: &[Contender]) -> Result<Vec<Caveat>> {
    let mut only_starting = Vec::new();
    for contender in contenders {
        if contender.slowest(|usage| usage.wall).1 < start_up(trial, contender.program)? {
            only_starting.push(contender.solution.name.clone());
        }
    }
    let open = statistics::unsettled(&totals(contenders))
        .into_iter()
        .map(|index| contenders[index].solution.name.clone());
    let open: Vec<String> = open.collect();
    let caveats = [
        (!only_starting.is_empty()).then_some(Caveat::OnlyStartUp(only_starting)),
        (open.len() > 1).then_some(Caveat::Unsettled(open)),
    ];
    Ok(caveats.into_iter().flatten().collect())
}

/// For an interpreter, half as much again as it takes to give up on an empty input.
fn start_up(trial: &Trial, program: &Executable) -> Result<Duration> {
    if !program.needs_runtime {
        return Ok(START_UP);
    }
    let mut worker = trial.judge.machine.worker()?;
    let limits = Limits { wall: Duration::from_millis(500), ..trial.judge.limits };
    let run = match worker.capture(program.command.clone(), limits) {
        Err(error) if error.is::<crate::sys::process::Mishap>() => return Ok(START_UP),
        captured => captured?.0,
    };
    Ok(if run.exceeded.is_some() { START_UP } else { run.usage.wall.mul_f64(1.5).max(START_UP) })
}
