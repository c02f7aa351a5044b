//! Differential testing: on each input one program answers, and the others must agree.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use crate::judge::Judge;
use crate::model::{Case, Outcome, Program, Verdict};
use crate::programs::Executable;
use crate::sys::{Worker, files};

/// Past this many bytes of input, a brute force may fail without that meaning anything.
pub const SMALL_INPUT: u64 = 256;
/// From this size on, a reference gains less by being warm than its probes cost.
pub const LARGE_INPUT: u64 = 1 << 16;
/// A brute force that only confirms is not waited for any longer.
const BRUTE_TIME: Duration = Duration::from_secs(1);

/// One input, and its answer once a program has given it.
pub struct Round {
    pub case: Case,
    answer_file: PathBuf,
}

/// A program whose answers are taken to be right.
pub struct Reference {
    pub program: Program,
    pub executable: Executable,
    /// Whether it is passed over where it is too slow.
    is_optional: bool,
    /// Inputs of so many bytes or more skip it.
    too_slow_from: AtomicU64,
}

pub enum Consensus {
    Agreed(Agreement),
    Disputed(Dissent),
}

#[derive(Clone, Default)]
pub struct Agreement {
    /// The references, by index, that gave the first one's answer.
    pub confirmed_by: Vec<usize>,
    /// The longest run, apart from a brute force's.
    pub slowest: Duration,
    /// Those of the first reference's probes, if it was warm.
    pub counts: Vec<u64>,
}

/// The first reference that failed, or gave another answer.
pub struct Dissent {
    pub reference: usize,
    pub outcome: Box<Outcome>,
}

impl Dissent {
    /// Whether two references got to their ends, and disagree.
    pub fn is_another_answer(&self) -> bool {
        self.reference > 0 && self.outcome.verdict == Verdict::WrongAnswer
    }
}

impl Round {
    pub fn new(case: Case, answer_file: PathBuf) -> Round {
        Round { case, answer_file }
    }

    /// The first program that gets to its end gives the answer, and each later one is judged by it.
    /// An interactor judges them all.
    pub fn run(
        &mut self,
        judge: &Judge,
        worker: &mut Worker,
        program: &Executable,
    ) -> Result<Outcome> {
        if self.case.answer.is_some() || judge.task.is_interactive() {
            return judge.judge(worker, program, &self.case);
        }
        let outcome = judge.answer(worker, program, &self.case, &self.answer_file)?;
        self.case.answer = (outcome.verdict == Verdict::Accepted).then(|| self.answer_file.clone());
        Ok(outcome)
    }

    /// Runs the references in turn, up to the first that does not agree.
    pub fn run_references(
        &mut self,
        judge: &Judge,
        worker: &mut Worker,
        references: &[Reference],
    ) -> Result<Consensus> {
        let (bytes, mut agreement) = (files::size(&self.case.input)?, Agreement::default());
        for (index, reference) in references.iter().enumerate() {
            if bytes >= reference.too_slow_from.load(Relaxed) {
                continue;
            }
            let outcome = self.run(&reference.judge(judge), worker, &reference.executable)?;
            if index == 0 || !reference.is_brute() {
                agreement.slowest = agreement.slowest.max(outcome.usage.cpu);
            }
            if outcome.verdict == Verdict::Accepted {
                agreement.confirmed_by.extend((index > 0).then_some(index));
                agreement.counts.extend(outcome.counts.iter().filter(|_| index == 0));
            } else if reference.is_excused(outcome.verdict, bytes) {
                // Half that size would take nearly as long to no purpose.
                reference.too_slow_from.fetch_min(bytes / 2, Relaxed);
            } else {
                return Ok(Consensus::Disputed(Dissent {
                    reference: index,
                    outcome: outcome.into(),
                }));
            }
        }
        Ok(Consensus::Agreed(agreement))
    }
}

impl Reference {
    pub fn required(program: &Program, executable: Executable) -> Reference {
        let too_slow_from = AtomicU64::new(u64::MAX);
        Reference { program: program.clone(), executable, is_optional: false, too_slow_from }
    }

    pub fn optional(program: &Program, executable: Executable) -> Reference {
        Reference { is_optional: true, ..Reference::required(program, executable) }
    }

    pub fn is_brute(&self) -> bool {
        self.program.is_called("brute")
    }

    pub fn was_too_slow(&self) -> bool {
        self.too_slow_from.load(Relaxed) < u64::MAX
    }

    /// The problem's judge, as it is for this program.
    pub fn judge<'a>(&self, judge: &Judge<'a>) -> Judge<'a> {
        match self.is_optional && self.is_brute() && judge.limits.cpu > BRUTE_TIME {
            true => judge.for_references().with_time_limit(BRUTE_TIME),
            false => judge.for_references(),
        }
    }

    fn is_excused(&self, verdict: Verdict, bytes: u64) -> bool {
        self.is_optional
            && match verdict {
                Verdict::TimeLimit => true,
                Verdict::MemoryLimit => self.is_brute(),
                Verdict::RuntimeError => self.is_brute() && bytes > SMALL_INPUT,
                _ => false,
            }
    }
}
