//! Waiting for a reply without going to sleep.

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
