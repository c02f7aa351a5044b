//! Building a folder that brings `build` and `run` scripts, as in a problem package.

use std::path::Path;

use anyhow::Result;

use super::attempt::compile;
use super::cache::CachedBuilds;
use super::compile::fingerprint;
use super::stamp::Stamp;
use super::{Builder, Built};
use crate::model::Event;
use crate::sys::files;
use crate::sys::process::{self, Command};

pub fn has_scripts(dir: &Path) -> bool {
    ["build", "run"].iter().any(|script| dir.join(script).is_file())
}

pub fn build(builder: &Builder, dir: &Path) -> Result<Built> {
    let cached_builds = CachedBuilds::new(builder.machine.state_dir()?, fingerprint(dir)?.finish());
    let make = |out: &Path| {
        let (copy, originals) = (out.join("copy"), files::below(dir)?);
        files::copy_into(dir, &copy)?;
        files::below(&copy)?.iter().try_for_each(|file| process::make_executable(file))?;
        builder.events.emit(Event::Building(files::name(dir)));
        if copy.join("build").is_file()
            && let Err(message) = compile(
                &mut *builder.machine.worker()?,
                Command::new(["sh", "-c", "./build"]).in_dir(&copy),
            )?
        {
            return Ok(Err(message));
        }
        Ok(match process::make_executable(&copy.join("run")) {
            Ok(()) => Ok(Stamp::of(&originals.into_iter().collect())),
            Err(_) => Err(b"its `build` script made no `run`".into()),
        })
    };
    let cached = cached_builds.find(&files::name(dir), builder.events)?;
    let out = cached.map_or_else(|| cached_builds.add(make), |out| Ok(Ok(out)))?;
    Ok(out.map_or_else(Built::Failed, |out| Built::plain(Command::new([out.join("copy/run")]))))
}
