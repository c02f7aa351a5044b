//! Giving every line of a text the same end.

use std::io::{self, BufRead, Write};

/// Copies a text with LF for each CRLF, and with a final line break.
pub fn tidy_lines(source: &mut dyn BufRead, sink: &mut dyn Write) -> io::Result<()> {
    let (mut tidied, mut returns, mut line_open) = (Vec::new(), 0, false);
    while let chunk @ [.., last] = source.fill_buf()? {
        line_open = *last != b'\n';
        if returns == 0 && bytecount::count(chunk, b'\r') == 0 {
            sink.write_all(chunk)?;
        } else {
            // A carriage return is held back until it is known not to end a line.
            for (index, piece) in chunk.split(|&byte| byte == b'\r').enumerate() {
                returns += usize::from(index > 0);
                if let Some(&next) = piece.first() {
                    if next != b'\n' {
                        tidied.resize(tidied.len() + returns, b'\r');
                    }
                    tidied.extend_from_slice(piece);
                    returns = 0;
                }
            }
            sink.write_all(&tidied)?;
            tidied.clear();
        }
        let length = chunk.len();
        source.consume(length);
    }
    sink.write_all(if line_open { b"\n" } else { b"" })
}
