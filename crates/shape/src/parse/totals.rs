//! Parsing `sum` and `count`.

use super::formula::{Formula, Term};
use super::lex::{Cursor, Kind, unescape};
use crate::expr::{Expr, Operator};
use crate::spelling::{Alphabet, Spelling};
use crate::{End, Id, Measure, Mistake, Node, ROOT, Total, Variable};

impl Formula<'_, '_> {
    pub(super) fn total(&mut self, start: Cursor) -> Result<Term, Mistake> {
        self.cursor.eat("of");
        let (first, tokens) = (self.elements.len(), self.cursor.tokens);
        let Term { expr, decimals } = self.product()?;
        let mut depth = 0;
        let is_open = tokens[..tokens.len() - self.cursor.tokens.len()].iter().any(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0 && ["/", "%", "mod"].iter().any(|sign| token.is(sign))
        });
        // `sum N(N-1)/2` can only mean one thing.
        let may_be_of_the_sum = matches!(&expr, Expr::Binary(operator, operands)
            if *operator == Operator::Remainder || operands[0].as_variable().is_some());
        if is_open && may_be_of_the_sum {
            return Err(start.mistake("this may divide the sum or each value; add parentheses, as in `(sum A) % 2` or `sum (A % 2)`"));
        }
        let (shape, parts) = (&self.shape, expr.variables());
        let scope = |id: Id| shape.variables[id].scope;
        let is_last = |&last: &Id| {
            scope(last) != ROOT
                && expr.letters().is_empty()
                && parts.iter().all(|&id| {
                    !shape.variables[id].is_hidden && shape.encloses(scope(id), scope(last))
                })
        };
        let source = parts.iter().copied().max().filter(is_last);
        let source = source.ok_or_else(|| {
            start.mistake("`sum` adds up something that repeats, as in `sum N <= 10^5`")
        })?;
        self.add_total(start, first, (source, Measure::Sum(expr)), decimals, false)
    }

    /// `count "S" in row`; or `count x`, for how often x repeats.
    pub(super) fn count(&mut self, start: Cursor) -> Result<Term, Mistake> {
        let place = self.cursor.place();
        let counted = match self.cursor.peek() {
            Some(Kind::Name(_)) => return self.repetitions(start),
            Some(Kind::Quoted(text)) => {
                self.cursor.advance();
                Ok(unescape(text))
            }
            _ => Err(self.sum()?),
        };
        self.cursor.expect("in")?;
        let mut element = self.element()?;
        let (source, rule) = (element.variable, self.shape.last_rule().0);
        let variable = &mut self.shape.variables[source];
        let counted = match counted {
            Err(Term { expr: Expr::Number(digit @ 0..=9), decimals: 0 })
                if variable.spelling.is_some() =>
            {
                Ok(digit.to_string())
            }
            other => other,
        };
        let measure = match (counted, variable.spelling()) {
            (Ok(text), _) if text.is_empty() => {
                return Err(start.mistake("put what is to be counted between the quotes"));
            }
            (Ok(word), Some(Spelling::OneOf(_))) => {
                Measure::Equal(Node::Word(word.chars().collect()))
            }
            (Ok(letters), _) => {
                variable.spelling.get_or_insert((Spelling::Any(Alphabet::parse("a-z")), rule));
                Measure::Letters(Alphabet::parse(&letters))
            }
            (Err(term), spelling) => {
                let value = term.as_value(variable.decimals).filter(|_| spelling.is_none());
                Measure::Equal(Node::Number(value.ok_or_else(|| {
                    place.mistake(format!(
                        "give a number that {} can be, or letters in quotes",
                        variable.name
                    ))
                })?))
            }
        };
        let is_of_letters = matches!(measure, Measure::Letters(_))
            && self.drop_subscript_of_letter(&mut element)?;
        let may_be_of_a_row = element.subscripts.len() == 1 && !is_of_letters;
        self.elements.push(element);
        self.add_total(start, self.elements.len() - 1, (source, measure), 0, may_be_of_a_row)
    }

    fn repetitions(&mut self, start: Cursor) -> Result<Term, Mistake> {
        let element = self.element()?;
        let scopes = self.shape.scopes(self.shape.variables[element.variable].scope);
        let open =
            scopes.map(|scope| &self.shape.loops[scope]).find(|repeat| repeat.end != End::Counted);
        let open = open.filter(|_| element.is_plain()).ok_or_else(|| {
            start.mistake("`count x` is for a name that repeats with no stated count; bound the count's own name")
        })?;
        Ok(Term::whole(open.count.clone()))
    }

    /// The elements from `first` on stand in it.
    fn add_total(
        &mut self,
        start: Cursor,
        first: usize,
        (source, measure): (Id, Measure),
        decimals: u32,
        may_be_of_a_row: bool,
    ) -> Result<Term, Mistake> {
        let (place, result) = (start.place(), self.shape.variables.len());
        let scope = self.shape.variables[source].scope;
        let is_in_a_table = self.shape.table_of(scope) != scope;
        let is_ranged = |letter: &(char, _)| {
            self.elements[first..]
                .iter()
                .any(|own| (is_in_a_table || own.subscripts.len() > 1) && own.has_letter(letter.0))
        };
        if self.mentioned.iter().any(is_ranged) {
            return Err(place.mistake(
                "a total takes in all the rows; remove the range, or use a `validate` program",
            ));
        }
        self.elements[first..].iter_mut().for_each(|element| element.total = Some(result));
        let skipped = place.column.saturating_sub(start.line.place().column);
        let length = self.cursor.place().column.saturating_sub(place.column);
        let name: String = start.line.text.chars().skip(skipped).take(length).collect();
        self.shape.variables.push(Variable {
            name: name.trim().into(),
            place,
            decimals,
            is_hidden: true,
            ..Variable::default()
        });
        self.shape.totals.push(Total { result, source, measure, may_be_of_a_row });
        Ok(Term { expr: Expr::Variable(result), decimals })
    }
}
