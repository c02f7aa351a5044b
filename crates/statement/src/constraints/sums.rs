//! Writing `∑ A_i` and `A_1 + … + A_N` as a shape's `sum`.

use super::Translator;
use super::formulas::Positions;
use crate::layout::{names, spell};
use crate::text::{Kind, Token, formula, formula_tokens, is_letter};

impl Translator<'_> {
    /// `None` if a sum is over only a part of its values.
    pub(super) fn with_sums(&self, mut rest: &[Token], sentence: usize) -> Option<Vec<Token>> {
        let mut written = Vec::new();
        while let [first, later @ ..] = rest {
            if first.is("∑") {
                let summand;
                (summand, rest) = later.split_at(formula::product(later)?);
                written.push(self.sum(summand, first.subscripts.get(1), sentence)?);
            } else if let Some((summand, last, length)) = formula::series(rest) {
                written.push(self.sum(&summand, Some(&last), sentence)?);
                rest = &rest[length..];
            } else {
                written.push(first.clone());
                rest = later;
            }
        }
        Some(written)
    }

    /// As one token. `last` is the subscript at which it ends.
    fn sum(&self, summand: &[Token], last: Option<&String>, sentence: usize) -> Option<Token> {
        let name = summand
            .iter()
            .find(|own| !own.subscripts.is_empty())
            .or(summand.iter().find(|own| own.is_named()))?;
        let meant = names::resolve(name, &self.fields, sentence);
        let [meant] = &meant[..] else { return None };
        let counts = self.counts(meant.field);
        let is_whole = |last: &String| {
            let end = meant.field.numbering.as_ref().map(|(_, end)| end);
            let spelled = self.spell_one(&formula_tokens(last), sentence, Positions::All);
            end == Some(last)
                || counts.last().is_some_and(|count| count.map(|own| spell(own)) == spelled)
        };
        if meant.subscripts.len() > 1
            || !meant.subscripts.iter().all(|own| is_letter(own))
            || !last.is_none_or(is_whole)
        {
            return None;
        }
        let scope = if last.is_some() && counts.len() > 1 { " per test" } else { "" };
        let summand = self.spell_one(summand, sentence, Positions::All)?;
        Some(Token::new(Kind::Word, &format!("(sum ({summand}){scope})")))
    }
}
