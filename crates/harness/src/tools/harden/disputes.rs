//! Inputs on which a solution that should be right fails, or two of them disagree.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::panel::Dissent;
use super::supply::Order;
use super::{Campaign, Step};
use crate::model::{Case, Outcome, Verdict, preview, units};
use crate::sys::{files, text};
use crate::tools::stress::{self, Tester};

const SHRINK_TIME: Duration = Duration::from_secs(10);

/// One for each member and verdict.
#[derive(Default)]
pub struct Disputes(Vec<Dispute>);

struct Dispute {
    member: usize,
    /// On the shortest of its inputs.
    outcome: Box<Outcome>,
    case: Case,
    order: Option<Order>,
    inputs: usize,
    is_shown: bool,
}

impl Disputes {
    pub fn add(
        &mut self,
        case: Case,
        (member, outcome): Dissent,
        order: Option<Order>,
    ) -> Result<()> {
        let new = Dispute { member, outcome, case, order, inputs: 1, is_shown: false };
        match self
            .0
            .iter_mut()
            .find(|old| (old.member, old.outcome.verdict) == (member, new.outcome.verdict))
        {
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
        self.0
            .iter()
            .any(|dispute| dispute.member > 0 && dispute.outcome.verdict == Verdict::WrongAnswer)
    }
}

impl Campaign<'_> {
    pub(super) fn describe_disputes(&self) -> Vec<String> {
        let name = |member: usize| &self.panel.members[member].program.name;
        let describe = |Dispute { member, outcome, inputs, .. }: &Dispute| {
            let inputs = units::count(*inputs, "input");
            match (member, outcome.verdict) {
                (1.., Verdict::WrongAnswer) if !self.tester.judge.task.is_interactive() => format!(
                    "{} and {} disagree on {inputs}; correct the wrong one, or give it `expect = \"WA\"` in problem.toml",
                    name(0),
                    name(*member)
                ),
                (_, verdict) => format!(
                    "{} gets {} on {inputs}; correct it, or the constraints if they allow too much",
                    name(*member),
                    verdict.code()
                ),
            }
        };
        self.disputes.0.iter().map(describe).collect()
    }

    /// Shrinks and shows those that are new.
    pub(super) fn show_disputes(&mut self) -> Result<()> {
        for index in 0..self.disputes.0.len() {
            if !std::mem::replace(&mut self.disputes.0[index].is_shown, true) {
                self.show_dispute(&self.disputes.0[index])?;
            }
        }
        Ok(())
    }

    fn show_dispute(&self, Dispute { member, outcome, case, order, .. }: &Dispute) -> Result<()> {
        let [trusted, other] = [0, *member].map(|index| &self.panel.members[index]);
        // Of two that disagree, `brute` is the likelier to be right.
        let (suspect, reference) = match outcome.verdict {
            Verdict::WrongAnswer if other.is_brute => (trusted, Some(other)),
            Verdict::WrongAnswer => (other, Some(trusted)),
            _ => (other, None),
        };
        let references = reference
            .filter(|_| !self.tester.judge.task.is_interactive())
            .map(|member| member.executable.clone());
        let tester = Tester {
            solution: suspect.executable.clone(),
            references: Vec::from_iter(references),
            ..self.tester.clone()
        };
        let left = self.deadline(Step::Shrink).saturating_duration_since(Instant::now());
        // Each try on a slow input takes the whole time limit, and gains little.
        let share = if outcome.verdict == Verdict::TimeLimit { 12 } else { 3 };
        let origin = order.map(|order| self.supply.origin(order));
        match stress::shrink_to_keep(&tester, &case.input, origin, SHRINK_TIME.min(left / share))? {
            Some(found) => {
                drop(found.show(&tester, &suspect.program.name, self.request.reproduce.clone())?)
            }
            None => {
                let input = preview::section("input", &text::preview(&case.input, 12)?.lines);
                let complaint = format!("{} got {}", other.program.name, outcome.complaint());
                tester.events.note(preview::captioned(complaint, &input));
            }
        }
        Ok(())
    }
}
