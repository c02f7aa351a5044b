//! Shrinking an input by editing the draws that its generator made. It knows nothing of the
//! problem, of files or of time: the oracle does, and ends the work early with an error.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::Result;

use super::record::Draw;

/// The edits that try every draw wait until there are no more than this many.
const FEW_DRAWS: usize = 400;

/// What a generator made of some offsets.
pub struct Sample {
    pub draws: Vec<Draw>,
    pub input_bytes: u64,
}

pub trait Oracle {
    /// `None` if the generator fails on these.
    fn replay(&mut self, offsets: &[u64]) -> Result<Option<Sample>>;
    /// Whether the input last replayed is valid and fails in the same way. It is then the best.
    fn still_fails(&mut self) -> Result<bool>;
}

pub struct Shrinker<'a> {
    pub(super) oracle: &'a mut dyn Oracle,
    pub(super) best: Sample,
    tried: HashSet<u64>,
    successes: usize,
}

/// Repeats each edit until none helps, going back to the cheap ones after any success.
pub fn shrink(first: Sample, oracle: &mut dyn Oracle) -> Result<()> {
    let mut shrinker = Shrinker { oracle, best: first, tried: HashSet::new(), successes: 0 };
    let passes: [fn(&mut Shrinker) -> Result<()>; 6] = [
        |shrinker| shrinker.cut_sizes(false),
        |shrinker| shrinker.zero_blocks(),
        |shrinker| shrinker.lower_each(),
        |shrinker| shrinker.cut_sizes(true),
        |shrinker| shrinker.delete_runs(),
        |shrinker| shrinker.lower_pairs(),
    ];
    let mut next = 0;
    while let Some(pass) = passes.get(next) {
        let before = shrinker.successes;
        pass(&mut shrinker)?;
        next = if shrinker.successes > before { 0 } else { next + 1 };
    }
    Ok(())
}

impl Sample {
    pub fn offsets(&self) -> Vec<u64> {
        self.draws.iter().map(|draw| draw.offset).collect()
    }

    fn is_simpler_than(&self, other: &Sample) -> bool {
        (self.input_bytes, self.draws.len(), self.offsets())
            < (other.input_bytes, other.draws.len(), other.offsets())
    }
}

impl Shrinker<'_> {
    /// Tries an edited copy of the best offsets, and keeps it if it is simpler and still fails.
    pub(super) fn attempt(&mut self, edit: impl FnOnce(&mut Vec<u64>)) -> Result<bool> {
        let mut offsets = self.best.offsets();
        edit(&mut offsets);
        if !self.tried.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&offsets)) {
            return Ok(false);
        }
        let Some(sample) =
            self.oracle.replay(&offsets)?.filter(|sample| sample.is_simpler_than(&self.best))
        else {
            return Ok(false);
        };
        let fails = self.oracle.still_fails()?;
        if fails {
            self.best = sample;
            self.successes += 1;
        }
        Ok(fails)
    }

    pub(super) fn offset(&self, index: usize) -> u64 {
        self.best.draws.get(index).map_or(0, |draw| draw.offset)
    }

    /// The draws that may be sizes: the first few from each range that is more than yes or no.
    pub(super) fn likely_sizes(&self) -> Vec<usize> {
        let mut seen = HashMap::new();
        let is_early = |(_, draw): &(usize, &Draw)| {
            draw.offset > 0
                && draw.span > 1
                && *seen.entry(draw.range()).and_modify(|count| *count += 1).or_insert(1) <= 8
        };
        self.best
            .draws
            .iter()
            .enumerate()
            .filter(is_early)
            .map(|(index, _)| index)
            .take(32)
            .collect()
    }

    fn zero_blocks(&mut self) -> Result<()> {
        // Among many draws, stop at a size where cutting rows and columns is the better bet.
        let smallest = (self.best.draws.len() / 64).max(2);
        let mut size = self.best.draws.len() / 2;
        while size >= smallest {
            for start in (0..self.best.draws.len()).step_by(size) {
                if (start..start + size).any(|index| self.offset(index) > 0) {
                    self.attempt(|offsets| {
                        offsets.iter_mut().skip(start).take(size).for_each(|offset| *offset = 0)
                    })?;
                }
            }
            size /= 2;
        }
        Ok(())
    }

    fn lower_each(&mut self) -> Result<()> {
        let count = self.best.draws.len();
        for index in if count <= 4 * FEW_DRAWS { (0..count).collect() } else { self.likely_sizes() }
        {
            // Small values go one by one, since a bug may need a residue that halving steps over.
            for small in 0..16 {
                if small >= self.offset(index) || self.attempt(|offsets| offsets[index] = small)? {
                    break;
                }
            }
            let mut passing = 15;
            while passing + 1 < self.offset(index) {
                let middle = passing.midpoint(self.offset(index));
                if !self.attempt(|offsets| offsets[index] = middle)? {
                    passing = middle;
                }
            }
        }
        Ok(())
    }

    /// Deletes a few neighbouring draws, alone or while lowering a size before them.
    fn delete_runs(&mut self) -> Result<()> {
        if self.best.draws.len() > FEW_DRAWS / 4 {
            return Ok(());
        }
        for length in [4, 3, 2, 1] {
            for start in (0..self.best.draws.len()).rev() {
                let sizes =
                    self.likely_sizes().into_iter().rev().filter(|&size| size < start).take(2);
                for size in sizes.map(Some).chain([None]) {
                    let edit = |offsets: &mut Vec<u64>| {
                        offsets.drain(start.min(offsets.len())..offsets.len().min(start + length));
                        size.into_iter().for_each(|size| offsets[size] -= 1);
                    };
                    if self.attempt(edit)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// For two values that must stay equal, or keep their sum.
    fn lower_pairs(&mut self) -> Result<()> {
        let indices: Vec<usize> = self.likely_sizes().into_iter().take(12).collect();
        for (position, &first) in indices.iter().enumerate() {
            for &second in &indices[position + 1..] {
                let shared = self.offset(first).min(self.offset(second));
                for amount in
                    [shared, shared / 2, shared.min(1)].into_iter().filter(|&amount| amount > 0)
                {
                    if self.attempt(|offsets| {
                        [first, second].into_iter().for_each(|index| offsets[index] -= amount)
                    })? || self.attempt(|offsets| {
                        (offsets[first], offsets[second]) =
                            (offsets[first] - amount, offsets[second].saturating_add(amount))
                    })? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
