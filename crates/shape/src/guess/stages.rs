//! Going from a guess to ever less likely inputs, and telling how far one has strayed.

use super::ranges::{Reach, Seen};
use super::rules::Ladder;
use super::rules::Strength::{self, Likely, Possible, Slight, Sure};
use super::{Guess, holding};
use crate::{Id, Input, Loop, ROOT, Request, Shape, Span, tree};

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
const SCHEDULE: [(usize, &[usize]); 6] = [
    (Stages::FIRST_WIDENED, &[0]),
    (30, &[1, 1, 0]),
    (48, &[2, 2, 1, 2, 3]),
    (72, &[6, 2, 3, 7, 2]),
    (120, &[2, 4, 5, 1, 6, 2, 7]),
    (usize::MAX, &[2, 4, 1, 5, 7, 0, 2, 3, 6, 8, 4]),
];

pub struct Stages {
    pub guess: Guess,
    shapes: Vec<Shape>,
}

impl Stages {
    /// The index of a search's first input that may be unlike the samples.
    pub const FIRST_WIDENED: usize = 12;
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

    /// With the likely rules, and sizes that can grow.
    pub fn vast(&self) -> Option<Shape> {
        Shape::parse(&self.guess.text(Reach::Vast, &self.guess.rules(Likely))).ok()
    }

    /// A search's input with this index. Half of the first stage's, and a fifth of the others',
    /// are variations of a sample, which keep much of what no rule has caught.
    pub fn generate(&self, index: usize, request: &Request) -> Option<Input> {
        let (shape, samples) = (&self.shapes[stage_at(index)], &self.guess.samples);
        let every = if std::ptr::eq(shape, self.first()) { 2 } else { 5 };
        let is_variation = request.seed.is_multiple_of(every) && !request.is_largest;
        let sample = samples
            .get((request.seed / every) as usize % samples.len().max(1))
            .filter(|_| is_variation);
        sample
            .and_then(|sample| shape.vary(sample, samples, request))
            .or_else(|| shape.generate(request).ok())
    }

    /// Whether a search's input has what statements often forbid: zeros, vast values or N = 1.
    pub fn is_daring(&self, index: usize, input: &str) -> bool {
        let ((reach, weakest), floors) = (STAGES[stage_at(index)], self.floors());
        matches!(reach, Reach::Edges | Reach::Limits)
            || weakest == Sure
            || holding(&self.base(), floors.iter().collect(), &[input]).len() < floors.len()
    }

    /// The nearest input that keeps the likely rules and has no N = 1, if this one is not so already.
    pub fn tame(&self, input: &str) -> Option<Input> {
        let floors = self.floors();
        let rules =
            [self.guess.rules(Likely), floors.iter().map(String::as_str).collect()].concat();
        let shape = Shape::parse(&self.guess.text(Reach::Limits, &rules)).ok()?;
        shape.fit(&shape.survey(input).ok()?.0).filter(|tamed| tamed.text != input)
    }

    /// The layout, with no range or rule.
    fn base(&self) -> String {
        let guess = &self.guess;
        [guess.sketch.layout.clone(), guess.spellings(Reach::Limits), guess.reals()].concat()
    }

    /// For shrinking: wide ranges, and all the structure that the input has kept.
    pub fn around<'s>(&'s self, input: &str) -> Option<Shape> {
        let (guess, base) = (&self.guess, self.base());
        let strong = |ladder: &'s Ladder| {
            // That one value is below another costs no token to keep.
            let is_free = |rule: &str| {
                rule.split_once(" < ").is_some_and(|(below, above)| {
                    self.is_lone(above) && (self.is_lone(below) || below.starts_with("1 <= "))
                })
            };
            ladder
                .iter()
                .filter(move |(rule, strength)| *strength > Slight || is_free(rule))
                .map(|(rule, _)| rule)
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
        let floors = self.floors();
        rules.extend(
            holding(&base, floors.iter().collect(), &[input]).into_iter().map(String::as_str),
        );
        let fitting = |reach| {
            Shape::parse(&guess.text(reach, &rules)).ok().filter(|shape| shape.check(input).is_ok())
        };
        fitting(Reach::Limits).or_else(|| fitting(Reach::Edges))
    }

    /// Whether a name is that of a value which is no size and comes once in a test.
    fn is_lone(&self, term: &str) -> bool {
        let shape = self.first();
        self.guess.seen.iter().filter(|seen| seen.term == term && !seen.is_size).any(|seen| {
            let scope = shape.variables[seen.id].scope;
            let repeat = &shape.loops[scope];
            let is_t = repeat.count.as_variable().is_some_and(|id| shape.variables[id].name == "T");
            scope == ROOT
                || !repeat.is_array
                    && (is_t || repeat.counter().is_some() && shape.layout().len() == 1)
        })
    }

    /// Many statements forbid N = 1 or a grid of one column, and 2 is about as easy to read.
    fn floors(&self) -> Vec<String> {
        let (shape, seen) = (self.first(), &self.guess.seen);
        let is_named =
            |seen: &&Seen| seen.term.chars().all(char::is_alphabetic) && seen.term != "T";
        let first_size = seen.iter().filter(is_named).find(|seen| seen.is_size).map(|seen| seen.id);
        let is_width = |id: Id| {
            let counts_a_row = |own: &Loop| {
                own.is_array
                    && own.count.as_variable() == Some(id)
                    && shape.variables[id].scope != own.parent
            };
            shape.loops.iter().any(counts_a_row)
                || shape.variables.iter().any(|word| {
                    word.traits.length_from.contains(&id) && word.scope != shape.variables[id].scope
                })
        };
        let has_floor = |seen: &&Seen| {
            seen.span.low >= 2
                && seen.decimals == 0
                && (Some(seen.id) == first_size
                    || is_width(seen.id)
                    || self.is_lone(&seen.term) && !seen.is_position)
        };
        seen.iter()
            .filter(is_named)
            .filter(has_floor)
            .map(|seen| format!("{} >= 2", seen.term))
            .collect()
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
                let [own, theirs] = [own, theirs].map(|value| tree::show(value, seen.decimals));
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

fn stage_at(index: usize) -> usize {
    let turns = SCHEDULE.iter().find(|(end, _)| index < *end).map_or(&[0][..], |(_, turns)| turns);
    turns[index % turns.len()]
}
