//! What `harden` did, and the choice of the fewest cases that meet its goals.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use super::Verdict;

/// This and its parts are written to `--json` as they are: add to their fields, and never change one.
#[derive(Default, Serialize)]
pub struct Hardening {
    pub problem: String,
    /// The solution that gave the answers.
    pub trusted: String,
    pub seed: u64,
    #[serde(rename = "dry_run")]
    pub is_dry_run: bool,
    /// An interactive problem's cases have none.
    #[serde(skip)]
    pub has_answers: bool,
    pub cases: Vec<NewCase>,
    /// Cases that had an input and no answer.
    pub answered: Vec<String>,
    /// The purposes for which `--max-cases` left no room.
    pub left_out: Vec<String>,
    pub strength: Strength,
    /// The mutants that the cases do not reject.
    pub survivors: Vec<Survivor>,
    /// Why inputs were set aside, once for each kind.
    pub disputes: Vec<String>,
    /// For each solution, if there are subtasks.
    pub earnings: Vec<Earnings>,
    /// Where the cases go, if their names do not say.
    #[serde(skip)]
    pub folder: Option<String>,
}

#[derive(Serialize)]
pub struct Earnings {
    pub solution: String,
    pub subtasks: Vec<Earning>,
}

#[derive(Serialize)]
pub struct Earning {
    pub subtask: String,
    /// What the subtask is worth.
    pub points: f64,
    /// `AC` if it is earned in full, and otherwise that of a case which stands in the way.
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct NewCase {
    pub name: String,
    pub source: Source,
    pub purpose: String,
    pub bytes: u64,
    /// The other solutions that give its answer.
    pub vouched_by: Vec<String>,
    /// The one that it was made for.
    pub subtask: Option<String>,
    /// Whether it is one of the many small ones.
    #[serde(skip)]
    pub is_small: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Edge,
    Largest,
    Mutant,
    WrongSolution,
    Variety,
}

/// Counts of mutants.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Strength {
    pub tried: usize,
    /// Those that there was no time to build.
    pub untried: usize,
    pub known_to_differ: usize,
    pub rejected_before: usize,
    pub rejected_after: usize,
}

#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    /// Whether an input that was not kept tells it apart.
    #[serde(rename = "known_to_differ")]
    pub is_known_to_differ: bool,
}

/// Each goal is the set of inputs that meet it, the most urgent goal first. Returns at most `most`
/// inputs.
pub fn cover(goals: &[&BTreeSet<usize>], bytes: impl Fn(usize) -> u64, most: usize) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    let is_met = |goal: &BTreeSet<usize>, by: &[usize]| by.iter().any(|input| goal.contains(input));
    for goal in goals {
        let gain = |input: &&usize| {
            let newly_met =
                goals.iter().filter(|goal| goal.contains(input) && !is_met(goal, &chosen));
            (newly_met.count(), Reverse(bytes(**input)), Reverse(**input))
        };
        if !is_met(goal, &chosen) && chosen.len() < most {
            chosen.extend(goal.iter().max_by_key(gain));
        }
        // A later choice may do all that an earlier one did.
        let is_spare = |&at: &usize| {
            let others = [&chosen[..at], &chosen[at + 1..]].concat();
            goals.iter().all(|goal| !goal.contains(&chosen[at]) || is_met(goal, &others))
        };
        if let Some(spare) = (0..chosen.len()).find(is_spare) {
            chosen.remove(spare);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(goals: &[&[usize]], most: usize) -> Vec<usize> {
        let goals =
            Vec::from_iter(goals.iter().map(|goal| BTreeSet::from_iter(goal.iter().copied())));
        cover(&Vec::from_iter(&goals), |input| 10 - input as u64, most)
    }

    #[test]
    fn one_input_serves_many_goals_and_the_shorter_of_equals_wins() {
        assert_eq!(covered(&[&[1, 2], &[1, 3], &[], &[4, 5]], 9), [1, 5]);
    }

    #[test]
    fn the_urgent_goals_get_the_room_and_a_spare_input_goes() {
        assert_eq!(covered(&[&[1], &[2], &[3]], 2), [1, 2]);
        let goals: [&[usize]; 6] = [&[9, 1], &[9, 1], &[9, 2], &[9, 2], &[1], &[2]];
        assert_eq!(covered(&goals, 9), [1, 2]);
    }
}
