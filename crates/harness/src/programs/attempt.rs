//! Filling in a language's commands for one program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builder::Builder;
use super::built::{Built, Executable};
use super::cache::CachedBuilds;
use super::compiler::locate;
use super::languages::Language;
use super::leftovers;
use super::mode::{Mode, ONLINE_JUDGE};
use super::placeholders::Placeholders;
use super::staging::Source;
use crate::model::Limits;
use crate::model::units::{KIB, MIB};
use crate::sys::files::{self, Digest};
use crate::sys::process::{self, Command};
use crate::sys::shell;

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
    /// At the end of the compiler's command. They leave a precompiled header valid.
    pub added_words: Vec<OsString>,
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
            added_words: Vec::new(),
        }
    }

    /// The newest first. The user's own flags or command may leave no choice.
    pub fn under_each_standard(self) -> Vec<Attempt<'a>> {
        let flags = self.flags();
        let has_a_choice =
            self.language.compile.iter().chain([&flags]).any(|text| text.contains("{standard}"));
        let older = self.language.standards.iter().skip(1).filter(|_| has_a_choice);
        let older = older.map(|standard| Attempt { standard, ..self.clone() });
        [self.clone()].into_iter().chain(older).collect()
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
        self.added_words.iter().for_each(|word| key.add(word.as_encoded_bytes()));
        for (name, bytes) in self.sources.iter().flat_map(|source| &source.substitute) {
            key.add(name);
            key.add(bytes);
        }
        Ok(CachedBuilds::new(self.builder.machine.state_dir()?, key.finish()))
    }

    /// `None` if the language has no compiler.
    pub fn compile_command(&self, out: &Path) -> Result<Option<Command>> {
        let command = self.command(&self.placeholders(out)?, out)?;
        Ok(command.map(|command| command.args(&self.added_words)))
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

    fn command(&self, placeholders: &Placeholders, out: &Path) -> Result<Option<Command>> {
        let fill =
            |template: &String| Ok(self.finish(placeholders.command(template)?.in_dir(out), out));
        self.language.compile.as_ref().map(fill).transpose()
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
            extra_time: language.extra_time(),
            warm: Default::default(),
        }))
    }

    /// Adds what a compiler and a program both need.
    fn finish(&self, mut command: Command, out: &Path) -> Command {
        command.aliases = Source::aliases(&self.sources, out);
        if self.mode.is_on_a_judge() { command.env(ONLINE_JUDGE, "true") } else { command }
    }

    pub fn dir(&self) -> &Path {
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

    pub fn placeholders(&self, out: &Path) -> Result<Placeholders> {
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
