//! The promises that a story makes in passing, as in "You are given a tree".
//!
//! A story also speaks of things that are no input. So what a sample breaks was no promise.

use super::{Reading, Scoped, TREE, Translator};
use crate::layout::names;
use crate::phrases::{self, Role};
use crate::reading::{Promise, Sentence, Subject};
use crate::sections::Topic;
use crate::text::{Kind, Token};

/// A property, and the words of the meanings that imply it.
#[rustfmt::skip]
const IMPLIED: [(&str, &[&str]); 8] = [
    ("tree", &["tree"]), ("connected", &["connected", "tree"]), ("simple", &["simple", "tree"]),
    ("loopless", &["loopless", "simple", "tree"]), ("acyclic", &["acyclic", "tree"]), ("permutation", &["permutation", "distinct"]),
    ("distinct", &["distinct", "permutation", "increasing"]), ("sorted", &["sorted", "increasing"]),
];

impl Translator<'_> {
    pub(super) fn of_story(&self, number: usize) -> Vec<Vec<Reading>> {
        let sentence = &self.description.sentences[number];
        let is_given = phrases::occurs(Role::Given, &sentence.tokens);
        let Some(told) = sentence
            .before_its_task(is_given)
            .filter(|own| !matches!(own.topic, Topic::Output | Topic::Notes) && !own.is_remark())
        else {
            return Vec::new();
        };
        let has_list = self.description.sentences.iter().any(|own| own.topic == Topic::Constraints);
        let mut promises = if is_given || !has_list {
            told.passing_promises(number, is_given)
        } else {
            Vec::new()
        };
        promises.retain(|own| {
            self.is_range(own, &told.tokens)
                || self.is_of_input(own) && !self.is_stated(own.meaning)
        });
        let mut all = self.of_promises(&promises, &told);
        if has_list {
            // A list of constraints says it again, so that it only fills a gap.
            all.iter_mut().for_each(|readings| readings.push(Reading::default()));
        }
        let mut unread = Vec::new();
        for meaning in phrases::find(Role::Structure, &told.tokens)
            .filter(|own| !own.is_empty() && !self.is_stated(own))
        {
            if meaning == "unread" {
                unread.extend((!has_list).then(Vec::new));
                continue;
            }
            let readings = match meaning.starts_with("graph") {
                true => self.graph(meaning),
                false if is_given || !has_list => self.of_told_list(meaning, &told, number),
                false => continue,
            };
            let is_due = is_given
                && self.fields.iter().any(|own| self.depth(own) > 0)
                && (!has_list || meaning.starts_with("graph"));
            let is_sure = is_given
                || self.has_edges_of_a_tree()
                    && (meaning == TREE || meaning.ends_with("connected"));
            if !readings.is_empty() || is_due {
                all.push(
                    readings
                        .into_iter()
                        .map(|own| Reading { is_assumed: own.is_assumed || !is_sure, ..own })
                        .collect(),
                );
            }
        }
        all.iter_mut().for_each(|readings| readings.push(Reading::weaker(Vec::new())));
        all.extend(unread);
        all
    }

    /// Of each list that the sentence names; or of any, if it is a permutation.
    fn of_told_list(
        &self,
        meaning: &'static str,
        sentence: &Sentence,
        number: usize,
    ) -> Vec<Reading> {
        let lists = self.fields.iter().filter(|own| self.depth(own) > 0);
        let is_named = |own: &&&_| {
            sentence
                .tokens
                .iter()
                .any(|name| name.is_named() && !names::resolve(name, &[**own], number).is_empty())
        };
        let mut meant = Vec::from_iter(lists.clone().filter(is_named));
        if meant.is_empty() && meaning.contains("permutation") {
            meant.extend(lists);
        }
        let readings = meant.iter().flat_map(|field| {
            let subject = Subject::Names(vec![Token::new(Kind::Name, &field.label)]);
            let promise = Promise {
                meaning,
                captures: Vec::new(),
                subject,
                is_loose: false,
                place: (number, 0),
            };
            self.readings(&Scoped { promise: &promise, ranges: &[] })
        });
        readings.collect()
    }

    /// Whether it has a name, and all its names are the input's.
    fn is_of_input(&self, promise: &Promise) -> bool {
        let subject = match &promise.subject {
            _ if !promise.meaning.contains('@') && promise.meaning.contains('$') => &[][..],
            Subject::Names(tokens) if !promise.is_loose => tokens,
            _ => return false,
        };
        let tokens = names::explicit(&[subject, &promise.captures.concat()].concat(), &self.fields);
        let mut named = tokens.iter().filter(|own| own.is_named() && !own.is_index()).peekable();
        named.peek().is_some()
            && named.all(|own| !names::resolve(own, &self.fields, promise.place.0).is_empty())
    }

    /// Whether a sentence about the input says the same of a structure, or more.
    pub(super) fn is_stated(&self, meaning: &str) -> bool {
        let Some((_, stronger)) = IMPLIED.iter().find(|(own, _)| meaning.contains(own)) else {
            return false;
        };
        let sentences = self.description.sentences.iter().filter(|own| own.is_about_input());
        let mut claims =
            sentences.flat_map(|own| &own.phrases).filter(|own| own.role == Role::Claim);
        claims.any(|claim| {
            stronger.iter().any(|own| claim.meaning.contains(own))
                || stronger.contains(&"tree")
                    && self.edges().is_empty()
                    && puts_parents_first(&claim.tokens)
        })
    }
}

/// `1 ≤ P_i < i`, which makes a tree.
fn puts_parents_first(chain: &[Token]) -> bool {
    chain
        .windows(3)
        .any(|own| own[1].is_any(&["<", "≤"]) && own[0].subscripts == [own[2].text.as_str()])
}
