//! The `{placeholders}` in a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use crate::sys::process::Command;
use crate::sys::shell;

/// What each stands for. One that is a whole word may be many words.
#[derive(Default)]
pub struct Placeholders(BTreeMap<&'static str, Vec<OsString>>);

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
        for word in shell::split(template)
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
