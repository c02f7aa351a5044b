//! Laying a layout over the samples, to see whether it fits and what each name holds.

use std::collections::{BTreeMap, BTreeSet};

use super::{Count, Field, Form, Part, Rounds};
use crate::text::formula;

/// The tokens of each line that has some.
pub type Lines<'a> = [Vec<&'a str>];

#[derive(Default)]
pub struct Survey {
    /// By label.
    pub values: BTreeMap<String, Vec<String>>,
    /// The arrays that turn out to be written without spaces.
    pub glued: BTreeSet<String>,
}

pub fn split(sample: &str) -> Vec<Vec<&str>> {
    let lines = sample.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    lines.filter(|line| !line.is_empty()).collect()
}

/// Whether a shape would read the token as an integer.
pub fn integer(token: &str) -> Option<i128> {
    token.parse().ok().filter(|number: &i128| token.len() <= 30 && number.to_string() == token)
}

impl Survey {
    /// `None` unless the parts take the whole of each sample.
    pub fn of(parts: &[Part], samples: &[Vec<Vec<&str>>]) -> Option<Survey> {
        let mut survey = Survey::default();
        let fits = samples.iter().all(|own| survey.read(parts, own).is_some_and(<[_]>::is_empty));
        fits.then_some(survey)
    }

    /// Returns the lines that are left.
    pub fn read<'a>(&mut self, parts: &[Part], mut lines: &'a Lines<'a>) -> Option<&'a Lines<'a>> {
        for part in parts {
            lines = match part {
                Part::Line(fields) => self.line(fields, lines)?,
                Part::Choice(all) => {
                    let tokens = lines.first()?;
                    let is_keyed = |fields: &&Vec<Field>| {
                        fields
                            .iter()
                            .zip(tokens)
                            .all(|(own, token)| !own.is_literal() || own.label == *token)
                    };
                    self.line(all.iter().find(is_keyed)?, lines)?
                }
                Part::Repeat(rounds, body) => self.repeat(rounds, body, lines)?,
            };
        }
        Some(lines)
    }

    pub fn count(&self, count: &Count) -> Option<usize> {
        let latest = |label: &str| self.values.get(label)?.last()?.parse().ok();
        formula::value(count, &latest)?.try_into().ok()
    }

    fn repeat<'a>(
        &mut self,
        rounds: &Rounds,
        body: &[Part],
        mut lines: &'a Lines<'a>,
    ) -> Option<&'a Lines<'a>> {
        let most = if let Rounds::Times(count) = rounds { self.count(count)? } else { usize::MAX };
        for _ in 0..most {
            match rounds {
                Rounds::UntilEnd if lines.is_empty() => break,
                Rounds::UntilLine(mark) if lines.first()?.join(" ") == *mark => {
                    return Some(&lines[1..]);
                }
                _ => lines = self.read(body, lines).filter(|rest| rest.len() < lines.len())?,
            }
        }
        Some(lines)
    }

    fn line<'a>(&mut self, fields: &[Field], lines: &'a Lines<'a>) -> Option<&'a Lines<'a>> {
        // An empty array leaves a blank line, and those are gone.
        if let [Field { form: Form::Array(count), .. }] = fields
            && self.count(count)? == 0
        {
            return Some(lines);
        }
        let mut tokens = &lines.first()?[..];
        for field in fields {
            let mut length =
                if let Form::Array(count) = &field.form { self.count(count)? } else { 1 };
            let letters = tokens.first().map_or(0, |token| token.chars().count());
            match &field.form {
                Form::Literal if tokens.first() != Some(&field.label.as_str()) => return None,
                Form::Letters(count) if self.count(count)? != letters => return None,
                Form::Array(_) if tokens.len() == 1 && length > 1 && length == letters => {
                    self.glued.insert(field.label.clone());
                    length = 1;
                }
                _ => {}
            }
            let values = self.values.entry(field.label.clone()).or_default();
            if matches!(field.form, Form::Text) {
                values.push(std::mem::take(&mut tokens).join(" "));
            } else {
                values.extend(tokens.split_off(..length)?.iter().map(|own| own.to_string()));
            }
        }
        tokens.is_empty().then(|| &lines[1..])
    }

    /// Makes a word of each array that has no spaces.
    pub fn glue(&self, parts: &mut [Part]) {
        for part in parts {
            let fields = match part {
                Part::Line(fields) => fields,
                Part::Choice(_) => continue,
                Part::Repeat(_, body) => {
                    self.glue(body);
                    continue;
                }
            };
            for field in fields.iter_mut().filter(|field| self.glued.contains(&field.label)) {
                if let Form::Array(count) = &field.form {
                    field.form = Form::Letters(count.clone());
                }
            }
        }
    }
}
