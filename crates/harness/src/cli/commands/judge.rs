use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::cli;
use crate::cli::context::Context;
use crate::model::{Event, Plan, Sheet, Sorting, Status};

/// Cases that failed when they were last judged, each as its problem's name and its own.
pub type Failing = HashSet<(String, String)>;

/// The `failing` cases go first, and the set is brought up to date.
pub fn judge(context: &Context, arguments: &cli::Judge, failing: &mut Failing) -> Result<Status> {
    let (mut plans, mut worst) = context.plans(&arguments.targets, &arguments.selection)?;
    for Plan { problem, cases, .. } in plans.iter_mut().filter(|_| !failing.is_empty()) {
        cases.order_by_key(|case| !failing.contains(&(problem.name.clone(), case.name.clone())));
    }
    plans.order_by_key(|plan| failing.iter().all(|(problem, _)| *problem != plan.problem.name));

    let (mut has_judged, mut failed_now) = (false, Failing::new());
    for (index, plan) in plans.iter().enumerate() {
        let mut trial = context.trial_of(plan)?;
        trial.fail_fast = arguments.fail_fast;
        let (entrants, status) = trial.build(&plan.solutions)?;
        worst = worst.max(status);
        for (turn, (solution, built)) in entrants.iter().enumerate() {
            let sheet = trial.judge_and_report(solution, built, &plan.cases)?;
            if arguments.watch {
                update(failing, &mut failed_now, &sheet);
            }
            (has_judged, worst) = (true, worst.max(sheet.status()));
            let has_more =
                sheet.not_run() > 0 || turn + 1 < entrants.len() || index + 1 < plans.len();
            if arguments.fail_fast && sheet.has_failed() && has_more {
                let stop = "--fail-fast stopped it at the first unexpected verdict";
                context.events.emit(Event::Narrowed(stop.into()));
                return Ok(worst);
            }
        }
    }
    ensure!(has_judged, "nothing could be judged");
    Ok(worst)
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
