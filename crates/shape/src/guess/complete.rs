//! Holding what a statement says to its samples, and guessing only what it leaves open.

use super::ranges::range_claim;
use super::words::{self, Type};
use crate::number::{self, LARGEST};
use crate::tree::{Claim, Constraint, Formula, Options, Origin, Property, Sign, Tree};
use crate::{Id, Mistake, Node, Part, Place, Shape, Span, Variable};

/// The shape that a tree gives once it is held to the samples.
///
/// A constraint that has no meaning, or that rejects a sample, is dropped, and its sentence is listed
/// as unread. An alphabet, decimals or a bound that no constraint gives is taken from the samples,
/// and marked as guessed. It is a mistake if the layout itself does not fit a sample.
pub fn complete(mut tree: Tree, samples: &[String]) -> Result<Shape, Mistake> {
    loop {
        let mistake = match complete_once(&tree, samples) {
            Ok(shape) => return Ok(shape),
            Err(mistake) => mistake,
        };
        let blamed = mistake.constraint().filter(|&index| index < tree.constraints.len());
        let dropped = tree.constraints.remove(blamed.ok_or(mistake)?);
        let sentence = match dropped.origin {
            Origin::Statement(sentence) => sentence,
            _ => dropped.to_string(),
        };
        tree.unread.extend((!tree.unread.contains(&sentence)).then_some(sentence));
    }
}

fn complete_once(stated: &Tree, samples: &[String]) -> Result<Shape, Mistake> {
    let mut tree = stated.clone();
    let kinds = open_kinds(stated, samples)?;
    tree.add(kinds.iter().filter_map(|(name, kind)| kind.spelling(name, 16)), Origin::SampleRange);
    let mut declared = tree.clone();
    declared.add(kinds.iter().filter_map(|(name, kind)| kind.real(name)), Origin::SampleRange);
    let mut shape = Shape::new(declared.clone())?;
    let mut extents = vec![Span::EMPTY; shape.variables.len()];
    for sample in samples {
        let own = shape.extents(&shape.read(sample)?.nodes);
        extents.iter_mut().zip(own).for_each(|(all, own)| *all = all.hull(own));
    }
    // One bound often gives others, as N's does those of the vertices.
    for (id, seen) in extents.into_iter().enumerate() {
        let name = &shape.variables[id].name;
        let is_real = kinds.iter().any(|(own, kind)| own == name && kind.real(own).is_some());
        if let Some(bounds) = open_bounds(&shape, id, seen, is_real) {
            tree.add([bounds.clone()], Origin::SampleRange);
            declared.add([bounds], Origin::SampleRange);
            shape = Shape::new(declared.clone())?;
        }
    }
    Shape::new(tree)
}

/// What the samples show of the names that no constraint spells: those that are words, or have
/// more decimals than their bounds.
fn open_kinds(stated: &Tree, samples: &[String]) -> Result<Vec<(String, Type)>, Mistake> {
    let shape = all_as_words(stated)?;
    let mut tokens = vec![Vec::new(); shape.variables.len()];
    for sample in samples {
        shape.visit(shape.layout(), &shape.read(sample)?.nodes, &mut |part, node| {
            if let (Part::Value(id), Node::Word(word)) = (part, node) {
                tokens[*id].push(String::from_iter(word));
            }
        });
    }
    // A constraint that needs the kinds which are sought here may have no meaning yet.
    let known = Shape::for_reading(stated.clone()).ok();
    let kind = |(variable, tokens): (&Variable, Vec<String>)| {
        let tokens = Vec::from_iter(tokens.iter().map(String::as_str));
        let own =
            known.as_ref().and_then(|known| Some(&known.variables[known.named(&variable.name)?]));
        let decimals = words::decimals(&tokens);
        let are_numbers = tokens.iter().all(|token| number::parse(token, decimals).is_some());
        let kind = match own.is_some_and(|own| own.spelling.is_some()) || !are_numbers {
            _ if tokens.is_empty() || spells(stated, &variable.name).is_some() => return None,
            true => Type::Letters(words::letters_of(&tokens)),
            false if own.is_some_and(|own| own.decimals >= decimals) => return None,
            false => Type::Number(decimals),
        };
        Some((variable.name.clone(), kind))
    };
    Ok(shape.variables.iter().zip(tokens).filter_map(kind).collect())
}

/// The layout alone, with a word for each name that is no count.
fn all_as_words(stated: &Tree) -> Result<Shape, Mistake> {
    let mut tree = Tree { layout: stated.layout.clone(), ..Tree::default() };
    let bare = Shape::new(tree.clone())?;
    for (id, Variable { name, is_hidden, .. }) in bare.variables.iter().enumerate() {
        // Only a spelling tells whether a word takes the rest of its line.
        let claim = match spells(stated, name).filter(|options| has_a_space(options)) {
            _ if *is_hidden || bare.is_in_a_count(id) => continue,
            Some(_) => Claim::among(name, Options::Pattern(".+".into())),
            None => Claim::is(&[name], &[Property::Word]),
        };
        tree.add([claim], Origin::Written);
    }
    Shape::for_reading(tree).map_err(|mistake| mistake.at(Place::default()))
}

fn spells<'t>(tree: &'t Tree, name: &str) -> Option<&'t Options> {
    tree.constraints.iter().find_map(|Constraint { claim, .. }| match claim {
        Claim::In(_, Options::Numbers(_) | Options::ValuesOf(_)) => None,
        Claim::In(names, options) => names.iter().any(|own| own.name == name).then_some(options),
        _ => None,
    })
}

fn has_a_space(options: &Options) -> bool {
    crate::Spelling::of(options).is_ok_and(|own| own.has_spaces())
}

/// The samples' bound on each side that has none. That of a real also states its decimals.
fn open_bounds(shape: &Shape, id: Id, seen: Span, is_real: bool) -> Option<Claim> {
    let variable = Some(&shape.variables[id]).filter(|variable| !variable.is_hidden)?;
    let (known, seen) = (variable.widest(), if seen.is_empty() { Span::of(1) } else { seen });
    // That a count is never negative does not make 0 a valid one.
    let may_count_nothing =
        known.low == 0 && shape.is_in_a_count(id) && shape.bound(id, false).is_none();
    let is_low_open = known.low < -LARGEST || may_count_nothing;
    let is_high_open = known.high >= words::HIGHEST_REAL;
    let [low, high] = [seen.low, seen.high].map(|end| known.nearest(end));
    let (term, number) = (variable.formula(), |end| Formula::number(end, variable.decimals));
    Some(match (is_low_open, is_high_open) {
        (false, false) if !is_real => return None,
        (true, false) => Claim::compare(term, Sign::AtLeast, number(low)),
        (false, true) => Claim::compare(term, Sign::AtMost, number(high)),
        (true, true) => range_claim(vec![term], Span { low, high }, variable.decimals),
        (false, false) => range_claim(vec![term], known, variable.decimals),
    })
}
