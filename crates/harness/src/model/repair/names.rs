//! A source's variables, as far as its tokens tell, and which could be mistaken for which.

use std::collections::{HashMap, HashSet};

use crate::model::tokens::{Kind, Token};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "auto", "await", "bool", "boolean",
    "break", "byte", "case", "catch", "char", "cin", "class", "const", "constexpr", "continue",
    "cout", "def", "default", "define", "del", "do", "double", "elif", "else", "endl", "enum",
    "except", "extends", "f64", "false", "final", "finally", "float", "fn", "for", "from", "global",
    "goto", "i128", "i32", "i64", "if", "impl", "import", "in", "include", "inline", "instanceof",
    "int", "is", "lambda", "let", "long", "loop", "map", "match", "mut", "namespace", "new",
    "nonlocal", "not", "null", "nullptr", "operator", "or", "package", "pass", "private",
    "protected", "pub", "public", "raise", "ref", "register", "return", "self", "short", "signed",
    "sizeof", "static", "std", "str", "struct", "switch", "template", "this", "throw", "throws",
    "true", "try", "typedef", "typename", "u32", "u64", "u8", "unsigned", "use", "using", "usize",
    "void", "while", "with", "yield",
];

/// In tokens.
const LOOK_BACK: usize = 2000;

pub struct Names<'t, 'a> {
    tokens: &'t [Token<'a>],
    /// For each variable, whether it is ever subscripted or has a member taken.
    is_container: HashMap<&'a str, bool>,
    has_blocks: bool,
}

pub fn is_keyword(token: &Token) -> bool {
    token.is_any(KEYWORDS)
}

impl<'t, 'a> Names<'t, 'a> {
    pub fn of(tokens: &'t [Token<'a>], has_blocks: bool) -> Names<'t, 'a> {
        let (mut is_container, mut others) = (HashMap::new(), HashSet::new());
        for four in
            tokens.windows(4).filter(|four| four[1].kind == Kind::Name && !is_keyword(&four[1]))
        {
            let [before, name, after, next] = four else { continue };
            let is_a_type = after.kind == Kind::Name
                && after.line == name.line
                && !is_keyword(after)
                && before.text != "define";
            let is_an_array_type =
                after.text == "[" && next.text == "]" && before.kind != Kind::Name;
            if before.is_any(&["import", "def", "fn", "class", "struct", "new", "throws"])
                || is_an_array_type
                || is_a_type
                || after.is_any(&["::", "!"])
            {
                others.insert(name.text);
            } else if !before.is_any(&[".", "::", "->"]) && after.text != "(" {
                *is_container.entry(name.text).or_default() |= after.is_any(&["[", "."]);
            }
        }
        let includes = tokens
            .chunk_by(|a, b| a.line == b.line)
            .filter(|line| line.get(1).is_some_and(|it| it.text == "include"));
        let headers = HashSet::<&str>::from_iter(includes.flatten().map(|token| token.text));
        is_container.retain(|name, _| !headers.contains(name) || name.len() == 1);
        is_container.retain(|name, _| {
            !others.contains(name)
                && !["argc", "argv", "args", "System", "Math", "Arrays", "Integer", "Long"]
                    .contains(name)
        });
        Names { tokens, is_container, has_blocks }
    }

    /// `None` if the token is no variable.
    pub fn is_container(&self, index: usize) -> Option<bool> {
        let is_a_member = index > 0 && self.tokens[index - 1].is_any(&[".", "::", "->"]);
        self.is_container.get(self.tokens[index].text).copied().filter(|_| !is_a_member)
    }

    /// The variables of one sort that have come up by the end of a token's line, the nearest first.
    pub fn near(&self, index: usize, are_containers: bool, most: usize) -> Vec<&'a str> {
        let line = self.tokens[index].line;
        let end =
            index + self.tokens[index..].iter().take_while(|token| token.line == line).count();
        let (mut found, in_scope) = (Vec::new(), self.in_scope(index));
        for earlier in (0..end)
            .rev()
            .take(LOOK_BACK)
            .filter(|&at| self.is_container(at) == Some(are_containers))
        {
            let name = self.tokens[earlier].text;
            let is_known = !self.has_blocks || in_scope.contains(name);
            if is_known
                && found.len() < most
                && !found.contains(&name)
                && name != self.tokens[index].text
            {
                found.push(name);
            }
        }
        found
    }

    /// The names before a token, apart from those in blocks that have ended and in their heads.
    fn in_scope(&self, index: usize) -> HashSet<&'a str> {
        let (mut names, mut depth, mut is_after_a_block) = (HashSet::new(), 0, false);
        for token in self.tokens[..index].iter().rev().take(LOOK_BACK) {
            let was_inside = depth > 0;
            match token.text {
                "}" => depth += 1,
                ")" if depth > 0 || is_after_a_block => depth += 1,
                "{" | "(" if depth > 0 => depth -= 1,
                name if depth == 0 => _ = names.insert(name),
                _ => {}
            }
            is_after_a_block = token.text == "{" && was_inside;
        }
        names
    }
}
