//! What a search has tried, so that one which found nothing is not taken for a proof.

use std::collections::HashSet;

use judge_shape::Span;

use super::tester::Tester;
use crate::model::{Events, units};
use crate::tools::inputs::{Inputs, Made, Seed, shapes};

#[derive(Default)]
pub struct Coverage {
    pub tried: usize,
    pub largest_size: u64,
    /// Inputs that were set aside.
    pub rejected: usize,
    pub broke_the_reference: usize,
    pub disputed: usize,
    /// Why the last of them was.
    pub last_objection: String,
    inputs: HashSet<u128>,
    answers: HashSet<u128>,
    bytes: Option<Span>,
    sizes: Vec<(String, Span)>,
}

impl Coverage {
    pub fn add(&mut self, input: Made, seed: Seed, answer: Option<u128>) {
        self.tried += 1;
        self.largest_size = self.largest_size.max(seed.size);
        self.inputs.insert(input.digest);
        self.answers.extend(answer);
        self.bytes = Some(self.bytes.unwrap_or(Span::EMPTY).hull(Span::of(input.bytes.into())));
        for (name, extent) in input.sizes {
            match self.sizes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, known)) => *known = known.hull(extent),
                None => self.sizes.push((name, extent)),
            }
        }
    }

    pub fn tell_what_was_set_aside(&self, events: &Events) {
        let kinds = [
            (self.disputed, "on which the references disagree"),
            (
                self.broke_the_reference,
                "on which the reference failed, as it may on an invalid one",
            ),
            (self.rejected, "that the validator rejects"),
        ];
        for (count, why) in kinds.into_iter().filter(|(count, _)| *count > 0) {
            events.note(format!("set aside {} {why}", units::count(count, "input")));
        }
    }

    /// For a search that found nothing.
    pub fn tell(&self, tester: &Tester, inputs: &Inputs) {
        let (events, has_compared) = (tester.events, tester.compares());
        let tried = units::count(self.tried, "input");
        let outcome = if has_compared { "no difference" } else { "no crash and no exceeded limit" };
        events.note(format!(
            "{outcome} in {tried}{}",
            if inputs.is_guess() {
                ", from a guess".into()
            } else {
                format!(", of sizes up to {}", self.largest_size)
            }
        ));
        let extent = |(name, Span { low, high }): &(String, Span)| {
            if low == high {
                format!("{name} = {low}")
            } else {
                format!("{name} from {low} to {high}")
            }
        };
        let bytes = self.bytes.map(|Span { low, high }| {
            format!("{} to {}", units::size(low as u64), units::size(high as u64))
        });
        let answers = (!self.answers.is_empty())
            .then(|| units::count(self.answers.len(), "different answer"));
        let parts = self
            .sizes
            .iter()
            .take(6)
            .map(extent)
            .chain(bytes)
            .chain([units::count(self.inputs.len(), "different input")])
            .chain(answers);
        events.note(format!("covered: {}", Vec::from_iter(parts).join(", ")));
        if !has_compared {
            events.note("compared nothing, so a wrong answer would have passed; name a reference with --against");
        } else if self.answers.len() == 1 && self.inputs.len() > 10 {
            events.note("every input had the same answer, so this shows little");
        }
        if inputs.is_guess() {
            events.note(format!("to look further, give more --time, or save the guess with {} and put in the statement's limits", shapes::saving_command(tester.problem)));
        }
        let is_dull =
            self.inputs.len() == 1 && self.tried > 2 || self.inputs.len() * 20 < self.tried;
        if is_dull && matches!(inputs, Inputs::Program(_)) {
            let variety = units::count(self.inputs.len(), "different one");
            events.warn(format!("the generator keeps printing the same input ({variety} in {}); seed it with its first argument, or pass {{seed}} in --gen", self.tried));
        }
    }
}
