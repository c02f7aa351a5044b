use std::collections::HashSet;

use anyhow::{Context as _, Result};

use crate::cli;
use crate::cli::context::Context;
use crate::model::{Plan, Sheet, Sorting, Status};

/// Cases that failed when they were last judged, each as its problem's name and its own.
pub type Failing = HashSet<(String, String)>;

/// The `failing` cases go first, and the set is brought up to date.
pub fn judge(context: &Context, arguments: &cli::Judge, failing: &mut Failing) -> Result<Status> {
    let mut plans = context.plans(&arguments.targets, &arguments.selection)?;
    for Plan { problem, cases, .. } in plans.iter_mut().filter(|_| !failing.is_empty()) {
        cases.order_by_key(|case| !failing.contains(&(problem.name.clone(), case.name.clone())));
    }
    plans.order_by_key(|plan| failing.iter().all(|(problem, _)| *problem != plan.problem.name));

    let (mut worst, mut failed_now) = (None, Failing::new());
    for plan in &plans {
        let mut trial = context.trial(&plan.problem)?;
        trial.fail_fast = arguments.fail_fast;
        for (solution, built) in trial.build(&plan.solutions)? {
            let sheet = trial.judge_and_report(solution, &built, &plan.cases)?;
            if arguments.watch {
                update(failing, &mut failed_now, &sheet);
            }
            if arguments.fail_fast && !sheet.is_as_expected() {
                return Ok(sheet.status());
            }
            worst = worst.max(Some(sheet.status()));
        }
    }
    worst.context("nothing could be judged")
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
