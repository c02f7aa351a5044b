//! Choosing many small cases among the inputs that a guided search has tried, and packing them where
//! an input holds several tests.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use judge_shape::Input;

use super::corpus::Scale;
use super::fill::Answered;
use super::goals::{Goal, Urgency};
use super::{Campaign, Phase};
use crate::model::hardening::Source;
use crate::model::probes::{self, Feature};
use crate::model::units;
use crate::sys::{Worker, files};
use crate::tools::stress::{Exploration, Explored};

/// A set of cases is given this many that are not large, counting those that it has.
const SMALL_CASES: usize = 70;
/// Of those, at most so many are there for what they reach, and so many for a boundary.
const FOR_COVERAGE: usize = 25;
const FOR_BOUNDARIES: usize = 12;
/// Where tests can be packed, so many inputs go into the packs, and a few stay apart as well.
const PACKED_INPUTS: usize = 1500;
const MOST_PACKS: usize = 15;
const UNPACKED_CASES: usize = 10;
const PACK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reason {
    Reaches(usize),
    Repeats(usize),
    Boundary,
    Variety,
}

/// The best first. `known` has the features of the cases that are there.
fn ranked(all: &[Explored], mut known: HashSet<Feature>) -> Vec<(usize, Reason)> {
    let mut texts = HashSet::new();
    let mut open = Vec::from_iter((0..all.len()).filter(|&index| texts.insert(&all[index].text)));
    let mut chosen = Vec::new();
    for _ in 0..FOR_COVERAGE {
        let new = |index: usize| {
            Vec::from_iter(probes::features(&all[index].counts).filter(|it| !known.contains(it)))
        };
        open.sort_by_cached_key(|&index| (Reverse(new(index).len()), index));
        let Some((index, features)) = open.first().map(|&index| (index, new(index))) else { break };
        let is_first = |(probe, class): &&Feature| {
            *class > 0 && !known.iter().any(|it| it.0 == *probe && it.1 > 0)
        };
        let reason = match (features.iter().find(is_first), features.first()) {
            (Some((probe, _)), _) => Reason::Reaches(*probe),
            (None, Some((probe, _))) => Reason::Repeats(*probe),
            (None, None) => break,
        };
        chosen.push((index, reason));
        known.extend(features);
        open.remove(0);
    }
    open.sort_unstable();
    let (boundaries, others): (Vec<_>, Vec<_>) =
        open.into_iter().partition(|&index| all[index].is_at_a_boundary);
    let (first, later) = boundaries.split_at(boundaries.len().min(FOR_BOUNDARIES));
    chosen.extend(first.iter().map(|&index| (index, Reason::Boundary)));

    // The rest take turns by their answers and by the branches that they take, so that the rare come early.
    let (mut of_answer, mut of_path) = (HashMap::new(), HashMap::new());
    let mut others = Vec::from_iter(others.iter().chain(later).map(|&index| {
        let Explored { answer, counts, .. } = &all[index];
        let path = Vec::from_iter(counts.iter().map(|count| *count > 0));
        let turns = [of_answer.entry(answer).or_insert(0), of_path.entry(path).or_insert(0)];
        (turns.map(|turn| std::mem::replace(turn, *turn + 1)), index)
    }));
    others.sort_by_key(|&([of_answer, of_path], index)| (4 * of_answer + of_path, index));
    chosen.extend(others.into_iter().map(|(_, index)| (index, Reason::Variety)));
    chosen
}

impl Campaign<'_> {
    pub(super) fn add_small_cases(&mut self, exploration: &Exploration) -> Result<()> {
        let all = &exploration.passed;
        let stored = || self.corpus.entries.iter().filter(|entry| entry.is_stored());
        let known = stored().flat_map(|entry| probes::features(&entry.agreement.counts));
        let mut ranked = ranked(all, known.collect());
        // If they have been chosen before, only a line that none of them reaches is worth another.
        if stored().any(|entry| entry.bare_name.starts_with("small")) {
            ranked.retain(|(_, reason)| matches!(reason, Reason::Reaches(_)));
        }
        let had = stored().filter(|entry| entry.scale() < Scale::Largest).count();
        let for_other_goals = self
            .goals
            .iter()
            .filter(|goal| goal.source != Source::Largest && !self.is_met(goal))
            .count();
        let mut room = SMALL_CASES.saturating_sub(had + for_other_goals.min(SMALL_CASES / 3));

        let inputs = Vec::from_iter(
            ranked.iter().filter_map(|(index, _)| all[*index].input.as_deref()).take(PACKED_INPUTS),
        );
        let mut cases = Vec::new();
        if room > UNPACKED_CASES && self.holds_tests(&inputs)? {
            let packs = self
                .inputs
                .shape()
                .map(|shape| shape.packs(&inputs, PACK_BYTES))
                .unwrap_or_default();
            for (pack, tests) in packs.into_iter().take(MOST_PACKS.min(room - UNPACKED_CASES)) {
                let purpose =
                    format!("{}, chosen by what they reach", units::count(tests, "small test"));
                cases.push((pack.text, "small-pack".to_string(), purpose));
            }
            room = UNPACKED_CASES;
        }
        for &(index, reason) in ranked.iter().take(room) {
            let Explored { text, input, .. } = &all[index];
            cases.push((
                text.clone(),
                self.inputs.name_by_size("small", input.as_deref()),
                self.purpose(reason),
            ));
        }
        let texts = cases.iter().map(|(text, ..)| text).chain(&exploration.failed);
        let entries = self.fill_with_texts(&Vec::from_iter(texts))?;
        for ((_, name, purpose), entry) in cases.into_iter().zip(entries) {
            let goal = Goal::new(Source::Variety, name, purpose, entry);
            self.goals.push(Goal { own: entry, urgency: Urgency::Spare, ..goal });
        }
        Ok(())
    }

    fn is_met(&self, goal: &Goal) -> bool {
        goal.met_by.iter().any(|&entry| self.corpus[entry].is_stored())
    }

    fn purpose(&self, reason: Reason) -> String {
        let place = |probe| {
            let line = self.tester.solution.warm.get().and_then(|warm| warm.probes.line(probe));
            format!("line {} of {}", line.unwrap_or(1), self.request.trusted.name)
        };
        match reason {
            Reason::Reaches(probe) => format!("reaches {}", place(probe)),
            Reason::Repeats(probe) => format!("runs {} a new number of times", place(probe)),
            Reason::Boundary => "a change of 1 would change the answer or a branch".into(),
            Reason::Variety => "for variety of answers and branches".into(),
        }
    }

    /// Whether the answer to a pack of the first few is as long as theirs together. The rows of one
    /// list of points, say, can be packed too, and are no tests.
    fn holds_tests(&self, inputs: &[&Input]) -> Result<bool> {
        let Some(shape) = self.inputs.shape() else { return Ok(false) };
        let few = Vec::from_iter(
            inputs.iter().copied().filter(|it| shape.tests_in(it) == Some(1)).take(3),
        );
        let [(pack, 2..)] = &shape.packs(&few, PACK_BYTES)[..] else { return Ok(false) };
        let worker = &mut *self.tester.judge.machine.worker()?;
        let mut lines = Vec::new();
        for input in few.iter().copied().chain([pack]) {
            let Answered::Agreed(entry) = self.answerer().text(worker, &input.text)? else {
                return Ok(false);
            };
            let answer =
                entry.case.answer.as_deref().map(files::read).transpose()?.unwrap_or_default();
            lines.push(
                answer
                    .split(|&byte| byte == b'\n')
                    .filter(|line| !line.trim_ascii().is_empty())
                    .count(),
            );
        }
        Ok(lines.pop() == Some(lines.iter().sum()) && !lines.contains(&0))
    }

    /// Returns the entry of each that got into the corpus.
    fn fill_with_texts(&mut self, texts: &[&String]) -> Result<Vec<Option<usize>>> {
        let (answerer, mut entries) = (self.answerer(), Vec::new());
        let task = |worker: &mut Worker, index: usize| answerer.text(worker, texts[index]);
        self.tester.judge.machine.in_order_until(
            &self.end_of(Phase::AddStructures),
            texts.len(),
            task,
            |_, answered| {
                entries.push(self.record(answered, None)?);
                Ok(std::ops::ControlFlow::Continue(()))
            },
        )?;
        Ok(entries)
    }
}
