//! One run of a compiler on a program's sources, and the files that it depended on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempt::Attempt;
use super::compiler::{self, Compiled};
use super::dependencies::{self, Listed};
use super::staging::{STAGED, Source};
use super::stamp::Stamp;
use super::{header, leftovers, stand_in};
use crate::sys::Worker;
use crate::sys::disk;
use crate::sys::files::{self, RealPath};
use crate::sys::process::Command;

/// `header` is the folder of a precompiled one.
pub fn run(
    attempt: &Attempt,
    worker: &mut Worker,
    out: &Path,
    header: Option<&Path>,
) -> Result<Compiled> {
    Source::stage(&attempt.sources, attempt.language, out)?;
    stand_in::supply(attempt.language, out)?;
    let Some(command) = attempt.compile_command(out)? else { return Ok(Compiled::SILENTLY) };
    let is_c = command.words.iter().any(|word| word == "-MD");
    let guard = is_c.then(|| leftovers::flag_against_old_headers(&reachable_files(attempt)));
    let command = command.args(guard.flatten());
    let search = header.into_iter().flat_map(|folder| ["-I".as_ref(), folder]);
    let mut compiled = compiler::run(worker, command.clone().args(search))?;
    if header.is_some_and(|folder| header::is_in_message(folder, &compiled.message)) {
        compiled = compiler::run(worker, command)?;
    }
    if compiled.succeeded {
        disk::widen_stack(&out.join("program"))?;
    }
    Ok(compiled)
}

/// Every path that the sources may lead to, as far as their text tells.
pub fn reachable_files(attempt: &Attempt) -> BTreeSet<PathBuf> {
    let folders = Command::new(["", ""]).args([attempt.dir()]).args(attempt.include);
    dependencies::dependencies(
        attempt.language,
        &folders,
        &originals(attempt),
        None,
        "/nowhere".as_ref(),
    )
}

/// What the finished build in `out` depended on.
pub fn stamp(attempt: &Attempt, out: &Path) -> Result<Stamp> {
    let Some(command) = attempt.compile_command(out)? else { return Ok(Stamp::default()) };
    let (originals, listed) = (originals(attempt), Listed::of_build(out));
    let only_checked_syntax = files::children(out)?.iter().all(|made| made.ends_with(STAGED));
    let paths = match only_checked_syntax {
        true => originals.into_iter().collect(),
        false => {
            dependencies::dependencies(attempt.language, &command, &originals, listed.as_ref(), out)
        }
    };
    // What lies in `out` is new by nature, unless it is a link to one of the user's files.
    let real_out = out.real_path().unwrap_or_default();
    let outside = |path: PathBuf| match path.starts_with(out) {
        true => path.real_path().ok().filter(|real| !real.starts_with(&real_out)),
        false => Some(path),
    };
    let mut stamp = Stamp::of(&paths.into_iter().filter_map(outside).collect());
    listed.unwrap_or_default().variables.iter().for_each(|name| stamp.add_variable(name));
    Ok(stamp)
}

fn originals(attempt: &Attempt) -> Vec<PathBuf> {
    attempt.sources.iter().map(|source| source.original.clone()).collect()
}
