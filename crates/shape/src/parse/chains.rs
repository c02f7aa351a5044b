//! Parsing chains of comparisons, such as `1 <= l <= r <= N; x != 0`, and the ranges of indices.

use super::lex::{Kind, Token};
use super::{Parser, USUAL_LETTERS};
use crate::tree::print::SIGNS;
use crate::tree::{Chain, Claim, Formula, Sign};
use crate::{Mistake, Place};

pub const NO_RANGE: &str = "write this range as `(1 <= i <= N)`";
pub const ONLY_A_RANGE: &str = "only the range of an index goes here, as in `(1 <= i <= N)`; put other conditions after `if`, or on a line of their own";

impl Parser<'_> {
    pub fn comparisons(&mut self) -> Result<Claim, Mistake> {
        let mut premises = Vec::new();
        if self.cursor.eat("if") {
            premises = self.chains(&mut None)?;
            if !self.cursor.eat("then") {
                self.cursor.expect(":")?;
            }
        }
        if self.is_at_a_tuple() {
            return Ok(Claim::Comparisons { premises, any_of: self.tuples()? });
        }
        let (mut any_of, mut pause) = (Vec::new(), None);
        while any_of.is_empty() || self.cursor.eat("or") {
            any_of.push(self.chains(&mut pause)?);
        }
        match pause {
            Some(place) if any_of.len() > 1 => Err(place.mistake("this may belong to one side of `or`, or to both; join it with `and`, or give it a line of its own")),
            _ => Ok(Claim::Comparisons { premises, any_of }),
        }
    }

    /// Braces are no tuple, since they make a set, whose order does not count.
    fn is_at_a_tuple(&self) -> bool {
        let mut depth = 0;
        let mut inside = self.cursor.tokens.iter().map_while(|token| {
            depth += token.nesting();
            (depth > 0).then_some(depth == 1 && token.is(","))
        });
        inside.any(|parts| parts) && !self.cursor.text().starts_with('{')
    }

    /// `(a, b) != (c, d)` is `a != c or b != d`.
    fn tuples(&mut self) -> Result<Vec<Vec<Chain>>, Mistake> {
        let remedy = "two tuples of one length are compared by `!=`, as in `(a, b) != (c, d)`";
        let (place, left) = (self.cursor.place(), self.tuple()?);
        place.ensure(self.cursor.eat("!=") && self.is_at_a_tuple(), remedy)?;
        let right = self.tuple()?;
        place.ensure(left.len() == right.len(), remedy)?;
        let differ = |(a, b)| vec![Chain { place, ..Chain::pair(a, Sign::Unequal, b) }];
        Ok(left.into_iter().zip(right).map(differ).collect())
    }

    fn tuple(&mut self) -> Result<Vec<Formula>, Mistake> {
        let mut parts = Vec::new();
        while self.cursor.eat(if parts.is_empty() { "(" } else { "," }) {
            parts.push(self.formula()?);
        }
        self.cursor.expect(")").map(|()| parts)
    }

    /// `pause` gets the place of the first chain that follows a comma or a semicolon.
    fn chains(&mut self, pause: &mut Option<Place>) -> Result<Vec<Chain>, Mistake> {
        let mut chains = vec![self.chain()?];
        while let Some(is_pause) =
            self.cursor.eat_one_of(&[(true, ","), (true, ";"), (false, "and")])
            && !self.cursor.tokens.is_empty()
        {
            if is_pause {
                pause.get_or_insert(self.cursor.place());
            }
            chains.push(self.chain()?);
        }
        Ok(chains)
    }

    fn chain(&mut self) -> Result<Chain, Mistake> {
        let (place, mut links, mut signs) =
            (self.cursor.place(), vec![self.link(&[])?], Vec::new());
        while let Some(sign) = self.cursor.eat_one_of(&SIGNS) {
            signs.push(sign);
            links.push(self.link(&links)?);
        }
        let compared = links.iter().filter(|link| link[..] != [Formula::Dots]).count();
        self.cursor.place().ensure(compared >= 2, "a comparison such as <= is due here")?;
        Ok(Chain { links, signs, place })
    }

    fn link(&mut self, earlier: &[Vec<Formula>]) -> Result<Vec<Formula>, Mistake> {
        let mut link = Vec::new();
        while link.is_empty() || self.list_goes_on(earlier, &link) && self.cursor.eat(",") {
            let is_dots = !link.contains(&Formula::Dots) && self.cursor.eat("...");
            link.push(if is_dots { Formula::Dots } else { self.formula()? });
        }
        Ok(link)
    }

    /// Whether a comma here would join names, as in `1 <= R, C <= 9`. After a number or before a
    /// name that the chain has had, it starts another chain.
    fn list_goes_on(&self, earlier: &[Vec<Formula>], link: &[Formula]) -> bool {
        let mut listed = link.iter().filter(|own| **own != Formula::Dots);
        let mut had = earlier.iter().flatten().flat_map(Formula::unknowns);
        let next = self.cursor.tokens.iter().skip(1).find(|token| !token.is("|"));
        let word = next.and_then(Token::name).unwrap_or_default();
        let is_new_name = match (self.letter(word), self.lookup(word)) {
            (Some(letter), _) => {
                listed.clone().all(|own| matches!(own, Formula::Index(..)))
                    && !had.any(|own| matches!(own, Formula::Index(own, _) if *own == letter))
            }
            (_, Some((name, _))) => {
                !had.any(|own| matches!(own, Formula::Name(own) if own.name == name))
            }
            _ => next.is_some_and(|token| token.is("...")),
        };
        earlier.is_empty() || is_new_name && listed.all(|own| !own.unknowns().is_empty())
    }

    /// Takes the ranges off the end of the line. Statements also put a whole constraint in
    /// parentheses, alone or after its name, and those are dropped.
    pub fn take_ranges(&mut self) -> Result<Vec<Chain>, Mistake> {
        let mut ranges = Vec::new();
        while let Some((before, inside)) = last_parentheses(self.cursor.tokens)
            && inside.iter().any(Token::compares)
        {
            let named = |token| Some(self.lookup(Token::name(token)?)?.0);
            let is_whole = match before {
                [name] => {
                    named(name).is_some() && inside.iter().any(|own| named(own) == named(name))
                }
                _ => before.is_empty(),
            };
            self.cursor.tokens = inside;
            if !is_whole {
                ranges.splice(..0, self.ranges_after(before)?);
                self.cursor.tokens = before;
            }
        }
        Ok(ranges)
    }

    fn ranges_after(&mut self, body: &[Token]) -> Result<Vec<Chain>, Mistake> {
        let is_subscript = |word: &str| {
            let mut written = body.iter().filter_map(|token| self.lookup(token.name()?));
            written.any(|(_, subscript)| subscript.contains(word))
                || body.windows(2).any(|pair| pair[0].is("[") && pair[1].is(word))
        };
        let letter = |word: &str| {
            let letter = word.parse().ok().filter(char::is_ascii_lowercase)?;
            let is_usual = USUAL_LETTERS.contains(&letter) && is_subscript(word);
            (is_usual || self.lookup(word).is_none()).then_some(letter)
        };
        let letters = self.cursor.tokens.iter().filter_map(|token| letter(token.name()?)).collect();
        let mut inner = Parser { letters, prefers_letters: true, ..*self };
        while ["for", "all", "each", "every"].iter().any(|filler| inner.cursor.eat(filler)) {}
        let ranges = match inner.cursor.tokens.iter().any(|own| own.is("...") || own.is(".")) {
            true => vec![inner.enumeration()?],
            false => inner.chains(&mut None)?,
        };
        for Chain { links, place, .. } in &ranges {
            let mut unknowns = links.iter().flatten().flat_map(Formula::unknowns);
            place.ensure(unknowns.any(|own| matches!(own, Formula::Index(..))), ONLY_A_RANGE)?;
        }
        inner.cursor.expect_end("the range should end here; write it as `(1 <= i <= N)`")?;
        self.letters.extend(inner.letters);
        Ok(ranges)
    }

    /// `i = 1, 2, ..., N`
    fn enumeration(&mut self) -> Result<Chain, Mistake> {
        let (place, index) = (self.cursor.place(), self.formula()?);
        place.ensure(matches!(index, Formula::Index(..)), NO_RANGE)?;
        self.cursor.expect("=")?;
        let mut listed = vec![self.formula()?];
        while matches!(self.cursor.peek(), Some(Kind::Sign("," | "." | "..."))) {
            self.cursor.eat(",");
            while self.cursor.eat(".") || self.cursor.eat("...") {
                listed.extend((listed.last() != Some(&Formula::Dots)).then_some(Formula::Dots));
            }
            self.cursor.eat(",");
            listed.push(self.formula()?);
        }
        Ok(Chain { links: vec![vec![index], listed], signs: vec![Sign::Equal], place })
    }
}

/// What comes before the parentheses that end the tokens, and what is in them.
fn last_parentheses(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let mut depth = 0;
    tokens.last().filter(|last| last.is(")"))?;
    let open = tokens.iter().rposition(|token| {
        depth += token.nesting();
        depth == 0
    })?;
    Some((&tokens[..open], &tokens[open + 1..tokens.len() - 1]))
}
