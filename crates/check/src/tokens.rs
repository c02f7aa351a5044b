//! The `tokens` check, and the default comparison of ICPC packages, which is a variant of it.

use std::io;

use anyhow::{Result, bail};

use super::stream::Stream;
use super::{common_prefix, is_space};

/// A token of this length or more is compared piece by piece, and only as text.
const PIECE: usize = 4096;
const TENS: [f64; 15] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRules {
    pub ignore_case: bool,
    pub keep_spaces: bool,
    /// Whether each token has to be on its own line of the answer.
    pub keep_lines: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// Whether the tolerance also holds between two integers.
    pub inexact_integers: bool,
}

impl TokenRules {
    pub fn with_tolerance(tolerance: Option<f64>) -> TokenRules {
        TokenRules { absolute: tolerance, relative: tolerance, ..TokenRules::default() }
    }

    pub fn from_icpc_flags(flags: &[String]) -> Result<TokenRules> {
        let mut rules =
            TokenRules { ignore_case: true, inexact_integers: true, ..TokenRules::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut bound = || match flags.next().and_then(|word| number(word.as_bytes())) {
                Some(bound @ 0.0..) => Ok(Some(bound)),
                _ => bail!("the validator flag `{flag}` needs a number after it, such as 1e-6"),
            };
            match flag.as_str() {
                "case_sensitive" => rules.ignore_case = false,
                "space_change_sensitive" => rules.keep_spaces = true,
                "line_change_sensitive" => rules.keep_lines = true,
                "exact_integers" => rules.inexact_integers = false,
                "float_absolute_tolerance" => rules.absolute = bound()?,
                "float_relative_tolerance" => rules.relative = bound()?,
                "float_tolerance" => [rules.absolute, rules.relative] = [bound()?; 2],
                _ => bail!(
                    "the default comparison has no flag `{flag}`; it takes case_sensitive, \
                     space_change_sensitive, line_change_sensitive, exact_integers and \
                     float_[absolute_|relative_]tolerance"
                ),
            }
        }
        Ok(rules)
    }

    /// Where a token goes wrong, if it does. A number outside the tolerance is wrong as a whole.
    pub fn fault_in(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let fault = self.fault_in_text(expected, actual)?;
        match self.as_numbers(expected, actual) {
            Some((expected, actual)) => (!self.are_close(expected, actual)).then_some(0),
            None => Some(fault),
        }
    }

    fn are_close(&self, expected: f64, actual: f64) -> bool {
        let error = (expected - actual).abs();
        matches!(self.absolute, Some(bound) if error <= bound)
            || matches!(self.relative, Some(bound) if error <= bound * expected.abs())
    }

    /// How far two texts are plain reals within the tolerance. It only saves time: whatever it stops
    /// at is left to the rules in full.
    fn close_reals(&self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let (mut ours, mut theirs) = (expected, actual);
        while let Some((wanted, our_rest)) = plain_real(ours)
            && let Some((found, their_rest)) = plain_real(theirs)
            && self.are_close(wanted, found)
        {
            (ours, theirs) = (our_rest, their_rest);
        }
        (expected.len() - ours.len(), actual.len() - theirs.len())
    }

    /// Both values, if the tolerance applies to this pair.
    pub fn as_numbers(&self, expected: &[u8], actual: &[u8]) -> Option<(f64, f64)> {
        self.absolute.or(self.relative)?;
        let is_real = |token: &[u8]| token.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
        if !(self.inexact_integers || is_real(expected) || is_real(actual)) {
            return None;
        }
        number(expected).zip(number(actual))
    }

    fn fault_in_text(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let alike = |(a, b): &(&u8, &u8)| a == b || self.ignore_case && a.eq_ignore_ascii_case(b);
        let same = expected.iter().zip(actual).take_while(alike).count();
        (same < expected.len().max(actual.len())).then_some(same)
    }

    /// On a mismatch, both streams are left at it.
    pub(super) fn matches(&self, expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
        let mut inside_token = false;
        loop {
            let shared = shared_tokens(expected.ahead(PIECE)?, actual.ahead(PIECE)?);
            expected.advance(shared);
            actual.advance(shared);
            inside_token &= shared == 0;
            if !inside_token && !self.keep_spaces && !self.keep_lines {
                let (ours, theirs) = self.close_reals(expected.ahead(PIECE)?, actual.ahead(PIECE)?);
                expected.advance(ours);
                actual.advance(theirs);
            }
            if !inside_token && !self.skip_spaces(expected, actual)? {
                return Ok(false);
            }
            let (ours, theirs) = (piece(expected.ahead(PIECE)?), piece(actual.ahead(PIECE)?));
            let lengths = (ours.len(), theirs.len());
            if lengths == (0, 0) && !inside_token {
                return Ok(true);
            }
            let fault = match inside_token || lengths.0.max(lengths.1) == PIECE {
                true => self.fault_in_text(ours, theirs),
                false => self.fault_in(ours, theirs),
            };
            expected.advance(fault.unwrap_or(lengths.0));
            actual.advance(fault.unwrap_or(lengths.1));
            if fault.is_some() {
                return Ok(false);
            }
            inside_token = lengths.0 == PIECE;
        }
    }

    /// Returns false if the spacing matters and differs.
    fn skip_spaces(&self, expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
        if self.keep_lines && !self.keep_spaces {
            return skip_spaces_in_step(expected, actual);
        } else if !self.keep_spaces {
            expected.skip_while(is_space)?;
            actual.skip_while(is_space)?;
        }
        while expected.peek()?.is_some_and(is_space) || actual.peek()?.is_some_and(is_space) {
            if expected.peek()? != actual.peek()? {
                return Ok(false);
            }
            expected.advance(1);
            actual.advance(1);
        }
        Ok(true)
    }
}

/// Returns false if they differ in their line breaks, apart from one that ends the last line.
fn skip_spaces_in_step(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    loop {
        expected.skip_while(|byte| byte != b'\n' && is_space(byte))?;
        actual.skip_while(|byte| byte != b'\n' && is_space(byte))?;
        let is_open = (expected.is_within_a_line(), actual.is_within_a_line());
        let (ours, theirs, is_over) = match (expected.ahead(2)?, actual.ahead(2)?) {
            ([b'\n', ..], [b'\n', ..]) => (1, 1, false),
            ([b'\n'], []) if is_open.1 => (1, 0, true),
            ([], [b'\n']) if is_open.0 => (0, 1, true),
            ([b'\n', ..], _) | (_, [b'\n', ..]) => return Ok(false),
            ([], []) => return Ok(is_open.0 == is_open.1),
            _ => return Ok(true),
        };
        expected.advance(ours);
        actual.advance(theirs);
        if is_over {
            return Ok(true);
        }
    }
}

/// How much identical text can be passed without looking at tokens. It ends at the start of a
/// token, or else a whole piece before any difference, so no tail of a token passes for a number.
fn shared_tokens(expected: &[u8], actual: &[u8]) -> usize {
    let same = common_prefix(expected, actual);
    let start = same.saturating_sub(PIECE);
    expected[start..same]
        .iter()
        .rposition(|&byte| is_space(byte))
        .map_or(start, |space| start + space + 1)
}

fn piece(bytes: &[u8]) -> &[u8] {
    let bytes = &bytes[..bytes.len().min(PIECE)];
    &bytes[..bytes.iter().position(|&byte| is_space(byte)).unwrap_or(bytes.len())]
}

/// The next token's value and what follows it, if it is digits around a point and is seen to end.
/// With up to 15 digits, both parts of the quotient are exact, so it is what [`number`] gives.
fn plain_real(mut text: &[u8]) -> Option<(f64, &[u8])> {
    while let [b' ' | b'\n' | b'\r', rest @ ..] = text {
        text = rest;
    }
    let (sign, mut rest) = if let [b'-', rest @ ..] = text { (-1.0, rest) } else { (1.0, text) };
    let (mut digits, mut count, mut point) = (0i64, 0, None);
    loop {
        match *rest {
            [digit @ b'0'..=b'9', ..] => {
                (digits, count) =
                    (digits.wrapping_mul(10).wrapping_add((digit - b'0') as i64), count + 1)
            }
            [b'.', ..] if count > 0 && point.is_none() => point = Some(count),
            [b' ' | b'\n' | b'\r', ..] => break,
            _ => return None,
        }
        if let [_, later @ ..] = rest {
            rest = later;
        }
    }
    match point {
        Some(point) if count <= 15 => Some((sign * digits as f64 / TENS[count - point], rest)),
        Some(_) if count < 100 => Some((number(&text[..text.len() - rest.len()])?, rest)),
        _ => None,
    }
}

fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_of_a_real_is_the_standard_one() {
        let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let mut token = Vec::from_iter((0..rng.usize(..24)).map(|_| rng.u8(b'0'..=b'9')));
            for _ in 0..rng.usize(..3) {
                token.insert(rng.usize(..=token.len()), *rng.choice(b"...-e").unwrap());
            }
            if let Some((value, rest)) = plain_real(&[b" ", &token[..], b"\n"].concat()) {
                assert_eq!((Some(value), rest), (number(&token), &b"\n"[..]));
                read += 1;
            }
        }
        assert!(read > 5000, "{read}");
    }
}
