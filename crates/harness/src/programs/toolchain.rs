//! Which of a language's tools is installed, and what tells it from any other.

use anyhow::{Context, Result};

use super::attempt::Attempt;
use super::compiler::{COMPILE_TIME, locate};
use crate::model::Limits;
use crate::sys::disk::Revision;

pub enum Toolchain<'a> {
    /// With its `tool` and its `identity`.
    Found(Box<Attempt<'a>>),
    /// For this reason.
    Missing(String),
}

pub fn choose(attempt: Attempt) -> Result<Toolchain> {
    let language = attempt.language;
    let Some((first, others)) = language.tools.split_first().filter(|_| language.uses("{tool}"))
    else {
        return identify(attempt);
    };
    for tool in &language.tools {
        if let found @ Toolchain::Found(_) = identify(Attempt { tool, ..attempt.clone() })? {
            return Ok(found);
        }
    }
    let mut reason = format!("`{first}` is not installed, or not on the PATH");
    if !others.is_empty() {
        reason += &format!("; nor is {}", others.join(" or "));
    }
    Ok(Toolchain::Missing(reason))
}

fn identify(mut attempt: Attempt) -> Result<Toolchain> {
    let (language, placeholders) = (attempt.language, attempt.placeholders(attempt.dir())?);
    for template in language.commands().filter(|template| !template.starts_with("{out}")) {
        let tool = match locate(placeholders.command(template)?) {
            Ok(command) => command.words[0].clone(),
            Err(reason) => return Ok(Toolchain::Missing(reason)),
        };
        let revision = Revision::of(tool.as_ref())
            .with_context(|| format!("cannot read {}", tool.display()))?;
        attempt.identity += &format!("{tool:?} {} ", revision.mark);
    }
    if let Some(version) = &language.version {
        let (command, limits) =
            (placeholders.command(version)?, Limits::for_compiler(COMPILE_TIME));
        let (run, printed) = attempt.builder.machine.worker()?.capture(command, limits)?;
        if !run.succeeded() && !attempt.tool.is_empty() {
            return Ok(Toolchain::Missing(format!("`{}` does not work", attempt.tool)));
        }
        attempt.identity += &String::from_utf8_lossy(&printed);
    }
    Ok(Toolchain::Found(attempt.into()))
}
