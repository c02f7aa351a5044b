//! The phrases that we know, and covering a sentence with them.
//!
//! Each language has a table. A row is `pattern => meaning :: example`, under the `[role]` that it
//! plays, and `<name> = pattern` names a part of later patterns. In a meaning, `$1` is what the first
//! hole took and `@` is each name that is spoken of; after `whole` they have no subscripts, and after
//! `letters` options become an alphabet. `&&` joins constraints. `||` offers another reading, for when
//! the one before it does not fit, and `else` a weaker one, for when a sample breaks it.

mod holes;
mod pattern;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use pattern::{Match, Node};

use crate::text::Token;

const TABLES: [&str; 4] = [
    include_str!("formulas.txt"),
    include_str!("english.txt"),
    include_str!("japanese.txt"),
    include_str!("korean.txt"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It promises nothing.
    Filler,
    /// A sentence that has it promises nothing: "it can be proved".
    Remark,
    /// It explains a name, so that unknown words may follow: "denotes".
    Gloss,
    /// What later phrases speak of.
    Subject,
    /// A constraint.
    Claim,
    /// A kind of value. A name after it is new.
    Noun,
    /// How many values follow.
    Count,
    /// Another line starts.
    Line,
    /// So many lines start.
    Rows,
    /// It goes on about the same lines: "each of them".
    Same,
    /// The lines from here on are those of one test.
    Test,
    /// How the input ends, where no count is stated.
    Ending,
    /// It may be part of a promise that we cannot read.
    Alarm,
    /// The same, and it may turn the sentence's claims around: "not", "if".
    Hedge,
    /// The sentence is a promise, wherever it stands.
    Promise,
    /// A promise that the story may make in passing: "a tree".
    Structure,
    /// The story tells what the input holds: "you are given".
    Given,
    /// From here on the story sets a task or a condition: "find", "if".
    Task,
    /// What is "guaranteed" in this sentence is asked: "determine whether".
    Question,
    /// The sentence may name the ends of an edge.
    Edge,
    /// It makes edges directed.
    Direction,
    /// The parts of holes.
    Number,
    Letters,
    Joiner,
    /// A token that no row knows.
    Unknown,
}

#[rustfmt::skip]
const ROLES: [(&str, Role); 24] = [
    ("filler", Role::Filler), ("remark", Role::Remark), ("gloss", Role::Gloss), ("subject", Role::Subject),
    ("claim", Role::Claim), ("noun", Role::Noun), ("count", Role::Count), ("line", Role::Line),
    ("rows", Role::Rows), ("same", Role::Same), ("test", Role::Test), ("ending", Role::Ending), ("alarm", Role::Alarm),
    ("hedge", Role::Hedge), ("promise", Role::Promise), ("structure", Role::Structure), ("direction", Role::Direction),
    ("given", Role::Given), ("task", Role::Task), ("question", Role::Question), ("edge", Role::Edge),
    ("number", Role::Number), ("letters", Role::Letters), ("joiner", Role::Joiner),
];

struct Row {
    role: Role,
    pattern: Vec<Node>,
    meaning: &'static str,
    #[cfg(test)]
    example: &'static str,
}

#[derive(Clone, Debug)]
pub struct Phrase {
    pub role: Role,
    pub meaning: &'static str,
    pub captures: Vec<Vec<Token>>,
    pub tokens: Vec<Token>,
    pub is_bracketed: bool,
}

/// By role.
static ROWS: LazyLock<Vec<Vec<Row>>> = LazyLock::new(|| {
    let mut rows = Vec::from_iter(ROLES.map(|_| Vec::new()));
    TABLES.into_iter().flat_map(parse).for_each(|row| rows[row.role as usize].push(row));
    rows
});

fn parse(table: &'static str) -> Vec<Row> {
    let (mut rows, mut role, mut parts) = (Vec::new(), Role::Filler, Vec::<(&str, String)>::new());
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let expand = |text: &str| {
            let used = parts.iter().filter(|(name, _)| text.contains(name));
            used.fold(text.to_string(), |text, (name, part)| text.replace(name, part))
        };
        if let Some((rule, _example)) = line.split_once(" :: ") {
            let (pattern, meaning) = rule.split_once(" => ").unwrap_or((rule, ""));
            rows.push(Row {
                role,
                pattern: pattern::parse(&expand(pattern)),
                meaning,
                #[cfg(test)]
                example: _example,
            });
        } else if let Some((name, part)) = line.split_once(" = ") {
            parts.push((name, format!("({})", expand(part))));
        } else {
            let heading = ROLES.iter().find(|(name, _)| *name == line.trim_matches(['[', ']']));
            role = heading.expect("the tables are tested").1;
        }
    }
    rows
}

/// Of equally long ones, the first.
fn longest<'r>(rows: impl Iterator<Item = &'r Row>, tokens: &[Token]) -> Option<(&'r Row, Match)> {
    let matches = rows.filter_map(|row| Some((row, pattern::longest(&row.pattern, tokens)?)));
    matches.min_by_key(|(_, found)| std::cmp::Reverse(found.seen))
}

fn longest_of(role: Role, tokens: &[Token]) -> Option<(&'static Row, Match)> {
    longest(ROWS[role as usize].iter(), tokens)
}

/// The meaning of each phrase of this role, even inside a phrase of another.
pub fn find(role: Role, mut tokens: &[Token]) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        tokens = &tokens[position(role, tokens)?..];
        let (row, found) = longest_of(role, tokens)?;
        tokens = &tokens[found.length()..];
        Some(row.meaning)
    })
}

pub fn occurs(role: Role, tokens: &[Token]) -> bool {
    position(role, tokens).is_some()
}

/// Where the first phrase of this role starts.
pub fn position(role: Role, tokens: &[Token]) -> Option<usize> {
    (0..tokens.len()).find(|&at| longest_of(role, &tokens[at..]).is_some())
}

/// From left to right, by the longest phrase at each place.
pub fn cover(mut tokens: &[Token]) -> Vec<Phrase> {
    let (mut phrases, mut depth) = (Vec::new(), 0);
    while !tokens.is_empty() {
        let found = longest(ROWS[..Role::Structure as usize].iter().flatten(), tokens);
        let (role, meaning) =
            found.as_ref().map_or((Role::Unknown, ""), |(row, _)| (row.role, row.meaning));
        let captures = found.iter().flat_map(|(_, found)| &found.captures);
        let captures = captures.map(|(hole, range)| hole.capture(&tokens[range.clone()])).collect();
        let own;
        (own, tokens) = tokens.split_at(found.map_or(1, |(_, found)| found.length()));
        phrases.push(Phrase {
            role,
            meaning,
            captures,
            tokens: own.into(),
            is_bracketed: depth > 0,
        });
        depth = own.iter().fold(depth, |depth: i32, token| {
            (depth + i32::from(token.is_any(&["(", "{"])) - i32::from(token.is(")"))).max(0)
        });
    }
    phrases
}
