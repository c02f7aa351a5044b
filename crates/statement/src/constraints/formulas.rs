//! A statement's formula in the shape's names.

use super::Translator;
use crate::layout::names::{self, Meant};
use crate::layout::quoted;
use crate::text::{self, COMPARISONS, Kind, Token, is_letter};

/// How a formula's subscripts are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    AsStated,
    /// There are none, and so no range. It says no less than the statement does.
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
        let tokens = self.with_sums(&names::explicit(tokens, &self.fields), sentence)?;
        if positions == Positions::All && !are_in_step(&tokens) {
            return None;
        }
        let spell = |token: &Token| match token.kind {
            Kind::Name | Kind::List => self.name(token, sentence, positions),
            Kind::Quoted => Some(vec![quoted(&token.text)]),
            Kind::Sign if token.is("{") => Some(vec!["(".into()]),
            _ => Some(vec![token.text.clone()]),
        };
        let parts = tokens.iter().map(spell).collect::<Option<Vec<_>>>()?;
        Some(in_step(&parts)?.iter().map(|own| own.join(" ")).collect())
    }

    /// `None` unless it is one text.
    pub(super) fn spell_one(
        &self,
        tokens: &[Token],
        sentence: usize,
        positions: Positions,
    ) -> Option<String> {
        self.spell(tokens, sentence, positions).filter(|all| all.len() == 1)?.pop()
    }

    fn name(&self, token: &Token, sentence: usize, positions: Positions) -> Option<Vec<String>> {
        let meant = names::resolve(token, &self.fields, sentence);
        if meant.is_empty() {
            let is_index = token.subscripts.is_empty() && is_letter(&token.text);
            return (is_index && positions == Positions::AsStated)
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
        if subscripts.is_empty() || positions == Positions::All {
            return subscripts.iter().all(|own| is_letter(own)).then(|| field.label.clone());
        }
        let spell = |own: &String| {
            let tokens = text::formula_tokens(own);
            match &field.numbering {
                _ if is_letter(own) => Some(own.clone()),
                // A shape counts from 1.
                Some((first, _)) if !tokens.iter().any(Token::is_index) => {
                    let shift =
                        Some(1 - first.parse::<i64>().ok()?).filter(|_| subscripts.len() == 1)?;
                    Some(shifted(&self.spell_one(&tokens, sentence, positions)?, shift))
                }
                _ => self.spell_one(&tokens, sentence, positions),
            }
        };
        let subscripts = subscripts.iter().map(spell).collect::<Option<Vec<_>>>()?;
        Some(format!("{}_{{{}}}", field.label, subscripts.join(",")))
    }
}

fn shifted(position: &str, shift: i64) -> String {
    match (position.parse::<i32>(), position.strip_suffix(&format!(" - {shift}"))) {
        (Ok(number), _) => (i64::from(number) + shift).to_string(),
        (_, Some(stem)) => stem.into(),
        _ => format!("{position}{shift:+}"),
    }
}

/// Whether it means the same without subscripts, which `A_i < B_j` does not.
fn are_in_step(tokens: &[Token]) -> bool {
    let agree = |part: &[Token]| {
        let longest = part.iter().map(|own| &own.subscripts).max_by_key(|own| own.len());
        longest.is_none_or(|longest| part.iter().all(|own| longest.starts_with(&own.subscripts)))
    };
    let links = tokens.split(|own| own.is_any(&COMPARISONS));
    let indexed = links.filter(|link| link.iter().any(|own| !own.subscripts.is_empty()));
    match Vec::from_iter(indexed)[..] {
        [link] if !link.iter().any(|own| own.is("(")) => link.split(|own| own.is(",")).all(agree),
        _ => agree(tokens),
    }
}

/// The first of each part, then the second of each, and so on. A part with only one is in them all.
pub fn in_step(parts: &[Vec<String>]) -> Option<Vec<Vec<&str>>> {
    let most = parts.iter().map(Vec::len).max().unwrap_or(1);
    let row = |at: usize| parts.iter().map(|part| part[at % part.len()].as_str()).collect();
    parts.iter().all(|part| [1, most].contains(&part.len())).then(|| (0..most).map(row).collect())
}
