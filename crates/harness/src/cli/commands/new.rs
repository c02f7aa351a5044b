use super::Status;
use crate::cli;
use crate::cli::session::Session;
use crate::formats::problem::Settings;
use crate::formats::scaffold;
use crate::sys::files;
use anyhow::{Result, bail};

pub fn new(session: &Session, arguments: &cli::New) -> Result<Status> {
    let (workspace, name) = (session.workspace()?, &arguments.problem);
    scaffold::check_name(name)?;
    if workspace.solvers().join(name).exists() {
        bail!(
            "{} already exists; choose another name",
            files::shown(&workspace.solvers().join(name))
        );
    }
    create(session, name, &Settings::default())?;
    session.note(format!("next, add a case: {}", session.command_line(["add", name])));
    Ok(Status::Passed)
}

/// Makes whatever the problem lacks, and says so.
pub fn create(session: &Session, name: &str, settings: &Settings) -> Result<()> {
    let workspace = session.workspace()?;
    if let Some(source) = scaffold::complete(workspace, name, settings)? {
        session.note(format!(
            "created {} and {}",
            files::shown(&source),
            files::shown(&workspace.cases().join(name))
        ));
    }
    Ok(())
}
