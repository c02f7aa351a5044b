use anyhow::Result;

use crate::cli::context::Context;
use crate::formats::Overrides;
use crate::model::{Findings, Status};
use crate::{cli, tools};

pub fn list(Context { home, events, .. }: &Context, arguments: &cli::List) -> Result<Status> {
    let targets = match &arguments.problem {
        Some(target) => vec![target.clone()],
        None => home.problems()?.into_iter().map(Into::into).collect(),
    };
    let problems = targets
        .iter()
        .map(|target| home.load(target, &Overrides::default()))
        .collect::<Result<Vec<_>>>()?;
    events.emit(tools::list::problems(&problems));
    if arguments.problem.is_some() {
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
