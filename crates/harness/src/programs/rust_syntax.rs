//! Just enough of Rust's syntax to find items. Edits are made to the text, so comments and
//! layout survive; they are found in the tokens, so strings and comments are never mistaken.

use std::ops::Range;

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::model::Sorting;

/// A replacement for part of a text. A list of them must not overlap.
pub type Edit = (Range<usize>, String);

pub struct Item {
    /// From the end of the item before, so that it takes its comments with it.
    pub range: Range<usize>,
    /// Each without its spaces, such as `cfg(test)`.
    pub attributes: Vec<String>,
    pub is_public: bool,
    /// From the keyword on.
    pub tokens: Vec<TokenTree>,
}

impl Item {
    pub fn keyword(&self) -> String {
        self.word(0)
    }

    pub fn name(&self) -> String {
        self.word(if self.keyword() == "macro_rules" { 2 } else { 1 }).replace("r#", "")
    }

    pub fn body(&self) -> Option<&Group> {
        self.tokens.last().and_then(|last| group(last, Delimiter::Brace))
    }

    pub fn children(&self) -> Vec<Item> {
        self.body()
            .map_or(Vec::new(), |body| items(body.stream(), body.span_open().byte_range().end))
    }

    fn word(&self, index: usize) -> String {
        self.tokens.get(index).map(TokenTree::to_string).unwrap_or_default()
    }
}

pub fn lex(text: &str) -> Result<TokenStream> {
    text.parse().map_err(|error: proc_macro2::LexError| {
        anyhow!("line {}: a bracket, string or comment is not closed", error.span().start().line)
    })
}

pub fn items(stream: TokenStream, mut start: usize) -> Vec<Item> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let (mut rest, mut found) = (&tokens[..], Vec::new());
    while !rest.is_empty() {
        let (mut attributes, mut is_public) = (Vec::new(), false);
        loop {
            rest = match rest {
                [hash, bang, inner, more @ ..] if is(hash, "#") && is(bang, "!") => {
                    start = inner.span().byte_range().end;
                    more
                }
                [hash, TokenTree::Group(attribute), more @ ..] if is(hash, "#") => {
                    attributes.push(
                        attribute.stream().into_iter().map(|token| token.to_string()).collect(),
                    );
                    more
                }
                [word, scope, more @ ..]
                    if is(word, "pub") && group(scope, Delimiter::Parenthesis).is_some() =>
                {
                    more
                }
                [word, more @ ..] if is(word, "pub") => {
                    is_public = true;
                    more
                }
                [word, next, ..]
                    if is(word, "unsafe")
                        || is(word, "const") && (is(next, "fn") || is(next, "unsafe")) =>
                {
                    &rest[1..]
                }
                _ => break,
            };
        }
        let Some(first) = rest.first() else { break };
        let needs_semicolon =
            ["use", "const", "static", "type"].iter().any(|keyword| is(first, keyword));
        let ends = |token: &TokenTree| {
            is(token, ";") || !needs_semicolon && group(token, Delimiter::Brace).is_some()
        };
        let (tokens, more) =
            rest.split_at(rest.iter().position(ends).map_or(rest.len(), |last| last + 1));
        let end = tokens[tokens.len() - 1].span().byte_range().end;
        found.push(Item { range: start..end, attributes, is_public, tokens: tokens.to_vec() });
        (rest, start) = (more, end);
    }
    found
}

/// Every token that is not a group, in order, with an empty word in place of each bracket.
pub fn words(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<(String, Range<usize>)> {
    let mut pending: Vec<TokenTree> = tokens.into_iter().collect();
    pending.reverse();
    let mut words = Vec::new();
    while let Some(token) = pending.pop() {
        let range = token.span().byte_range();
        match token {
            TokenTree::Group(group) => {
                words.push((String::new(), range));
                pending.extend(Vec::from_iter(group.stream()).into_iter().rev());
            }
            other => words.push((other.to_string(), range)),
        }
    }
    words
}

/// Where each token and bracket stands, in order. Documentation is a comment here.
pub fn code(text: &str) -> Result<Vec<Range<usize>>> {
    let mut code = Vec::new();
    for (word, Range { start, end }) in words(lex(text)?) {
        match word.is_empty() {
            _ if end - start > 1 && text[start..].starts_with('/') => {}
            true => code.extend([start..start + 1, end - 1..end]),
            false => code.push(start..end),
        }
    }
    code.order_by_key(|range| range.start);
    Ok(code)
}

pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.order_by_key(|(range, _)| range.start);
    let (mut edited, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        edited.extend([&text[done..range.start], &replacement]);
        done = range.end;
    }
    edited + &text[done..]
}

/// `{ text }`, indented unless that would change a string that spans lines.
pub fn block(text: &str) -> Result<String> {
    let is_safe = words(lex(text)?)
        .iter()
        .all(|(word, range)| !word.ends_with(['"', '#']) || !text[range.clone()].contains('\n'));
    let indent = |line: &str| {
        if is_safe && !line.is_empty() { format!("    {line}\n") } else { format!("{line}\n") }
    };
    Ok(format!("{{\n{}}}", text.trim().lines().map(indent).collect::<String>()))
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

fn group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}
