//! Timing right solutions against each other: one run at a time, interleaved, and each checked.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::caveats::{Caveat, caveats};
use super::contender::{Contender, as_ranked, totals};
use super::heats::next_heat;
use crate::judge::Trial;
use crate::model::event::Ranked;
use crate::model::statistics::{self, median, spread};
use crate::model::{Case, CaseResult, Sheet, Sorting, Verdict};

/// For judging and timing together. However long the judging takes, timing gets half of it.
const BUDGET: Duration = Duration::from_secs(10);

pub struct Race {
    pub ranking: Vec<Ranked>,
    pub caveats: Vec<Caveat>,
    pub had_flake: bool,
}

/// The contenders have passed every case, which was also their warm-up. A failure now takes the
/// place of that pass on the solution's sheet.
pub fn race(
    trial: &Trial,
    mut contenders: Vec<Contender>,
    cases: &[Case],
    runs: Option<usize>,
    judging: Duration,
    sheets: &mut [Sheet],
) -> Result<Race> {
    let (started, entered) = (Instant::now(), contenders.len());
    let budget = BUDGET.saturating_sub(judging).max(BUDGET / 2);
    let left = || budget.saturating_sub(started.elapsed()).as_secs_f64();
    while let Some(heat) =
        next_heat(&Vec::from_iter(contenders.iter().map(Contender::runner)), runs, left())
    {
        let round = contenders[heat[0]].runner().rounds();
        let done = runs
            .map_or(started.elapsed().div_duration_f64(budget), |runs| round as f64 / runs as f64);
        trial.builder.events.progress(format!("timing, round {}", round + 1), done);
        for (case, failure) in run_heat(trial, &mut contenders, heat, cases)? {
            contenders.retain(|contender| contender.solution.name != failure.solution);
            if let Some(sheet) = sheets.iter_mut().find(|sheet| sheet.solution == failure.solution)
            {
                sheet.results[case] = failure;
            }
        }
    }
    Ok(Race {
        ranking: ranking(&contenders, cases),
        caveats: caveats(trial, &contenders)?,
        had_flake: contenders.len() < entered,
    })
}

/// Returns the failures, each with the index of its case.
fn run_heat(
    trial: &Trial,
    contenders: &mut [Contender],
    mut heat: Vec<usize>,
    cases: &[Case],
) -> Result<Vec<(usize, CaseResult)>> {
    let mut worker = trial.judge.machine.worker()?;
    let mut usages = vec![Vec::new(); contenders.len()];
    let mut flaky = Vec::new();
    for (position, case) in cases.iter().enumerate() {
        // A run is a little faster or slower for what ran before it, so the order is shuffled.
        let order = RandomState::new();
        heat.order_by_key(|index| order.hash_one(index));
        for index in heat.clone() {
            let Contender { solution, program, .. } = contenders[index];
            let outcome = trial.judge.judge(&mut worker, program, case)?;
            usages[index].push(as_ranked(trial, outcome.usage));
            if outcome.verdict != Verdict::Accepted {
                trial.builder.events.warn(format!(
                    "{} is flaky: it passed {}, and then got {} on it",
                    solution.name,
                    case.name,
                    outcome.verdict.code()
                ));
                flaky.push((position, trial.follow_up(solution, case, outcome)?));
                heat.retain(|&other| other != index);
            }
        }
    }
    for index in heat {
        contenders[index].add_timed_round(std::mem::take(&mut usages[index]));
    }
    Ok(flaky)
}

fn ranking(contenders: &[Contender], cases: &[Case]) -> Vec<Ranked> {
    let ranks = statistics::ranks(&totals(contenders));
    let entry = |&(index, rank): &(usize, usize)| {
        let contender = &contenders[index];
        let (slowest, slowest_cpu) = contender.slowest(|usage| usage.cpu);
        Ranked {
            solution: contender.solution.name.clone(),
            rank,
            median: Duration::from_secs_f64(median(&contender.totals)),
            spread: Duration::from_secs_f64(spread(&contender.totals)),
            ratio: median(&contender.totals) / median(&contenders[ranks[0].0].totals),
            runs: contender.totals.len(),
            merit: None,
            slowest_case: cases[slowest].name.clone(),
            slowest_cpu,
            memory: contender.rounds.iter().flatten().map(|usage| usage.memory).max().unwrap_or(0),
        }
    };
    ranks.iter().map(entry).collect()
}
