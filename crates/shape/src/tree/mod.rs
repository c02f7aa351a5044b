//! A shape as it is written: the tree that [`Tree::parse`] makes of text, and that `Display` prints.
//!
//! It says nothing of what the names mean. [`Shape::new`](crate::Shape::new) works that out.

mod build;
mod names;
pub(crate) mod print;

use crate::Place;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub layout: Vec<Statement>,
    /// What is unsure of the whole, such as another layout that fits. Each is an `# Unsure` comment.
    pub unsure: Vec<String>,
    pub constraints: Vec<Constraint>,
    /// The statement's sentences that no constraint enforces. Each is an `# Unread` comment.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// With no fields, a blank line.
    Line(Vec<Field>),
    /// Lines of which one comes.
    Choice(Vec<Vec<Field>>, Place),
    Repeat(Repetition, Vec<Statement>, Place),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Repetition {
    Times(Formula),
    UntilLine(String),
    UntilEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Value(String, Place),
    Literal(String),
    /// With no count, as many as the line has.
    Array(Vec<Field>, Option<Formula>, Place),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub claim: Claim,
    /// Those of its indices, such as `(1 <= i <= N)`.
    pub ranges: Vec<Chain>,
    pub origin: Origin,
}

/// Where a constraint came from. In text, a comment above a paragraph marks it as guessed, and any
/// other constraint is a written one.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Written,
    /// This sentence of the statement.
    Statement(String),
    /// The user's, for one run.
    Where,
    /// One of several readings of the statement, as 10^5 is of a pasted `105`.
    Assumed,
    /// The values or letters that the samples reach.
    SampleRange,
    /// A rule that all the samples keep.
    SampleRule,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// If all the premises hold, so do all the chains of some alternative.
    Comparisons { premises: Vec<Chain>, any_of: Vec<Vec<Chain>> },
    /// A subject is one name, or a pair such as `u v`. `is_of_table` stands for `all`.
    Is { subjects: Vec<Vec<Mention>>, is_of_table: bool, properties: Vec<Property> },
    /// With `in` or `matches`.
    In(Vec<Mention>, Options),
    /// `border of row is "#"`
    Filled(Region, Mention, Cell),
}

/// `1 <= u, v <= N` has three links, with a sign between each two.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub links: Vec<Vec<Formula>>,
    pub signs: Vec<Sign>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Below,
    AtMost,
    Above,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// Its digits, which are never negative, and how many of them are decimals.
    Number(i128, u32),
    Name(Mention),
    /// A letter such as `i`.
    Index(char, Place),
    Negative(Box<Formula>),
    Binary(Operator, Box<[Formula; 2]>, Place),
    /// `|x|`: a word's length, or a number's absolute value.
    Size(Box<Formula>),
    Sum(Box<Formula>, Place),
    /// `count "S" in row`
    Count(Box<Cell>, Mention, Place),
    /// `count distinct A`
    Distinct(Mention, Place),
    /// `count distinct letters of S`
    DistinctLetters(Mention, Place),
    /// `count lines 2`: how often the line of a choice that starts so comes.
    Lines(String, Place),
    /// A sum with `per test` after it.
    PerTest(Box<Formula>),
    /// `count x`: how often x repeats.
    Repetitions(Mention),
    /// The `...` of a chain or a list.
    Dots,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Diagonal,
    Border,
    /// The first cell and the last, where most paths start and stop.
    Ends,
}

/// A name of the layout, with any subscripts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mention {
    pub name: String,
    pub subscripts: Vec<Formula>,
    /// Whether it is written `A[i]`, and not `A_i`.
    pub is_bracketed: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Number(Formula),
    Quoted(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Options {
    Numbers(Vec<Formula>),
    /// An alphabet, such as `a-z`.
    Letters(String),
    /// Two or more.
    Words(Vec<String>),
    /// A regular expression, as it stands between its quotes.
    Pattern(String),
    ValuesOf(Mention),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Distinct,
    Permutation,
    Sorted,
    Increasing,
    Nonincreasing,
    Decreasing,
    Tree,
    Forest,
    Simple,
    Connected,
    Acyclic,
    Symmetric,
    Even,
    Odd,
    Prime,
    Word,
    Integer,
    MultipleOf(Formula),
}

impl Tree {
    pub fn add(&mut self, claims: impl IntoIterator<Item = Claim>, origin: Origin) {
        self.constraints.extend(claims.into_iter().map(|own| Constraint::new(own, origin.clone())));
    }
}

impl Constraint {
    pub fn is_guessed(&self) -> bool {
        matches!(self.origin, Origin::Assumed | Origin::SampleRange | Origin::SampleRule)
    }
}

impl Claim {
    /// The chain, if it is no more than one.
    pub fn as_chain(&self) -> Option<&Chain> {
        let Claim::Comparisons { premises, any_of } = self else { return None };
        match (&premises[..], &any_of[..]) {
            ([], [chains]) if chains.len() == 1 => chains.first(),
            _ => None,
        }
    }
}

impl Chain {
    /// The two names, if it is no more than those with this sign between them.
    pub(crate) fn names_around(&self, sign: Sign) -> Option<(&Mention, &Mention)> {
        match (&self.links[..], self.signs == [sign]) {
            ([a, b], true) => match (&a[..], &b[..]) {
                ([Formula::Name(a)], [Formula::Name(b)]) => Some((a, b)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Sign {
    pub(crate) fn rises(self) -> bool {
        matches!(self, Sign::Below | Sign::AtMost)
    }

    pub(crate) fn falls(self) -> bool {
        matches!(self, Sign::Above | Sign::AtLeast)
    }

    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Sign::Below | Sign::Above)
    }

    /// Whether both rise, or both fall.
    pub(crate) fn goes_with(self, other: Sign) -> bool {
        self.rises() && other.rises() || self.falls() && other.falls()
    }
}

impl Formula {
    /// The names, indices and totals that it is made of. A constant has none.
    pub(crate) fn unknowns(&self) -> Vec<&Formula> {
        match self {
            Formula::Number(..) | Formula::Dots => Vec::new(),
            Formula::Negative(inner) | Formula::Size(inner) => inner.unknowns(),
            Formula::Binary(_, operands, _) => operands.iter().flat_map(Self::unknowns).collect(),
            _ => vec![self],
        }
    }
}
