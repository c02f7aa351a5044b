//! Guessing a shape from inputs.
//!
//! A guess is a tree, like that of a shape which a user writes. First a layout is searched for. Then
//! rules are proposed freely, and those that an input breaks are dropped.

mod complete;
mod counts;
mod enrich;
mod form;
mod loosen;
mod mutate;
mod ranges;
mod rules;
mod search;
mod sketch;
mod stages;
#[cfg(test)]
mod tests;

mod widen;
mod words;
mod write;

use std::collections::BTreeSet;

pub use complete::complete;
pub use enrich::enrich;
pub use loosen::loosen;
pub use mutate::mutate;
use ranges::{Reach, Seen};
use rules::{Ladder, Proposer, Strength};
use sketch::Sketch;
pub use stages::Stages;
pub use widen::widen;

use judge_common::Sorting;

use crate::tree::{Claim, Origin, Property, Sign, Statement, Tree};
use crate::{Mistake, Node, Request, Shape};

/// The layout is searched for in the smallest few inputs, and then tried on the rest.
const MOST_SEARCHED: usize = 8;
const SEARCHED_BYTES: usize = 6000;
/// Layouts that cost no more than this above the best are worth a mention.
const CLOSE: f64 = 0.8;
/// How many layouts become guesses, and how many are offered to a reader of the statement.
const MOST_GUESSES: usize = 4;
const MOST_LAYOUTS: usize = 12;

/// A layout that fits the samples, with their ranges and the rules that they keep.
pub struct Guess {
    sketch: Sketch,
    seen: Vec<Seen>,
    ladders: Vec<Ladder>,
    inputs: usize,
    /// The small ones.
    samples: Vec<Vec<Node>>,
    /// Another layout that fits about as well.
    rival: Option<Vec<Statement>>,
}

/// The layouts that fit, the likeliest first. Each has only the constraints that it takes to read the
/// samples: the lengths and letters of words, and a vast bound that gives a real its decimals.
pub fn layouts(samples: &[String]) -> Vec<Tree> {
    let sketches = sketches(&by_size(samples), MOST_LAYOUTS).into_iter();
    let fitting = sketches.filter(|sketch| !sketch.is_trivial && sketch.misses == 0);
    fitting.map(|sketch| sketch.base(Reach::Samples)).collect()
}

impl Guess {
    /// `None` if no layout fits.
    pub fn new(inputs: &[String]) -> Option<Guess> {
        Guess::ranked(inputs).next()
    }

    /// One for each layout that fits, the likeliest first.
    pub fn ranked(inputs: &[String]) -> impl Iterator<Item = Guess> {
        let inputs = by_size(inputs);
        let mut sketches = sketches(&inputs, MOST_GUESSES).into_iter().peekable();
        std::iter::from_fn(move || {
            let sketch = sketches.next().filter(|sketch| !sketch.is_trivial)?;
            let rival = sketches
                .peek()
                .filter(|next| next.misses == sketch.misses && next.cost < sketch.cost + CLOSE)
                .map(|next| next.layout.clone());
            Some(Guess::with_rules(sketch, rival, &inputs))
        })
        .flatten()
    }

    fn with_rules(
        mut sketch: Sketch,
        rival: Option<Vec<Statement>>,
        all: &[&str],
    ) -> Option<Guess> {
        let mut base = sketch.base(Reach::Samples);
        let shape = Shape::new(base.clone()).ok()?;
        let read = all.iter().filter_map(|&text| Some((text, shape.read_leniently(text).ok()?.0)));
        let (inputs, mut samples): (Vec<&str>, Vec<Vec<Node>>) = read.unzip();
        sketch.misses = all.len() - inputs.len();
        let mut seen = ranges::survey(&shape, samples.first().and(Some(&samples))?);
        let proposer = Proposer { shape: &shape, seen: &seen, samples: &samples };

        let bounds = proposer.bounds();
        let holding = kept_by_all(&base, bounds.iter().map(|(_, rule)| rule).collect(), &inputs);
        let chosen = proposer.choose_bounds(&Vec::from_iter(
            bounds.iter().filter(|(_, rule)| holding.contains(&rule)).map(|(bound, _)| *bound),
        ));
        let (positions, pointers) = proposer.positions(&chosen);

        base.add(positions.iter().map(|ladder| ladder[0].0.clone()), Origin::SampleRule);
        let others = proposer.others(&chosen);
        let holding =
            kept_by_all(&base, others.iter().flatten().map(|(rule, _)| rule).collect(), &inputs);
        let kept = others.iter().map(|ladder| {
            Vec::from_iter(ladder.iter().filter(|(rule, _)| holding.contains(&rule)).cloned())
        });
        let mut ladders =
            Vec::from_iter(positions.into_iter().chain(kept).filter(|own| !own.is_empty()));
        // Edges that all lead upwards have no cycle anyway, and it would read as "no cycle at all".
        let rising = Vec::from_iter(ladders.iter().filter_map(|own| acyclic_by(&own[0].0)));
        ladders.retain(|ladder| !rising.contains(&ladder[0].0));
        seen.iter_mut().for_each(|own| own.is_position = pointers.contains(&own.id));
        samples.truncate(inputs.partition_point(|text| text.len() <= SEARCHED_BYTES));
        let mut guess = Guess { sketch, seen, ladders, inputs: all.len(), samples, rival };
        guess.drop_what_is_in_the_way(&inputs);
        Some(guess)
    }

    /// Together the rules may leave little but the samples, or more than can be built. The weakest go.
    fn drop_what_is_in_the_way(&mut self, inputs: &[&str]) {
        for _ in 0..8 {
            let tree = self.tree_with(Reach::Samples, &self.rules(Strength::Slight));
            let blamed = match gives_new_inputs(&tree, inputs) {
                Ok(true) => return,
                Ok(false) => None,
                Err(mistake) => mistake.constraint().and_then(|at| tree.constraints.get(at)),
            };
            let blamed = self.ladders.iter().position(|ladder| {
                blamed.is_some_and(|own| own.claim == ladder[0].0) && ladder[0].1 < Strength::Likely
            });
            let weakest =
                (0..self.ladders.len()).rev().min_by_key(|&at| self.ladders[at][0].1 as u8);
            let Some(weakest) = blamed.or(weakest) else { return };
            self.ladders[weakest].remove(0);
            self.ladders.retain(|ladder| !ladder.is_empty());
        }
    }

    /// Whether another layout fits about as well.
    pub fn has_rival(&self) -> bool {
        self.rival.is_some()
    }
}

/// Large samples leave enough freedom, so nothing is generated for them.
fn gives_new_inputs(tree: &Tree, samples: &[&str]) -> Result<bool, Mistake> {
    let (shape, is_large) = (Shape::new(tree.clone())?, samples[0].len() >= SEARCHED_BYTES);
    let mut is_new = is_large;
    for seed in (0..6).filter(|_| !is_large) {
        let text = shape.generate(&Request::new(seed, 10 * seed))?.text;
        is_new |= samples.iter().all(|old| !old.split_whitespace().eq(text.split_whitespace()));
    }
    Ok(is_new)
}

/// `u v is acyclic`, if the rule is `u < v`.
fn acyclic_by(rule: &Claim) -> Option<Claim> {
    let (u, v) = rule.as_chain()?.names_around(Sign::Below)?;
    Some(Claim::is(&[&u.name, &v.name], &[Property::Acyclic]))
}

/// Without empty ones and copies.
fn by_size(inputs: &[String]) -> Vec<&str> {
    let mut inputs = Vec::from_iter(inputs.iter().map(String::as_str));
    inputs.retain(|text| !text.trim().is_empty());
    inputs.order_by_key(|text| (text.len(), *text));
    inputs.dedup();
    inputs
}

/// The layouts that fit, the likeliest first. `inputs` rise in size.
fn sketches(inputs: &[&str], most: usize) -> Vec<Sketch> {
    let all = Vec::from_iter(inputs.iter().map(|&text| form::split(text)));
    let all = Vec::from_iter(all.iter().map(Vec::as_slice));
    let small =
        &all[..inputs.partition_point(|text| text.len() <= SEARCHED_BYTES).max(1).min(all.len())];
    // The largest of them is the guide, since it shows the most.
    let mut searched = Vec::from_iter(
        small.iter().rev().step_by(small.len().div_ceil(MOST_SEARCHED).max(1)).copied(),
    );
    let mut found = Vec::new();
    while !searched.is_empty() && found.is_empty() {
        let mut layouts = search::layouts(&searched);
        layouts.order_by(|a, b| a.cost.total_cmp(&b.cost));
        layouts.truncate((50 * SEARCHED_BYTES / inputs[0].len()).max(2));
        found
            .extend(layouts.into_iter().map(|own| (Sketch::new(&own.forms, own.cost, small), own)));
        searched.truncate(if searched.len() > 3 { searched.len() / 2 } else { 0 });
    }
    let order = |a: &Sketch, b: &Sketch| {
        (a.cost + 6.0 * a.misses as f64).total_cmp(&(b.cost + 6.0 * b.misses as f64))
    };
    found.order_by(|a, b| order(&a.0, &b.0));
    let bytes: usize = inputs.iter().map(|text| text.len()).sum();
    found.truncate(if bytes > 50 * SEARCHED_BYTES { 2 } else { most });
    let mut sketches = Vec::from_iter(found.into_iter().map(|(sketch, own)| {
        if small.len() < all.len() { Sketch::new(&own.forms, own.cost, &all) } else { sketch }
    }));
    sketches.order_by(order);
    sketches.dedup_by(|a, b| a.layout == b.layout);
    sketches
}

/// The rules that no input breaks. `base` is the layout and what is known already.
fn kept_by_all<'r>(base: &Tree, mut rules: Vec<&'r Claim>, mut inputs: &[&str]) -> Vec<&'r Claim> {
    let first = base.constraints.len();
    rules.truncate(1500);
    while !inputs.is_empty() && !rules.is_empty() {
        let mut tree = base.clone();
        tree.add(rules.iter().copied().cloned(), Origin::SampleRule);
        let mut broken = BTreeSet::new();
        match Shape::for_reading(tree).map_err(|mistake| mistake.constraint()) {
            Ok(shape) => {
                while broken.is_empty()
                    && let Some(text) = inputs.split_off_first()
                {
                    broken = shape.read_leniently(text).unwrap_or_default().1;
                }
            }
            // The language cannot say it of these names.
            Err(Some(index)) if index >= first => broken = [index].into(),
            Err(_) => return Vec::new(),
        }
        let mut indices = first..;
        rules.retain(|_| indices.next().is_some_and(|index| !broken.contains(&index)));
    }
    rules
}
