//! What a class hands in. Its files lie side by side, and must not reach one another.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Builder, compile, pruning};
use crate::model::{Origin, Program};
use crate::sys::{files, process};

/// Otherwise one student's `heapq.py` is what all the others import.
pub fn apart(builder: &Builder, entrant: &Program) -> Result<Program> {
    let origin = match &entrant.origin {
        Origin::Source(path) if path.is_dir() => {
            warn_of_several_languages(builder, entrant, path)?;
            entrant.origin.clone()
        }
        // Rust reaches only the files that it names, and may need the package that it lies in.
        Origin::Source(path) if files::extension(path) != "rs" && !is_a_binary(builder, path)? => {
            Origin::Source(lone_copy(builder, path)?)
        }
        other => other.clone(),
    };
    Ok(Program { origin, ..entrant.clone() })
}

fn is_a_binary(builder: &Builder, path: &Path) -> Result<bool> {
    Ok(builder.languages()?.of(path).is_none() && process::is_executable(path))
}

fn lone_copy(builder: &Builder, path: &Path) -> Result<PathBuf> {
    builder.follow(|| [path.into()]);
    let digest = compile::fingerprint(path)?.finish();
    let dir = builder.machine.state_dir()?.join(format!("texts/{digest:032x}"));
    let copy = dir.join(files::name(path));
    files::create(&copy, &files::read(path)?)?;
    pruning::mark_as_used(&dir);
    Ok(copy)
}

fn warn_of_several_languages(builder: &Builder, entrant: &Program, dir: &Path) -> Result<()> {
    let (all, languages) = (files::below(dir)?, builder.languages()?);
    if let Some(taken) = languages.of_folder(&all)
        && all.iter().any(|file| !taken.owns(file) && languages.of(file).is_some())
    {
        builder.events.warn_once(&format!(
            "{} has sources in several languages, and is taken to be {}; call the right one `main`",
            entrant.name, taken.name
        ));
    }
    Ok(())
}
