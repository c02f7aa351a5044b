//! Parsing the constraints that are written with `is`, `in` and `matches`.

use judge_common::text::suggest;

use super::Parser;
use super::lex::{Cursor, Kind, VERBS, unescape};
use crate::{Mistake, Place};

use crate::tree::print::{PROPERTIES, REGIONS};
use crate::tree::{Chain, Claim, Formula, Mention, Options, Property, Sign};

impl Parser<'_> {
    pub fn sentence(&mut self) -> Result<Claim, Mistake> {
        if self.eat_letters_of() {
            return self.distinct_letters();
        } else if matches!(self.cursor.tokens, [_, of, ..] if of.is("of")) {
            return self.region();
        }
        let is_of_table = self.lookup("all").is_none() && self.cursor.eat("all");
        let subjects = self.subjects()?;
        if self.cursor.eat("in") {
            return Ok(Claim::In(subjects.concat(), self.options()?));
        } else if self.cursor.eat("matches") {
            return Ok(Claim::In(subjects.concat(), self.pattern()?));
        }
        self.cursor.advance();
        let mut properties = vec![self.property()?];
        while self.cursor.eat(",") | self.cursor.eat("and") {
            properties.push(self.property()?);
        }
        Ok(Claim::Is { subjects, is_of_table, properties })
    }

    /// A comma parts subjects, and a space joins names into a pair.
    fn subjects(&mut self) -> Result<Vec<Vec<Mention>>, Mistake> {
        let (mut subjects, mut subject) = (Vec::new(), vec![self.mention()?]);
        while !self.cursor.tokens.is_empty() && !VERBS.iter().any(|verb| self.cursor.is_at(verb)) {
            if self.cursor.eat(",") || self.cursor.eat("and") {
                subjects.push(std::mem::take(&mut subject));
            }
            subject.push(self.mention()?);
        }
        subjects.push(subject);
        Ok(subjects)
    }

    /// `letters of S are distinct` says that it has as many different letters as it is long.
    fn distinct_letters(&mut self) -> Result<Claim, Mistake> {
        let (place, word) = (self.cursor.place(), self.mention()?);
        let is_distinct = self.cursor.eat("are") && self.property()? == Property::Distinct;
        place.ensure(is_distinct, "write `letters of S are distinct`, or use `matches`")?;
        let length = Formula::Size(Box::new(Formula::Name(word.clone())));
        let chain = Chain::pair(Formula::DistinctLetters(word, place), Sign::Equal, length);
        Ok(Chain { place, ..chain }.into())
    }

    /// `border of row is "#"`, or `diagonal of A is 0`.
    fn region(&mut self) -> Result<Claim, Mistake> {
        let Some(region) = self.cursor.eat_one_of(&REGIONS) else {
            return Err(self.cursor.mistake("a grid has a `border`, a `diagonal` and `ends`"));
        };
        self.cursor.expect("of")?;
        let grid = self.mention()?;
        self.cursor.expect("is")?;
        Ok(Claim::Filled(region, grid, self.cell()?))
    }

    fn property(&mut self) -> Result<Property, Mistake> {
        let place = self.cursor.place();
        while self.cursor.eat("a") || self.cursor.eat("an") {}
        let adverb = ["pairwise", "strictly"].into_iter().find(|adverb| self.cursor.eat(adverb));
        let mut word = String::new();
        if self.cursor.eat("non") {
            self.cursor.eat("-");
            word += "non";
        }
        if let Some(Kind::Name(name)) = self.cursor.advance() {
            word += name;
        }
        let word = match (adverb, word.as_str()) {
            (None, "multiple") => {
                self.cursor.expect("of")?;
                return self.formula().map(Property::MultipleOf);
            }
            (None, _)
            | (Some("pairwise"), "distinct")
            | (Some("strictly"), "increasing" | "decreasing") => &word,
            (Some("strictly"), "sorted") => "increasing",
            (Some(adverb), _) => return Err(place.mistake(format!(
                "`{adverb} {word}` is no property; remove `{adverb}`, or use a `validate` program"
            ))),
        };
        self.cursor.eat("graph");
        let found = PROPERTIES.into_iter().find(|(_, known)| *known == word);
        found.map(|(property, _)| property).ok_or_else(|| {
            let known = PROPERTIES
                .map(|(_, known)| known)
                .into_iter()
                .chain(["multiple"])
                .filter(|&known| known != "integers");
            place.mistake(format!("`{word}` is no property{}", suggest(word, known)))
        })
    }

    fn options(&mut self) -> Result<Options, Mistake> {
        if self.is_at_a_name() {
            return self.mention().map(Options::ValuesOf);
        }
        let (start, is_bracketed) = (self.cursor, self.cursor.eat("("));
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        while words.len() + numbers.len() == 0 || self.cursor.eat(",") {
            match self.cursor.peek() {
                Some(Kind::Quoted(word)) if numbers.is_empty() && !word.trim().is_empty() => words.extend(self.cursor.eat_quoted().map(unescape)),
                Some(Kind::Number(..) | Kind::Sign("-")) if words.is_empty() => numbers.push(self.option()?),
                _ => return Err(self.cursor.mistake("give letters, words or numbers, as in `\"a-z\"`, `\"push\", \"pop\"` or `1, 2, 5`")),
            }
        }
        if is_bracketed {
            self.cursor.expect(")")?;
        }
        match words.len() {
            0 => check_commas(start).map(|()| Options::Numbers(numbers)),
            1 => Ok(Options::Letters(words.remove(0))),
            _ => Ok(Options::Words(words.iter().map(|word| word.trim().into()).collect())),
        }
    }

    fn option(&mut self) -> Result<Formula, Mistake> {
        match Vec::from_iter(self.cursor.tokens.iter().take(3).map(|token| &token.kind))[..] {
            [Kind::Number(..), Kind::Sign("-"), Kind::Number(..)] => Err(self.cursor.mistake(
                "write a range of numbers as `1 <= x <= 9`, and one of letters in quotes",
            )),
            _ => self.formula(),
        }
    }

    fn pattern(&mut self) -> Result<Options, Mistake> {
        let place = self.cursor.place();
        let pattern =
            self.cursor.eat_quoted().ok_or_else(|| bad_pattern("it is not in quotes", place))?;
        Ok(Options::Pattern(pattern.into()))
    }
}

pub fn bad_pattern(why: &str, place: Place) -> Mistake {
    place.mistake(format!("{why}; write a regular expression, such as \"[a-h][1-8]\""))
}

/// In `x in 1,200,5`, a comma has been taken for part of a number.
fn check_commas(list: Cursor) -> Result<(), Mistake> {
    let written = list.text();
    let commas = list.tokens.iter().filter(|token| token.is(",")).count();
    let is_clear = written.matches(',').count() <= commas || written.contains(", ");
    list.place().ensure(is_clear, "a comma here may part two numbers, or the digits of one; put a space after each that parts two")
}
