//! `<bits/stdc++.h>`: precompiled for GCC, since it is most of the time that a C++ solution takes
//! to build.
//!
//! GCC looks in each include folder for `NAME.gch` before `NAME`, and passes over one that was made
//! with other flags or macros.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempt::Attempt;
use super::cache::CachedBuilds;
use super::dependencies::{self, Listed};
use super::stamp::Stamp;
use super::stand_in::HEADER;
use super::{c_lines, compiler};
use crate::model::Event;
use crate::sys::Worker;
use crate::sys::files::{self, Digest};

const PRECOMPILED: &str = "bits/stdc++.h.gch";
/// Lies beside the precompiled header, which serves only the first `#include`. Clang, which may be
/// called `g++`, never looks for one.
const FORWARDER: &str = "#ifdef __clang__
#error no_use_to_clang
#else
#pragma GCC system_header
#include_next <bits/stdc++.h>
#endif
";

/// Making it takes longer than a whole build, so the first run with these settings only leaves a
/// mark, and the next one that has to compile makes it.
pub fn for_a_solution(attempt: &Attempt) -> Result<Option<PathBuf>> {
    if !starts_with_it(attempt)? {
        return Ok(None);
    }
    let builder = attempt.builder;
    let mut is_first_run = builder.is_new_to_the_header.lock().unwrap();
    *is_first_run |= builds_for(attempt)?.mark()?;
    if *is_first_run { Ok(None) } else { precompiled(attempt, &mut *builder.machine.worker()?) }
}

/// The folder to search for it, if this compiler can make it and it means what the header would.
pub fn precompiled(attempt: &Attempt, worker: &mut Worker) -> Result<Option<PathBuf>> {
    if !starts_with_it(attempt)? {
        return Ok(None);
    }
    let (builds, events) = (builds_for(attempt)?, attempt.builder.events);
    let mut folder = builds.find(HEADER, events)?;
    if folder.is_none() {
        events.emit(Event::Building(format!("a precompiled <{HEADER}>, only this once")));
        folder = builds.add(|out| make(attempt, worker, out))?;
    }
    Ok(folder.filter(|folder| is_usable(attempt, folder)))
}

/// As [`precompiled`], for a build that is not worth the wait for it.
pub fn if_made(attempt: &Attempt) -> Result<Option<PathBuf>> {
    if !starts_with_it(attempt)? {
        return Ok(None);
    }
    let folder = builds_for(attempt)?.find(HEADER, attempt.builder.events)?;
    Ok(folder.filter(|folder| is_usable(attempt, folder)))
}

fn is_usable(attempt: &Attempt, folder: &Path) -> bool {
    folder.join(PRECOMPILED).is_file() && !is_shadowed(attempt, folder)
}

/// Whether a compiler's message leads through the precompiled header. It then lacks the user's own
/// line, and may hold warnings that the library turns off, so the build is made again without.
pub fn is_in_message(folder: &Path, message: &[u8]) -> bool {
    String::from_utf8_lossy(message).contains(&*folder.to_string_lossy())
}

/// After a macro or a pragma, the header may mean something else.
fn starts_with_it(attempt: &Attempt) -> Result<bool> {
    let (true, [source]) = (attempt.language.precompile, &attempt.sources[..]) else {
        return Ok(false);
    };
    let text = c_lines::read(&source.original)?;
    let first = c_lines::lines(&text).find(|line| !line.tokens.is_empty()).unwrap_or_default();
    Ok(first.directive() == "include" && first.word(2).trim_matches(['<', '>', '"']) == HEADER)
}

/// Whether the user has a file that could be found in place of one that went into the header.
fn is_shadowed(attempt: &Attempt, folder: &Path) -> bool {
    /// As in `bits/types/FILE.h`.
    const MOST_PARTS: usize = 3;
    let own_folders = attempt.language.search_folders(files::parent(attempt.path));
    CachedBuilds::inputs_of(folder).iter().any(|header| {
        let roots = header.ancestors().skip(1).take(MOST_PARTS);
        let mut names = roots.filter_map(|root| header.strip_prefix(root).ok());
        names.any(|name| own_folders.iter().any(|own| own.join(name).is_file()))
    })
}

fn builds_for(attempt: &Attempt) -> Result<CachedBuilds> {
    let mut key = Digest::default();
    key.add(format!("{:?} {FORWARDER}", dependencies::steering_variables()));
    key.add(attempt.settings());
    Ok(CachedBuilds::of_headers(attempt.builder.machine.state_dir()?, key.finish()))
}

/// For Clang it makes nothing, and that is remembered.
fn make(attempt: &Attempt, worker: &mut Worker, out: &Path) -> Result<Option<Stamp>> {
    let source = out.join("precompile-this.h");
    files::create(&source, format!("#include <{HEADER}>\n").as_bytes())?;
    files::create(&out.join(HEADER), FORWARDER.as_bytes())?;
    let Some(command) = attempt.header_command(&source, out)? else { return Ok(None) };
    let compiled = compiler::run(worker, command.args(["-I".as_ref(), out]))?;
    if !compiled.succeeded {
        let is_clang = String::from_utf8_lossy(&compiled.message).contains("no_use_to_clang");
        return Ok(is_clang.then(Stamp::default));
    } else if !compiled.message.is_empty() {
        // A warning would be heard only now, and not in the builds that use it.
        return Ok(Some(Stamp::default()));
    }
    let listed = Listed::of_build(out)
        .filter(|_| std::fs::rename(out.join("program"), out.join(PRECOMPILED)).is_ok());
    let headers = listed.map(|all| all.files.into_iter().filter(|file| !file.starts_with(out)));
    Ok(headers.map(|headers| Stamp::of(&headers.collect())))
}
