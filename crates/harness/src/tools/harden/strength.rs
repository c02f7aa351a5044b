//! How many of the faulty programs a set of cases kills.

use std::collections::BTreeSet;

use super::Campaign;
use super::faulty::Kind;
use super::solutions::how_to_expect;
use crate::model::hardening::{Strength, Survivor};
use crate::model::{Sorting, Verdict};
use crate::sys::shell;

impl Campaign<'_> {
    /// Counts the mutants that these entries kill, and lists the others.
    pub(super) fn strength_of(&self, cases: &BTreeSet<usize>) -> (Strength, Vec<Survivor>) {
        let mut strength = Strength { untried: self.faulty.unbuilt, ..Strength::default() };
        let mut survivors = Vec::new();
        for mutant in self.faulty.iter() {
            let Kind::Mutant { line, diff, .. } = &mutant.kind else { continue };
            if !mutant.is_killed() && (mutant.slow_on.is_some() || mutant.tried.is_empty()) {
                strength.untried += 1;
                continue;
            }
            strength.tried += 1;
            strength.known_to_differ += usize::from(mutant.is_killed());
            strength.rejected_before +=
                usize::from(mutant.killed_by.iter().any(|&entry| self.corpus[entry].is_stored()));
            if mutant.killed_by.is_disjoint(cases) {
                let (solution, [before, after]) = (mutant.solution.clone(), diff.clone());
                survivors.push(Survivor {
                    solution,
                    line: *line,
                    before,
                    after,
                    is_known_to_differ: mutant.is_killed(),
                });
            }
        }
        strength.rejected_after = strength.tried - survivors.len();
        survivors.order_by_key(|it| {
            (it.solution != self.request.trusted.name, it.solution.clone(), it.line)
        });
        (strength, survivors)
    }

    /// Of wrong solutions that passed, and of right ones that were too slow.
    pub(super) fn warn_of_unexpected_verdicts(&self) {
        let (events, problem) = (self.tester.events, self.tester.problem);
        // A subtask may be meant to let one pass.
        for wrong in self
            .faulty
            .iter()
            .filter(|_| self.part.subtask.is_none())
            .filter(|it| matches!(it.kind, Kind::WrongSolution { .. }) && !it.is_killed())
        {
            let (name, stress) =
                (&wrong.solution, shell::hint("stress", problem, &["-s", &wrong.solution]));
            events.warn(format!("no input was found on which {name} gets its expected verdict; {stress} searches longer"));
        }
        for slow in self.solutions.right.iter().filter(|it| it.was_too_slow() && !it.is_brute()) {
            let name = &slow.program.name;
            let remedy = how_to_expect(&slow.program, Verdict::TimeLimit);
            events.warn_once(&format!(
                "{name} is too slow for some of the new inputs; if that is meant, {remedy}"
            ));
        }
    }
}
