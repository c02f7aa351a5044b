//! The promises that a story makes in passing, as in "You are given a tree".

use super::{Reading, Scoped, Translator};
use crate::phrases::{self, Role};
use crate::reading::{Promise, Subject};
use crate::sections::Topic;

impl Translator<'_> {
    pub(super) fn of_story(&self, number: usize) -> Vec<Vec<Reading>> {
        let sentence = &self.description.sentences[number];
        let meanings = phrases::find(Role::Structure, &sentence.tokens)
            .filter(|_| sentence.topic == Topic::Story);
        let readings = |meaning| {
            let promise = Promise {
                meaning,
                captures: Vec::new(),
                subject: Subject::Unnamed,
                is_loose: false,
                place: (number, 0),
            };
            self.readings(&Scoped { promise: &promise, ranges: &[] })
        };
        meanings.map(readings).collect()
    }
}
