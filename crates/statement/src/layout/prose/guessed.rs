//! The guesser's layouts, with the names of each told line that has the form of one of their lines.

use judge_shape::{guess, tree};

use super::fields;
use super::told::Told;
use crate::layout::{Field, Form, Layout, Part, Rounds};
use crate::text::formula_tokens;

const MOST_LAYOUTS: usize = 2;

pub fn layouts(told: &Told, samples: &[String]) -> Vec<Layout> {
    let named = guess::layouts(samples).into_iter().filter_map(|mut tree| {
        let pairs = pair(told, &Layout { parts: parts(&tree.layout, &tree)?, is_unsure: true });
        let of = |name: &str| pairs.iter().find(|(guessed, _)| guessed == name);
        tree.rename(|name| {
            Some(of(name).map_or_else(|| told.unused(name), |(_, own)| own.base.clone()))
        });
        let mut parts = parts(&tree.layout, &tree)?;
        restore(&mut parts, &pairs);
        Some(Layout { parts, is_unsure: true })
    });
    named.take(MOST_LAYOUTS).collect()
}

/// Guessed names with the told fields that stand in their places. Both keep their order.
fn pair(told: &Told, guessed: &Layout) -> Vec<(String, Field)> {
    let (mut pairs, lines) = (Vec::<(String, Field)>::new(), guessed.lines());
    let mut rest = &lines[..];
    for line in &told.lines {
        let earlier = Vec::from_iter(pairs.iter().map(|(_, own)| own));
        let mut ways = fields::ways(&Vec::from_iter(&line.items), &earlier, &[]);
        let is_new = |field: &Field| earlier.iter().all(|own| own.base != field.base);
        ways.retain(|(_, fields)| fields.iter().all(|own| !own.base.is_empty() && is_new(own)));
        let found = rest.iter().enumerate().find_map(|(at, guessed)| {
            let forms = |fields: &[Field]| {
                Vec::from_iter(fields.iter().map(|own| (own.is_array(), own.is_literal())))
            };
            Some((at, &ways.iter().find(|(_, own)| forms(own) == forms(guessed.fields))?.1))
        });
        if let Some((at, fields)) = found {
            let placed = fields.iter().map(|own| Field { place: line.place, ..own.clone() });
            pairs.extend(rest[at].fields.iter().map(|own| own.base.clone()).zip(placed));
            rest = &rest[at + 1..];
        }
    }
    pairs
}

/// Gives the fields what a guessed tree cannot hold: their subscripts and their places in the text.
fn restore(parts: &mut [Part], mut pairs: &[(String, Field)]) {
    fn visit(parts: &mut [Part], pairs: &mut &[(String, Field)]) {
        for part in parts {
            match part {
                Part::Line(fields) => {
                    for field in fields {
                        if let Some((_, told)) =
                            pairs.first().filter(|(_, own)| own.base == field.base)
                        {
                            *field = Field { form: field.form.clone(), ..told.clone() };
                            *pairs = &pairs[1..];
                        }
                    }
                }
                Part::Repeat(_, body) => visit(body, pairs),
                Part::Choice(_) => {}
            }
        }
    }
    visit(parts, &mut pairs)
}

fn parts(statements: &[tree::Statement], tree: &tree::Tree) -> Option<Vec<Part>> {
    let line = |fields: &Vec<tree::Field>| {
        fields.iter().map(|own| field(own, tree)).collect::<Option<Vec<_>>>()
    };
    let part = |statement: &tree::Statement| match statement {
        tree::Statement::Line(fields) => line(fields).map(Part::Line),
        tree::Statement::Choice(all, _) => {
            all.iter().map(line).collect::<Option<_>>().map(Part::Choice)
        }
        tree::Statement::Repeat(repetition, body, _) => {
            let rounds = match repetition {
                tree::Repetition::Times(count) => Rounds::Times(formula_tokens(&count.to_string())),
                tree::Repetition::UntilLine(mark) => Rounds::UntilLine(mark.clone()),
                tree::Repetition::UntilEnd => Rounds::UntilEnd,
            };
            Some(Part::Repeat(rounds, parts(body, tree)?))
        }
    };
    statements.iter().map(part).collect()
}

fn field(guessed: &tree::Field, tree: &tree::Tree) -> Option<Field> {
    match guessed {
        tree::Field::Value(name, _) => {
            let form = if has_spaces(name, tree) { Form::Text } else { Form::Value };
            Some(Field { base: name.clone(), form, ..Field::default() })
        }
        tree::Field::Literal(text) => {
            Some(Field { label: text.clone(), form: Form::Literal, ..Field::default() })
        }
        tree::Field::Array(element, count, _) => {
            let ([element], Some(count)) = (&element[..], count) else { return None };
            Some(Field {
                form: Form::Array(formula_tokens(&count.to_string())),
                ..field(element, tree)?
            })
        }
    }
}

fn has_spaces(name: &str, tree: &tree::Tree) -> bool {
    tree.constraints.iter().any(|own| match &own.claim {
        tree::Claim::In(names, tree::Options::Letters(letters)) => {
            names[0].name == name && letters.contains(' ')
        }
        _ => false,
    })
}
