//! Judging several solutions on the same cases, and ranking the right ones by speed.

mod caveats;
mod contender;
pub mod growth;
mod heats;
mod ladder;
mod scores;
mod timing;

use std::path::Path;

use anyhow::{Result, ensure};
use contender::Contender;
use timing::Race;

use crate::judge::{Judge, Trial};
use crate::model::event::{Answers, Comparison};
use crate::model::score::Scoring;
use crate::model::{Case, Event, FailureContext, Plan, Program, Sheet, Status, Verdict};
use crate::programs::Built;
use crate::sys::shell;

/// With no number of `runs`, they are timed until the ranking is settled.
pub fn compare(trial: &Trial, plan: &Plan, runs: Option<usize>) -> Result<Status> {
    let (events, mut sheets) = (trial.builder.events, Vec::new());
    // A timed run may still fail, so no sheet is finished before the race is.
    let (entrants, status) = trial.build(&plan.solutions)?;
    let raced = judge_and_race(trial, plan, &entrants, runs, &mut sheets);
    let status = sheets.iter().map(Sheet::status).fold(status, Status::max);
    sheets.into_iter().for_each(|sheet| events.emit(Event::Concluded(sheet)));
    let (Race { ranking, caveats, had_flake }, answers) = raced?;
    events.emit(Event::Compared(Comparison {
        ranking,
        answers,
        time_limit: trial.judge.limits.cpu,
    }));
    caveats.iter().for_each(|caveat| events.warn(caveat.advice()));
    if let [only] = &plan.solutions[..] {
        let more = shell::hint("compare", &plan.problem, &["--all", "-s", "FILE"]);
        events.note(format!("{} is the only solution; {more} takes in another", only.name));
    }
    Ok(status.max(Status::passed_if(!had_flake)))
}

fn judge_and_race(
    trial: &Trial,
    plan: &Plan,
    entrants: &[(&Program, Built)],
    runs: Option<usize>,
    sheets: &mut Vec<Sheet>,
) -> Result<(Race, Vec<Answers>)> {
    let mut contenders = Vec::new();
    ensure!(!entrants.is_empty(), "nothing could be judged");
    let started = std::time::Instant::now();
    for (index, (solution, built)) in entrants.iter().enumerate() {
        sheets.push(Sheet::new(&plan.problem, solution, &plan.cases, trial.judge.limits));
        trial.fill(&mut sheets[index], solution, built, &plan.cases)?;
        if let (Built::Ready(program), None) = (built, sheets[index].failures().next()) {
            contenders.push(Contender::new(trial, solution, program, &sheets[index]));
        }
    }
    if let Scoring::Heuristic(objective) = *plan.problem.rules.scoring {
        let race = Race {
            ranking: scores::rank(objective, sheets),
            caveats: Vec::new(),
            had_flake: false,
        };
        return Ok((race, Vec::new()));
    }
    let mut answers = Vec::new();
    for (index, case) in plan.cases.iter().enumerate() {
        answers.extend(group_answers(&trial.judge, case, index, sheets)?);
    }
    if !answers.is_empty() {
        trial.builder.events.warn("only solutions that pass every case are ranked; give each case its answer, or pick cases with --case");
    }
    Ok((timing::race(trial, contenders, &plan.cases, runs, started.elapsed(), sheets)?, answers))
}

/// On a case that could not be checked, groups the solutions whose answers pass for each other's.
fn group_answers(
    judge: &Judge,
    case: &Case,
    index: usize,
    sheets: &[Sheet],
) -> Result<Option<Answers>> {
    let mut answers = Answers { case: case.name.clone(), groups: Vec::new(), diff: Vec::new() };
    let mut firsts: Vec<&Path> = Vec::new();
    let results = sheets.iter().filter_map(|sheet| sheet.results.get(index));
    'solutions: for result in results.filter(|result| result.verdict() == Verdict::Unchecked) {
        let Some(FailureContext { saved_output: Some(output), .. }) = &result.context else {
            continue;
        };
        for (first, group) in firsts.iter().zip(&mut answers.groups) {
            match judge.difference(case, first, output)? {
                Some(diff) if answers.diff.is_empty() => answers.diff = diff.lines,
                Some(_) => {}
                None => {
                    group.push(result.solution.clone());
                    continue 'solutions;
                }
            }
        }
        firsts.push(output);
        answers.groups.push(vec![result.solution.clone()]);
    }
    Ok((!firsts.is_empty()).then_some(answers))
}
