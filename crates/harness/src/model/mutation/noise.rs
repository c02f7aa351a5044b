//! The lines that are not worth a build: set-up, and whatever a template brought and nothing uses.

use std::collections::{HashMap, HashSet};

use crate::model::tokens::{Kind, Syntax, Token};

/// A line with one of these has no say in the answer, unless it is a whole program.
const SET_UP: [&str; 17] = [
    "include",
    "pragma",
    "import",
    "use",
    "package",
    "assert",
    "debug_assert",
    "sync_with_stdio",
    "tie",
    "setrecursionlimit",
    "reserve",
    "with_capacity",
    "flush",
    "close",
    "cerr",
    "eprintln",
    "__name__",
];
const LONGEST_SET_UP: usize = 30;

pub fn idle_lines(source: &str, tokens: &[Token], syntax: Syntax) -> HashSet<usize> {
    let mut uses = HashMap::new();
    tokens.iter().for_each(|token| *uses.entry(token.text).or_insert(0) += 1);
    let is_set_up = |line: &&[Token]| {
        line.len() <= LONGEST_SET_UP && line.iter().any(|token| token.is_any(&SET_UP))
    };
    let is_unused = |item: &&[Token]| {
        name_of(item, syntax)
            .is_some_and(|name| uses[name] == 1 && !matches!(name, "main" | "Main"))
    };
    let (lines, items) = (tokens.chunk_by(|a, b| a.line == b.line), items(source, tokens, syntax));
    let (unused, used): (Vec<_>, Vec<_>) = items.into_iter().partition(is_unused);
    let lines_of = |runs: Vec<&[Token]>| {
        HashSet::<usize>::from_iter(runs.into_iter().flatten().map(|token| token.line))
    };
    &(&lines_of(unused) - &lines_of(used)) | &lines_of(lines.filter(is_set_up).collect())
}

/// What stands at the top level: each starts a line, outside all brackets.
fn items<'t, 'a>(source: &str, tokens: &'t [Token<'a>], syntax: Syntax) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let goes_on = |previous: &Token, next: &Token| {
        depth += i32::from(previous.is_any(&["(", "[", "{"]))
            - i32::from(previous.is_any(&[")", "]", "}"]));
        let starts_a_line = source[..next.start].ends_with('\n') && next.text != "{";
        depth > 0 || !starts_a_line || syntax == Syntax::Shell
    };
    tokens.chunk_by(goes_on).collect()
}

/// What an item defines, if it is a function, a macro, a module or a constant.
fn name_of<'a>(item: &[Token<'a>], syntax: Syntax) -> Option<&'a str> {
    let after_a_keyword = item
        .windows(2)
        .take(3)
        .find(|pair| pair[0].is_any(&["def", "fn", "mod", "define", "function"]));
    let named = match (after_a_keyword, syntax) {
        (Some(pair), _) => Some(&pair[1]),
        (None, Syntax::C)
            if !item.iter().any(|token| token.is_any(&["operator", "class", "struct"])) =>
        {
            let end = item.iter().position(|token| token.is_any(&["(", "="]))?;
            let is_alone = item[end].text == "(" || !item.iter().any(|token| token.text == ",");
            item[..end].last().filter(|_| is_alone)
        }
        _ => None,
    };
    named.filter(|token| token.kind == Kind::Name).map(|token| token.text)
}
