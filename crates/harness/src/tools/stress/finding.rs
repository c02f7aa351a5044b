//! A shrunk counterexample: showing it and storing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use judge_shape::Graph;
use judge_shape::shrink::Oracle;

use super::shrinker::Shrinker;
use super::tester::{Failure, Tester};
use super::validity::Validity;
use crate::formats::cases::{Refusal, Store};
use crate::model::stress::Counterexample;
use crate::model::{Case, Event, Verdict};
use crate::programs::Builder;
use crate::sys::cancel::Cancel;
use crate::sys::{files, guess_mark, text};
use crate::tools::author::Author;
use crate::tools::case_batch;
use crate::tools::inputs::{InputFile, finds};

/// An input of up to so many bytes is shown at length. Nobody reads a longer one.
const READABLE_INPUT: u64 = 2000;
const LINES_IF_READABLE: usize = 40;
const LINES_IF_LONG: usize = 8;
const LINES_OF_TYPICAL_INPUT: usize = 10;
/// The square of a number with so many digits may pass 32 bits.
const LONG_NUMBER: usize = 5;

const SEVERAL_ANSWERS: &str =
    "the statement allows several answers, so both may be right; write a program called `check`";

pub struct Finding {
    pub failure: Failure,
    bytes_before_shrinking: u64,
    /// Whether the same command finds the same input, which it may not if a clock had a say.
    pub is_repeatable: bool,
    pub validity: Validity,
    /// Another failing input, which is like the samples where this one is not.
    typical: Option<String>,
    graph: Option<Graph>,
}

impl Finding {
    /// `ended` is how the shrinking did. `None` if it never saw a failure.
    pub(super) fn new(
        shrinker: Shrinker,
        bytes_before_shrinking: u64,
        ended: Result<()>,
    ) -> Option<Finding> {
        shrinker.warn_of_an_error(&ended);
        let has_finished = ended.is_ok() && shrinker.too_slow_at().is_none();
        let input = shrinker.text().unwrap_or_default();
        let mut validity = match (&shrinker.known, shrinker.guess) {
            (Some(known), _) => Validity::under(known, &input),
            (None, Some(guess)) => Validity::under_a_guess(guess, &input),
            (None, None) => Validity::default(),
        };
        let around = shrinker.guess.and_then(|guess| guess.around(&input).map(Arc::new));
        let shape =
            shrinker.known.as_ref().map(|known| known.for_shrinking(&input).clone()).or(around);
        let graph = shape
            .filter(|_| shrinker.bytes() < READABLE_INPUT)
            .and_then(|shape| shape.graph(&shape.read(&input).ok()?));
        let typical = shrinker.typical.filter(|typical| *typical != input);
        let failure = shrinker.smallest?;
        if failure.outcome.verdict == Verdict::WrongAnswer
            && shrinker.tester.problem.lacks_a_checker()
        {
            validity.doubts.push(SEVERAL_ANSWERS.into());
            validity.valid_by = None;
        }
        let is_repeatable = has_finished && failure.outcome.verdict != Verdict::TimeLimit;
        Some(Finding { failure, bytes_before_shrinking, is_repeatable, validity, typical, graph })
    }

    /// Copies the input and any answer to where they outlast this run, and returns the input's path.
    pub fn show(&self, tester: &Tester, solution: &str, reproduce: String) -> Result<PathBuf> {
        let (failure, machine) = (&self.failure, tester.judge.machine);
        let path = finds::keep(
            machine,
            tester.problem,
            &failure.input(),
            !self.validity.doubts.is_empty(),
        )?;
        if let Some(answer) = failure.answer() {
            files::replace(&path.with_extension("out"), &files::read(&answer)?)?;
        }
        let mut typical_input = None;
        if let Some(typical) = &self.typical {
            let file = InputFile::of_text(&*machine.worker()?, typical)?;
            let path = finds::keep(machine, tester.problem, &file.path, true)?;
            typical_input =
                Some((path.clone(), text::preview(&path, LINES_OF_TYPICAL_INPUT)?.lines));
        }
        let lines = if failure.bytes < READABLE_INPUT { LINES_IF_READABLE } else { LINES_IF_LONG };
        let excerpt = |file: Option<&Path>| file.map(text::excerpt).transpose();
        tester.events.emit(Event::Found(Box::new(Counterexample {
            solution: solution.into(),
            outcome: failure.outcome.clone(),
            input: text::excerpt(&path)?,
            preview: text::preview(&path, lines)?.lines,
            expected: excerpt(failure.answer().as_deref())?,
            output: excerpt(failure.output().as_deref())?,
            bytes: failure.bytes,
            bytes_before_shrinking: self.bytes_before_shrinking,
            doubts: self.validity.doubts.clone(),
            valid_by: self.validity.valid_by.clone(),
            typical_input,
            graph: self.graph.clone(),
            path: path.clone(),
            reproduce,
        })));
        Ok(path)
    }

    /// Shrinking leaves long numbers where something overflows, and that may be the reference. Only then
    /// is its checked build worth the wait.
    pub fn doubt_about_the_answer(
        &self,
        builder: &Builder,
        tester: &Tester,
    ) -> Result<Option<String>> {
        let (failure, mut has_long_numbers) = (&self.failure, false);
        let (Some(reference), Some(answer), Verdict::WrongAnswer) =
            (tester.references.first(), failure.answer(), failure.outcome.verdict)
        else {
            return Ok(None);
        };
        for file in [failure.input(), answer.clone()].into_iter().chain(failure.output()) {
            has_long_numbers |= files::read(&file)?
                .split(|byte| !byte.is_ascii_digit())
                .any(|digits| digits.len() >= LONG_NUMBER);
        }
        if !has_long_numbers || tester.judge.machine.cancel.is_cancelled() {
            return Ok(None);
        }
        let case = Case { answer: Some(answer), ..tester.problem.loose_case("", &failure.input()) };
        Author::build(builder, &tester.judge, reference)?.doubt(&case)
    }

    /// `author` is the reference, if there is one.
    pub fn save(&self, tester: &Tester, author: Option<&Author>, name: &str) -> Result<()> {
        let case = tester.problem.loose_case(name, &self.failure.input());
        let case = Case { answer: self.failure.answer(), ..case };
        if let (Some(author), Some(_)) = (author, &case.answer)
            && let Some(doubt) = author.doubt(&case)?
        {
            bail!("nothing was stored, because {doubt}");
        }
        guess_mark::set(&case.input, !self.validity.doubts.is_empty())?;
        // Ctrl-C may have ended the shrinking, and what it found is still to be saved.
        let mut store = Store::open(tester.problem, &Cancel::default())?;
        match store.add(name, &case.input, case.answer.as_deref(), false) {
            Ok(case) => tester.events.emit(case_batch::stored(case, None)),
            Err(error) => match error.downcast_ref() {
                Some(same @ Refusal::SameInput(_)) => {
                    tester.events.note(same.with_remedy(tester.problem))
                }
                _ => return Err(error),
            },
        }
        Ok(())
    }
}
