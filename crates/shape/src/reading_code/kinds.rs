//! Which type each value needs. One that is too narrow misreads in silence, so every doubt widens it.

use super::{Kind, Language, Unwritable};
use crate::expr::{Comparison, Relation};
use crate::number::LARGEST;
use crate::tree::{Constraint, Origin, Tree};
use crate::{Id, Shape, Span};

/// Sums and products of larger values soon pass 32 bits.
const SMALL: i128 = 1_000_000;
const OF_REALS: [&str; 7] = ["real ", "reals", "decimal", "floating", "実数", "小数", "실수"];
const OF_DIGITS: [&str; 3] = ["digits", "桁", "자리"];

/// For each variable.
pub fn of(shape: &Shape, language: Language) -> Result<Vec<Kind>, Unwritable> {
    let (variables, unread) = (&shape.variables, shape.tree.unread.join(" ").to_lowercase());
    let speaks = |words: &[&str]| words.iter().any(|word| unread.contains(word));
    if speaks(&OF_REALS) && variables.iter().all(|own| own.decimals == 0) {
        return Err(Unwritable(
            "a sentence that was not read speaks of reals, and the samples have none",
        ));
    } else if speaks(&OF_DIGITS) && variables.iter().all(|own| own.spelling.is_none()) {
        return Err(Unwritable(
            "a sentence that was not read speaks of digits, so a number may be too long for any type",
        ));
    } else if !language.reads_lines()
        && (0..variables.len()).any(|id| may_be_an_empty_word(shape, id))
    {
        return Err(Unwritable("a string may be empty, and so has no token to read"));
    }
    let spans = stated_spans(shape);
    Ok((0..variables.len())
        .map(|id| kind(shape, id, spans.get(id).copied().unwrap_or(Span::ALL), language))
        .collect())
}

/// Without the bounds that come of the samples, or of a sentence that is only partly understood.
fn stated_spans(shape: &Shape) -> Vec<Span> {
    let is_doubtful = |own: &Constraint| {
        own.is_guessed()
            || matches!(&own.origin, Origin::Statement(sentence) if shape.tree.unread.contains(sentence))
    };
    let mut constraints = shape.tree.constraints.clone();
    constraints.retain(|own| !is_doubtful(own) || own.claim.as_chain().is_none());
    let stated = Shape::new(Tree { constraints, ..shape.tree.clone() });
    stated.map_or(Vec::new(), |stated| stated.widest())
}

fn kind(shape: &Shape, id: Id, Span { low, high }: Span, language: Language) -> Kind {
    let variable = &shape.variables[id];
    let last = variable.traits.indexes.map(|last| &shape.variables[last]);
    let is_a_position = last.is_some_and(|last| last.traits.is_size || last.is_hidden);
    let is_past_64_bits =
        [low, high].iter().any(|end| (1 << 63..=LARGEST).contains(&end.saturating_abs()));
    // As under `x <= 2^N`.
    let has_a_vast_bound = high > LARGEST
        && bounds_of(shape, id).any(|Comparison(own, _, end)| {
            own.as_variable() == Some(id) && end.span(&shape.widest()).high > LARGEST
        });
    match variable.spelling() {
        Some(spelling) if spelling.has_spaces() => Kind::Text,
        Some(_) => Kind::Word,
        _ if variable.decimals > 0 => Kind::Real,
        _ if shape.is_in_a_count(id) => Kind::Size,
        _ if has_a_vast_bound && language.is_rust() => Kind::Word,
        _ if has_a_vast_bound || is_past_64_bits => Kind::Huge,
        _ if low < -SMALL || high > SMALL => Kind::Long,
        _ if low >= 0 && (is_a_position || variable.traits.is_size) => Kind::Size,
        _ => Kind::Small,
    }
}

fn bounds_of(shape: &Shape, id: Id) -> impl Iterator<Item = &Comparison> {
    let stated =
        shape.conditions_of(id).filter(|own| !own.is_implied).filter_map(|own| own.as_comparison());
    stated.filter(|own| matches!(own.1, Relation::AtMost | Relation::Below))
}

/// A shape has no empty words, but its statement may allow one.
fn may_be_an_empty_word(shape: &Shape, id: Id) -> bool {
    let starts_at_zero = |&own: &Id| {
        let lowest = bounds_of(shape, own).filter(|bound| bound.2.as_variable() == Some(own));
        lowest
            .filter_map(|bound| Some(bound.0.as_number()? + i128::from(bound.1 == Relation::Below)))
            .max()
            == Some(0)
    };
    let variable = &shape.variables[id];
    variable.spelling.is_some()
        && [id].iter().chain(&variable.traits.length_from).any(starts_at_zero)
}
