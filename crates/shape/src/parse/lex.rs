//! Splitting a shape's lines into tokens. The many ways in which statements print a sign become one.

use crate::number::LARGEST;
use crate::tree::print;
use crate::{Mistake, Place, number};

const MOST_TOKENS: usize = 400;
pub const VERBS: [&str; 4] = ["in", "is", "are", "matches"];

/// Each sign with its other spellings. Longer ones come before those that they start with.
#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 22] = [
    ("<=", &["≤", "≦", "⩽", "=<", "\\leqq", "\\leqslant", "\\leq", "\\le"]),
    (">=", &["≥", "≧", "⩾", "\\geqq", "\\geqslant", "\\geq", "\\ge"]),
    ("!=", &["≠", "<>", "\\neq", "\\ne", "\\not="]),
    ("<", &["＜", "\\lt"]), (">", &["＞", "\\gt"]), ("=", &["=="]),
    ("...", &["…", "⋯", "\\cdots", "\\ldots", "\\dots"]),
    ("^", &["**"]), ("*", &["×", "·", "⋅", "∙", "∗", "\\times", "\\cdot"]), ("/", &["÷"]),
    ("%", &["\\%", "\\bmod", "\\mod"]), ("+", &[]), ("-", &["−", "–"]),
    ("(", &["{", "（", "⌊", "\\lfloor"]), (")", &["}", "）", "⌋", "\\rfloor"]), ("[", &[]), ("]", &[]),
    ("|", &["∣", "\\lvert", "\\rvert", "\\vert"]), (",", &["，", "、"]), (";", &[]), (":", &[]), (".", &[]),
];
const WORDS: [(&str, &[&str]); 5] = [
    ("sum", &["∑", "Σ", "\\sum"]),
    ("min", &["\\min"]),
    ("max", &["\\max"]),
    ("frac", &["\\frac", "\\dfrac"]),
    ("in", &["∈", "\\in"]),
];
const DECORATION: [&str; 13] = [
    "$",
    "\\left",
    "\\right",
    "\\displaystyle",
    "\\(",
    "\\)",
    "\\,",
    "\\;",
    "\\ ",
    "\\quad",
    "•",
    "・",
    "\u{200b}",
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ᵢⱼ";

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// With any subscript, as `A_i+1` for `A_{i+1}`.
    Name(String),
    /// Its digits, and how many of them are decimals.
    Number(i128, u32),
    /// With its backslashes.
    Quoted(String),
    Sign(&'static str),
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub column: usize,
    pub follows_space: bool,
}

pub struct Line {
    pub number: usize,
    /// Without its comment, but with its indent.
    pub text: String,
    /// From its `#` on.
    pub comment: String,
    pub tokens: Vec<Token>,
}

impl Line {
    pub fn new(number: usize, text: &str) -> Result<Line, Mistake> {
        // In the layout, `1 000` is two numbers.
        let line = Line::split(number, text, &[])?;
        if !line.is_constraint() {
            return Ok(line);
        }
        Line::split(
            number,
            text,
            &[",", "{,}", "\\,", "_", "'", " ", "\u{a0}", "\u{2009}", "\u{202f}"],
        )
    }

    pub fn is_constraint(&self) -> bool {
        let is_verb = |token: &Token| VERBS.iter().any(|verb| token.is(verb));
        self.tokens.iter().any(Token::compares) || self.tokens.iter().skip(1).any(is_verb)
    }

    pub fn place(&self) -> Place {
        Place::new(self.number, self.tokens.first().map_or(1, |token| token.column))
    }

    fn split(number: usize, text: &str, separators: &[&str]) -> Result<Line, Mistake> {
        let (mut rest, mut tokens, mut follows_space, mut column) = (text, Vec::new(), true, 1);
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let (place, before) = (Place::new(number, column), rest);
            let mut push = |kind| tokens.push(Token { kind, column, follows_space });
            let decoration = DECORATION.iter().find_map(|mark| rest.strip_prefix(mark));
            if first.is_whitespace() || decoration.is_some() {
                rest = decoration.unwrap_or(&rest[first.len_utf8()..]);
            } else if SUPERSCRIPTS.contains(first) {
                let digits = take_while(&mut rest, |c| SUPERSCRIPTS.contains(c)).chars();
                let digits =
                    digits.filter_map(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
                push(Kind::Sign("^"));
                push(Kind::Number(
                    digits.take(4).fold(0, |sum, digit| 10 * sum + digit as i128),
                    0,
                ));
            } else {
                push(token(&mut rest, separators).map_err(|message| place.mistake(message))?);
            }
            if tokens.len() > MOST_TOKENS {
                return Err(place.mistake(format!(
                    "a line has at most {MOST_TOKENS} parts; split it, or use an array"
                )));
            }
            follows_space = first.is_whitespace() || decoration.is_some();
            column += before[..before.len() - rest.len()].chars().count();
        }
        let text = text[..text.len() - rest.len()].trim_end().into();
        Ok(Line { number, text, comment: rest.into(), tokens })
    }
}

fn token(rest: &mut &str, separators: &[&str]) -> Result<Kind, String> {
    let mut take = |spellings: &[&str]| {
        spellings
            .iter()
            .find_map(|spelling| rest.strip_prefix(spelling))
            .map(|after| *rest = after)
            .is_some()
    };
    if let Some((word, _)) = WORDS.iter().find(|(_, spellings)| take(spellings)) {
        return Ok(Kind::Name(word.to_string()));
    }
    if let Some((sign, _)) = SIGNS.iter().find(|(sign, spellings)| take(spellings) || take(&[sign]))
    {
        return Ok(Kind::Sign(sign));
    }
    match rest.chars().next().unwrap_or_default() {
        '0'..='9' => number(rest, separators).ok_or_else(|| TOO_LARGE.into()),
        open @ ('"' | '“') => quoted(rest, open),
        first if first.is_alphabetic() => Ok(name(rest)),
        '\'' => Err("write a word in double quotes".into()),
        char::REPLACEMENT_CHARACTER => Err(NOT_UTF8.into()),
        other => Err(format!(
            "`{other}` means nothing in a shape; remove it, or start a comment with `#`"
        )),
    }
}

const NOT_UTF8: &str = "this was saved in another encoding; save the shape as UTF-8";
pub const TOO_LARGE: &str = "a number has at most 30 digits; write a longer one as a word, as in `N matches \"[1-9][0-9]{0,99}\"`";

fn number(rest: &mut &str, separators: &[&str]) -> Option<Kind> {
    let digits = |rest: &mut &str| take_while(rest, |c| c.is_ascii_digit()).to_string();
    let mut whole = digits(rest);
    let may_be_grouped = whole.len() <= 3 && !whole.starts_with('0');
    let is_group =
        |after: &&str| may_be_grouped && after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    while let Some(after) =
        separators.iter().find_map(|mark| rest.strip_prefix(mark).filter(is_group))
    {
        *rest = after;
        whole += &digits(rest);
    }
    let mut part = |marks: &[&str]| {
        let is_digit = |after: &&str| after.starts_with(|c: char| c.is_ascii_digit());
        *rest = marks.iter().find_map(|mark| rest.strip_prefix(mark).filter(is_digit))?;
        Some(digits(rest))
    };
    let fraction = part(&["."]).unwrap_or_default();
    let [up, down] = [&["e", "E", "e+", "E+"][..], &["e-", "E-"]]
        .map(|marks| part(marks).map_or(Ok(0), |digits| digits.parse::<u8>()));
    let decimals = fraction.len() as i64 + i64::from(down.ok()?) - i64::from(up.ok()?);
    let value = (whole + &fraction)
        .parse::<i128>()
        .ok()?
        .checked_mul(10i128.checked_pow((-decimals).max(0) as u32)?)?;
    (value <= LARGEST && decimals <= 24).then_some(Kind::Number(value, decimals.max(0) as u32))
}

fn quoted(rest: &mut &str, open: char) -> Result<Kind, String> {
    let (inside, mut is_escaped) = (&rest[open.len_utf8()..], false);
    let close = if open == '"' { '"' } else { '”' };
    let end = inside.find(|c| {
        let ends = c == close && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    });
    let end = end.ok_or("this quote is never closed; add `\"`, and write a backslash as `\\\\`")?;
    if inside[..end].contains(char::REPLACEMENT_CHARACTER) {
        return Err(NOT_UTF8.into());
    }
    *rest = &inside[end + close.len_utf8()..];
    Ok(Kind::Quoted(inside[..end].into()))
}

fn name(rest: &mut &str) -> Kind {
    let is_plain = |c: char| {
        (c.is_alphanumeric() || c == '_' || c == '\'')
            && !SUPERSCRIPTS.contains(c)
            && !SUBSCRIPTS.contains(c)
    };
    let mut name = take_while(rest, is_plain).to_string();
    let subscript = take_while(rest, |c| SUBSCRIPTS.contains(c)).chars();
    let plain = subscript.filter_map(|c| {
        "0123456789ij".chars().nth(SUBSCRIPTS.chars().position(|known| known == c)?)
    });
    if let subscript @ [_, ..] = &Vec::from_iter(plain)[..] {
        name.extend(['_'].iter().chain(subscript));
    } else if let Some((inside, after)) = rest
        .strip_prefix('{')
        .filter(|_| name.ends_with('_'))
        .and_then(|inside| inside.split_once('}'))
    {
        name.extend(inside.split_whitespace());
        *rest = after;
    }
    Kind::Name(name)
}

fn take_while<'a>(rest: &mut &'a str, fits: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !fits(c)).unwrap_or(rest.len()));
    taken
}

pub fn unescape(quoted: &str) -> String {
    Vec::from_iter(quoted.split("\\\\").map(|part| part.replace("\\\"", "\""))).join("\\")
}

/// The tokens of a line that are still to be parsed.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub line: &'a Line,
    pub tokens: &'a [Token],
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<&'a Kind> {
        self.tokens.first().map(|token| &token.kind)
    }

    pub fn advance(&mut self) -> Option<&'a Kind> {
        self.tokens.split_off_first().map(|token| &token.kind)
    }

    pub fn peek_name(&self) -> Option<&'a str> {
        self.tokens.first()?.name()
    }

    pub fn is_at(&self, wanted: &str) -> bool {
        self.tokens.first().is_some_and(|token| token.is(wanted))
    }

    /// Takes a sign or a word, if it comes next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        self.is_at(wanted) && self.advance().is_some()
    }

    pub fn eat_one_of<T: Copy>(&mut self, table: &[(T, &str)]) -> Option<T> {
        table.iter().find(|(_, word)| self.eat(word)).map(|(meaning, _)| *meaning)
    }

    pub fn eat_quoted(&mut self) -> Option<&'a str> {
        let Kind::Quoted(text) = self.peek()? else { return None };
        self.advance().and(Some(text))
    }

    /// A number or a quoted word that stands for itself.
    pub fn eat_literal(&mut self) -> Option<String> {
        let mut after = *self;
        let sign = if after.eat("-") { -1 } else { 1 };
        let literal = match after.advance()? {
            &Kind::Number(digits, decimals) => number::show(sign * digits, decimals),
            Kind::Quoted(word) if sign > 0 && !word.trim().is_empty() => unescape(word.trim()),
            _ => return None,
        };
        *self = after;
        Some(literal)
    }

    /// Takes the tokens before `closing`, and that too.
    pub fn up_to(&mut self, closing: &str) -> Result<&'a [Token], Mistake> {
        let length = self.tokens.iter().take_while(|token| !token.is(closing)).count();
        let inside = self.tokens.split_off(..length).unwrap_or_default();
        self.expect(closing).map(|()| inside)
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), Mistake> {
        self.place().ensure(self.eat(wanted), format!("`{wanted}` is missing here; add it"))
    }

    pub fn expect_end(&self, otherwise: &str) -> Result<(), Mistake> {
        self.place().ensure(self.tokens.is_empty(), otherwise)
    }

    pub fn place(&self) -> Place {
        let end = || 1 + self.line.text.chars().count();
        Place::new(self.line.number, self.tokens.first().map_or_else(end, |token| token.column))
    }

    /// The rest of the line, as it is written.
    pub fn text(&self) -> String {
        self.line.text.chars().skip(self.place().column - 1).collect()
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        self.place().mistake(message)
    }
}

impl Token {
    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn compares(&self) -> bool {
        print::SIGNS.iter().any(|(_, sign)| self.is(sign))
    }

    /// 1 if it opens parentheses, and -1 if it closes them.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is("(")) - i32::from(self.is(")"))
    }

    pub fn is(&self, wanted: &str) -> bool {
        match &self.kind {
            Kind::Sign(sign) => *sign == wanted,
            Kind::Name(name) => name == wanted,
            _ => false,
        }
    }
}
