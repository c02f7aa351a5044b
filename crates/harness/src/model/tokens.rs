//! The tokens of a program's source, in any language: enough to tell code from comments and strings.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// C, C++, Java, Kotlin, Go and C#.
    C,
    JavaScript,
    Rust,
    Python,
    Shell,
    /// Whatever is a comment in some language is taken for one.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number,
    Literal,
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub start: usize,
    /// From 1.
    pub line: usize,
}

const LONG_SIGNS: [&str; 29] = [
    "===", "!==", "..=", "...", "<<=", ">>=", "<=>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--", "+=", "-=", "*=", "/=", "%=", "|=", "<<", ">>", "->", "=>", "::", "..", "**", "//",
];

impl Syntax {
    pub fn of(extension: &str) -> Syntax {
        match &*extension.to_lowercase() {
            "c" | "cpp" | "cc" | "cxx" | "c++" | "java" | "kt" | "go" | "cs" => Syntax::C,
            "js" | "mjs" | "cjs" | "ts" => Syntax::JavaScript,
            "rs" => Syntax::Rust,
            "py" | "py2" | "py3" => Syntax::Python,
            "sh" => Syntax::Shell,
            _ => Syntax::Unknown,
        }
    }

    /// What opens each kind, and what closes it.
    fn comments(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Syntax::C | Syntax::JavaScript | Syntax::Rust => &[("//", "\n"), ("/*", "*/")],
            Syntax::Python => &[("#", "\n")],
            // After the start of a here-document, nothing is known to be code.
            Syntax::Shell => &[("#", "\n"), ("<<", "\0")],
            Syntax::Unknown => &[
                ("--[[", "]]"),
                ("=begin", "=end"),
                ("//", "\n"),
                ("#", "\n"),
                ("--", "\n"),
                ("/*", "*/"),
                ("(*", "*)"),
                ("{-", "-}"),
            ],
        }
    }

    fn comment_length(self, rest: &str) -> Option<usize> {
        let (open, close) = self.comments().iter().find(|(open, _)| rest.starts_with(open))?;
        let (mut end, mut depth) = (open.len(), 1);
        while depth > 0 {
            let Some(inside) = rest[end..].find(close) else { return Some(rest.len()) };
            let nests = self == Syntax::Rust && *open == "/*";
            depth += if nests { rest[end..end + inside].matches(open).count() } else { 0 };
            (end, depth) = (end + inside + close.len(), depth - 1);
        }
        Some(end)
    }

    fn literal_length(self, rest: &str, previous: Option<&Token>) -> Option<usize> {
        let up_to = |from: usize, close: &str| {
            rest[from..].find(close).map_or(rest.len(), |at| from + at + close.len())
        };
        let after_prefix =
            |prefixes: &[&str]| prefixes.iter().find_map(|prefix| rest.strip_prefix(prefix));
        if let (Syntax::Rust, Some(after)) = (self, after_prefix(&["r", "br"])) {
            let hashes = &after[..after.len() - after.trim_start_matches('#').len()];
            let inside = after[hashes.len()..].strip_prefix('"')?;
            return Some(up_to(rest.len() - inside.len(), &format!("\"{hashes}")));
        }
        if let (Syntax::C, Some(after)) = (self, after_prefix(&["R\"", "LR\"", "u8R\""])) {
            return Some(up_to(0, &format!("){}\"", after.split_once('(')?.0)));
        }
        let follows_a_value = previous.is_some_and(Token::ends_a_value);
        let quote = ["\"\"\"", "'''", "\"", "'", "`", "/"]
            .into_iter()
            .find(|quote| rest.starts_with(quote))?;
        let mut inside = rest[quote.len()..].chars();
        let is_a_lifetime = || !rest[1..].starts_with('\\') && rest.chars().nth(2) != Some('\'');
        match (quote, self) {
            ("/", Syntax::JavaScript) if !follows_a_value => {}
            ("/", _) => return None,
            ("'", Syntax::Rust) if is_a_lifetime() => return None,
            // As in `#error don't`.
            ("'", Syntax::C)
                if !rest[1..]
                    .chars()
                    .take(12)
                    .take_while(|&next| next != '\n')
                    .any(|next| next == '\'') =>
            {
                return None;
            }
            _ => {}
        }
        while !inside.as_str().is_empty() && !inside.as_str().starts_with(quote) {
            if inside.next() == Some('\\') {
                inside.next();
            }
        }
        Some(rest.len() - inside.as_str().strip_prefix(quote).unwrap_or_default().len())
    }
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text)
    }

    /// Whether a sign after it has two operands.
    pub fn ends_a_value(&self) -> bool {
        self.kind != Kind::Sign && !self.is_any(&["return", "else", "in", "case"])
            || self.is_any(&[")", "]"])
    }
}

/// Without the comments.
pub fn lex(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line) = (Vec::new(), 0, 1);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (kind, length) = if first.is_whitespace() {
            (None, first.len_utf8())
        } else if let Some(length) = syntax.comment_length(rest) {
            (None, length)
        } else if let Some(length) = syntax.literal_length(rest, tokens.last()) {
            (Some(Kind::Literal), length)
        } else if first.is_ascii_digit() {
            (Some(Kind::Number), number_length(rest.as_bytes()))
        } else if is_name_part(first) {
            (Some(Kind::Name), rest.find(|letter| !is_name_part(letter)).unwrap_or(rest.len()))
        } else {
            let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(*sign));
            (Some(Kind::Sign), long.map_or(first.len_utf8(), |sign| sign.len()))
        };
        let text = &rest[..length];
        tokens.extend(kind.map(|kind| Token { text, kind, start, line }));
        (start, line) = (start + length, line + text.matches('\n').count());
    }
    tokens
}

/// As in `1'000`, `0x1f`, `2.5e-9` and `1u64`.
fn number_length(rest: &[u8]) -> usize {
    let goes_on = |&at: &usize| match rest[at] {
        b'.' | b'\'' => rest.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'-' | b'+' => matches!(rest[..at], [.., b'0'..=b'9', b'e' | b'E']),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (0..rest.len()).take_while(goes_on).count()
}

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}
