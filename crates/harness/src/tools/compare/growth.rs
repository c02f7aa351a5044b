//! Running solutions on inputs of rising size.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use judge_shape::{Scale, Shape};

use crate::judge::verdict::Ran;
use crate::judge::{Trial, Validator};
use crate::model::growth::{Curve, Growth, Point, Stop};
use crate::model::units::{self, KIB};
use crate::model::{Case, Event, Outcome, Program, Status, Verdict};
use crate::programs::{Built, Executable};
use crate::sys::{Worker, files, shell};
use crate::tools::engine::Round;
use crate::tools::inputs::{Generated, InputFile, InputSource, Need, Recipe, finds, shapes};

/// Runs of under so many milliseconds are repeated, and their times averaged.
const QUICK_MS: f64 = 175.0;
const MOST_REPEATS: usize = 20;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(3);
/// With more doublings than this up to the limit, sizes rise by more than twice.
const MOST_STEPS: u32 = 24;
/// The solutions are first judged on a few of the problem's small cases.
const FIRST_CASES: usize = 10;
const SMALL_CASE: u64 = 4 * KIB;
const SEEDS: u64 = 4;

enum Ladder {
    Shape { shape: Arc<Shape>, scale: Scale, is_guess: bool },
    Generator(Box<InputSource>),
}

pub fn growth(trial: &Trial, solutions: &[Program]) -> Result<Status> {
    let Trial { builder, problem, judge, .. } = trial;
    let (ladder, validator) = (Ladder::of(trial)?, Validator::build(builder, problem)?);
    let is_small = |case: &&Case| {
        files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_CASE)
            && (case.answer.is_some() || judge.task.programs().next().is_some())
    };
    let cases = Vec::from_iter(problem.cases.iter().filter(is_small).take(FIRST_CASES).cloned());
    let (mut curves, mut programs) = (Vec::new(), Vec::new());
    let (entrants, mut status) = trial.build(solutions)?;
    for (solution, built) in entrants {
        let sheet = trial.judge_and_report(solution, &built, &cases)?;
        status = status.max(Status::passed_if(sheet.results.iter().all(|result| result.expected)));
        let is_known_wrong = solution.expectation.required().contains(&Verdict::WrongAnswer);
        if let (Built::Ready(program), None, false) = (
            built,
            sheet.failures().find(|result| result.verdict() != Verdict::TimeLimit),
            is_known_wrong,
        ) {
            curves.push(Curve { solution: solution.name.clone(), ..Curve::default() });
            programs.push(program);
        }
    }
    let (worker, steps, mut last, mut is_whole) =
        (&mut *judge.machine.worker()?, ladder.steps(), 0, true);
    let kept = judge.machine.scratch_dir()?;
    for (index, &step) in steps.iter().enumerate() {
        if curves.iter().all(|curve| curve.stopped.is_some()) {
            is_whole = false;
            break;
        }
        builder.events.progress(format!("growing, size {last}"), index as f64 / steps.len() as f64);
        let Some((made, size)) = ladder.make(worker, &validator, step)? else { continue };
        if size > last + last / 4 {
            last = size;
            status =
                status.max(run_all(trial, &ladder, worker, &made, size, &programs, &mut curves)?);
            files::move_over(&made.path, &kept.path().join(size.to_string()))?;
        }
    }
    if !judge.task.is_interactive() {
        repeat_quick_runs(trial, worker, kept.path(), &programs, &mut curves)?;
    }
    ensure!(
        last > 0 || curves.is_empty(),
        "no valid input could be made; put more of the statement's constraints in the shape"
    );
    let (unit, largest) = match &ladder {
        Ladder::Shape { scale, is_guess, .. } => {
            (scale.unit.clone(), (!is_guess).then_some(scale.largest))
        }
        Ladder::Generator(_) => ("bytes".into(), is_whole.then_some(last)),
    };
    let mut growth =
        Growth { unit, largest, limit_ms: units::milliseconds(judge.limits.cpu), curves };
    growth.conclude();
    builder.events.emit(Event::Grown(growth));
    Ok(status)
}

/// Adds a point to each curve that has not stopped, or stops it.
fn run_all(
    trial: &Trial,
    ladder: &Ladder,
    worker: &mut Worker,
    made: &InputFile,
    size: u64,
    programs: &[Executable],
    curves: &mut [Curve],
) -> Result<Status> {
    let mut round =
        Round::new(trial.problem.loose_case("", &made.path), worker.file("first-answer"));
    let (mut answered_by, mut status) = (String::new(), Status::Passed);
    for (program, curve) in programs.iter().zip(curves).filter(|(_, curve)| curve.stopped.is_none())
    {
        let outcome = round.run(&trial.judge, worker, program)?;
        if outcome.verdict != Verdict::Accepted {
            curve.stopped = Some(Stop { size, verdict: outcome.verdict.code() });
            if !matches!(
                outcome.verdict,
                Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
            ) {
                status = tell_of_a_failure(
                    trial,
                    ladder,
                    &curve.solution,
                    &answered_by,
                    &outcome,
                    made,
                )?;
            }
            continue;
        } else if answered_by.is_empty() && round.case.answer.is_some() {
            answered_by = curve.solution.clone();
        }
        curve.points.push(Point {
            size,
            cpu_ms: units::milliseconds(outcome.usage.cpu),
            memory_kib: outcome.usage.memory / KIB,
        });
    }
    Ok(status)
}

/// A machine's speed changes from one moment to the next. So each round goes through all the sizes,
/// and a slow moment cannot bend the curve. The files in `inputs` are named by their sizes.
fn repeat_quick_runs(
    Trial { builder, problem, judge, .. }: &Trial,
    worker: &mut Worker,
    inputs: &Path,
    programs: &[Executable],
    curves: &mut [Curve],
) -> Result<()> {
    let deadline = Instant::now() + TIME_FOR_REPEATS * programs.len() as u32;
    for round in (0..MOST_REPEATS).take_while(|_| Instant::now() < deadline) {
        builder
            .events
            .progress("timing the quick runs again".into(), round as f64 / MOST_REPEATS as f64);
        for (program, curve) in programs.iter().zip(&mut *curves) {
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

fn tell_of_a_failure(
    trial: &Trial,
    ladder: &Ladder,
    name: &str,
    other: &str,
    outcome: &Outcome,
    made: &InputFile,
) -> Result<Status> {
    let is_guessed = matches!(ladder, Ladder::Shape { is_guess: true, .. });
    let kept = finds::keep(trial.judge.machine, trial.problem, &made.path, is_guessed)?;
    let what = if outcome.verdict == Verdict::WrongAnswer && !other.is_empty() {
        format!("disagrees with {other}")
    } else {
        "fails".into()
    };
    let kept = files::shown(&kept);
    let mut flags = vec!["--input", &kept, "-s", name];
    flags.extend(["--against", other].iter().filter(|_| !other.is_empty()));
    let shrink = shell::hint("shrink", trial.problem, &flags);
    trial.builder.events.warn(format!(
        "{name} {what} on {kept}: {}\n{shrink} makes that input small",
        outcome.complaint()
    ));
    Ok(if outcome.verdict == Verdict::JudgeError { Status::Broken } else { Status::Failed })
}

impl Ladder {
    fn of(Trial { builder, problem, .. }: &Trial) -> Result<Ladder> {
        let source = InputSource::choose(builder, problem, Need::ToMeasure)?;
        source.announce(builder.events, problem)?;
        let is_guess = source.may_be_invalid();
        let shape = match source {
            InputSource::Generator(_) => return Ok(Ladder::Generator(Box::new(source))),
            InputSource::Known(known) => Some(known.shape),
            InputSource::Guessed(stages) => stages.vast().map(Arc::new),
            InputSource::Mutated(_) => None,
        };
        let found = shape.and_then(|shape| Some((shape.scale()?, shape)));
        let (scale, shape) = found.with_context(|| {
            format!("nothing in the input is known to grow; {}", shapes::how_to_write(problem))
        })?;
        Ok(Ladder::Shape { shape, scale, is_guess })
    }

    fn steps(&self) -> Vec<u64> {
        let Ladder::Shape { scale: Scale { largest, .. }, .. } = self else {
            return (0..=100).step_by(4).collect();
        };
        // A low limit needs closer steps, to have enough of them.
        let doublings = (*largest as f64 / 2.0).log2();
        let count = (doublings as u32).clamp(12, MOST_STEPS);
        let below = |steps: u32| {
            (*largest as f64 / 2f64.powf(doublings * f64::from(steps) / f64::from(count))) as u64
        };
        (1..=count).rev().map(below).chain([*largest]).collect()
    }

    /// With its size. Of a generator's inputs, it is the longest of a few.
    fn make(
        &self,
        worker: &mut Worker,
        validator: &Validator,
        step: u64,
    ) -> Result<Option<(InputFile, u64)>> {
        let inputs = match self {
            Ladder::Generator(inputs) => inputs,
            Ladder::Shape { shape, scale, .. } => {
                for (input, size) in
                    (0..SEEDS).filter_map(|seed| shape.generate_to_scale(scale, step, seed))
                {
                    let made = InputFile::of_text(worker, &input.text)?;
                    if validator.objection_of_programs(worker, &made.path)?.is_none() {
                        return Ok(Some((made, size)));
                    }
                }
                return Ok(None);
            }
        };
        let mut longest = (0, 0);
        for seed in (1..=SEEDS).map(|seed| step * SEEDS + seed) {
            let input = inputs.generate_unchecked(worker, Recipe::new(seed, step))?;
            longest = longest.max((input.map_or(0, |input| input.bytes), seed));
        }
        let (bytes, seed) = longest;
        Ok(match inputs.generate(worker, validator, Recipe::new(seed, step), 1)? {
            Generated::Valid(input) => Some((input, bytes)),
            Generated::Invalid(_) => None,
        })
    }
}
