use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::cli;
use crate::cli::context::Context;
use crate::formats::statement;
use crate::model::{
    Case, CaseResult, Event, Outcome, Plan, Problem, Program, Sheet, Sorting, Status, Verdict,
};
use crate::tools::diagnose::{self, Failed};

/// Cases that failed when they were last judged, each as its problem's name and its own.
pub type Failing = HashSet<(String, String)>;

/// The `failing` cases go first, and the set is brought up to date.
pub fn judge(context: &Context, arguments: &cli::Judge, failing: &mut Failing) -> Result<Status> {
    let (mut plans, mut worst) = context.plans(&arguments.targets, &arguments.selection)?;
    for Plan { problem, cases, .. } in plans.iter_mut().filter(|_| !failing.is_empty()) {
        cases.order_by_key(|case| !failing.contains(&(problem.name.clone(), case.name.clone())));
    }
    plans.order_by_key(|plan| failing.iter().all(|(problem, _)| *problem != plan.problem.name));

    let (mut sheets, mut failed_now) = (Vec::new(), Failing::new());
    'plans: for (index, plan) in plans.iter().enumerate() {
        let mut trial = context.trial_of(plan)?;
        trial.fail_fast = arguments.fail_fast;
        let (entrants, status) = trial.build(&plan.solutions)?;
        worst = worst.max(status);
        for (turn, (solution, built)) in entrants.iter().enumerate() {
            let sheet = trial.judge_and_report(solution, built, &plan.cases)?;
            if arguments.watch {
                update(failing, &mut failed_now, &sheet);
            }
            worst = worst.max(sheet.status());
            let has_more =
                sheet.not_run() > 0 || turn + 1 < entrants.len() || index + 1 < plans.len();
            let stops = arguments.fail_fast && sheet.has_failed() && has_more;
            sheets.push((index, (*solution).clone(), first_failure(sheet)));
            if stops {
                let stop = "--fail-fast stopped it at the first unexpected verdict";
                context.events.emit(Event::Narrowed(stop.into()));
                break 'plans;
            }
        }
    }
    ensure!(!sheets.is_empty(), "nothing could be judged");
    if arguments.why.is_asked(sheets.len() == 1) {
        for (index, solution, failure) in sheets {
            // It changes no exit code, whatever becomes of it.
            let _ = failure.map(|(case, outcome)| {
                explain(context, &mut plans[index].problem, &solution, &case, &outcome)
            });
        }
    }
    Ok(worst)
}

/// The first that is the solution's own fault, and that the user wants to hear of.
fn first_failure(sheet: Sheet) -> Option<(Case, Outcome)> {
    let is_its_fault = |result: &CaseResult| {
        let is_judged = !matches!(result.verdict(), Verdict::Unchecked | Verdict::JudgeError);
        is_judged
            && (sheet.is_named || !result.expected)
            && result.context.as_ref().is_some_and(|it| it.objection.is_none())
    };
    sheet
        .cases
        .into_iter()
        .zip(sheet.results)
        .find(|(_, result)| is_its_fault(result))
        .map(|(case, result)| (case, result.outcome))
}

fn explain(
    context: &Context,
    problem: &mut Problem,
    solution: &Program,
    case: &Case,
    outcome: &Outcome,
) -> Result<()> {
    let (builder, quiet) = (context.builder, context.events.only_traces());
    if problem.shape.is_none() {
        problem.statement = statement::find(problem, &quiet);
    }
    diagnose::a_case(
        builder,
        problem,
        solution,
        &Failed { case, outcome, is_stored: true, source: None },
    )
}

/// A case that one solution passes is still failing if another has just failed it.
fn update(failing: &mut Failing, failed_now: &mut Failing, sheet: &Sheet) {
    for result in &sheet.results {
        let Some(key) = result.case.clone().map(|case| (sheet.problem.clone(), case)) else {
            continue;
        };
        if !result.expected {
            failing.insert(key.clone());
            failed_now.insert(key);
        } else if !failed_now.contains(&key) {
            failing.remove(&key);
        }
    }
}
