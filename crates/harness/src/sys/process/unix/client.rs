//! The harness's handle on a monitor.

use std::io::{ErrorKind, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};

use super::linger::linger_on;
use super::wire::{self, Request};
use super::{monitor, platform};
use crate::model::{Limits, Run};
use crate::sys::cancel::{Cancel, PATIENCE};
use crate::sys::files;
use crate::sys::process::command::Command;
use crate::sys::process::mishap::Mishap;
use crate::sys::process::streams::Streams;

const SHORT_RUN: Duration = Duration::from_millis(3);

/// How many programs are being waited for, on all monitors.
static AWAITED: AtomicUsize = AtomicUsize::new(0);
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Runs one program at a time.
pub struct Monitor {
    process: Child,
    socket: UnixStream,
    running: bool,
    /// A program can kill its parent. The next one then gets a new monitor.
    is_lost: bool,
    scratch: PathBuf,
}

impl Monitor {
    /// If the harness dies, the monitor removes `scratch`.
    pub fn spawn(scratch: &Path) -> Result<Monitor> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let mut command = process::Command::new(platform::own_executable()?);
        command.arg0(monitor::NAME).arg(monitor::ARGUMENT).arg(scratch).process_group(0);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        undo_cargo_run(&mut command);
        let process = command.spawn().context("cannot start a monitor process")?;
        Ok(Monitor {
            process,
            socket: ours,
            running: false,
            is_lost: false,
            scratch: scratch.into(),
        })
    }

    pub fn start(&mut self, command: Command, limits: Limits, streams: Streams) -> Result<()> {
        self.abandon();
        if self.is_lost {
            *self = Monitor::spawn(&self.scratch)?;
        }
        let mut fds = vec![streams.stdin.as_fd(), streams.stdout.as_fd()];
        fds.extend(streams.stderr.as_ref().map(AsFd::as_fd));
        let group = streams.is_live.then(|| rustix::process::getpgrp().as_raw_pid());
        wire::send(&self.socket, &wire::encode_request(&Request { command, limits, group }), &fds)
            .context("the monitor process is gone")?;
        self.running = true;
        Ok(())
    }

    /// Waits until the program and all that it started have ended. `stop` ends them early.
    pub fn finish(&mut self, stop: &Cancel) -> Result<Run> {
        self.running = false;
        // Lingering takes a core for each program, and slows the programs if there are too few.
        if 2 * (AWAITED.fetch_add(1, Relaxed) + 1) <= *CORES {
            linger_on(&self.socket, SHORT_RUN);
        }
        let reply = self.reply(stop);
        AWAITED.fetch_sub(1, Relaxed);
        reply
    }

    fn reply(&mut self, stop: &Cancel) -> Result<Run> {
        let (mut message, mut stopped) = (Vec::new(), false);
        loop {
            if !stopped && stop.is_cancelled() {
                stopped = true;
                self.socket.write_all(wire::STOP)?;
            }
            match wire::receive(&self.socket, &mut message) {
                Ok(_) => break,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                _ => {
                    self.is_lost = true;
                    bail!(Mishap(
                        "the monitor process was killed while a program was running".into()
                    ))
                }
            }
        }
        wire::decode_reply(&message).context("the monitor's reply makes no sense")?
    }

    /// Tells, from another thread, whether the program is doing nothing but wait for input.
    pub fn idleness(&self) -> impl Fn() -> bool + use<> {
        let monitor = self.process.id() as i32;
        move || platform::descendants_await_input(monitor)
    }

    /// Ends a program whose result nobody waited for.
    pub fn abandon(&mut self) {
        if self.running {
            let stop = Cancel::default();
            stop.cancel();
            let _ = self.finish(&stop);
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.abandon();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// `cargo run` describes xtask in variables that make nested builds stale, and adds library
/// folders that every solution would search as it starts.
fn undo_cargo_run(command: &mut process::Command) {
    if env::var_os("CARGO_MANIFEST_DIR").is_none() {
        return;
    }
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    let (Some(list), Ok(executable)) = (env::var_os("LD_LIBRARY_PATH"), env::current_exe()) else {
        return;
    };
    let is_cargos = |dir: &Path| {
        dir.starts_with(files::parent(&executable))
            || dir.iter().any(|part| part == "rustlib" || part == "toolchains")
    };
    match env::join_paths(env::split_paths(&list).filter(|dir| !is_cargos(dir))) {
        Ok(kept) if !kept.is_empty() => command.env("LD_LIBRARY_PATH", kept),
        _ => command.env_remove("LD_LIBRARY_PATH"),
    };
}
