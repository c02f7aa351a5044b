//! Filling the pool: with the problem's own cases, and then with new inputs.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::panel::{Dissent, Hearing, Panel};
use super::pool::{Entry, Files, Standing};
use super::supply::Order;
use super::{Campaign, Step};
use crate::judge::read_input;
use crate::model::{Case, Sorting, Verdict, units};
use crate::sys::{Worker, files};
use crate::tools::stress::Tester;

/// How many random inputs the cases are picked from.
pub const FIRST_RANDOM: usize = 64;
/// How many more of the largest inputs are tried, in each of two ways, to find a slower one.
const SLOWER_TRIES: usize = 3;

/// Times that differ by less than this are alike.
pub const NOISE: Duration = Duration::from_millis(100);

/// An input that the panel has heard.
pub enum Heard {
    Agreed(Box<Entry>),
    Disputed(Case, Dissent),
    Invalid(String),
}

pub fn hear(
    worker: &mut Worker,
    panel: &Panel,
    files: &Files,
    mut case: Case,
    standing: Standing,
) -> Result<Heard> {
    Ok(match panel.hear(worker, &mut case, &files.new_path())? {
        Ok(hearing) => Heard::Agreed(Box::new(Entry::new(
            case,
            standing,
            hearing,
            panel.judge.rules.is_literal(),
        )?)),
        Err(dissent) => Heard::Disputed(case, dissent),
    })
}

/// Moves a scratch file among the pool's.
pub fn adopt(tester: &Tester, files: &Files, input: &Path) -> Result<Case> {
    let case = tester.problem.loose_case("", &files.new_path());
    files::move_over(input, &case.input).map(|()| case)
}

impl Campaign<'_> {
    /// Runs the trusted solution on the problem's cases. Returns false if it fails one.
    pub(super) fn survey(&mut self) -> Result<bool> {
        let Campaign { tester, panel, supply, request, .. } = *self;
        let files = self.pool.files.clone();
        let (judge, mut cases, mut seen, mut passes) =
            (&tester.judge, tester.problem.cases.clone(), 0, true);
        cases.order_by_key(|case| files::size(&case.input).unwrap_or(0));
        let is_answered = |case: &Case| case.answer.is_some() || judge.task.is_interactive();
        let task = |worker: &mut Worker, index: usize| {
            let case = cases[index].clone();
            let mut heard = if is_answered(&case) {
                let outcome = judge.judge(worker, &tester.solution, &case)?;
                let hearing = Hearing { slowest: outcome.usage.cpu, vouched_by: Vec::new() };
                match outcome.verdict {
                    Verdict::Accepted => Heard::Agreed(Box::new(Entry::new(
                        case,
                        Standing::Stored,
                        hearing,
                        judge.rules.is_literal(),
                    )?)),
                    Verdict::JudgeError => {
                        bail!("{} got no verdict: {}", case.name, outcome.complaint())
                    }
                    _ => Heard::Disputed(case, (0, Box::new(outcome))),
                }
            } else if let Some(objection) = tester.validator.objection(worker, &case.input)? {
                Heard::Invalid(objection)
            } else {
                hear(worker, panel, &files, case, Standing::Unanswered)?
            };
            if let (Heard::Agreed(entry), Some(shape)) = (&mut heard, supply.shape()) {
                entry.profile = read_input(&entry.case.input)
                    .ok()
                    .and_then(|text| shape.read(&text).ok())
                    .map(|input| shape.profile(&input));
            }
            Ok(heard)
        };
        judge.machine.in_order_until(&self.end_of(Step::Gather), cases.len(), task, |index, heard| {
            let (case, name) = (&cases[index], &request.trusted.name);
            self.progress(format!("{name} on {}", case.name));
            seen += 1;
            match heard {
                Heard::Disputed(_, (_, outcome)) if is_answered(case) => {
                    tester.events.note(format!("nothing was stored, because {name} fails {}: {}\ncorrect it, or name a right solution with --from", case.name, outcome.complaint()));
                    passes = false;
                    return Ok(Break(()));
                }
                Heard::Invalid(why) => tester.events.warn(format!("{} gets no answer, as it is invalid: {why}", case.name)),
                heard => drop(self.admit(heard, None)?),
            }
            Ok(Continue(()))
        })?;
        ensure!(
            seen == cases.len() || !passes,
            "{} got through only {seen} of {} in a third of the time; give more --time",
            request.trusted.name,
            units::count(cases.len(), "case")
        );
        Ok(passes)
    }

    pub(super) fn gather(&mut self) -> Result<()> {
        let edges = &self.supply.edges;
        let mut special = Vec::from_iter((0..edges.len()).map(|index| Order::Edge(index, 0)));
        special.extend((0..if edges.is_empty() { 4 } else { 2 }).map(Order::Largest));
        // They take turns, so that a short time still gives some of each.
        let turn = |index: usize| {
            special
                .get(index)
                .copied()
                .into_iter()
                .chain((index < FIRST_RANDOM).then_some(Order::Random(index)))
        };
        let orders = Vec::from_iter((0..special.len().max(FIRST_RANDOM)).flat_map(turn));
        let objections = self.fill(&orders, Step::Gather)?;
        if let Some(last) = objections.last() {
            let invalid = format!(
                "{} of {} wanted inputs could not be made, the last because of: {last}",
                objections.len(),
                orders.len()
            );
            ensure!(objections.len() < orders.len(), "{invalid}\nput that constraint in the shape");
            self.tester.events.warn(invalid);
        }
        ensure!(
            self.pool.entries.iter().any(|entry| !entry.orders.is_empty())
                || !self.disputes.is_empty(),
            "there was no time to try a new input; give more --time"
        );
        let slowest = self
            .pool
            .entries
            .iter()
            .filter(|entry| entry.is_largest && entry.hearing.slowest > NOISE)
            .max_by_key(|entry| entry.hearing.slowest);
        let again = |number| match slowest.and_then(|entry| entry.orders.first()) {
            Some(&Order::Edge(index, _)) => Order::Edge(index, number),
            _ => Order::Largest(20 + number),
        };
        let orders = Vec::from_iter(
            (1..=SLOWER_TRIES).flat_map(|number| [Order::Largest(10 + number), again(number)]),
        );
        self.fill(&orders, Step::Slowest).map(drop)
    }

    /// Returns an objection for each order that gave no valid input.
    pub(super) fn fill(&mut self, orders: &[Order], step: Step) -> Result<Vec<String>> {
        let Campaign { tester, panel, supply, .. } = *self;
        let files = self.pool.files.clone();
        let task = |worker: &mut Worker, index: usize| {
            let (made, profile) = match supply.make(worker, &tester.validator, orders[index])? {
                Ok(made) => made,
                Err(objection) => return Ok(Heard::Invalid(objection)),
            };
            let mut heard =
                hear(worker, panel, &files, adopt(tester, &files, &made.path)?, Standing::New)?;
            if let Heard::Agreed(entry) = &mut heard {
                (entry.profile, entry.is_largest) = (profile, supply.is_largest(orders[index]));
            }
            Ok(heard)
        };
        let mut objections = Vec::new();
        tester.judge.machine.in_order_until(
            &self.end_of(step),
            orders.len(),
            task,
            |index, heard| {
                self.progress(format!("making inputs, {} so far", self.pool.entries.len()));
                match heard {
                    Heard::Invalid(objection) => objections.push(objection),
                    heard => drop(self.admit(heard, Some(orders[index]))?),
                }
                Ok(Continue(()))
            },
        )?;
        Ok(objections)
    }

    /// Returns the entry's index, if the input became one.
    pub(super) fn admit(&mut self, heard: Heard, order: Option<Order>) -> Result<Option<usize>> {
        match heard {
            Heard::Agreed(entry) => {
                return Ok(Some(self.pool.add(Entry { orders: Vec::from_iter(order), ..*entry })));
            }
            Heard::Disputed(case, dissent) => self.disputes.add(case, dissent, order)?,
            Heard::Invalid(_) => {}
        }
        Ok(None)
    }
}
