//! Reading as a jury's validator does: every space and line end counts.

use super::{Fault, Reader};
use crate::{Place, Shape};

impl Shape {
    pub fn check_strictly(&self, text: &str) -> Result<(), Fault> {
        check_line_ends(text)?;
        let mut reader = Reader::without_nodes(self, text);
        reader.input()?;
        reader.tokens.settle_blanks();
        reader.tokens.slip.map_or(Ok(()), |(line, message)| Err(slip(line, message)))
    }

    /// The same tokens, spaced as a strict reading wants them.
    pub fn respaced(&self, text: &str) -> Result<String, Fault> {
        // The plain form pads a real with zeros, so only its spacing is taken.
        let (plain, mut tokens) = (self.read(text)?.text, text.split_ascii_whitespace());
        let pieces = plain.split_inclusive(|letter: char| letter.is_ascii_whitespace());
        let respaced = pieces.flat_map(|piece| match piece.trim_ascii_end().len() {
            0 => ["", piece],
            length => [tokens.next().unwrap_or_default(), &piece[length..]],
        });
        Ok(respaced.collect())
    }
}

/// The part of a strict reading that needs no shape.
pub fn check_line_ends(text: &str) -> Result<(), Fault> {
    if text.starts_with('\u{feff}') {
        return Err(slip(1, "it starts with a byte-order mark"));
    }
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let message = match line.strip_suffix('\n') {
            _ if line.contains('\r') => "it has a CR, where a line ends with LF alone",
            None => "the final newline is missing",
            Some(line) if line.trim_ascii_end() != line => "it ends with a space or a tab",
            Some(line) if line.trim_ascii_start() != line => "it starts with a space or a tab",
            Some(_) => continue,
        };
        return Err(slip(number, message));
    }
    Ok(())
}

fn slip(line: usize, message: &str) -> Fault {
    Fault { line, message: message.into(), place: Place::default() }
}
