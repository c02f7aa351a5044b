//! Telling a program's own failure to run from one of the judge's.

use std::ffi::OsString;
use std::{fmt, io};

/// An error that a program brought on itself: it cannot be started, or has broken what it runs in.
#[derive(Debug)]
pub struct Mishap(pub String);

impl Mishap {
    /// It is no mishap if the machine has run out of something.
    pub(super) fn of_a_start(program: &OsString, error: io::Error) -> anyhow::Error {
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
