//! A program that is started once and runs on many inputs. Its other half is in `templates/warm`.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;

use super::bounds::{SAMPLE_EVERY, exceeded};
use super::{Command, Monitor, Stdin, Streams, os};
use crate::model::units::{DAY, MIB};
use crate::model::{Exit, Limit, Limits, Run, Usage};
use crate::sys::cancel::Cancel;
use crate::sys::{files, text};

/// Whatever a program leaks is given back after so many runs.
const MOST_RUNS: usize = 50_000;
/// A program that varies by its start is started anew after so many times as long as that took.
const LIFE_BY_START: u32 = 5;
/// The outputs follow one another in one file, which is emptied once it is this long.
const KEPT_OUTPUT: u64 = MIB;
/// A run that is no longer wanted may take this long, since ending it costs a new start.
const GRACE: Duration = Duration::from_millis(150);
/// What the server may need beside the program.
const OWN_MEMORY: u64 = 128 * MIB;

/// How long it may take to load the program's libraries.
const TIME_TO_START: Duration = Duration::from_secs(10);
const OUT_OF_TIME: i64 = 256;

/// One run that is asked of a server.
#[derive(Clone, Copy)]
pub struct WarmRun<'a> {
    pub limits: Limits,
    pub input: Option<Stdin<'a>>,
    pub output: &'a Path,
    /// What its first count starts from. A build that holds many edits takes that one.
    pub first_count: u64,
}

pub struct WarmCommand {
    pub command: Command,
    /// How many counts each reply has.
    pub probes: usize,
    /// Whether the program may act otherwise each time that it is started, which a fork is not.
    pub varies_by_start: bool,
}

pub struct Server {
    // Declared before `_dir`, so that the program ends before its files go.
    monitor: Monitor,
    requests: PipeWriter,
    replies: PipeReader,
    reply: Vec<u8>,
    input: File,
    output: File,
    runs_left: usize,
    started: Instant,
    varies_by_start: bool,
    /// Known once it has greeted.
    end_of_life: Option<Instant>,
    /// Where the program runs.
    pub workplace: PathBuf,
    _dir: TempDir,
}

impl Server {
    /// Its files go into `scratch`, which is a worker's.
    pub fn start(
        warm: &WarmCommand,
        limits: Limits,
        scratch: &Path,
        workplace: &Path,
    ) -> Result<Server> {
        let dir = tempfile::tempdir_in(scratch)?;
        let [input, output] = ["input", "output"].map(|name| dir.path().join(name));
        let open = |path| File::options().read(true).write(true).create_new(true).open(path);
        let command = warm.command.clone().in_dir(workplace);
        let command = command.env("JUDGE_INPUT", &input).env("JUDGE_OUTPUT", &output);
        let command = command.env("JUDGE_PROBES", warm.probes.to_string());
        let ((its_stdin, requests), (replies, its_stdout)) = (io::pipe()?, io::pipe()?);
        let mut server = Server {
            monitor: Monitor::spawn(files::parent(scratch))?,
            requests,
            replies,
            reply: vec![0; 8 * (3 + warm.probes)],
            input: open(&input)?,
            output: open(&output)?,
            runs_left: MOST_RUNS,
            started: Instant::now(),
            varies_by_start: warm.varies_by_start,
            end_of_life: None,
            workplace: workplace.into(),
            _dir: dir,
        };
        let memory = limits.memory.saturating_add(OWN_MEMORY);
        let limits = Limits { cpu: DAY, wall: DAY, memory, counts_stderr: false, ..limits };
        server.monitor.start(command, limits, Streams::new(its_stdin, its_stdout))?;
        Ok(server)
    }

    pub fn is_spent(&self) -> bool {
        self.runs_left == 0 || self.end_of_life.is_some_and(|end| end < Instant::now())
    }

    /// `None` if the server has ended, or cannot tell how the run went.
    pub fn run(&mut self, asked: WarmRun, cancel: &Cancel) -> Result<Option<Run>> {
        let WarmRun { limits, input, output, first_count } = asked;
        self.input.rewind()?;
        input.map(|it| text::copy(it.path, it.is_literal, &mut self.input)).transpose()?;
        let length = self.input.stream_position()?;
        self.input.set_len(length)?;
        // Any way out but the last leaves the program running, and a reply unread.
        let runs_left = std::mem::take(&mut self.runs_left);
        let request = [limits.cpu.as_micros().max(1) as u64, first_count].map(u64::to_ne_bytes);
        let has_replied = (runs_left < MOST_RUNS || self.greets(cancel)?)
            && self.requests.write_all(request.as_flattened()).is_ok()
            && self.awaits(limits.wall, limits.output, cancel)?
            && self.replies.read_exact(&mut self.reply).is_ok();
        if !has_replied {
            return Ok(None);
        }
        let printed = self.move_output(output)?;
        let mut numbers = self.reply.as_chunks().0.iter().map(|bytes| i64::from_ne_bytes(*bytes));
        let [status, microseconds, memory] = [(); 3].map(|()| numbers.next().unwrap_or_default());
        let cpu = Duration::from_micros(microseconds as u64);
        let usage = Usage { cpu, wall: cpu, memory: memory.max(0) as u64 };
        // With a negative memory, it says that this was its last run.
        self.runs_left = if memory < 0 { 0 } else { runs_left - 1 };
        Ok(Some(Run {
            exit: if status < 0 {
                os::killed_by(-status as i32)
            } else {
                Exit::Code(status as i32)
            },
            exceeded: (status == OUT_OF_TIME)
                .then_some(Limit::Cpu)
                .or(exceeded(&limits, usage, printed)),
            usage,
            stderr: Vec::new(),
            output: output.into(),
            counts: numbers.map(|count| count as u64).collect(),
        }))
    }

    fn greets(&mut self, cancel: &Cancel) -> Result<bool> {
        let has_greeted = self.awaits(TIME_TO_START, KEPT_OUTPUT, cancel)?
            && self.replies.read_exact(&mut [0]).is_ok();
        let end = self.started + LIFE_BY_START * self.started.elapsed();
        self.end_of_life = self.varies_by_start.then_some(end);
        Ok(has_greeted)
    }

    /// Returns whether there is something to read, before the time or the room for output runs out.
    fn awaits(&mut self, time: Duration, output: u64, cancel: &Cancel) -> Result<bool> {
        let started = Instant::now();
        while !os::has_bytes_within(&self.replies, SAMPLE_EVERY) {
            if started.elapsed() > GRACE {
                cancel.check()?;
            }
            let printed =
                self.output.metadata()?.len().saturating_sub(self.output.stream_position()?);
            if printed > output || started.elapsed() > time {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns how many bytes the last run has printed.
    fn move_output(&mut self, path: &Path) -> Result<u64> {
        let (mut file, mut block, mut printed) = (files::reuse(path)?, [0; 8 << 10], 0);
        // `io::copy` would first ask the system about both files, which takes as long again.
        while let length @ 1.. = self.output.read(&mut block)? {
            file.write_all(&block[..length])?;
            printed += length as u64;
        }
        file.set_len(printed)?;
        if self.output.stream_position()? > KEPT_OUTPUT {
            self.output.set_len(0)?;
            self.output.rewind()?;
        }
        Ok(printed)
    }

    /// Ends it, and returns what it said on stderr.
    pub fn last_words(mut self) -> String {
        let stop = Cancel::default();
        stop.cancel();
        match self.monitor.finish(&stop) {
            Ok(run) => format!("{} {}", run.exit, String::from_utf8_lossy(&run.stderr).trim()),
            Err(error) => error.to_string(),
        }
    }
}
