//! `<bits/stdc++.h>`, for a compiler that has none.

use std::path::Path;

use anyhow::Result;

use super::languages::Language;
use crate::sys::files;

pub const HEADER: &str = "bits/stdc++.h";
const STAND_IN: &str = include_str!("../../templates/stdc++.h");

/// Puts our own where the language's command looks last.
pub fn supply(language: &Language, out: &Path) -> Result<()> {
    if language.compile.as_ref().is_some_and(|command| command.contains("{out}/stand-ins")) {
        files::create(&out.join("stand-ins").join(HEADER), STAND_IN.as_bytes())?;
    }
    Ok(())
}
