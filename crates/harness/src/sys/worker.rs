//! A worker runs one program at a time, with a monitor and scratch files of its own.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::Result;

use crate::model::{Events, Limits, Run};
use crate::sys::aliases::Aliases;
use crate::sys::cancel::Cancel;
use crate::sys::process::{Command, Mishap, Monitor, Server, Streams, WarmCommand, WarmRun};
use crate::sys::{disk, files, text};

pub struct Worker {
    pub cancel: Cancel,
    monitor: Option<Monitor>,
    events: Events,
    dir: PathBuf,
    /// Where programs run, and its permissions when it was new.
    workplace: Option<(PathBuf, fs::Permissions)>,
    /// Whoever closes a nameless file last pays for freeing it, and that must not be the program.
    large_input: Option<File>,
    /// Those of the program that is running.
    aliases: Aliases,
    /// The one that was used last comes last.
    servers: Vec<(Arc<WarmCommand>, Server)>,
}

/// How many programs a worker keeps warm.
const MOST_SERVERS: usize = 6;

/// From this size on, freeing a file takes long enough to be done on the side.
const LARGE: u64 = 1 << 20;

impl Worker {
    pub fn new(scratch: &Path, events: &Events) -> Result<Worker> {
        let dir = tempfile::tempdir_in(scratch)?.keep();
        let (cancel, events) = (Cancel::default(), events.clone());
        let aliases = Aliases::default();
        Ok(Worker {
            cancel,
            monitor: None,
            events,
            dir,
            workplace: None,
            large_input: None,
            aliases,
            servers: Vec::new(),
        })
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
            copy = disk::memory_file(&self.dir)?;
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
            self.move_to_a_clean_folder(&mut command)?;
        }
        self.events.trace(|| format!("running {command}"));
        self.aliases = std::mem::take(&mut command.aliases);
        self.monitor()?.start(command, limits, streams)
    }

    /// Has a command run in a folder that is empty, but for a copy of its own files.
    pub fn move_to_a_clean_folder(&mut self, command: &mut Command) -> Result<PathBuf> {
        let dir = self.empty_folder()?;
        if let Some(own_files) = &command.own_files {
            own_files.copy_into(&dir).map_err(|error| {
                match own_files.originals().all(|original| original.exists()) {
                    true => error,
                    false => Mishap(format!("its own files are gone: {error:#}")).into(),
                }
            })?;
            if let Some(copy) = own_files.place_in(&dir, command.words[0].as_ref()) {
                command.words[0] = copy.into();
            }
        }
        command.dir = Some(dir.clone().into());
        Ok(dir)
    }

    /// It stays the same folder, since warm programs are in it, unless what was left resists deletion.
    fn empty_folder(&mut self) -> Result<PathBuf> {
        let holds = |dir: &Path, count| {
            fs::read_dir(dir).is_ok_and(|entries| entries.take(2).count() == count)
        };
        let is_emptied = |dir: &Path| {
            let remove = |entry: io::Result<fs::DirEntry>| fs::remove_file(entry?.path());
            fs::read_dir(dir).and_then(|mut entries| entries.try_for_each(remove)).is_ok()
        };
        if let Some((dir, permissions)) = &self.workplace {
            if dir.symlink_metadata().is_ok_and(|now| now.permissions() == *permissions)
                && is_emptied(dir)
                && holds(files::parent(dir), 1)
            {
                return Ok(dir.clone());
            }
            let _ = fs::remove_dir_all(files::parent(dir));
        }
        // A level down, so that `..` does not hold the files that a program is judged by.
        let dir = tempfile::tempdir_in(&self.dir)?.keep().join("work");
        files::create_dir(&dir)?;
        self.workplace = Some((dir.clone(), dir.metadata()?.permissions()));
        Ok(dir)
    }

    /// The names of the files in the folder in which the last program ran.
    pub fn left_behind(&self) -> Vec<String> {
        let all = self.workplace.as_ref().and_then(|(dir, _)| files::children(dir).ok());
        let all = all.unwrap_or_default();
        all.iter().filter(|path| path.is_file()).map(|path| files::name(path)).collect()
    }

    pub fn finish(&mut self) -> Result<Run> {
        let cancel = self.cancel.clone();
        let run = self.monitor()?.finish(&cancel)?;
        if let Some(input) = self.large_input.take() {
            std::thread::spawn(|| drop(input));
        }
        self.cancel.check()?;
        Ok(Run { stderr: self.aliases.apply(run.stderr), ..run })
    }

    /// Runs a program with its stdout going to the scratch file of that name, or at that full path.
    pub fn run(
        &mut self,
        command: Command,
        limits: Limits,
        input: Option<File>,
        stdout: impl AsRef<Path>,
    ) -> Result<Run> {
        let input = input.map_or_else(|| files::open(disk::NULL_DEVICE.as_ref()), Ok)?;
        let output = self.dir.join(stdout);
        self.start(command, limits, Streams::new(input, files::reuse(&output)?))?;
        Ok(Run { output, ..self.finish()? })
    }

    /// As [`Worker::run`], in the folder `dir`. `None` if the server gave no result.
    pub fn run_warm(
        &mut self,
        warm: &Arc<WarmCommand>,
        dir: &Path,
        asked: WarmRun,
    ) -> Result<Option<Run>> {
        self.cancel.check()?;
        let known = self.servers.iter().position(|(own, _)| Arc::ptr_eq(own, warm));
        let mut server = match known.map(|index| self.servers.remove(index).1) {
            Some(server) if server.workplace == dir => server,
            _ => {
                self.events.trace(|| format!("starting {}", warm.command));
                Server::start(warm, asked.limits, &self.dir, dir)?
            }
        };
        let Some(run) = server.run(asked, &self.cancel)? else {
            let why = || server.last_words();
            self.events.trace(|| {
                format!("running it in the ordinary way, as the warm one ended: {}", why())
            });
            return Ok(None);
        };
        self.servers.drain(..self.servers.len().saturating_sub(MOST_SERVERS - 1));
        self.servers.extend((!server.is_spent()).then(|| (warm.clone(), server)));
        Ok(Some(run))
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
