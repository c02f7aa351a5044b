//! Filling the corpus: with the problem's own cases, and then with new inputs.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::corpus::{Entry, Folder, State};
use super::inputs::Wanted;
use super::{Campaign, Phase};
use crate::judge::read_input;
use crate::judge::verdict::Ran;
use crate::model::{Case, Sorting, Verdict, units};
use crate::sys::{Worker, files};
use crate::tools::engine::{Consensus, Dissent, LARGE_INPUT, Reference, Round};
use crate::tools::inputs::{Generated, InputFile};
use crate::tools::stress::Tester;

/// Random inputs are made so many at a time. The cases are picked from the first batch.
pub const BATCH: usize = 64;
/// How many of the largest inputs are made at random. Edges bring large ones of their own.
const LARGEST_WITH_EDGES: usize = 2;
const LARGEST_WITHOUT_EDGES: usize = 4;

/// What became of an input.
pub enum Answered {
    Agreed(Box<Entry>),
    Disputed(Case, Dissent),
    Invalid(String),
}

/// Gets inputs answered. Workers share it while the corpus grows.
pub struct Answerer<'a> {
    tester: &'a Tester<'a>,
    references: &'a [Reference],
    folder: Arc<Folder>,
}

impl Answerer<'_> {
    /// The input's file is moved among the corpus's.
    pub fn new_input(&self, worker: &mut Worker, input: &Path) -> Result<Answered> {
        self.answer(
            worker,
            self.tester.problem.loose_case("", &self.folder.take(input)?),
            State::New,
        )
    }

    /// For an input that the source's shape or generator has made.
    pub fn text(&self, worker: &mut Worker, text: &str) -> Result<Answered> {
        let input = InputFile::of_text(worker, text)?;
        match self.tester.validator.objection_of_programs(worker, &input.path)? {
            Some(objection) => Ok(Answered::Invalid(objection)),
            None => self.new_input(worker, &input.path),
        }
    }

    /// Only the trusted solution is run on a case that has its answer.
    fn stored_case(&self, worker: &mut Worker, case: &Case) -> Result<Answered> {
        if case.answer.is_some() || self.tester.judge.task.is_interactive() {
            return self.answer(worker, case.clone(), State::Stored);
        }
        match self.tester.validator.objection(worker, &case.input)? {
            Some(objection) => Ok(Answered::Invalid(objection.to_string())),
            None => self.answer(worker, case.clone(), State::Unanswered),
        }
    }

    fn answer(&self, worker: &mut Worker, case: Case, state: State) -> Result<Answered> {
        let references =
            if state == State::Stored { &self.references[..1] } else { self.references };
        let (judge, new_round) =
            (&self.tester.judge, || Round::new(case.clone(), self.folder.new_path()));
        // A new answer is confirmed before it is stored, and a dispute at once.
        let is_warm = state == State::New && files::size(&case.input)? < LARGE_INPUT;
        let mut round = new_round();
        let agreed =
            is_warm.then(|| round.run_references(&judge.warm(), worker, references)).transpose()?;
        let consensus = match agreed {
            Some(agreed @ Consensus::Agreed(_)) => agreed,
            _ => {
                round = new_round();
                round.run_references(judge, worker, references)?
            }
        };
        match consensus {
            Consensus::Agreed(agreement) => {
                let entry =
                    Entry::new(round.case, state, agreement, self.tester.judge.rules.is_literal())?;
                Ok(Answered::Agreed(Box::new(entry)))
            }
            Consensus::Disputed(Dissent { outcome, .. })
                if matches!(outcome.verdict, Verdict::JudgeError | Verdict::Unchecked) =>
            {
                let input = if state == State::New { "a new input" } else { &round.case.name };
                bail!("{input} got no verdict: {}", outcome.complaint())
            }
            Consensus::Disputed(dissent) => Ok(Answered::Disputed(round.case, dissent)),
        }
    }
}

impl<'a> Campaign<'a> {
    pub(super) fn answerer(&self) -> Answerer<'a> {
        Answerer {
            tester: self.tester,
            references: &self.solutions.right,
            folder: self.corpus.folder.clone(),
        }
    }

    /// With those that are `new` since the problem was read. Returns false if the trusted solution fails one.
    pub(super) fn fill_with_stored_cases(&mut self, new: &[Case]) -> Result<bool> {
        let Campaign { tester, inputs, request, part, .. } = *self;
        let (answerer, trusted) = (self.answerer(), &request.trusted.name);
        let mut cases = Vec::from_iter(
            tester.problem.cases.iter().chain(new).filter(|case| part.counts(case)).cloned(),
        );
        cases.order_by_key(|case| files::size(&case.input).unwrap_or(0));
        let task = |worker: &mut Worker, index: usize| {
            let mut answered = answerer.stored_case(worker, &cases[index])?;
            if let Answered::Agreed(entry) = &mut answered {
                entry.bare_name = part.bare_name(&entry.case.name).into();
                entry.profile = inputs.shape().and_then(|shape| {
                    Some(shape.profile(&shape.read(&read_input(&entry.case.input).ok()?).ok()?))
                });
            }
            Ok(answered)
        };
        let (mut seen, mut passes) = (0, true);
        let end = self.end_of(Phase::Fill);
        tester.judge.machine.in_order_until(&end, cases.len(), task, |index, answered| {
            seen += 1;
            passes = self.record_stored_case(&cases[index], answered)?;
            Ok(if passes { Continue(()) } else { Break(()) })
        })?;
        ensure!(
            seen == cases.len() || !passes,
            "{trusted} got through only {seen} of {} in its share of the time; give more --time",
            units::count(cases.len(), "case")
        );
        Ok(passes)
    }

    /// Returns false if the trusted solution fails it.
    fn record_stored_case(&mut self, case: &Case, answered: Answered) -> Result<bool> {
        let (tester, trusted, name) = (self.tester, &self.request.trusted.name, &case.name);
        self.progress(format!("{trusted} on {name}"));
        let is_judged = case.answer.is_some() || tester.judge.task.is_interactive();
        match answered {
            Answered::Disputed(_, dissent) if is_judged => {
                tester.events.note(format!(
                    "nothing was stored{}, because {trusted} fails {name}: {}\n\
                     correct it, or name a right solution with --from",
                    self.part.suffix(),
                    dissent.outcome.complaint()
                ));
                return Ok(false);
            }
            Answered::Invalid(why) => {
                tester.events.warn(format!("{name} gets no answer, as it is invalid: {why}"))
            }
            answered => drop(self.record(answered, None)?),
        }
        Ok(true)
    }

    pub(super) fn fill_with_new_inputs(&mut self) -> Result<()> {
        let wanted = self.first_inputs();
        let objections = self.fill(&wanted, Phase::Fill)?;
        if let Some(last) = objections.last() {
            let (invalid, all) = (objections.len(), wanted.len());
            let complaint = format!(
                "{invalid} of {all} wanted inputs could not be made, the last because of: {last}"
            );
            ensure!(invalid < all, "{complaint}\nput that constraint in the shape");
            self.tester.events.warn(complaint);
        }
        let has_new_inputs = self.corpus.entries.iter().any(|entry| !entry.made_for.is_empty());
        ensure!(
            has_new_inputs || !self.disputes.is_empty(),
            "there was no time to try a new input; give more --time"
        );
        Ok(())
    }

    /// Special and random ones take turns, so that a short time still gives some of each.
    fn first_inputs(&self) -> Vec<Wanted> {
        let edges = self.inputs.edges.len();
        let largest = if edges == 0 { LARGEST_WITHOUT_EDGES } else { LARGEST_WITH_EDGES };
        let mut special = (0..edges)
            .map(Wanted::first_at)
            .chain((0..largest).map(|number| Wanted::Largest { number }));
        let mut random = (0..BATCH).map(|number| Wanted::Random { number });
        (0..BATCH.max(edges + largest))
            .flat_map(|_| [special.next(), random.next()])
            .flatten()
            .collect()
    }

    /// The cases that are there were run before the trusted solution was warm.
    pub(super) fn count_on_stored_cases(&mut self) -> Result<()> {
        let (judge, trusted) = (self.tester.judge.warm(), &self.tester.solution);
        let worker = &mut *judge.machine.worker()?;
        let is_wanted = |entry: &&mut Entry| {
            entry.is_stored() && entry.bytes < LARGE_INPUT && trusted.warm().is_some()
        };
        for entry in self.corpus.entries.iter_mut().filter(is_wanted) {
            if let Ran::Finished(run) = judge.run(worker, trusted, &entry.case)? {
                entry.agreement.counts = run.counts;
            }
        }
        Ok(())
    }

    /// Returns an objection for each input that could not be made.
    pub(super) fn fill(&mut self, wanted: &[Wanted], phase: Phase) -> Result<Vec<String>> {
        let (tester, inputs, answerer) = (self.tester, self.inputs, self.answerer());
        let task = |worker: &mut Worker, index: usize| {
            let (generated, profile) = inputs.make(worker, &tester.validator, wanted[index])?;
            let mut answered = match generated {
                Generated::Valid(input) => answerer.new_input(worker, &input.path)?,
                Generated::Invalid(objection) => Answered::Invalid(objection),
            };
            if let Answered::Agreed(entry) = &mut answered {
                (entry.profile, entry.is_largest) = (profile, inputs.is_largest(wanted[index]));
            }
            Ok(answered)
        };
        let mut objections = Vec::new();
        tester.judge.machine.in_order_until(
            &self.end_of(phase),
            wanted.len(),
            task,
            |index, answered| {
                self.progress(format!("making inputs, {} so far", self.corpus.entries.len()));
                match answered {
                    Answered::Invalid(objection) => objections.push(objection),
                    answered => drop(self.record(answered, Some(wanted[index]))?),
                }
                Ok(Continue(()))
            },
        )?;
        Ok(objections)
    }

    /// Returns the input's index in the corpus, if it got there.
    pub(super) fn record(
        &mut self,
        answered: Answered,
        made_for: Option<Wanted>,
    ) -> Result<Option<usize>> {
        match answered {
            Answered::Agreed(entry) => {
                Ok(Some(self.corpus.add(Entry { made_for: Vec::from_iter(made_for), ..*entry })))
            }
            Answered::Disputed(case, dissent) => {
                self.disputes.add(case, dissent, made_for).map(|()| None)
            }
            Answered::Invalid(_) => Ok(None),
        }
    }
}
