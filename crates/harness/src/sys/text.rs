//! Case files as people save them, and their tidy form: UTF-8, LF and a final newline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::model::check::tidy_lines;
use crate::model::preview::Excerpt;
use crate::model::preview::{self, Preview};
use crate::model::styled;
use crate::sys::files;

const BLOCK: usize = 64 << 10;

/// Drops a byte-order mark and decodes UTF-16. Other bytes pass as they are.
pub fn decode(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub fn open(path: &Path) -> Result<impl Read + use<>> {
    Ok(decode(files::open(path)?))
}

/// The whole of what [`open`] gives.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    start(path, u64::MAX)
}

fn start(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(most).read_to_end(&mut bytes);
    read.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
}

pub fn excerpt(path: &Path) -> Result<Excerpt> {
    let mut start = Vec::new();
    open(path)?.take(Excerpt::MOST_BYTES as u64 + 1).read_to_end(&mut start)?;
    Ok(Excerpt::of(&start))
}

pub fn preview(path: &Path, most_lines: usize) -> Result<Preview> {
    Ok(preview::of_case(&start(path, preview::MOST_BYTES)?, most_lines))
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_toml(&read_settings(path)?).with_context(|| files::shown(path))
}

/// For sources and settings. Bytes in a legacy code page become U+FFFD.
pub fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(path)?).into_owned())
}

/// The error names the line and the column, and quotes only what is near them.
pub fn parse_toml<T: DeserializeOwned>(source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| {
        let message = bounded(error.message());
        let Some((before, after)) =
            error.span().and_then(|span| source.split_at_checked(span.start))
        else {
            return anyhow!(message);
        };
        let (start, end) = (
            before.rsplit('\n').next().unwrap_or_default(),
            after.lines().next().unwrap_or_default(),
        );
        let (line, column) = (before.matches('\n').count() + 1, start.chars().count() + 1);
        let excerpt: String =
            start.chars().skip(column.saturating_sub(40)).chain(end.chars().take(60)).collect();
        anyhow!("line {line}, column {column}: {message}\n  {excerpt}")
    })
}

/// Both ends of a text that may quote any amount of a file.
pub fn bounded(text: &str) -> String {
    const KEPT: usize = 240;
    match (text.char_indices().nth(KEPT / 2), text.char_indices().nth_back(KEPT)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &text[..head], &text[tail..])
        }
        _ => text.into(),
    }
}

/// A line to add to a complaint about this input, or nothing.
pub fn lookalike_as_cause(input: &Path) -> Result<String> {
    Ok(lookalike(input)?
        .map(|found| format!("\nthe input has {found}; retype it"))
        .unwrap_or_default())
}

/// The first character that a web page may have put in place of a plain one, and where it is.
pub fn lookalike(path: &Path) -> Result<Option<String>> {
    /// Larger files were not pasted.
    const SEARCHED: u64 = 1 << 20;
    let bytes = start(path, SEARCHED)?;
    if bytes.is_ascii() {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.lines().zip(1..).find_map(|(line, number)| {
        line.chars().zip(1..).find_map(|(character, column)| {
            let kind = styled::lookalike(character)?;
            Some(format!("{kind} (U+{:04X}) at line {number}, column {column}", character as u32))
        })
    }))
}

pub fn tidy(source: impl Read, sink: &mut impl Write) -> io::Result<()> {
    // Without a BOM there is nothing to decode, and whole blocks are copied much faster.
    let mut source = BufReader::with_capacity(BLOCK, source);
    match source.fill_buf()?.first() {
        Some(0xef..) => tidy_lines(&mut BufReader::with_capacity(BLOCK, decode(source)), sink),
        _ => tidy_lines(&mut source, sink),
    }
}

/// Whether [`tidy`] would surely leave the file as it is.
pub fn is_tidy(path: &Path) -> Result<bool> {
    let mut source = BufReader::with_capacity(BLOCK, files::open(path)?);
    let mut is_tidy = !matches!(source.fill_buf()?.first(), Some(0xef..));
    let mut line_open = false;
    while is_tidy && let chunk @ [.., last] = source.fill_buf()? {
        (is_tidy, line_open) = (bytecount::count(chunk, b'\r') == 0, *last != b'\n');
        let length = chunk.len();
        source.consume(length);
    }
    Ok(is_tidy && !line_open)
}

/// Copies a file, in its tidy form unless it must be taken literally.
pub fn copy(path: &Path, literal: bool, sink: &mut impl Write) -> Result<()> {
    let mut source = BufReader::with_capacity(BLOCK, files::open(path)?);
    let cannot_copy = || format!("cannot copy {}", path.display());
    if literal {
        return io::copy(&mut source, sink).map(drop).with_context(cannot_copy);
    }
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = source.fill_buf().with_context(cannot_copy)? {
        ensure!(
            !path.is_file() || is_utf16(&files::read(path)?),
            "{} starts as UTF-16 does, and is not; save it as UTF-8, or keep its bytes with `--check exact`",
            files::shown(path)
        );
    }
    tidy(source, sink).with_context(cannot_copy)
}

/// The decoder would put U+FFFD in place of what is not. The bytes start with a byte-order mark.
fn is_utf16(bytes: &[u8]) -> bool {
    let unit = if bytes.starts_with(&[0xff]) { u16::from_le_bytes } else { u16::from_be_bytes };
    let (pairs, rest) = bytes.as_chunks();
    rest.is_empty()
        && char::decode_utf16(pairs.iter().copied().map(unit)).all(|letter| letter.is_ok())
}

/// A problem.toml or the like, which is never large unless it is some other file.
pub fn read_settings(path: &Path) -> Result<String> {
    ensure_small(path).and_then(|()| read(path))
}

/// For settings that hold cases, where a replaced byte would change an input or an answer.
pub fn read_exactly(path: &Path) -> Result<String> {
    ensure_small(path)?;
    String::from_utf8(bytes(path)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + bytecount::count(valid, b'\n');
        anyhow!("{}: line {line} is not UTF-8; save the file as UTF-8", files::shown(path))
    })
}

fn ensure_small(path: &Path) -> Result<()> {
    const MOST_BYTES: u64 = 16 << 20;
    ensure!(
        path.metadata().map_or(true, |file| file.is_file() && file.len() <= MOST_BYTES),
        "{} is no text file of at most 16 MiB, so it cannot hold settings; replace or remove it",
        files::shown(path)
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_only_starts_like_utf16_is_refused_and_not_mended() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let copied = |saved: &[u8], literal| {
            let mut copied = Vec::new();
            std::fs::write(&file, saved).unwrap();
            copy(file.path(), literal, &mut copied).ok().map(|()| copied)
        };
        for broken in [&b"\xff\xfe\x00\xd8"[..], b"\xfe\xff\xdc\x00", b"\xff\xfea"] {
            assert_eq!(copied(broken, false), None);
            assert_eq!(copied(broken, true).unwrap(), broken);
        }
        assert_eq!(copied(b"\xfe\xff\xd8\x3d\xde\x00", false).unwrap(), "😀\n".as_bytes());
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16: Vec<u8> =
            "\u{feff}가 1\r\n2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let split_return = format!("{}\r\n", "x".repeat(BLOCK - 1));
        let cases = [
            ("\u{feff}가 1\r\n2\r\n".as_bytes(), "가 1\n2\n"),
            (&utf16, "가 1\n2\n"),
            (b"a\rb\r\r\nc\r", "a\rb\nc\n"),
            (b"", ""),
            (b"a\n", "a\n"),
            (b"a", "a\n"),
            (split_return.as_bytes(), &split_return.replace('\r', "")),
        ];
        for (saved, expected) in cases {
            let mut tidied = Vec::new();
            tidy(saved, &mut tidied).unwrap();
            assert_eq!(tidied, expected.as_bytes());
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, saved).unwrap();
            assert_eq!(is_tidy(file.path()).unwrap(), saved == tidied);
        }
    }
}
