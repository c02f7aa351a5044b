//! From a sentence's promises to each way of saying them in a shape.

mod chains;
mod distinct;
mod formulas;
mod graphs;
mod meanings;
mod powers;
mod story;
mod subjects;
mod sums;

use crate::layout::survey::{Survey, integer};
use crate::layout::{Field, Form, Layout, Part, names, spell};
use crate::phrases::Role;
use crate::reading::{Description, Promise, Sentence};
use crate::sections::Topic;
use crate::text::{Kind, Token, is_letter};

const TREE: &str = "graph is a tree";

/// One way to enforce a promise, in the shape language. A harmless promise needs no constraint.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub constraints: Vec<String>,
    /// Whether the text allows another one.
    pub is_assumed: bool,
    /// Whether it says less than those before it, and so is right only if a sample breaks them.
    pub is_weaker: bool,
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

impl Reading {
    fn new(constraints: Vec<String>) -> Reading {
        Reading { constraints, ..Reading::default() }
    }

    fn weaker(constraints: Vec<String>) -> Reading {
        Reading { constraints, is_weaker: true, is_assumed: false }
    }
}

impl Scoped<'_> {
    fn sentence(&self) -> usize {
        self.promise.place.0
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
        } else if self.explains_a_choice(sentence) {
            return Vec::new();
        }
        let mut all = self.of_promises(&sentence.promises(number), sentence);
        let mentions_a_tree = sentence.phrases.iter().any(|own| own.meaning == "tree");
        all.extend((mentions_a_tree && !self.is_stated(TREE)).then(|| self.graph(TREE)));
        all.extend((!sentence.is_understood()).then(Vec::new));
        all
    }

    fn of_promises(&self, promises: &[Promise], sentence: &Sentence) -> Vec<Vec<Reading>> {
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
        all.collect()
    }

    /// Whether it is a chain such as `1 ≤ k ≤ N`, where k is no value of the input but a position.
    fn is_range(&self, promise: &Promise, sentence: &[Token]) -> bool {
        let ("$1", [chain]) = (promise.meaning, &promise.captures[..]) else { return false };
        let is_subscript = |letter: &Token, tokens: &[Token]| {
            tokens.iter().flat_map(|own| &own.subscripts).any(|own| own.contains(&letter.text))
        };
        let is_free = |own: &&Token| {
            own.kind == Kind::Name && own.subscripts.is_empty() && !is_subscript(own, chain)
        };
        let is_position = |own: &Token| {
            let is_value = |field: &&Field| field.base == own.text && field.subscripts.is_empty();
            match self.fields.iter().any(is_value) {
                true => own.is_index() && is_subscript(own, sentence),
                false => own.is_index() || is_letter(&own.text) && is_subscript(own, sentence),
            }
        };
        chain.iter().filter(is_free).any(is_position)
    }

    /// Whether it tells in words what the drawn forms of a query show: "If c is 1, then x follows".
    fn explains_a_choice(&self, sentence: &Sentence) -> bool {
        fn has_choice(parts: &[Part]) -> bool {
            parts.iter().any(|part| match part {
                Part::Line(_) => false,
                Part::Choice(_) => true,
                Part::Repeat(_, body) => has_choice(body),
            })
        }
        let is_known = |own: &Token| !names::resolve(own, &self.fields, 0).is_empty();
        let claims = sentence.phrases.iter().filter(|own| own.role == Role::Claim);
        sentence.topic == Topic::Input
            && !self.description.drawings.is_empty()
            && has_choice(&self.layout.parts)
            && sentence.tokens.iter().any(|own| own.is_named() && !own.is_index() && !is_known(own))
            && !sentence.has(&[Role::Alarm, Role::Promise])
            && claims
                .into_iter()
                .all(|own| own.tokens.iter().any(|own| own.is_named() && !is_known(own)))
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
