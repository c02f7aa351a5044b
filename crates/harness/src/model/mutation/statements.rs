//! Mistakes of omission: a statement, a reset or a branch that was never written.

use super::Mutant;
use super::Promise::{Fair, High, Low};
use crate::model::tokens::{Kind, Syntax, Token};

/// No condition is looked at past this many tokens.
const LONGEST: usize = 200;
/// A statement that starts so cannot go.
const KEYWORDS: [&str; 14] = [
    "return", "let", "if", "for", "while", "do", "try", "with", "def", "class", "case", "default",
    "elif", "cin",
];
const RESETS: [&str; 12] = [
    "clear",
    "fill",
    "memset",
    "assign",
    "sort",
    "sort_unstable",
    "swap",
    "reverse",
    "0",
    "false",
    "False",
    "continue",
];

pub fn mutants(tokens: &[Token], syntax: Syntax) -> Vec<Mutant> {
    // A script without one of its lines may run a command on the wrong files.
    if syntax == Syntax::Shell {
        return Vec::new();
    }
    let has_semicolons = syntax != Syntax::Python
        && tokens.windows(2).any(|pair| pair[0].text == ";" && pair[1].line > pair[0].line);
    let mut all = Vec::new();
    let (mut start, mut open) = (0, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => open.push(token.text),
            ")" | "]" | "}" => drop(open.pop()),
            "if" | "elif" => all.extend(never_taken(&tokens[index + 1..], syntax)),
            _ => {}
        }
        let is_in_a_block =
            open.last().is_none_or(|bracket| *bracket == "{" && syntax != Syntax::Python);
        let ends_its_line = tokens.get(index + 1).is_none_or(|next| next.line > token.line);
        let opens_a_block = match syntax {
            Syntax::Python => token.text == ":",
            _ => {
                token.is_any(&["{", "}", "else"])
                    || token.text == ")" && tokens[start].is_any(&["if", "for", "while"])
            }
        };
        if is_in_a_block && opens_a_block {
            start = index + 1;
        } else if is_in_a_block && (token.text == ";" || ends_its_line && !has_semicolons) {
            all.extend(left_out(&tokens[start..index + usize::from(token.text != ";")], syntax));
            start = index + 1;
        }
    }
    all
}

fn left_out(statement: &[Token], syntax: Syntax) -> Option<Mutant> {
    let (first, last) = (statement.first()?, statement.last()?);
    let is_a_declaration = statement
        .get(1)
        .is_some_and(|second| second.kind == Kind::Name || second.is_any(&["<", "::"]));
    let has_text =
        statement.iter().any(|token| token.kind == Kind::Literal && token.text.len() > 3);
    let has_a_comment = statement.windows(2).any(|pair| pair[1].start - pair[0].range().end > 3);
    let can_go = first.line == last.line
        && !is_a_declaration
        && !has_text
        && !has_a_comment
        && !first.is_any(&KEYWORDS)
        && (first.kind == Kind::Name || first.is_any(&["++", "--", "*"]));
    let promise = match statement.iter().any(|token| token.is_any(&RESETS)) {
        true => High,
        // Without it, a name is likely to be undefined.
        false
            if syntax == Syntax::Python
                && statement.get(1).is_some_and(|second| second.is_any(&["=", ","])) =>
        {
            Low
        }
        false => Fair,
    };
    can_go.then(|| {
        Mutant::replacing(statement, if syntax == Syntax::Python { "pass" } else { "" }, promise)
    })
}

/// `rest` follows an `if`.
fn never_taken(rest: &[Token], syntax: Syntax) -> Option<Mutant> {
    let (opener, never) =
        if syntax == Syntax::Python { (":", "False and (") } else { ("{", "false && (") };
    let condition = match closing(rest) {
        Some(close) if matches!(syntax, Syntax::C | Syntax::JavaScript) => &rest[1..close],
        _ => {
            let mut end = 0;
            while rest.get(end).filter(|token| token.line == rest[0].line && end < LONGEST)?.text
                != opener
            {
                end += closing(&rest[end..]).unwrap_or(0) + 1;
            }
            &rest[..end]
        }
    };
    let (first, end) =
        (condition.first().filter(|first| first.text != "let")?, condition.last()?.range().end);
    let edits = vec![(first.start..first.start, never.into()), (end..end, ")".into())];
    Some(Mutant { line: first.line, edits, promise: High })
}

/// The index of the bracket that closes the one at the start.
pub fn closing(tokens: &[Token]) -> Option<usize> {
    tokens.first().filter(|first| first.is_any(&["(", "["]))?;
    let mut depth = 0;
    tokens.iter().take(LONGEST).position(|token| {
        depth += i32::from(token.is_any(&["(", "["])) - i32::from(token.is_any(&[")", "]"]));
        depth == 0
    })
}
