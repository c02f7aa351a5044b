//! Promises about a graph, and which of the input's values are its edges.

use super::{Reading, Translator};
use crate::layout::{Field, Form, names, spell};
use crate::phrases::{self, Role};
use crate::reading::Sentence;

impl<'a> Translator<'a> {
    /// `meaning` is such as `graph is simple, connected`.
    pub(super) fn graph(&self, meaning: &str) -> Vec<Reading> {
        let properties = Vec::from_iter(meaning.trim_start_matches("graph is ").split(", "));
        let is_directed = self
            .description
            .sentences
            .iter()
            .any(|own| phrases::occurs(Role::Direction, &own.tokens));
        let of = |[u, v]: &[&Field; 2]| {
            let (u, v) = (&u.label, &v.label);
            let all = properties.iter().map(|&property| match property {
                "simple" if is_directed => {
                    Some(vec![format!("{u} != {v}"), format!("{u} {v} is distinct")])
                }
                "acyclic" if !is_directed => Some(vec![format!("{u} {v} is a forest")]),
                "loopless" => Some(vec![format!("{u} != {v}")]),
                // A shape cannot say that the arrows lead everywhere.
                "connected" if is_directed => None,
                _ => Some(vec![format!("{u} {v} is {property}")]),
            });
            Some(all.collect::<Option<Vec<_>>>()?.concat())
        };
        let mut edges = self.edges();
        if properties == ["a tree"] && edges.iter().any(|[end, _]| self.is_one_short(end)) {
            edges.retain(|[end, _]| self.is_one_short(end));
        }
        let Some(all) = edges.iter().map(of).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        match &all[..] {
            [] if properties == ["a tree"] => self
                .parents()
                .map(|own| Reading::new(vec![format!("{} is a tree", own.label)]))
                .collect(),
            [] => Vec::new(),
            // The later pairs may be queries.
            [first, ..] => vec![Reading::new(all.concat()), Reading::weaker(first.clone())],
        }
    }

    /// The neighbours in a repeated line that a sentence calls the ends of an edge; or the only two.
    pub(super) fn edges(&self) -> Vec<[&'a Field; 2]> {
        let is_end = |own: &Field| matches!(own.form, Form::Value) && !self.is_word(own);
        let lines = self.layout.lines().into_iter().filter(|line| !line.repeats.is_empty());
        let pairs = lines.map(|line| line.fields.windows(2).map(|pair| [&pair[0], &pair[1]]));
        let pairs = pairs.map(|all| {
            Vec::from_iter(
                all.filter(|pair| pair.iter().all(|own| is_end(own) && !self.is_count(own))),
            )
        });
        let pairs = Vec::from_iter(pairs.filter(|all| !all.is_empty()));
        let is_called = |pair: &&[&Field; 2]| {
            let mentions = |sentence: &Sentence, field: &Field| {
                let named = sentence.tokens.iter().filter(|own| own.is_named());
                named.into_iter().any(|own| !names::resolve(own, &[field], 0).is_empty())
            };
            let mut sentences = self.description.sentences.iter();
            sentences.any(|own| {
                pair.iter().all(|end| mentions(own, end))
                    && phrases::occurs(Role::Edge, &own.tokens)
            })
        };
        let called =
            Vec::from_iter(pairs.iter().filter_map(|all| all.iter().find(is_called)).copied());
        let firsts = pairs.iter().map(|all| all[0]);
        match called[..] {
            [] => firsts.filter(|[end, _]| pairs.len() == 1 || self.is_one_short(end)).collect(),
            _ => called,
        }
    }

    /// The lists that may hold each vertex's parent: those that leave out the root, or are named so.
    pub(super) fn parents(&self) -> impl Iterator<Item = &'a Field> {
        let lists =
            self.fields.iter().copied().filter(|own| self.depth(own) > 0 && !self.is_word(own));
        lists.filter(move |own| self.is_one_short(own) || own.base.eq_ignore_ascii_case("p"))
    }

    pub(super) fn has_edges_of_a_tree(&self) -> bool {
        self.edges().first().is_some_and(|[end, _]| self.is_one_short(end))
    }

    /// Whether it has N - 1 values.
    fn is_one_short(&self, field: &'a Field) -> bool {
        matches!(self.counts(field).last(), Some(Some(count)) if spell(count).ends_with("- 1"))
    }

    fn is_count(&self, field: &Field) -> bool {
        let counts = self.fields.iter().flat_map(|own| self.counts(own)).flatten();
        counts.flatten().any(|token| token.text == field.label)
    }
}
