//! Finding, for each mutant and wrong solution, an input that kills it.

use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::corpus::{Entry, Scale};
use super::faulty::{Faulty, Kind, Patience, Turn};
use super::fill::BATCH;
use super::inputs::Wanted;
use super::mutants::Original;
use super::{Campaign, Phase};
use crate::model::{Program, Sorting};
use crate::programs::Executable;
use crate::sys::Worker;
use crate::tools::stress::{self, Bounds, Searched, Tester};

/// Survivors are run on so many more batches of random inputs.
const FRESH_BATCHES: usize = 4;
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
const MOST_SEARCHED: usize = 5000;

impl<'a> Campaign<'a> {
    /// Those that are not meant to pass this part.
    fn wrong_solutions(&self) -> Vec<&'a (Program, Executable)> {
        self.solutions
            .wrong
            .iter()
            .filter(|(program, _)| !self.part.is_meant_for(program))
            .collect()
    }

    pub(super) fn kill(&mut self, originals: &[Original]) -> Result<()> {
        let (stored, planned) =
            (self.corpus.such_that(Entry::is_stored), self.stored_and_planned());
        let small = self.corpus.such_that(|entry| entry.scale() < Scale::Largest);
        let large = self.corpus.such_that(|entry| entry.scale() == Scale::Largest);
        let (planned_large, planned_small): (Vec<_>, Vec<_>) =
            planned.iter().partition(|entry| large.contains(entry));

        for (program, executable) in self.wrong_solutions() {
            let kind = Kind::WrongSolution { expected: program.expectation.required() };
            self.faulty.add(Faulty::new(&program.name, kind, executable.clone()));
        }
        self.run_survivors(
            &[&stored[..], &planned, &small, &large].concat(),
            Phase::KillWrongSolutions,
        )?;
        self.search_for_wrong_answers()?;

        self.build_mutants(originals, &[&planned_small[..], &small].concat())?;
        // Only what all the stored cases miss counts as a gain.
        self.run_those_not_killed_by(&stored)?;
        self.run_survivors(&small, Phase::KillWithSmallInputs)?;
        self.run_survivors_on_fresh_inputs()?;
        // One at a time, so that every survivor has had the first before any has the last.
        for entry in planned_large {
            self.run_survivors(&[entry], Phase::KillWithLargeInputs)?;
        }
        self.run_those_not_killed_by(&planned)?;
        self.shrink_killers(&planned)?;
        self.time_slow_mutants()
    }

    /// Each wrong solution that has survived gets a search of its own, guided by its own code.
    fn search_for_wrong_answers(&mut self) -> Result<()> {
        let alive = self.faulty.iter().enumerate().filter(|(_, faulty)| !faulty.is_killed());
        let alive = Vec::from_iter(alive.map(|(index, _)| index));
        for (done, &index) in alive.iter().enumerate() {
            let (program, executable) = self.wrong_solutions()[index];
            self.progress(format!("stress-testing {}", program.name));
            let left =
                self.deadline(Phase::KillWrongSolutions).saturating_duration_since(Instant::now());
            let time = Some((left / (alive.len() - done) as u32).min(LONGEST_SEARCH));
            let bounds = Bounds {
                first_seed: self.request.seed,
                iterations: Some(MOST_SEARCHED),
                time,
                cut_off: None,
            };
            let events = &self.tester.events.only_traces();
            let tester = Tester {
                events,
                ..self.tester.for_programs(program, executable, Some(self.solutions.trusted()))
            };
            // A fault of the trusted solution's is found as a dispute, or not at all.
            if let Ok(Searched { first: Some(found), .. }) =
                stress::search(None, &tester, self.warming, self.inputs.for_searching(), &bounds)
            {
                let worker = &mut *tester.judge.machine.worker()?;
                let answered = self.answerer().new_input(worker, &found.failure.input())?;
                let entry = Vec::from_iter(self.record(answered, None)?);
                let mut faulty = self.faulty.all[index].lock().unwrap();
                faulty.run_on(worker, &tester.judge, &self.corpus, &entry, Patience::WholeLimit)?;
            }
            self.tester.judge.machine.cancel.check()?;
        }
        Ok(())
    }

    /// The quick ones first.
    fn stored_and_planned(&self) -> Vec<usize> {
        let mut entries = self.corpus.such_that(Entry::is_stored);
        entries.extend(self.plan().into_iter().map(|planned| planned.entry));
        entries.order_by_key(|&entry| self.corpus[entry].scale() == Scale::Largest);
        entries
    }

    fn run_survivors(&self, entries: &[usize], phase: Phase) -> Result<()> {
        self.in_turns(phase, "stress-testing the survivors", |worker, faulty| {
            match faulty.is_killed() {
                true => Ok(Turn::Done),
                false => faulty.run_on(
                    worker,
                    &self.tester.judge,
                    &self.corpus,
                    entries,
                    Patience::Brief,
                ),
            }
        })
    }

    fn run_those_not_killed_by(&self, entries: &[usize]) -> Result<()> {
        self.in_turns(
            Phase::KillWithLargeInputs,
            "stress-testing the survivors",
            |worker, faulty| {
                faulty.run_on(worker, &self.tester.judge, &self.corpus, entries, Patience::Brief)
            },
        )
    }

    fn run_survivors_on_fresh_inputs(&mut self) -> Result<()> {
        for batch in 1..=FRESH_BATCHES {
            if self.faulty.iter().all(|faulty| faulty.is_killed() || faulty.slow_on.is_some()) {
                break;
            }
            let known = self.corpus.entries.len();
            let wanted = Vec::from_iter(
                (0..BATCH).map(|index| Wanted::Random { number: batch * BATCH + index }),
            );
            self.fill(&wanted, Phase::KillWithSmallInputs)?;
            self.run_survivors(
                &Vec::from_iter(known..self.corpus.entries.len()),
                Phase::KillWithSmallInputs,
            )?;
        }
        Ok(())
    }

    fn time_slow_mutants(&self) -> Result<()> {
        self.in_turns(Phase::Shrink, "timing slow mutants", |worker, faulty| {
            let slow_on = Vec::from_iter(faulty.slow_on.filter(|_| !faulty.is_killed()));
            faulty.run_on(worker, &self.tester.judge, &self.corpus, &slow_on, Patience::WholeLimit)
        })
    }

    /// The faulty programs take turns at some work, until each is done or the phase ends.
    pub(super) fn in_turns(
        &self,
        phase: Phase,
        label: &str,
        work: impl Fn(&mut Worker, &mut Faulty) -> Result<Turn> + Sync,
    ) -> Result<()> {
        let (end, mut waiting) = (self.end_of(phase), Vec::from_iter(&self.faulty.all));
        while !waiting.is_empty() {
            let round = std::mem::take(&mut waiting);
            let task =
                |worker: &mut Worker, index: usize| work(worker, &mut round[index].lock().unwrap());
            self.tester.judge.machine.in_order_until(&end, round.len(), task, |index, turn| {
                self.progress(label.into());
                waiting.extend((turn == Turn::OutOfTime).then_some(round[index]));
                Ok(Continue(()))
            })?;
        }
        Ok(())
    }
}
