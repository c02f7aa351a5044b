//! Waiting for a reply.

use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Watches an empty pipe or socket for a moment, before a read goes to sleep on it. Waking a core
/// that has gone idle is a large part of a short run, and most of a quick exchange.
pub fn linger_on(stream: &impl std::os::fd::AsFd, moment: Duration) {
    let deadline = Instant::now() + moment;
    // Asking for the number of bytes would take the lock that the writer needs. This does not.
    let mut watched = [PollFd::new(stream, PollFlags::IN)];
    while poll(&mut watched, Some(&Timespec::default())) == Ok(0) && Instant::now() < deadline {
        thread::yield_now();
    }
}

/// Whether a read would not block, as it would not at the end either.
pub fn has_bytes_within(pipe: &std::io::PipeReader, time: Duration) -> bool {
    let timeout = Timespec::try_from(time).unwrap_or_default();
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&timeout)).is_ok_and(|ready| ready > 0)
}
