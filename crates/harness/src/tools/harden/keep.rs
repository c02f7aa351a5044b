//! Choosing the cases, storing them, and telling how much stronger the set is.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Campaign;
use super::goals::{self, Goal, Urgency};
use super::pool::{Entry, Standing};
use super::suspects::{Role, Suspect, Suspects};
use crate::formats::cases::{Refusal, Store};
use crate::model::hardening::{self, Hardening, NewCase, Source, Strength, Survivor};
use crate::model::{Event, Sorting, names, preview, units};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{files, guess_mark, shell, text};
use crate::tools::author::Author;
use crate::tools::inputs::shapes;

impl Campaign<'_> {
    /// Whether its answer may be stored. Once two solutions disagree, one alone is not believed.
    fn is_sound(&self, entry: &Entry) -> bool {
        !self.disputes.doubt_the_answers() || !entry.hearing.vouched_by.is_empty()
    }

    /// Those that a new case could meet and no stored one does, the most urgent first.
    fn open_goals(&self, suspects: &Suspects) -> Vec<Goal> {
        let mut goals = [self.goals.clone(), goals::of_answers(&self.pool)].concat();
        goals.extend(suspects.iter().map(|suspect| goal_of(&suspect)));
        goals.retain(|goal| !goal.met_by.iter().any(|&entry| self.pool[entry].is_stored()));
        goals
            .iter_mut()
            .for_each(|goal| goal.met_by.retain(|&entry| self.is_sound(&self.pool[entry])));
        goals.retain(|goal| !goal.met_by.is_empty());
        goals.order_by_key(|goal| goal.urgency);
        goals
    }

    /// The entries to store, each with what it is for.
    pub(super) fn plan(&self, suspects: &Suspects) -> Vec<(usize, Vec<Goal>)> {
        let goals = self.open_goals(suspects);
        let sets = Vec::from_iter(goals.iter().map(|goal| &goal.met_by));
        let chosen =
            hardening::cover(&sets, |entry| self.pool[entry].bytes, self.request.most_cases);
        let with_goals = |entry: usize| {
            let mut own =
                Vec::from_iter(goals.iter().filter(|goal| goal.met_by.contains(&entry)).cloned());
            own.order_by_key(|goal| {
                (goal.own != Some(entry), goal.source != Source::WrongSolution, goal.met_by.len())
            });
            (entry, own)
        };
        chosen.into_iter().map(with_goals).collect()
    }

    /// Confirms the answers that would be stored. Returns why one cannot be trusted; then none can.
    pub(super) fn confirm(
        &mut self,
        author: &Author,
        suspects: &Suspects,
    ) -> Result<Option<String>> {
        let mut new = self.pool.such_that(|entry| entry.standing == Standing::Unanswered);
        new.extend(self.plan(suspects).into_iter().map(|(entry, _)| entry));
        new.order_by_key(|&entry| self.pool[entry].bytes);
        for entry in new {
            self.progress(format!("confirming the answers of {}", author.name));
            let case = &self.pool[entry].case;
            match case.answer.as_ref().map_or(Ok(None), |_| author.doubt(case)) {
                Ok(None) => self.pool.entries[entry].is_confirmed = true,
                Ok(Some(doubt)) => {
                    let input = preview::section("input", &text::preview(&case.input, 12)?.lines);
                    return Ok(Some(preview::captioned(doubt, &input)));
                }
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    pub(super) fn keep(&self, suspects: &Suspects) -> Result<()> {
        let (problem, request, events) = (self.tester.problem, self.request, self.tester.events);
        let mut report = Hardening {
            problem: problem.name.clone(),
            trusted: request.trusted.name.clone(),
            seed: request.seed,
            is_dry_run: request.is_dry_run,
            has_answers: !problem.rules.task.is_interactive(),
            disputes: self.describe_disputes(),
            ..Hardening::default()
        };
        let mut kept = BTreeSet::from_iter(self.pool.such_that(Entry::is_stored));
        let stored = self.store(suspects, &mut report, &mut kept);
        let unmet =
            self.open_goals(suspects).into_iter().filter(|goal| goal.met_by.is_disjoint(&kept));
        report.left_out = unmet.map(|goal| goal.name).collect();
        self.measure(suspects, &kept, &mut report);
        for member in
            self.panel.members.iter().filter(|member| member.was_too_slow() && !member.is_brute)
        {
            events.warn(format!("{} is too slow for some of the new inputs; if that is meant, give it `expect = \"TLE\"` in problem.toml", member.program.name));
        }
        events.emit(Event::Hardened(report));
        stored
    }

    fn store(
        &self,
        suspects: &Suspects,
        report: &mut Hardening,
        kept: &mut BTreeSet<usize>,
    ) -> Result<()> {
        let problem = self.tester.problem;
        // Ctrl-C may have ended the search, and what it found is still to be stored.
        let mut store = (!self.request.is_dry_run)
            .then(|| Store::open(problem, &Cancel::default()))
            .transpose()?;
        for Entry { case, .. } in self.pool.entries.iter().filter(|entry| {
            entry.standing == Standing::Unanswered && entry.is_confirmed && self.is_sound(entry)
        }) {
            match store
                .as_mut()
                .zip(case.answer.as_ref())
                .map(|(store, answer)| store.answer(&case.name, answer))
            {
                Some(Err(error)) => {
                    self.tester.events.warn(format!("{} gets no answer: {error:#}", case.name))
                }
                _ => report.answered.push(case.name.clone()),
            }
        }
        let (mut plan, is_guessed) = (self.plan(suspects), shapes::is_unsure(problem));
        plan.retain(|(entry, _)| self.pool[*entry].is_confirmed);
        plan.order_by_key(|(entry, goals)| (goals[0].source as u8, goals[0].name.clone(), *entry));
        for (index, goals) in plan {
            let (entry, goal) = (&self.pool[index], &goals[0]);
            let is_taken = |name: &str| {
                problem.cases.iter().any(|case| case.name == name)
                    || report.cases.iter().any(|case| case.name == name)
            };
            let mut name = names::first_free(&goal.name, is_taken);
            if let Some(store) = &mut store {
                name = store.free_name(&goal.name);
                guess_mark::set(&entry.case.input, is_guessed)?;
                match store.add(&name, &entry.case.input, entry.case.answer.as_deref(), false) {
                    Err(error) if matches!(error.downcast_ref(), Some(Refusal::SameInput(_))) => {
                        continue;
                    }
                    added => drop(added?),
                }
            }
            let vouched_by = entry
                .hearing
                .vouched_by
                .iter()
                .map(|&member| self.panel.members[member].program.name.clone());
            report.cases.push(NewCase {
                name,
                source: goal.source,
                purpose: purpose(&goals),
                bytes: entry.bytes,
                vouched_by: vouched_by.collect(),
            });
            kept.insert(index);
        }
        Ok(())
    }

    fn measure(&self, suspects: &Suspects, kept: &BTreeSet<usize>, report: &mut Hardening) {
        let mut strength = Strength { untried: suspects.unbuilt, ..Strength::default() };
        for suspect in suspects.iter() {
            let (differs, is_rejected) =
                (!suspect.rejected_by.is_empty(), !suspect.rejected_by.is_disjoint(kept));
            let solution = suspect.solution.clone();
            match &suspect.role {
                Role::Wrong(_) if differs => {}
                Role::Wrong(_) => {
                    let stress = shell::hint("stress", self.tester.problem, &["-s", &solution]);
                    self.tester.events.warn(format!(
"no input was found on which {solution} gets its expected verdict; {stress} searches longer"
))
                }
                Role::Mutant { .. }
                    if !differs && (suspect.slow_on.is_some() || suspect.tried.is_empty()) =>
                {
                    strength.untried += 1
                }
                Role::Mutant { line, diff, .. } => {
                    strength.tried += 1;
                    strength.known_to_differ += usize::from(differs);
                    strength.rejected_before += usize::from(
                        suspect.rejected_by.iter().any(|&entry| self.pool[entry].is_stored()),
                    );
                    strength.rejected_after += usize::from(is_rejected);
                    let [before, after] = diff.clone();
                    report.survivors.extend((!is_rejected).then_some(Survivor {
                        solution,
                        line: *line,
                        before,
                        after,
                        is_known_to_differ: differs,
                    }));
                }
            }
        }
        report.strength = strength;
        report.survivors.order_by_key(|survivor| {
            (survivor.solution != report.trusted, survivor.solution.clone(), survivor.line)
        });
    }
}

fn goal_of(suspect: &Suspect) -> Goal {
    let (solution, rejected_by) = (&suspect.solution, suspect.rejected_by.clone());
    match &suspect.role {
        Role::Wrong(_) => {
            let name = format!("wrong-{}", names::as_file_name(&files::stem(solution.as_ref())));
            Goal {
                urgency: Urgency::WrongSolution,
                ..Goal::new(Source::WrongSolution, name, format!("rejects {solution}"), rejected_by)
            }
        }
        Role::Mutant { line, diff: [_, after], .. } => {
            let purpose = format!("rejects `{after}` in {solution}");
            Goal {
                urgency: Urgency::Mutant,
                ..Goal::new(Source::Mutant, format!("mutant-line-{line}"), purpose, rejected_by)
            }
        }
    }
}

/// The first goal, and what else the case rejects.
fn purpose(goals: &[Goal]) -> String {
    let wrong = goals[1..]
        .iter()
        .filter(|goal| goal.source == Source::WrongSolution)
        .map(|goal| goal.purpose.clone());
    let mutants = goals[1..].iter().filter(|goal| goal.source == Source::Mutant).count();
    let mutants = (mutants > 0).then(|| match goals[0].source {
        Source::Mutant => format!("and {mutants} more"),
        _ => format!("rejects {}", units::count(mutants, "mutant")),
    });
    Vec::from_iter([goals[0].purpose.clone()].into_iter().chain(wrong).chain(mutants)).join("; ")
}
