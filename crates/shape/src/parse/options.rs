//! Parsing what a name may be: the constraints that are written with `in` and `matches`.

use super::chain::compare;
use super::elements::Element;
use super::formula::{Formula, Term};
use super::lex::{Cursor, Kind, Token, unescape};
use crate::Mistake;
use crate::expr::Expr;
use crate::spelling::{Alphabet, Pattern, Spelling};

impl Formula<'_, '_> {
    pub(super) fn options(&mut self, mut element: Element) -> Result<(), Mistake> {
        if let Some(Kind::Name(name)) = self.cursor.peek()
            && self.shape.lookup(name).is_some()
        {
            let list = self.element()?;
            let variables = [element.variable, list.variable];
            [element, list].into_iter().try_for_each(|own| self.check_is_of_all(&[own]))?;
            return self.shape.add_tie(variables, None);
        }
        let (start, is_bracketed) = (self.cursor, self.cursor.eat("("));
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        while words.len() + numbers.len() == 0 || self.cursor.eat(",") {
            match self.cursor.peek() {
                Some(Kind::Quoted(word)) if numbers.is_empty() && !word.trim().is_empty() => words.extend(self.cursor.advance().map(|_| unescape(word))),
                Some(Kind::Number(..) | Kind::Sign("-")) if words.is_empty() => numbers.push(self.option()?),
                _ => return Err(self.cursor.mistake("give letters, words or numbers, as in `\"a-z\"`, `\"push\", \"pop\"` or `1, 2, 5`")),
            }
        }
        if is_bracketed {
            self.cursor.expect(")")?;
        }
        match &words[..] {
            [] => self.one_of(element, numbers, start),
            [letters] => {
                self.drop_subscript_of_letter(&mut element)?;
                self.spell(&element, Spelling::Letters(Alphabet::parse(letters)))
            }
            _ => self.spell(
                &element,
                Spelling::OneOf(words.iter().map(|word| word.trim().chars().collect()).collect()),
            ),
        }
    }

    fn option(&mut self) -> Result<Term, Mistake> {
        let is_number = |token: &Token| matches!(token.kind, Kind::Number(..));
        match self.cursor.tokens {
            [low, dash, high, ..] if is_number(low) && dash.is("-") && is_number(high) => {
                Err(self.cursor.mistake(
                    "write a range of numbers as `1 <= x <= 9`, and one of letters in quotes",
                ))
            }
            _ => self.sum(),
        }
    }

    fn one_of(
        &mut self,
        element: Element,
        numbers: Vec<Term>,
        start: Cursor,
    ) -> Result<(), Mistake> {
        let skipped = start.place().column - start.line.place().column;
        let written = String::from_iter(start.line.text.chars().skip(skipped));
        let commas = start.tokens.iter().filter(|token| token.is(",")).count();
        if written.matches(',').count() > commas && !written.contains(", ") {
            return Err(start.mistake("a comma here may part two numbers, or the digits of one; put a space after each that parts two"));
        }
        let (id, is_count) = (element.variable, self.shape.is_in_a_count(element.variable));
        let variable = &mut self.shape.variables[id];
        let mut elements = std::mem::take(&mut self.elements);
        if variable.spelling.is_some() || elements.iter().any(|own| own.total.is_some()) {
            return Err(
                start.mistake("give plain numbers for a number, and for a word put them in quotes")
            );
        }
        if !is_count {
            variable.decimals =
                numbers.iter().map(|number| number.decimals).fold(variable.decimals, u32::max);
        }
        let own = Term { expr: Expr::Variable(id), decimals: variable.decimals };
        elements.push(element);
        self.require(
            numbers.into_iter().map(|number| vec![compare(own.clone(), "=", number)]).collect(),
            &elements,
        )
    }

    pub(super) fn pattern(&mut self, element: &Element) -> Result<(), Mistake> {
        let place = self.cursor.place();
        let parsed = match self.cursor.advance() {
            Some(Kind::Quoted(pattern)) => Pattern::parse(pattern),
            _ => Err("it is not in quotes".into()),
        };
        let pattern = parsed.map_err(|why| {
            place.mistake(format!("{why}; write a regular expression, such as \"[a-h][1-8]\""))
        })?;
        self.spell(element, Spelling::Matching(pattern))
    }

    pub(super) fn spell(&mut self, element: &Element, spelling: Spelling) -> Result<(), Mistake> {
        let ((rule, place), id) = (self.shape.last_rule(), element.variable);
        self.check_is_of_all(std::slice::from_ref(element))?;
        let is_count = self.shape.loops.iter().any(|repeat| repeat.count.as_variable() == Some(id));
        let variable = &mut self.shape.variables[id];
        match &variable.spelling {
            _ if is_count => {
                return Err(place.mistake(format!(
                    "{} is a count, so it cannot be a word; give its numbers without quotes",
                    variable.name
                )));
            }
            Some((_, other)) if *other != rule && matches!(spelling, Spelling::Any(_)) => {}
            Some((Spelling::Letters(_) | Spelling::OneOf(_) | Spelling::Matching(_), other))
                if *other != rule =>
            {
                return Err(place.mistake(format!(
                    "another line already says how {} is spelled; keep one",
                    variable.name
                )));
            }
            _ => (variable.spelling, variable.decimals) = (Some((spelling, rule)), 0),
        }
        Ok(())
    }
}
