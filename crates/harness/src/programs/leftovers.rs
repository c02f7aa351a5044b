//! What an earlier build or run left among a program's sources. No run may see it: a judge gets only
//! the sources, and a program that is wrong now could pass by what it made when it was right.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::builder::Builder;
use super::{dependencies, pruning};
use crate::sys::disk;
use crate::sys::file_set::FileSet;
use crate::sys::files::{self, Digest};

const COMPILED: [&str; 7] = ["class", "gch", "o", "obj", "pch", "pyc", "pyo"];
const TO_COMPILE: [&str; 9] = ["c", "c++", "cc", "cpp", "cxx", "go", "java", "kt", "rs"];
/// As `input.txt`, or with no extension.
const STREAMS: [&str; 4] = ["in", "input", "out", "output"];
const CASE_FILES: [&str; 3] = ["ans", "in", "out"];
/// Python runs it as it starts, if it is on the PYTHONPATH.
const PYTHON_HOOK: &str = include_str!("../../templates/sitecustomize.py");

/// The files of a program, without the leftovers. A jury's may keep data in files named like cases.
pub fn own_files(path: &Path, is_from_jury: bool) -> Result<FileSet> {
    let keeps_compiled_files = is_ready_made(path);
    let is_leftover = |file: &Path| {
        let (stem, extension) = (files::stem(file), files::extension(file).to_lowercase());
        if COMPILED.contains(&&*extension) || disk::is_machine_code(file) {
            return !keeps_compiled_files || files::parent(file).ends_with("__pycache__");
        }
        STREAMS.contains(&&*stem.to_lowercase()) && matches!(&*extension, "" | "txt")
            || !is_from_jury && CASE_FILES.contains(&&*extension)
    };
    let all = files::below(path)?.into_iter();
    Ok(FileSet::new(path, all.filter(|file| file == path || !is_leftover(file))))
}

/// Whether a folder has a `run`, and nothing from which its compiled files could have been made.
pub fn is_ready_made(dir: &Path) -> bool {
    let is_source = |file: &PathBuf| TO_COMPILE.contains(&&*files::extension(file).to_lowercase());
    dir.join("run").is_file()
        && !dir.join("build").is_file()
        && !files::below(dir).unwrap_or_default().iter().any(is_source)
}

/// GCC reads `a.h.gch` in place of `a.h`, however old it is, unless it preprocesses in a step apart.
pub fn flag_against_old_headers(reachable: &BTreeSet<PathBuf>) -> Option<&'static str> {
    let is_shadowed = |header: &PathBuf| header.with_added_extension("gch").exists();
    let mut users_own = reachable.iter().filter(|file| !dependencies::is_system(file));
    users_own.any(is_shadowed).then_some("-no-integrated-cpp")
}

/// A PYTHONPATH under which Python 3 compiles the user's modules afresh.
pub fn without_old_bytecode(builder: &Builder, search_path: &OsStr) -> Result<OsString> {
    let mut digest = Digest::default();
    digest.add(PYTHON_HOOK);
    let dir = builder.machine.state_dir()?.join(format!("texts/{:032x}", digest.finish()));
    let hook = dir.join("sitecustomize.py");
    if files::read(&hook).ok().as_deref() != Some(PYTHON_HOOK.as_bytes()) {
        files::replace(&hook, PYTHON_HOOK.as_bytes())?;
    }
    pruning::mark_as_used(&dir);
    env::join_paths([dir.clone()].into_iter().chain(env::split_paths(search_path)))
        .with_context(|| format!("{} cannot be on the PYTHONPATH; set XDG_CACHE_HOME or CARGO_TARGET_DIR to another folder", dir.display()))
}
