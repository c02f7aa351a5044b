//! Timing right solutions against each other: one run at a time, interleaved, and each checked.

mod statistics;

use crate::build::Program;
use crate::cases::Case;
use crate::event::{Event, Ranked};
use crate::judge::{self, Verdict};
use crate::problem::Recipe;
use crate::process::{Limits, Usage};
use crate::trial::Trial;
use anyhow::Result;
use statistics::{median, spread};
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_secs(10);
/// A native program that is done sooner than this has done little but start.
const START_UP: Duration = Duration::from_millis(5);

pub struct Contender<'a> {
    recipe: &'a Recipe,
    program: &'a Program,
    /// For each round, the usage on each case.
    rounds: Vec<Vec<Usage>>,
    /// For each round, the wall time of all the cases, in seconds.
    totals: Vec<f64>,
}

pub struct Race {
    pub ranking: Vec<Ranked>,
    pub doubts: Vec<Doubt>,
    pub had_flake: bool,
}

/// Why a ranking should not be taken at its word.
pub enum Doubt {
    OnlyStartUp(Vec<String>),
    Unsettled(Vec<String>),
}

impl Doubt {
    pub fn advice(&self) -> String {
        match self {
            Doubt::OnlyStartUp(names) => format!(
                "the cases are so small that this times mostly process start-up for {}; add a larger case to compare the algorithms",
                names.join(", ")
            ),
            Doubt::Unsettled(names) => format!(
                "the order of {} is not settled; give more --runs, fewer cases with --case, or a quieter machine",
                names.join(", ")
            ),
        }
    }
}

impl<'a> Contender<'a> {
    pub fn new(recipe: &'a Recipe, program: &'a Program) -> Self {
        Contender { recipe, program, rounds: Vec::new(), totals: Vec::new() }
    }

    /// The index of the case whose median is largest, and that median.
    fn slowest(&self, measure: fn(&Usage) -> Duration) -> (usize, Duration) {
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

/// The contenders have passed every case, which was also their warm-up.
pub fn race(
    trial: &Trial,
    mut contenders: Vec<Contender>,
    cases: &[Case],
    runs: Option<usize>,
) -> Result<Race> {
    let (started, entered) = (Instant::now(), contenders.len());
    let mut running: Vec<usize> = (0..entered).collect();
    for round in 1.. {
        let flaky = run_round(trial, &mut contenders, &running, cases, round)?;
        contenders.retain(|contender| !flaky.contains(&contender.recipe.name));
        running = match runs {
            Some(runs) if round < runs => (0..contenders.len()).collect(),
            None if started.elapsed() < BUDGET => statistics::unsettled(&totals(&contenders)),
            _ => Vec::new(),
        };
        if running.is_empty() {
            break;
        }
        let (done, total) = runs
            .map_or((started.elapsed().as_millis(), BUDGET.as_millis()), |runs| {
                (round as u128, runs as u128)
            });
        trial.judge.session.emit(Event::Progressed {
            label: format!("timing, round {}", round + 1),
            done: done as u64,
            total: total as u64,
        });
    }
    Ok(Race {
        ranking: ranking(&contenders, cases),
        doubts: doubts(trial, &contenders)?,
        had_flake: contenders.len() < entered,
    })
}

/// Returns the names of those that failed this time.
fn run_round(
    trial: &Trial,
    contenders: &mut [Contender],
    running: &[usize],
    cases: &[Case],
    round: usize,
) -> Result<Vec<String>> {
    let session = trial.judge.session;
    let mut worker = session.worker()?;
    let mut usages = vec![Vec::new(); contenders.len()];
    let mut flaky = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        // Whoever goes first pays for a cold cache, so they take turns.
        for &index in
            running.iter().cycle().skip((round + number) % running.len().max(1)).take(running.len())
        {
            let Contender { recipe, program, .. } = contenders[index];
            if flaky.contains(&recipe.name) {
                continue;
            }
            let outcome = trial.judge.judge(&mut worker, program, case)?;
            usages[index].push(outcome.usage);
            if outcome.verdict != Verdict::Accepted {
                session.warn(format!(
                    "{} is flaky: it passed {}, and then got {} on it",
                    recipe.name,
                    case.name,
                    outcome.verdict.code()
                ));
                session.emit(Event::Flaked(trial.follow_up(&worker, recipe, case, outcome)?));
                flaky.push(recipe.name.clone());
            }
        }
    }
    for (contender, usages) in
        contenders.iter_mut().zip(usages).filter(|(_, usages)| !usages.is_empty())
    {
        contender.totals.push(usages.iter().map(|usage| usage.wall.as_secs_f64()).sum());
        contender.rounds.push(usages);
    }
    Ok(flaky)
}

fn totals<'a>(contenders: &'a [Contender]) -> Vec<&'a [f64]> {
    contenders.iter().map(|contender| contender.totals.as_slice()).collect()
}

fn ranking(contenders: &[Contender], cases: &[Case]) -> Vec<Ranked> {
    let ranks = statistics::ranks(&totals(contenders));
    let entry = |&(index, rank): &(usize, usize)| {
        let contender = &contenders[index];
        let (slowest, slowest_cpu) = contender.slowest(|usage| usage.cpu);
        Ranked {
            solution: contender.recipe.name.clone(),
            rank,
            median: Duration::from_secs_f64(median(&contender.totals)),
            spread: Duration::from_secs_f64(spread(&contender.totals)),
            ratio: median(&contender.totals) / median(&contenders[ranks[0].0].totals),
            runs: contender.totals.len(),
            slowest_case: cases[slowest].name.clone(),
            slowest_cpu,
            memory: contender.rounds.iter().flatten().map(|usage| usage.memory).max().unwrap_or(0),
        }
    };
    ranks.iter().map(entry).collect()
}

fn doubts(trial: &Trial, contenders: &[Contender]) -> Result<Vec<Doubt>> {
    let mut only_starting = Vec::new();
    for contender in contenders {
        if contender.slowest(|usage| usage.wall).1 < start_up(trial, contender.program)? {
            only_starting.push(contender.recipe.name.clone());
        }
    }
    let open = statistics::unsettled(&totals(contenders))
        .into_iter()
        .map(|index| contenders[index].recipe.name.clone());
    let open: Vec<String> = open.collect();
    let doubts = [
        (!only_starting.is_empty()).then_some(Doubt::OnlyStartUp(only_starting)),
        (open.len() > 1).then_some(Doubt::Unsettled(open)),
    ];
    Ok(doubts.into_iter().flatten().collect())
}

/// For an interpreter, half as much again as it takes to give up on an empty input.
fn start_up(trial: &Trial, program: &Program) -> Result<Duration> {
    if !program.needs_runtime {
        return Ok(START_UP);
    }
    let mut worker = trial.judge.session.worker()?;
    let limits = Limits { wall: Duration::from_millis(500), ..trial.judge.limits };
    let output = worker.file(judge::OUTPUT);
    let run = worker.run(program.command.clone(), limits, None, &output)?;
    Ok(if run.exceeded.is_some() { START_UP } else { run.usage.wall.mul_f64(1.5).max(START_UP) })
}
