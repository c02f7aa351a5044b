#![doc = include_str!("../README.md")]

mod all_pairs;
mod build;
mod code;
mod condition;
mod domains;
mod doubts;
mod edges;
mod expr;
mod gaps;
mod graph;
mod groups;
pub mod guess;
mod input;
mod mistake;
mod number;
mod packs;
mod pairings;
mod parse;
mod profile;
mod read;
pub mod reading_code;
mod resolve;
mod scales;
pub mod shrink;
mod spelling;
mod structures;
mod tables;
#[cfg(test)]
mod tests;
mod ties;
pub mod tree;
pub mod validator;

use std::fmt;

pub use build::{Axis, Dictionary, Mutation, Request};
use condition::Condition;
pub use doubts::Doubt;
pub use edges::Edge;
use expr::Expr;
pub use expr::Span;
pub use graph::Graph;
use groups::Group;
pub use input::Input;
use input::Node;
use judge_common::text::shorten;
pub use mistake::{Mistake, Place};
pub use profile::Profile;
pub use read::{Fault, Reach, check_line_ends};
pub use scales::Scale;
use spelling::Spelling;
pub use structures::{Attack, Structure};
use tree::{Formula, Mention, Tree};

/// An index into one of a shape's tables.
type Id = usize;

/// The whole layout is a loop that runs once.
const ROOT: Id = 0;

/// What a problem's inputs look like. `Display` prints it.
#[derive(Default)]
pub struct Shape {
    tree: Tree,
    loops: Vec<Loop>,
    /// In the order of the layout, and then the totals.
    variables: Vec<Variable>,
    /// One for each of the tree's constraints, and then one for each repeat's count.
    rules: Vec<Rule>,
    /// The one that is being resolved.
    current_rule: Id,
    conditions: Vec<Condition>,
    groups: Vec<Group>,
    totals: Vec<Total>,
    ties: Vec<ties::Tie>,
    tables: Vec<tables::Table>,
    pairings: Vec<pairings::Pairing>,
    all_pairs: Vec<all_pairs::AllPairs>,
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
    /// Whether its count depends on the round of the loop around it, as in a triangle.
    is_ragged: bool,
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
    /// If it is the count of a repeat that states none, a name that repeats there.
    counted: Option<String>,
    /// Those to look at again when it changes.
    conditions: Vec<Id>,
    groups: Vec<Id>,
    /// The totals that it is a part of.
    totals: Vec<Id>,
    /// Whether a later condition needs all its values.
    is_recalled: bool,
    traits: resolve::Traits,
}

/// Where a constraint stands, and how messages quote it.
#[derive(Clone)]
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
    is_per_test: bool,
}

enum Measure {
    Sum(Expr),
    Letters(spelling::Alphabet),
    Equal(Node),
    /// How many different values there are.
    Distinct,
    /// How many different letters one word has.
    DistinctLetters,
    /// How often a choice takes its line with this index.
    Lines(usize),
}

impl Rule {
    fn new(place: Place, text: &str) -> Rule {
        Rule { place, text: shorten(text, 100) }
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

impl Measure {
    /// Whether each value or letter adds 1 or nothing, whatever the others are.
    fn counts_cells(&self) -> bool {
        matches!(self, Measure::Letters(_) | Measure::Equal(_) | Measure::Lines(_))
    }
}

impl Variable {
    fn hidden(name: String, scope: Id, place: Place) -> Variable {
        Variable { name, scope, place, is_hidden: true, ..Variable::default() }
    }

    fn spelling(&self) -> Option<&Spelling> {
        self.spelling.as_ref().map(|(spelling, _)| spelling)
    }

    fn alphabet(&self) -> Option<&spelling::Alphabet> {
        self.spelling()?.alphabet()
    }

    fn is_integer(&self) -> bool {
        self.spelling.is_none() && self.decimals == 0
    }

    /// How a constraint names its number.
    fn formula(&self) -> Formula {
        match &self.counted {
            Some(name) => Formula::Repetitions(Mention::new(name)),
            None if self.spelling.is_some() => Formula::length(&self.name),
            None => Formula::from(&*self.name),
        }
    }

    fn term(&self) -> String {
        if self.is_hidden { self.name.clone() } else { self.formula().to_string() }
    }

    fn show(&self, value: i128) -> String {
        number::show(value, self.decimals)
    }
}

impl Shape {
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// A loop, and then those around it.
    fn scopes(&self, scope: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(scope), |&id| (id != ROOT).then(|| self.loops[id].parent))
    }

    fn encloses(&self, outer: Id, inner: Id) -> bool {
        self.scopes(inner).any(|scope| scope == outer)
    }

    fn conditions_of(&self, id: Id) -> impl Iterator<Item = &Condition> {
        self.variables[id].conditions.iter().map(|&condition| &self.conditions[condition])
    }

    /// What is said of all of a variable's values together.
    fn properties_of(&self, id: Id) -> impl Iterator<Item = groups::Property> {
        self.variables[id].groups.iter().map(|&group| self.groups[group].property)
    }

    fn is(&self, id: Id, property: groups::Property) -> bool {
        self.properties_of(id).any(|own| own == property)
    }

    /// For each variable, all that it can ever be.
    fn widest(&self) -> Vec<Span> {
        self.variables.iter().map(Variable::widest).collect()
    }

    fn cannot_meet(&self, rule: Id) -> Mistake {
        let Rule { place, text } = &self.rules[rule];
        place.mistake(format!(
            "`{text}` cannot be met together with the other constraints; correct or loosen one"
        ))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.tree.fmt(formatter)
    }
}
