use anyhow::{Result, ensure};

use crate::cli;
use crate::cli::context::Context;
use crate::formats::{Settings, scaffold};
use crate::model::Status;
use crate::sys::files;

pub fn new(context: &Context, arguments: &cli::New) -> Result<Status> {
    let (workspace, name) = (context.home.workspace()?, &arguments.problem);
    scaffold::check_name(name)?;
    let solver = workspace.solvers().join(name);
    ensure!(!solver.exists(), "{} already exists; choose another name", files::shown(&solver));
    scaffold::complete(workspace, name, &Settings::default(), context.events)?;
    context.events.note(format!("next, add a case: {}", context.command_line(["add", name])));
    Ok(Status::Passed)
}
