//! Asking a validator how far the guessed parts of a shape really go.

use anyhow::Result;

use super::ranges::range_claim;
use super::stages::is_range;
use crate::tree::{Claim, Origin, Sign, Tree};
use crate::{Request, Shape, Span};

/// The validator may refuse an input for a promise that the shape knows nothing of.
const TRIES: u64 = 4;
const SIZE: u64 = 8;

/// `Ok(false)` is always a safe answer.
type IsValid<'a> = &'a mut dyn FnMut(&str) -> Result<bool>;

/// Drops each guessed rule that a valid input breaks, and moves each guessed bound to the furthest of
/// the `numbers` that a valid input reaches.
pub fn loosen(shape: &Shape, numbers: &[i128], is_valid: IsValid) -> Result<Shape> {
    let mut tree = shape.tree.clone();
    widen_ranges(&mut tree, numbers, is_valid)?;
    for at in (0..tree.constraints.len()).rev() {
        if tree.constraints[at].origin == Origin::SampleRule {
            let (with, mut without) = (Shape::new(tree.clone())?, tree.clone());
            without.constraints.remove(at);
            if has_a_valid_input(&without, &mut |input| {
                Ok(with.check(input).is_err() && is_valid(input)?)
            })? {
                tree = without;
            }
        }
    }
    // A rule, or another name's range, may have kept a value from its end.
    widen_ranges(&mut tree, numbers, is_valid)?;
    Ok(Shape::new(tree)?)
}

fn widen_ranges(tree: &mut Tree, numbers: &[i128], is_valid: IsValid) -> Result<()> {
    for at in 0..tree.constraints.len() {
        if is_range(&tree.constraints[at]) {
            widen_range(tree, at, &Shape::new(tree.clone())?, numbers, is_valid)?;
        }
    }
    Ok(())
}

fn widen_range(
    tree: &mut Tree,
    at: usize,
    shape: &Shape,
    numbers: &[i128],
    is_valid: IsValid,
) -> Result<()> {
    let constraint = tree.constraints[at].clone();
    let variables = Vec::from_iter(
        constraint
            .names()
            .iter()
            .filter_map(|name| shape.named(name))
            .map(|id| &shape.variables[id]),
    );
    let Some(chain) =
        constraint.claim.as_chain().filter(|_| variables.iter().all(|own| own.decimals == 0))
    else {
        return Ok(());
    };
    let terms = Vec::from_iter(variables.iter().map(|own| own.formula()));
    if !terms.iter().all(|term| chain.links.iter().flatten().any(|own| own == term)) {
        return Ok(());
    }
    let with = |tree: &Tree, claim: Claim| {
        let mut tree = tree.clone();
        tree.constraints[at].claim = claim;
        tree
    };
    let mut span = variables.iter().fold(Span::EMPTY, |span, own| span.hull(own.widest()));
    for (sign, stated) in [(1, Sign::AtLeast), (-1, Sign::AtMost)] {
        let end = if sign > 0 { span.high } else { span.low };
        let further = numbers
            .iter()
            .flat_map(|&own| [own, -own])
            .chain([0, 1])
            .filter(|own| sign * own > sign * end);
        let mut further = Vec::from_iter(further.filter(|_| chain.signs != [stated]));
        further.sort_unstable_by_key(|own| sign * own);
        further.dedup();
        let mut open = &further[..];
        while let (nearer, [number, later @ ..]) = open.split_at(open.len() / 2) {
            let near = |slack: i128| {
                with(
                    tree,
                    range_claim(
                        terms.clone(),
                        Span::of(*number).hull(Span::of(number - sign * slack)),
                        0,
                    ),
                )
            };
            // Values that have to differ cannot all be at the end.
            let is_possible =
                |tree: &Tree| has_a_valid_input(tree, &mut |_| Ok(true)).unwrap_or(false);
            let pinned =
                Some(near(0)).filter(is_possible).unwrap_or_else(|| near(number.abs() / 100));
            if has_a_valid_input(&pinned, is_valid)? {
                (span, open) = (span.hull(Span::of(*number)), later);
            } else {
                open = nearer;
            }
        }
    }
    *tree = Some(with(tree, range_claim(terms, span, 0)))
        .filter(|own| Shape::new(own.clone()).is_ok())
        .unwrap_or(tree.clone());
    Ok(())
}

fn has_a_valid_input(tree: &Tree, is_valid: IsValid) -> Result<bool> {
    let Ok(shape) = Shape::new(tree.clone()) else { return Ok(false) };
    for seed in (0..TRIES).filter(|_| shape.check_bounds().is_ok()) {
        if shape
            .generate(&Request::new(seed, SIZE))
            .map_or(Ok(false), |input| is_valid(&input.text))?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::complete;

    #[test]
    fn bounds_go_as_far_as_the_validator_lets_them_and_chance_rules_go() {
        let truth =
            Shape::parse("N\nA[N]\n1 <= N <= 500\n-1000 <= A <= 10^9\nA is distinct").unwrap();
        let mut guessed =
            complete(Tree::parse("N\nA[N]").unwrap(), &["3\n5 7 9\n".into()]).unwrap().tree;
        for rule in ["A is sorted", "A is distinct"] {
            guessed.constraints.push(guessed.parse_constraint(rule, Origin::SampleRule).unwrap());
        }
        let numbers = [42, 500, 1000, 1_000_000_000, 1_000_000_000_000];
        let loose = loosen(&Shape::new(guessed).unwrap(), &numbers, &mut |input| {
            Ok(truth.check(input).is_ok())
        });
        let constraints = Vec::from_iter(loose.unwrap().guessed().map(ToString::to_string));
        assert_eq!(constraints, ["1 <= N <= 500", "-1000 <= A <= 1000000000", "A is distinct"]);
    }
}
