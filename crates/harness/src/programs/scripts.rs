//! Building a folder that brings `build` and `run` scripts, as in a problem package.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::builder::Builder;
use super::built::Built;
use super::cache::CachedBuilds;
use super::compile::fingerprint;
use super::stamp::Stamp;
use super::{compiler, leftovers};
use crate::model::{Event, Program};
use crate::sys::file_set::FileSet;
use crate::sys::process::Command;
use crate::sys::{disk, files, text};

const SCRIPTS: [&str; 2] = ["build", "run"];

/// An executable that was compiled under such a name is none, unless it came without its source.
pub fn has_scripts(dir: &Path) -> bool {
    let is_script = |file: &Path| file.is_file() && !disk::is_machine_code(file);
    SCRIPTS.iter().any(|name| is_script(&dir.join(name))) || leftovers::is_ready_made(dir)
}

/// Each run starts in a new copy of the built folder, so that it finds nothing of the run before.
pub fn build(builder: &Builder, program: &Program, dir: &Path) -> Result<Built> {
    let mut key = fingerprint(dir)?;
    let own_files = leftovers::own_files(dir, program.is_from_jury)?;
    key.add(format!("{own_files:?}"));
    let cached_builds = CachedBuilds::new(builder.machine.state_dir()?, key.finish());
    let mut failure = None;
    let make = |out: &Path| {
        builder.events.emit(Event::Building(files::name(dir)));
        failure = build_copy(builder, &own_files, &out.join("copy"))?;
        Ok(failure.is_none().then(|| Stamp::of(&own_files.originals().collect())))
    };
    let out = match cached_builds.find(&files::name(dir), builder.events)? {
        None => cached_builds.add(make)?,
        found => found,
    };
    let Some(out) = out else { return Ok(Built::Failed(failure.unwrap_or_default())) };
    let own_files = Some(Arc::new(FileSet::whole(&out.join("copy"))));
    Ok(Built::plain(Command { own_files, ..Command::new([out.join("copy/run")]) }))
}

/// Returns the message for a `CE`, if it is one.
fn build_copy(builder: &Builder, own_files: &FileSet, copy: &Path) -> Result<Option<Vec<u8>>> {
    own_files.copy_into(copy)?;
    SCRIPTS.iter().try_for_each(|script| tidy(&copy.join(script)))?;
    files::below(copy)?.iter().try_for_each(|file| disk::make_executable(file))?;
    if copy.join("build").is_file() {
        let command = Command::new(["sh", "-c", "./build"]).in_dir(copy);
        let compiled = compiler::run(&mut *builder.machine.worker()?, command)?;
        if !compiled.succeeded {
            return Ok(Some(compiled.message));
        }
    }
    let run = copy.join("run");
    if !run.is_file() {
        return Ok(Some(b"its `build` script made no `run`".into()));
    }
    disk::make_executable(&run)?;
    Ok(disk::launch_obstacle(&run).map(|why| format!("its `run` cannot be started: {why}").into()))
}

/// No system can start a script that has a BOM or CRLF.
fn tidy(script: &Path) -> Result<()> {
    if script.is_file() && !disk::is_machine_code(script) {
        let saved = files::read(script)?;
        let mut tidied = Vec::new();
        text::tidy(&saved[..], &mut tidied)?;
        if tidied != saved {
            files::recreate(script)?.write_all(&tidied)?;
        }
    }
    Ok(())
}
