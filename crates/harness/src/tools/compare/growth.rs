//! Running solutions on inputs of rising size.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::ladder::Ladder;
use crate::judge::verdict::Ran;
use crate::judge::{Trial, Validator};
use crate::model::growth::{Curve, Growth, Point, Stop};
use crate::model::units::{self, KIB};
use crate::model::{Case, Event, Outcome, Program, Sheet, Status, Verdict};
use crate::programs::{Built, Executable};
use crate::sys::{Worker, files, shell};
use crate::tools::engine::Round;
use crate::tools::inputs::{InputFile, finds};

/// Runs of under so many milliseconds are repeated, and their times averaged.
const QUICK_MS: f64 = 175.0;
const MOST_REPEATS: usize = 20;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(3);
/// The solutions are first judged on a few of the problem's small cases.
const FIRST_CASES: usize = 10;
const SMALL_CASE: u64 = 4 * KIB;

/// A solution that has passed the first cases, and how it has grown so far.
struct Runner<'a> {
    program: Executable,
    curve: Curve,
    sheet: &'a mut Sheet,
}

pub fn growth(trial: &Trial, solutions: &[Program]) -> Result<Status> {
    let (ladder, cases, events) = (Ladder::of(trial)?, first_cases(trial), trial.builder.events);
    let (entrants, status) = trial.build(solutions)?;
    let new_sheet = |(solution, _): &(&Program, Built)| {
        Sheet::new(trial.problem, solution, &cases, trial.judge.limits)
    };
    let mut sheets = Vec::from_iter(entrants.iter().map(new_sheet));
    // A larger input may still fail a solution, so no sheet is finished before the curves are.
    let grown = runners(trial, entrants, &cases, &mut sheets)
        .and_then(|runners| climb(trial, &ladder, runners));
    let status = sheets.iter().map(Sheet::status).fold(status, Status::max);
    sheets.into_iter().for_each(|sheet| events.emit(Event::Concluded(sheet)));
    events.emit(Event::Grown(grown?));
    Ok(status)
}

fn first_cases(Trial { builder, problem, judge, .. }: &Trial) -> Vec<Case> {
    let is_small = |case: &&Case| {
        files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_CASE)
            && (case.answer.is_some() || judge.task.programs().next().is_some())
    };
    let cases = Vec::from_iter(problem.cases.iter().filter(is_small).take(FIRST_CASES).cloned());
    let (taken, all) = (cases.len(), problem.cases.len() + problem.findings.left_out().count());
    if taken < all {
        builder
            .events
            .emit(Event::Narrowed(format!("--growth judges only {taken} of {all} cases")));
    }
    cases
}

fn runners<'a>(
    trial: &Trial,
    entrants: Vec<(&Program, Built)>,
    cases: &[Case],
    sheets: &'a mut [Sheet],
) -> Result<Vec<Runner<'a>>> {
    let mut runners = Vec::new();
    for ((solution, built), sheet) in entrants.into_iter().zip(sheets) {
        trial.fill(sheet, solution, &built, cases)?;
        let is_wrong = solution.expectation.required().contains(&Verdict::WrongAnswer)
            || sheet.failures().any(|result| result.verdict() != Verdict::TimeLimit);
        if let (Built::Ready(program), false) = (built, is_wrong) {
            let curve = Curve { solution: solution.name.clone(), ..Curve::default() };
            runners.push(Runner { program, curve, sheet });
        }
    }
    Ok(runners)
}

fn climb(trial: &Trial, ladder: &Ladder, mut runners: Vec<Runner>) -> Result<Growth> {
    let Trial { builder, problem, judge, .. } = trial;
    let (validator, kept) = (Validator::build(builder, problem)?, judge.machine.scratch_dir()?);
    let (worker, steps) = (&mut *judge.machine.worker()?, ladder.steps());
    let (mut last, mut is_whole) = (0, true);
    for (index, &step) in steps.iter().enumerate() {
        if runners.iter().all(|runner| runner.curve.stopped.is_some()) {
            is_whole = false;
            break;
        }
        builder.events.progress(format!("growing, size {last}"), index as f64 / steps.len() as f64);
        let Some((made, size)) = ladder.make(worker, &validator, step)? else { continue };
        if size > last + last / 4 {
            last = size;
            run_all(trial, ladder, worker, &made, size, &mut runners)?;
            files::move_over(&made.path, &kept.path().join(size.to_string()))?;
        }
    }
    if !judge.task.is_interactive() {
        repeat_quick_runs(trial, worker, kept.path(), &mut runners)?;
    }
    ensure!(
        last > 0 || runners.is_empty(),
        "no valid input could be made; put more of the statement's constraints in the shape"
    );
    let (unit, largest) = match ladder {
        Ladder::Shape { scale, is_guess, .. } => {
            (scale.unit.clone(), (!is_guess).then_some(scale.largest))
        }
        Ladder::Generator(_) => ("bytes".into(), is_whole.then_some(last)),
    };
    let curves = runners.into_iter().map(|runner| runner.curve).collect();
    let mut growth =
        Growth { unit, largest, limit_ms: units::milliseconds(judge.limits.cpu), curves };
    growth.conclude();
    Ok(growth)
}

/// Adds a point to each curve that has not stopped, or stops it.
fn run_all(
    trial: &Trial,
    ladder: &Ladder,
    worker: &mut Worker,
    made: &InputFile,
    size: u64,
    runners: &mut [Runner],
) -> Result<()> {
    let mut round =
        Round::new(trial.problem.loose_case("", &made.path), worker.file("first-answer"));
    let (mut answered, mut dispute) = (Vec::<&mut Runner>::new(), None);
    for runner in runners.iter_mut().filter(|runner| runner.curve.stopped.is_none()) {
        let outcome = round.run(&trial.judge, worker, &runner.program)?;
        let (name, first) =
            (&runner.curve.solution, answered.first().filter(|_| round.case.answer.is_some()));
        match (outcome.verdict, first) {
            (Verdict::Accepted, _) => {
                let (cpu_ms, memory_kib) =
                    (units::milliseconds(outcome.usage.cpu), outcome.usage.memory / KIB);
                runner.curve.points.push(Point { size, cpu_ms, memory_kib });
                answered.push(runner);
            }
            (Verdict::WrongAnswer, Some(first)) => {
                dispute = Some(tell_of_a_failure(
                    trial,
                    ladder,
                    name,
                    Some(&first.curve.solution),
                    &outcome,
                    made,
                )?);
                answered.push(runner);
            }
            (verdict @ (Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit), _) => {
                runner.curve.stopped = Some(Stop { size, verdict: verdict.code() })
            }
            (Verdict::JudgeError, _) => {
                bail!(tell_of_a_failure(trial, ladder, name, None, &outcome, made)?)
            }
            (verdict, _) => {
                runner.sheet.unmet =
                    Some(tell_of_a_failure(trial, ladder, name, None, &outcome, made)?);
                runner.curve.stopped = Some(Stop { size, verdict: verdict.code() });
            }
        }
    }
    // Answering first makes no solution right, so all of them stop.
    for runner in answered.into_iter().filter(|_| dispute.is_some()) {
        runner.sheet.unmet = dispute.clone();
        runner.curve.stopped = Some(Stop { size, verdict: "DIFF" });
    }
    Ok(())
}

/// A machine's speed changes from one moment to the next. So each round goes through all the sizes,
/// and a slow moment cannot bend the curve. The files in `inputs` are named by their sizes.
fn repeat_quick_runs(
    Trial { builder, problem, judge, .. }: &Trial,
    worker: &mut Worker,
    inputs: &Path,
    runners: &mut [Runner],
) -> Result<()> {
    let deadline = Instant::now() + TIME_FOR_REPEATS * runners.len() as u32;
    for round in (0..MOST_REPEATS).take_while(|_| Instant::now() < deadline) {
        builder
            .events
            .progress("timing the quick runs again".into(), round as f64 / MOST_REPEATS as f64);
        for Runner { program, curve, .. } in &mut *runners {
            for point in curve.points.iter_mut().filter(|point| point.cpu_ms < QUICK_MS) {
                let case = problem.loose_case("", &inputs.join(point.size.to_string()));
                if let Ran::Finished(run) = judge.run(worker, program, &case)? {
                    let mean = point.cpu_ms
                        + (units::milliseconds(run.usage.cpu) - point.cpu_ms) / (round + 2) as f64;
                    point.cpu_ms = (mean * 1000.0).round() / 1000.0;
                }
            }
        }
    }
    Ok(())
}

/// Returns the gist, for the sheets.
fn tell_of_a_failure(
    trial: &Trial,
    ladder: &Ladder,
    name: &str,
    other: Option<&str>,
    outcome: &Outcome,
    made: &InputFile,
) -> Result<String> {
    let is_guessed = matches!(ladder, Ladder::Shape { is_guess: true, .. });
    let kept =
        files::shown(&finds::keep(trial.judge.machine, trial.problem, &made.path, is_guessed)?);
    let gist =
        other.map_or(format!("{name} fails"), |other| format!("{name} disagrees with {other}"));
    let mut flags = vec!["--input", &kept, "-s", name];
    flags.extend(other.into_iter().flat_map(|other| ["--against", other]));
    let shrink = shell::hint("shrink", trial.problem, &flags);
    trial.builder.events.warn(format!(
        "{gist} on {kept}: {}\n{shrink} makes that input small",
        outcome.complaint()
    ));
    Ok(format!("{gist} on a generated input"))
}
