//! What a set of cases should do, and which inputs of the pool do it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::Campaign;
use super::answers::Kind;
use super::pool::{Entry, Pool, Scale};
use super::supply::Order;
use crate::model::Sorting;
use crate::model::hardening::Source;

/// With more different ones, words are what the problem computes, and none is special.
const MOST_WORDS: usize = 5;
/// A set with so many cases of one scale needs no random ones of it.
const PLENTY: usize = 12;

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
    fn of_one(
        pool: &Pool,
        source: Source,
        name: String,
        purpose: String,
        own: Option<usize>,
    ) -> Goal {
        let namesakes = pool.such_that(|entry| {
            entry.is_stored() && entry.case.name.rsplit(['/', '_']).next() == Some(&name)
        });
        Goal { own, ..Goal::new(source, name, purpose, namesakes.into_iter().chain(own)) }
    }
}

/// All but those about answers and about rejecting a program.
pub(super) fn of_inputs(campaign: &mut Campaign) -> Vec<Goal> {
    mark_largest_cases(&mut campaign.pool);
    let mut goals = of_edges(campaign);
    goals.extend(of_random_inputs(campaign));
    goals.extend(of_the_slowest(&campaign.pool, &goals));
    for (source, count) in [(Source::Largest, 2), (Source::Edge, 1), (Source::Variety, 1)] {
        let first = goals.iter_mut().filter(|goal| goal.source == source).take(count);
        first.for_each(|goal| goal.urgency = Urgency::First);
    }
    goals
}

fn mark_largest_cases(pool: &mut Pool) {
    let largest = || pool.entries.iter().filter(|entry| entry.is_largest);
    let bulk = largest().filter_map(|entry| Some(entry.profile.as_ref()?.bulk)).max();
    let bytes = largest().map(|entry| entry.bytes).max();
    for entry in pool.entries.iter_mut().filter(|entry| entry.is_stored()) {
        entry.is_largest = match (&entry.profile, bulk) {
            (Some(profile), Some(bulk)) => profile.is_largest(bulk),
            _ => bytes.is_some_and(|bytes| 2 * entry.bytes > bytes),
        };
    }
}

fn of_edges(Campaign { pool, supply, .. }: &Campaign) -> Vec<Goal> {
    if supply.edges.is_empty() {
        let smallest = (0..pool.entries.len()).min_by_key(|&index| pool[index].bytes);
        return vec![Goal::of_one(
            pool,
            Source::Edge,
            "edge-smallest".into(),
            "the smallest that was generated".into(),
            smallest,
        )];
    }
    let bulk = pool
        .entries
        .iter()
        .filter_map(|entry| Some(entry.profile.as_ref()?.bulk))
        .max()
        .unwrap_or(0);
    let goals = supply.edges.iter().enumerate().map(|(index, edge)| {
        let own = pool.such_that(|entry| entry.orders.contains(&Order::Edge(index, 0))).pop();
        let source = if edge.is_largest() { Source::Largest } else { Source::Edge };
        let mut goal = Goal::of_one(pool, source, edge.name.clone(), edge.purpose.clone(), own);
        // A random input that is at the edge by chance may be dull in every other way.
        let may_stand_in = |entry: &Entry| {
            entry.is_stored()
                || (0..index).any(|earlier| entry.orders.contains(&Order::Edge(earlier, 0)))
        };
        goal.met_by.extend(pool.such_that(|entry| {
            entry.profile.as_ref().filter(|_| may_stand_in(entry)).is_some_and(|profile| {
                profile.is_at(edge)
                    && if edge.is_largest() {
                        profile.is_largest(bulk)
                    } else {
                        entry.scale() < Scale::Largest
                    }
            })
        }));
        Goal { urgency: if edge.is_minor { Urgency::Minor } else { Urgency::Usual }, ..goal }
    });
    goals.collect()
}

/// Of each scale, those whose answers are the least common and the richest, since they are the least
/// likely to come out right by chance.
fn of_random_inputs(Campaign { pool, supply, .. }: &Campaign) -> Vec<Goal> {
    let mut alike = HashMap::new();
    pool.entries.iter().for_each(|entry| *alike.entry(&entry.answer.start).or_insert(0) += 1);
    let is_random =
        |entry: &Entry| entry.orders.iter().any(|order| !matches!(order, Order::Edge(..)));
    let are_all_small = pool.entries.iter().all(|entry| entry.scale() == Scale::Small);
    let wanted = [
        (Scale::Mid, Source::Variety, "random-mid", "random, of middling size", 4),
        (
            Scale::Small,
            Source::Variety,
            "random-small",
            "random, and small",
            if are_all_small { 10 } else { 3 },
        ),
        (
            Scale::Largest,
            Source::Largest,
            "largest",
            "largest, in a random style",
            if supply.edges.is_empty() { 4 } else { 1 },
        ),
    ];
    let mut goals = Vec::new();
    for (scale, source, name, purpose, count) in wanted {
        let has_plenty =
            pool.such_that(|entry| entry.is_stored() && entry.scale() == scale).len() >= PLENTY;
        let mut picks =
            pool.such_that(|entry| !has_plenty && is_random(entry) && entry.scale() == scale);
        picks.order_by_key(|&index| {
            let size = if scale == Scale::Largest { pool[index].bytes.ilog2() } else { 0 };
            (
                Reverse(size),
                alike[&pool[index].answer.start] > 1,
                Reverse(pool[index].answer.richness),
            )
        });
        // The very richest tend to be alike, so the picks are spread over the better half.
        let step = if scale == Scale::Largest { 1 } else { (picks.len() / (2 * count)).max(1) };
        for (index, number) in picks.into_iter().step_by(step).zip(1..=count) {
            goals.push(Goal::of_one(
                pool,
                source,
                format!("{name}-{number}"),
                purpose.into(),
                Some(index),
            ));
        }
    }
    goals
}

fn of_the_slowest(pool: &Pool, goals: &[Goal]) -> Option<Goal> {
    let time = |index: usize| pool[index].hearing.slowest;
    let slowest = (0..pool.entries.len()).max_by_key(|&index| time(index))?;
    let is_as_slow =
        |index: &usize| time(*index).mul_f64(1.3) + super::gather::NOISE > time(slowest);
    let is_met = goals
        .iter()
        .filter_map(|goal| goal.own)
        .chain(pool.such_that(Entry::is_stored))
        .any(|index| is_as_slow(&index));
    let purpose = "the slowest that was found".into();
    (!is_met).then(|| {
        Goal::of_one(pool, Source::Largest, "largest-slowest".into(), purpose, Some(slowest))
    })
}

/// Each special kind of answer. Where an answer is one line, a kind is wanted on a large input too.
pub fn of_answers(pool: &Pool) -> Vec<Goal> {
    let mut kinds = BTreeSet::from_iter(pool.entries.iter().flat_map(|entry| &entry.answer.kinds));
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
            pool.such_that(has_it),
        ));
        let large = pool.such_that(|entry| {
            has_it(entry) && entry.answer.is_one_line && entry.scale() > Scale::Small
        });
        let longest = large.iter().map(|&index| pool[index].bytes).max().unwrap_or(0);
        let large = large.into_iter().filter(|&index| 10 * pool[index].bytes > longest);
        goals.push(Goal::new(
            Source::Variety,
            format!("answer-{name}-large"),
            format!("{purpose} on a large input"),
            large,
        ));
    }
    goals
}
