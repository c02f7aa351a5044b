//! `NAME.guessed`, which lies beside an input that was made from a guess and may be invalid.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{files, text};

const TEXT: &str = "This case's input was made from a guess, and may be invalid.
If the statement allows it, delete this file.
";

pub fn of(input: &Path) -> Option<PathBuf> {
    Some(path_for(input)).filter(|mark| mark.is_file())
}

/// A mark that the user has written in is theirs, and stays.
pub fn set(input: &Path, is_guessed: bool) -> Result<()> {
    let mark = path_for(input);
    if is_guessed {
        files::create(&mark, TEXT.as_bytes())?;
    } else if mark.is_file() && text::read(&mark)?.lines().eq(TEXT.lines()) {
        fs::remove_file(mark)?;
    }
    Ok(())
}

fn path_for(input: &Path) -> PathBuf {
    input.with_extension("guessed")
}
