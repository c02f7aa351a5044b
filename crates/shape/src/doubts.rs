//! Why an input that keeps to a shape's layout may still be one that the statement forbids.

use std::fmt;

use crate::Shape;
use crate::tree::{Constraint, Formula, Sign};

/// `Display` puts it into a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// A sentence of the statement that no constraint enforces.
    Unread(String),
    /// The guessed constraints that the input breaks.
    Breaks(Vec<Constraint>),
    /// A value past those of the samples, which all keep `term sign limit`.
    Beyond {
        term: Formula,
        value: String,
        sign: Sign,
        limit: String,
    },
    OtherLayout,
}

impl Shape {
    /// The constraints that nobody has stated.
    pub fn guessed(&self) -> impl Iterator<Item = &Constraint> {
        self.tree.constraints.iter().filter(|constraint| constraint.is_guessed())
    }

    /// Whether anything in it is guessed, unread or marked `# Unsure`.
    pub fn is_unsure(&self) -> bool {
        self.tree.unsure.len() + self.tree.unread.len() + self.guessed().count() > 0
    }

    /// The guessed constraints that an input breaks, and the unread sentences.
    pub fn doubts(&self, input: &str) -> Vec<Doubt> {
        let breach = match self.read_leniently(input) {
            Ok((_, broken)) => self.breach(broken, Constraint::is_guessed),
            Err(_) => Some(Doubt::OtherLayout),
        };
        breach.into_iter().chain(self.tree.unread.iter().cloned().map(Doubt::Unread)).collect()
    }

    /// Of the constraints with these indices, those that matter, if any does.
    pub(crate) fn breach(
        &self,
        broken: impl IntoIterator<Item = usize>,
        matters: impl Fn(&Constraint) -> bool,
    ) -> Option<Doubt> {
        let broken = broken.into_iter().map(|index| self.tree.constraints[index].clone());
        let broken = Vec::from_iter(broken.filter(matters));
        (!broken.is_empty()).then_some(Doubt::Breaks(broken))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Doubt::Unread(sentence) => write!(f, "this sentence was not read: {sentence}"),
            Doubt::Breaks(constraints) => {
                let quoted = Vec::from_iter(constraints.iter().map(|own| format!("`{own}`")));
                write!(f, "this breaks {}, which the samples keep", quoted.join(" and "))
            }
            Doubt::Beyond { term, value, sign, limit } => {
                let term = match term {
                    Formula::Repetitions(name) => format!("the number of {name}"),
                    other => other.to_string(),
                };
                let sign = if sign.rises() { '≤' } else { '≥' };
                write!(f, "this has {term} = {value}, and the samples have {term} {sign} {limit}")
            }
            Doubt::OtherLayout => write!(f, "this has another layout than the samples"),
        }
    }
}
