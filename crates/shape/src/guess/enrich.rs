//! Lending a guess's rules to a shape that a statement has left unsure.

use super::rules::Strength;
use super::stages::is_range;
use super::{Guess, Reach, complete};
use crate::tree::{Claim, Constraint, Origin, Property, Tree};
use crate::{Request, Shape};

/// No more constraints are tried.
const MOST_TRIED: usize = 12;
/// A constraint that so many small inputs keep anyway would only be noise.
const PROBES: u64 = 6;

/// `shape`, with what the samples keep about the names that it leaves open: that a word has N
/// letters, or that a list is a permutation. An unread sentence may be about any name.
pub fn enrich(mut shape: Shape, samples: &[String]) -> Shape {
    if shape.guessed().next().is_none() && shape.tree().unread.is_empty() {
        return shape;
    }
    let mut known = shape.tree().clone();
    known.constraints.retain(|own| own.origin != Origin::SampleRange);
    let mut candidates = guessed_for(shape.tree(), samples);
    candidates.retain(|own| fills_a_gap(own, &shape));
    let mut probes = probes_of(&shape);
    for candidate in candidates.into_iter().take(MOST_TRIED) {
        let mut tree = known.clone();
        tree.constraints.push(candidate);
        let Ok(richer) = complete(tree.clone(), samples) else { continue };
        let says_more = probes.iter().any(|own| richer.check(own).is_err());
        if says_more && richer.tree().unread == known.unread {
            let own = probes_of(&richer);
            if own.len() >= probes.len() {
                (shape, known, probes) = (richer, tree, own);
            }
        }
    }
    shape
}

/// The constraints of the guess that has this layout, in its names.
fn guessed_for(stated: &Tree, samples: &[String]) -> Vec<Constraint> {
    // An unread sentence may well say what could otherwise be chance.
    let weakest = if stated.unread.is_empty() { Strength::Likely } else { Strength::Possible };
    let renamed = |guess: Guess| {
        let mut tree = guess.tree_with(Reach::Samples, &guess.rules(weakest));
        let pairs = Vec::from_iter(tree.names().into_iter().zip(stated.names()));
        tree.rename(|name| pairs.iter().find(|(old, _)| old == name).map(|(_, new)| new.clone()));
        (tree.layout == stated.layout).then_some(tree.constraints)
    };
    let mut constraints = Guess::ranked(samples).take(2).find_map(renamed).unwrap_or_default();
    constraints
        .iter_mut()
        .filter(|own| !own.is_guessed())
        .for_each(|own| own.origin = Origin::SampleRule);
    constraints
}

fn fills_a_gap(candidate: &Constraint, shape: &Shape) -> bool {
    let is_open = shape.guessed().any(|own| own.shares_a_name_with(candidate));
    let is_stated = |name: &String| {
        let stated = shape.tree().constraints.iter().filter(|own| !own.is_guessed());
        let mut telling = stated.filter(|own| own.claim != Claim::is(&[name], &[Property::Word]));
        telling.any(|own| own.names().contains(name))
    };
    if is_range(candidate) || matches!(candidate.claim, Claim::In(..)) {
        !candidate.names().iter().any(is_stated)
    } else {
        is_open || !shape.tree().unread.is_empty()
    }
}

fn probes_of(shape: &Shape) -> Vec<String> {
    let inputs = (0..PROBES).filter_map(|seed| shape.generate(&Request::new(seed, 4 * seed)).ok());
    inputs.map(|input| input.text).collect()
}
