//! Building a source file, or a folder of them, by the table of languages.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};

use super::attempt::Attempt;
use super::builder::Builder;
use super::built::Built;
use super::cache::CachedBuilds;
use super::compiler::Compiled;
use super::entry;
use super::languages::Languages;
use super::mode::Mode;
use super::staging::Source;
use super::toolchain::{self, Toolchain};
use super::{compilation, dependencies, header};
use crate::model::units::{self, MIB};
use crate::model::{Event, Limits, Program};
use crate::sys::disk;
use crate::sys::files::{self, Digest};
use crate::sys::process::Command;
use crate::sys::shell;

const MOST_SOURCE_BYTES: u64 = 64 * MIB;
/// Marks a build whose source failed under a newer standard, which the compiler does have.
const NEEDS_OLDER: &str = "needs-an-older-standard";

pub fn build(
    builder: &Builder,
    program: &Program,
    path: &Path,
    limits: &Limits,
    mode: Mode,
) -> Result<Built> {
    let (all, languages) = (files::below(path)?, builder.languages()?);
    let Some(language) = languages.of_program(program, path)? else {
        return Ok(without_language(program, path, languages));
    };
    let is_known = |file: &Path| languages.of(file).is_some();
    // A package may mix C and C++, or have a tool among its sources.
    let may_mix = program.language.is_some() || !program.is_entrant && !program.is_named;
    let are_one = |one: &Path, other: &Path| may_mix || language.owns(one) && language.owns(other);
    if let Some(rivals) = entry::rivals(&all, is_known, are_one) {
        let [one, other] =
            rivals.map(|file| files::with_slashes(file.strip_prefix(path).unwrap_or(&file)));
        return Ok(Built::Unavailable(format!(
            "{one} or {other} may be the program of {}; call the right one, and no other, `main`, at the top of that folder{}",
            files::name(path),
            or_as_a_class(program)
        )));
    }
    let key = fingerprint(path)?;
    // Python 2 and 3 share their files' extension, and so do C and C++ where a package says so.
    let is_source = |file: &&PathBuf| {
        *file == path
            || language.owns(file)
            || program.language.is_some() && languages.of(file).is_some()
    };
    let read = |file: &PathBuf| Source::read(builder, file, language);
    let sources = all.iter().filter(is_source).map(read).collect::<Result<Vec<_>>>()?;
    if sources.is_empty() || language.uses("{source}") && Source::entry(&sources).is_none() {
        return Ok(Built::Unavailable(format!(
            "cannot tell which file of {} to start; call it `main`{}",
            files::name(path),
            or_as_a_class(program)
        )));
    }
    let mut first = Attempt::new(builder, path, language, limits, mode, sources);
    if program.is_alone {
        first.include = &[];
    }
    builder.follow(|| compilation::reachable_files(&first));
    let mut attempts = match toolchain::choose(first)? {
        Toolchain::Found(first) => first.under_each_standard(),
        Toolchain::Missing(reason) => return Ok(Built::Unavailable(reason)),
    };
    let oldest = attempts[attempts.len() - 1].clone();
    for older_flags in language.older_flags.iter().filter(|_| program.is_from_jury) {
        let caveat = Some(format!(
            "compiles only under an older standard or library, and was built with {older_flags}"
        ));
        attempts.push(Attempt { older_flags, caveat, ..oldest.clone() });
    }
    first_that_compiles(program, &attempts, key.finish())
}

fn or_as_a_class(program: &Program) -> String {
    match program.is_named {
        true => format!(", or give --solutions {} to judge each", shell::quote(&program.typed)),
        false => String::new(),
    }
}

fn without_language(program: &Program, path: &Path, languages: &Languages) -> Built {
    if let Some(why) = misunderstanding(path, languages) {
        return Built::Unavailable(format!("{} {why}", files::name(path)));
    }
    let obstacle = disk::is_executable(path).then(|| disk::launch_obstacle(path));
    let (what, also) = match (&program.language, obstacle) {
        (None, Some(None)) => return Built::plain(Command::new([path])),
        (None, Some(Some(obstacle))) => (files::name(path), format!(", and {obstacle}")),
        (None, None) => (files::name(path), String::new()),
        (Some(stated), _) => (format!("`{stated}`"), String::new()),
    };
    Built::Unavailable(format!(
        "no language is known for {what}{also}; add one to .judge/languages.toml"
    ))
}

/// Why no entry in the table of languages would help.
fn misunderstanding(path: &Path, languages: &Languages) -> Option<String> {
    let stem = files::stem(path);
    match &*files::extension(path).to_lowercase() {
        _ if path.is_dir() => files::below(path).ok()?.is_empty().then(|| "is empty".into()),
        "zip" | "7z" | "rar" | "tar" | "gz" | "tgz" => Some("is an archive; unpack it".into()),
        "txt" if languages.of(stem.as_ref()).is_some() => {
            Some(format!("is saved as text; rename it to {stem}"))
        }
        _ => None,
    }
}

fn first_that_compiles(program: &Program, attempts: &[Attempt], key: u128) -> Result<Built> {
    let finished = |attempt: &Attempt, out: &Path| {
        if let Some(caveat) = &attempt.caveat {
            attempt.builder.events.warn_once(&format!("{} {caveat}", program.name));
        } else if out.join(NEEDS_OLDER).exists() && !program.is_from_jury {
            attempt.builder.events.warn_once(&format!(
                "{} does not compile with {}, and was built with {}; choose that on the judge too",
                program.name, attempts[0].standard, attempt.standard
            ));
        }
        attempt.builder.follow(|| CachedBuilds::inputs_of(out));
        attempt.executable(out)
    };
    for attempt in attempts {
        if let Some(out) =
            attempt.cached_builds(key)?.find(&program.name, attempt.builder.events)?
        {
            return finished(attempt, &out);
        }
    }
    let (mut shown, mut unknown_standard) = (None, Vec::new());
    for attempt in attempts {
        attempt.builder.events.emit(Event::Building(files::name(attempt.path)));
        attempt.builder.has_built.store(true, Relaxed);
        let (header, mut compiled) = (header::for_a_solution(attempt)?, Compiled::default());
        let make = |out: &Path| {
            let worker = &mut *attempt.builder.machine.worker()?;
            compiled = compilation::run(attempt, worker, out, header.as_deref())?;
            let stamp = compiled.succeeded.then(|| compilation::stamp(attempt, out)).transpose()?;
            if shown.is_some() {
                files::create(&out.join(NEEDS_OLDER), b"")?;
            }
            Ok(stamp)
        };
        if let Some(out) = attempt.cached_builds(key)?.add(make)? {
            if !program.is_from_jury && !program.is_alone && !program.is_entrant {
                attempt.builder.show_warnings(&program.name, &compiled.message);
            }
            return finished(attempt, &out);
        } else if lacks_the_standard(attempt, &compiled.message) {
            unknown_standard = compiled.message;
        } else {
            shown.get_or_insert(compiled.message);
        }
    }
    Ok(Built::Failed(shown.unwrap_or(unknown_standard)))
}

/// A compiler says so at once, which spares asking it beforehand.
fn lacks_the_standard(attempt: &Attempt, message: &[u8]) -> bool {
    let names_it = |line: &str| line.contains(attempt.standard);
    !attempt.standard.is_empty() && String::from_utf8_lossy(message).lines().take(1).any(names_it)
}

/// The path counts too, since it decides what an `#include` or an `import` finds.
pub fn fingerprint(path: &Path) -> Result<Digest> {
    let mut digest = Digest::default();
    digest.add(format!("{:?}", dependencies::steering_variables()));
    let mut total = 0;
    for file in files::below(path)? {
        total += files::size(&file)?;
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
