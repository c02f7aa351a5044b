//! From a paragraph to its sentences, and from a sentence to its tokens.

pub mod formula;
mod lex;
mod lists;
pub mod sentences;
pub mod tex;

pub use lex::tokens;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// In small letters. In Japanese and Korean, each letter is one.
    Word,
    Name,
    /// `A_1, A_2, …, A_N`, with the subscripts of its first name and of its last.
    List,
    Number,
    Sign,
    Quoted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub subscripts: Vec<String>,
    pub last_subscripts: Vec<String>,
    pub follows_space: bool,
}

pub const COMPARISONS: [&str; 6] = ["≤", "<", "≥", ">", "=", "≠"];

impl Token {
    pub fn new(kind: Kind, text: &str) -> Token {
        let (subscripts, last_subscripts) = Default::default();
        Token { kind, text: text.into(), subscripts, last_subscripts, follows_space: true }
    }

    /// Whether it is this word, number or sign.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, Kind::Word | Kind::Sign | Kind::Number)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_named(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::List)
    }

    /// Whether it is a bare `i` or `j`.
    pub fn is_index(&self) -> bool {
        self.kind == Kind::Name
            && self.subscripts.is_empty()
            && matches!(self.text.trim_end_matches('\''), "i" | "j")
    }
}

/// The tokens of a formula that has no dollars around it, such as a subscript.
pub fn formula_tokens(text: &str) -> Vec<Token> {
    tokens(&format!("${}$", text.replace(' ', tex::HARD_SPACE)))
}

/// Whether it is a small letter, with or without a prime, and so may be an index.
pub fn is_letter(text: &str) -> bool {
    matches!(text.trim_end_matches('\'').as_bytes(), [letter] if letter.is_ascii_lowercase())
}

/// Whether a subscript stands for any position.
pub fn is_running(subscript: &str) -> bool {
    matches!(subscript, "i" | "j" | "k")
}
