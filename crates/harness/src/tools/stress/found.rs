//! A counterexample: keeping it, showing it and storing it.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::smallest::Smallest;
use super::tester::{Failure, Tester};
use crate::formats::cases::{Refusal, Store};
use crate::model::event::Counterexample;
use crate::model::{Case, Event, Problem, Verdict, names};
use crate::sys::cancel::Cancel;
use crate::sys::{Machine, files, guess_mark, text};
use crate::tools::add;
use crate::tools::author::Author;
use crate::tools::inputs::shapes;

const SHOWN_LINES: usize = 40;

pub struct Found {
    failure: Failure,
    first_bytes: u64,
    /// Whether the same command finds the same input, which it may not if a clock had a say.
    pub is_repeatable: bool,
    /// Why the input may be invalid.
    pub caveats: Vec<String>,
    /// Another input, to which none of those applies.
    typical: Option<String>,
}

impl Found {
    /// `ended` is how the shrinking did.
    pub(super) fn new(smallest: Smallest, first_bytes: u64, ended: Result<()>) -> Option<Found> {
        let has_finished = smallest.has_finished(ended);
        let departures = smallest
            .guess
            .zip(smallest.text().ok().flatten())
            .map(|(guess, input)| guess.doubts(&input));
        let typical = smallest
            .typical
            .filter(|_| departures.as_ref().is_some_and(|departures| !departures.is_empty()));
        let caveats = match departures {
            Some(none) if none.is_empty() => {
                vec!["this breaks no guessed rule, but the statement may have others".into()]
            }
            departures => departures
                .into_iter()
                .flatten()
                .map(|departure| format!("{departure}; check the statement"))
                .collect(),
        };
        let failure = smallest.failure?;
        Some(Found {
            is_repeatable: has_finished && failure.outcome.verdict != Verdict::TimeLimit,
            failure,
            first_bytes,
            caveats,
            typical,
        })
    }

    pub fn input(&self) -> PathBuf {
        self.failure.input()
    }

    fn is_guessed(&self, problem: &Problem) -> bool {
        !self.caveats.is_empty() || shapes::is_unsure(problem)
    }

    /// Copies the input and any answer to where they outlast this run, and returns those paths.
    pub fn show(
        &self,
        tester: &Tester,
        solution: &str,
        reproduce: String,
    ) -> Result<(PathBuf, Option<PathBuf>)> {
        let dir = folder_of_finds(tester.judge.machine, tester.problem)?;
        let keep = |ending: &str, contents: &[u8]| {
            let path = dir.join(format!("{:08x}{ending}", self.failure.digest as u32));
            files::replace(&path, contents).map(|()| path)
        };
        let input = keep(".in", &files::read(&self.failure.input())?)?;
        guess_mark::set(&input, self.is_guessed(tester.problem))?;
        let answer =
            self.failure.answer().map(|answer| keep(".out", &files::read(&answer)?)).transpose()?;
        let typical =
            self.typical.as_ref().map(|text| keep("-typical.in", text.as_bytes())).transpose()?;
        typical.iter().try_for_each(|typical| guess_mark::set(typical, true))?;
        tester.events.emit(Event::Found(Counterexample {
            solution: solution.into(),
            outcome: self.failure.outcome.clone(),
            input: text::preview(
                &input,
                if self.failure.bytes < 2000 { SHOWN_LINES } else { SHOWN_LINES / 5 },
            )?
            .lines,
            bytes: (self.first_bytes, self.failure.bytes),
            caveats: self.caveats.clone(),
            typical_input: typical
                .map(|path| {
                    text::preview(&path, SHOWN_LINES / 4).map(|preview| (path, preview.lines))
                })
                .transpose()?,
            saved_input: input.clone(),
            reproduce,
        }));
        Ok((input, answer))
    }

    /// `author` is the reference, if there is one.
    pub fn save(&self, tester: &Tester, author: Option<&Author>, name: &str) -> Result<()> {
        let case = Case {
            answer: self.failure.answer(),
            ..tester.problem.loose_case(name, &self.input())
        };
        if let (Some(author), Some(_)) = (author, &case.answer)
            && let Some(doubt) = author.doubt(&case)?
        {
            bail!("nothing was stored, because {doubt}");
        }
        guess_mark::set(&case.input, self.is_guessed(tester.problem))?;
        // Ctrl-C may have ended the shrinking, and what it found is still to be saved.
        let mut store = Store::open(tester.problem, &Cancel::default())?;
        match store.add(name, &case.input, case.answer.as_deref(), false) {
            Ok(case) => add::announce(tester.events, &case),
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

/// Where the inputs that break a problem's solutions outlast the run that found them.
pub fn folder_of_finds(machine: &Machine, problem: &Problem) -> Result<PathBuf> {
    let dir = machine.state_dir()?.join("stress").join(names::as_file_name(&problem.name));
    files::create_dir(&dir).map(|()| dir)
}
