//! Shrinking the inputs that are needed only to kill a faulty program, so that each can be read.

use std::time::Duration;

use anyhow::Result;

use super::faulty::{self, Faulty, Patience, Turn};
use super::fill::Answered;
use super::{Campaign, Phase};
use crate::model::{Events, Verdict};
use crate::tools::stress::{self, Tester};

const SHRINK_TIME: Duration = Duration::from_secs(3);

impl Campaign<'_> {
    /// For the programs that none of the `planned` entries kills.
    pub(super) fn shrink_killers(&mut self, planned: &[usize]) -> Result<()> {
        let needs_a_case = |faulty: &Faulty| {
            faulty.is_killed()
                && !faulty.is_killed_by_any(planned)
                && faulty.verdict != Verdict::TimeLimit
        };
        let waiting = self.faulty.iter().enumerate().filter(|(_, faulty)| needs_a_case(faulty));
        let (waiting, mut shrunk) = (Vec::from_iter(waiting.map(|(index, _)| index)), Vec::new());
        for (done, &program) in waiting.iter().enumerate() {
            self.progress(format!("shrinking counterexample {} of {}", done + 1, waiting.len()));
            // Twice a fair share, since an earlier one's input often serves a later one.
            let budget = SHRINK_TIME.min(2 * self.time_left() / (waiting.len() - done + 1) as u32);
            if budget.is_zero() {
                break;
            }
            if !self.kill_with_one_of(program, &shrunk)?
                && let Some(answered) = self.shrink_killer_of(program, budget)?
            {
                shrunk.extend(self.record(answered, None)?);
                self.kill_with_one_of(program, &shrunk)?;
            }
        }
        // A later input may make an earlier one needless.
        self.in_turns(Phase::Shrink, "choosing the cases", |worker, faulty| {
            if faulty.is_killed_by_any(&shrunk) {
                for &entry in &shrunk {
                    faulty.run_on(
                        worker,
                        &self.tester.judge,
                        &self.corpus,
                        &[entry],
                        Patience::Brief,
                    )?;
                }
            }
            Ok(Turn::Done)
        })
    }

    /// If one of the `shrunk` entries kills the program, its larger killers are forgotten.
    fn kill_with_one_of(&self, program: usize, shrunk: &[usize]) -> Result<bool> {
        let (judge, mut faulty) = (&self.tester.judge, self.faulty.all[program].lock().unwrap());
        faulty.run_on(
            &mut *judge.machine.worker()?,
            judge,
            &self.corpus,
            shrunk,
            Patience::Brief,
        )?;
        let is_killed = faulty.is_killed_by_any(shrunk);
        faulty.killed_by.retain(|entry| !is_killed || shrunk.contains(entry));
        Ok(is_killed)
    }

    fn shrink_killer_of(&self, program: usize, budget: Duration) -> Result<Option<Answered>> {
        let (judge, faulty) = (&self.tester.judge, self.faulty.all[program].lock().unwrap());
        let killer = &self.corpus[*faulty.killed_by.first().expect("it has been killed")];
        let tester = Tester {
            judge: judge.with_time_limit(faulty::brief_limit(judge, killer)),
            events: &Events::new(false, drop),
            ..self.tester.for_programs(
                &self.request.trusted,
                &faulty.executable,
                Some(self.solutions.trusted()),
            )
        };
        let origin = self.inputs.origin_for_shrinking(killer.made_for.first().copied());
        let Some(finding) = stress::shrink_valid(&tester, &killer.case.input, origin, budget)?
        else {
            return Ok(None);
        };
        self.answerer().new_input(&mut *judge.machine.worker()?, &finding.failure.input()).map(Some)
    }
}
