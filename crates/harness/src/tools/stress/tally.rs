//! Counting what a search has tried.

use std::collections::HashSet;

use crate::model::stress::SearchSummary;
use crate::tools::inputs::{InputFile, Recipe};
use judge_shape::Span;

/// A generator whose inputs come up so often, on average, probably ignores its seed.
const REPEATS_OF_A_DULL_GENERATOR: usize = 20;

#[derive(Default)]
pub struct Tally {
    pub summary: SearchSummary,
    inputs: HashSet<u128>,
    answers: HashSet<u128>,
}

impl Tally {
    pub fn add(&mut self, input: InputFile, recipe: Recipe, answer: Option<u128>) {
        self.inputs.insert(input.digest);
        self.answers.extend(answer);
        let summary = &mut self.summary;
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

    pub fn keeps_repeating(&self) -> bool {
        let (different, all) = (self.inputs.len(), self.summary.inputs);
        different == 1 && all > 2 || different * REPEATS_OF_A_DULL_GENERATOR < all
    }
}
