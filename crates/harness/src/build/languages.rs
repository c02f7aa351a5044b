//! The table of languages: the built-in one, with the user's own entries laid over it.

use crate::cases::text;
use crate::files;
use crate::process::Command;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const BUILT_IN: &str = include_str!("../../templates/languages.toml");

/// In rising order of precedence.
pub struct Languages(Vec<Language>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub extensions: Vec<String>,
    pub compile: Option<String>,
    pub run: String,
    #[serde(default)]
    pub flags: String,
    pub debug_flags: Option<String>,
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
            sources.push((text::read(path)?, files::shown(path)));
        }
        for (source, origin) in sources {
            for (name, mut entry) in source.parse::<Table>().context(origin.clone())? {
                if let Some(index) = entries.iter().position(|(known, ..)| *known == name)
                    && let (Value::Table(base), Value::Table(own)) =
                        (entries.remove(index).1, &mut entry)
                {
                    *own = base.into_iter().chain(own.clone()).collect();
                }
                entries.push((name, entry, origin.clone()));
            }
        }
        let language = |(name, entry, origin): (String, Value, String)| {
            entry.try_into().with_context(|| format!("{origin}: [{name}]"))
        };
        entries.into_iter().map(language).collect::<Result<_>>().map(Languages)
    }

    /// In rising order of precedence. They need not exist.
    pub fn users_files() -> Vec<PathBuf> {
        let config = env::var_os("XDG_CONFIG_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".config")));
        let here = env::current_dir().unwrap_or_default();
        let nearest = here
            .ancestors()
            .map(|dir| dir.join(".judge/languages.toml"))
            .find(|path| path.is_file());
        config
            .map(|dir| dir.join("judge-harness/languages.toml"))
            .into_iter()
            .chain(nearest)
            .collect()
    }

    pub fn of(&self, source: &Path) -> Option<&Language> {
        self.0.iter().rfind(|language| language.owns(source))
    }
}

impl Language {
    pub fn owns(&self, source: &Path) -> bool {
        self.extensions
            .iter()
            .any(|extension| extension.trim_start_matches('.') == files::extension(source))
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
