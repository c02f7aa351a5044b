//! The layout of an input that is described only in sentences. The guesser proposes layouts, and the
//! names take their places in the order in which the text brings them in.

use judge_shape::{guess, tree};

use super::{Field, Form, Layout, Part, Rounds};
use crate::phrases::Role;
use crate::reading::Sentence;
use crate::sections::Topic;
use crate::text::formula_tokens;

const MOST_LAYOUTS: usize = 3;

/// The likeliest first. Their fields have no labels yet.
pub fn layouts(sentences: &[Sentence], samples: &[String]) -> Vec<Layout> {
    let mut names = Vec::new();
    let phrases =
        sentences.iter().filter(|own| own.topic == Topic::Input).flat_map(|own| &own.phrases);
    for token in phrases.filter(|own| own.role == Role::Subject).flat_map(|own| &own.tokens) {
        if token.is_named() && !token.is_index() && !names.contains(&token.text) {
            names.push(token.text.clone());
        }
    }
    let named = guess::layouts(samples).into_iter().filter_map(|mut tree| {
        let guessed = tree.names();
        if guessed.len() == names.len() {
            tree.rename(|name| Some(names[guessed.iter().position(|own| own == name)?].clone()));
        }
        Some(Layout { parts: parts(&tree.layout, &tree)?, is_unsure: true })
    });
    named.take(MOST_LAYOUTS).collect()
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
