//! A statement's formula in the shape's names.

use super::Translator;
use crate::layout::names::{self, Meant};
use crate::layout::quoted;
use crate::text::{self, Kind, Token};

/// How a formula's subscripts are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    AsStated,
    /// Each letter stands for all of them. It says no less than the statement does.
    All,
}

impl Translator<'_> {
    /// One text, or several where a name stands for several fields. `None` if a name is unknown.
    pub(super) fn spell(
        &self,
        tokens: &[Token],
        sentence: usize,
        positions: Positions,
    ) -> Option<Vec<String>> {
        let tokens = names::explicit(tokens, &self.fields);
        let spell = |token: &Token| match token.kind {
            Kind::Name | Kind::List => self.name(token, sentence, positions),
            Kind::Quoted => Some(vec![quoted(&token.text)]),
            Kind::Sign if token.is("∑") => Some(vec!["sum".into()]),
            Kind::Sign if token.is("{") => Some(vec!["(".into()]),
            _ => Some(vec![token.text.clone()]),
        };
        let parts = tokens.iter().map(spell).collect::<Option<Vec<_>>>()?;
        Some(in_step(&parts)?.iter().map(|own| own.join(" ")).collect())
    }

    fn name(&self, token: &Token, sentence: usize, positions: Positions) -> Option<Vec<String>> {
        let meant = names::resolve(token, &self.fields, sentence);
        if meant.is_empty() {
            let is_letter = token.subscripts.is_empty()
                && token.text.len() == 1
                && token.text.starts_with(char::is_lowercase);
            return (is_letter && positions == Positions::AsStated)
                .then(|| vec![token.text.clone()]);
        }
        meant.iter().map(|own| self.mention(own, sentence, positions)).collect()
    }

    pub(super) fn mention(
        &self,
        meant: &Meant,
        sentence: usize,
        positions: Positions,
    ) -> Option<String> {
        let Meant { field, subscripts } = meant;
        let is_letter = |own: &String| own.len() == 1 && own.starts_with(char::is_lowercase);
        if subscripts.is_empty() || positions == Positions::All {
            return subscripts.iter().all(is_letter).then(|| field.label.clone());
        }
        let spell = |own: &String| match is_letter(own) {
            true => Some(own.clone()),
            false => self.spell(&text::formula_tokens(own), sentence, positions)?.pop(),
        };
        let subscripts = subscripts.iter().map(spell).collect::<Option<Vec<_>>>()?;
        Some(format!("{}_{{{}}}", field.label, subscripts.join(",")))
    }
}

/// The first of each part, then the second of each, and so on. A part with only one is in them all.
pub fn in_step(parts: &[Vec<String>]) -> Option<Vec<Vec<&str>>> {
    let most = parts.iter().map(Vec::len).max().unwrap_or(1);
    let row = |at: usize| parts.iter().map(|part| part[at % part.len()].as_str()).collect();
    parts.iter().all(|part| [1, most].contains(&part.len())).then(|| (0..most).map(row).collect())
}
