//! What to run, and where.

use std::ffi::OsString;
use std::fmt;
use std::sync::Arc;

use crate::sys::aliases::Aliases;
use crate::sys::file_set::FileSet;
use crate::sys::shell;

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Where it runs, if not in a clean folder.
    pub dir: Option<OsString>,
    /// What is copied into that clean folder. If the program is among them, its copy is run.
    pub own_files: Option<Arc<FileSet>>,
    /// For the paths in its stderr.
    pub aliases: Aliases,
}

impl Command {
    pub fn new<W: Into<OsString>>(words: impl IntoIterator<Item = W>) -> Command {
        Command::default().args(words)
    }

    pub fn args<W: Into<OsString>>(mut self, words: impl IntoIterator<Item = W>) -> Command {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Command {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn in_dir(mut self, dir: impl Into<OsString>) -> Command {
        self.dir = Some(dir.into());
        self
    }
}

/// As it could be typed in a shell.
impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quote = |word: &OsString| shell::quote(&word.to_string_lossy());
        let env = self.env.iter().map(|(name, value)| format!("{name}={}", quote(value)));
        formatter.write_str(&Vec::from_iter(env.chain(self.words.iter().map(quote))).join(" "))
    }
}
