//! Guessing a shape from inputs.
//!
//! The guess is text in the shape language, like a shape that a user writes. First a layout is
//! searched for. Then rules are proposed freely, and those that an input breaks are dropped.

mod form;
mod mutate;
mod ranges;
mod rules;
mod search;
mod sketch;
mod stages;
#[cfg(test)]
mod tests;
mod text;
mod words;

pub use mutate::mutate;
use ranges::{Reach, Seen};
use rules::{Ladder, Proposer, Strength};
use sketch::Sketch;
pub use stages::Stages;

use judge_common::Sorting;

use super::{Node, Request, Shape};

/// The layout is searched for in the smallest few inputs, and then tried on the rest.
const MOST_SEARCHED: usize = 8;
const SEARCHED_BYTES: usize = 6000;
/// Layouts that cost no more than this above the best are worth a mention.
const CLOSE: f64 = 0.8;

pub struct Guess {
    sketch: Sketch,
    seen: Vec<Seen>,
    ladders: Vec<Ladder>,
    inputs: usize,
    /// The small ones.
    samples: Vec<Vec<Node>>,
    /// Another layout that fits about as well.
    rival: Option<String>,
}

impl Guess {
    /// `None` if no layout fits.
    pub fn new(inputs: &[String]) -> Option<Guess> {
        Guess::ranked(inputs).next()
    }

    /// One for each layout that fits, the likeliest first.
    pub fn ranked(inputs: &[String]) -> impl Iterator<Item = Guess> {
        let mut inputs = Vec::from_iter(
            inputs.iter().map(String::as_str).filter(|text| !text.trim().is_empty()),
        );
        inputs.order_by_key(|text| (text.len(), *text));
        inputs.dedup();
        let mut sketches = sketches(&inputs).into_iter().peekable();
        std::iter::from_fn(move || {
            let sketch = sketches.next().filter(|sketch| !sketch.is_empty_talk)?;
            let rival = sketches
                .peek()
                .filter(|next| next.misses == sketch.misses && next.cost < sketch.cost + CLOSE)
                .map(|next| next.layout.clone());
            Some(
                Guess {
                    sketch,
                    seen: Vec::new(),
                    ladders: Vec::new(),
                    inputs: inputs.len(),
                    samples: Vec::new(),
                    rival,
                }
                .with_rules(&inputs),
            )
        })
        .take(4)
        .flatten()
    }

    fn with_rules(mut self, inputs: &[&str]) -> Option<Guess> {
        let base =
            [self.sketch.layout.clone(), self.spellings(Reach::Samples), self.reals()].concat();
        let shape = Shape::parse(&base).ok()?;
        let (inputs, samples): (Vec<&str>, Vec<Vec<Node>>) =
            inputs.iter().filter_map(|&text| Some((text, shape.survey(text).ok()?.0))).unzip();
        self.sketch.misses = self.inputs - inputs.len();
        let mut seen = ranges::survey(&shape, samples.first().and(Some(&samples))?);
        let proposer = Proposer { shape: &shape, seen: &seen, samples: &samples };

        let bounds = proposer.bounds();
        let holding = holding(&base, bounds.iter().map(|(_, rule)| rule).collect(), &inputs);
        let chosen = proposer.choose_bounds(&Vec::from_iter(
            bounds.iter().filter(|(_, rule)| holding.contains(&rule)).map(|(bound, _)| *bound),
        ));
        let (positions, pointers) = proposer.positions(&chosen);

        let base = positions.iter().fold(base, |base, ladder| base + &ladder[0].0 + "\n");
        let others = proposer.others(&chosen);
        let holding =
            self::holding(&base, others.iter().flatten().map(|(rule, _)| rule).collect(), &inputs);
        let kept = others.iter().map(|ladder| {
            Vec::from_iter(ladder.iter().filter(|(rule, _)| holding.contains(&rule)).cloned())
        });
        self.ladders =
            positions.into_iter().chain(kept).filter(|ladder| !ladder.is_empty()).collect();
        // Edges that all lead upwards have no cycle anyway, and it would read as "no cycle at all".
        let rising = Vec::from_iter(
            self.ladders.iter().map(|ladder| ladder[0].0.replace(" < ", " ") + " is acyclic"),
        );
        self.ladders.retain(|ladder| !rising.contains(&ladder[0].0));
        pointers.into_iter().for_each(|id| {
            seen.iter_mut().filter(|seen| seen.id == id).for_each(|seen| seen.is_position = true)
        });
        self.seen = seen;
        self.samples = samples
            .into_iter()
            .take(inputs.partition_point(|text| text.len() <= SEARCHED_BYTES))
            .collect();
        self.drop_what_is_in_the_way(&inputs);
        Some(self)
    }

    /// Together the rules may leave little but the samples, or more than can be built. The weakest go.
    fn drop_what_is_in_the_way(&mut self, inputs: &[&str]) {
        for _ in 0..8 {
            let text = self.text(Reach::Samples, &self.rules(Strength::Slight));
            let is_new = |shape: &Shape, seed| {
                Ok(shape.generate(&Request::new(seed, 10 * seed))?.text).map(|new| {
                    inputs.iter().all(|old| !old.split_whitespace().eq(new.split_whitespace()))
                })
            };
            let is_small = inputs[0].len() < SEARCHED_BYTES;
            let tried =
                Shape::parse(&text).and_then(|shape| {
                    (0..if is_small { 6 } else { 0 })
                        .map(|seed| is_new(&shape, seed))
                        .collect::<Result<Vec<_>, super::Mistake>>()
                });
            let blamed = match &tried {
                Ok(are_new) if are_new.contains(&true) || !is_small => return,
                Ok(_) => None,
                Err(mistake) => self.ladders.iter().position(|ladder| {
                    text.lines().nth(mistake.place.line - 1) == Some(&ladder[0].0)
                        && ladder[0].1 < Strength::Likely
                }),
            };
            let Some(weakest) = blamed.or((0..self.ladders.len())
                .rev()
                .min_by_key(|&index| self.ladders[index][0].1 as u8))
            else {
                return;
            };
            self.ladders[weakest].remove(0);
            self.ladders.retain(|ladder| !ladder.is_empty());
        }
    }

    pub fn has_rival(&self) -> bool {
        self.rival.is_some()
    }
}

/// The layouts that fit, the likeliest first. `inputs` rise in size.
fn sketches(inputs: &[&str]) -> Vec<Sketch> {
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
        found = Vec::from_iter(
            layouts
                .into_iter()
                .take((50 * SEARCHED_BYTES / inputs[0].len()).max(2))
                .map(|layout| (Sketch::new(&layout.forms, layout.cost, small), layout)),
        );
        searched.truncate(if searched.len() > 3 { searched.len() / 2 } else { 0 });
    }
    let order = |a: &Sketch, b: &Sketch| {
        (a.cost + 6.0 * a.misses as f64).total_cmp(&(b.cost + 6.0 * b.misses as f64))
    };
    found.order_by(|a, b| order(&a.0, &b.0));
    let mut sketches = Vec::from_iter(
        found
            .into_iter()
            .take(if inputs.iter().map(|text| text.len()).sum::<usize>() > 50 * SEARCHED_BYTES {
                2
            } else {
                4
            })
            .map(|(sketch, layout)| {
                if small.len() < all.len() {
                    Sketch::new(&layout.forms, layout.cost, &all)
                } else {
                    sketch
                }
            }),
    );
    sketches.order_by(order);
    sketches.dedup_by(|a, b| a.layout == b.layout);
    sketches
}

/// The rules that no input breaks. `base` is the layout and what is known already.
fn holding<'r>(base: &str, mut rules: Vec<&'r String>, inputs: &[&str]) -> Vec<&'r String> {
    let first_line = base.lines().count() + 1;
    rules.truncate(1500);
    let (mut inputs, mut shape) = (inputs, None);
    while let [text, later @ ..] = inputs
        && !rules.is_empty()
    {
        let parsed = shape.get_or_insert_with(|| {
            Shape::parse_for_reading(
                &rules.iter().fold(base.to_string(), |text, rule| text + rule + "\n"),
            )
        });
        let broken = match parsed {
            Ok(shape) => {
                inputs = later;
                shape.survey(text).map(|(_, broken)| broken).unwrap_or_default()
            }
            // The language cannot say it of these names.
            Err(mistake) if mistake.place.line >= first_line => [mistake.place.line].into(),
            Err(_) => return Vec::new(),
        };
        let mut lines = first_line..;
        rules.retain(|_| lines.next().is_some_and(|line| !broken.contains(&line)));
        shape = shape.filter(|_| broken.is_empty());
    }
    rules
}
