//! The points that a checker gives on a case.

use serde::{Deserialize, Serialize};

/// What the number in a testlib checker's `quitp` is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Absolute,
    /// Of the case's worth.
    Percent,
}

/// What a checker gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// Of full marks, from 0 to 1.
    Share(f64),
    Points(f64),
}

/// What a checker may give on a case.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Marks {
    /// The case has no worth of its own.
    #[default]
    Unstated,
    /// So many points are full marks, and more are no fault.
    Worth(f64),
    Nothing,
    UpTo(f64),
    /// It must give points.
    Unbounded,
    /// It may give points, and the case is accepted whatever they are.
    Any,
    Heuristic,
}

impl Award {
    pub fn number(self) -> f64 {
        let (Award::Share(number) | Award::Points(number)) = self;
        number
    }
}
