//! Comments in a legacy code page, which some compilers refuse although they mean nothing.
//!
//! No code page is guessed or decoded, and no byte of the code is changed.

use std::path::Path;

use anyhow::{Context, Result};

use crate::model::tokens::{self, Syntax};
use crate::sys::{files, text};

/// With `?` for each byte that is not UTF-8, so that a token lies where it does in the source.
pub fn mask(source: &[u8]) -> String {
    let masked =
        |chunk: std::str::Utf8Chunk| chunk.valid().to_string() + &"?".repeat(chunk.invalid().len());
    source.utf8_chunks().map(masked).collect()
}

/// The source with its comments masked, if that makes it UTF-8, and otherwise as it is.
pub fn blank(source: Vec<u8>, syntax: Syntax) -> Vec<u8> {
    let masked = mask(&source);
    let is_intact = |token: &tokens::Token| *token.text.as_bytes() == source[token.range()];
    if tokens::lex(&masked, syntax).iter().all(is_intact) { masked.into() } else { source }
}

/// The text of a source that is to be rewritten.
pub fn read(path: &Path) -> Result<String> {
    let source = blank(text::bytes(path)?, Syntax::of(files::extension(path)));
    String::from_utf8(source).ok().with_context(|| {
        format!("{} has a string or a name that is not UTF-8; save it as UTF-8", files::shown(path))
    })
}
