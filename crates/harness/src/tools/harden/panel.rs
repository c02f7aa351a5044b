//! The right solutions: one gives each answer, and the others have to agree with it.

use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::judge::Judge;
use crate::model::{Case, Outcome, Program, Sorting, Verdict};
use crate::programs::{Builder, Built, Executable, bundle};
use crate::sys::{Worker, files, text};
use crate::tools::author::SMALL_INPUT;
use crate::tools::stress::Tester;

const BRUTE_TIME: Duration = Duration::from_secs(1);
/// A solution is tried on this many cases before it gets a say.
const AUDITION: usize = 5;

pub struct Panel<'a> {
    pub judge: &'a Judge<'a>,
    /// The trusted one first.
    pub members: Vec<Member>,
    /// Those that are expected to fail.
    pub wrong: Vec<(Program, Executable)>,
}

pub struct Member {
    pub program: Program,
    pub executable: Executable,
    pub is_brute: bool,
    /// It is too slow for inputs of this many bytes.
    ceiling: AtomicU64,
}

/// How an input that was not disputed went.
#[derive(Clone, Default)]
pub struct Hearing {
    /// Of the slowest member but `brute`.
    pub slowest: Duration,
    /// Indices of the other members.
    pub vouched_by: Vec<usize>,
}

/// A member's index, and what it got.
pub type Dissent = (usize, Box<Outcome>);

impl<'a> Panel<'a> {
    pub fn convene(
        builder: &Builder,
        tester: &'a Tester<'a>,
        trusted: &Program,
    ) -> Result<Panel<'a>> {
        let (judge, problem) = (&tester.judge, tester.problem);
        let mut panel = Panel {
            judge,
            members: vec![Member::new(trusted, tester.solution.clone())],
            wrong: Vec::new(),
        };
        let others =
            Vec::from_iter(problem.solutions.iter().filter(|other| !is_a_copy(other, trusted)));
        let mut cases = Vec::from_iter(
            problem
                .cases
                .iter()
                .filter(|case| case.answer.is_some() || judge.task.is_interactive()),
        );
        cases.order_by_key(|case| files::size(&case.input).unwrap_or(0));
        for (program, built) in others.iter().zip(builder.solutions(&others, &judge.limits)?) {
            let required = program.expectation.required();
            let leave_out =
                |why: String| builder.events.warn(format!("{} is left out: {why}", program.name));
            let executable = match built {
                Built::Ready(executable) => executable,
                Built::Failed(_) if required.contains(&Verdict::CompileError) => continue,
                Built::Failed(_) => {
                    leave_out("it does not compile".into());
                    continue;
                }
                Built::Unavailable(why) => {
                    leave_out(why);
                    continue;
                }
            };
            let member = Member::new(program, executable);
            let is_right = required.iter().all(|verdict| *verdict == Verdict::Accepted);
            if !is_right {
                panel.wrong.push(((*program).clone(), member.executable.clone()));
            }
            if is_right || member.is_brute && !required.contains(&Verdict::WrongAnswer) {
                match panel.audition(&member, &cases)? {
                    None => panel.members.push(member),
                    Some(why) => leave_out(why),
                }
            }
        }
        Ok(panel)
    }

    /// Why a solution that should be right is plainly not.
    fn audition(&self, member: &Member, cases: &[&Case]) -> Result<Option<String>> {
        let worker = &mut *self.judge.machine.worker()?;
        for case in cases.iter().take(AUDITION) {
            match self.judge_for(member).judge(worker, &member.executable, case)?.verdict {
                Verdict::Accepted => {}
                Verdict::TimeLimit | Verdict::MemoryLimit => break,
                verdict => return Ok(Some(format!("it gets {} on {}", verdict.code(), case.name))),
            }
        }
        Ok(None)
    }

    fn judge_for(&self, member: &Member) -> Judge<'a> {
        let limit = self.judge.limits.cpu;
        self.judge.with_time_limit(if member.is_brute { limit.min(BRUTE_TIME) } else { limit })
    }

    /// Gives the case its answer, in the file `answer`, unless the problem is interactive.
    pub fn hear(
        &self,
        worker: &mut Worker,
        case: &mut Case,
        answer: &Path,
    ) -> Result<Result<Hearing, Dissent>> {
        let (judge, trusted, bytes) =
            (self.judge, &self.members[0].executable, files::size(&case.input)?);
        let outcome = match judge.task.is_interactive() {
            true => judge.judge(worker, trusted, case)?,
            false => judge.answer(worker, trusted, case, answer)?,
        };
        case.answer = (!judge.task.is_interactive()).then(|| answer.into());
        let mut hearing = Hearing { slowest: outcome.usage.cpu, vouched_by: Vec::new() };
        if !is_accepted(&outcome)? {
            return Ok(Err((0, Box::new(outcome))));
        }
        for (index, member) in self.members.iter().enumerate().skip(1) {
            if bytes >= member.ceiling.load(Relaxed) {
                continue;
            }
            let outcome = self.judge_for(member).judge(worker, &member.executable, case)?;
            let is_too_slow = match outcome.verdict {
                Verdict::TimeLimit => true,
                Verdict::MemoryLimit => member.is_brute,
                Verdict::RuntimeError => member.is_brute && bytes > SMALL_INPUT,
                _ => false,
            };
            if is_too_slow {
                member.ceiling.fetch_min(bytes / 2, Relaxed);
            } else if is_accepted(&outcome)? {
                hearing.vouched_by.push(index);
            } else {
                return Ok(Err((index, Box::new(outcome))));
            }
            hearing.slowest = hearing.slowest.max(if member.is_brute {
                Duration::ZERO
            } else {
                outcome.usage.cpu
            });
        }
        Ok(Ok(hearing))
    }
}

impl Member {
    fn new(program: &Program, executable: Executable) -> Member {
        Member {
            program: program.clone(),
            executable,
            is_brute: program.is_called("brute"),
            ceiling: AtomicU64::new(u64::MAX),
        }
    }

    pub fn was_too_slow(&self) -> bool {
        self.ceiling.load(Relaxed) < u64::MAX
    }
}

/// A bundle or a backup has the mistakes of its original, so its agreement means nothing.
fn is_a_copy(other: &Program, trusted: &Program) -> bool {
    let text = |program: &Program| text::bytes(program.source()?).ok();
    other.source() == trusted.source()
        || text(other).is_some_and(|own| {
            own.ends_with(bundle::LAST_LINE.as_bytes()) || Some(own) == text(trusted)
        })
}

fn is_accepted(outcome: &Outcome) -> Result<bool> {
    match outcome.verdict {
        Verdict::JudgeError | Verdict::Unchecked => {
            bail!("a new input got no verdict: {}", outcome.complaint())
        }
        verdict => Ok(verdict == Verdict::Accepted),
    }
}
