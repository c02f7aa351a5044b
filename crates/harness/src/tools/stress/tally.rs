//! Counting what a search has tried.

use std::collections::HashSet;

use super::guide::Made;
use super::tester::Passed;
use crate::model::stress::SearchSummary;
use crate::programs::Executable;
use judge_shape::Span;

/// A generator whose inputs come up so often, on average, probably ignores its seed.
const REPEATS_OF_A_DULL_GENERATOR: usize = 20;

#[derive(Default)]
pub struct Tally {
    pub summary: SearchSummary,
    inputs: HashSet<u128>,
    answers: HashSet<u128>,
    /// For each of the solution's probes, the most that a run has counted.
    counts: Vec<u64>,
    has_uncounted_runs: bool,
}

impl Tally {
    /// `passed` is `None` for a failure.
    pub fn add(&mut self, Made { file: input, recipe, .. }: Made, passed: Option<&Passed>) {
        let summary = &mut self.summary;
        if let Some(Passed { counts: [counts, _], .. }) = passed {
            self.has_uncounted_runs |= counts.is_empty();
            self.counts.resize(self.counts.len().max(counts.len()), 0);
            self.counts
                .iter_mut()
                .zip(counts)
                .for_each(|(most, count)| *most = (*most).max(*count));
        }
        if passed.is_some_and(|passed| passed.is_alone) {
            summary.uncompared += 1;
            return;
        }
        let answer = passed.and_then(|passed| passed.answer);
        for (seen, digest) in [(&mut self.inputs, Some(input.digest)), (&mut self.answers, answer)]
        {
            seen.extend(digest.filter(|_| seen.len() < SearchSummary::MOST_TOLD_APART));
        }
        summary.inputs += 1;
        (summary.different_inputs, summary.different_answers) =
            (self.inputs.len(), self.answers.len());
        summary.largest_size = summary.largest_size.max(recipe.size);
        let (least, most) = summary.bytes.unwrap_or((input.bytes, input.bytes));
        summary.bytes = Some((least.min(input.bytes), most.max(input.bytes)));
        for (name, Span { low, high }) in input.sizes {
            match summary.counts.iter_mut().find(|(known, _)| *known == name) {
                Some((_, (least, most))) => (*least, *most) = (low.min(*least), high.max(*most)),
                None => summary.counts.push((name, (low, high))),
            }
        }
    }

    /// Empty unless every run of the solution was counted.
    pub fn unreached(&self, solution: &Executable) -> Vec<usize> {
        let warm = solution.warm().filter(|_| !self.has_uncounted_runs);
        warm.into_iter().flat_map(|warm| warm.probes.unreached(&self.counts)).collect()
    }

    pub fn keeps_repeating(&self) -> bool {
        let (different, all) = (self.inputs.len(), self.summary.inputs);
        different == 1 && all > 2
            || different * REPEATS_OF_A_DULL_GENERATOR < all.min(SearchSummary::MOST_TOLD_APART)
    }
}
