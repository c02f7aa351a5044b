//! The problem's solutions, sorted into those that should be right and those that should fail.

use anyhow::Result;

use crate::judge::Judge;
use crate::model::{Case, Program, Sorting, Verdict};
use crate::programs::{Builder, Built, Executable, bundle};
use crate::sys::{files, text};
use crate::tools::engine::Reference;
use crate::tools::stress::Tester;

/// A solution has to pass so many of the smallest cases before it may dispute an answer.
const CASES_TO_PASS: usize = 5;

pub struct Solutions {
    /// The trusted one first.
    pub right: Vec<Reference>,
    pub wrong: Vec<(Program, Executable)>,
}

impl Solutions {
    pub fn build(builder: &Builder, tester: &Tester, trusted: &Program) -> Result<Solutions> {
        let mut solutions = Solutions {
            right: vec![Reference::required(trusted, tester.solution.clone())],
            wrong: Vec::new(),
        };
        let others = Vec::from_iter(
            tester.problem.solutions.iter().filter(|other| !is_a_copy(other, trusted)),
        );
        for (program, built) in others.iter().zip(builder.solutions(&others, &tester.judge.limits)?)
        {
            let objection = match built {
                Built::Ready(executable) => solutions.add(tester, program, executable)?,
                Built::Failed(_)
                    if program.expectation.required().contains(&Verdict::CompileError) =>
                {
                    None
                }
                Built::Failed(_) => Some("it does not compile".into()),
                Built::Unavailable(why) => Some(why),
            };
            if let Some(why) = objection {
                builder.events.warn(format!("{} is left out: {why}", program.name));
            }
        }
        Ok(solutions)
    }

    pub fn programs(&self) -> Vec<(&Program, &Executable)> {
        let right = self.right.iter().map(|it| (&it.program, &it.executable));
        let is_only_wrong =
            |(wrong, _): &&(Program, _)| self.right.iter().all(|it| it.program.name != wrong.name);
        right
            .chain(self.wrong.iter().filter(is_only_wrong).map(|(program, built)| (program, built)))
            .collect()
    }

    pub fn trusted(&self) -> &Reference {
        &self.right[0]
    }

    /// Returns why a solution that should be right is plainly not. A brute force that is only too
    /// slow is both right and wrong.
    pub fn add(
        &mut self,
        tester: &Tester,
        program: &Program,
        executable: Executable,
    ) -> Result<Option<String>> {
        let (expected, reference) =
            (program.expectation.required(), Reference::optional(program, executable));
        if program.expectation.allows_partial_credit() && expected.is_empty() {
            return Ok(None);
        } else if expected.iter().any(|verdict| *verdict != Verdict::Accepted) {
            self.wrong.push((program.clone(), reference.executable.clone()));
            if !reference.is_brute()
                || program.is_from_jury
                || expected.contains(&Verdict::WrongAnswer)
            {
                return Ok(None);
            }
        }
        let failure = first_failure(&tester.judge, &reference, &tester.problem.cases)?;
        self.right.extend(failure.is_none().then_some(reference));
        Ok(failure)
    }
}

fn first_failure(judge: &Judge, reference: &Reference, cases: &[Case]) -> Result<Option<String>> {
    let mut cases = Vec::from_iter(
        cases.iter().filter(|case| case.answer.is_some() || judge.task.is_interactive()),
    );
    cases.order_by_key(|case| files::size(&case.input).unwrap_or(0));
    let (judge, worker) = (reference.judge(judge), &mut *judge.machine.worker()?);
    for case in cases.iter().take(CASES_TO_PASS) {
        match judge.judge(worker, &reference.executable, case)?.verdict {
            Verdict::Accepted => {}
            Verdict::TimeLimit | Verdict::MemoryLimit => break,
            verdict => return Ok(Some(format!("it gets {} on {}", verdict.code(), case.name))),
        }
    }
    Ok(None)
}

pub fn how_to_expect(solution: &Program, verdict: Verdict) -> String {
    match solution.is_from_jury {
        true => format!("file it as a solution that gets {}", verdict.code()),
        false => format!("give it `expect = \"{}\"` in problem.toml", verdict.code()),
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
