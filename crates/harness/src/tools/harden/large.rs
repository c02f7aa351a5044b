//! Choosing the structures that are made at the limits: the attacks, the one that costs the trusted
//! solution most, and others that take it different ways.

use std::cmp::Reverse;
use std::collections::HashSet;

use std::ops::ControlFlow::Continue;

use anyhow::Result;
use judge_shape::{Attack, Edge, Shape, Structure};

use super::corpus::{Entry, Scale};
use super::fill::Answered;
use super::goals::Goal;
use super::{Campaign, Phase};
use crate::model::hardening::Source;
use crate::model::probes;
use crate::sys::Worker;
use crate::tools::inputs::Clues;
use crate::tools::stress::Exploration;

const STRUCTURES: usize = 12;
const ROOM: f64 = 2e6;

impl Campaign<'_> {
    pub(super) fn add_structures(&mut self, exploration: &Exploration) -> Result<()> {
        let has_large_inputs =
            self.corpus.entries.iter().any(|entry| entry.scale() == Scale::Largest);
        let Some(shape) = self.inputs.shape().filter(|_| has_large_inputs) else { return Ok(()) };
        let (problem, programs) = (self.tester.problem, self.solutions.programs());
        let mut attacks = Vec::new();
        for attack in
            programs.iter().flat_map(|(program, _)| Clues::of(problem, program, []).attacks)
        {
            attacks.extend((!attacks.contains(&attack)).then_some(attack));
        }
        let mut edges = structured_edges(shape, &attacks, &exploration.structures);
        let is_a_case =
            |name: &str| self.corpus.entries.iter().any(|entry| entry.bare_name == name);
        // Then it has been done before, and the others were left out for being no different.
        if 2 * edges.iter().filter(|edge| is_a_case(&edge.name)).count() >= edges.len() {
            return Ok(());
        }
        edges.retain(|edge| {
            !is_a_case(&edge.name) && self.goals.iter().all(|goal| goal.name != edge.name)
        });
        let (answerer, seed) = (self.answerer(), self.request.seed);
        let task = |worker: &mut Worker, index: usize| match shape.generate_at(&edges[index], seed)
        {
            Some(input) => answerer.text(worker, &input.text),
            None => Ok(Answered::Invalid(String::new())),
        };
        let end = self.end_of(Phase::AddStructures);
        self.tester.judge.machine.in_order_until(&end, edges.len(), task, |index, mut answered| {
            let Edge { name, purpose, .. } = &edges[index];
            self.progress(format!("making {name}"));
            if let Answered::Agreed(entry) = &mut answered {
                entry.is_largest = true;
            }
            let own =
                self.record(answered, None)?.filter(|&own| !Entry::is_stored(&self.corpus[own]));
            self.goals.push(Goal::of_one(
                &self.corpus,
                Source::Largest,
                name.clone(),
                purpose.clone(),
                own,
            ));
            Ok(Continue(()))
        })
    }
}

/// `tried` has the trusted solution's counts on each, at middling size.
fn structured_edges(
    shape: &Shape,
    attacks: &[Attack],
    tried: &[(Structure, Vec<u64>)],
) -> Vec<Edge> {
    let attacks = attacks.iter().map(|&attack| Structure::attacking(attack, 0));
    let mut edges = Vec::from_iter(attacks.filter_map(|attack| shape.structured(&attack, ROOM)));
    let (mut open, mut known) = (Vec::from_iter(tried), HashSet::new());
    open.sort_by_key(|(_, counts)| Reverse(probes::work(counts)));
    let most = edges.len() + STRUCTURES;
    while edges.len() < most && !open.is_empty() {
        // By turns the heaviest that is left, and the one that does most that is new.
        let gain = |at: &usize| {
            Reverse(probes::features(&open[*at].1).filter(|it| !known.contains(it)).count())
        };
        let next =
            if edges.len() % 2 == 0 { 0 } else { (0..open.len()).min_by_key(gain).unwrap_or(0) };
        let (structure, counts) = open.remove(next);
        let edge = shape
            .structured(structure, ROOM)
            .filter(|new| edges.iter().all(|old| old.name != new.name));
        known.extend(edge.iter().flat_map(|_| probes::features(counts)));
        edges.extend(edge);
    }
    edges
}
