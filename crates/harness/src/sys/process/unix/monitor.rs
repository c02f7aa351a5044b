//! The monitor process: takes requests on its stdin until the harness is gone.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::linger::linger_on;
use super::supervise::{Channels, supervise};
use super::wire::{self, Reply, Request};
use super::{child, platform};
use crate::sys::process::mishap::Mishap;

/// Not the harness's own name, so that `pkill` leaves the monitor to clean up.
pub const NAME: &str = "judge-monitor";
pub const ARGUMENT: &str = "__monitor";
const BETWEEN_RUNS: Duration = Duration::from_micros(500);

/// Does not return if this process was started as a monitor.
pub fn prepare() {
    let mut arguments = env::args_os();
    if arguments.next().is_some_and(|name| name == NAME)
        && arguments.next().is_some_and(|first| first == ARGUMENT)
    {
        let _ = serve();
        let _ = arguments.next().map(fs::remove_dir_all);
        process::exit(0);
    }
}

fn serve() -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (child_exits, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    // Piped crash collectors ignore a limit of 0, and obey 1.
    set_soft_limit(Resource::Core, Some(1));
    let largest_stack = child::largest_stack();
    let users_stack = getrlimit(Resource::Stack).current;
    let mut channels = Channels { harness, child_exits, buffer: vec![0; 128 << 10] };
    platform::become_monitor(NAME);
    loop {
        linger_on(&channels.harness, BETWEEN_RUNS);
        let mut message = Vec::new();
        let fds = wire::receive(&channels.harness, &mut message)?;
        let request = wire::decode_request(&message).ok_or(io::ErrorKind::InvalidData)?;
        // Children inherit it, which spares them a slower kind of spawn.
        let stack = request.limits.stack.map(|stack| stack.min(largest_stack) & !0x3fff);
        set_soft_limit(Resource::Stack, stack.map(|stack| stack.max(1 << 20)).or(users_stack));
        let reply = run(&request, fds, &mut channels);
        wire::send(&channels.harness, &wire::encode_reply(&reply), &[])?;
    }
}

fn run(request: &Request, fds: Vec<OwnedFd>, channels: &mut Channels) -> Reply {
    let invalid = || io::Error::from(io::ErrorKind::InvalidInput);
    let (program, arguments) = request.command.words.split_first().ok_or_else(invalid)?;
    let mut fds = fds.into_iter();
    let (stdin, stdout) = fds.next().zip(fds.next()).ok_or_else(invalid)?;
    let stdout = fs::File::from(stdout);
    let (stdout, output) = match request.group.is_none() && stdout.metadata()?.is_file() {
        true => (Stdio::piped(), Some(stdout)),
        false => (stdout.into(), None),
    };

    let mut command = Command::new(program);
    command.args(arguments).envs(request.command.env.iter().map(|(name, value)| (name, value)));
    command.stdin(stdin).stdout(stdout).stderr(fds.next().map_or_else(Stdio::piped, Stdio::from));
    command.process_group(request.group.unwrap_or(0));
    if let Some(dir) = &request.command.dir {
        command.current_dir(dir);
    }
    let (child, started) =
        spawn(&mut command).map_err(|error| Mishap::of_a_start(program, error))?;
    // Our ends of its pipes would keep the other side from seeing end-of-file.
    drop(command);
    supervise(child, started, &request.limits, output, channels)
        .map_err(|error| anyhow::anyhow!("cannot run {}: {error}", program.display()))
}

/// A file that the harness has just copied is busy for a moment, if it was starting a monitor then.
fn spawn(command: &mut Command) -> io::Result<(process::Child, Instant)> {
    let first_try = Instant::now();
    loop {
        let started = Instant::now();
        match command.spawn() {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && first_try.elapsed() < Duration::from_secs(1) =>
            {
                std::thread::sleep(Duration::from_millis(1))
            }
            child => return Ok((child?, started)),
        }
    }
}

fn set_soft_limit(resource: Resource, wanted: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    let current = [wanted, maximum].into_iter().flatten().min();
    let _ = setrlimit(resource, Rlimit { current, maximum });
}
