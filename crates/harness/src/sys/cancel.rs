//! Stopping work early: on Ctrl-C, on a closed pipe, or because its result is no longer wanted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::Result;

/// The longest that a blocked thread goes without looking at its token.
pub const PATIENCE: Duration = Duration::from_millis(25);

/// Cancelled once it, or any token that it descends from, is.
#[derive(Clone, Default)]
pub struct Cancel {
    pub(super) own: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub fn child(&self) -> Cancel {
        Cancel { own: Arc::default(), parent: Some(Box::new(self.clone())), deadline: None }
    }

    /// A child that cancels itself.
    pub fn until(&self, deadline: Instant) -> Cancel {
        Cancel { deadline: Some(deadline), ..self.child() }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.own.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
            || self.parent.as_deref().is_some_and(Cancel::is_cancelled)
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    pub fn receive<T>(&self, receiver: &mpsc::Receiver<T>) -> Result<T> {
        loop {
            self.check()?;
            match receiver.recv_timeout(PATIENCE) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                received => return Ok(received?),
            }
        }
    }

    /// Waits for a call that cannot be interrupted, such as a read from the terminal.
    pub fn wait_for<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        let thread = thread::spawn(move || {
            let result = call();
            let _ = sender.send(());
            result
        });
        self.receive(&receiver)?;
        Ok(thread.join().expect("it has said that it is done"))
    }
}

/// The error with which cancelled work ends.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}
