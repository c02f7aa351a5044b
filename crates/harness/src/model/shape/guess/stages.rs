//! Going from a guess to ever less likely inputs, and telling how far one has strayed.

use super::ranges::Reach;
use super::rules::Strength::{self, Likely, Possible, Slight, Sure};
use super::{Guess, holding, show};
use crate::model::shape::{Input, Request, Shape, Span};

/// How far each stage's ranges go, and the weakest rules that it keeps.
const STAGES: [(Reach, Strength); 9] = [
    (Reach::Samples, Slight),
    (Reach::Near, Possible),
    (Reach::Near, Likely),
    (Reach::Far, Possible),
    (Reach::Far, Likely),
    (Reach::Edges, Likely),
    (Reach::Limits, Possible),
    (Reach::Limits, Likely),
    (Reach::Near, Sure),
];

/// Up to each number of inputs, the stages that take turns. A wider one may give an invalid input,
/// so it waits until the narrower ones have had their chance.
const SCHEDULE: [(usize, &[usize]); 5] = [
    (14, &[0]),
    (36, &[1, 1, 0]),
    (72, &[2, 2, 1, 2, 3]),
    (120, &[2, 4, 5, 1, 6, 2, 7]),
    (usize::MAX, &[2, 4, 1, 5, 7, 0, 2, 3, 6, 8, 4]),
];

pub struct Stages {
    pub guess: Guess,
    shapes: Vec<Shape>,
}

impl Stages {
    pub fn new(guess: Guess) -> Option<Stages> {
        let mut shapes = Vec::new();
        for (reach, weakest) in STAGES {
            let parse =
                |reach, weakest| Shape::parse(&guess.text(reach, &guess.rules(weakest))).ok();
            shapes.push(parse(reach, weakest).or_else(|| parse(Reach::Samples, Slight))?);
        }
        Some(Stages { guess, shapes })
    }

    /// The guess as it is printed.
    pub fn first(&self) -> &Shape {
        &self.shapes[0]
    }

    /// A search's input with this index. Half of the first stage's are variations of a sample,
    /// which keep much of what no rule has caught.
    pub fn generate(&self, index: usize, request: &Request) -> Option<Input> {
        let (shape, samples) = (self.at(index), &self.guess.samples);
        let is_variation = std::ptr::eq(shape, self.first())
            && request.seed.is_multiple_of(2)
            && !request.is_largest;
        let sample = samples
            .get((request.seed / 2) as usize % samples.len().max(1))
            .filter(|_| is_variation);
        sample
            .and_then(|sample| shape.vary(sample, request))
            .or_else(|| shape.generate(request).ok())
    }

    fn at(&self, index: usize) -> &Shape {
        let turns =
            SCHEDULE.iter().find(|(end, _)| index < *end).map_or(&[0][..], |(_, turns)| turns);
        &self.shapes[turns[index % turns.len()]]
    }

    /// For shrinking: wide ranges, and all the structure that the input has kept.
    pub fn around(&self, input: &str) -> Option<Shape> {
        let guess = &self.guess;
        let base =
            [guess.sketch.layout.clone(), guess.spellings(Reach::Limits), guess.reals()].concat();
        let mut rules: Vec<&str> = Vec::new();
        // One ladder at a time, since a graph's rule needs that of its vertices.
        for ladder in &guess.ladders {
            let base = rules
                .iter()
                .filter(|rule| rule.starts_with(['0', '1']))
                .fold(base.clone(), |base, rule| base + rule + "\n");
            let strong =
                ladder.iter().filter(|(_, strength)| *strength > Slight).map(|(rule, _)| rule);
            rules.extend(
                holding(&base, strong.collect(), &[input]).first().map(|rule| rule.as_str()),
            );
        }
        let fitting = |reach| {
            Shape::parse(&guess.text(reach, &rules)).ok().filter(|shape| shape.check(input).is_ok())
        };
        fitting(Reach::Limits).or_else(|| fitting(Reach::Edges))
    }

    /// Each way in which an input is unlike all the samples.
    pub fn departures(&self, input: &str) -> Vec<String> {
        let (guess, shape) = (&self.guess, self.first());
        let Ok((nodes, broken)) = shape.survey(input) else {
            return vec!["this has another layout than the samples".into()];
        };
        let extents = shape.extents(&nodes);
        let mut departures = Vec::new();
        for seen in guess.seen.iter().filter(|seen| !seen.is_position) {
            let (Span { low, high }, term) = (extents[seen.id], &seen.term);
            let ends = [
                (low < seen.span.low, low, "≥", seen.span.low),
                (high > seen.span.high, high, "≤", seen.span.high),
            ];
            for (_, own, sign, theirs) in ends.into_iter().filter(|(is_past, ..)| *is_past) {
                let [own, theirs] = [own, theirs].map(|value| show(value, seen.decimals));
                departures.push(format!(
                    "this has {term} = {own}, and the samples have {term} {sign} {theirs}"
                ));
            }
        }
        let rules = guess.rules(Slight);
        let ranges = guess.sketch.layout.lines().count()
            + guess.ranges(Reach::Samples, &rules).lines().count();
        let text = guess.text(Reach::Samples, &rules);
        let others = text.lines().zip(1..).skip(ranges).filter(|(_, line)| broken.contains(line));
        let others = Vec::from_iter(others.map(|(rule, _)| format!("`{rule}`"))).join(" and ");
        departures.extend(
            (!others.is_empty()).then(|| format!("this breaks {others}, which the samples keep")),
        );
        departures
    }
}
