//! Going from a guess to ever less likely inputs, and telling how far one has strayed.

use super::ranges::Reach;
use super::rules::Ladder;
use super::rules::Strength::{self, Likely, Possible, Slight, Sure};
use super::text::show;
use super::{Guess, holding};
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

    /// A search's input with this index. Half of the first stage's, and a fifth of the others',
    /// are variations of a sample, which keep much of what no rule has caught.
    pub fn generate(&self, index: usize, request: &Request) -> Option<Input> {
        let (shape, samples) = (self.at(index), &self.guess.samples);
        let every = if std::ptr::eq(shape, self.first()) { 2 } else { 5 };
        let is_variation = request.seed.is_multiple_of(every) && !request.is_largest;
        let sample = samples
            .get((request.seed / every) as usize % samples.len().max(1))
            .filter(|_| is_variation);
        sample
            .and_then(|sample| shape.vary(sample, samples, request))
            .or_else(|| shape.generate(request).ok())
    }

    fn at(&self, index: usize) -> &Shape {
        let turns =
            SCHEDULE.iter().find(|(end, _)| index < *end).map_or(&[0][..], |(_, turns)| turns);
        &self.shapes[turns[index % turns.len()]]
    }

    /// For shrinking: wide ranges, and all the structure that the input has kept.
    pub fn around<'s>(&'s self, input: &str) -> Option<Shape> {
        let guess = &self.guess;
        let base =
            [guess.sketch.layout.clone(), guess.spellings(Reach::Limits), guess.reals()].concat();
        let strong = |ladder: &'s Ladder| {
            ladder.iter().filter(|(_, strength)| *strength > Slight).map(|(rule, _)| rule)
        };
        // A graph's rule needs that of its vertices, so those go first.
        let (positions, others): (Vec<_>, Vec<_>) =
            guess.ladders.iter().partition(|ladder| ladder[0].0.starts_with(['0', '1']));
        let mut rules: Vec<&str> = Vec::new();
        for ladders in [positions, others] {
            let base = rules.iter().fold(base.clone(), |base, rule| base + rule + "\n");
            let kept = holding(&base, ladders.iter().copied().flat_map(strong).collect(), &[input]);
            rules.extend(
                ladders
                    .into_iter()
                    .filter_map(|ladder| strong(ladder).find(|rule| kept.contains(rule)))
                    .map(String::as_str),
            );
        }
        // Many statements forbid N = 1, and an input with N = 2 is about as easy to read.
        let sizes = guess
            .seen
            .iter()
            .filter(|seen| seen.is_size && seen.term.chars().all(char::is_alphabetic));
        let first_size = sizes
            .into_iter()
            .find(|seen| seen.term != "T")
            .filter(|seen| seen.span.low >= 2)
            .map(|seen| format!("{} >= 2", seen.term));
        rules.extend(
            holding(&base, first_size.iter().collect(), &[input]).into_iter().map(String::as_str),
        );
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
        for seen in guess.seen.iter().filter(|seen| !seen.is_position || seen.is_code()) {
            let (Span { low, high }, term) =
                (extents[seen.id], seen.term.replace("count ", "the number of "));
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
