//! From a formula to an expression of variables, in which a real is its digits without the point.

use super::Resolver;
use super::elements::Element;
use crate::expr::{Expr, LARGEST_EXACT, Operator};
use crate::number::LARGEST;
use crate::parse::TOO_LARGE;
use crate::tree::{Formula, Mention};
use crate::{Mistake, Place};

/// An expression whose value has this many decimals.
#[derive(Clone, Default)]
pub struct Term {
    pub expr: Expr,
    pub decimals: u32,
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

impl Resolver<'_> {
    /// The names in it are added to `elements`.
    pub fn term(&mut self, formula: &Formula) -> Result<Term, Mistake> {
        let term = self.operand(formula)?;
        if let (Formula::Binary(.., place), Expr::Number(value)) = (formula, &term.expr) {
            place.ensure(value.abs() <= LARGEST, TOO_LARGE)?;
        }
        Ok(term)
    }

    fn operand(&mut self, formula: &Formula) -> Result<Term, Mistake> {
        Ok(match formula {
            &Formula::Number(digits, decimals) => Term { expr: Expr::Number(digits), decimals },
            &Formula::Index(letter, place) => {
                self.mentioned.push((letter, place));
                Term::whole(Expr::Letter(letter))
            }
            Formula::Name(Mention { name, place, .. }) if self.is_word(formula) => {
                return Err(
                    place.mistake(format!("{name} is a word; write |{name}| for its length"))
                );
            }
            Formula::Name(mention) => self.variable(mention)?,
            Formula::Size(inner) => match &**inner {
                Formula::Name(word) if self.is_word(inner) => {
                    Term::whole(self.variable(word)?.expr)
                }
                _ => {
                    self.term(inner).map(|own| Term { expr: Expr::Abs(own.expr.into()), ..own })?
                }
            },
            Formula::Negative(inner) => {
                Term::whole(Expr::Number(0)).join(Operator::Subtract, self.term(inner)?)
            }
            Formula::Binary(operator, operands, place) => {
                let (a, b) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                self.binary(a, *operator, b, *place)?
            }
            Formula::Sum(term, place) => self.sum(formula, term, *place)?,
            Formula::Count(cell, mention, place) => self.count(formula, cell, mention, *place)?,
            Formula::Distinct(mention, place) => self.count_distinct(formula, mention, *place)?,
            Formula::DistinctLetters(word, place) => self.count_letters(formula, word, *place)?,
            Formula::Lines(start, place) => self.count_lines(formula, start, *place)?,
            Formula::PerTest(sum) => self.per_test(formula, sum)?,
            Formula::Repetitions(mention) => self.repetitions(mention)?,
            Formula::Dots => unreachable!("dots stand only in a chain, which takes them out"),
        })
    }

    fn binary(
        &mut self,
        a: Term,
        operator: Operator,
        b: Term,
        place: Place,
    ) -> Result<Term, Mistake> {
        let term = match operator {
            Operator::Power => a.raised(b).ok_or_else(|| place.mistake("an exponent is a whole number from 0, and a small one for a real; raise both sides to a power"))?,
            Operator::Divide => {
                let quotient = a.clone().join(operator, b.clone());
                let (back, dividend, _) = quotient.clone().join(Operator::Multiply, b).aligned(a);
                self.rounded = self.rounded.or((back != dividend).then_some(place));
                quotient
            }
            _ => a.join(operator, b),
        };
        let is_exact =
            term.expr.as_number().is_none_or(|own| own.saturating_abs() <= LARGEST_EXACT);
        place.ensure(is_exact, TOO_LARGE).map(|()| term)
    }

    pub fn is_word(&self, formula: &Formula) -> bool {
        let Formula::Name(Mention { name, .. }) = formula else { return false };
        self.shape.named(name).is_some_and(|id| self.shape.variables[id].spelling.is_some())
    }

    fn variable(&mut self, mention: &Mention) -> Result<Term, Mistake> {
        let element = self.element(mention)?;
        let slot = self.slot(&element, mention);
        self.elements.push(Element { slot, ..element });
        Ok(Term { expr: Expr::Variable(slot), decimals: self.shape.variables[slot].decimals })
    }
}
