//! Confirming the new answers, and storing the planned cases.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;

use super::Campaign;
use super::corpus::{Entry, State};
use super::goals::Urgency;
use super::plan::Planned;
use crate::formats::cases::{Refusal, Store};
use crate::model::hardening::{Hardening, NewCase};
use crate::model::{Event, Sorting, names, preview};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{Worker, guess_mark, text};
use crate::tools::author::Author;

impl Campaign<'_> {
    /// Returns why an answer that would be stored cannot be trusted. Then none can.
    pub(super) fn confirm_answers(&mut self, author: &Author) -> Result<Option<String>> {
        let mut new = self.corpus.such_that(|entry| entry.state == State::Unanswered);
        new.extend(self.plan().into_iter().map(|planned| planned.entry));
        new.order_by_key(|&entry| self.corpus[entry].bytes);
        let (corpus, mut confirmed, mut first_doubt) = (&self.corpus, Vec::new(), None);
        let task = |_: &mut Worker, index: usize| {
            let case = &corpus[new[index]].case;
            case.answer.as_ref().map_or(Ok(None), |_| author.doubt(case))
        };
        // Ctrl-C may have ended the search, and the author has a grace of its own for that.
        let ended = self.tester.judge.machine.in_order_until(
            &Cancel::default(),
            new.len(),
            task,
            |index, doubt| {
                self.progress(format!("confirming the answers of {}", author.name));
                let Some(doubt) = doubt else {
                    confirmed.push(new[index]);
                    return Ok(Continue(()));
                };
                let input = text::preview(&corpus[new[index]].case.input, 12)?.lines;
                first_doubt = Some(preview::captioned(doubt, &preview::section("input", &input)));
                Ok(Break(()))
            },
        );
        confirmed.into_iter().for_each(|entry| self.corpus.entries[entry].is_confirmed = true);
        match ended {
            Err(error) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(first_doubt),
        }
    }

    /// What was stored is reported even if the rest could not be.
    pub(super) fn store_and_report(&self) -> Result<()> {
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
        let mut cases = BTreeSet::from_iter(self.corpus.such_that(Entry::is_stored));
        let stored = self.store(&mut report, &mut cases);
        let unmet = self.open_goals().into_iter().filter(|goal| goal.met_by.is_disjoint(&cases));
        let unmet = unmet.filter(|goal| goal.urgency != Urgency::Spare);
        report.left_out = unmet.map(|goal| goal.name).collect();
        (report.strength, report.survivors) = self.strength_of(&cases);
        self.warn_of_unexpected_verdicts();
        events.emit(Event::Hardened(report));
        stored
    }

    /// Adds to `cases` each entry that it stores.
    fn store(&self, report: &mut Hardening, cases: &mut BTreeSet<usize>) -> Result<()> {
        // Ctrl-C may have ended the search, and what it found is still to be stored.
        let open = || Store::open(self.tester.problem, &Cancel::default());
        let mut store = (!self.request.is_dry_run).then(open).transpose()?;
        report.answered = self.store_missing_answers(store.as_mut());
        let mut plan = self.plan();
        plan.retain(|planned| self.corpus[planned.entry].is_confirmed);
        plan.order_by_key(|Planned { entry, goals }| {
            (goals[0].source as u8, goals[0].name.clone(), *entry)
        });
        for planned in plan {
            let (entry, goal) = (&self.corpus[planned.entry], &planned.goals[0]);
            let name = match &mut store {
                Some(store) => self.store_case(store, &goal.name, entry)?,
                None => Some(self.free_name(&goal.name, report)),
            };
            let Some(name) = name else { continue };
            let vouched_by = entry
                .agreement
                .confirmed_by
                .iter()
                .map(|&index| self.solutions.right[index].program.name.clone());
            report.cases.push(NewCase {
                name,
                source: goal.source,
                purpose: planned.purpose(),
                bytes: entry.bytes,
                vouched_by: vouched_by.collect(),
            });
            cases.insert(planned.entry);
        }
        Ok(())
    }

    /// Returns the names of the cases that got one.
    fn store_missing_answers(&self, mut store: Option<&mut Store>) -> Vec<String> {
        let has_a_new_answer = |entry: &&Entry| {
            entry.state == State::Unanswered && entry.is_confirmed && self.believes(entry)
        };
        let mut answered = Vec::new();
        for Entry { case, .. } in self.corpus.entries.iter().filter(has_a_new_answer) {
            if let (Some(store), Some(answer)) = (&mut store, &case.answer)
                && let Err(error) = store.answer(&case.name, answer)
            {
                self.tester.events.warn(format!("{} gets no answer: {error:#}", case.name));
            } else {
                answered.push(case.name.clone());
            }
        }
        answered
    }

    /// Returns the name that it got, or `None` if another case has its input.
    fn store_case(
        &self,
        store: &mut Store,
        name: &str,
        Entry { case, .. }: &Entry,
    ) -> Result<Option<String>> {
        let name = store.free_name(name);
        guess_mark::set(&case.input, self.inputs.may_be_invalid())?;
        match store.add(&name, &case.input, case.answer.as_deref(), false) {
            Err(error) if matches!(error.downcast_ref(), Some(Refusal::SameInput(_))) => Ok(None),
            added => added.map(|_| Some(name)),
        }
    }

    /// The name that a case would get, in a dry run.
    fn free_name(&self, name: &str, report: &Hardening) -> String {
        let (old, new) = (&self.tester.problem.cases, &report.cases);
        names::first_free(name, |name| {
            old.iter().any(|case| case.name == name) || new.iter().any(|case| case.name == name)
        })
    }
}
