//! A worker runs one program at a time, with a monitor and scratch files of its own.

use std::fs::{self, File};
use std::io::Seek;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use crate::model::{Events, Limits, Run};
use crate::sys::cancel::Cancel;
use crate::sys::process::{self, Command, Monitor, Streams};
use crate::sys::{files, text};

pub struct Worker {
    pub cancel: Cancel,
    monitor: Option<Monitor>,
    events: Events,
    dir: PathBuf,
    /// Where programs run, apart from the files that they are judged by.
    workplace: PathBuf,
    /// Whoever closes a nameless file last pays for freeing it, and that must not be the program.
    large_input: Option<File>,
}

/// From this size on, freeing a file takes long enough to be done on the side.
const LARGE: u64 = 1 << 20;

impl Worker {
    pub fn new(scratch: &Path, events: &Events) -> Result<Worker> {
        let dir = tempfile::tempdir_in(scratch)?.keep();
        let workplace = dir.join("work");
        files::create_dir(&workplace)?;
        let (cancel, events) = (Cancel::default(), events.clone());
        Ok(Worker { cancel, monitor: None, events, dir, workplace, large_input: None })
    }

    /// It is started when it is first needed.
    pub fn monitor(&mut self) -> Result<&mut Monitor> {
        let monitor =
            self.monitor.take().map_or_else(|| Monitor::spawn(files::parent(&self.dir)), Ok);
        Ok(self.monitor.insert(monitor?))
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
            command.dir = Some(self.clean_folder(command.own_files.as_deref())?.into());
        }
        self.events.trace(|| format!("running {command}"));
        self.monitor()?.start(command, limits, streams)
    }

    /// An empty folder to run in, but for a copy of `own_files`. One that was used is swapped for a
    /// new one, since what is in it may resist deletion.
    pub fn clean_folder(&mut self, own_files: Option<&Path>) -> Result<PathBuf> {
        if !fs::read_dir(&self.workplace).is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&self.workplace);
            self.workplace = tempfile::tempdir_in(&self.dir)?.keep();
        }
        own_files.map_or(Ok(()), |own_files| files::copy_into(own_files, &self.workplace))?;
        Ok(self.workplace.clone())
    }

    /// The names of the files in the folder in which the last program ran.
    pub fn left_behind(&self) -> Vec<String> {
        let all = files::children(&self.workplace).unwrap_or_default();
        all.iter().filter(|path| path.is_file()).map(|path| files::name(path)).collect()
    }

    pub fn finish(&mut self) -> Result<Run> {
        let cancel = self.cancel.clone();
        let run = self.monitor()?.finish(&cancel)?;
        if let Some(input) = self.large_input.take() {
            std::thread::spawn(|| drop(input));
        }
        self.cancel.check()?;
        Ok(run)
    }

    /// Runs a program with its stdout going to the scratch file of that name, or at that full path.
    pub fn run(
        &mut self,
        command: Command,
        limits: Limits,
        input: Option<File>,
        stdout: impl AsRef<Path>,
    ) -> Result<Run> {
        let input = input.map_or_else(|| files::open(process::NULL_DEVICE.as_ref()), Ok)?;
        let output = self.dir.join(stdout);
        self.start(command, limits, Streams::new(input, files::reuse(&output)?))?;
        Ok(Run { output, ..self.finish()? })
    }

    /// Runs a tool that needs no input, and returns its stdout too.
    pub fn capture(&mut self, command: Command, limits: Limits) -> Result<(Run, Vec<u8>)> {
        let run = self.run(command, limits, None, "captured")?;
        files::read(&run.output).map(|stdout| (run, stdout))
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
            worker.monitor.iter_mut().for_each(Monitor::abandon);
            self.idle.lock().unwrap().push(worker);
        }
    }
}
