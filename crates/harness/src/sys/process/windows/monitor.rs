//! Watching one running program until it exits, passes a limit or is told to stop.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use windows_sys::Win32::Foundation::*;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::job::{self, Job};
use crate::model::{Exit, Limits, Run, Usage};
use crate::sys::cancel::Cancel;
use crate::sys::process::bounds::{HeadAndTail, SAMPLE_EVERY, exceeded};
use crate::sys::process::command::Command;
use crate::sys::process::mishap::Mishap;
use crate::sys::process::streams::Streams;

const CRASHES: [(NTSTATUS, &str); 10] = [
    (STATUS_ACCESS_VIOLATION, "an access violation"),
    (STATUS_STACK_OVERFLOW, "a stack overflow"),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero"),
    (STATUS_FLOAT_DIVIDE_BY_ZERO, "a division by zero"),
    (STATUS_INTEGER_OVERFLOW, "an integer overflow"),
    (STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction"),
    (STATUS_HEAP_CORRUPTION, "a corrupted heap"),
    (STATUS_STACK_BUFFER_OVERRUN, "an abort"),
    (STATUS_DLL_NOT_FOUND, "a missing DLL"),
    (job::STOPPED, "an interruption"),
];

/// Runs one program at a time.
pub struct Monitor(Option<Running>);

struct Running {
    job: Job,
    child: Child,
    limits: Limits,
    started: Instant,
    /// The bytes that count against the output limit.
    written: Arc<AtomicU64>,
    stdout: Option<JoinHandle<io::Result<File>>>,
    stderr: Option<JoinHandle<io::Result<HeadAndTail>>>,
}

impl Monitor {
    pub fn spawn(_scratch: &Path) -> Result<Monitor> {
        Ok(Monitor(None))
    }

    pub fn start(&mut self, command: Command, limits: Limits, streams: Streams) -> Result<()> {
        self.abandon();
        ensure!(!command.words.is_empty(), "the command is empty");
        self.0 = Some(Running::start(&command, limits, streams)?);
        Ok(())
    }

    /// Waits until the program and all that it started have ended. `stop` ends them early.
    pub fn finish(&mut self, stop: &Cancel) -> Result<Run> {
        Ok(self.0.take().context("no program is running")?.finish(stop)?)
    }

    /// Windows does not tell what a program is waiting for.
    pub fn idleness(&self) -> impl Fn() -> bool + use<> {
        || false
    }

    /// Ends a program whose result nobody waited for.
    pub fn abandon(&mut self) {
        let stop = Cancel::default();
        stop.cancel();
        let _ = self.0.take().map(|running| running.finish(&stop));
    }
}

impl Running {
    fn start(wanted: &Command, limits: Limits, streams: Streams) -> Result<Running> {
        let mut command = process::Command::new(&wanted.words[0]);
        command.args(&wanted.words[1..]).envs(wanted.env.iter().cloned());
        // In a group of its own it is spared Ctrl-C, which would look like a crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        if let Some(dir) = &wanted.dir {
            command.current_dir(dir);
        }
        let (stdout, output) = match !streams.is_live && is_file(&streams.stdout) {
            true => (Stdio::piped(), Some(File::from(streams.stdout))),
            false => (streams.stdout.into(), None),
        };
        output.iter().try_for_each(|file| file.set_len(0))?;
        command.stdin(streams.stdin).stdout(stdout);
        command.stderr(streams.stderr.map_or_else(Stdio::piped, Stdio::from));

        let mut job = Job::new()?;
        let mut child =
            command.spawn().map_err(|error| Mishap::of_a_start(&wanted.words[0], error))?;
        let started = Instant::now();
        job.run(&child).inspect_err(|_| drop(child.kill()))?;
        let written = Arc::<AtomicU64>::default();
        let stdout = child.stdout.take().zip(output);
        let stdout = stdout.map(|(pipe, file)| drain(pipe, file, written.clone()));
        let counted = if limits.counts_stderr { written.clone() } else { Arc::default() };
        let stderr = child.stderr.take().map(|pipe| drain(pipe, HeadAndTail::default(), counted));
        Ok(Running { job, child, limits, started, written, stdout, stderr })
    }

    fn finish(mut self, stop: &Cancel) -> io::Result<Run> {
        let mut usage = Usage::default();
        let passed = |usage| exceeded(&self.limits, usage, self.written.load(Ordering::Relaxed));
        loop {
            let is_over = stop.is_cancelled() || job::exits_within(&self.child, SAMPLE_EVERY);
            usage = Usage { wall: self.started.elapsed(), ..usage.larger(self.job.sample()?) };
            if is_over || passed(usage).is_some() {
                break;
            }
        }
        self.job.end()?;
        let code = self.child.wait()?.code().unwrap_or(job::STOPPED);
        let exit = match CRASHES.iter().find(|(status, _)| *status == code) {
            Some(&(_, name)) => Exit::Signal(code, Some(name)),
            None => Exit::Code(code),
        };
        self.stdout.map(join).transpose()?;
        let stderr = self.stderr.map(join).transpose()?.unwrap_or_default().into_bytes();
        Ok(Run { exit, exceeded: passed(usage), usage, stderr, ..Run::default() })
    }
}

/// End-of-file is sure to come, since no process can leave the job.
fn drain<W: Write + Send + 'static>(
    mut pipe: impl Read + Send + 'static,
    mut sink: W,
    total: Arc<AtomicU64>,
) -> JoinHandle<io::Result<W>> {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let count @ 1.. = pipe.read(&mut buffer)? {
            total.fetch_add(count as u64, Ordering::Relaxed);
            sink.write_all(&buffer[..count])?;
        }
        Ok(sink)
    })
}

fn join<W>(drain: JoinHandle<io::Result<W>>) -> io::Result<W> {
    drain.join().expect("a drain does not panic")
}

fn is_file(handle: &impl std::os::windows::io::AsRawHandle) -> bool {
    // SAFETY: the handle is open.
    unsafe { GetFileType(handle.as_raw_handle()) == FILE_TYPE_DISK }
}
