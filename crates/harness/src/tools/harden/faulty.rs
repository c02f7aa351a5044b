//! The programs that the cases should kill: mutants, and the problem's own wrong solutions.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::corpus::{Corpus, Entry};
use crate::judge::Judge;
use crate::model::Verdict;
use crate::programs::{Executable, Variant};
use crate::sys::Worker;
use crate::tools::engine::LARGE_INPUT;

/// A mutant that needs so many times as long as the right solutions, and this long more, probably loops.
const LOOP_FACTOR: u32 = 10;
const LOOP_MARGIN: Duration = Duration::from_millis(200);
/// How long a program runs before the next one has its turn.
const TURN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct FaultyPrograms {
    pub all: Vec<Mutex<Faulty>>,
    /// Mutants that there was no time to build.
    pub unbuilt: usize,
}

/// Its numbers are indices in the corpus.
pub struct Faulty {
    /// Its own name, or its original's.
    pub solution: String,
    pub kind: Kind,
    pub executable: Executable,
    pub tried: BTreeSet<usize>,
    pub killed_by: BTreeSet<usize>,
    /// What it was last killed with.
    pub verdict: Verdict,
    /// It seemed to loop here, and is yet to be given the whole time limit.
    pub slow_on: Option<usize>,
}

pub enum Kind {
    WrongSolution { expected: Vec<Verdict> },
    Mutant { line: usize, diff: [String; 2], _build: Box<Variant> },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// A mutant that seems to loop is put off, since it would cost as much as several others.
    Brief,
    WholeLimit,
}

#[derive(PartialEq)]
pub enum Turn {
    Done,
    OutOfTime,
}

/// The time after which a mutant seems to loop.
pub fn brief_limit(judge: &Judge, entry: &Entry) -> Duration {
    (LOOP_FACTOR * entry.agreement.slowest + LOOP_MARGIN).min(judge.limits.cpu)
}

impl FaultyPrograms {
    pub fn add(&mut self, program: Faulty) {
        self.all.push(Mutex::new(program));
    }

    pub fn iter(&self) -> impl Iterator<Item = MutexGuard<'_, Faulty>> {
        self.all.iter().map(|program| program.lock().unwrap())
    }
}

impl Faulty {
    pub fn new(solution: &str, kind: Kind, executable: Executable) -> Faulty {
        let (tried, killed_by) = Default::default();
        Faulty {
            solution: solution.into(),
            kind,
            executable,
            tried,
            killed_by,
            verdict: Verdict::Accepted,
            slow_on: None,
        }
    }

    pub fn is_killed(&self) -> bool {
        !self.killed_by.is_empty()
    }

    pub fn is_killed_by_any(&self, entries: &[usize]) -> bool {
        self.killed_by.iter().any(|entry| entries.contains(entry))
    }

    /// Runs it for one turn on those of the entries that it has not had, until one of them kills it.
    pub fn run_on(
        &mut self,
        worker: &mut Worker,
        judge: &Judge,
        corpus: &Corpus,
        entries: &[usize],
        patience: Patience,
    ) -> Result<Turn> {
        let (started, whole_limit) = (Instant::now(), judge.limits.cpu);
        let is_brief = patience == Patience::Brief && matches!(self.kind, Kind::Mutant { .. });
        for &index in entries {
            if self.is_killed_by_any(entries) || is_brief && self.slow_on.is_some() {
                break;
            } else if self.tried.contains(&index) {
                continue;
            } else if started.elapsed() > TURN {
                return Ok(Turn::OutOfTime);
            }
            let limit = if is_brief { brief_limit(judge, &corpus[index]) } else { whole_limit };
            match self.verdict_on(worker, &judge.with_time_limit(limit), &corpus[index])? {
                Verdict::TimeLimit if limit < whole_limit => self.slow_on = Some(index),
                verdict => self.record(index, verdict),
            }
        }
        Ok(Turn::Done)
    }

    /// A warm run nominates a kill, and an ordinary one confirms it.
    fn verdict_on(&self, worker: &mut Worker, judge: &Judge, entry: &Entry) -> Result<Verdict> {
        let mut verdict =
            |judge: &Judge| anyhow::Ok(judge.judge(worker, &self.executable, &entry.case)?.verdict);
        let Some(warm) = self.executable.warm().filter(|_| entry.bytes < LARGE_INPUT) else {
            return verdict(judge);
        };
        let nominated = verdict(&judge.warm())?;
        let is_a_mutant = matches!(self.kind, Kind::Mutant { .. });
        if nominated == Verdict::Accepted || nominated == Verdict::TimeLimit && is_a_mutant {
            return Ok(nominated);
        }
        let confirmed = verdict(judge)?;
        if confirmed != nominated && nominated != Verdict::TimeLimit {
            warm.give_up();
        }
        Ok(confirmed)
    }

    fn record(&mut self, entry: usize, verdict: Verdict) {
        self.tried.insert(entry);
        self.slow_on = self.slow_on.filter(|&slow| slow != entry);
        let kills = match &self.kind {
            _ if verdict == Verdict::Accepted => false,
            Kind::WrongSolution { expected } => expected.contains(&verdict),
            Kind::Mutant { .. } => !matches!(verdict, Verdict::JudgeError | Verdict::Unchecked),
        };
        if kills {
            self.killed_by.insert(entry);
            self.verdict = verdict;
        }
    }
}
