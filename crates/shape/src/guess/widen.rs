//! Going past the guessed parts of a statement's shape, since the samples may keep them by chance.

use super::ranges::range_claim;
use super::stages::is_range;
use crate::spelling::Alphabet;
use crate::tree::{Claim, Constraint, Options, Origin, Sign};
use crate::{Shape, Span};

/// A guessed upper bound grows by this factor.
const GROWTH: i128 = 10;

/// Without the guessed rules, and with wider guessed ranges. `None` if nothing can change.
pub fn widen(shape: &Shape) -> Option<Shape> {
    let mut wider: Option<Shape> = None;
    // From the end, so that a removal moves none that is still to come.
    for (at, constraint) in shape.tree.constraints.iter().enumerate().rev() {
        let mut tree = wider.as_ref().unwrap_or(shape).tree.clone();
        if let Some(claim) = wider_alphabet(constraint, shape) {
            tree.constraints[at].claim = claim;
        } else if constraint.origin == Origin::SampleRule {
            tree.constraints.remove(at);
        } else if let Some(claim) = wider_range(constraint, shape) {
            tree.constraints[at].claim = claim;
        } else {
            continue;
        }
        wider = Shape::new(tree).ok().filter(|own| own.check_bounds().is_ok()).or(wider);
    }
    wider
}

/// The whole of each class of letters, such as `A-Z`, of which the samples have any.
fn wider_alphabet(constraint: &Constraint, shape: &Shape) -> Option<Claim> {
    let Claim::In(names, Options::Letters(letters)) = &constraint.claim else { return None };
    let own = shape.variables[shape.named(constraint.names().first()?)?].alphabet()?;
    let has_many =
        |class: &&str| Alphabet::parse(class).letters().filter(|it| own.contains(*it)).count() > 3;
    let classes = String::from_iter(["a-z", "A-Z", "0-9"].into_iter().filter(has_many));
    let others = own.letters().filter(|letter| !Alphabet::parse(&classes).contains(*letter));
    let wider = String::from_iter(
        others
            .filter(|letter| *letter != '-')
            .chain(classes.chars())
            .chain(own.contains('-').then_some('-')),
    );
    (constraint.is_guessed() && !classes.is_empty() && wider != *letters)
        .then(|| Claim::In(names.clone(), Options::Letters(wider)))
}

fn wider_range(constraint: &Constraint, shape: &Shape) -> Option<Claim> {
    let [name] = &constraint.names()[..] else { return None };
    let variable = &shape.variables[shape.named(name)?];
    let Span { low, high } = variable.widest();
    // Zeros and ones are no amounts.
    if !is_range(constraint) || variable.decimals > 0 || high <= 1 {
        return None;
    }
    let (term, low, high) = (variable.formula(), low.min(1), high.checked_mul(GROWTH)?);
    Some(match constraint.claim.as_chain()?.signs[..] {
        [Sign::AtLeast] => Claim::compare(term, Sign::AtLeast, low),
        [Sign::AtMost] => Claim::compare(term, Sign::AtMost, high),
        _ => range_claim(vec![term], Span { low, high }, 0),
    })
}
