//! Comments in a legacy code page, which some compilers refuse although they mean nothing.

use std::path::Path;

use anyhow::{Context, Result};

use crate::model::tokens::{self, Syntax};
use crate::sys::{files, text};

/// A source as UTF-8, with `?` for each byte of its comments that is not ASCII. `None` if bytes that
/// are not UTF-8 stand in its code, where no other bytes would mean the same.
pub fn blank(mut source: Vec<u8>, syntax: Syntax) -> Option<String> {
    if str::from_utf8(&source).is_err() {
        let same_length = source
            .utf8_chunks()
            .map(|chunk| chunk.valid().to_string() + &"?".repeat(chunk.invalid().len()));
        let text = String::from_iter(same_length);
        let code = tokens::lex(&text, syntax).into_iter().map(|token| token.range());
        let mut done = 0;
        for token in code.chain(std::iter::once(text.len()..text.len())) {
            let comments = source[done..token.start].iter_mut();
            comments.filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
            done = token.end;
        }
    }
    String::from_utf8(source).ok()
}

/// The text of a source that is to be rewritten.
pub fn read(path: &Path) -> Result<String> {
    blank(text::bytes(path)?, Syntax::of(files::extension(path))).with_context(|| {
        format!("{} has a string or a name that is not UTF-8; save it as UTF-8", files::shown(path))
    })
}
