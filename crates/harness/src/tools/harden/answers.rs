//! What is special about an answer. Random inputs seldom reach `-1`, or seldom anything else.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::sys::text;

/// Only the start of an answer is looked at.
const BYTES: u64 = 4096;

#[derive(Default)]
pub struct Answer {
    /// Of its lines.
    pub kinds: BTreeSet<Kind>,
    pub is_one_line: bool,
    pub start: String,
    /// How many different runs of bytes it has. A full grid has few, and so has `0`.
    pub richness: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `-1`, `0` or words.
    Fixed(String),
    Negative,
    /// An integer that so many bits do not hold.
    Past(u32),
    /// Digits that are no number, as in a grid.
    Digits,
    Ordinary,
}

impl Answer {
    pub fn of(path: &Path) -> Result<Answer> {
        let mut bytes = Vec::new();
        text::open(path)?.take(BYTES).read_to_end(&mut bytes)?;
        let start = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
        let kinds = start.lines().map(Kind::of).collect();
        let richness = HashSet::<&[u8]>::from_iter(bytes.windows(3)).len();
        Ok(Answer { kinds, is_one_line: start.lines().count() == 1, start, richness })
    }
}

impl Kind {
    fn of(line: &str) -> Kind {
        // As in `Case #3: NO`.
        let line = line.rsplit_once(": ").map_or(line, |(_, rest)| rest).trim();
        match line.parse::<i128>() {
            Ok(value) if value.to_string() != line => Kind::Digits,
            Ok(-1 | 0) => Kind::Fixed(line.into()),
            Ok(value) if i64::try_from(value).is_err() => Kind::Past(64),
            Ok(value) if i32::try_from(value).is_err() => Kind::Past(32),
            Ok(..0) => Kind::Negative,
            Err(_)
                if line.len() < 30
                    && line.starts_with(char::is_alphabetic)
                    && !line.contains(char::is_numeric) =>
            {
                Kind::Fixed(line.into())
            }
            _ => Kind::Ordinary,
        }
    }

    pub fn is_words(&self) -> bool {
        matches!(self, Kind::Fixed(line) if line.starts_with(char::is_alphabetic))
    }

    /// A part of a case's name, and its purpose.
    pub fn describe(&self) -> (String, String) {
        match self {
            Kind::Fixed(line) => {
                let words = line.to_lowercase().replace("-1", "minus 1");
                let words = words
                    .split(|letter: char| !letter.is_alphanumeric())
                    .filter(|word| !word.is_empty());
                (Vec::from_iter(words).join("-"), format!("the answer `{line}`"))
            }
            Kind::Negative => ("negative".into(), "a negative answer".into()),
            Kind::Past(bits) => {
                (format!("over-{bits}-bits"), format!("an answer past {bits} bits"))
            }
            Kind::Digits | Kind::Ordinary => ("ordinary".into(), "an ordinary answer".into()),
        }
    }
}
