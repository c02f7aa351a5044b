//! Writing a guess as a tree, with the ranges and the rules of one stage.

use judge_common::text::count;

use super::Guess;
use super::ranges::{Reach, Seen, range_claim};
use super::rules::{Strength, positions_in};
use crate::tree::print::on_one_line;
use crate::tree::{Claim, Formula, Origin, Tree};

impl Guess {
    /// The layout, the ranges that the samples reach, and every rule that they all keep.
    pub fn tree(&self) -> Tree {
        let misses = self.sketch.misses;
        let misfit =
            (misses > 0).then(|| format!("this layout does not fit {misses} of the cases."));
        let rival = self.rival.iter().map(|own| format!("it could also be {}", on_one_line(own)));
        let unsure = misfit.into_iter().chain(rival).collect();
        Tree { unsure, ..self.tree_with(Reach::Samples, &self.rules(Strength::Slight)) }
    }

    /// The text of a file for the user to correct.
    pub fn printed(&self) -> String {
        let cases = count(self.inputs, "case");
        format!(
            "# A guess from {cases}. Check it against the statement; `shape --help` has the language.\n{}",
            self.tree()
        )
    }

    pub(super) fn tree_with(&self, reach: Reach, rules: &[&Claim]) -> Tree {
        let mut tree = Tree { layout: self.sketch.layout.clone(), ..Tree::default() };
        tree.add(self.ranges(reach, rules), Origin::SampleRange);
        tree.add(self.sketch.spellings(reach), Origin::SampleRange);
        tree.add(rules.iter().copied().cloned(), Origin::SampleRule);
        tree
    }

    /// The strictest form of each rule that is at least this strong.
    pub(super) fn rules(&self, weakest: Strength) -> Vec<&Claim> {
        self.ladders
            .iter()
            .filter_map(|ladder| ladder.iter().find(|(_, strength)| *strength >= weakest))
            .map(|(rule, _)| rule)
            .collect()
    }

    /// Neighbours with the same range share a constraint.
    fn ranges(&self, reach: Reach, rules: &[&Claim]) -> Vec<Claim> {
        let is_bounded = |seen: &Seen| {
            seen.is_position
                && !(seen.is_code() && reach == Reach::Samples)
                && rules.iter().any(|rule| positions_in(rule).contains(&seen.term))
        };
        let are_alike = |a: &&Seen, b: &&Seen| {
            (a.range(reach), a.decimals) == (b.range(reach), b.decimals)
                && !matches!(b.term, Formula::Repetitions(_))
        };
        let claim = |alike: &[&Seen]| {
            let terms = alike.iter().map(|seen| seen.term.clone()).collect();
            range_claim(terms, alike[0].range(reach), alike[0].decimals)
        };
        let ranged = Vec::from_iter(self.seen.iter().filter(|seen| !is_bounded(seen)));
        ranged.chunk_by(are_alike).map(claim).collect()
    }
}
