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
use crate::model::Event;
use crate::model::tokens::{self, Syntax};
use crate::sys::files::{self, Digest};
use crate::sys::{Worker, text};

pub const HEADER: &str = "bits/stdc++.h";

/// Making it takes longer than a whole build, so the first run with these settings only leaves a
/// mark, and the next one that has to compile makes it.
pub fn for_a_solution(attempt: &Attempt) -> Result<Option<PathBuf>> {
    let (builder, [source]) = (attempt.builder, &attempt.sources[..]) else { return Ok(None) };
    // After a macro or a pragma, the header may mean something else.
    let text = text::read(&source.original)?;
    let start =
        String::from_iter(tokens::lex(&text, Syntax::C).iter().take(10).map(|token| token.text));
    if ![format!("#include<{HEADER}>"), format!("#include\"{HEADER}\"")]
        .iter()
        .any(|line| start.starts_with(line))
    {
        return Ok(None);
    }
    let (builds, mut is_first_run) =
        (builds_for(attempt)?, builder.is_new_to_the_header.lock().unwrap());
    *is_first_run |= builds.mark()?;
    if *is_first_run { Ok(None) } else { precompiled(attempt, &mut *builder.machine.worker()?) }
}

fn builds_for(attempt: &Attempt) -> Result<CachedBuilds> {
    let mut key = Digest::default();
    key.add(format!("{:?}", dependencies::steering_variables()));
    key.add(attempt.settings());
    Ok(CachedBuilds::of_headers(attempt.builder.machine.state_dir()?, key.finish()))
}

/// The folder to search for it, if this compiler can make it.
pub fn precompiled(attempt: &Attempt, worker: &mut Worker) -> Result<Option<PathBuf>> {
    // Clang does not look for one.
    if !attempt.language.precompile || attempt.identity.contains("clang") {
        return Ok(None);
    }
    let builds = builds_for(attempt)?;
    if let Some(found) = builds.find(HEADER, attempt.builder.events)? {
        return Ok(Some(found));
    }
    let what = format!("a precompiled <{HEADER}>, only this once");
    attempt.builder.events.emit(Event::Building(what));
    let make = |out: &Path| {
        let source = out.join("all.h");
        files::create(&source, format!("#include <{HEADER}>\n").as_bytes())?;
        let Some(command) = attempt.header_command(&source, out)? else {
            return Ok(Err(Vec::new()));
        };
        if let Err(message) = attempt::compile(worker, command)? {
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
