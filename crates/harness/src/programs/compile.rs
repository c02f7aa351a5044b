//! Building a source file, or a folder of them, by the table of languages.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::cache::CachedBuilds;
use super::dependencies::{self, Listed};
use super::languages::{Language, Placeholders};
use super::staging::{Encoding, Source};
use super::stamp::Stamp;
use super::{Builder, Built, Executable, ONLINE_JUDGE, locate, scripts};
use crate::model::event::Event;
use crate::model::units::{self, KIB, MIB};
use crate::model::{Limits, Program};
use crate::sys::files::{self, Digest};
use crate::sys::process::{self, Command};

const COMPILE_TIME: Duration = Duration::from_secs(120);
const MOST_SOURCE_BYTES: u64 = 64 * MIB;
/// Where a compiler may list the files that it read.
const DEPENDENCIES: &str = "program.d";

/// One way of compiling a program.
#[derive(Clone)]
struct Attempt<'a> {
    builder: &'a Builder<'a>,
    path: &'a Path,
    language: &'a Language,
    limits: &'a Limits,
    debug: bool,
    tool: &'a str,
    sources: Vec<Source>,
    older_flags: &'a str,
    /// What the user should know if this is the one that works.
    caveat: Option<String>,
}

pub fn build(
    builder: &Builder,
    program: &Program,
    path: &Path,
    limits: &Limits,
    debug: bool,
) -> Result<Built> {
    if scripts::has_scripts(path) {
        return scripts::build(builder, path);
    }
    let (all, languages) = (files::below(path)?, builder.languages()?);
    let stated = program.language.as_deref().map(|name| languages.named(name));
    let Some(language) = stated.unwrap_or_else(|| all.iter().find_map(|file| languages.of(file)))
    else {
        return Ok(without_language(program, path));
    };
    let mut key = fingerprint(path)?;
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
        return Ok(Built::Unavailable(format!(
            "cannot tell which file of {} to start; call it `main`",
            files::name(path)
        )));
    }
    let mut first = Attempt {
        builder,
        path,
        language,
        limits,
        debug,
        tool: "",
        sources,
        older_flags: "",
        caveat: None,
    };
    match first.choose_tool()? {
        Ok(identity) => key.add(identity),
        Err(missing) => return Ok(Built::Unavailable(missing)),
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

fn without_language(program: &Program, path: &Path) -> Built {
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

fn first_that_compiles(program: &Program, attempts: &[Attempt], key: u128) -> Result<Built> {
    for attempt in attempts {
        if let Some(out) =
            attempt.cached_builds(key)?.find(&program.name, attempt.builder.events)?
        {
            return attempt.program(program, &out);
        }
    }
    let mut shown: Option<Vec<u8>> = None;
    for attempt in attempts {
        match attempt.cached_builds(key)?.add(|out| attempt.compile(out))? {
            Ok(out) => return attempt.program(program, &out),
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

impl Attempt<'_> {
    /// Returns what tells this compiler from any other, or why there is none.
    fn choose_tool(&mut self) -> Result<Result<String, String>> {
        let language = self.language;
        if language.tools.is_empty() {
            return self.identify_tools();
        }
        for tool in &language.tools {
            self.tool = tool;
            if let Ok(identity) = self.identify_tools()? {
                return Ok(Ok(identity));
            }
        }
        Ok(Err(format!("none of {} is installed and working", language.tools.join(", "))))
    }

    fn identify_tools(&self) -> Result<Result<String, String>> {
        let (language, placeholders) = (self.language, self.placeholders(self.dir())?);
        let mut identity = String::new();
        for template in language
            .compile
            .iter()
            .chain([&language.run])
            .filter(|template| !template.starts_with("{out}"))
        {
            let tool = match locate(placeholders.command(template)?) {
                Ok(command) => command.words[0].clone(),
                Err(missing) => return Ok(Err(missing)),
            };
            identity += &format!("{tool:?} {} ", process::Revision::of(&fs::metadata(&tool)?).mark);
        }
        if let Some(version) = &language.version {
            let limits = Limits::for_compiler(COMPILE_TIME);
            let (run, printed) =
                self.builder.machine.worker()?.capture(placeholders.command(version)?, limits)?;
            if !run.succeeded() && !self.tool.is_empty() {
                return Ok(Err(format!("`{}` does not work", self.tool)));
            }
            identity += &String::from_utf8_lossy(&printed);
        }
        Ok(Ok(identity))
    }

    fn cached_builds(&self, sources_and_tools: u128) -> Result<CachedBuilds> {
        let mut key = Digest::default();
        let Attempt { language, debug, older_flags, .. } = self;
        key.add(format!("{sources_and_tools} {:?} {debug} {older_flags}", language.compile));
        key.add(format!("{:?} {}", self.flags(), language.online_judge));
        for (name, bytes) in self.sources.iter().flat_map(|source| &source.substitute) {
            key.add(name);
            key.add(bytes);
        }
        Ok(CachedBuilds::new(self.builder.machine.state_dir()?, key.finish()))
    }

    /// Returns what the build depended on, or the compiler's message.
    fn compile(&self, out: &Path) -> Result<Result<Stamp, Vec<u8>>> {
        Source::stage(&self.sources, self.language, out)?;
        let Some(template) = &self.language.compile else { return Ok(Ok(Stamp::default())) };
        let command = self.on_a_judge(self.placeholders(out)?.command(template)?.in_dir(out));
        let staged = files::children(out)?.len();
        if let Some(message) = compile(self.builder, self.path, command.clone())? {
            return Ok(Err(message));
        }
        let originals: Vec<PathBuf> =
            self.sources.iter().map(|source| source.original.clone()).collect();
        let listed = Listed::read(&out.join(DEPENDENCIES), out);
        let only_checked_syntax = files::children(out)?.len() == staged;
        let paths = match only_checked_syntax {
            true => originals.into_iter().collect(),
            false => dependencies::dependencies(
                self.language,
                &command,
                &originals,
                listed.as_ref(),
                out,
            ),
        };
        // What lies in `out` is new by nature, unless it is a link to one of the user's files.
        let outside = |path: PathBuf| match path.starts_with(out) {
            true => path
                .canonicalize()
                .ok()
                .filter(|real| !real.starts_with(out.canonicalize().unwrap_or_default())),
            false => Some(path),
        };
        let mut stamp = Stamp::of(&paths.into_iter().filter_map(outside).collect());
        listed.unwrap_or_default().variables.iter().for_each(|name| stamp.add_variable(name));
        Ok(Ok(stamp))
    }

    fn program(&self, program: &Program, out: &Path) -> Result<Built> {
        let (language, placeholders) = (self.language, self.placeholders(out)?);
        let mut command = match locate(placeholders.command(&language.run)?) {
            Ok(command) => self.on_a_judge(command),
            Err(missing) => {
                return Ok(Built::Failed(format!("the compiler succeeded, but {missing}").into()));
            }
        };
        for (name, value) in
            language.env.iter().chain(language.debug_env.iter().filter(|_| self.debug))
        {
            command = command.env(name, placeholders.fill(value)?);
        }
        if let Some(caveat) = &self.caveat {
            self.builder.events.warn_once(&format!("{} {caveat}", program.name));
        }
        let (out_of_memory, crashed) = (language.out_of_memory.clone(), language.crashed.clone());
        Ok(Built::Ready(Executable {
            command,
            out_of_memory,
            crashed,
            needs_runtime: !language.run.starts_with("{out}"),
        }))
    }

    fn on_a_judge(&self, command: Command) -> Command {
        if self.debug { command } else { command.env(ONLINE_JUDGE, "true") }
    }

    fn dir(&self) -> &Path {
        if self.path.is_dir() { self.path } else { files::parent(self.path) }
    }

    fn flags(&self) -> &str {
        self.language.debug_flags.as_ref().filter(|_| self.debug).unwrap_or(&self.language.flags)
    }

    fn placeholders(&self, out: &Path) -> Result<Placeholders> {
        let (sources, limits) = (&self.sources, self.limits);
        let entry = Source::entry(sources).unwrap_or(&sources[0]);
        let class =
            [entry].into_iter().chain(sources).find_map(|source| source.main_class.as_deref());
        let memory = limits.memory / MIB;
        // The runtime needs room of its own, beside the heap and below the stack's end.
        let heap = memory.saturating_sub(48).max(memory / 2).max(8);
        let stack =
            process::largest_stack().min(limits.memory).clamp(2 * MIB, 1024 * MIB) / KIB * 7 / 8;

        let mut placeholders = Placeholders::default();
        placeholders.set("source", [entry.path(out)]);
        placeholders.set("sources", sources.iter().map(|source| source.path(out)));
        placeholders.set("dir", [self.dir()]);
        placeholders.set("out", [out]);
        placeholders.set("tool", [self.tool]);
        placeholders.set("class", [class.unwrap_or("Main")]);
        placeholders
            .set("flags", shell_words::split(&format!("{} {}", self.flags(), self.older_flags))?);
        placeholders.set(
            "online_judge",
            shell_words::split(if self.debug { "" } else { &self.language.online_judge })?,
        );
        placeholders.set("heap_mib", [heap.to_string()]);
        placeholders.set("stack_kib", [stack.to_string()]);
        Ok(placeholders)
    }
}

/// Returns the compiler's message if it failed.
pub fn compile(builder: &Builder, path: &Path, command: Command) -> Result<Option<Vec<u8>>> {
    builder.events.emit(Event::Building(files::name(path)));
    let (run, stdout) =
        builder.machine.worker()?.capture(command, Limits::for_compiler(COMPILE_TIME))?;
    let mut message = [&run.stderr[..], &stdout].concat();
    if run.exceeded.is_some() {
        message.extend(
            format!("the compiler was stopped after {}", units::time(run.usage.wall)).bytes(),
        );
    }
    Ok((!run.succeeded()).then_some(message))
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
