//! The formulas by which statements make a count of earlier values.

use Arithmetic::{Half, Linear, Pairs, PowerOfTwo, Product, Square, Sum};

use crate::tree::Formula;
use crate::tree::Operator::{Add, Divide, Multiply, Power, Subtract};

/// Of x, and perhaps of y.
#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    /// x times the first, plus the second.
    Linear(i64, i64),
    Half,
    Sum,
    Product,
    Square,
    PowerOfTwo,
    Pairs,
}

pub struct CountFormula {
    pub arithmetic: Arithmetic,
    /// The rarer in statements, the higher.
    pub cost: f64,
}

pub const SAME: Arithmetic = Linear(1, 0);
pub const ONE_LESS: Arithmetic = Linear(1, -1);

pub static FORMULAS: [CountFormula; 14] = [
    CountFormula { arithmetic: SAME, cost: 1.2 },
    CountFormula { arithmetic: ONE_LESS, cost: 2.6 },
    CountFormula { arithmetic: Linear(2, 0), cost: 3.6 },
    CountFormula { arithmetic: Linear(1, 1), cost: 4.2 },
    CountFormula { arithmetic: Half, cost: 5.4 },
    CountFormula { arithmetic: Sum, cost: 5.6 },
    CountFormula { arithmetic: Product, cost: 5.4 },
    CountFormula { arithmetic: Square, cost: 5.2 },
    CountFormula { arithmetic: Linear(1, -2), cost: 6.0 },
    CountFormula { arithmetic: Linear(3, 0), cost: 5.6 },
    CountFormula { arithmetic: Linear(2, -1), cost: 5.8 },
    CountFormula { arithmetic: Linear(2, 1), cost: 6.0 },
    CountFormula { arithmetic: PowerOfTwo, cost: 5.5 },
    CountFormula { arithmetic: Pairs, cost: 6.0 },
];

impl Arithmetic {
    pub fn uses_y(self) -> bool {
        matches!(self, Sum | Product)
    }

    pub fn apply(self, x: i64, y: i64) -> Option<i64> {
        Some(match self {
            Linear(factor, offset) => factor * x + offset,
            Half => (x % 2 == 0).then_some(x / 2)?,
            Sum => x + y,
            Product => x * y,
            Square => x * x,
            PowerOfTwo => 1 << x.min(40),
            Pairs => x * (x - 1) / 2,
        })
    }

    pub fn formula(self, x: &str, y: &str) -> Formula {
        let (own, number) = (Formula::from(x), |number: i64| Formula::from(i128::from(number)));
        match self {
            Linear(factor, offset) => {
                let multiple = if factor == 1 { own } else { number(factor).join(Multiply, x) };
                match offset {
                    0 => multiple,
                    1.. => multiple.join(Add, number(offset)),
                    _ => multiple.join(Subtract, number(-offset)),
                }
            }
            Half => own.join(Divide, 2),
            Sum => own.join(Add, y),
            Product => own.join(Multiply, y),
            Square => own.join(Multiply, x),
            PowerOfTwo => number(2).join(Power, x),
            Pairs => own.join(Multiply, ONE_LESS.formula(x, y)).join(Divide, 2),
        }
    }
}
