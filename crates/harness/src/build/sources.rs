//! Building a source file, or a folder of them, by the table of languages.

use super::cache::Shelf;
use super::languages::{Language, Placeholders};
use super::source::Source;
use super::{Built, Program, locate};
use crate::event::Event;
use crate::files::{self, Digest};
use crate::process::{self, Command, Limits};
use crate::session::Session;
use crate::units;
use crate::units::{KIB, MIB};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;
use std::time::Duration;

const COMPILE_TIME: Duration = Duration::from_secs(120);
const MOST_SOURCE_BYTES: u64 = 64 * MIB;

pub fn build(session: &Session, path: &Path, limits: &Limits, debug: bool) -> Result<Built> {
    if path.is_dir() && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return build_by_script(session, path);
    }
    let all = files::below(path)?;
    let languages = session.languages()?;
    let Some(language) = all.iter().find_map(|file| languages.of(file)) else {
        return Ok(match process::is_executable(path) {
            true => Built::executable(path),
            false => Built::Unavailable(format!(
                "no language is known for {}; add one to .judge/languages.toml",
                files::name(path)
            )),
        });
    };
    let mut key = fingerprint(path)?;
    let owned = all.iter().filter(|file| language.owns(file));
    let sources = owned.map(|file| Source::read(session, file)).collect::<Result<Vec<_>>>()?;
    let needs_entry = language
        .compile
        .iter()
        .chain([&language.run])
        .any(|template| template.contains("{source}"));
    if needs_entry && Source::entry(&sources).is_none() {
        return Ok(Built::Unavailable(format!(
            "cannot tell which file of {} to start; call it `main`",
            files::name(path)
        )));
    }
    let flags = language.debug_flags.as_ref().filter(|_| debug).unwrap_or(&language.flags);
    let dir = if path.is_dir() { path } else { files::parent(path) };
    let placeholders = |out: &Path| placeholders(&sources, dir, out, flags, limits);

    let mut tools = Vec::new();
    for template in language
        .compile
        .iter()
        .chain([&language.run])
        .filter(|template| !template.starts_with("{out}"))
    {
        match locate(placeholders(dir)?.command(template)?) {
            Ok(command) => tools.push(command.words[0].clone()),
            Err(missing) => return Ok(Built::Unavailable(missing)),
        }
    }
    let unchanged = key.finish();
    key.add(format!("{:?} {flags}", language.compile));
    sources.iter().for_each(|source| key.add(format!("{:?}", source.substitute)));
    for tool in tools {
        let file = fs::metadata(&tool)?;
        key.add(format!("{tool:?} {} {:?}", file.len(), file.modified()?));
    }
    if let Some(version) = &language.version {
        key.add(
            session
                .worker()?
                .capture(placeholders(dir)?.command(version)?, Limits::for_compiler(COMPILE_TIME))?
                .1,
        );
    }

    let shelf = Shelf::new(session.state_dir()?, key.finish());
    if let Some(out) = shelf.find()? {
        return program(language, &placeholders(&out)?, debug);
    }
    let out = shelf.begin()?;
    Source::stage(&sources, language, out.path())?;
    if let Some(template) = &language.compile
        && let Some(message) =
            compile(session, path, placeholders(out.path())?.command(template)?.in_dir(out.path()))?
    {
        return Ok(Built::Failed(message));
    }
    // Saved again while it compiled: this build belongs to neither version for sure.
    if fingerprint(path)?.finish() != unchanged {
        return build(session, path, limits, debug);
    }
    program(language, &placeholders(&Shelf::finish(out)?)?, debug)
}

/// A folder from a problem package that brings `build` and `run` scripts.
fn build_by_script(session: &Session, dir: &Path) -> Result<Built> {
    let shelf = Shelf::new(session.state_dir()?, fingerprint(dir)?.finish());
    if let Some(out) = shelf.find()? {
        return Ok(Built::executable(out.join("copy/run")));
    }
    let out = shelf.begin()?;
    let copy = out.path().join("copy");
    for file in files::below(dir)? {
        let copied = copy.join(file.strip_prefix(dir)?);
        files::create(&copied, &files::read(&file)?)?;
        process::make_executable(&copied)?;
    }
    if copy.join("build").is_file()
        && let Some(message) =
            compile(session, dir, Command::new(["sh", "-c", "./build"]).in_dir(&copy))?
    {
        return Ok(Built::Failed(message));
    }
    if process::make_executable(&copy.join("run")).is_err() {
        return Ok(Built::Failed(b"its `build` script made no `run`".into()));
    }
    Ok(Built::executable(Shelf::finish(out)?.join("copy/run")))
}

/// Returns the compiler's message if it failed.
fn compile(session: &Session, path: &Path, command: Command) -> Result<Option<Vec<u8>>> {
    session.emit(Event::Building(files::name(path)));
    let (run, stdout) = session.worker()?.capture(command, Limits::for_compiler(COMPILE_TIME))?;
    let mut message = [&run.stderr[..], &stdout].concat();
    if run.exceeded.is_some() {
        message.extend(
            format!("the compiler was stopped after {}", units::time(run.usage.wall)).bytes(),
        );
    }
    Ok((!run.succeeded()).then_some(message))
}

/// The path counts too, since it decides what an `#include` or an `import` finds.
fn fingerprint(path: &Path) -> Result<Digest> {
    let mut digest = Digest::default();
    let mut total = 0;
    for file in files::below(path)? {
        total += file.metadata()?.len();
        ensure!(
            total <= MOST_SOURCE_BYTES,
            "{} is past {}, too large for a program's source",
            path.display(),
            units::size(MOST_SOURCE_BYTES)
        );
        digest.add(file.as_os_str().as_encoded_bytes());
        digest.add(files::read(&file)?);
    }
    Ok(digest)
}

fn placeholders(
    sources: &[Source],
    dir: &Path,
    out: &Path,
    flags: &str,
    limits: &Limits,
) -> Result<Placeholders> {
    let entry = Source::entry(sources).unwrap_or(&sources[0]);
    let class = [entry].into_iter().chain(sources).find_map(|source| source.main_class.as_deref());
    let memory = limits.memory / MIB;
    // The runtime needs room of its own, beside the heap and below the stack's end.
    let heap = memory.saturating_sub(48).max(memory / 2).max(8);
    let stack =
        process::largest_stack().min(limits.memory).clamp(2 * MIB, 1024 * MIB) / KIB * 7 / 8;

    let mut placeholders = Placeholders::default();
    placeholders.set("source", [entry.path(out)]);
    placeholders.set("sources", sources.iter().map(|source| source.path(out)));
    placeholders.set("dir", [dir]);
    placeholders.set("out", [out]);
    placeholders.set("class", [class.unwrap_or("Main")]);
    placeholders.set("flags", shell_words::split(flags)?);
    placeholders.set("heap_mib", [heap.to_string()]);
    placeholders.set("stack_kib", [stack.to_string()]);
    Ok(placeholders)
}

fn program(language: &Language, placeholders: &Placeholders, debug: bool) -> Result<Built> {
    let mut command = match locate(placeholders.command(&language.run)?) {
        Ok(command) => command,
        Err(missing) => {
            return Ok(Built::Failed(format!("the compiler succeeded, but {missing}").into()));
        }
    };
    for (name, value) in language.env.iter().chain(language.debug_env.iter().filter(|_| debug)) {
        command = command.env(name, placeholders.fill(value)?);
    }
    let (out_of_memory, crashed) = (language.out_of_memory.clone(), language.crashed.clone());
    Ok(Built::Ready(Program {
        command,
        out_of_memory,
        crashed,
        needs_runtime: !language.run.starts_with("{out}"),
    }))
}
