//! Finding, for each mutant and wrong solution, an input that rejects it.

use std::ops::ControlFlow::Continue;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::gather::{self, FIRST_RANDOM};
use super::pool::{Entry, Scale, Standing};
use super::supply::Order;
use super::suspects::{self, Original, Role, Suspect, Suspects};
use super::{Campaign, Step};
use crate::model::{Events, Sorting, Verdict};
use crate::sys::Worker;
use crate::tools::stress::{self, Tester};

/// Survivors meet this many batches of fresh inputs.
const BATCHES: usize = 4;
const SHRINK_TIME: Duration = Duration::from_secs(3);

impl Campaign<'_> {
    pub(super) fn hunt(&mut self, originals: &[Original], suspects: &mut Suspects) -> Result<()> {
        let stored = self.pool.such_that(Entry::is_stored);
        let mut planned =
            [stored.clone(), self.plan(suspects).into_iter().map(|(entry, _)| entry).collect()]
                .concat();
        planned.order_by_key(|&entry| {
            (self.pool[entry].scale() == Scale::Largest, !self.pool[entry].is_stored())
        });
        let (small, large) = (
            self.pool.such_that(|entry| entry.scale() < Scale::Largest),
            self.pool.such_that(|entry| entry.scale() == Scale::Largest),
        );
        for (program, executable) in &self.panel.wrong {
            let role = Role::Wrong(program.expectation.required());
            suspects.all.push(Mutex::new(Suspect::new(&program.name, role, executable.clone())));
        }
        self.pursue(
            suspects,
            &[&stored[..], &planned, &small, &large].concat(),
            &[],
            Step::WrongSolutions,
        )?;
        self.build_mutants(originals, &[&planned[..], &small].concat(), suspects)?;

        // Only what all the stored cases miss counts as a gain.
        self.pursue(suspects, &stored, &stored, Step::LargeInputs)?;
        self.pursue(suspects, &small, &[], Step::SmallInputs)?;
        for batch in 1..=BATCHES {
            if suspects
                .iter()
                .any(|suspect| suspect.rejected_by.is_empty() && suspect.slow_on.is_none())
            {
                let known = self.pool.entries.len();
                self.fill(
                    &Vec::from_iter(
                        (batch * FIRST_RANDOM..(batch + 1) * FIRST_RANDOM).map(Order::Random),
                    ),
                    Step::SmallInputs,
                )?;
                self.pursue(
                    suspects,
                    &Vec::from_iter(known..self.pool.entries.len()),
                    &[],
                    Step::SmallInputs,
                )?;
            }
        }
        // One at a time, so that every survivor meets the first before any meets the last.
        for entry in planned.iter().filter(|entry| large.contains(entry)) {
            self.pursue(suspects, &[*entry], &[], Step::LargeInputs)?;
        }
        self.pursue(suspects, &planned, &planned, Step::LargeInputs)?;
        self.shrink_counterexamples(suspects, &planned)?;
        self.each_suspect(suspects, Step::Shrink, "timing slow mutants", |worker, suspect| {
            let slow_on =
                Vec::from_iter(suspect.slow_on.filter(|_| suspect.rejected_by.is_empty()));
            suspect.face(worker, &self.tester.judge, &self.pool, &slow_on, true)
        })
    }

    /// The suspects take turns at some work, until it says of each that it is through.
    fn each_suspect(
        &self,
        suspects: &Suspects,
        step: Step,
        label: &str,
        work: impl Fn(&mut Worker, &mut Suspect) -> Result<bool> + Sync,
    ) -> Result<()> {
        let (end, mut waiting) = (self.end_of(step), Vec::from_iter(&suspects.all));
        while !waiting.is_empty() {
            let turns = std::mem::take(&mut waiting);
            let task =
                |worker: &mut Worker, index: usize| work(worker, &mut turns[index].lock().unwrap());
            self.tester.judge.machine.in_order_until(
                &end,
                turns.len(),
                task,
                |index, is_through| {
                    self.progress(label.into());
                    waiting.extend((!is_through).then_some(turns[index]));
                    Ok(Continue(()))
                },
            )?;
        }
        Ok(())
    }

    /// Runs the suspects on some entries, but not those that one of `enough` rejects. With none of
    /// those, any entry is enough.
    fn pursue(
        &self,
        suspects: &Suspects,
        entries: &[usize],
        enough: &[usize],
        step: Step,
    ) -> Result<()> {
        self.each_suspect(suspects, step, "stress-testing the survivors", |worker, suspect| {
            match suspect.is_rejected_by_any(enough)
                || enough.is_empty() && !suspect.rejected_by.is_empty()
            {
                true => Ok(true),
                false => suspect.face(worker, &self.tester.judge, &self.pool, entries, false),
            }
        })
    }

    fn build_mutants(
        &self,
        originals: &[Original],
        entries: &[usize],
        suspects: &mut Suspects,
    ) -> Result<()> {
        let (judge, pool) = (&self.tester.judge, &self.pool);
        let quick = Vec::from_iter(
            entries.iter().copied().filter(|&entry| pool[entry].scale() < Scale::Largest),
        );
        let (mut queue, mut pace) = (Vec::new(), None);
        for (rank, original) in originals.iter().enumerate() {
            let mut itself = Suspect::new(
                original.name,
                Role::Wrong(vec![Verdict::WrongAnswer, Verdict::RuntimeError]),
                original.baseline.executable.clone(),
            );
            itself.face(&mut *judge.machine.worker()?, judge, pool, &quick, true)?;
            if itself.rejected_by.is_empty() {
                // The trusted solution gets as many mutants as all the others, and a slow one gets fewer.
                let slowness = *pace.get_or_insert(itself.tried.len()) / itself.tried.len().max(1);
                let stride =
                    if rank == 0 { 1 } else { (originals.len() - 1) * slowness.clamp(1, 10) };
                queue.extend(
                    original
                        .mutants
                        .iter()
                        .enumerate()
                        .map(|(turn, mutant)| (turn * stride, original, mutant)),
                );
            } else {
                self.tester.events.warn(format!("{} gets no mutants: a copy of it gets {}; if several answers are right, the problem needs a checker", original.name, itself.verdict.code()));
            }
        }
        queue.order_by_key(|(turn, ..)| *turn);
        let task = |worker: &mut Worker, index: usize| {
            let (_, Original { name, variants, baseline, .. }, mutant) = queue[index];
            let built = variants.build(worker, &mutant.apply(&variants.text))?;
            let Some(built) =
                built.filter(|built| built.digest.is_none() || built.digest != baseline.digest)
            else {
                return Ok(None);
            };
            let executable = built.executable.clone();
            let role = Role::Mutant {
                line: mutant.line,
                diff: mutant.diff(&variants.text),
                _build: Box::new(built),
            };
            let mut suspect = Suspect::new(name, role, executable);
            suspect.face(worker, judge, pool, &quick, false).map(|_| Some(suspect))
        };
        suspects.unbuilt = queue.len();
        judge.machine.in_order_until(
            &self.end_of(Step::Mutants),
            queue.len(),
            task,
            |index, suspect| {
                self.progress(format!("mutant {} of {}", index + 1, queue.len()));
                suspects.unbuilt -= 1;
                suspects.all.extend(suspect.map(Mutex::new));
                Ok(Continue(()))
            },
        )
    }

    /// For the suspects that only an input outside the plan rejects.
    fn shrink_counterexamples(&mut self, suspects: &Suspects, planned: &[usize]) -> Result<()> {
        let needs_a_case = |suspect: &Suspect| {
            !suspect.rejected_by.is_empty()
                && !suspect.is_rejected_by_any(planned)
                && suspect.verdict != Verdict::TimeLimit
        };
        let waiting = Vec::from_iter(
            suspects.all.iter().filter(|suspect| needs_a_case(&suspect.lock().unwrap())),
        );
        let (judge, silence, mut shrunk) =
            (&self.tester.judge, Events::new(false, drop), Vec::new());
        for (done, suspect) in waiting.iter().enumerate() {
            let (suspect, worker) = (&mut *suspect.lock().unwrap(), &mut *judge.machine.worker()?);
            let left = self.deadline(Step::Shrink).saturating_duration_since(Instant::now());
            let first = &self.pool[*suspect.rejected_by.first().expect("it was rejected")];
            let (input, origin) = (
                first.case.input.clone(),
                first.orders.first().map(|&order| self.supply.origin(order)),
            );
            let brief = suspects::brief_limit(judge, first);
            self.progress(format!("shrinking counterexample {} of {}", done + 1, waiting.len()));
            if left.is_zero() {
                break;
            }
            suspect.face(worker, judge, &self.pool, &shrunk, false)?;
            if !suspect.is_rejected_by_any(&shrunk) {
                let references = Vec::from_iter(
                    (!judge.task.is_interactive()).then(|| self.tester.solution.clone()),
                );
                let tester = Tester {
                    solution: suspect.executable.clone(),
                    references,
                    events: &silence,
                    judge: judge.with_time_limit(brief),
                    ..self.tester.clone()
                };
                let budget = SHRINK_TIME.min(2 * left / (waiting.len() - done + 1) as u32);
                let Some(found) = stress::shrink_to_keep(&tester, &input, origin, budget)? else {
                    continue;
                };
                let case = gather::adopt(&tester, &self.pool.files, &found.input())?;
                let heard =
                    gather::hear(worker, self.panel, &self.pool.files, case, Standing::New)?;
                shrunk.extend(self.admit(heard, None)?);
                suspect.face(worker, judge, &self.pool, &shrunk, false)?;
            }
            if suspect.is_rejected_by_any(&shrunk) {
                suspect.rejected_by.retain(|entry| shrunk.contains(entry));
            }
        }
        // A later counterexample may make an earlier one needless.
        self.each_suspect(suspects, Step::Shrink, "choosing the cases", |worker, suspect| {
            for &entry in
                shrunk.iter().filter(|_| suspect.is_rejected_by_any(&shrunk)).collect::<Vec<_>>()
            {
                suspect.face(worker, judge, &self.pool, &[entry], false)?;
            }
            Ok(true)
        })
    }
}
