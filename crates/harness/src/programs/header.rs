//! A precompiled `<bits/stdc++.h>`, which is most of the time that a C++ solution takes to build.
//!
//! GCC looks in each include folder for `NAME.gch` before `NAME`, and passes over one that was made
//! with other flags or macros. So the folder can only save time.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempt::{self, Attempt, DEPENDENCIES};
use super::cache::CachedBuilds;
use super::dependencies::{self, Listed};
use super::stamp::Stamp;
use crate::sys::Worker;
use crate::sys::files::{self, Digest};

const HEADER: &str = "bits/stdc++.h";

/// The folder to search for it, if the source includes it and this compiler can make it.
pub fn precompiled(
    attempt: &Attempt,
    worker: &mut Worker,
    source: &str,
) -> Result<Option<PathBuf>> {
    if !source.contains(&format!("<{HEADER}>")) {
        return Ok(None);
    }
    let (builder, mut key) = (attempt.builder, Digest::default());
    key.add(format!("{:?}", dependencies::steering_variables()));
    key.add(attempt.settings());
    let builds = CachedBuilds::of_headers(builder.machine.state_dir()?, key.finish());
    if let Some(found) = builds.find(HEADER, builder.events)? {
        return Ok(Some(found));
    }
    let make = |out: &Path| {
        let source = out.join("all.h");
        files::create(&source, format!("#include <{HEADER}>\n").as_bytes())?;
        let Some(command) = attempt.header_command(&source, out)? else {
            return Ok(Err(Vec::new()));
        };
        if let Some(message) = attempt::compile(worker, command)? {
            return Ok(Err(message));
        }
        let (made, wanted) = (out.join("program"), out.join(format!("{HEADER}.gch")));
        files::create_dir(files::parent(&wanted))?;
        let listed = Listed::read(&out.join(DEPENDENCIES), out)
            .filter(|_| std::fs::rename(made, wanted).is_ok());
        let headers = listed.map(|listed| listed.files.into_iter().filter(|file| *file != source));
        Ok(headers.map(|headers| Stamp::of(&headers.collect())).ok_or(Vec::new()))
    };
    Ok(builds.add(make)?.ok())
}
