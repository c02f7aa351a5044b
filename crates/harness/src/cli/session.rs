//! What every command works with: the workspace, the workers and the way to the reporters.

use crate::formats::workspace::Workspace;
use crate::model::event::Event;
use crate::programs::Languages;
use crate::report::Reporters;
use crate::sys::cancel::Cancel;
use crate::sys::files;
use crate::sys::worker::{Lease, Worker};
use anyhow::{Context, Result};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use tempfile::TempDir;

pub struct Session {
    /// How the user starts this program, for the commands that it suggests.
    pub invocation: &'static str,
    pub workspace: Option<Workspace>,
    cancel: Cancel,
    reporters: Mutex<Reporters>,
    warned: Mutex<std::collections::HashSet<String>>,
    languages: OnceLock<Languages>,
    state_dir: OnceLock<PathBuf>,
    // Declared before `scratch`, so that the programs end before their folder goes.
    idle_workers: Mutex<Vec<Worker>>,
    scratch: OnceLock<TempDir>,
}

impl Session {
    pub fn new(invocation: &'static str, cancel: Cancel, reporters: Reporters) -> Session {
        Session {
            invocation,
            workspace: env::current_dir().ok().and_then(|here| Workspace::around(&here)),
            cancel,
            reporters: Mutex::new(reporters),
            warned: Mutex::default(),
            languages: OnceLock::new(),
            state_dir: OnceLock::new(),
            idle_workers: Mutex::default(),
            scratch: OnceLock::new(),
        }
    }

    pub fn emit(&self, event: Event) {
        self.reporters.lock().unwrap().report(event);
    }

    pub fn note(&self, message: impl Into<String>) {
        self.emit(Event::Note(message.into()));
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.emit(Event::Warning(message.into()));
    }

    pub fn warn_once(&self, message: String) {
        if self.warned.lock().unwrap().insert(message.clone()) {
            self.warn(message);
        }
    }

    /// Ends every program, and hands back the reporters for the closing words.
    pub fn close(self) -> Reporters {
        self.reporters.into_inner().unwrap()
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// A command line for the user to copy.
    pub fn command_line(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let words = words.into_iter().map(|word| crate::model::names::quote(word.as_ref()));
        words.fold(self.invocation.into(), |line, word| format!("{line} {word}"))
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace.as_ref().context(
            "this needs a workspace (a Cargo.toml beside crates/solvers); run it inside one",
        )
    }

    pub fn languages(&self) -> Result<&Languages> {
        once(&self.languages, Languages::load)
    }

    /// Holds cached builds, saved outputs and scratch files. All of it can be deleted.
    pub fn state_dir(&self) -> Result<&Path> {
        let choose = || {
            let cache =
                env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
            let cache = cache
                .or_else(|| Some(env::home_dir()?.join(".cache")))
                .map(|dir| dir.join("judge-harness"));
            let dir = self.workspace.as_ref().map(Workspace::state_dir).or(cache);
            let dir =
                dir.context("there is no home folder to keep builds in; set XDG_CACHE_HOME")?;
            files::create_dir(&dir.join("scratch")).context(
                "builds need a folder; set XDG_CACHE_HOME or CARGO_TARGET_DIR to a writable one",
            )?;
            // Keeps backups, and our own search for cases, out of it.
            if !dir.join("CACHEDIR.TAG").exists() {
                files::create(
                    &dir.join("CACHEDIR.TAG"),
                    b"Signature: 8a477f597d28d172789f06886806bc55\n",
                )?;
            }
            Ok(dir)
        };
        once(&self.state_dir, choose).map(PathBuf::as_path)
    }

    pub fn scratch_dir(&self) -> Result<TempDir> {
        Ok(tempfile::tempdir_in(self.scratch()?)?)
    }

    /// An idle worker, or a new one.
    pub fn worker(&self) -> Result<Lease<'_>> {
        let idle = self.idle_workers.lock().unwrap().pop();
        let mut worker = idle.map_or_else(|| Worker::new(self.scratch()?), Ok)?;
        worker.cancel = self.cancel.clone();
        Ok(Lease::new(worker, &self.idle_workers))
    }

    fn scratch(&self) -> Result<&Path> {
        let create = || {
            Ok(tempfile::Builder::new()
                .prefix("run-")
                .tempdir_in(self.state_dir()?.join("scratch"))?)
        };
        once(&self.scratch, create).map(TempDir::path)
    }
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
