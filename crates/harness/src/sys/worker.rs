//! A worker runs one program at a time, with a monitor and scratch files of its own.

use crate::sys::cancel::Cancel;
use crate::sys::process::{self, Command, Limits, Monitor, Run, Streams};
use crate::sys::{files, text};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::Seek;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

pub struct Worker {
    pub cancel: Cancel,
    pub monitor: Monitor,
    dir: PathBuf,
    /// Where programs run, apart from the files that they are judged by.
    workplace: PathBuf,
    /// Whoever closes a nameless file last pays for freeing it, and that must not be the program.
    large_input: Option<File>,
}

/// From this size on, freeing a file takes long enough to be done on the side.
const LARGE: u64 = 1 << 20;

impl Worker {
    pub fn new(scratch: &Path) -> Result<Worker> {
        let dir = tempfile::tempdir_in(scratch)?.keep();
        let workplace = dir.join("work");
        files::create_dir(&workplace)?;
        Ok(Worker {
            cancel: Cancel::default(),
            monitor: Monitor::spawn(scratch)?,
            dir,
            workplace,
            large_input: None,
        })
    }

    /// The path of a scratch file. It holds until the name is used again.
    pub fn file(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    /// A nameless copy of a file, to be a program's stdin. Given the file itself, the program could
    /// write over it through /dev/stdin; given a pipe, it could not seek in it or map it.
    pub fn input(&mut self, path: &Path, literal: bool) -> Result<File> {
        let mut copy;
        if files::size(path)? > LARGE {
            copy = self.large_copy(path, literal)?;
            self.large_input = Some(copy.try_clone()?);
        } else {
            copy = process::memory_file(&self.dir)?;
            text::copy(path, literal, &mut copy)?;
        }
        copy.rewind()?;
        Ok(copy)
    }

    /// The kernel makes a literal copy in half the time, and nearly every large input is tidy.
    fn large_copy(&self, path: &Path, literal: bool) -> Result<File> {
        let copy = |literal| {
            let mut copy = tempfile::tempfile_in(&self.dir)?;
            text::copy(path, literal, &mut copy).map(|()| copy)
        };
        let (literal_copy, will_do) = thread::scope(|scope| {
            let will_do = scope.spawn(|| literal || text::is_tidy(path).unwrap_or(false));
            (copy(true), will_do.join().unwrap_or(false))
        });
        if will_do { literal_copy } else { copy(false) }
    }

    pub fn start(&mut self, mut command: Command, limits: Limits, streams: Streams) -> Result<()> {
        self.cancel.check()?;
        if command.dir.is_none() {
            self.clear_workplace()?;
            if let Some(own_files) = &command.own_files {
                files::copy_into(own_files, &self.workplace)?;
            }
            command.dir = Some(self.workplace.clone().into());
        }
        self.monitor.start(command, limits, streams)
    }

    /// A folder that was used is swapped for a new one, since what is in it may resist deletion.
    fn clear_workplace(&mut self) -> Result<()> {
        if !fs::read_dir(&self.workplace).is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&self.workplace);
            self.workplace = tempfile::tempdir_in(&self.dir)?.keep();
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Run> {
        let run = self.monitor.finish(&self.cancel)?;
        if let Some(input) = self.large_input.take() {
            std::thread::spawn(|| drop(input));
        }
        self.cancel.check()?;
        Ok(run)
    }

    /// Runs a program with its stdout going to `output`.
    pub fn run(
        &mut self,
        command: Command,
        limits: Limits,
        input: Option<File>,
        output: &Path,
    ) -> Result<Run> {
        let input = input.map_or_else(|| files::open("/dev/null".as_ref()), Ok)?;
        // The monitor cuts it to length. Writing over the last output is cheaper than a new file.
        let opened = File::options().write(true).create(true).truncate(false).open(output);
        let output = opened.with_context(|| format!("cannot write {}", output.display()))?;
        self.start(command, limits, Streams::new(input, output))?;
        self.finish()
    }

    /// Runs a tool that needs no input, and returns its stdout too.
    pub fn capture(&mut self, command: Command, limits: Limits) -> Result<(Run, Vec<u8>)> {
        let output = self.file("captured");
        Ok((self.run(command, limits, None, &output)?, files::read(&output)?))
    }
}

/// A worker that goes back among the idle when dropped.
pub struct Lease<'a> {
    worker: Option<Worker>,
    idle: &'a Mutex<Vec<Worker>>,
}

impl<'a> Lease<'a> {
    pub fn new(worker: Worker, idle: &'a Mutex<Vec<Worker>>) -> Lease<'a> {
        Lease { worker: Some(worker), idle }
    }
}

impl Deref for Lease<'_> {
    type Target = Worker;

    fn deref(&self) -> &Worker {
        self.worker.as_ref().expect("only `drop` takes the worker")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Worker {
        self.worker.as_mut().expect("only `drop` takes the worker")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(mut worker) = self.worker.take() {
            worker.monitor.abandon();
            self.idle.lock().unwrap().push(worker);
        }
    }
}
