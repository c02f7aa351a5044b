//! The line at which a program dies, or at which its checked build does.

use anyhow::Result;

use super::Inquiry;
use crate::judge::verdict::Ran;
use crate::model::diagnosis::Finding;
use crate::model::traces::{self, Trap};
use crate::model::{Case, Outcome, Verdict};
use crate::programs::{Built, Executable};
use crate::sys::files;
use crate::tools::engine::SMALL_INPUT;

/// A trap that also springs on one of so many cases that pass is no cause.
const CASES_COMPARED: usize = 3;

impl Inquiry<'_> {
    pub(super) fn trap(&self) -> Result<Option<Finding>> {
        let (trap, verb) = match self.trap_in(self.failed.outcome) {
            Some(trap) => (Some(trap), "it crashes"),
            None => (self.trap_of_the_checked_build()?, "a checked build stops"),
        };
        Ok(trap.map(|Trap { kind, line, cause }| {
            Finding::new(kind, Some(line), format!("{verb} at line {line}: {cause}"))
        }))
    }

    fn trap_in(&self, outcome: &Outcome) -> Option<Trap> {
        traces::trap(&String::from_utf8_lossy(&outcome.stderr), &self.file_name(), self.dialect)
    }

    fn trap_of_the_checked_build(&self) -> Result<Option<Trap>> {
        let (tester, is_large) = (self.tester, files::size(&self.failed.case.input)? > SMALL_INPUT);
        if is_large && self.failed.outcome.verdict == Verdict::TimeLimit {
            return Ok(None);
        }
        let Some(Built::Ready(checked)) =
            self.builder.checked(&tester.program, &tester.judge.limits)?
        else {
            return Ok(None);
        };
        let command =
            checked.command.env("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1");
        let checked =
            Executable { command: command.env("UBSAN_OPTIONS", "print_stacktrace=1"), ..checked };
        let (mut judge, worker) =
            (tester.judge.for_checked_builds(), &mut *self.builder.machine.worker()?);
        judge.limits = judge.limits.with_cpu(2 * tester.judge.limits.cpu);
        let mut trap_on = |case: &Case| match judge.run(worker, &checked, case)? {
            Ran::Failed(outcome) => anyhow::Ok(self.trap_in(&outcome)),
            Ran::Finished(_) => Ok(None),
        };
        let Some(trap) = trap_on(self.failed.case)? else { return Ok(None) };
        let is_small =
            |case: &&Case| files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_INPUT);
        for case in tester.problem.cases.iter().filter(is_small).take(CASES_COMPARED) {
            let passes = || {
                anyhow::Ok(
                    tester
                        .judge
                        .judge(&mut *self.builder.machine.worker()?, &tester.solution, case)?
                        .verdict
                        == Verdict::Accepted,
                )
            };
            if trap_on(case)?.is_some_and(|other| other.line == trap.line) && passes()? {
                return Ok(None);
            }
        }
        Ok(Some(trap))
    }
}
