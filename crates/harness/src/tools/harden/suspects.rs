//! The programs that the cases should reject: mutants, and the problem's own wrong solutions.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::panel::Panel;
use super::pool::{Entry, Pool};
use crate::judge::Judge;
use crate::model::mutation::{self, Mutant};
use crate::model::tokens::Syntax;
use crate::model::{Program, Verdict};
use crate::programs::{Builder, Executable, Variant, Variants};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{Worker, files};

/// A mutant that needs so many times as long as its original, and this long more, probably loops.
const SUSPICIOUS: (u32, Duration) = (10, Duration::from_millis(200));

/// How long a suspect runs before the next one has its turn.
const TURN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Suspects {
    pub all: Vec<Mutex<Suspect>>,
    /// Mutants that there was no time to build.
    pub unbuilt: usize,
}

pub struct Suspect {
    /// Its own name, or its original's.
    pub solution: String,
    pub role: Role,
    pub executable: Executable,
    /// Entries of the pool.
    pub tried: BTreeSet<usize>,
    pub rejected_by: BTreeSet<usize>,
    pub verdict: Verdict,
    /// It was stopped early on this entry, and is yet to be given the whole time limit.
    pub slow_on: Option<usize>,
}

pub enum Role {
    /// With the verdicts that are expected of it.
    Wrong(Vec<Verdict>),
    Mutant {
        line: usize,
        diff: [String; 2],
        _build: Box<Variant>,
    },
}

/// A right solution, and its mutants in the order of their promise.
pub struct Original<'a> {
    pub name: &'a str,
    pub variants: Variants<'a>,
    pub mutants: Vec<Mutant>,
    /// Its own text, built as a mutant's is.
    pub baseline: Variant,
}

/// Warns of each right solution that cannot be mutated.
pub fn originals<'a>(
    builder: &'a Builder,
    panel: &'a Panel,
    end: &Cancel,
) -> Result<Vec<Original<'a>>> {
    let worker = &mut *builder.machine.worker()?;
    worker.cancel = end.clone();
    let mut original = |program: &'a Program| {
        let (variants, baseline) = Variants::of(builder, worker, program, &panel.judge.limits)?;
        let mutants =
            mutation::mutants(&variants.text, Syntax::of(files::extension(variants.path())));
        anyhow::Ok(Original { name: &program.name, variants, mutants, baseline })
    };
    let mut all = Vec::new();
    for (index, member) in panel.members.iter().enumerate() {
        // The time limit would reject its mutants, whatever their mistakes.
        if member.is_brute && index > 0 {
            continue;
        }
        match original(&member.program) {
            Ok(original) => all.push(original),
            Err(error) if error.is::<Cancelled>() => break,
            Err(error) => {
                builder.events.warn(format!("{} gets no mutants: {error:#}", member.program.name))
            }
        }
    }
    Ok(all)
}

pub fn brief_limit(judge: &Judge, entry: &Entry) -> Duration {
    (SUSPICIOUS.0 * entry.hearing.slowest + SUSPICIOUS.1).min(judge.limits.cpu)
}

impl Suspects {
    pub fn iter(&self) -> impl Iterator<Item = MutexGuard<'_, Suspect>> {
        self.all.iter().map(|suspect| suspect.lock().unwrap())
    }
}

impl Suspect {
    pub fn new(solution: &str, role: Role, executable: Executable) -> Suspect {
        Suspect {
            solution: solution.into(),
            role,
            executable,
            tried: BTreeSet::new(),
            rejected_by: BTreeSet::new(),
            verdict: Verdict::Accepted,
            slow_on: None,
        }
    }

    pub fn is_mutant(&self) -> bool {
        matches!(self.role, Role::Mutant { .. })
    }

    pub fn is_rejected_by_any(&self, entries: &[usize]) -> bool {
        self.rejected_by.iter().any(|entry| entries.contains(entry))
    }

    /// Runs it for one turn on the entries that it has not met, until one rejects it, and returns
    /// whether it is through. Unless `is_patient`, a mutant that seems to loop is put off, since it
    /// would cost as much as several others.
    pub fn face(
        &mut self,
        worker: &mut Worker,
        judge: &Judge,
        pool: &Pool,
        entries: &[usize],
        is_patient: bool,
    ) -> Result<bool> {
        let started = Instant::now();
        for &index in entries {
            if self.is_rejected_by_any(entries) || self.slow_on.is_some() && !is_patient {
                break;
            } else if self.tried.contains(&index) {
                continue;
            } else if started.elapsed() > TURN {
                return Ok(false);
            }
            let (entry, usual) = (&pool[index], judge.limits.cpu);

            let limit =
                if is_patient || !self.is_mutant() { usual } else { brief_limit(judge, entry) };
            let verdict =
                judge.with_time_limit(limit).judge(worker, &self.executable, &entry.case)?.verdict;
            if verdict == Verdict::TimeLimit && limit < usual {
                self.slow_on = Some(index);
                continue;
            }
            let is_rejected = match &self.role {
                Role::Wrong(expected) => {
                    expected.contains(&verdict) && verdict != Verdict::Accepted
                }
                Role::Mutant { .. } => {
                    !matches!(verdict, Verdict::Accepted | Verdict::JudgeError | Verdict::Unchecked)
                }
            };
            self.tried.insert(index);
            self.slow_on = self.slow_on.filter(|&slow| slow != index);
            if is_rejected {
                self.rejected_by.insert(index);
                self.verdict = verdict;
            }
        }
        Ok(true)
    }
}
