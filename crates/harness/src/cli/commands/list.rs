use anyhow::Result;

use crate::cli::context::Context;
use crate::model::{Findings, Status, names};
use crate::{cli, tools};

pub fn list(context: &Context, arguments: &cli::List) -> Result<Status> {
    let (events, targets) = (context.events, arguments.problem.as_slice());
    let (mut problems, are_any) = context.load_all(targets, &cli::options::Selection::default())?;
    names::rename_namesakes(
        problems.iter_mut().map(|problem| (&mut problem.name, Some(&*problem.dir))).collect(),
    );
    events.emit(tools::list::problems(&problems));
    if !are_any {
        events.note("");
        events.emit(tools::list::cases(&problems[0])?);
    }
    for Findings { faults, warnings, near_misses, .. } in
        problems.iter().map(|problem| &problem.findings)
    {
        faults
            .iter()
            .chain(warnings)
            .chain(near_misses)
            .for_each(|finding| events.warn_once(finding));
    }
    Ok(Status::Passed)
}
