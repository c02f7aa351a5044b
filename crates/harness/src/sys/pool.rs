//! Doing numbered tasks on several workers, and taking their results in order.

use std::any::Any;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

use super::machine::Machine;
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::worker::Worker;

impl Machine {
    /// Runs tasks `0..count` side by side, until `take` breaks or the first error in order.
    ///
    /// Since results arrive in order, what is taken does not depend on the number of jobs. On
    /// Ctrl-C, tasks that had finished are still taken.
    pub fn in_order<T: Send + 'static>(
        &self,
        count: usize,
        task: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
        take: impl FnMut(usize, T) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.in_order_until(&self.cancel, count, task, take)
    }

    /// `end` stops the tasks as Ctrl-C does, and is no error.
    pub fn in_order_until<T: Send + 'static>(
        &self,
        end: &Cancel,
        count: usize,
        task: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
        mut take: impl FnMut(usize, T) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // With the type hidden, the threads and the channel are compiled once for all callers.
        run(
            self,
            end.child(),
            count,
            &|worker, index| Ok(Box::new(task(worker, index)?)),
            &mut |index, result| take(index, *result.downcast().expect("every task returns a `T`")),
        )
    }
}

type Erased = Box<dyn Any + Send>;

fn run(
    machine: &Machine,
    stop: Cancel,
    count: usize,
    task: &(dyn Fn(&mut Worker, usize) -> Result<Erased> + Sync),
    take: &mut dyn FnMut(usize, Erased) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let workers =
        (0..machine.jobs.min(count)).map(|_| machine.worker()).collect::<Result<Vec<_>>>()?;
    thread::scope(|scope| {
        let _stop_when_done = StopOnDrop(&stop);
        let (sender, results) = mpsc::channel();
        for mut worker in workers {
            let (sender, next) = (sender.clone(), &next);
            worker.cancel = stop.clone();
            scope.spawn(move || {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < count
                    && !worker.cancel.is_cancelled()
                {
                    let _ = sender.send((index, task(&mut worker, index)));
                }
            });
        }
        drop(sender);

        let (mut early, mut due) = (HashMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                if !result.as_ref().is_err_and(|error| error.is::<Cancelled>())
                    && take(due - 1, result?)?.is_break()
                {
                    return Ok(());
                }
            }
        }
        Ok(machine.cancel.check()?)
    })
}

struct StopOnDrop<'a>(&'a Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
