//! From a sentence's promises to each way of saying them in a shape.

mod formulas;
mod meanings;
mod powers;
mod story;
mod subjects;

use crate::layout::survey::{Survey, integer};
use crate::layout::{Field, Form, Layout, spell};
use crate::reading::{Description, Promise};
use crate::text::{Kind, Token};

/// One way to enforce a promise, in the shape language. A harmless promise needs no constraint.
#[derive(Debug, Default)]
pub struct Reading {
    pub constraints: Vec<String>,
    /// Whether the text allows another one.
    pub is_assumed: bool,
}

pub struct Translator<'a> {
    layout: &'a Layout,
    fields: Vec<&'a Field>,
    survey: &'a Survey,
    description: &'a Description,
}

/// A promise, and the chains of its sentence that say which positions it is about.
struct Scoped<'a> {
    promise: &'a Promise,
    ranges: &'a [&'a [Token]],
}

impl From<Vec<String>> for Reading {
    fn from(constraints: Vec<String>) -> Reading {
        Reading { constraints, is_assumed: false }
    }
}

impl<'a> Translator<'a> {
    pub fn new(layout: &'a Layout, survey: &'a Survey, description: &'a Description) -> Self {
        Translator { layout, fields: layout.fields(), survey, description }
    }

    /// What the layout itself says of its words.
    pub fn of_layout(&self) -> Vec<String> {
        let length = |field: &&Field| match &field.form {
            Form::Letters(count) => vec![
                format!("{} is a word", field.label),
                format!("|{}| = {}", field.label, spell(count)),
            ],
            _ => Vec::new(),
        };
        self.fields.iter().flat_map(length).collect()
    }

    /// The readings of each promise, the likeliest first. One with none leaves the sentence unread.
    pub fn of_sentence(&self, number: usize) -> Vec<Vec<Reading>> {
        let sentence = &self.description.sentences[number];
        if !sentence.is_about_input() {
            return self.of_story(number);
        }
        let promises = sentence.promises(number);
        let (ranges, claims): (Vec<_>, Vec<_>) =
            promises.iter().partition(|own| self.is_range(own, &sentence.tokens));
        let ranges = Vec::from_iter(ranges.iter().map(|own| &own.captures[0][..]));
        let all = claims.into_iter().map(|promise| {
            let raised = powers::raise(promise).filter(|_| self.description.is_flat);
            let (promise, is_assumed) =
                raised.as_ref().map_or((promise, false), |(own, is_assumed)| (own, *is_assumed));
            let readings = self.readings(&Scoped { promise, ranges: &ranges });
            readings.into_iter().map(|own| Reading { is_assumed, ..own }).collect()
        });
        all.chain((!sentence.is_understood()).then(Vec::new)).collect()
    }

    /// Whether it is a chain such as `1 ≤ k ≤ N`, where k is no value of the input but a position.
    fn is_range(&self, promise: &Promise, sentence: &[Token]) -> bool {
        let ("$1", [chain]) = (promise.meaning, &promise.captures[..]) else { return false };
        let is_subscript = |letter: &Token, tokens: &[Token]| {
            tokens.iter().flat_map(|own| &own.subscripts).any(|own| own.contains(&letter.text))
        };
        let is_letter = |own: &&Token| {
            own.kind == Kind::Name && own.subscripts.is_empty() && !is_subscript(own, chain)
        };
        let is_position = |own: &Token| {
            let is_value = self.fields.iter().any(|field| field.base == own.text);
            let is_small = own.text.len() == 1 && own.text.starts_with(char::is_lowercase);
            if is_value {
                own.is_index() && is_subscript(own, sentence)
            } else {
                own.is_index() || is_small && is_subscript(own, sentence)
            }
        };
        chain.iter().filter(is_letter).any(is_position)
    }

    fn values(&self, field: &Field) -> &[String] {
        self.survey.values.get(&field.label).map_or(&[], Vec::as_slice)
    }

    /// Whether the layout or the samples show that it is no integer.
    fn is_word(&self, field: &Field) -> bool {
        matches!(field.form, Form::Letters(_) | Form::Text)
            || self.values(field).iter().any(|own| integer(own).is_none())
    }
}
