//! What a class hands in, and a package's submissions. They lie side by side, and must neither reach
//! one another nor keep one another from being judged.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Builder, Built, compile, leftovers, projects, pruning};
use crate::model::tokens::{self, Syntax, Token};
use crate::model::{Limits, Origin, Program};
use crate::sys::files;
use crate::sys::{process, text};

/// Whether it is one of many that were taken together, and not one that the user is working on.
pub fn is_one_of_many(program: &Program) -> bool {
    program.is_entrant || program.is_from_jury || !program.is_named && !program.is_default
}

/// Whatever is wrong with its files is its own failure.
pub fn build(builder: &Builder, program: &Program, limits: &Limits) -> Result<Built> {
    let Origin::Source(path) = &program.origin else {
        return builder.build(program, limits, builder.mode);
    };
    // These would be wrong for them all.
    builder.machine.state_dir().and(builder.languages())?;
    build_apart(builder, program, path, limits).or_else(|error| {
        builder.machine.cancel.check()?;
        let reason = format!("{error:#}");
        Ok(if program.is_entrant {
            Built::Unavailable(reason)
        } else {
            Built::Failed(reason.into())
        })
    })
}

fn build_apart(
    builder: &Builder,
    program: &Program,
    path: &Path,
    limits: &Limits,
) -> Result<Built> {
    let kind = path.metadata().with_context(|| format!("cannot read {}", files::shown(path)))?;
    // Reading a pipe or a device may never end.
    ensure!(kind.is_file() || kind.is_dir(), "{} is no file or folder", files::shown(path));
    if !needs_a_place_apart(builder, program, path)? {
        return builder.build(program, limits, builder.mode);
    }
    let copy = copy_apart(builder, program, path)?;
    let apart = Program { origin: Origin::Source(copy.clone()), ..program.clone() };
    Ok(builder.build(&apart, limits, builder.mode)?.naming(&copy, &files::shown(path)))
}

/// Otherwise one student's `heapq.py` is what all the others import.
fn needs_a_place_apart(builder: &Builder, program: &Program, path: &Path) -> Result<bool> {
    if !program.is_entrant {
        // A compiled submission reaches only what it names, which may be a header of the jury's.
        let language = builder.languages()?.of_folder(&files::below(path)?);
        let is_script = language.is_some_and(|language| language.run.contains("{source}"));
        return Ok(program.is_from_jury && is_script);
    }
    // Rust may need the package that it lies in.
    let stays_in_its_package = path.is_file()
        && files::extension(path) == "rs"
        && projects::binary(builder, path).is_ok_and(|binary| binary.is_some())
        && !names_other_files(&text::read(path)?);
    Ok(!stays_in_its_package)
}

fn names_other_files(rust: &str) -> bool {
    let names_one = |words: &[Token]| {
        words[0].text == "mod" && words[2].text == ";"
            || words[0].text.starts_with("include") && words[1].text == "!"
    };
    tokens::lex(rust, Syntax::Rust).windows(3).any(names_one)
}

/// Its place stays the same while its files do, so that its build is reused.
fn copy_apart(builder: &Builder, program: &Program, path: &Path) -> Result<PathBuf> {
    let mut digest = compile::fingerprint(path)?;
    digest.add(format!("{path:?} {}", process::is_executable(path)));
    let own_files = leftovers::own_files(path, program.is_from_jury)?;
    builder.follow(|| own_files.originals());
    let state = builder.machine.state_dir()?;
    let place = state.join(format!("texts/{:032x}", digest.finish()));
    // Not every compiler takes a name that is not UTF-8.
    let copy = place.join(files::name(path));
    let fill = |dir: &Path| {
        let copy = dir.join(files::name(path));
        files::create_dir(if path.is_dir() { &copy } else { dir })?;
        match path.is_dir() {
            true => own_files.copy_into(&copy),
            false => Ok(fs::copy(path, copy).map(drop)?),
        }
    };
    // The program may have written beside its source, or removed it, when it last ran.
    let is_intact = || match path.is_dir() {
        true => copy.is_dir() && own_files.is_copied_in(&copy),
        false => own_files.is_copied_in(&place),
    };
    if place.exists() && !is_intact() {
        fs::remove_dir_all(&place).with_context(|| format!("cannot remove {}", place.display()))?;
    }
    if !place.exists() {
        // Another judge may be doing the same.
        files::create_folder(&place, &state.join("scratch"), fill)
            .or_else(|error| if place.exists() { Ok(()) } else { Err(error) })?;
    }
    pruning::mark_as_used(&place);
    Ok(copy)
}
