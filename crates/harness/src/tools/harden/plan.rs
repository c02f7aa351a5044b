//! Choosing the fewest new cases that meet the goals.

use super::Campaign;
use super::corpus::Entry;
use super::faulty::{Faulty, Kind};
use super::goals::{self, Goal, Urgency};
use crate::model::hardening::{self, Source};
use crate::model::{Sorting, names, units};
use crate::sys::files;

/// An entry of the corpus that is to be stored.
pub struct Planned {
    pub entry: usize,
    /// Those that it meets. It is named after the first.
    pub goals: Vec<Goal>,
}

impl Campaign<'_> {
    /// Once two solutions have disagreed, an answer that only one has given is not believed.
    pub(super) fn believes(&self, entry: &Entry) -> bool {
        !self.disputes.doubt_the_answers() || !entry.agreement.confirmed_by.is_empty()
    }

    /// Those that a new case could meet and no stored one does, the most urgent first.
    pub(super) fn open_goals(&self) -> Vec<Goal> {
        let mut goals = [self.goals.clone(), goals::of_answers(&self.corpus)].concat();
        goals.extend(self.faulty.iter().map(|faulty| goal_of_killing(&faulty)));
        goals.retain(|goal| !goal.met_by.iter().any(|&entry| self.corpus[entry].is_stored()));
        for goal in &mut goals {
            goal.met_by.retain(|&entry| self.believes(&self.corpus[entry]));
        }
        goals.retain(|goal| !goal.met_by.is_empty());
        goals.order_by_key(|goal| goal.urgency);
        goals
    }

    pub(super) fn plan(&self) -> Vec<Planned> {
        let open = self.open_goals();
        let sets = Vec::from_iter(open.iter().map(|goal| &goal.met_by));
        let chosen =
            hardening::cover(&sets, |entry| self.corpus[entry].bytes, self.request.most_cases);
        let with_goals = |entry: usize| {
            let mut goals =
                Vec::from_iter(open.iter().filter(|goal| goal.met_by.contains(&entry)).cloned());
            goals.order_by_key(|goal| {
                (goal.own != Some(entry), goal.source != Source::WrongSolution, goal.met_by.len())
            });
            Planned { entry, goals }
        };
        chosen.into_iter().map(with_goals).collect()
    }
}

impl Planned {
    /// The first goal, and what else the case kills.
    pub fn purpose(&self) -> String {
        let (first, others) = (&self.goals[0], &self.goals[1..]);
        let of = |source: Source| others.iter().filter(move |goal| goal.source == source);
        let mut parts = Vec::from_iter(
            [first].into_iter().chain(of(Source::WrongSolution)).map(|goal| goal.purpose.clone()),
        );
        match (of(Source::Mutant).count(), first.source) {
            (0, _) => {}
            (mutants, Source::Mutant) => parts.push(format!("and {mutants} more")),
            (mutants, _) => parts.push(format!("rejects {}", units::count(mutants, "mutant"))),
        }
        parts.join("; ")
    }
}

fn goal_of_killing(faulty: &Faulty) -> Goal {
    let (solution, killers) = (&faulty.solution, faulty.killed_by.clone());
    match &faulty.kind {
        Kind::WrongSolution { .. } => {
            let name = format!("wrong-{}", names::as_file_name(&files::stem(solution.as_ref())));
            let goal =
                Goal::new(Source::WrongSolution, name, format!("rejects {solution}"), killers);
            Goal { urgency: Urgency::WrongSolution, ..goal }
        }
        Kind::Mutant { line, diff: [_, after], .. } => {
            let purpose = format!("rejects `{after}` in {solution}");
            let goal = Goal::new(Source::Mutant, format!("mutant-line-{line}"), purpose, killers);
            Goal { urgency: Urgency::Mutant, ..goal }
        }
    }
}
