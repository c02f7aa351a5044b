//! C and C++ as the preprocessor reads them: in lines that a backslash or a comment may continue.
//!
//! A text here has one character for each byte of its file, so that any code page survives.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use crate::sys::text;

#[derive(Default)]
pub struct Line {
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
}

pub struct Token {
    /// Without the backslashes that continue it.
    pub text: String,
    pub range: Range<usize>,
}

impl Line {
    /// Empty past the last token.
    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    /// Such as `include`. Empty for a line of code.
    pub fn directive(&self) -> &str {
        if self.word(0) == "#" { self.word(1) } else { "" }
    }
}

pub fn read(path: &Path) -> Result<String> {
    Ok(widen(&text::bytes(path)?))
}

pub fn widen(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn narrow(text: &str) -> Vec<u8> {
    text.chars().map(|byte| byte as u8).collect()
}

pub fn lines(text: &str) -> impl Iterator<Item = Line> {
    let mut cursor = Cursor { text, at: 0 };
    std::iter::from_fn(move || (cursor.at < text.len()).then(|| cursor.line()))
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl Cursor<'_> {
    fn line(&mut self) -> Line {
        let mut line = Line::default();
        loop {
            self.skip_continuations();
            let start = self.at;
            match self.take_if(|_| true) {
                None | Some('\n') => return line,
                Some(' ' | '\t' | '\r' | '\x0b' | '\x0c') => {}
                Some('/') if self.comment() => line.comments.push(start..self.at),
                Some(first) => {
                    let text = self.token(first, &line);
                    line.tokens.push(Token { text, range: start..self.at });
                }
            }
        }
    }

    /// After a slash.
    fn comment(&mut self) -> bool {
        if self.take('/') {
            self.take_while(|next| next != '\n');
        } else if self.take('*') {
            while self.take_if(|_| true).is_some_and(|next| !(next == '*' && self.take('/'))) {}
        } else {
            return false;
        }
        true
    }

    fn token(&mut self, first: char, line: &Line) -> String {
        let is_name_part =
            |next: char| next.is_alphanumeric() || "_$".contains(next) || !next.is_ascii();
        let count = line.tokens.len();
        let names_a_header = count == 2 && line.directive().starts_with("include")
            || count > 2 && line.word(count - 2) == "__has_include";
        let mut token = String::from(first);
        match first {
            '<' | '"' if names_a_header => {
                let close = if first == '<' { '>' } else { '"' };
                token += &self.take_while(|next| next != close && next != '\n');
                token.extend(self.take_if(|next| next == close));
            }
            '"' | '\'' => {
                while let Some(next) = self.take_if(|next| next != '\n') {
                    token.push(next);
                    match next {
                        '\\' => token.extend(self.take_if(|next| next != '\n')),
                        _ if next == first => break,
                        _ => {}
                    }
                }
            }
            '0'..='9' => {
                token += &self.take_while(|next| is_name_part(next) || ".'".contains(next))
            }
            _ if is_name_part(first) => {
                token += &self.take_while(is_name_part);
                if matches!(&*token, "R" | "LR" | "uR" | "UR" | "u8R") {
                    token += self.raw_string().unwrap_or_default();
                }
            }
            _ => {}
        }
        token
    }

    fn raw_string(&mut self) -> Option<&str> {
        let rest = &self.text[self.at..];
        let (delimiter, _) = rest.strip_prefix('"')?.split_once('(')?;
        let close = format!("){delimiter}\"");
        let length = rest.find(&close)? + close.len();
        self.at += length;
        Some(&rest[..length])
    }

    fn take(&mut self, wanted: char) -> bool {
        self.take_if(|next| next == wanted).is_some()
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.take_if(&is_wanted)).collect()
    }

    fn take_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let mut ahead = *self;
        ahead.skip_continuations();
        let next = self.text[ahead.at..].chars().next().filter(|&next| is_wanted(next))?;
        self.at = ahead.at + next.len_utf8();
        Some(next)
    }

    /// GCC and Clang allow spaces after the backslash.
    fn skip_continuations(&mut self) {
        while let Some(after) = self.text[self.at..].strip_prefix('\\')
            && let Some(rest) = after.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')
        {
            self.at = self.text.len() - rest.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_the_preprocessor_does() {
        for (text, expected) in [
            ("#inc\\\r\nlude <a//b.h> // c \\\n d\ne", "# include <a//b.h>|e"),
            ("/*\n*/ # /*\n*/ if 1'000 /**/\n", "# if 1'000"),
            (
                "u8R\"x(\n#if )\" // )x\" '\"' \"\\\"//\"",
                "u8R\"x(\n#if )\" // )x\" '\"' \"\\\"//\"",
            ),
            ("#error don't\n\"\"\"\" a/b", "# error don 't|\"\" \"\" a / b"),
        ] {
            let words = |line: Line| Vec::from_iter(line.tokens.into_iter().map(|it| it.text));
            let lines = Vec::from_iter(lines(text).map(|line| words(line).join(" ")));
            assert_eq!(lines.join("|"), expected);
        }
    }
}
