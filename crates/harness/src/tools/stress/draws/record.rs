//! The file in which `kit`'s random source records its draws, and from which it replays them.

use anyhow::{Context, Result, ensure};

const HEADER: &str = "kit-draws 1";

/// The value `low + offset`, chosen from `low..=low + span`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub offset: u64,
    pub span: u64,
    pub low: i128,
}

impl Draw {
    pub fn range(&self) -> (i128, u64) {
        (self.low, self.span)
    }
}

pub fn parse(text: &str) -> Result<Vec<Draw>> {
    let mut lines = text.lines();
    ensure!(
        lines.next() == Some(HEADER),
        "the generator's record of draws does not start with `{HEADER}`"
    );
    let draw = |line: &str| {
        let mut fields = line.split(' ');
        Some(Draw {
            offset: fields.next()?.parse().ok()?,
            span: fields.next()?.parse().ok()?,
            low: fields.next()?.parse().ok()?,
        })
    };
    lines
        .zip(2..)
        .map(|(line, number)| {
            draw(line).with_context(|| {
                format!("line {number} of the generator's record is not `OFFSET SPAN LOW`")
            })
        })
        .collect()
}

pub fn write(offsets: &[u64]) -> String {
    use std::fmt::Write;
    offsets.iter().fold(format!("{HEADER}\n"), |mut text, offset| {
        let _ = writeln!(text, "{offset}");
        text
    })
}
