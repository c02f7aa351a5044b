//! The table of languages: the built-in one, with the user's own entries laid over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::{Table, Value};

use super::entry;
use crate::model::{Program, names};
use crate::sys::files::{self, RealPath};
use crate::sys::{folders, process, text};

const BUILT_IN: &str = include_str!("../../templates/languages.toml");

/// Users had entries of these names before we did, and those must inherit nothing from ours.
const ADDED_LATER: [&str; 6] = ["python2", "pypy", "kotlin", "go", "csharp", "ruby"];

/// In rising order of precedence.
pub struct Languages(Vec<Language>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub extensions: Vec<String>,
    pub compile: Option<String>,
    pub run: String,
    #[serde(default)]
    pub flags: String,
    pub debug_flags: Option<String>,
    /// Added to `flags`, to trap on an overflow. Empty if the language cannot.
    #[serde(default)]
    pub checked_flags: String,
    /// How the judges tell a program that it is on one.
    #[serde(default)]
    pub online_judge: String,
    /// What `{standard}` stands for: the first with which the program compiles.
    #[serde(default)]
    pub standards: Vec<String>,
    /// Flags to add, one after another, until a jury's old program compiles.
    #[serde(default)]
    pub older_flags: Vec<String>,
    /// `{tool}` is the first of these that is installed and can print its `version`.
    #[serde(default)]
    pub tools: Vec<String>,
    /// Whether <bits/stdc++.h> is kept precompiled.
    #[serde(default)]
    pub precompile: bool,
    /// For a compiler that is a proxy, whose file stays the same when it is upgraded.
    pub version: Option<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub debug_env: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub crashed: Option<String>,
    /// It takes any source whose `#!` line names this program, if that is installed.
    pub shebang: Option<String>,
    /// Folders of headers or modules.
    #[serde(default)]
    pub include: Vec<PathBuf>,
    /// The time limit is multiplied by the one, and gains the other in seconds.
    pub time_factor: Option<f64>,
    pub extra_seconds: Option<f64>,
    /// The source of a new problem.
    pub template: Option<String>,
}

impl Languages {
    pub fn load() -> Result<Languages> {
        let mut entries: Vec<(String, Value, String)> = Vec::new();
        let mut sources = Vec::from([BUILT_IN, process::LANGUAGES].map(|table| {
            (table.to_string(), "the built-in languages".to_string(), PathBuf::new())
        }));
        for path in Languages::users_files().iter().filter(|path| path.is_file()) {
            sources.push((
                text::read_settings(path)?,
                files::shown(path),
                files::parent(path).into(),
            ));
        }
        for (source, origin, dir) in sources {
            for (name, mut entry) in text::parse_toml::<Table>(&source).context(origin.clone())? {
                for folder in
                    entry.get_mut("include").and_then(Value::as_array_mut).into_iter().flatten()
                {
                    let Value::String(folder) = folder else { continue };
                    let real = dir.join(&*folder).real_path().with_context(|| format!("{origin}: there is no folder `{folder}`; its path starts at {}, as in \"../lib\"", files::shown(&dir)))?;
                    *folder = real.to_string_lossy().into();
                }
                if let Some(index) = entries.iter().position(|(known, ..)| *known == name)
                    && let (Value::Table(base), Value::Table(own)) =
                        (entries.remove(index).1, &mut entry)
                {
                    let is_whole = own.contains_key("extensions") && own.contains_key("run");
                    if !(is_whole && ADDED_LATER.contains(&name.as_str())) {
                        *own = base.into_iter().chain(own.clone()).collect();
                    }
                }
                entries.push((name, entry, origin.clone()));
            }
        }
        let language = |(name, entry, origin): (String, Value, String)| {
            let language = entry
                .try_into()
                .map_err(|error| anyhow!(text::bounded(error.message())))
                .and_then(Language::checked);
            Ok(Language {
                name: name.clone(),
                ..language.with_context(|| format!("{origin}: [{}]", text::bounded(&name)))?
            })
        };
        entries.into_iter().map(language).collect::<Result<_>>().map(Languages)
    }

    /// In rising order of precedence. They need not exist.
    pub fn users_files() -> Vec<PathBuf> {
        folders::settings("languages.toml")
    }

    /// The one that is stated for it, or else that of its `#!` line or of its files.
    pub fn of_program(&self, program: &Program, path: &Path) -> Result<Option<&Language>> {
        Ok(match &program.language {
            Some(name) => self.named(name),
            None => self.by_shebang(path).or(self.of_folder(&files::below(path)?)),
        })
    }

    /// That of the topmost source called `main`, or else of the first.
    pub fn of_folder(&self, files: &[PathBuf]) -> Option<&Language> {
        let sources = || files.iter().filter(|file| self.of(file).is_some());
        let main =
            sources().filter(|file| entry::is_main(file)).min_by_key(|file| entry::depth(file));
        self.of(main.or(sources().next())?)
    }

    /// Letter case decides only between languages, as for `.c` and `.C`.
    pub fn of(&self, source: &Path) -> Option<&Language> {
        let having = |extension: &str| {
            self.0.iter().rfind(|language| language.extensions().any(|known| known == extension))
        };
        let extension = files::extension(source);
        having(extension).or_else(|| having(&extension.to_lowercase()))
    }

    /// By its name or an extension, as the user has typed it.
    pub fn called(&self, typed: &str) -> Result<&Language> {
        let name = typed
            .to_lowercase()
            .replace("c#", "csharp")
            .replace("python3", "python")
            .replace("pypy3", "pypy");
        let found = self.named(&name).or_else(|| self.of(format!("main.{name}").as_ref()));
        found.with_context(|| {
            format!(
                "there is no language `{typed}`{}",
                names::suggest(typed, self.0.iter().map(|language| &*language.name))
            )
        })
    }

    fn by_shebang(&self, source: &Path) -> Option<&Language> {
        let first = text::preview(source, 1).ok()?.lines.first()?.to_string();
        let is_named = |program: &String| {
            first.starts_with("#!")
                && first.split(['/', ' ']).any(|word| word == program)
                && which::which(program).is_ok()
        };
        self.0.iter().rfind(|language| language.shebang.as_ref().is_some_and(is_named))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }
}

impl Language {
    fn checked(mut self) -> Result<Language> {
        self.extensions
            .iter_mut()
            .for_each(|extension| *extension = extension.trim_start_matches('.').into());
        let is_sane =
            |value: Option<f64>, least| value.is_none_or(|value| (least..=1000.0).contains(&value));
        anyhow::ensure!(
            is_sane(self.time_factor, 0.001) && is_sane(self.extra_seconds, 0.0),
            "`time_factor` and `extra_seconds` are positive numbers, up to 1000"
        );
        Ok(self)
    }

    pub fn commands(&self) -> impl Iterator<Item = &String> {
        self.compile.iter().chain([&self.run])
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.commands().any(|command| command.contains(placeholder))
    }

    pub fn can_be_checked(&self) -> bool {
        !self.checked_flags.is_empty() && self.uses("{flags}")
    }

    /// What it multiplies the time limit by, and then adds.
    pub fn extra_time(&self) -> Option<(f64, Duration)> {
        let extra = Duration::from_secs_f64(self.extra_seconds.unwrap_or(0.0));
        self.time_factor.or(self.extra_seconds.and(Some(1.0))).map(|factor| (factor, extra))
    }

    /// What a new problem's source is called.
    pub fn main_file(&self) -> String {
        match self.extensions().next().unwrap_or("py") {
            extension @ ("java" | "kt") => format!("Main.{extension}"),
            extension => format!("main.{extension}"),
        }
    }

    /// Where a source in `dir` finds headers or modules.
    pub fn search_folders(&self, dir: &Path) -> Vec<PathBuf> {
        [dir.into()].into_iter().chain(self.include.clone()).collect()
    }

    pub fn owns(&self, source: &Path) -> bool {
        let extension = files::extension(source);
        self.extensions().any(|known| known == extension || known == extension.to_lowercase())
    }

    /// The source's name, with an extension that the compiler knows.
    pub fn file_name(&self, source: &Path) -> String {
        let extension = files::extension(source);
        let known = |wanted: &str| self.extensions().find(|known| *known == wanted);
        match known(extension).or(known(&extension.to_lowercase())).or(self.extensions().next()) {
            // An interpreter is not particular, and its imports go by the file's own folder.
            Some(known)
                if self.compile.as_ref().is_some_and(|command| command.contains("{out}")) =>
            {
                format!("{}.{known}", files::stem(source))
            }
            _ => files::name(source),
        }
    }

    fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().map(|extension| extension.as_str())
    }
}
