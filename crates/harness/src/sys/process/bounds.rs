//! What a running program is held to, on any system.

use std::io::{self, Write};
use std::time::Duration;

use crate::model::{Limit, Limits, Run, Usage};

/// How often a runaway is looked for. An exit is noticed at once.
pub const SAMPLE_EVERY: Duration = Duration::from_millis(10);
const KEPT_HEAD: usize = Run::MOST_STDERR / 2;
const KEPT_TAIL: usize = Run::MOST_STDERR / 2;

pub fn exceeded(limits: &Limits, usage: Usage, output: u64) -> Option<Limit> {
    let passed = [
        (Limit::Memory, usage.memory > limits.memory),
        (Limit::Output, output > limits.output),
        (Limit::Cpu, usage.cpu > limits.cpu),
        (Limit::Wall, usage.wall > limits.wall),
    ];
    passed.into_iter().find_map(|(limit, passed)| passed.then_some(limit))
}

/// Both ends of what is written to it.
#[derive(Default)]
pub struct HeadAndTail {
    kept: Vec<u8>,
    is_cut: bool,
}

impl HeadAndTail {
    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.is_cut {
            self.kept.splice(KEPT_HEAD..KEPT_HEAD, "\n…\n".bytes());
        }
        self.kept
    }
}

impl Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.kept.extend_from_slice(bytes);
        if self.kept.len() > KEPT_HEAD + KEPT_TAIL {
            self.kept.drain(KEPT_HEAD..self.kept.len() - KEPT_TAIL);
            self.is_cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
