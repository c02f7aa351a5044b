//! Shrinking the input of a generator that records and replays its draws, as those on `kit` do.

mod cut;
mod record;
mod shrink;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::Write;

use anyhow::Result;
use shrink::{Oracle, Sample};

use super::smallest::Smallest;
use crate::sys::{Worker, files};
use crate::tools::inputs::{Generator, Made, Seed};

struct Replayer<'a, 's> {
    generator: &'a Generator,
    seed: Seed,
    worker: &'a mut Worker,
    smallest: &'a mut Smallest<'s>,
    last: Option<Made>,
}

/// Returns false if the generator does not tell its draws.
pub fn shrink(generator: &Generator, seed: Seed, smallest: &mut Smallest) -> Result<bool> {
    let worker = &mut *smallest.tester.judge.machine.worker()?;
    let mut replayer = Replayer { generator, seed, worker, smallest, last: None };
    match replayer.generate(None)? {
        Some(first) if replayer.last.as_ref().is_some_and(|input| replayer.smallest.is(input)) => {
            shrink::shrink(first, &mut replayer).map(|()| true)
        }
        _ => Ok(false),
    }
}

impl Replayer<'_, '_> {
    fn generate(&mut self, offsets: Option<&[u64]>) -> Result<Option<Sample>> {
        let (record, replay) = (self.worker.file("record"), self.worker.file("replay"));
        let _ = fs::remove_file(&record);
        let mut env = vec![("KIT_RECORD", &*record)];
        if let Some(offsets) = offsets {
            files::recreate(&replay)?.write_all(record::write(offsets).as_bytes())?;
            env.push(("KIT_REPLAY", &replay));
        }
        self.last = self.generator.run(self.worker, self.seed, &env)?.ok();
        let (Some(input), Ok(text)) = (&self.last, fs::read_to_string(&record)) else {
            return Ok(None);
        };
        Ok(Some(Sample { draws: record::parse(&text)?, input_bytes: input.bytes }))
    }
}

impl Oracle for Replayer<'_, '_> {
    fn replay(&mut self, offsets: &[u64]) -> Result<Option<Sample>> {
        self.smallest.check_time()?;
        self.generate(Some(offsets))
    }

    fn still_fails(&mut self) -> Result<bool> {
        let Some(input) = self.last.take() else { return Ok(false) };
        if self.smallest.is(&input) {
            return Ok(true);
        }
        let tried = self.smallest.trier().attempt(self.worker, &input)?;
        Ok(self.smallest.take(tried))
    }
}
