//! Making the one file that an online judge takes, of a solution and the user's own code that it uses.

mod comments;
mod editions;
mod flatten;
mod headers;
mod include_path;
mod loose_ends;
mod paths;
mod prune;
mod python;
pub(super) mod python_imports;
pub(super) mod rust;

use std::path::Path;

use anyhow::Result;
use include_path::IncludePath;

use super::builder::Builder;
use super::{java, legacy_comments};
use crate::model::tokens::Syntax;
use crate::sys::{files, text};

/// Ends every bundle that is not its source as it was, and tells a file that may be replaced from one that someone wrote.
pub const LAST_LINE: &str = "Made by `bundle`. Edit the sources, not this file.\n";

pub struct Bundle {
    pub file_name: String,
    pub text: Vec<u8>,
    /// The Cargo.toml that gives it its edition and the crates which a judge provides, if Cargo builds it.
    pub manifest: Option<String>,
}

impl Bundle {
    /// For a place where it is a source in its own right.
    pub fn without_last_line(mut self) -> Vec<u8> {
        if self.text.ends_with(LAST_LINE.as_bytes()) {
            let start = self.text.trim_ascii_end().iter().rposition(|&byte| byte == b'\n');
            self.text.truncate(start.unwrap_or(0));
        }
        self.text
    }
}

pub fn bundle(builder: &Builder, source: &Path) -> Result<Bundle> {
    let language = builder.languages()?.of(source);
    let (mut file_name, mut manifest, syntax) =
        (files::name(source), None, Syntax::of(files::extension(source)));
    let folders =
        language.map_or(Vec::new(), |language| language.search_folders(files::parent(source)));
    let mut text = match language.map(|language| (&*language.name, language)) {
        _ if syntax == Syntax::Rust => {
            let parts = rust::Parts::of(builder, source, &legacy_comments::read(source)?)?;
            parts.check_editions(builder)?;
            manifest = parts.manifest(source);
            parts.join()?.into_bytes()
        }
        Some(("c" | "cpp", language)) => {
            headers::bundle(source, &IncludePath::of(builder, language, source)?)?
        }
        Some(("java", _)) => {
            file_name = "Main.java".into();
            java::as_main(&legacy_comments::read(source)?).into_bytes()
        }
        Some(("python" | "pypy", _)) => python::bundle(source, folders.clone())?,
        _ => text::bytes(source)?,
    };
    loose_ends::refuse(source, &text, &folders)?;
    let comment = match syntax {
        _ if syntax != Syntax::Rust && text == text::bytes(source)? => None,
        Syntax::C | Syntax::JavaScript | Syntax::Rust => Some("//"),
        Syntax::Python | Syntax::Shell => Some("#"),
        Syntax::Unknown => None,
    };
    text.extend(comment.iter().flat_map(|comment| format!("\n{comment} {LAST_LINE}").into_bytes()));
    Ok(Bundle { file_name, text, manifest })
}
