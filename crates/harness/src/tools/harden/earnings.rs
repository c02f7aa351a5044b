//! Which solution earns which subtask, once the new cases are there.

use std::collections::HashMap;
use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;

use super::Harvest;
use super::solutions::Solutions;
use crate::judge::Judge;
use crate::model::hardening::{Earning, Earnings};
use crate::model::score::Group;
use crate::model::{Case, Program, Sorting, Verdict};
use crate::programs::Executable;
use crate::sys::{Worker, files};
use crate::tools::stress::Tester;

pub fn add_to(harvest: &mut Harvest, tester: &Tester, solutions: &Solutions) -> Result<()> {
    let (subtasks, events) = (tester.problem.rules.scoring.subtasks(), tester.events);
    let Some(report) = harvest.report.as_mut().filter(|_| !subtasks.is_empty()) else {
        return Ok(());
    };
    let is_judged = |case: &&Case| case.answer.is_some() || tester.judge.task.is_interactive();
    let mut cases =
        Vec::from_iter(tester.problem.cases.iter().chain(&harvest.cases).filter(is_judged));
    cases.order_by_key(|case| files::size(&case.input).unwrap_or(0));
    for (index, (program, executable)) in solutions.programs().into_iter().enumerate() {
        events.progress(format!("judging {} on each subtask", program.name), 1.0);
        // The trusted one has passed them all already.
        let cases = if index == 0 { &[][..] } else { &cases };
        let (mut known, mut own) = (HashMap::new(), Vec::new());
        for subtask in subtasks {
            let counts = |case: &&&Case| {
                subtasks
                    .iter()
                    .any(|other| subtask.rests_on(other) && other.patterns.hold(&case.name))
            };
            let cases = Vec::from_iter(cases.iter().filter(counts).copied());
            let verdict = first_failure(&tester.judge, executable, &cases, &mut known)?;
            own.push(Earning {
                subtask: subtask.name.clone(),
                points: subtask.points.unwrap_or(0.0),
                verdict,
            });
        }
        if let Some(surprise) = surprise(program, subtasks, &own) {
            events.warn(format!("{}: {surprise}", program.name));
        }
        report.earnings.push(Earnings { solution: program.name.clone(), subtasks: own });
    }
    Ok(())
}

/// `AC` if there is none. `known` has the verdicts so far, by the case's name.
fn first_failure<'c>(
    judge: &Judge,
    executable: &Executable,
    cases: &[&'c Case],
    known: &mut HashMap<&'c str, Verdict>,
) -> Result<Verdict> {
    let earlier = cases.iter().filter_map(|case| known.get(&*case.name));
    let mut failure = earlier.copied().find(|verdict| *verdict != Verdict::Accepted);
    let open = Vec::from_iter(
        cases.iter().filter(|case| failure.is_none() && !known.contains_key(&*case.name)),
    );
    let task = |worker: &mut Worker, index: usize| {
        Ok(judge.judge(worker, executable, open[index])?.verdict)
    };
    judge.machine.in_order(open.len(), task, |index, verdict| {
        known.insert(&open[index].name, verdict);
        failure = Some(verdict).filter(|verdict| *verdict != Verdict::Accepted);
        Ok(if failure.is_some() { Break(()) } else { Continue(()) })
    })?;
    Ok(failure.unwrap_or(Verdict::Accepted))
}

fn surprise(program: &Program, subtasks: &[Group], earnings: &[Earning]) -> Option<String> {
    let is_earned = |own: &&Earning| own.verdict == Verdict::Accepted;
    let earned = Vec::from_iter(
        earnings.iter().filter(|own| own.points > 0.0).filter(is_earned).map(|own| &own.subtask),
    );
    let earns_all = earnings.iter().filter(is_earned).count() == subtasks.len();
    let expected =
        program.expectation.required().first().filter(|_| earns_all).map(|verdict| verdict.code());
    let too_weak = expected.map(|code| {
        format!("it earns every subtask, though {code} is expected of it: the cases are too weak")
    });
    program.expectation.unmet_by_subtasks(&earned).or(too_weak)
}
