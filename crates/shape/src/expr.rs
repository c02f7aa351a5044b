//! Arithmetic on ranges of integers. It decides a condition once every range is one number, and
//! before that tells which numbers are still possible.

use super::Id;
pub use crate::tree::Operator;

/// A formula is exact up to this. Its arithmetic saturates a little further on.
pub const LARGEST_EXACT: i128 = 10i128.pow(38);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    Variable(Id),
    /// An index such as `i`, until the parser has found the loop that it counts.
    Letter(char),
    Binary(Operator, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// 1 for a prime, and otherwise 0.
    IsPrime(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Clone, Debug)]
pub struct Comparison(pub Expr, pub Relation, pub Expr);

impl Span {
    pub const ALL: Span = Span { low: -i128::MAX, high: i128::MAX };
    pub const EMPTY: Span = Span { low: i128::MAX, high: -i128::MAX };

    pub fn of(value: i128) -> Span {
        Span { low: value, high: value }
    }

    pub fn from(low: i128) -> Span {
        Span { low, ..Span::ALL }
    }

    pub fn up_to(high: i128) -> Span {
        Span { high, ..Span::ALL }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn within(self, other: Span) -> Span {
        Span { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn hull(self, other: Span) -> Span {
        Span { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn at_corners(self, other: Span, apply: impl Fn(i128, i128) -> i128) -> Span {
        let corners = [
            (self.low, other.low),
            (self.low, other.high),
            (self.high, other.low),
            (self.high, other.high),
        ];
        corners.into_iter().fold(Span::EMPTY, |span, (a, b)| span.hull(Span::of(apply(a, b))))
    }
}

impl Operator {
    pub(crate) fn apply(self, a: Span, b: Span) -> Span {
        let power = |base: i128, exponent: i128| {
            base.saturating_pow(exponent.min(200 + exponent % 2) as u32)
        };
        match self {
            Operator::Add => {
                Span { low: a.low.saturating_add(b.low), high: a.high.saturating_add(b.high) }
            }
            Operator::Subtract => {
                Span { low: a.low.saturating_sub(b.high), high: a.high.saturating_sub(b.low) }
            }
            Operator::Multiply => a.at_corners(b, i128::saturating_mul),
            Operator::Divide | Operator::Remainder if b == Span::of(0) => Span::EMPTY,
            Operator::Divide if !b.contains(0) => {
                a.at_corners(b, |a, b| a.saturating_mul(b.signum()).div_euclid(b.saturating_abs()))
            }
            Operator::Remainder => match (a.single(), b.single()) {
                (Some(a), Some(b)) => Span::of(a.wrapping_rem_euclid(b)),
                _ => Span { low: 0, high: b.high.max(b.low.saturating_neg()) },
            },
            Operator::Power
                if b.low >= 0 && (a.low >= 0 || a.single().and(b.single()).is_some()) =>
            {
                a.at_corners(b, power)
            }
            Operator::Power if b.high < 0 => Span::EMPTY,
            Operator::Divide | Operator::Power => Span::ALL,
            Operator::Min => Span { low: a.low.min(b.low), high: a.high.min(b.high) },
            Operator::Max => Span { low: a.low.max(b.low), high: a.high.max(b.high) },
        }
    }
}

impl Default for Expr {
    fn default() -> Expr {
        Expr::Number(1)
    }
}

impl Expr {
    /// Numbers are worked out at once.
    pub fn join(self, operator: Operator, other: Expr) -> Expr {
        let joined = Expr::Binary(operator, Box::new([self, other]));
        let constant = joined.variables().is_empty().then(|| joined.span(&[]).single());
        constant.flatten().map_or(joined, Expr::Number)
    }

    pub fn plus(self, number: i128) -> Expr {
        if number == 0 { self } else { self.join(Operator::Add, Expr::Number(number)) }
    }

    pub fn as_variable(&self) -> Option<Id> {
        if let Expr::Variable(id) = self { Some(*id) } else { None }
    }

    pub fn as_number(&self) -> Option<i128> {
        if let Expr::Number(value) = self { Some(*value) } else { None }
    }

    pub fn variables(&self) -> Vec<Id> {
        match self {
            Expr::Number(_) | Expr::Letter(_) => Vec::new(),
            Expr::Variable(id) => vec![*id],
            Expr::Binary(_, operands) => operands.iter().flat_map(Expr::variables).collect(),
            Expr::Abs(inner) | Expr::IsPrime(inner) => inner.variables(),
        }
    }

    pub fn letters(&self) -> Vec<char> {
        match self {
            Expr::Number(_) | Expr::Variable(_) => Vec::new(),
            Expr::Letter(letter) => vec![*letter],
            Expr::Binary(_, operands) => operands.iter().flat_map(Expr::letters).collect(),
            Expr::Abs(inner) | Expr::IsPrime(inner) => inner.letters(),
        }
    }

    /// With some of its letters and variables replaced.
    pub fn replace(&self, new: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
        match self {
            Expr::Number(_) | Expr::Variable(_) | Expr::Letter(_) => {
                new(self).unwrap_or_else(|| self.clone())
            }
            Expr::Binary(operator, operands) => {
                Expr::Binary(*operator, Box::new(operands.each_ref().map(|own| own.replace(new))))
            }
            Expr::Abs(inner) => Expr::Abs(Box::new(inner.replace(new))),
            Expr::IsPrime(inner) => Expr::IsPrime(Box::new(inner.replace(new))),
        }
    }

    /// What it may come to, given each variable's span.
    pub fn span(&self, spans: &[Span]) -> Span {
        match self {
            Expr::Number(value) => Span::of(*value),
            Expr::Variable(id) => spans[*id],
            Expr::Letter(_) => Span::ALL,
            Expr::Binary(operator, operands) => {
                match (operands[0].span(spans), operands[1].span(spans)) {
                    (a, b) if a.is_empty() || b.is_empty() => Span::EMPTY,
                    (a, b) => operator.apply(a, b),
                }
            }
            Expr::Abs(inner) => match inner.span(spans) {
                span if span.is_empty() => span,
                span => Span {
                    low: span.nearest(0).saturating_abs(),
                    high: span.high.max(span.low.saturating_neg()),
                },
            },
            Expr::IsPrime(inner) => match inner.span(spans).single() {
                Some(value) => Span::of(is_prime(value).into()),
                None => Span { low: 0, high: 1 },
            },
        }
    }
}

impl Comparison {
    pub fn is_possible(&self, spans: &[Span]) -> bool {
        let (left, right) = (self.0.span(spans), self.2.span(spans));
        match self.1 {
            _ if left.is_empty() || right.is_empty() => false,
            Relation::Below => left.low < right.high,
            Relation::AtMost => left.low <= right.high,
            Relation::Equal => !left.within(right).is_empty(),
            Relation::Unequal => left != right || left.single().is_none(),
        }
    }

    pub fn letters(&self) -> Vec<char> {
        [self.0.letters(), self.2.letters()].concat()
    }

    pub fn given(&self, letters: &[(char, Expr)]) -> Comparison {
        self.replace(|leaf| {
            let given = letters.iter().find(|(letter, _)| *leaf == Expr::Letter(*letter));
            given.map(|(_, value)| value.clone())
        })
    }

    pub fn replace(&self, new: impl Fn(&Expr) -> Option<Expr>) -> Comparison {
        Comparison(self.0.replace(&new), self.1, self.2.replace(&new))
    }

    pub fn negated(self) -> Comparison {
        let Comparison(left, relation, right) = self;
        let opposite = [Relation::AtMost, Relation::Below, Relation::Unequal, Relation::Equal];
        Comparison(right, opposite[relation as usize], left)
    }
}

/// Miller and Rabin's test, with the bases that decide it for 64 bits.
fn is_prime(value: i128) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(number @ 2..) = u64::try_from(value).map(u128::from) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == factor;
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let step = |power: u128, bit: u32| {
            power * power % number * base.pow((odd >> bit) as u32 & 1) % number
        };
        let first = (0..=odd.ilog2()).rev().fold(1, step);
        let mut squares = std::iter::successors(Some(first), |power| Some(power * power % number))
            .take(twos as usize);
        first == 1 || squares.any(|power| power == number - 1)
    })
}
