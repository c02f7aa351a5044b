//! Whether a program's answer can be trusted enough to store. A wrong one would fail every right
//! solution, and pass its author, for good.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::engine::{Reference, SMALL_INPUT};
use crate::judge::Judge;
use crate::model::{Case, Outcome, Problem, Program, Sorting, Verdict, names};
use crate::programs::{Builder, Built, Executable};
use crate::sys::cancel::Cancel;
use crate::sys::files;
use crate::sys::process::is_machine_code;

/// The cases go from small to large, so after these the rest are too large as well.
const MOST_TIMEOUTS: usize = 3;
/// The order of a set of two is the same half of the time, so one more run would prove little.
const MOST_REPEATS: usize = 10;
/// Past so many cases, one run of each adds up to as much proof.
const CASES_REPEATED: usize = 8;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(250);
/// How long answers are still confirmed after Ctrl-C.
const GRACE: Duration = Duration::from_secs(3);

pub struct Author<'a> {
    pub name: String,
    /// With room for the checked build.
    lenient: Judge<'a>,
    executable: Executable,
    checked: Option<Executable>,
    grace: OnceLock<Cancel>,
    cases_tried: AtomicUsize,
}

impl<'a> Author<'a> {
    pub fn build(
        builder: &Builder,
        judge: &Judge<'a>,
        reference: &Reference,
    ) -> Result<Author<'a>> {
        let program = &reference.program;
        let checked = match builder.checked(program, &judge.limits)? {
            Some(Built::Ready(checked)) => Some(checked),
            // Its language has no such checks, or needs none.
            None if !program.source().is_some_and(is_machine_code) => None,
            _ => {
                builder.events.warn(format!(
                    "{} cannot be built with the compiler's checks here, so an overflow in it may go unnoticed",
                    program.name
                ));
                None
            }
        };
        Ok(Author::new(judge, reference, checked))
    }

    pub fn new(
        judge: &Judge<'a>,
        reference: &Reference,
        checked: Option<Executable>,
    ) -> Author<'a> {
        let lenient = judge.for_references().for_checked_builds();
        let (name, executable) = (reference.program.name.clone(), reference.executable.clone());
        Author {
            name,
            lenient,
            executable,
            checked,
            grace: OnceLock::new(),
            cases_tried: AtomicUsize::new(0),
        }
    }

    /// Why the answer that it gave to this case should not be stored.
    pub fn doubt(&self, case: &Case) -> Result<Option<String>> {
        let (judge, name) = (&self.lenient, &self.name);
        let worker = &mut *judge.machine.worker()?;
        // Ctrl-C may have ended a search, and what it found is still to be stored.
        if worker.cancel.is_cancelled() {
            worker.cancel =
                self.grace.get_or_init(|| Cancel::default().until(Instant::now() + GRACE)).clone();
        }
        let started = Instant::now();
        let is_early = self.cases_tried.fetch_add(1, Relaxed) < CASES_REPEATED;
        for _ in 0..if is_early { MOST_REPEATS } else { 1 } {
            let outcome = judge.judge(worker, &self.executable, case)?;
            if outcome.verdict != Verdict::Accepted {
                return Ok(Some(format!(
                    "{name} does not give the same answer twice: {}\nmake its output steady; or, if several answers are right, write a program called `check`",
                    outcome.complaint()
                )));
            } else if started.elapsed() > TIME_FOR_REPEATS {
                break;
            }
        }
        let outcome = self.checked.as_ref().map(|it| judge.judge(worker, it, case)).transpose()?;
        Ok(outcome.filter(|it| it.verdict != Verdict::Accepted).map(|outcome| {
            format!(
                "{name} may overflow or leave its memory; built with the compiler's checks, it gets {}\ncorrect it, or take the answer from another solution",
                outcome.complaint()
            )
        }))
    }
}

/// Refuses an author that is known to be wrong, or that could not be tried on every case.
pub fn check_eligible(problem: &Problem, author: &Program) -> Result<()> {
    let stated = problem.expectations.iter().filter(|(name, _)| author.is_called(name));
    let mut expected = stated.map(|(_, stated)| stated).chain([&author.expectation]);
    ensure!(
        !expected
            .any(|it| it.required().contains(&Verdict::WrongAnswer) || it.allows_partial_credit()),
        "{} is expected to give wrong answers; take them from a right solution",
        author.name
    );
    problem.findings.ensure_no_faults()?;
    match problem.findings.left_out().next() {
        Some((case, reason)) => bail!(
            "nothing can be stored, because {} cannot be tried on {case}: {reason}",
            author.name
        ),
        None => Ok(()),
    }
}

/// Why a program is not shown to be right by the cases that are there. It may be too slow for large
/// ones, and a brute force for any, as long as it passes one.
pub fn fault_on<'c>(
    judge: &Judge,
    reference: &Reference,
    cases: impl IntoIterator<Item = &'c Case>,
) -> Result<Option<String>> {
    let (judge, name) = (judge.for_references(), &reference.program.name);
    let answered = cases.into_iter().filter(|case| case.answer.is_some());
    let mut cases =
        Vec::from_iter(answered.map(|case| (files::size(&case.input).unwrap_or(0), case)));
    cases.order_by_key(|(bytes, _)| *bytes);
    let worker = &mut *judge.machine.worker()?;
    let fails = |case: &Case, outcome: &Outcome| {
        format!("{name} fails {}: {}", case.name, outcome.complaint())
    };
    let (mut has_passed, mut excused) = (false, Vec::new());
    for (bytes, case) in cases {
        let outcome = judge.judge(worker, &reference.executable, case)?;
        let is_small = bytes <= SMALL_INPUT;
        match outcome.verdict {
            Verdict::Accepted => has_passed = true,
            Verdict::TimeLimit | Verdict::MemoryLimit => excused.push((is_small, case, outcome)),
            Verdict::RuntimeError if reference.is_brute() && !is_small => {
                excused.push((is_small, case, outcome))
            }
            _ => return Ok(Some(fails(case, &outcome))),
        }
        if excused.len() == MOST_TIMEOUTS {
            break;
        }
    }
    let may_be_slow = names::suggests_a_brute_force(name)
        || reference.program.expectation.required().contains(&Verdict::TimeLimit);
    let unexcused =
        excused.first().filter(|(is_small, ..)| *is_small && !(has_passed && may_be_slow));
    Ok(unexcused.map(|(_, case, outcome)| fails(case, outcome)))
}
