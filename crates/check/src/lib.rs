//! Deciding whether an output matches the expected one, in one pass and constant memory.
//!
//! These loops see every byte of a case, so this crate is optimised where the judge is not.
//!
//! ```
//! use judge_check::Check;
//!
//! let mismatch = Check::Lines.compare(&mut &b"1 2\n3\n"[..], &mut &b"1 2 \r\n4"[..])?;
//! assert_eq!(mismatch.map(|found| found.place.line), Some(2));
//! # Ok::<(), std::io::Error>(())
//! ```

mod lines;
mod stream;
#[cfg(test)]
mod tests;
mod tidy;
mod tokens;

use std::io::{self, Read};

use stream::Stream;
pub use stream::{Excerpt, Place};
pub use tidy::tidy_lines;
pub use tokens::TokenRules;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// Ignores whitespace at the end of a line, and blank lines at the end.
    Lines,
    Exact,
    /// Ignores only how lines end: with CRLF or LF, or the last one with neither.
    Strict,
    Tokens(TokenRules),
}

/// Both outputs, around the first place where they part.
pub struct Mismatch {
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// In the actual output; or, where lines are missing from it, where they belong.
    pub place: Place,
}

impl Check {
    /// Whether case files must be used byte for byte.
    pub fn is_literal(&self) -> bool {
        matches!(self, Check::Exact | Check::Tokens(TokenRules { keep_spaces: true, .. }))
    }

    /// Whether blanks at the end of a line count.
    pub fn sees_blanks(&self) -> bool {
        self.is_literal() || *self == Check::Strict
    }

    pub fn compare(
        &self,
        expected: &mut dyn Read,
        actual: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let (mut expected, mut actual) = (Stream::new(expected), Stream::new(actual));
        let matches = match self {
            Check::Lines => lines::matches(&mut expected, &mut actual)?,
            Check::Exact => lines::matches_exactly(&mut expected, &mut actual)?,
            Check::Strict => lines::matches_strictly(&mut expected, &mut actual)?,
            Check::Tokens(rules) => rules.matches(&mut expected, &mut actual)?,
        };
        if matches {
            return Ok(None);
        }
        let (expected, actual) = (expected.into_excerpt()?, actual.into_excerpt()?);
        let ended_early = *self == Check::Lines && expected.place.line > actual.place.line;
        let place = if ended_early { expected.place } else { actual.place };
        Ok(Some(Mismatch { expected, actual, place }))
    }
}

/// C's `isspace`, which unlike Rust's includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    // Comparing slices is a `memcmp`. Halving finds the difference with few of them.
    let (mut same, mut step) = (0, length);
    while step > 16 {
        if a[same..same + step] == b[same..same + step] {
            same += step;
            step = step.min(length - same);
        } else {
            step = (step / 2).min(64.max(same));
        }
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}
