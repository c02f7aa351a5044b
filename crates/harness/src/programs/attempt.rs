//! Filling in a language's commands for one program, and running its compiler.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::cache::CachedBuilds;
use super::dependencies::{self, Listed};
use super::languages::{Language, Placeholders};
use super::staging::{STAGED, Source};
use super::stamp::Stamp;
use super::{Builder, Built, Executable, Mode, ONLINE_JUDGE, header, leftovers, locate};
use crate::model::Limits;
use crate::model::units::{self, KIB, MIB};
use crate::sys::files::{self, Digest, RealPath};
use crate::sys::process::{self, Command};
use crate::sys::{Worker, shell};

const COMPILE_TIME: Duration = Duration::from_secs(120);
/// Where a compiler may list the files that it read.
pub const DEPENDENCIES: &str = "program.d";

/// One way of compiling a program.
#[derive(Clone)]
pub struct Attempt<'a> {
    pub builder: &'a Builder<'a>,
    pub path: &'a Path,
    pub language: &'a Language,
    pub limits: &'a Limits,
    pub mode: Mode,
    pub tool: &'a str,
    /// What tells this compiler from any other.
    pub identity: String,
    pub sources: Vec<Source>,
    pub standard: &'a str,
    pub older_flags: &'a str,
    pub include: &'a [PathBuf],
    /// What the user should know if this is the one that works.
    pub caveat: Option<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        builder: &'a Builder<'a>,
        path: &'a Path,
        language: &'a Language,
        limits: &'a Limits,
        mode: Mode,
        sources: Vec<Source>,
    ) -> Attempt<'a> {
        let (tool, identity, older_flags, caveat) = ("", String::new(), "", None);
        Attempt {
            builder,
            path,
            language,
            limits,
            mode,
            tool,
            identity,
            sources,
            standard: language.standards.first().map_or("", String::as_str),
            older_flags,
            caveat,
            include: &language.include,
        }
    }

    /// The inner error says why there is none.
    pub fn choose_tool(&mut self) -> Result<Result<(), String>> {
        let language = self.language;
        if language.tools.is_empty()
            || !language
                .compile
                .iter()
                .chain([&language.run])
                .any(|command| command.contains("{tool}"))
        {
            return self.identify_tools();
        }
        for tool in &language.tools {
            self.tool = tool;
            if self.identify_tools()?.is_ok() {
                return Ok(Ok(()));
            }
        }
        let [first, others @ ..] = &language.tools[..] else { unreachable!("it has tools") };
        Ok(Err(format!(
            "`{first}` is not installed, or not on the PATH; nor is {}",
            others.join(" or ")
        )
        .trim_end_matches("; nor is ")
        .into()))
    }

    fn identify_tools(&mut self) -> Result<Result<(), String>> {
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
            let revision = process::Revision::of(tool.as_ref())
                .with_context(|| format!("cannot read {}", tool.display()))?;
            identity += &format!("{tool:?} {} ", revision.mark);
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
        self.identity = identity;
        Ok(Ok(()))
    }

    /// All but the sources that decides what is built.
    pub fn settings(&self) -> String {
        let Attempt { language, mode, older_flags, identity, .. } = self;
        format!(
            "{:?}",
            (
                identity,
                self.include,
                &language.compile,
                mode,
                self.standard,
                older_flags,
                self.flags(),
                &language.online_judge
            )
        )
    }

    pub fn cached_builds(&self, sources: u128) -> Result<CachedBuilds> {
        let mut key = Digest::default();
        key.add(format!("{sources} {}", self.settings()));
        for (name, bytes) in self.sources.iter().flat_map(|source| &source.substitute) {
            key.add(name);
            key.add(bytes);
        }
        Ok(CachedBuilds::new(self.builder.machine.state_dir()?, key.finish()))
    }

    fn command(&self, placeholders: &Placeholders, out: &Path) -> Result<Option<Command>> {
        let fill =
            |template: &String| Ok(self.finish(placeholders.command(template)?.in_dir(out), out));
        self.language.compile.as_ref().map(fill).transpose()
    }

    /// The same command, with a header in place of the sources.
    pub fn header_command(&self, header: &Path, out: &Path) -> Result<Option<Command>> {
        let mut placeholders = self.placeholders(out)?;
        for name in ["source", "sources"] {
            placeholders.set(name, ["-x".as_ref(), "c++-header".as_ref(), header]);
        }
        placeholders.set("dir", [out]);
        placeholders.set("stack_flag", [""; 0]);
        self.command(&placeholders, out)
    }

    /// `header` is the folder of a precompiled one.
    pub fn run_compiler(
        &self,
        worker: &mut Worker,
        out: &Path,
        header: Option<&Path>,
    ) -> Result<Compiled> {
        Source::stage(&self.sources, self.language, out)?;
        header::supply(self.language, out)?;
        let command = self.command(&self.placeholders(out)?, out)?;
        let Some(command) = command else { return Ok(Ok(Vec::new())) };
        let is_c = command.words.iter().any(|word| word == "-MD");
        let guard = is_c.then(|| leftovers::flag_against_old_headers(&self.reachable_files()));
        let command = command.args(guard.flatten());
        let search = header.into_iter().flat_map(|folder| ["-I".as_ref(), folder]);
        let mut compiled = compile(worker, command.clone().args(search))?;
        let (Ok(message) | Err(message)) = &compiled;
        if header.is_some_and(|folder| header::is_in_message(folder, message)) {
            compiled = compile(worker, command)?;
        }
        if compiled.is_ok() {
            process::widen_stack(&out.join("program"))?;
        }
        Ok(compiled)
    }

    /// Every path that the sources may lead to, as far as their text tells.
    pub fn reachable_files(&self) -> BTreeSet<PathBuf> {
        let originals = Vec::from_iter(self.sources.iter().map(|source| source.original.clone()));
        let folders = Command::new(["", ""]).args([self.dir()]).args(self.include);
        dependencies::dependencies(self.language, &folders, &originals, None, "/nowhere".as_ref())
    }

    /// Returns what the build depended on, or the compiler's message.
    pub fn compile(
        &self,
        out: &Path,
        header: Option<&Path>,
        warnings: &mut Vec<u8>,
    ) -> Result<Result<Stamp, Vec<u8>>> {
        *warnings = match self.run_compiler(&mut *self.builder.machine.worker()?, out, header)? {
            Ok(warnings) => warnings,
            Err(message) => return Ok(Err(message)),
        };
        let Some(command) = self.command(&self.placeholders(out)?, out)? else {
            return Ok(Ok(Stamp::default()));
        };
        let originals: Vec<PathBuf> =
            self.sources.iter().map(|source| source.original.clone()).collect();
        let listed = Listed::read(&out.join(DEPENDENCIES), out);
        let only_checked_syntax = files::children(out)?.iter().all(|made| made.ends_with(STAGED));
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
                .real_path()
                .ok()
                .filter(|real| !real.starts_with(out.real_path().unwrap_or_default())),
            false => Some(path),
        };
        let mut stamp = Stamp::of(&paths.into_iter().filter_map(outside).collect());
        listed.unwrap_or_default().variables.iter().for_each(|name| stamp.add_variable(name));
        Ok(Ok(stamp))
    }

    pub fn executable(&self, out: &Path) -> Result<Built> {
        let (language, placeholders) = (self.language, self.placeholders(out)?);
        let mut command = match locate(placeholders.command(&language.run)?) {
            Ok(command) => self.finish(command, out),
            Err(missing) => {
                return Ok(Built::Failed(format!("the compiler succeeded, but {missing}").into()));
            }
        };
        for (name, value) in language
            .env
            .iter()
            .chain(language.debug_env.iter().filter(|_| self.mode != Mode::Judged))
        {
            let mut value = placeholders.fill(value)?;
            if name == "PYTHONPATH" && language.name != "python2" {
                value = leftovers::without_old_bytecode(self.builder, &value)?;
            }
            command = command.env(name, value);
        }
        let (out_of_memory, crashed) = (language.out_of_memory.clone(), language.crashed.clone());
        Ok(Built::Ready(Executable {
            command,
            out_of_memory,
            crashed,
            source: None,
            needs_runtime: !language.run.starts_with("{out}"),
            extra_time: (language.time_factor.is_some() || language.extra_seconds.is_some()).then(
                || {
                    (
                        language.time_factor.unwrap_or(1.0),
                        Duration::from_secs_f64(language.extra_seconds.unwrap_or(0.0)),
                    )
                },
            ),
        }))
    }

    /// Adds what a compiler and a program both need.
    fn finish(&self, mut command: Command, out: &Path) -> Command {
        command.aliases = Source::aliases(&self.sources, out);
        if self.mode.is_on_a_judge() { command.env(ONLINE_JUDGE, "true") } else { command }
    }

    fn dir(&self) -> &Path {
        if self.path.is_dir() { self.path } else { files::parent(self.path) }
    }

    fn flags(&self) -> String {
        let Language { flags, debug_flags, checked_flags, .. } = self.language;
        match self.mode {
            Mode::Judged => flags.clone(),
            Mode::Checked => format!("{flags} {checked_flags}"),
            Mode::Debug => debug_flags.as_ref().unwrap_or(flags).clone(),
        }
    }

    /// The user's own flags or command may leave no choice of a standard.
    pub fn takes_a_standard(&self) -> bool {
        self.language.compile.iter().chain([&self.flags()]).any(|text| text.contains("{standard}"))
    }

    fn placeholders(&self, out: &Path) -> Result<Placeholders> {
        let (sources, limits) = (&self.sources, self.limits);
        let entry = Source::entry(sources).unwrap_or(&sources[0]);
        let class =
            [entry].into_iter().chain(sources).find_map(|source| source.main_class.as_deref());
        let memory = limits.memory / MIB;
        // The runtime needs room of its own, beside the heap and below the stack's end.
        let heap = memory.saturating_sub(48).max(memory / 2).max(8);
        // The JVM runs `main` in a thread, whose stack the system's limit does not bind.
        let largest =
            if self.language.run.contains("-Xss") { u64::MAX } else { process::largest_stack() };
        let stack = largest.min(limits.memory).clamp(2 * MIB, 1024 * MIB) / KIB * 7 / 8;

        let mut placeholders = Placeholders::default();
        placeholders.set("source", [entry.path(out)]);
        placeholders.set("sources", sources.iter().map(|source| source.path(out)));
        placeholders.set("dir", [self.dir()]);
        placeholders.set(
            "include",
            self.include.iter().flat_map(|folder| ["-I".as_ref(), folder.as_path()]),
        );
        let folders = [self.dir()].into_iter().chain(self.include.iter().map(PathBuf::as_path));
        placeholders
            .set("search_path", [std::env::join_paths(folders).unwrap_or(self.dir().into())]);
        placeholders.set("out", [out]);
        placeholders.set("tool", [self.tool]);
        placeholders.set("class", [class.unwrap_or("Main")]);
        placeholders.set("standard", shell::split(self.standard)?);
        let flags = self.flags().replace("{standard}", self.standard);
        placeholders.set("flags", shell::split(&format!("{flags} {}", self.older_flags))?);
        placeholders.set(
            "online_judge",
            shell::split(if self.mode.is_on_a_judge() { &self.language.online_judge } else { "" })?,
        );
        placeholders.set("stack_flag", shell::split(process::STACK_FLAG)?);
        placeholders.set("heap_mib", [heap.to_string()]);
        placeholders.set("stack_kib", [stack.to_string()]);
        Ok(placeholders)
    }
}

/// A compiler's warnings; or all that it said, if it failed.
pub type Compiled = Result<Vec<u8>, Vec<u8>>;

pub fn compile(worker: &mut Worker, command: Command) -> Result<Compiled> {
    let aliases = command.aliases.clone();
    let (run, stdout) = worker.capture(command, Limits::for_compiler(COMPILE_TIME))?;
    let mut message = [&run.stderr[..], &aliases.apply(stdout)].concat();
    if run.exceeded.is_some() {
        message.extend(
            format!("the compiler was stopped after {}", units::time(run.usage.wall)).bytes(),
        );
    }
    Ok(if run.succeeded() { Ok(run.stderr) } else { Err(message) })
}
