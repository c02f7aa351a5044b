//! Where every verdict is decided. These functions look only at what they are given.

mod award;
pub mod dialogue;
pub mod protocol;
mod reply;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::model::diff::Diff;
use crate::model::{Exit, Limit, Limits, Outcome, Run, Verdict, units};
use crate::programs::Executable;

/// A run, once its limits and its exit status have been judged.
pub enum Ran {
    /// Its output is yet to be judged.
    Finished(Run),
    Failed(Outcome),
}

pub fn of_run(run: Run, program: &Executable, limits: &Limits) -> Ran {
    let (time, size) = (units::time_limit, units::size_limit);
    let is_heap_full =
        run.exit != Exit::Code(0) && run.stderr_has(program.out_of_memory.as_deref());
    let (verdict, reason) = match run.exceeded.or(is_heap_full.then_some(Limit::Memory)) {
        Some(Limit::Cpu) => (Verdict::TimeLimit, format!("over {} of CPU time", time(limits.cpu))),
        Some(Limit::Wall) => (
            Verdict::TimeLimit,
            format!("still running after {}, mostly waiting", time(limits.wall)),
        ),
        Some(Limit::Memory) => {
            (Verdict::MemoryLimit, format!("over {} of memory", size(limits.memory)))
        }
        Some(Limit::Output) => {
            (Verdict::OutputLimit, format!("over {} of output", size(limits.output)))
        }
        None if run.exit == Exit::Code(0) => return Ran::Finished(run),
        None => (Verdict::RuntimeError, run.exit.to_string()),
    };
    Ran::Failed(Outcome::new(verdict, reason, run))
}

/// For a solution that could not be started, or broke what it ran in.
pub fn of_mishap(reason: String, output: &Path) -> Outcome {
    let run = Run { output: output.into(), ..Run::default() };
    Outcome { exit: None, ..Outcome::new(Verdict::RuntimeError, reason, run) }
}

/// `difference` is between the run's output and the answer.
pub fn of_comparison(run: Run, difference: Option<Diff>) -> Outcome {
    let Some(Diff { summary, place, lines }) = difference else {
        return Outcome::new(Verdict::Accepted, "", run);
    };
    Outcome {
        mismatch: Some(place),
        evidence: lines,
        ..Outcome::new(Verdict::WrongAnswer, summary, run)
    }
}

pub fn without_its_file(run: Run, name: &str) -> Outcome {
    Outcome::new(
        Verdict::WrongAnswer,
        format!("it did not write {name}, which is where the problem wants the output"),
        run,
    )
}

/// For an output that nothing can vouch for.
pub fn unchecked(run: Run, why: &str) -> Outcome {
    Outcome::new(Verdict::Unchecked, why, run)
}
