//! Printing a tree so that parsing gives it back, and the words that the parser shares.

use std::fmt::{Display, Formatter, Result};

use super::*;
use crate::number;

/// What a comment starts with to say that a guess is not yet checked.
pub const UNSURE: &str = "# Unsure";
pub const UNREAD: &str = "# Unread:";
/// The doubt that heads a paragraph of guessed constraints. Saved guesses have these very words.
pub const HEADINGS: [(Origin, &str); 3] = [
    (Origin::Assumed, "the statement can be read in another way. Check these against it."),
    (Origin::SampleRange, "these are only what the cases reach. Put in the statement's."),
    (
        Origin::SampleRule,
        "true of every case, perhaps by chance. Delete what the statement does not say.",
    ),
];
#[rustfmt::skip]
pub const SIGNS: [(Sign, &str); 6] = [
    (Sign::Below, "<"), (Sign::AtMost, "<="), (Sign::Above, ">"), (Sign::AtLeast, ">="),
    (Sign::Equal, "="), (Sign::Unequal, "!="),
];
#[rustfmt::skip]
pub const OPERATORS: [(Operator, &str); 8] = [
    (Operator::Add, "+"), (Operator::Subtract, "-"), (Operator::Multiply, "*"),
    (Operator::Divide, "/"), (Operator::Remainder, "%"), (Operator::Power, "^"),
    (Operator::Min, "min"), (Operator::Max, "max"),
];
pub const REGIONS: [(Region, &str); 3] =
    [(Region::Border, "border"), (Region::Diagonal, "diagonal"), (Region::Ends, "ends")];
/// A property's first word is the one that is printed.
#[rustfmt::skip]
pub const PROPERTIES: [(Property, &str); 19] = [
    (Property::Distinct, "distinct"), (Property::Permutation, "permutation"),
    (Property::Sorted, "sorted"), (Property::Sorted, "nondecreasing"),
    (Property::Increasing, "increasing"), (Property::Nonincreasing, "nonincreasing"),
    (Property::Decreasing, "decreasing"), (Property::Tree, "tree"), (Property::Forest, "forest"),
    (Property::Simple, "simple"), (Property::Connected, "connected"), (Property::Acyclic, "acyclic"),
    (Property::Symmetric, "symmetric"), (Property::Even, "even"), (Property::Odd, "odd"),
    (Property::Prime, "prime"), (Property::Word, "word"), (Property::Integer, "integer"),
    (Property::Integer, "integers"),
];

pub fn word_for<T: PartialEq>(table: &[(T, &'static str)], wanted: &T) -> &'static str {
    table.iter().find(|(own, _)| own == wanted).map_or("", |(_, word)| word)
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// After a line break, the rest would be read as part of the shape.
fn comment(text: &str) -> String {
    joined(text.split_whitespace(), " ")
}

/// A name of the layout may have a subscript of its own, as `A_{1,2}` has.
fn braced(name: &str) -> String {
    let odd = name.find(|c: char| !c.is_alphanumeric() && !"_'".contains(c));
    match odd.and_then(|odd| name[..odd].rfind('_')) {
        Some(at) => format!("{}{{{}}}", &name[..=at], &name[at + 1..]),
        None => name.into(),
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Tree {
    /// The layout and the constraints, with no comment or empty line.
    pub fn lines(&self) -> Vec<String> {
        self.layout_lines().chain(self.constraints.iter().map(Constraint::to_string)).collect()
    }

    fn layout_lines(&self) -> impl Iterator<Item = String> {
        outline(&self.layout, 0).into_iter().map(|(depth, line)| "  ".repeat(depth) + &line)
    }
}

/// Such as `N / N times: x y`.
pub fn on_one_line(layout: &[Statement]) -> String {
    let lines = outline(layout, 0);
    let blocks = lines.chunk_by(|(outer, _), (inner, _)| outer < inner);
    joined(blocks.map(|block| joined(block.iter().map(|(_, line)| line), " ")), " / ")
}

/// Each line, with how deep it is indented.
fn outline(statements: &[Statement], depth: usize) -> Vec<(usize, String)> {
    let line =
        |fields: &[Field]| if fields.is_empty() { "blank".into() } else { joined(fields, " ") };
    let mut lines = Vec::new();
    for statement in statements {
        match statement {
            Statement::Line(fields) => lines.push((depth, line(fields))),
            Statement::Choice(options, _) => {
                for (index, fields) in options.iter().enumerate() {
                    let or = if index > 0 { "or " } else { "" };
                    lines.push((depth, format!("{or}{}", line(fields))));
                }
            }
            Statement::Repeat(repetition, body, _) => match &body[..] {
                [Statement::Line(only)] => {
                    lines.push((depth, format!("{repetition}: {}", line(only))))
                }
                _ => {
                    lines.push((depth, format!("{repetition}:")));
                    lines.extend(outline(body, depth + 1));
                }
            },
        }
    }
    lines
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.layout_lines().try_for_each(|line| writeln!(f, "{line}"))?;
        self.unsure.iter().try_for_each(|doubt| writeln!(f, "{UNSURE}: {}", comment(doubt)))?;
        let heading = |constraint: &Constraint| word_for(&HEADINGS, &constraint.origin);
        for paragraph in self.constraints.chunk_by(|a, b| heading(a) == heading(b)) {
            writeln!(f)?;
            if paragraph[0].is_guessed() {
                writeln!(f, "{UNSURE}: {}", heading(&paragraph[0]))?;
            }
            paragraph.iter().try_for_each(|constraint| writeln!(f, "{constraint}"))?;
        }
        if !self.unread.is_empty() {
            writeln!(f)?;
        }
        self.unread.iter().try_for_each(|sentence| writeln!(f, "{UNREAD} {}", comment(sentence)))
    }
}

impl Display for Repetition {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Repetition::Times(count) => write!(f, "{count} times"),
            Repetition::UntilLine(line) => write!(f, "until {}", quote(line)),
            Repetition::UntilEnd => write!(f, "until end"),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Field::Value(name, _) => write!(f, "{}", braced(name)),
            Field::Literal(text) if number::parse(text, 0).is_some() => write!(f, "{text}"),
            Field::Literal(text) => write!(f, "{}", quote(text)),
            Field::Array(element, count, _) => match &element[..] {
                [name @ Field::Value(..)] => write!(f, "{name}[{}]", joined(count, "")),
                _ => write!(f, "({})[{}]", joined(element, " "), joined(count, "")),
            },
        }
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", self.claim)?;
        self.ranges.iter().try_for_each(|range| write!(f, " ({range})"))
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Claim::Comparisons { premises, any_of } => {
                if !premises.is_empty() {
                    write!(f, "if {}: ", joined(premises, " and "))?;
                }
                write!(f, "{}", joined(any_of.iter().map(|all| joined(all, " and ")), " or "))
            }
            Claim::Is { subjects, is_of_table, properties } => {
                let (all, verb) = if *is_of_table { ("all ", "are") } else { ("", "is") };
                let subjects = joined(subjects.iter().map(|names| joined(names, " ")), ", ");
                write!(f, "{all}{subjects} {verb} {}", joined(properties, ", "))
            }
            Claim::In(names, options) => write!(f, "{} {options}", joined(names, ", ")),
            Claim::Filled(region, grid, cell) => {
                write!(f, "{} of {grid} is {cell}", word_for(&REGIONS, region))
            }
        }
    }
}

impl Display for Chain {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", joined(&self.links[0], ", "))?;
        let mut later = self.signs.iter().zip(&self.links[1..]);
        later.try_for_each(|(sign, link)| write!(f, " {sign} {}", joined(link, ", ")))
    }
}

impl Display for Sign {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(word_for(&SIGNS, self))
    }
}

impl Display for Options {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Options::Numbers(numbers) => write!(f, "in {}", joined(numbers, ", ")),
            Options::Letters(letters) => write!(f, "in {}", quote(letters)),
            Options::Words(words) => {
                write!(f, "in {}", joined(words.iter().map(|word| quote(word)), ", "))
            }
            Options::Pattern(pattern) => write!(f, "matches \"{pattern}\""),
            Options::ValuesOf(list) => write!(f, "in {list}"),
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let word = word_for(&PROPERTIES, self);
        match self {
            Property::MultipleOf(divisor) => write!(f, "a multiple of {divisor}"),
            Property::Permutation | Property::Tree | Property::Forest | Property::Word => {
                write!(f, "a {word}")
            }
            Property::Integer => write!(f, "an {word}"),
            _ => write!(f, "{word}"),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Cell::Quoted(text) => write!(f, "{}", quote(text)),
            Cell::Number(plain @ (Formula::Number(..) | Formula::Negative(_))) => plain.fmt(f),
            Cell::Number(other) => write!(f, "({other})"),
        }
    }
}

impl Display for Mention {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let name = braced(&self.name);
        match &self.subscripts[..] {
            [] => write!(f, "{name}"),
            all if self.is_bracketed => write!(f, "{name}[{}]", joined(all, "][")),
            [only @ (Formula::Number(_, 0) | Formula::Index(..) | Formula::Name(_))] => {
                write!(f, "{name}_{only}")
            }
            all => write!(f, "{name}_{{{}}}", joined(all, ",")),
        }
    }
}

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Addition,
    Total,
    Product,
    Negation,
    Power,
    Atom,
}

impl Formula {
    fn precedence(&self) -> Precedence {
        use Operator::*;
        match self {
            Formula::Binary(Add | Subtract, ..) => Precedence::Addition,
            Formula::Sum(..) | Formula::PerTest(_) => Precedence::Total,
            Formula::Binary(Multiply | Divide | Remainder, ..) => Precedence::Product,
            Formula::Negative(_) => Precedence::Negation,
            Formula::Binary(Power, ..) => Precedence::Power,
            _ => Precedence::Atom,
        }
    }

    /// In parentheses, if it binds less tightly than its place asks.
    fn as_operand(&self, least: Precedence) -> String {
        if self.precedence() < least { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> Result {
        use Precedence::*;
        match self {
            Formula::Number(digits, decimals) => write!(f, "{}", number::show(*digits, *decimals)),
            Formula::Name(mention) => write!(f, "{mention}"),
            Formula::Index(letter, _) => write!(f, "{letter}"),
            Formula::Negative(inner) => write!(f, "-{}", inner.as_operand(Negation)),
            Formula::Size(inner) => write!(f, "|{inner}|"),
            Formula::Sum(term, _) => write!(f, "sum {}", term.as_operand(Negation)),
            Formula::Count(cell, mention, _) => write!(f, "count {cell} in {mention}"),
            Formula::Repetitions(mention) => write!(f, "count {mention}"),
            Formula::Distinct(mention, _) => write!(f, "count distinct {mention}"),
            Formula::DistinctLetters(word, _) => write!(f, "count distinct letters of {word}"),
            Formula::Lines(start, _) => write!(f, "count lines {}", Field::Literal(start.clone())),
            Formula::PerTest(total) => write!(f, "{total} per test"),
            Formula::Dots => write!(f, "..."),
            Formula::Binary(operator, operands, _) => {
                let ([a, b], word) = (&**operands, word_for(&OPERATORS, operator));
                let (left, right) = match self.precedence() {
                    Addition => (Addition, Total),
                    Product => (Product, Negation),
                    Power => (Atom, Negation),
                    _ => return write!(f, "{word}({a}, {b})"),
                };
                write!(f, "{}{word}{}", a.as_operand(left), b.as_operand(right))
            }
        }
    }
}
