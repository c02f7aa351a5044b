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

use super::shrinker::Shrinker;
use crate::sys::{Worker, files};
use crate::tools::inputs::{Generator, InputFile, Recipe};

struct Replayer<'a, 's> {
    generator: &'a Generator,
    recipe: Recipe,
    worker: &'a mut Worker,
    shrinker: &'a mut Shrinker<'s>,
    last: Option<InputFile>,
}

/// Returns false if the generator does not tell its draws.
pub fn shrink(generator: &Generator, recipe: Recipe, shrinker: &mut Shrinker) -> Result<bool> {
    let worker = &mut *shrinker.tester.judge.machine.worker()?;
    let mut replayer = Replayer { generator, recipe, worker, shrinker, last: None };
    match replayer.generate(None)? {
        Some(first)
            if replayer.last.as_ref().is_some_and(|input| replayer.shrinker.smallest_is(input)) =>
        {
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
        self.last = self.generator.try_run(self.worker, self.recipe, &env)?;
        let (Some(input), Ok(text)) = (&self.last, fs::read_to_string(&record)) else {
            return Ok(None);
        };
        Ok(Some(Sample { draws: record::parse(&text)?, input_bytes: input.bytes }))
    }
}

impl Oracle for Replayer<'_, '_> {
    fn replay(&mut self, offsets: &[u64]) -> Result<Option<Sample>> {
        self.shrinker.check_time()?;
        self.generate(Some(offsets))
    }

    fn still_fails(&mut self) -> Result<bool> {
        let Some(input) = self.last.take() else { return Ok(false) };
        if self.shrinker.smallest_is(&input) {
            return Ok(true);
        }
        let tried = self.shrinker.filter.test(self.shrinker.tester, self.worker, &input)?;
        Ok(self.shrinker.consider(tried))
    }
}
