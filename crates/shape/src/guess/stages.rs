//! Going from a guess to ever less likely inputs, and telling how far one has strayed.

use super::ranges::{Reach, Seen};
use super::rules::Strength::{self, Likely, Possible, Slight, Sure};
use super::rules::{Ladder, positions_in};
use super::{Guess, kept_by_all};
use crate::tree::{Claim, Constraint, Formula, Origin, Sign, Tree};
use crate::{Doubt, Id, Input, Loop, Mistake, ROOT, Request, Shape, Span, number};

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

/// A guess, and the ever wider shapes that a search draws from.
pub struct Stages {
    pub guess: Guess,
    /// What the user has added, which every stage keeps.
    added: Vec<Constraint>,
    shapes: Vec<Shape>,
}

impl Stages {
    /// The index of a search's first input that may be unlike the samples.
    pub const FIRST_WIDENED: usize = 12;

    pub fn new(guess: Guess) -> Option<Stages> {
        Stages { guess, added: Vec::new(), shapes: Vec::new() }.with_shapes().ok()
    }

    /// With one more constraint, as `--where` gives it. Guesses about its names give way to it.
    pub fn narrowed(mut self, text: &str) -> Result<Stages, Mistake> {
        self.added.push(self.first().tree.parse_constraint(text, Origin::Where)?);
        self.with_shapes()
    }

    fn with_shapes(self) -> Result<Stages, Mistake> {
        let stage = |&(reach, weakest)| {
            let own = self.shape(reach, &self.guess.rules(weakest));
            own.or_else(|_| self.shape(Reach::Samples, &self.guess.rules(Slight)))
        };
        Ok(Stages { shapes: STAGES.iter().map(stage).collect::<Result<_, _>>()?, ..self })
    }

    /// Where an added constraint cannot be met, the ranges widen, and then the rules on its names go.
    fn shape(&self, reach: Reach, rules: &[&Claim]) -> Result<Shape, Mistake> {
        let shape = |reach, keeps_rules: bool| {
            let mut tree = self.guess.tree_with(reach, rules);
            let is_in_the_way = |own: &Constraint| {
                own.origin == Origin::SampleRule
                    && positions_in(&own.claim).is_empty()
                    && self.added.iter().any(|added| added.shares_a_name_with(own))
            };
            tree.constraints.retain(|own| keeps_rules || !is_in_the_way(own));
            tree.constraints.extend(self.added.iter().cloned());
            Shape::new(tree)
        };
        let reaches = Reach::ALL.into_iter().filter(|&own| own >= reach && !self.added.is_empty());
        let mut others = [true, false]
            .into_iter()
            .flat_map(|keeps| reaches.clone().map(move |own| (own, keeps)));
        shape(reach, true).or_else(|mistake| {
            others.find_map(|(reach, keeps_rules)| shape(reach, keeps_rules).ok()).ok_or(mistake)
        })
    }

    /// The guess as it is printed.
    pub fn first(&self) -> &Shape {
        &self.shapes[0]
    }

    /// With the likely rules, and sizes that can grow.
    pub fn vast(&self) -> Option<Shape> {
        self.shape(Reach::Vast, &self.guess.rules(Likely)).ok()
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

    /// The shape of a search's input with this index.
    pub fn at(&self, index: usize) -> &Shape {
        &self.shapes[stage_at(index)]
    }

    /// Whether a search's input has what statements often forbid: zeros, vast values or N = 1.
    pub fn is_daring(&self, index: usize, input: &str) -> bool {
        let ((reach, weakest), floors) = (STAGES[stage_at(index)], self.floors());
        matches!(reach, Reach::Edges | Reach::Limits)
            || weakest == Sure
            || kept_by_all(&self.base(), floors.iter().collect(), &[input]).len() < floors.len()
    }

    /// The nearest input that keeps the likely rules and has no N = 1, if this one is not so already.
    pub fn tame(&self, input: &str) -> Option<Input> {
        let floors = self.floors();
        let rules = [self.guess.rules(Likely), floors.iter().collect()].concat();
        let shape = self.shape(Reach::Limits, &rules).ok()?;
        shape.fit(&shape.read_leniently(input).ok()?.0).filter(|tamed| tamed.text != input)
    }

    /// The layout, with no range or rule.
    fn base(&self) -> Tree {
        self.guess.sketch.base(Reach::Limits)
    }

    /// For shrinking: wide ranges, and all the structure that the input has kept.
    pub fn around<'s>(&'s self, input: &str) -> Option<Shape> {
        let strong = |ladder: &'s Ladder| {
            let strong = ladder.iter().filter(|(rule, own)| *own > Slight || self.is_free(rule));
            strong.map(|(rule, _)| rule)
        };
        // A graph's rule needs that of its vertices, so those go first.
        let (others, positions): (Vec<_>, Vec<_>) =
            self.guess.ladders.iter().partition(|ladder| positions_in(&ladder[0].0).is_empty());
        let mut rules: Vec<&Claim> = Vec::new();
        for ladders in [positions, others] {
            let mut base = self.base();
            base.add(rules.iter().copied().cloned(), Origin::SampleRule);
            let kept =
                kept_by_all(&base, ladders.iter().copied().flat_map(strong).collect(), &[input]);
            let strictest = |ladder| strong(ladder).find(|rule| kept.contains(rule));
            rules.extend(ladders.into_iter().filter_map(strictest));
        }
        let floors = self.floors();
        rules.extend(kept_by_all(&self.base(), floors.iter().collect(), &[input]));
        let fitting = |reach| self.shape(reach, &rules).ok().filter(|own| own.check(input).is_ok());
        fitting(Reach::Limits).or_else(|| fitting(Reach::Edges))
    }

    /// That a value is below a lone one costs no token to keep.
    fn is_free(&self, rule: &Claim) -> bool {
        let Some(chain) = rule.as_chain() else { return false };
        let are_lone = |link: &[Formula]| link.iter().all(|term| self.is_lone(term));
        match (&chain.links[..], &chain.signs[..]) {
            ([below, above], [Sign::Below]) => are_lone(below) && are_lone(above),
            ([first, _, above], [_, Sign::Below]) => *first == [1.into()] && are_lone(above),
            _ => false,
        }
    }

    /// Whether a name is that of a value which is no size and comes once in a test.
    fn is_lone(&self, term: &Formula) -> bool {
        let shape = self.first();
        self.guess.seen.iter().filter(|seen| seen.term == *term && !seen.is_size).any(|seen| {
            let scope = shape.variables[seen.id].scope;
            let repeat = &shape.loops[scope];
            let is_t = repeat.count.as_variable().is_some_and(|id| shape.variables[id].name == "T");
            scope == ROOT
                || !repeat.is_array
                    && (is_t || repeat.counter().is_some() && shape.layout().len() == 1)
        })
    }

    /// Many statements forbid N = 1 or a grid of one column, and 2 is about as easy to read.
    fn floors(&self) -> Vec<Claim> {
        let (shape, seen) = (self.first(), &self.guess.seen);
        let is_named = |seen: &&Seen| matches!(seen.term, Formula::Name(_)) && seen.name != "T";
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
            .map(|seen| Claim::compare(&*seen.name, Sign::AtLeast, 2))
            .collect()
    }

    /// Each way in which an input is unlike all the samples.
    pub fn doubts(&self, input: &str) -> Vec<Doubt> {
        let shape = self.first();
        let Ok((nodes, broken)) = shape.read_leniently(input) else {
            return vec![Doubt::OtherLayout];
        };
        let (extents, mut doubts) = (shape.extents(&nodes), Vec::new());
        for seen in self.guess.seen.iter().filter(|seen| !seen.is_position || seen.is_code()) {
            let (Span { low, high }, number) =
                (extents[seen.id], |own| number::show(own, seen.decimals));
            let beyond = |value, sign, limit| Doubt::Beyond {
                term: seen.term.clone(),
                value: number(value),
                sign,
                limit: number(limit),
            };
            doubts.extend((low < seen.span.low).then(|| beyond(low, Sign::AtLeast, seen.span.low)));
            doubts.extend(
                (high > seen.span.high).then(|| beyond(high, Sign::AtMost, seen.span.high)),
            );
        }
        doubts.extend(shape.breach(broken, |own| own.is_guessed() && !is_range(own)));
        doubts
    }
}

/// As `1 <= N <= 5` is, and `|row| = C` is not.
pub fn is_range(Constraint { claim, origin, .. }: &Constraint) -> bool {
    let mut terms = claim.as_chain().into_iter().flat_map(|chain| chain.links.iter().flatten());
    *origin == Origin::SampleRange && terms.any(|term| term.unknowns().is_empty())
}

fn stage_at(index: usize) -> usize {
    let turns = SCHEDULE.iter().find(|(end, _)| index < *end).map_or(&[0][..], |(_, turns)| turns);
    turns[index % turns.len()]
}
