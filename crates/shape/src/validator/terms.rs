//! Names, formulas and spellings, as C++ expressions.

use super::Writer;
use crate::condition::Condition;
use crate::expr::{Comparison, Expr, Operator};
use crate::spelling::{Alphabet, Pattern, Spelling};
use crate::{Id, Node};

impl Writer<'_> {
    /// With its number, so that it is no word of C++ and no other name.
    pub fn name(&self, id: Id) -> String {
        let letters = self.shape.variables[id].name.chars().filter(char::is_ascii_alphabetic);
        format!("{}_v{id}", String::from_iter(letters.take(20)))
    }

    pub fn term(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(value) => number(*value),
            Expr::Variable(id) => self.name(*id),
            Expr::Letter(_) => "ANY".into(),
            Expr::Abs(inner) => format!("absolute({})", self.term(inner)),
            Expr::IsPrime(inner) => format!("is_prime({})", self.term(inner)),
            Expr::Binary(operator, operands) => {
                let [a, b] = operands.each_ref().map(|own| self.term(own));
                let sign = ["+", "-", "*", "/", "%", "power", "least", "most"][*operator as usize];
                match operator {
                    Operator::Power | Operator::Min | Operator::Max => format!("{sign}({a}, {b})"),
                    _ => format!("({a} {sign} {b})"),
                }
            }
        }
    }

    pub fn comparison(&self, Comparison(left, relation, right): &Comparison) -> String {
        let sign = ["<", "<=", "==", "!="][*relation as usize];
        format!("{} {sign} {}", self.term(left), self.term(right))
    }

    pub fn condition(&self, condition: &Condition) -> String {
        let mut ways = Vec::new();
        for rounds in &condition.rounds {
            let index = self.name(rounds.index);
            let first = rounds.first.iter().map(|first| (self.term(first), index.clone()));
            let last = rounds.last.iter().map(|last| (index.clone(), self.term(last)));
            ways.extend(first.chain(last).map(|(a, b)| format!("!is_surely_at_most({a}, {b})")));
        }
        ways.extend(condition.any_of.iter().map(|all| {
            match &Vec::from_iter(all.iter().map(|own| self.comparison(own)))[..] {
                [] => "true".into(),
                [only] => only.clone(),
                several => format!("({})", several.join(" && ")),
            }
        }));
        if ways.is_empty() { "false".into() } else { ways.join(" || ") }
    }
}

pub fn number(value: i128) -> String {
    format!("{}_n", value.max(-i128::MAX))
}

pub fn word(letters: &[char]) -> String {
    let codes = Vec::from_iter(letters.iter().map(|&own| letter(own)));
    format!("Word{{{}}}", codes.join(", "))
}

/// What `Variable::key` gives for this value.
pub fn key(node: &Node) -> String {
    match node {
        Node::Word(letters) => format!("key_of({})", word(letters)),
        _ => format!("({}).low", number(node.number())),
    }
}

pub fn letter(letter: char) -> String {
    match letter {
        ' '..='~' if !matches!(letter, '\'' | '\\') => format!("U'{letter}'"),
        _ => format!("char32_t({})", letter as u32),
    }
}

pub fn alphabet(ranges: impl IntoIterator<Item = (char, char)>) -> String {
    let range = |(first, last)| format!("{{{}, {}}}", letter(first), letter(last));
    format!("Alphabet{{{{{}}}}}", Vec::from_iter(ranges.into_iter().map(range)).join(", "))
}

/// A constant that stands for a spelling, and the test of the variable `name` by that `constant`.
pub fn spelling(spelling: &Spelling, constant: &str, name: &str) -> Option<(String, String)> {
    Some(match spelling {
        Spelling::Any(_) => return None,
        Spelling::Letters(letters) => {
            (alphabet(letters.ranges()), format!("{constant}.count({name}.word) == {name}"))
        }
        Spelling::OneOf(words) => (
            format!(
                "std::set<Word>{{{}}}",
                Vec::from_iter(words.iter().map(|own| word(own))).join(", ")
            ),
            format!("{constant}.count({name}.word)"),
        ),
        Spelling::Matching(own) => (pattern(own), format!("{constant}.matches({name}.word)")),
    })
}

fn pattern(own: &Pattern) -> String {
    let list = |parts: &[Pattern]| Vec::from_iter(parts.iter().map(pattern)).join(", ");
    let one_of = |letters: &Alphabet, more: Option<(char, char)>| {
        format!("letter({})", alphabet(letters.ranges().chain(more)))
    };
    match own {
        Pattern::Letter(letters) => one_of(letters, None),
        Pattern::Wide(letters) => one_of(letters, Some(('\u{80}', char::MAX))),
        Pattern::Sequence(parts) => format!("sequence({{{}}})", list(parts)),
        Pattern::Either(parts) => format!("either({{{}}})", list(parts)),
        Pattern::Repeated(part, times) => {
            let needed = if part.lengths().low == 0 { 0 } else { times.low };
            format!("repeated({}, {}, {})", pattern(part), number(needed), number(times.high))
        }
    }
}
