//! Building a source file, or a folder of them, by the table of languages.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};

use super::attempt::Attempt;
use super::cache::CachedBuilds;
use super::staging::{Encoding, Source};
use super::{Builder, Built, Languages, dependencies, header, scripts};
use crate::model::units::{self, MIB};
use crate::model::{Event, Limits, Program};
use crate::sys::files::{self, Digest};
use crate::sys::process::{self, Command};
use crate::sys::shell;

const MOST_SOURCE_BYTES: u64 = 64 * MIB;

pub fn build(
    builder: &Builder,
    program: &Program,
    path: &Path,
    limits: &Limits,
    debug: bool,
) -> Result<Built> {
    if scripts::has_scripts(path) {
        return scripts::build(builder, program, path);
    }
    let (all, languages) = (files::below(path)?, builder.languages()?);
    let stated = program.language.as_deref().map(|name| languages.named(name));
    let Some(language) =
        stated.unwrap_or_else(|| languages.by_shebang(path).or_else(|| languages.of_folder(&all)))
    else {
        return Ok(without_language(program, path, languages));
    };
    let key = fingerprint(path)?;
    // Python 2 and 3 share their files' extension, and so do C and C++ where a package says so.
    let is_source = |file: &&PathBuf| {
        *file == path || language.owns(file) || stated.is_some() && languages.of(file).is_some()
    };
    let read = |encoding| {
        all.iter()
            .filter(is_source)
            .map(|file| Source::read(builder, file, language, encoding))
            .collect::<Result<Vec<_>>>()
    };
    let sources = read(Encoding::AsSaved)?;
    let needs_entry = language
        .compile
        .iter()
        .chain([&language.run])
        .any(|template| template.contains("{source}"));
    if sources.is_empty() || needs_entry && Source::entry(&sources).is_none() {
        let class = match program.is_named {
            true => format!(", or give --solutions {} to judge each", shell::quote(&program.typed)),
            false => String::new(),
        };
        return Ok(Built::Unavailable(format!(
            "cannot tell which file of {} to start; call it `main`{class}",
            files::name(path)
        )));
    }
    let mut first = Attempt::new(builder, path, language, limits, debug, sources);
    if program.is_alone {
        first.include = &[];
    }
    builder.follow(|| first.reachable_files());
    if let Err(missing) = first.choose_tool()? {
        return Ok(Built::Unavailable(missing));
    }

    let mut attempts = vec![first.clone()];
    let recoded = read(Encoding::Utf8)?;
    if recoded != first.sources && language.compile.is_some() {
        let is_lossy = |source: &Source| {
            source
                .substitute
                .as_ref()
                .is_some_and(|(_, bytes)| String::from_utf8_lossy(bytes).contains('\u{fffd}'))
        };
        let caveat = recoded.iter().any(is_lossy).then(|| "is not UTF-8, which its compiler needs; the other bytes were replaced, so save it as UTF-8 if a string holds them".into());
        attempts.push(Attempt { sources: recoded, caveat, ..first.clone() });
    }
    for older_flags in language.older_flags.iter().filter(|_| program.is_from_jury) {
        let caveat = Some(format!(
            "compiles only under an older standard or library, and was built with {older_flags}"
        ));
        attempts.push(Attempt { older_flags, caveat, ..first.clone() });
    }
    first_that_compiles(program, &attempts, key.finish())
}

fn without_language(program: &Program, path: &Path, languages: &Languages) -> Built {
    if let Some(why) = misunderstanding(path, languages) {
        return Built::Unavailable(format!("{} {why}", files::name(path)));
    }
    let obstacle = process::is_executable(path).then(|| process::launch_obstacle(path));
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
    let mut shown: Option<Vec<u8>> = None;
    for attempt in attempts {
        attempt.builder.events.emit(Event::Building(files::name(attempt.path)));
        attempt.builder.has_built.store(true, Relaxed);
        let (header, mut warnings) = (header::for_a_solution(attempt)?, Vec::new());
        match attempt
            .cached_builds(key)?
            .add(|out| attempt.compile(out, header.as_deref(), &mut warnings))?
        {
            Ok(out) => {
                if !program.is_from_jury && !program.is_alone && !program.is_entrant {
                    attempt.builder.show_warnings(&program.name, &warnings);
                }
                return finished(attempt, &out);
            }
            // A complaint about the encoding would hide the real mistake.
            Err(message) => {
                shown = shown.filter(|first| !is_about_encoding(first)).or(Some(message))
            }
        }
    }
    Ok(Built::Failed(shown.unwrap_or_default()))
}

fn is_about_encoding(message: &[u8]) -> bool {
    let message = String::from_utf8_lossy(message).to_lowercase();
    ["utf-8", "utf8", "encoding"].iter().any(|word| message.contains(word))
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
