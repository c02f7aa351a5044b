//! Parsing arithmetic.

use super::elements::{Element, USUAL_LETTERS};
use super::ending::Ending;
use super::lex::{Cursor, Kind, TOO_LARGE};
use crate::expr::{Expr, LARGEST, Operator};
use crate::{Mistake, Place, Shape, Variable};

const DEEPEST: usize = 24;

/// An expression whose value has this many decimals.
#[derive(Clone, Default)]
pub struct Term {
    pub expr: Expr,
    pub decimals: u32,
}

pub struct Formula<'s, 'l> {
    pub shape: &'s mut Shape,
    pub cursor: Cursor<'l>,
    /// The names that have been met, and not yet been given to a comparison.
    pub elements: Vec<Element>,
    pub ending: Ending,
    /// Those that may be indices on this line.
    pub letters: Vec<char>,
    /// Whether such a letter is an index even if the layout has that name.
    pub prefers_letters: bool,
    /// The indices that have been met outside subscripts.
    pub mentioned: Vec<(char, Place)>,
    /// A division that may have lost a remainder.
    pub rounded: Option<Place>,
    depth: usize,
}

impl Term {
    pub fn whole(expr: Expr) -> Term {
        Term { expr, decimals: 0 }
    }

    /// Its digits for a variable with this many decimals, if it is a number that fits them.
    pub fn as_value(&self, decimals: u32) -> Option<i128> {
        let (own, _, common) = self.clone().aligned(Term { expr: Expr::Number(0), decimals });
        let (own, excess) = (own.as_number()?, 10i128.checked_pow(common - decimals)?);
        (own % excess == 0).then_some(own / excess)
    }

    /// The two with equally many decimals.
    pub fn aligned(self, other: Term) -> (Expr, Expr, u32) {
        let decimals = self.decimals.max(other.decimals);
        let [a, b] = [self, other].map(|term| match decimals - term.decimals {
            0 => term.expr,
            missing => {
                term.expr.join(Operator::Multiply, Expr::Number(10i128.saturating_pow(missing)))
            }
        });
        (a, b, decimals)
    }

    /// `None` for a power that the decimals of its parts leave unknown.
    fn raised(self, exponent: Term) -> Option<Term> {
        let decimals = match (self.decimals, exponent.as_value(0)) {
            (0, Some(power @ -24..0)) if self.expr == Expr::Number(10) => {
                return Some(Term { expr: Expr::Number(1), decimals: -power as u32 });
            }
            // In this form its range is known whatever the sign.
            (_, Some(2)) if self.expr.as_variable().is_some() => {
                let size = Term { expr: Expr::Abs(Box::new(self.expr)), ..self };
                return Some(size.clone().join(Operator::Multiply, size));
            }
            _ if exponent.decimals > 0 => return None,
            (0, Some(0..) | None) => 0,
            (decimals, Some(power @ 0..=24)) => {
                decimals.checked_mul(power as u32).filter(|&all| all <= 24)?
            }
            _ => return None,
        };
        Some(Term { expr: self.expr.join(Operator::Power, exponent.expr), decimals })
    }

    pub fn join(self, operator: Operator, other: Term) -> Term {
        let mut joined = match operator {
            Operator::Multiply => Term {
                decimals: self.decimals.saturating_add(other.decimals),
                expr: self.expr.join(operator, other.expr),
            },
            Operator::Divide if other.decimals == 0 => {
                Term { expr: self.expr.join(operator, other.expr), ..self }
            }
            _ => {
                let (a, b, decimals) = self.aligned(other);
                Term {
                    expr: a.join(operator, b),
                    decimals: if operator == Operator::Divide { 0 } else { decimals },
                }
            }
        };
        // `2.5 * 10^5` is an integer.
        while let (Operator::Multiply, Expr::Number(value), 1..40) =
            (operator, &mut joined.expr, joined.decimals)
            && *value % 10 == 0
        {
            (*value, joined.decimals) = (*value / 10, joined.decimals - 1);
        }
        joined
    }
}

impl<'s, 'l> Formula<'s, 'l> {
    pub fn new(shape: &'s mut Shape, cursor: Cursor<'l>) -> Self {
        Formula {
            shape,
            cursor,
            elements: Vec::new(),
            ending: Ending::default(),
            letters: USUAL_LETTERS.into(),
            prefers_letters: false,
            mentioned: Vec::new(),
            rounded: None,
            depth: 0,
        }
    }

    pub fn sum(&mut self) -> Result<Term, Mistake> {
        let place = self.cursor.place();
        let mut term = self.product()?;
        while let Some(operator) = self.operator(&[("+", Operator::Add), ("-", Operator::Subtract)])
        {
            term = term.join(operator, self.product()?);
        }
        match term.expr.as_number() {
            Some(value) if value.saturating_abs() > LARGEST => Err(place.mistake(TOO_LARGE)),
            _ => Ok(term),
        }
    }

    /// The index that a name means here, if it means one.
    pub fn letter(&self, name: &str) -> Option<char> {
        let letter = name.parse().ok().filter(|letter| self.letters.contains(letter))?;
        (self.prefers_letters || self.shape.lookup(name).is_none()).then_some(letter)
    }

    fn variable(&mut self) -> Result<Term, Mistake> {
        let element = self.element()?;
        let (expr, decimals) =
            (Expr::Variable(element.variable), self.shape.variables[element.variable].decimals);
        self.elements.push(element);
        Ok(Term { expr, decimals })
    }

    fn quotient(&mut self, dividend: Term, divisor: Term, place: Place) -> Term {
        let quotient = dividend.clone().join(Operator::Divide, divisor.clone());
        let (back, dividend, _) =
            quotient.clone().join(Operator::Multiply, divisor).aligned(dividend);
        self.rounded = self.rounded.or((back != dividend).then_some(place));
        quotient
    }

    fn operator(&mut self, known: &[(&str, Operator)]) -> Option<Operator> {
        known.iter().find(|(sign, _)| self.cursor.eat(sign)).map(|(_, operator)| *operator)
    }

    pub(super) fn product(&mut self) -> Result<Term, Mistake> {
        use Operator::{Divide, Multiply, Remainder};
        let mut term = self.power()?;
        loop {
            // As in `2N`, `N(N-1)` and `2 x 10^5`.
            let is_implicit = match self.cursor.tokens {
                [times, next, ..] if times.is("x") && matches!(next.kind, Kind::Number(..)) => {
                    self.cursor.eat("x")
                }
                [next, ..] => {
                    !next.follows_space && (next.is("(") || matches!(next.kind, Kind::Name(_)))
                }
                [] => false,
            };
            let place = self.cursor.place();
            let stated = [("*", Multiply), ("/", Divide), ("%", Remainder), ("mod", Remainder)];
            let Some(operator) = is_implicit.then_some(Multiply).or_else(|| self.operator(&stated))
            else {
                return Ok(term);
            };
            term = match (operator, self.power()?) {
                (Divide, divisor) => self.quotient(term, divisor, place),
                (_, other) => term.join(operator, other),
            };
        }
    }

    fn power(&mut self) -> Result<Term, Mistake> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self
                .cursor
                .mistake(format!("a formula nests at most {DEEPEST} deep; simplify it")));
        }
        let term = if self.cursor.eat("-") {
            Term::whole(Expr::Number(0)).join(Operator::Subtract, self.power()?)
        } else {
            let (base, place) = (self.atom()?, self.cursor.place());
            match self.cursor.eat("^") {
                true => base.raised(self.power()?).ok_or_else(|| place.mistake("an exponent is a whole number from 0, and a small one for a real; raise both sides to a power"))?,
                false => base,
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term, Mistake> {
        let (start, place) = (self.cursor, self.cursor.place());
        match self.cursor.advance() {
            Some(&Kind::Number(value, decimals)) => {
                Ok(Term { expr: Expr::Number(value), decimals })
            }
            Some(Kind::Sign("(")) => {
                self.sum().and_then(|term| self.cursor.expect(")").map(|()| term))
            }
            Some(Kind::Sign("|")) => self.size("|"),
            Some(Kind::Name(name)) if self.letter(name).is_some() => {
                let letter = self.letter(name).unwrap_or_default();
                self.mentioned.push((letter, place));
                Ok(Term::whole(Expr::Letter(letter)))
            }
            Some(Kind::Name(name)) if self.shape.lookup(name).is_some() => {
                self.cursor = start;
                let term = self.variable()?;
                match term.expr.as_variable().map(|id| &self.shape.variables[id]) {
                    Some(Variable { spelling: Some(_), name, .. }) => {
                        Err(place
                            .mistake(format!("{name} is a word; write |{name}| for its length")))
                    }
                    _ => Ok(term),
                }
            }
            Some(Kind::Name(name)) => match name.as_str() {
                "min" => self.extreme(Operator::Min),
                "max" => self.extreme(Operator::Max),
                "abs" | "len" => self.cursor.expect("(").and_then(|()| self.size(")")),
                "frac" => {
                    let (dividend, divisor) = (self.atom()?, self.atom()?);
                    Ok(self.quotient(dividend, divisor, place))
                }
                "sum" if !self.prefers_letters => self.total(start),
                "count" if !self.prefers_letters => self.count(start),
                _ => Err(self.shape.unknown(name, place)),
            },
            _ => Err(place.mistake("a number or a name is due here")),
        }
    }

    /// A word's length, or a number's absolute value.
    fn size(&mut self, closing: &str) -> Result<Term, Mistake> {
        let next = if let Some(Kind::Name(name)) = self.cursor.peek() {
            self.shape.lookup(name)
        } else {
            None
        };
        let term = match next.is_some_and(|(id, _)| self.shape.variables[id].spelling.is_some()) {
            true => Term::whole(self.variable()?.expr),
            false => {
                self.sum().map(|term| Term { expr: Expr::Abs(Box::new(term.expr)), ..term })?
            }
        };
        self.cursor.expect(closing).map(|()| term)
    }

    fn extreme(&mut self, operator: Operator) -> Result<Term, Mistake> {
        self.cursor.expect("(")?;
        let mut term = self.sum()?;
        if !self.cursor.tokens.first().is_some_and(|token| token.is(",")) {
            return Err(self.cursor.mistake(
                "`min` and `max` take two values or more; put a comma and a space between them",
            ));
        }
        while self.cursor.eat(",") {
            term = term.join(operator, self.sum()?);
        }
        self.cursor.expect(")").map(|()| term)
    }
}
