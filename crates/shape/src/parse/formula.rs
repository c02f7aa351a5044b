//! Parsing arithmetic, and names with their subscripts.

use super::Parser;
use super::lex::{Cursor, Kind, Line, Token, unescape};
use crate::tree::Operator::{self, Add, Divide, Max, Min, Multiply, Power, Remainder, Subtract};
use crate::tree::{Cell, Formula, Mention};
use crate::{Mistake, Place};

const DEEPEST: usize = 24;
pub const NO_SUBSCRIPT: &str = "a subscript is an index, as in `A_i`, or a position, as in `A_1` and `A_{N-1}`; put others in a `validate` program";

impl Parser<'_> {
    pub fn formula(&mut self) -> Result<Formula, Mistake> {
        let (place, mut formula) = (self.cursor.place(), self.product()?);
        while let Some(operator) = self.cursor.eat_one_of(&[(Add, "+"), (Subtract, "-")]) {
            formula = Formula::Binary(operator, Box::new([formula, self.product()?]), place);
        }
        Ok(formula)
    }

    fn product(&mut self) -> Result<Formula, Mistake> {
        let (place, mut formula) = (self.cursor.place(), self.power()?);
        while let Some(operator) = self.operator_of_a_product() {
            formula = Formula::Binary(operator, Box::new([formula, self.power()?]), place);
        }
        Ok(formula)
    }

    fn operator_of_a_product(&mut self) -> Option<Operator> {
        // As in `2N`, `N(N-1)` and `2 x 10^5`.
        let is_implicit = match self.cursor.tokens {
            [times, Token { kind: Kind::Number(..), .. }, ..] if times.is("x") => {
                self.cursor.eat("x")
            }
            [next, ..] => !next.follows_space && (next.is("(") || next.name().is_some()),
            [] => false,
        };
        let stated = [(Multiply, "*"), (Divide, "/"), (Remainder, "%"), (Remainder, "mod")];
        if is_implicit { Some(Multiply) } else { self.cursor.eat_one_of(&stated) }
    }

    fn power(&mut self) -> Result<Formula, Mistake> {
        let place = self.cursor.place();
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(
                place.mistake(format!("a formula nests at most {DEEPEST} deep; simplify it"))
            );
        }
        let mut formula = match self.cursor.eat("-") {
            true => Formula::Negative(Box::new(self.power()?)),
            false => self.atom()?,
        };
        if self.cursor.eat("^") {
            formula = Formula::Binary(Power, Box::new([formula, self.power()?]), place);
        }
        self.depth -= 1;
        Ok(formula)
    }

    fn atom(&mut self) -> Result<Formula, Mistake> {
        let place = self.cursor.place();
        if let Some(letter) = self.cursor.peek_name().and_then(|word| self.letter(word)) {
            self.cursor.advance();
            return Ok(Formula::Index(letter, place));
        }
        if self.is_at_a_name() {
            return self.mention().map(Formula::Name);
        }
        Ok(match self.cursor.advance() {
            Some(&Kind::Number(digits, decimals)) => Formula::Number(digits, decimals),
            Some(Kind::Sign("(")) => self.closed_by(")")?,
            Some(Kind::Sign("|")) => Formula::Size(Box::new(self.closed_by("|")?)),
            Some(Kind::Name(word)) => match word.as_str() {
                "min" => self.extreme(Min, place)?,
                "max" => self.extreme(Max, place)?,
                "abs" | "len" => {
                    self.cursor.expect("(")?;
                    Formula::Size(Box::new(self.closed_by(")")?))
                }
                "frac" => Formula::Binary(Divide, Box::new([self.atom()?, self.atom()?]), place),
                "sum" if !self.prefers_letters => self.sum(place)?,
                "count" if !self.prefers_letters => self.count(place)?,
                _ => return Err(self.unknown(word, place)),
            },
            _ => return Err(place.mistake("a number or a name is due here")),
        })
    }

    fn closed_by(&mut self, closing: &str) -> Result<Formula, Mistake> {
        let formula = self.formula()?;
        self.cursor.expect(closing).map(|()| formula)
    }

    fn extreme(&mut self, operator: Operator, place: Place) -> Result<Formula, Mistake> {
        self.cursor.expect("(")?;
        let mut formula = self.formula()?;
        self.cursor.place().ensure(
            self.cursor.is_at(","),
            "`min` and `max` take two values or more; put a comma and a space between them",
        )?;
        while self.cursor.eat(",") {
            formula = Formula::Binary(operator, Box::new([formula, self.formula()?]), place);
        }
        self.cursor.expect(")").map(|()| formula)
    }

    fn sum(&mut self, place: Place) -> Result<Formula, Mistake> {
        self.cursor.eat("of");
        let (tokens, term) = (self.cursor.tokens, self.product()?);
        let mut depth = 0;
        let divides_openly =
            tokens[..tokens.len() - self.cursor.tokens.len()].iter().any(|token| {
                depth += token.nesting();
                depth == 0 && ["/", "%", "mod"].iter().any(|sign| token.is(sign))
            });
        // `sum N(N-1)/2` can only mean one thing.
        let may_divide_the_sum = matches!(&term, Formula::Binary(operator, operands, _)
            if *operator == Remainder || matches!(operands[0], Formula::Name(_) | Formula::Size(_)));
        place.ensure(!(divides_openly && may_divide_the_sum), "this may divide the sum or each value; add parentheses, as in `(sum A) % 2` or `sum (A % 2)`")?;
        let sum = Formula::Sum(Box::new(term), place);
        match self.cursor.eat("per") {
            true => self.cursor.expect("test").map(|()| Formula::PerTest(Box::new(sum))),
            false => Ok(sum),
        }
    }

    fn count(&mut self, place: Place) -> Result<Formula, Mistake> {
        if !self.is_at_a_name() && self.cursor.eat("distinct") {
            let count =
                if self.eat_letters_of() { Formula::DistinctLetters } else { Formula::Distinct };
            return Ok(count(self.mention()?, place));
        } else if !self.is_at_a_name() && self.cursor.eat("lines") {
            let remedy =
                "give what those lines start with, as in `count lines 2` or `count lines \"pop\"`";
            let start = self.cursor.eat_literal().ok_or_else(|| place.mistake(remedy))?;
            return Ok(Formula::Lines(start, place));
        } else if self.cursor.peek_name().is_some() {
            return self.mention().map(Formula::Repetitions);
        }
        let cell = self.cell()?;
        self.cursor.expect("in")?;
        Ok(Formula::Count(Box::new(cell), self.mention()?, place))
    }

    pub fn eat_letters_of(&mut self) -> bool {
        matches!(self.cursor.tokens, [_, of, ..] if of.is("of"))
            && self.cursor.eat("letters")
            && self.cursor.eat("of")
    }

    pub fn cell(&mut self) -> Result<Cell, Mistake> {
        match self.cursor.eat_quoted() {
            Some(text) => Ok(Cell::Quoted(unescape(text))),
            None => self.formula().map(Cell::Number),
        }
    }

    pub fn is_at_a_name(&self) -> bool {
        self.cursor.peek_name().is_some_and(|word| self.lookup(word).is_some())
    }

    /// Such as `A`, `A_i`, `A[i][j]` or `A_{i+1}`.
    pub fn mention(&mut self) -> Result<Mention, Mistake> {
        let place = self.cursor.place();
        let Some(Kind::Name(word)) = self.cursor.advance() else {
            return Err(place.mistake("a name from the layout is due here"));
        };
        let (name, suffix) = self.lookup(word).ok_or_else(|| self.unknown(word, place))?;
        let suffix = if ["ij", "i_j"].contains(&suffix) { "i,j" } else { suffix };
        if suffix == "r,c" {
            let is_free = |letter: &char| !self.names.contains(&letter.to_string());
            self.letters.extend(['r', 'c'].into_iter().filter(is_free));
        }
        let suffix = Line::new(place.line, suffix).map_err(|mistake| mistake.at(place))?;
        let (mut lists, is_bracketed) = (vec![&suffix.tokens[..]], self.cursor.is_at("["));
        while self.cursor.eat("[") {
            lists.push(self.cursor.up_to("]")?);
        }
        lists.retain(|list| !list.is_empty());
        let subscripts = lists.iter().flat_map(|list| list.split(|token| token.is(",")));
        let subscripts = subscripts.map(|own| self.subscript(own).map_err(|own| own.at(place)));
        let subscripts: Vec<_> = subscripts.collect::<Result<_, _>>()?;
        let is_bracketed = is_bracketed && !subscripts.is_empty();
        Ok(Mention { name: name.into(), subscripts, is_bracketed, place })
    }

    fn subscript(&self, tokens: &[Token]) -> Result<Formula, Mistake> {
        let (cursor, letters) = (Cursor { tokens, ..self.cursor }, self.letters.clone());
        let mut inner = Parser { cursor, letters, prefers_letters: true, ..*self };
        let formula = inner.formula()?;
        inner.cursor.expect_end(NO_SUBSCRIPT).map(|()| formula)
    }
}
