//! Saying why a solution fails. Each finding rests on something that was run, and with no evidence
//! nothing is said.
//!
//! A `trap` is read from a trace or a checked build. The `evidence` is a few hundred more inputs, passed
//! and failed, by which a `fix` is sought and a `suspect` named. `slow` and `state` run parts of the input.

mod evidence;
mod fix;
mod slow;
mod state;
mod suspect;
mod trap;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_shape::{Input, Shape};

use super::inputs::{InputSource, Need};
use super::stress::Tester;
use super::warming::Warming;
use crate::judge::read_input;
use crate::model::diagnosis::{Diagnosis, Finding};
use crate::model::probes::Dialect;
use crate::model::{Case, Event, Events, Outcome, Problem, Program, Verdict};
use crate::programs::Builder;
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{Machine, files, text};

/// A little of the 10 s is left for programs to be ended.
const TIME: Duration = Duration::from_millis(9600);

/// What is to be explained.
pub struct Failed<'a> {
    /// With its answer, if it has one.
    pub case: &'a Case,
    pub outcome: &'a Outcome,
    pub is_stored: bool,
    /// Where the inputs came from, if that has been chosen.
    pub source: Option<&'a InputSource>,
}

/// One attempt to explain a failure. Its machine stops when the time is up.
struct Inquiry<'a> {
    builder: &'a Builder<'a>,
    tester: &'a Tester<'a>,
    failed: &'a Failed<'a>,
    dialect: Dialect,
    source: Option<&'a InputSource>,
    started: Instant,
}

/// For a stored case. The references are the problem's brute forces, if they compile in time.
pub fn a_case(
    builder: &Builder,
    problem: &Problem,
    solution: &Program,
    failed: &Failed,
) -> Result<()> {
    let started = Instant::now();
    let (machine, quiet) = (machine_until(builder, started + TIME), builder.events.only_traces());
    let aside = builder.aside(&machine, &quiet);
    let brutes = Vec::from_iter(problem.brutes_besides(solution).cloned());
    let tester = Tester::build(&aside, problem, solution, &brutes)
        .or_else(|_| Tester::build(&aside, problem, solution, &[]))?;
    tester.iter().for_each(|tester| inquire(builder, tester, failed, started));
    Ok(())
}

pub fn a_counterexample(builder: &Builder, tester: &Tester, failed: &Failed) {
    inquire(builder, tester, failed, Instant::now());
}

fn machine_until(builder: &Builder, deadline: Instant) -> Machine {
    let mut machine = builder.machine.aside();
    machine.cancel = machine.cancel.until(deadline);
    machine
}

/// Tells of each finding as it is made. Nothing that goes wrong here is an error of the command's.
fn inquire(builder: &Builder, tester: &Tester, failed: &Failed, started: Instant) {
    let program = &tester.program;
    let file = program.source().filter(|path| path.is_file());
    let (Some(file), Some(dialect)) = (file, builder.dialect(program)) else { return };
    let source = Arc::<str>::from(text::read(file).unwrap_or_default());
    let tell = |found: Result<Option<Finding>>| match found {
        Ok(Some(finding)) => builder.events.emit(Event::Diagnosed(Diagnosis {
            finding,
            problem: tester.problem.name.clone(),
            solution: program.name.clone(),
            case: failed.is_stored.then(|| failed.case.name.clone()),
            file: file.into(),
            source: source.clone(),
        })),
        Err(error) if !error.is::<Cancelled>() => {
            builder.events.trace(|| format!("no diagnosis: {error:#}"))
        }
        _ => {}
    };
    let (machine, quiet) = (machine_until(builder, started + TIME), builder.events.only_traces());
    let (aside, mut tester) = (builder.aside(&machine, &quiet), tester.with_events(&quiet));
    tester.judge.machine = &machine;
    let chosen = failed
        .source
        .is_none()
        .then(|| InputSource::choose(&aside, tester.problem, Need::Random).ok());
    let source = failed.source.or(chosen.as_ref().and_then(Option::as_ref));
    let inquiry = Inquiry { builder: &aside, tester: &tester, failed, dialect, source, started };
    thread::scope(|scope| {
        let trap = scope.spawn(|| tell(inquiry.trap()));
        let others = scope.spawn(|| inquiry.by_warm_runs(builder.events, &tell));
        // Not even a fault of ours may cost the user the verdict.
        let _ = (trap.join(), others.join());
    });
}

impl Inquiry<'_> {
    fn by_warm_runs(&self, events: &Events, tell: &dyn Fn(Result<Option<Finding>>)) {
        if self.tester.judge.task.is_interactive() {
            return;
        }
        events.emit(Event::Progressed {
            label: "looking for the cause; Ctrl-C stops".into(),
            done: 0,
            total: 0,
        });
        tell(self.state());
        let is_slow = self.failed.outcome.verdict == Verdict::TimeLimit;
        if !is_slow && self.tester.references.is_empty() {
            return;
        }
        self.tester.while_warming(self.builder, |warming| {
            warming.wait(&self.until(0.45));
            tell(if is_slow { self.slow() } else { Ok(None) });
            events.emit(Event::Progressed {
                label: "trying small edits; Ctrl-C stops".into(),
                done: 0,
                total: 0,
            });
            tell(self.fix_or_suspect(warming));
        });
    }

    fn fix_or_suspect(&self, warming: &Warming) -> Result<Option<Finding>> {
        let Some(mut evidence) = self.gather_evidence()? else { return Ok(None) };
        match self.fix(&mut evidence, warming) {
            Ok(Some(fix)) => Ok(Some(fix)),
            Err(error) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(self.suspect(&evidence)),
        }
    }

    /// Ends at this share of the time.
    fn until(&self, share: f64) -> Cancel {
        self.builder.machine.cancel.until(self.started + TIME.mul_f64(share))
    }

    fn time_left(&self) -> Duration {
        TIME.saturating_sub(self.started.elapsed())
    }

    fn file_name(&self) -> String {
        self.tester.program.source().map(files::name).unwrap_or_default()
    }

    /// The failing input, and a shape that reads it.
    fn shaped_input(&self) -> Option<(Arc<Shape>, Input)> {
        let text = read_input(&self.failed.case.input).ok()?;
        let shape = self.source?.shape_around(&text)?;
        shape.read(&text).ok().map(|input| (shape, input))
    }
}
