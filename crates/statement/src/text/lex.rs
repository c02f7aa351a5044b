//! Splitting a sentence into words, names, numbers and signs.

use super::tex::{argument, find_near};
use super::{Kind, Token, lists};

const QUOTES: [(char, char); 6] =
    [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('«', '»'), ('「', '」')];
/// After these, `a` is a name and no article.
const AFTER_A_NAME: [&str; 9] =
    ["and", "or", "is", "are", "of", "consists", "contains", "has", "to"];
const ZEROS: [(char, &str); 4] =
    [('만', "0000"), ('万', "0000"), ('억', "00000000"), ('億', "00000000")];

struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token>,
    is_formula: bool,
    follows_space: bool,
}

/// `text` is in the spelling of `tex::plain`.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut lexer =
        Lexer { rest: text, tokens: Vec::new(), is_formula: false, follows_space: true };
    while let Some(first) = lexer.rest.chars().next() {
        let after = &lexer.rest[first.len_utf8()..];
        if first == '$' || first.is_whitespace() || lexer.is_hyphen(first, after) {
            lexer.is_formula ^= first == '$';
            lexer.follows_space |= !matches!(first, '$' | ' ') || !lexer.is_formula;
            lexer.rest = after;
        } else if let Some(after) = lexer.plural(first, after) {
            lexer.rest = after;
        } else {
            let token = lexer.token(first, after);
            let follows_space = std::mem::take(&mut lexer.follows_space);
            lexer.tokens.push(Token { follows_space, ..token });
        }
    }
    lists::gather(lexer.tokens)
}

fn is_latin(letter: char) -> bool {
    letter.is_ascii_alphabetic() || ('Α'..='ω').contains(&letter)
}

impl<'a> Lexer<'a> {
    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// As in `non-empty` and `i-th`.
    fn is_hyphen(&self, first: char, after: &str) -> bool {
        let follows_word =
            self.tokens.last().is_some_and(|own| own.kind == Kind::Word && own.text.is_ascii());
        let starts_word = after.bytes().take(2).filter(u8::is_ascii_lowercase).count() == 2;
        first == '-' && !self.is_formula && (starts_word || follows_word && !self.follows_space)
    }

    /// What follows the ending of `0`'s or `0`s.
    fn plural(&self, first: char, after: &'a str) -> Option<&'a str> {
        let is_glued =
            self.tokens.last().is_some_and(|own| own.kind == Kind::Quoted) && !self.follows_space;
        let after = match first {
            '\'' => after.strip_prefix('s').filter(|after| !after.starts_with('\''))?,
            's' if is_glued => after,
            _ => return None,
        };
        (!self.is_formula && !after.starts_with(is_latin)).then_some(after)
    }

    fn token(&mut self, first: char, after: &'a str) -> Token {
        if first.is_ascii_digit() {
            return self.number();
        } else if is_latin(first) {
            return self.word_or_name();
        }
        self.rest = after;
        let closing = QUOTES.iter().find(|(opening, _)| *opening == first);
        if let Some((closing, end)) = closing.and_then(|(_, c)| Some((c, find_near(after, *c)?))) {
            self.rest = &after[end + closing.len_utf8()..];
            let inside = &after[..end];
            let bare = inside.trim_matches(['`', '$', '"', '\'']);
            return Token::new(Kind::Quoted, if bare.is_empty() { inside } else { bare });
        }
        match first {
            '{' if self.is_formula || self.tokens.last().is_some_and(|own| own.is("^")) => {
                Token::new(Kind::Sign, "(")
            }
            '}' | '⦄' => Token::new(Kind::Sign, ")"),
            '⦃' => Token::new(Kind::Sign, "{"),
            '*' => Token::new(Kind::Sign, "×"),
            '∑' => {
                let mut sum = Token::new(Kind::Sign, "∑");
                while let Some(script) = self.rest.trim_start().strip_prefix(['_', '^']) {
                    self.rest = script;
                    sum.subscripts.push(argument(&mut self.rest).replace(char::is_whitespace, ""));
                }
                sum
            }
            _ if first.is_alphabetic() => Token::new(Kind::Word, &first.to_string()),
            _ => Token::new(Kind::Sign, &first.to_string()),
        }
    }

    fn number(&mut self) -> Token {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let mut number = self.take_while(|c| c.is_ascii_digit()).to_string();
        while number.len() <= 30 && !number.starts_with('0') {
            let group = self.rest.trim_start_matches([',', ' ', '\u{2009}']);
            let gap = &self.rest[..self.rest.len() - group.len()];
            let is_plain_gap = gap == "," || gap.trim().is_empty();
            if digits(group) != 3 || gap.len() > 5 || !is_plain_gap && !group.starts_with('0') {
                break;
            }
            number.push_str(&group[..3]);
            self.rest = &group[3..];
        }
        for mark in [".", "e"] {
            if let Some(after) = self.rest.strip_prefix(mark).filter(|after| digits(after) > 0) {
                self.rest = after;
                number.extend([mark, self.take_while(|c| c.is_ascii_digit())]);
            }
        }
        if let Some((unit, zeros)) = ZEROS.iter().find(|(unit, _)| self.rest.starts_with(*unit))
            && number.len() > 1 - usize::from(!self.rest.starts_with('만'))
        {
            self.rest = &self.rest[unit.len_utf8()..];
            number.push_str(zeros);
        }
        Token::new(Kind::Number, &number)
    }

    fn word_or_name(&mut self) -> Token {
        let mut text = self.take_while(is_latin).to_string();
        if let Some(after) = self.rest.strip_prefix("'t") {
            self.rest = after;
            text.push_str("'t");
        }
        let is_short = text.chars().count() == 1;
        let is_primed = self.is_formula
            || is_short && !self.rest.starts_with("'s") && !self.rest.starts_with("'th");
        text.push_str(self.take_while(|c| is_primed && c == '\''));
        let next = self.rest.trim_start();
        if matches!(&*text, "min" | "max") && next.starts_with(['(', '⦃', '{']) {
            return Token::new(Kind::Sign, &text);
        }
        let digits = self.take_while(|c| is_short && c.is_ascii_digit());
        let subscripts = if digits.is_empty() { self.subscripts() } else { vec![digits.into()] };
        let next_word = next.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_article = matches!(&*text, "a" | "A" | "I")
            && (next_word.len() > 1 && !AFTER_A_NAME.contains(&next_word)
                || next.starts_with(['$', '`']));
        let is_compared = next.starts_with(['≤', '<', '≥', '>', '≠'])
            && text.len() < 8
            && self.tokens.last().is_none_or(|own| own.kind == Kind::Sign);
        let is_capitals = text.len() == 2 && text.bytes().all(|c| c.is_ascii_uppercase());
        let is_name = self.is_formula || is_short && !is_article || is_compared || is_capitals;
        if is_name || !subscripts.is_empty() {
            Token { subscripts, ..Token::new(Kind::Name, &text) }
        } else {
            Token::new(Kind::Word, &text.to_lowercase())
        }
    }

    fn subscripts(&mut self) -> Vec<String> {
        let mut subscripts = Vec::new();
        loop {
            let next = if self.is_formula { self.rest.trim_start() } else { self.rest };
            let script = if let Some(after) = next.strip_prefix('_') {
                self.rest = after;
                match self.is_formula || after.starts_with('{') {
                    true => argument(&mut self.rest),
                    false => self.take_while(|c| c.is_ascii_alphanumeric()),
                }
            } else if let Some(end) =
                self.rest.strip_prefix('[').and_then(|own| find_near(own, ']'))
            {
                let inside = &self.rest[1..=end];
                self.rest = &self.rest[end + 2..];
                inside
            } else {
                return subscripts;
            };
            match script.replace(|c: char| c == '$' || c.is_whitespace(), "").as_str() {
                both @ ("ij" | "ji" | "ik" | "ia" | "ib") => {
                    subscripts.extend(both.chars().map(String::from))
                }
                script => subscripts.extend(script.split(',').map(String::from)),
            }
        }
    }
}
