//! A program's stdin, stdout and stderr.

use std::io;
#[cfg(unix)]
use std::os::fd::{AsFd, OwnedFd as Handle};
#[cfg(windows)]
use std::os::windows::io::{AsHandle, OwnedHandle as Handle};

/// A file of which a program gets a copy.
#[derive(Clone, Copy)]
pub struct Stdin<'a> {
    pub path: &'a std::path::Path,
    /// Whether its bytes are kept, and not made tidy.
    pub is_literal: bool,
}

pub struct Streams {
    pub(super) stdin: Handle,
    pub(super) stdout: Handle,
    pub(super) stderr: Option<Handle>,
    pub(super) is_live: bool,
}

impl Streams {
    /// Stderr is captured.
    pub fn new(stdin: impl Into<Handle>, stdout: impl Into<Handle>) -> Streams {
        Streams { stdin: stdin.into(), stdout: stdout.into(), stderr: None, is_live: false }
    }

    pub fn with_stderr(self, stderr: impl Into<Handle>) -> Streams {
        Streams { stderr: Some(stderr.into()), ..self }
    }

    /// The user's own streams, with stdin replaced if one is given.
    pub fn live(stdin: Option<Handle>) -> io::Result<Streams> {
        Ok(Streams {
            stdin: stdin.map_or_else(|| duplicate(io::stdin()), Ok)?,
            stdout: duplicate(io::stdout())?,
            stderr: Some(duplicate(io::stderr())?),
            is_live: true,
        })
    }
}

#[cfg(unix)]
fn duplicate(stream: impl AsFd) -> io::Result<Handle> {
    stream.as_fd().try_clone_to_owned()
}

#[cfg(windows)]
fn duplicate(stream: impl AsHandle) -> io::Result<Handle> {
    stream.as_handle().try_clone_to_owned()
}
