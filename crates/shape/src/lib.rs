#![doc = include_str!("../README.md")]

mod build;
mod edges;
mod expr;
mod groups;
pub mod guess;
mod indices;
mod parse;
mod profile;
mod read;
mod scales;
pub mod shrink;
mod spelling;
mod tables;
#[cfg(test)]
mod tests;
mod ties;
mod tree;

use std::fmt;

pub use build::Request;
pub use edges::Edge;
pub use expr::Span;
use expr::{Condition, Expr};
use groups::Group;
pub use profile::Profile;
pub use read::Fault;
pub use scales::Scale;
use spelling::Spelling;
pub use tree::Input;
use tree::Node;

/// An index into one of a shape's tables.
type Id = usize;

/// The whole layout is a loop that runs once.
const ROOT: Id = 0;

#[derive(Default)]
pub struct Shape {
    loops: Vec<Loop>,
    /// In the order of the layout, and then the totals.
    variables: Vec<Variable>,
    rules: Vec<Rule>,
    conditions: Vec<Condition>,
    groups: Vec<Group>,
    totals: Vec<Total>,
    ties: Vec<ties::Tie>,
    tables: Vec<tables::Table>,
    /// What every input keeps equal, such as M and N-1. By them a range is matched with a count.
    equations: Vec<(Expr, Expr)>,
}

struct Item {
    part: Part,
    ends_line: bool,
}

enum Part {
    Value(Id),
    /// The empty one is a blank line.
    Literal(String),
    Repeat(Id),
    /// One of several lines. The variable holds which.
    Choice(Id, Vec<Vec<Item>>),
}

/// Lines that repeat, or the values of an array.
#[derive(Default)]
struct Loop {
    body: Vec<Item>,
    count: Expr,
    end: End,
    parent: Id,
    is_array: bool,
    /// The variable that counts from 1.
    index: Id,
    /// The number that constraints give its first round, and the first that does.
    numbering: Option<(Expr, Place)>,
    /// The variables that start afresh in each round, at any depth.
    inner: Vec<Id>,
    /// Variables of an earlier loop that go in step with this one, as in `A_i <= B_i`.
    paired: Vec<Id>,
    /// Later loops that go in step with this one under a condition on their position.
    followers: Vec<Id>,
    /// The totals that each round completes.
    totals: Vec<Id>,
    groups: Vec<Id>,
}

/// Unless it is `Counted`, a loop's count is a variable that the input does not show.
#[derive(Default, PartialEq)]
enum End {
    #[default]
    Counted,
    /// A line of these tokens.
    Mark(String),
    Input,
    /// All of the line but this many tokens.
    Line(usize),
}

/// As a number, a word is its length, and a real is its digits without the point.
#[derive(Default)]
struct Variable {
    name: String,
    place: Place,
    scope: Id,
    decimals: u32,
    spelling: Option<(Spelling, Id)>,
    /// Whether the input has no token for it.
    is_hidden: bool,
    /// Those to look at again when it changes.
    conditions: Vec<Id>,
    groups: Vec<Id>,
    /// The totals that it is a part of.
    totals: Vec<Id>,
    /// Whether a later condition needs all its values.
    is_recalled: bool,
    traits: parse::Traits,
}

/// A constraint as the user wrote it.
struct Rule {
    place: Place,
    text: String,
}

/// A `sum` or a `count`, whose result is a hidden variable.
struct Total {
    result: Id,
    /// The variable at each of whose values it grows.
    source: Id,
    measure: Measure,
    /// Whether it is written with one subscript, as in `count "#" in S_i`.
    may_be_of_a_row: bool,
}

enum Measure {
    Sum(Expr),
    Letters(spelling::Alphabet),
    Equal(Node),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub line: usize,
    column: usize,
}

/// What is wrong with a shape, and what to do about it.
#[derive(Debug)]
pub struct Mistake {
    place: Place,
    message: String,
}

impl Place {
    fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { place: self, message: message.into() }
    }
}

impl Loop {
    /// The hidden variable that holds its count, if the input does not state one.
    fn counter(&self) -> Option<Id> {
        self.count.as_variable().filter(|_| self.end != End::Counted)
    }

    fn slot_of(&self, variable: Id) -> Option<usize> {
        self.body.iter().position(|item| matches!(item.part, Part::Value(id) if id == variable))
    }
}

impl Variable {
    fn spelling(&self) -> Option<&Spelling> {
        self.spelling.as_ref().map(|(spelling, _)| spelling)
    }

    fn is_integer(&self) -> bool {
        self.spelling.is_none() && self.decimals == 0
    }

    /// How a constraint names its number.
    fn term(&self) -> String {
        if self.spelling.is_some() { format!("|{}|", self.name) } else { self.name.clone() }
    }

    fn show(&self, value: i128) -> String {
        tree::show(value, self.decimals)
    }
}

impl Shape {
    /// A loop, and then those around it.
    fn scopes(&self, scope: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(scope), |&id| (id != ROOT).then(|| self.loops[id].parent))
    }

    fn encloses(&self, outer: Id, inner: Id) -> bool {
        self.scopes(inner).any(|scope| scope == outer)
    }

    fn cannot_meet(&self, rule: Id) -> Mistake {
        let Rule { place, text } = &self.rules[rule];
        place.mistake(format!(
            "`{text}` cannot be met together with the other constraints; correct or loosen one"
        ))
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
