use anyhow::Result;

use crate::cli::context::Context;
use crate::model::{Findings, Problem, Status, names};
use crate::{cli, tools};

pub fn list(context: &Context, arguments: &cli::List) -> Result<Status> {
    let (events, targets) = (context.events, arguments.problem.as_slice());
    let (mut problems, are_any) = context.load_all(targets, &cli::options::Selection::default())?;
    names::rename_namesakes(
        problems.iter_mut().map(|problem| (&mut problem.name, Some(&*problem.dir))).collect(),
    );
    events.emit(tools::list::problems(&problems));
    if !are_any {
        events.emit(tools::list::cases(&problems[0])?);
    }
    for Problem { name, findings, .. } in &problems {
        let Findings { faults, warnings, near_misses, skipped_cases, unsupported, .. } = findings;
        faults.iter().chain(warnings).chain(near_misses).for_each(|it| events.warn_once(it));
        unsupported
            .iter()
            .for_each(|reason| events.warn(format!("{name} cannot be judged: {reason}")));
        for (case, reason) in skipped_cases.iter().filter(|_| findings.no_cases.is_none()) {
            events.warn(format!("{name} lacks {case}: {reason}"));
        }
    }
    Ok(Status::Passed)
}
