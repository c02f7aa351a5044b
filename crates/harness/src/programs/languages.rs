//! The table of languages: the built-in one, with the user's own entries laid over it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use toml::{Table, Value};

use crate::sys::process::Command;
use crate::sys::{files, folders, text};

const BUILT_IN: &str = include_str!("../../templates/languages.toml");

/// Users had entries of these names before we did, and those must inherit nothing from ours.
const ADDED_LATER: [&str; 1] = ["python2"];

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
    /// How the judges tell a program that it is on one.
    #[serde(default)]
    pub online_judge: String,
    /// Flags to add, one after another, until a jury's old program compiles.
    #[serde(default)]
    pub older_flags: Vec<String>,
    /// `{tool}` is the first of these that is installed and can print its `version`.
    #[serde(default)]
    pub tools: Vec<String>,
    /// For a compiler that is a proxy, whose file stays the same when it is upgraded.
    pub version: Option<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub debug_env: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub crashed: Option<String>,
}

/// What the `{placeholders}` in a command stand for. One that is a whole word may be many words.
#[derive(Default)]
pub struct Placeholders(BTreeMap<&'static str, Vec<OsString>>);

impl Languages {
    pub fn load() -> Result<Languages> {
        let mut entries: Vec<(String, Value, String)> = Vec::new();
        let mut sources = vec![(BUILT_IN.to_string(), "the built-in languages".to_string())];
        for path in Languages::users_files().iter().filter(|path| path.is_file()) {
            sources.push((text::read_settings(path)?, files::shown(path)));
        }
        for (source, origin) in sources {
            for (name, mut entry) in text::parse_toml::<Table>(&source).context(origin.clone())? {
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
            let language =
                entry.try_into().map_err(|error| anyhow!(text::bounded(error.message())));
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

    /// Letter case decides only between languages, as for `.c` and `.C`.
    pub fn of(&self, source: &Path) -> Option<&Language> {
        let exact = self
            .0
            .iter()
            .rfind(|language| language.extensions().any(|known| known == files::extension(source)));
        exact.or_else(|| self.0.iter().rfind(|language| language.owns(source)))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }
}

impl Language {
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
        self.extensions.iter().map(|extension| extension.trim_start_matches('.'))
    }
}

impl Placeholders {
    pub fn set<W: Into<OsString>>(
        &mut self,
        name: &'static str,
        words: impl IntoIterator<Item = W>,
    ) {
        self.0.insert(name, words.into_iter().map(Into::into).collect());
    }

    /// Splits first and fills in after, so that a path is one word whatever it holds.
    pub fn command(&self, template: &str) -> Result<Command> {
        let mut command = Command::default();
        for word in shell_words::split(template)
            .with_context(|| format!("cannot split the command `{template}`"))?
        {
            let whole = word.strip_prefix('{').and_then(|rest| self.0.get(rest.strip_suffix('}')?));
            command = match whole {
                Some(words) => command.args(words),
                None => command.args([self.fill(&word)?]),
            };
        }
        Ok(command)
    }

    pub fn fill(&self, word: &str) -> Result<OsString> {
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            let is_name = |name: &str| {
                !name.is_empty()
                    && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
            };
            match part.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => {
                    let Some(words) = self.0.get(name) else {
                        let known = Vec::from_iter(self.0.keys().copied()).join(", ");
                        bail!("languages.toml: `{{{name}}}` is no placeholder; there are: {known}");
                    };
                    filled.extend(
                        [&words.join(" ".as_ref() as &std::ffi::OsStr), &rest.into()]
                            .map(OsString::as_os_str),
                    );
                }
                None => filled.push(format!("{{{part}")),
            }
        }
        Ok(filled)
    }
}
