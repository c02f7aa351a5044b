//! What is wrong with a shape, and where in its text.

use std::fmt;

/// A place in a shape's text. All are equal, so that two trees are if they say the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub line: usize,
    pub(crate) column: usize,
    /// The index of the constraint that it is in, which is known even where there is no text.
    pub(crate) constraint: Option<usize>,
}

/// What is wrong with a shape, and what to do about it.
#[derive(Debug)]
pub struct Mistake {
    place: Place,
    message: String,
}

impl PartialEq for Place {
    fn eq(&self, _: &Place) -> bool {
        true
    }
}

impl Place {
    pub(crate) fn new(line: usize, column: usize) -> Place {
        Place { line, column, constraint: None }
    }

    pub(crate) fn ensure(self, holds: bool, otherwise: impl Into<String>) -> Result<(), Mistake> {
        if holds { Ok(()) } else { Err(self.mistake(otherwise)) }
    }

    pub(crate) fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { place: self, message: message.into() }
    }
}

impl Mistake {
    /// Without its place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The index of the constraint that is at fault. One past the last is a count of the layout.
    pub fn constraint(&self) -> Option<usize> {
        self.place.constraint
    }

    pub(crate) fn at(self, place: Place) -> Mistake {
        Mistake { place, ..self }
    }

    pub(crate) fn of_constraint(mut self, index: usize) -> Mistake {
        self.place.constraint = Some(index);
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for Mistake {}
