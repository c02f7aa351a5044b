//! Running a program under limits, and all else in which the systems differ.

mod bounds;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::SystemTime;
use std::{fmt, io};

pub use bounds::HeadAndTail;
pub use os::disk::{
    NULL_DEVICE, cache_folder, claim, folder_lock, if_abandoned, is_executable, is_held_open,
    is_machine_code, keep_executable, launch_obstacle, make_executable, memory_file,
    settings_folder, symlink, sync_file_system, widen_stack,
};
pub use os::{
    LANGUAGES, Monitor, STACK_FLAG, largest_stack, linger_on, prepare, raise_on_interrupt,
};

use crate::sys::aliases::Aliases;
use crate::sys::file_set::FileSet;
use crate::sys::shell;

/// What changes whenever a file is written or replaced, even by an older one.
pub struct Revision {
    pub mark: String,
    /// No earlier than the change.
    pub changed: SystemTime,
}

/// An error that a program brought on itself: it cannot be started, or has broken what it runs in.
#[derive(Debug)]
pub struct Mishap(pub String);

impl Mishap {
    /// It is no mishap if the machine has run out of something.
    fn of_a_start(program: &OsString, error: io::Error) -> anyhow::Error {
        let reason = format!("cannot run {}: {error}", program.display());
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => anyhow::anyhow!(reason),
            _ => Mishap(reason).into(),
        }
    }
}

impl fmt::Display for Mishap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Mishap {}

pub struct Streams {
    stdin: os::Handle,
    stdout: os::Handle,
    stderr: Option<os::Handle>,
    is_live: bool,
}

impl Streams {
    /// Stderr is captured.
    pub fn new(stdin: impl Into<os::Handle>, stdout: impl Into<os::Handle>) -> Streams {
        Streams { stdin: stdin.into(), stdout: stdout.into(), stderr: None, is_live: false }
    }

    pub fn with_stderr(self, stderr: impl Into<os::Handle>) -> Streams {
        Streams { stderr: Some(stderr.into()), ..self }
    }

    /// The user's own streams, with stdin replaced if one is given.
    pub fn live(stdin: Option<os::Handle>) -> io::Result<Streams> {
        Ok(Streams {
            stdin: stdin.map_or_else(|| os::duplicate(io::stdin()), Ok)?,
            stdout: os::duplicate(io::stdout())?,
            stderr: Some(os::duplicate(io::stderr())?),
            is_live: true,
        })
    }
}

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
