//! Case files as people save them, and their tidy form: UTF-8, LF and a final newline.

use crate::files;
use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Drops a byte-order mark and decodes UTF-16. Other bytes pass as they are.
pub fn decode(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub fn open(path: &Path) -> Result<impl Read + use<>> {
    Ok(decode(files::open(path)?))
}

/// For sources and settings. Bytes in a legacy code page become U+FFFD.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn tidy(source: impl Read, sink: &mut impl Write) -> io::Result<()> {
    let mut source = BufReader::with_capacity(64 << 10, decode(source));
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

/// Copies a file, in its tidy form unless it must be taken literally.
pub fn copy(path: &Path, literal: bool, sink: &mut impl Write) -> Result<()> {
    let mut source = files::open(path)?;
    let copied = if literal { io::copy(&mut source, sink).map(drop) } else { tidy(source, sink) };
    copied.with_context(|| format!("cannot copy {}", path.display()))
}

/// Opens `path` if it is tidy or must be taken literally; else a tidy copy, made at `spare`.
pub fn open_tidy(path: &Path, literal: bool, spare: impl FnOnce() -> PathBuf) -> Result<File> {
    let mut file = files::open(path)?;
    let unreadable = || format!("cannot read {}", path.display());
    if literal || is_tidy(&mut file).with_context(unreadable)? {
        return Ok(file);
    }
    let spare = spare();
    tidy(file, &mut files::recreate(&spare)?).with_context(unreadable)?;
    files::open(&spare)
}

/// May say no to a tidy file that starts like a byte-order mark. That only costs a copy.
fn is_tidy(file: &mut File) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(64 << 10, &*file);
    let mut plain = reader.fill_buf()?.first().is_none_or(|&byte| byte < 0xef);
    let mut ends_line = true;
    while plain && let chunk @ [.., last] = reader.fill_buf()? {
        plain = bytecount::count(chunk, b'\r') == 0;
        ends_line = *last == b'\n';
        let length = chunk.len();
        reader.consume(length);
    }
    file.rewind()?;
    Ok(plain && ends_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16: Vec<u8> =
            "\u{feff}가 1\r\n2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let split_return = format!("{}\r\n", "x".repeat((64 << 10) - 1));
        let cases = [
            ("\u{feff}가 1\r\n2\r\n".as_bytes(), "가 1\n2\n"),
            (&utf16, "가 1\n2\n"),
            (b"a\rb\r\r\nc\r", "a\rb\nc\n"),
            (b"", ""),
            (split_return.as_bytes(), &split_return.replace('\r', "")),
        ];
        for (saved, expected) in cases {
            let mut tidied = Vec::new();
            tidy(saved, &mut tidied).unwrap();
            assert_eq!(tidied, expected.as_bytes());
        }
    }
}
