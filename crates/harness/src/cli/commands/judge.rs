use super::Status;
use crate::cli;
use crate::cli::select;
use crate::cli::session::Session;
use crate::judge::trial::Trial;
use crate::programs::Builder;
use anyhow::{Context, Result};
use std::collections::HashSet;

/// Cases that failed when they were last judged, each as its problem's name and its own.
pub type Failing = HashSet<(String, String)>;

/// The `failing` cases go first, and the set is brought up to date.
pub fn judge(session: &Session, arguments: &cli::Judge, failing: &mut Failing) -> Result<Status> {
    let mut plans =
        select::plans(session, &arguments.targets, &arguments.selection, &arguments.options)?;
    if !failing.is_empty() {
        for plan in &mut plans {
            plan.cases.sort_by_cached_key(|case| {
                !failing.contains(&(plan.problem.name.clone(), case.name.clone()))
            });
        }
        plans.sort_by_key(|plan| failing.iter().all(|(problem, _)| *problem != plan.problem.name));
    }
    let builder = Builder::new(session, arguments.options.debug)?;
    builder.prefetch(
        plans.iter().flat_map(|plan| plan.solutions.iter().chain(plan.problem.roster.judges())),
    )?;

    let mut worst = None;
    let mut failed_now = Failing::new();
    for plan in &plans {
        let mut trial = Trial::new(session, &builder, &plan.problem, &arguments.options)?;
        trial.fail_fast = arguments.fail_fast;
        for (recipe, built) in trial.build(plan)? {
            let tally = trial.judge_solution(recipe, &built, &plan.cases)?;
            for result in tally.results {
                let Some(key) = result.case.map(|case| (result.problem, case)) else { continue };
                if !result.expected {
                    failing.insert(key.clone());
                    failed_now.insert(key);
                } else if !failing.is_empty() && !failed_now.contains(&key) {
                    failing.remove(&key);
                }
            }
            worst = worst.max(Some(tally.status));
            if arguments.fail_fast && tally.status != Status::Passed {
                return Ok(tally.status);
            }
        }
    }
    worst.context("nothing could be judged")
}
