//! Timing right solutions against each other: one run at a time, interleaved, and each checked.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::caveats::{Caveat, caveats};
use crate::judge::Trial;
use crate::model::event::Ranked;
use crate::model::statistics::{self, median, spread};
use crate::model::{Case, CaseResult, Program, Sheet, Usage, Verdict};
use crate::programs::Executable;

const BUDGET: Duration = Duration::from_secs(10);
/// A new league starts where a solution takes this many times as long, and these seconds more.
const LEAGUE_RATIO: f64 = 4.0;
const LEAGUE_MARGIN: f64 = 0.1;

pub struct Contender<'a> {
    pub solution: &'a Program,
    pub program: &'a Executable,
    warm_up: f64,
    /// For each round, the usage on each case.
    rounds: Vec<Vec<Usage>>,
    /// For each round, the wall time of all the cases, in seconds.
    totals: Vec<f64>,
}

pub struct Race {
    pub ranking: Vec<Ranked>,
    pub caveats: Vec<Caveat>,
    pub had_flake: bool,
}

impl<'a> Contender<'a> {
    pub fn new(solution: &'a Program, program: &'a Executable, judged: &Sheet) -> Self {
        Contender {
            solution,
            program,
            warm_up: judged
                .results
                .iter()
                .map(|result| result.outcome.usage.wall.as_secs_f64())
                .sum(),
            rounds: Vec::new(),
            totals: Vec::new(),
        }
    }

    /// The best guess so far at its seconds for a round.
    fn pace(&self) -> f64 {
        if self.totals.is_empty() { self.warm_up } else { median(&self.totals) }
    }

    /// The index of the case whose median is largest, and that median.
    pub fn slowest(&self, measure: fn(&Usage) -> Duration) -> (usize, Duration) {
        let typical = |case: usize| {
            median(
                &self
                    .rounds
                    .iter()
                    .map(|round| measure(&round[case]).as_secs_f64())
                    .collect::<Vec<_>>(),
            )
        };
        let medians =
            (0..self.rounds[0].len()).map(|case| (case, Duration::from_secs_f64(typical(case))));
        medians.max_by_key(|(_, time)| *time).unwrap_or_default()
    }
}

/// The contenders have passed every case, which was also their warm-up. A failure now takes the
/// place of that pass on the solution's sheet.
pub fn race(
    trial: &Trial,
    mut contenders: Vec<Contender>,
    cases: &[Case],
    runs: Option<usize>,
    sheets: &mut [Sheet],
) -> Result<Race> {
    let (started, entered) = (Instant::now(), contenders.len());
    while let Some(heat) = next_heat(&contenders, runs, started.elapsed()) {
        let round = contenders[heat[0]].rounds.len();
        let done = runs
            .map_or(started.elapsed().div_duration_f64(BUDGET), |runs| round as f64 / runs as f64);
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

/// Who runs the next round: of those that need one, the league that has had the least time.
///
/// Far slower solutions race apart. They would use up the budget of a close race between quick
/// ones, and leave cold caches to whoever came after them.
fn next_heat(
    contenders: &[Contender],
    runs: Option<usize>,
    elapsed: Duration,
) -> Option<Vec<usize>> {
    let all = 0..contenders.len();
    let spent = |index: usize| contenders[index].totals.iter().sum::<f64>();
    let rounds = |index: usize| contenders[index].totals.len();
    let mut due: Vec<usize> = match runs {
        Some(runs) => all.filter(|&index| rounds(index) < runs).collect(),
        None if all.clone().any(|index| rounds(index) == 0) => {
            all.filter(|&index| rounds(index) == 0).collect()
        }
        None => {
            // Past the budget, two things are still worth having: a second round, since one says
            // nothing of the noise; and a fair share for quick solutions that slow ones crowded out.
            let share = |index| BUDGET.as_secs_f64() / if rounds(index) == 1 { 2.0 } else { 10.0 };
            let mut open = statistics::unsettled(&totals(contenders));
            open.retain(|&index| elapsed < BUDGET || spent(index) < share(index));
            open
        }
    };
    due.sort_by(|&a, &b| contenders[a].pace().total_cmp(&contenders[b].pace()));
    let leagues = due.chunk_by(|&a, &b| {
        contenders[b].pace() < LEAGUE_RATIO * contenders[a].pace() + LEAGUE_MARGIN
    });
    let time_had = |league: &[usize]| league.iter().map(|&index| spent(index)).sum::<f64>();
    leagues.min_by(|a, b| time_had(a).total_cmp(&time_had(b))).map(Vec::from)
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
        heat.sort_by_key(|index| order.hash_one(index));
        for index in heat.clone() {
            let Contender { solution, program, .. } = contenders[index];
            let outcome = trial.judge.judge(&mut worker, program, case)?;
            // In a dialogue, the wall time is largely the interactor's.
            let wall = if trial.judge.task.is_interactive() {
                outcome.usage.cpu
            } else {
                outcome.usage.wall
            };
            usages[index].push(Usage { wall, ..outcome.usage });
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
        contenders[index]
            .totals
            .push(usages[index].iter().map(|usage| usage.wall.as_secs_f64()).sum());
        contenders[index].rounds.push(std::mem::take(&mut usages[index]));
    }
    Ok(flaky)
}

pub fn totals<'a>(contenders: &'a [Contender]) -> Vec<&'a [f64]> {
    contenders.iter().map(|contender| contender.totals.as_slice()).collect()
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
