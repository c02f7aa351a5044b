//! What an edge asks of the dice, in place of the styles that they would choose.

use crate::Span;

#[derive(Clone)]
pub struct Aim {
    pub is_largest: bool,
    /// How many values the input may have.
    pub room: f64,
    /// For each variable that is a size, where it is wanted.
    pub sizes: Vec<Option<Span>>,
    /// For each variable, its values or its letters.
    pub patterns: Vec<Option<Pattern>>,
    pub tree: Option<TreeKind>,
    /// Whether every second test is much smaller.
    pub alternates: bool,
}

#[derive(Clone, Copy)]
pub enum Pattern {
    Low,
    High,
    Even,
    Equal,
    Rising,
    Falling,
    Narrow,
    MostlyLow,
    MostlyHigh,
}

/// On vertices in their own order, so that the first is an end of the path.
#[derive(Clone, Copy)]
pub enum TreeKind {
    Path,
    Star,
}

impl Aim {
    pub fn new(variables: usize, room: f64) -> Aim {
        Aim {
            is_largest: false,
            room,
            sizes: vec![None; variables],
            patterns: vec![None; variables],
            tree: None,
            alternates: false,
        }
    }
}
