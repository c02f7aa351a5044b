//! What the holes of a pattern take.

use super::{Role, longest_of};
use crate::text::{Kind, Token, formula};

#[derive(Clone, Copy, PartialEq)]
pub enum Hole {
    /// A formula, or a number in words.
    Term,
    Names,
    Chain,
    Range,
    /// A chain that is no range.
    Condition,
    Quoted,
    /// Numbers or quoted words, of which one comes.
    Options,
    Numbers,
    /// An alphabet, such as "digits and `?`".
    Letters,
}

#[rustfmt::skip]
const HOLES: [(&str, Hole); 9] = [
    ("x", Hole::Term), ("names", Hole::Names), ("chain", Hole::Chain), ("range", Hole::Range),
    ("condition", Hole::Condition), ("quoted", Hole::Quoted), ("options", Hole::Options), ("numbers", Hole::Numbers), ("letters", Hole::Letters),
];

impl Hole {
    pub fn named(name: &str) -> Hole {
        HOLES.iter().find(|(own, _)| *own == name).expect("the tables are tested").1
    }

    pub fn length(self, tokens: &[Token]) -> Option<usize> {
        match self {
            Hole::Term => formula::term(tokens).or_else(|| Some(number_in_words(tokens)?.0)),
            Hole::Names => formula::names(tokens),
            Hole::Chain => formula::chain(tokens),
            Hole::Range => formula::range(tokens),
            Hole::Condition => formula::chain(tokens).filter(|_| formula::range(tokens).is_none()),
            Hole::Quoted => tokens.first().filter(|own| own.kind == Kind::Quoted).map(|_| 1),
            Hole::Options => list(tokens, option).map(|(length, _)| length),
            Hole::Numbers => list(tokens, number).map(|(length, _)| length),
            Hole::Letters => list(tokens, letters).map(|(length, _)| length),
        }
    }

    /// What it took, as a shape would say it.
    pub fn capture(self, tokens: &[Token]) -> Vec<Token> {
        let translated = match self {
            Hole::Term => number_in_words(tokens).map(|(_, number)| vec![number]),
            Hole::Options | Hole::Numbers => {
                list(tokens, option).map(|(_, all)| all.join(&Token::new(Kind::Sign, ",")))
            }
            Hole::Letters => list(tokens, letters).map(|(_, mut all)| {
                // A dash between two letters would make a range.
                all.sort_by_key(|own| own != "-");
                vec![Token::new(Kind::Quoted, &all.concat())]
            }),
            _ => None,
        };
        translated.unwrap_or_else(|| tokens.into())
    }
}

fn number_in_words(tokens: &[Token]) -> Option<(usize, Token)> {
    tokens.first().filter(|token| token.kind == Kind::Word)?;
    let (row, found) = longest_of(Role::Number, tokens)?;
    Some((found.length(), Token::new(Kind::Number, row.meaning)))
}

fn list<T>(tokens: &[Token], item: fn(&[Token]) -> Option<(usize, T)>) -> Option<(usize, Vec<T>)> {
    let (mut end, first) = item(tokens)?;
    let mut items = vec![first];
    loop {
        let gap = longest_of(Role::Joiner, &tokens[end..]).map_or(0, |(_, found)| found.length());
        let Some((length, next)) = item(&tokens[end + gap..]) else { return Some((end, items)) };
        end += gap + length;
        items.push(next);
    }
}

fn option(tokens: &[Token]) -> Option<(usize, Vec<Token>)> {
    let length = match tokens {
        [Token { kind: Kind::Quoted | Kind::Number, .. }, ..] => formula::term(tokens).unwrap_or(1),
        [minus, Token { kind: Kind::Number, .. }, ..] if minus.is("-") => formula::term(tokens)?,
        _ => return None,
    };
    Some((length, tokens[..length].into()))
}

fn number(tokens: &[Token]) -> Option<(usize, Vec<Token>)> {
    option(tokens).filter(|_| tokens[0].kind != Kind::Quoted)
}

fn letters(tokens: &[Token]) -> Option<(usize, String)> {
    let Some((row, found)) = longest_of(Role::Letters, tokens) else {
        let is_letter = |own: &&Token| {
            matches!(own.kind, Kind::Quoted | Kind::Number) && own.text.chars().count() == 1
        };
        return tokens.first().filter(is_letter).map(|own| (1, own.text.clone()));
    };
    let mut alphabet = row.meaning.trim_matches('"').to_string();
    for ((_, range), mark) in found.captures.iter().zip(["$1", "$2"]) {
        let letter = &tokens[range.start].text;
        alphabet =
            alphabet.replace(mark, Some(letter).filter(|own| own.len() == 1 && range.len() == 1)?);
    }
    Some((found.length(), alphabet))
}
