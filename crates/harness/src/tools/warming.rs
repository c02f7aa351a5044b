//! Making programs warm on the side, while their ordinary builds are at work.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::engine::SMALL_INPUT;
use crate::judge::Judge;
use crate::judge::verdict::Ran;
use crate::model::probes::Dialect;
use crate::model::{Case, Problem, Program, Verdict};
use crate::programs::{Builder, Executable};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::files::{self, Digest};

/// On so many of the small cases, a warm run has to print what an ordinary one does.
const CASES_COMPARED: usize = 3;
/// No further case is begun after this.
const TIME_TO_COMPARE: Duration = Duration::from_millis(150);

pub struct Warming {
    /// How many programs are still to be built.
    left: AtomicUsize,
    /// Of those programs that may become warm.
    pub dialects: Vec<Dialect>,
}

impl Warming {
    /// Does the `work` meanwhile. What is not built by its end is given up.
    pub fn during<T>(
        builder: &Builder,
        judge: &Judge,
        problem: &Problem,
        programs: &[(&Program, &Executable)],
        work: impl FnOnce(&Warming) -> T,
    ) -> T {
        // An interactor waits for a new process.
        let programs = if judge.task.is_interactive() { &[] } else { programs };
        let dialects =
            programs.iter().filter_map(|(program, _)| builder.dialect(program)).collect();
        let warming = Warming { left: AtomicUsize::new(programs.len()), dialects };
        let (machine, events) = (builder.machine.aside(), builder.events.only_traces());
        let (aside, next) = (builder.aside(&machine, &events), AtomicUsize::new(0));
        let warm_the_rest = || {
            while let Some((program, executable)) = programs.get(next.fetch_add(1, AcqRel)) {
                match warm_up(&aside, judge, problem, program, executable) {
                    Err(error) if error.is::<Cancelled>() => {}
                    Err(why) => {
                        events.trace(|| format!("{} is not run warm: {why:#}", program.name))
                    }
                    Ok(()) => events.trace(|| format!("{} is run warm from now on", program.name)),
                }
                warming.left.fetch_sub(1, AcqRel);
            }
        };
        let result = thread::scope(|scope| {
            for _ in 0..machine.jobs.min(programs.len()) {
                scope.spawn(warm_the_rest);
            }
            let result = work(&warming);
            machine.cancel.cancel();
            result
        });
        aside.prune_the_cache();
        result
    }

    pub fn is_done(&self) -> bool {
        self.left.load(Acquire) == 0
    }

    pub fn wait(&self, end: &Cancel) {
        while !self.is_done() && !end.is_cancelled() {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

fn warm_up(
    builder: &Builder,
    judge: &Judge,
    problem: &Problem,
    program: &Program,
    executable: &Executable,
) -> Result<()> {
    if executable.warm.get().is_some() {
        return Ok(());
    }
    let warm = builder.warm(program, &judge.limits)?;
    let on_trial =
        Executable { warm: std::sync::Arc::new(warm.clone().into()), ..executable.clone() };
    let (worker, judge) = (&mut *builder.machine.worker()?, judge.for_references());
    let is_small = |case: &&Case| files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_INPUT);
    let started = Instant::now();
    let cases = problem.cases.iter().filter(is_small).take(CASES_COMPARED);
    for case in cases.take_while(|_| started.elapsed() < TIME_TO_COMPARE) {
        let mut result = |judge: &Judge| -> Result<_> {
            Ok(match judge.run(worker, &on_trial, case)? {
                Ran::Finished(run) => Ok(Digest::of_file(&run.output)?),
                Ran::Failed(outcome) => Err(outcome.verdict),
            })
        };
        let ordinary = result(&judge)?;
        // A brute force may be too slow for a sample, and is not waited for twice.
        if ordinary == Err(Verdict::TimeLimit) {
            break;
        }
        ensure!(result(&judge.warm())? == ordinary, "it would do something else on {}", case.name);
    }
    executable.warm.get_or_init(|| warm);
    Ok(())
}
