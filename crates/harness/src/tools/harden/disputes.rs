//! Inputs on which a solution that should be right fails, or two of them disagree.

use std::time::Duration;

use anyhow::Result;

use super::Campaign;
use super::inputs::Wanted;
use super::solutions::how_to_expect;
use crate::model::{Case, Verdict, preview, units};
use crate::sys::{files, text};
use crate::tools::engine::Dissent;
use crate::tools::stress;

const SHRINK_TIME: Duration = Duration::from_secs(10);
/// Shrinking one takes at most this share of the time that is left.
const SHARE_OF_TIME: f64 = 1.0 / 3.0;
/// Each try on a slow input takes the whole time limit, and gains little.
const SHARE_OF_TIME_IF_SLOW: f64 = 1.0 / 12.0;

/// One for each solution and verdict.
#[derive(Default)]
pub struct Disputes(Vec<Dispute>);

struct Dispute {
    /// On the shortest of its inputs, which is `case`.
    dissent: Dissent,
    case: Case,
    made_for: Option<Wanted>,
    inputs: usize,
    is_shown: bool,
}

impl Disputes {
    pub fn add(&mut self, case: Case, dissent: Dissent, made_for: Option<Wanted>) -> Result<()> {
        let kind = |dissent: &Dissent| (dissent.reference, dissent.outcome.verdict);
        let new = Dispute { dissent, case, made_for, inputs: 1, is_shown: false };
        match self.0.iter_mut().find(|old| kind(&old.dissent) == kind(&new.dissent)) {
            Some(old) if files::size(&new.case.input)? < files::size(&old.case.input)? => {
                *old = Dispute { inputs: old.inputs + 1, is_shown: old.is_shown, ..new }
            }
            Some(old) => old.inputs += 1,
            None => self.0.push(new),
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the trusted solution may give wrong answers, and not only crash.
    pub fn doubt_the_answers(&self) -> bool {
        self.0.iter().any(|dispute| dispute.dissent.is_another_answer())
    }
}

impl Campaign<'_> {
    pub(super) fn describe_disputes(&self) -> Vec<String> {
        let describe = |Dispute { dissent, inputs, .. }: &Dispute| {
            let [trusted, other] =
                [0, dissent.reference].map(|index| &self.solutions.right[index].program.name);
            let (inputs, verdict) =
                (units::count(*inputs, "input"), dissent.outcome.verdict.code());
            match dissent.is_another_answer() && !self.tester.judge.task.is_interactive() {
                true => format!(
                    "{trusted} and {other} disagree on {inputs}; correct the wrong one, or {}",
                    how_to_expect(&self.request.trusted, Verdict::WrongAnswer)
                ),
                false => format!(
                    "{other} gets {verdict} on {inputs}; correct it, or the constraints if they allow too much"
                ),
            }
        };
        self.disputes.0.iter().map(describe).collect()
    }

    pub(super) fn show_new_disputes(&mut self) -> Result<()> {
        for index in 0..self.disputes.0.len() {
            if !std::mem::replace(&mut self.disputes.0[index].is_shown, true) {
                self.shrink_and_show(&self.disputes.0[index])?;
            }
        }
        Ok(())
    }

    fn shrink_and_show(&self, Dispute { dissent, case, made_for, .. }: &Dispute) -> Result<()> {
        let (trusted, other) = (self.solutions.trusted(), &self.solutions.right[dissent.reference]);
        // Of two that disagree, `brute` is the likelier to be right.
        let (suspect, reference) = match dissent.outcome.verdict {
            Verdict::WrongAnswer if other.is_brute() => (trusted, Some(other)),
            Verdict::WrongAnswer => (other, Some(trusted)),
            _ => (other, None),
        };
        let tester = self.tester.for_programs(&suspect.program, &suspect.executable, reference);
        let share = if dissent.outcome.verdict == Verdict::TimeLimit {
            SHARE_OF_TIME_IF_SLOW
        } else {
            SHARE_OF_TIME
        };
        let origin = self.inputs.origin_for_shrinking(*made_for);
        match stress::shrink_valid(
            &tester,
            &case.input,
            origin,
            SHRINK_TIME.min(self.time_left().mul_f64(share)),
        )? {
            Some(finding) => drop(finding.show(
                &tester,
                &suspect.program.name,
                self.request.reproduce.clone(),
            )?),
            None => {
                let input = preview::section("input", &text::preview(&case.input, 12)?.lines);
                let complaint =
                    format!("{} got {}", other.program.name, dissent.outcome.complaint());
                tester.events.note(preview::captioned(complaint, &input));
            }
        }
        Ok(())
    }
}
