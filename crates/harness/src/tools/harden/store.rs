//! Confirming the new answers, and storing the planned cases.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;

use super::corpus::{Entry, State};
use super::goals::Urgency;
use super::plan::Planned;
use super::{Campaign, Harvest};
use crate::formats::cases::Store;
use crate::model::hardening::{Hardening, NewCase};
use crate::model::{Case, Sorting, preview};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{Worker, files, guess_mark, text};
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

    pub(super) fn store_and_report(&self, harvest: &mut Harvest) -> Result<()> {
        let (problem, request) = (self.tester.problem, self.request);
        let report = harvest.report.get_or_insert_with(|| Hardening {
            problem: problem.name.clone(),
            trusted: request.trusted.name.clone(),
            seed: request.seed,
            is_dry_run: request.is_dry_run,
            has_answers: !problem.rules.task.is_interactive(),
            folder: problem.storage.is_a_jurys.then(|| files::shown(&problem.storage.dir)),
            ..Hardening::default()
        });
        report.disputes.extend(self.describe_disputes());
        harvest.folders.push(self.corpus.folder.clone());
        let mut cases = BTreeSet::from_iter(self.corpus.such_that(Entry::is_stored));
        let stored = self.store(report, &mut cases, &mut harvest.cases);
        let unmet = self.open_goals().into_iter().filter(|goal| goal.met_by.is_disjoint(&cases));
        let unmet = unmet.filter(|goal| goal.urgency != Urgency::Spare);
        report.left_out.extend(unmet.map(|goal| goal.name + &self.part.suffix()));
        (report.strength, report.survivors) = self.strength_of(&cases);
        self.warn_of_unexpected_verdicts();
        stored
    }

    /// Adds each entry that it stores to `cases`, and under its name to `new`.
    fn store(
        &self,
        report: &mut Hardening,
        cases: &mut BTreeSet<usize>,
        new: &mut Vec<Case>,
    ) -> Result<()> {
        // Ctrl-C may have ended the search, and what it found is still to be stored.
        let open = || Store::open(self.tester.problem, &Cancel::default());
        let mut store = (!self.request.is_dry_run).then(open).transpose()?;
        report.answered.extend(self.store_missing_answers(store.as_mut()));
        let mut plan = self.plan();
        plan.retain(|planned| self.corpus[planned.entry].is_confirmed);
        plan.order_by_key(|Planned { entry, goals }| {
            (goals[0].source as u8, goals[0].name.clone(), *entry)
        });
        for planned in plan {
            let (entry, goal) = (&self.corpus[planned.entry], &planned.goals[0]);
            let name = match &mut store {
                Some(store) => self.store_case(store, &goal.name, entry)?,
                None => self.name_in_a_dry_run(&goal.name, entry, new)?,
            };
            let Some(name) = name else { continue };
            let vouched_by = entry
                .agreement
                .confirmed_by
                .iter()
                .map(|&index| self.solutions.right[index].program.name.clone());
            new.push(Case { name: name.clone(), ..entry.case.clone() });
            report.cases.push(NewCase {
                name,
                subtask: self.part.subtask.map(|subtask| subtask.name.clone()),
                is_small: goal.name.starts_with("small"),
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

    /// Returns the name that it got, or `None` if another case has its input or no name will do.
    fn store_case(
        &self,
        store: &mut Store,
        purpose: &str,
        Entry { case, .. }: &Entry,
    ) -> Result<Option<String>> {
        let name = self.part.name_for(purpose, case, |name| store.is_taken(name))?;
        let digest = store.digest(&case.input)?;
        // Another subtask may well have the same input.
        let has_a_twin = store.with_input(digest).any(|twin| self.part.counts(twin));
        let Some(name) = name.filter(|_| !has_a_twin) else { return Ok(None) };
        guess_mark::set(&case.input, self.inputs.may_be_invalid())?;
        let mut answer = case.answer.clone();
        if answer.is_none() && self.tester.problem.storage.is_a_jurys {
            files::create(answer.insert(self.corpus.folder.new_path()), b"")?;
        }
        let stored = store.draft(
            &store.full_name(&name),
            (&case.input, digest),
            answer.as_deref(),
            false,
        )?;
        store.commit().map(|()| Some(stored.name))
    }

    fn name_in_a_dry_run(
        &self,
        purpose: &str,
        entry: &Entry,
        new: &[Case],
    ) -> Result<Option<String>> {
        let all = || self.tester.problem.cases.iter().chain(new);
        self.part.name_for(purpose, &entry.case, |name| all().any(|case| case.name == name))
    }
}
