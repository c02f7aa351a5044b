//! Which values of the input a promise speaks of.

use super::Translator;
use crate::layout::names::{self, Meant};
use crate::layout::{Field, Form};
use crate::reading::{Promise, Subject};

impl<'a> Translator<'a> {
    /// `None` unless all of them are known.
    pub(super) fn subjects(&self, promise: &Promise) -> Option<Vec<Meant<'a>>> {
        let whole = |field| Meant { field, subscripts: Vec::new() };
        let described = self.described(promise.place);
        let among = if described.is_empty() { &self.fields } else { &described }.iter().copied();
        let subjects = match &promise.subject {
            _ if promise.is_loose => return None,
            Subject::Names(tokens) => {
                let all = tokens.iter().filter(|own| own.is_named());
                let all = all.map(|own| {
                    Some(names::resolve(own, &self.fields, promise.place.0))
                        .filter(|own| !own.is_empty())
                });
                all.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
            }
            Subject::Words => among.filter(|own| self.is_word(own)).map(whole).collect(),
            Subject::Numbers => among.filter(|own| !self.is_word(own)).map(whole).collect(),
            Subject::Unnamed if described.is_empty() && self.fields.len() > 1 => return None,
            Subject::Unnamed => Vec::from_iter(among.map(whole)),
        };
        (!subjects.is_empty()).then_some(subjects)
    }

    /// The fields of the line that was last described before this place. A drawn line has no place.
    fn described(&self, place: (usize, usize)) -> Vec<&'a Field> {
        let places = self.fields.iter().map(|field| field.place);
        let latest = places.filter(|own| *own <= place && *own != (0, 0)).max();
        self.fields.iter().copied().filter(|field| Some(field.place) == latest).collect()
    }

    /// How many repeats and arrays are around its values.
    pub(super) fn depth(&self, field: &Field) -> usize {
        let lines = self.layout.lines();
        let line = lines.iter().find(|line| line.fields.iter().any(|own| own.label == field.label));
        line.map_or(0, |line| line.repeats.len()) + usize::from(field.is_array())
    }

    /// The two ends of each edge: the first two integers of the first repeated line that has some.
    pub(super) fn edges(&self) -> Option<String> {
        let is_end = |own: &Field| matches!(own.form, Form::Value) && !self.is_word(own);
        let lines = self.layout.lines();
        let deepest =
            lines.iter().map(|line| line.repeats.len()).max().filter(|depth| *depth > 0)?;
        lines.iter().filter(|line| line.repeats.len() == deepest).find_map(|line| {
            match line.fields {
                [u, v, ..] if is_end(u) && is_end(v) => Some(format!("{} {}", u.label, v.label)),
                _ => None,
            }
        })
    }
}
