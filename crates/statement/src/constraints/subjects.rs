//! Which values of the input a promise speaks of.

use super::Translator;
use crate::layout::names::{self, Meant};
use crate::layout::{Count, Field, Form, Rounds};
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
            Subject::Unnamed if described.is_empty() && promise.meaning.contains("|@|") => {
                among.filter(|own| self.is_word(own)).map(whole).collect()
            }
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

    /// Those of the repeats and the array around its values, outermost first. `None` is not stated.
    pub(super) fn counts(&self, field: &'a Field) -> Vec<Option<&'a Count>> {
        let mut lines = self.layout.lines().into_iter();
        let line = lines.find(|line| line.fields.iter().any(|own| own.label == field.label));
        let repeats = line.into_iter().flat_map(|line| line.repeats);
        let stated =
            |own: &'a Rounds| if let Rounds::Times(count) = own { Some(count) } else { None };
        let own = if let Form::Array(count) = &field.form { Some(Some(count)) } else { None };
        repeats.map(stated).chain(own).collect()
    }

    pub(super) fn depth(&self, field: &'a Field) -> usize {
        self.counts(field).len()
    }

    /// Whether it is a word's letter, as `S_i` is of a single word.
    pub(super) fn is_of_letters(&self, Meant { field, subscripts }: &Meant) -> bool {
        let running = field.subscripts.iter().filter(|own| own.is_none()).count();
        matches!(field.form, Form::Letters(_)) && subscripts.len() >= running
            || subscripts.len() > running.max(self.depth(field))
    }
}
