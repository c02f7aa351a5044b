//! What a set of cases should do, and which inputs of the corpus do it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use judge_shape::Edge;

use super::answers::Kind;
use super::corpus::{Corpus, Entry, Scale};
use super::inputs::Wanted;
use crate::model::Sorting;
use crate::model::hardening::Source;

/// With more different ones, words are what the problem computes, and none is special.
const MOST_WORDS: usize = 5;
/// A set with so many cases of one scale needs no random ones of it.
const PLENTY: usize = 12;
/// How many goals of each source come first, so that even a short run has some of each.
const MOST_URGENT: [(Source, usize); 3] =
    [(Source::Largest, 2), (Source::Edge, 1), (Source::Variety, 1)];
/// How many random cases of each scale a set gets.
const SMALL_CASES: usize = 3;
const SMALL_CASES_IF_ALL_ARE: usize = 10;
const MID_CASES: usize = 4;
const LARGEST_CASES_WITHOUT_EDGES: usize = 4;
/// An input counts as large if the longest is less than so many times its size.
const LARGE_WITHIN_FACTOR: u64 = 10;
/// Times are alike if they differ by less than this factor, and this long more.
const NOISE_FACTOR: f64 = 1.3;
const NOISE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Goal {
    pub name: String,
    pub purpose: String,
    pub source: Source,
    pub urgency: Urgency,
    pub met_by: BTreeSet<usize>,
    /// The entry that was made for it.
    pub own: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    WrongSolution,
    /// The first of each kind, so that even a few cases have some of all.
    First,
    Mutant,
    Usual,
    Minor,
    /// Takes what room is left.
    Spare,
}

impl Goal {
    pub fn new(
        source: Source,
        name: String,
        purpose: String,
        met_by: impl IntoIterator<Item = usize>,
    ) -> Goal {
        Goal {
            name,
            purpose,
            source,
            urgency: Urgency::Usual,
            met_by: met_by.into_iter().collect(),
            own: None,
        }
    }

    /// A goal that only one new input meets, and any case that has its name.
    pub fn of_one(
        corpus: &Corpus,
        source: Source,
        name: String,
        purpose: String,
        own: Option<usize>,
    ) -> Goal {
        let namesakes = corpus.such_that(|entry| entry.bare_name == name);
        Goal { own, ..Goal::new(source, name, purpose, namesakes.into_iter().chain(own)) }
    }
}

/// All but those about answers and about killing a program.
pub fn of_inputs(corpus: &mut Corpus, edges: &[Edge]) -> Vec<Goal> {
    mark_largest_cases(corpus);
    let mut goals =
        if edges.is_empty() { vec![of_the_smallest(corpus)] } else { of_edges(corpus, edges) };
    goals.extend(of_random_inputs(corpus, !edges.is_empty()));
    goals.extend(of_the_slowest(corpus, &goals));
    for (source, count) in MOST_URGENT {
        let first = goals.iter_mut().filter(|goal| goal.source == source).take(count);
        first.for_each(|goal| goal.urgency = Urgency::First);
    }
    goals
}

fn mark_largest_cases(corpus: &mut Corpus) {
    let largest = || corpus.entries.iter().filter(|entry| entry.is_largest);
    let bulk = largest().filter_map(|entry| Some(entry.profile.as_ref()?.bulk)).max();
    let bytes = largest().map(|entry| entry.bytes).max();
    for entry in corpus.entries.iter_mut().filter(|entry| entry.is_stored()) {
        entry.is_largest = match (&entry.profile, bulk) {
            (Some(profile), Some(bulk)) => profile.is_largest(bulk),
            _ => bytes.is_some_and(|bytes| 2 * entry.bytes > bytes),
        };
    }
}

fn of_the_smallest(corpus: &Corpus) -> Goal {
    let smallest = (0..corpus.entries.len()).min_by_key(|&index| corpus[index].bytes);
    Goal::of_one(
        corpus,
        Source::Edge,
        "edge-smallest".into(),
        "the smallest that was generated".into(),
        smallest,
    )
}

fn of_edges(corpus: &Corpus, edges: &[Edge]) -> Vec<Goal> {
    let bulk = corpus
        .entries
        .iter()
        .filter_map(|entry| Some(entry.profile.as_ref()?.bulk))
        .max()
        .unwrap_or(0);
    let is_made_for = |entry: &Entry, edge: usize| entry.made_for.contains(&Wanted::first_at(edge));
    let is_at = |entry: &Entry, edge: &Edge| {
        let Some(profile) = entry.profile.as_ref().filter(|profile| profile.is_at(edge)) else {
            return false;
        };
        if edge.is_largest() { profile.is_largest(bulk) } else { entry.scale() < Scale::Largest }
    };
    let goals = edges.iter().enumerate().map(|(index, edge)| {
        let own = corpus.such_that(|entry| is_made_for(entry, index)).pop();
        let source = if edge.is_largest() { Source::Largest } else { Source::Edge };
        let mut goal = Goal::of_one(corpus, source, edge.name.clone(), edge.purpose.clone(), own);
        if own
            .and_then(|own| corpus[own].profile.as_ref())
            .is_some_and(|it| it.falls_short_of(edge))
        {
            let name = edge.name.replacen('-', "-towards-", 1);
            let bound = if edge.is_largest() { "the constraints allow" } else { "its sizes allow" };
            let purpose = format!("as near as {bound} to: {}", edge.purpose);
            goal = Goal::of_one(corpus, source, name, purpose, own);
        }
        // A random input that is at the edge by chance may be dull in every other way.
        let may_stand_in = |entry: &Entry| {
            entry.is_stored() || (0..index).any(|earlier| is_made_for(entry, earlier))
        };
        goal.met_by.extend(corpus.such_that(|entry| may_stand_in(entry) && is_at(entry, edge)));
        Goal { urgency: if edge.is_minor { Urgency::Minor } else { Urgency::Usual }, ..goal }
    });
    goals.collect()
}

fn of_random_inputs(corpus: &Corpus, has_edges: bool) -> Vec<Goal> {
    let are_all_small = corpus.entries.iter().all(|entry| entry.scale() == Scale::Small);
    let small = if are_all_small { SMALL_CASES_IF_ALL_ARE } else { SMALL_CASES };
    let largest = if has_edges { 1 } else { LARGEST_CASES_WITHOUT_EDGES };
    let wanted = [
        (MID_CASES, Scale::Mid, Source::Variety, "random-mid", "random, of middling size"),
        (small, Scale::Small, Source::Variety, "random-small", "random, and small"),
        (largest, Scale::Largest, Source::Largest, "largest", "largest, in a random style"),
    ];
    let mut goals = Vec::new();
    for (count, scale, source, name, purpose) in wanted {
        for (entry, number) in best_random_inputs(corpus, scale, count).into_iter().zip(1..) {
            goals.push(Goal::of_one(
                corpus,
                source,
                format!("{name}-{number}"),
                purpose.into(),
                Some(entry),
            ));
        }
    }
    goals
}

/// Those whose answers are rare and rich, since they are the least likely to come out right by chance.
fn best_random_inputs(corpus: &Corpus, scale: Scale, count: usize) -> Vec<usize> {
    if corpus.such_that(|entry| entry.is_stored() && entry.scale() == scale).len() >= PLENTY {
        return Vec::new();
    }
    let mut times_given = HashMap::new();
    corpus
        .entries
        .iter()
        .for_each(|entry| *times_given.entry(&entry.answer.start).or_insert(0) += 1);
    let is_random = |entry: &Entry| {
        entry.made_for.iter().any(|wanted| !matches!(wanted, Wanted::AtEdge { .. }))
    };
    let mut best = corpus.such_that(|entry| is_random(entry) && entry.scale() == scale);
    best.order_by_key(|&index| {
        let Entry { bytes, answer, .. } = &corpus[index];
        let size = if scale == Scale::Largest { bytes.ilog2() } else { 0 };
        (Reverse(size), times_given[&answer.start] > 1, Reverse(answer.richness))
    });
    // The very richest tend to be alike, so the picks are spread over the better half.
    let step = if scale == Scale::Largest { 1 } else { (best.len() / (2 * count)).max(1) };
    best.into_iter().step_by(step).take(count).collect()
}

fn of_the_slowest(corpus: &Corpus, goals: &[Goal]) -> Option<Goal> {
    let time = |index: usize| corpus[index].agreement.slowest;
    let slowest = (0..corpus.entries.len()).max_by_key(|&index| time(index))?;
    let is_as_slow = |index: &usize| time(*index).mul_f64(NOISE_FACTOR) + NOISE > time(slowest);
    let is_met = goals
        .iter()
        .filter_map(|goal| goal.own)
        .chain(corpus.such_that(Entry::is_stored))
        .any(|index| is_as_slow(&index));
    let purpose = "the slowest that was found".into();
    (!is_met).then(|| {
        Goal::of_one(corpus, Source::Largest, "largest-slowest".into(), purpose, Some(slowest))
    })
}

/// Each special kind of answer. Where an answer is one line, a kind is wanted on a large input too.
pub fn of_answers(corpus: &Corpus) -> Vec<Goal> {
    let mut kinds =
        BTreeSet::from_iter(corpus.entries.iter().flat_map(|entry| &entry.answer.kinds));
    let (are_words_special, are_numbers) = (
        kinds.iter().filter(|kind| kind.is_words()).count() <= MOST_WORDS,
        !kinds.contains(&Kind::Digits),
    );
    kinds.retain(|kind| if kind.is_words() { are_words_special } else { are_numbers });
    let mut goals = Vec::new();
    for kind in kinds.iter().filter(|_| kinds.len() > 1) {
        let (name, purpose) = kind.describe();
        let has_it = |entry: &Entry| entry.answer.kinds.contains(kind);
        goals.push(Goal::new(
            Source::Variety,
            format!("answer-{name}"),
            purpose.clone(),
            corpus.such_that(has_it),
        ));
        let large = corpus.such_that(|entry| {
            has_it(entry) && entry.answer.is_one_line && entry.scale() > Scale::Small
        });
        let longest = large.iter().map(|&index| corpus[index].bytes).max().unwrap_or(0);
        let large =
            large.into_iter().filter(|&index| corpus[index].bytes > longest / LARGE_WITHIN_FACTOR);
        goals.push(Goal::new(
            Source::Variety,
            format!("answer-{name}-large"),
            format!("{purpose} on a large input"),
            large,
        ));
    }
    goals
}
