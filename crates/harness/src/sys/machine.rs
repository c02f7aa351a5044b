//! What runs programs: the workers, their scratch space, and the way to stop them all.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::cancel::Cancel;
use super::files;
use super::worker::{Lease, Worker};
use crate::model::Events;

pub struct Machine {
    pub cancel: Cancel,
    /// How many programs may run at once.
    pub jobs: usize,
    events: Events,
    wanted_state_dir: Option<PathBuf>,
    state_dir: OnceLock<PathBuf>,
    // Declared before `scratch`, so that the programs end before their folder goes.
    idle_workers: Mutex<Vec<Worker>>,
    scratch: OnceLock<TempDir>,
}

impl Machine {
    /// Nothing is made or started before it is needed.
    pub fn new(state_dir: Option<PathBuf>, jobs: usize, cancel: Cancel, events: Events) -> Machine {
        Machine {
            cancel,
            jobs,
            events,
            wanted_state_dir: state_dir,
            state_dir: OnceLock::new(),
            idle_workers: Mutex::default(),
            scratch: OnceLock::new(),
        }
    }

    /// Another, for work that can be cancelled without this one's.
    pub fn aside(&self) -> Machine {
        let (state_dir, events) = (self.wanted_state_dir.clone(), self.events.clone());
        Machine::new(state_dir, self.jobs, self.cancel.child(), events)
    }

    /// Holds cached builds, saved outputs and scratch files. All of it can be deleted.
    pub fn state_dir(&self) -> Result<&Path> {
        let create = || {
            let dir = self.wanted_state_dir.clone();
            let dir =
                dir.context("there is no home folder to keep builds in; set XDG_CACHE_HOME")?;
            files::create_dir(&dir.join("scratch")).context(
                "builds need a folder; set XDG_CACHE_HOME or CARGO_TARGET_DIR to a writable one",
            )?;
            // Keeps backups, and our own search for cases, out of it.
            let tag = dir.join("CACHEDIR.TAG");
            if !tag.exists() {
                files::create(&tag, b"Signature: 8a477f597d28d172789f06886806bc55\n")?;
            }
            Ok(dir)
        };
        once(&self.state_dir, create).map(PathBuf::as_path)
    }

    pub fn scratch_dir(&self) -> Result<TempDir> {
        Ok(tempfile::tempdir_in(self.scratch()?)?)
    }

    /// An idle worker, or a new one.
    pub fn worker(&self) -> Result<Lease<'_>> {
        let idle = self.idle_workers.lock().unwrap().pop();
        let mut worker = idle.map_or_else(|| Worker::new(self.scratch()?, &self.events), Ok)?;
        worker.cancel = self.cancel.clone();
        Ok(Lease::new(worker, &self.idle_workers))
    }

    fn scratch(&self) -> Result<&Path> {
        let parent = self.state_dir()?.join("scratch");
        let create = || Ok(tempfile::Builder::new().prefix("run-").tempdir_in(parent)?);
        once(&self.scratch, create).map(TempDir::path)
    }
}

/// Fills the cell at the first call that succeeds.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
