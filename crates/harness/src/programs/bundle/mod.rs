//! Making the one file that an online judge takes, of a solution and the user's own code that it uses.

mod flatten;
mod headers;
mod prune;
mod python;
pub(super) mod rust;
mod syntax;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Builder, java, projects};
use crate::model::tokens::Syntax;
use crate::sys::{files, text};

/// Ends every bundle that is not its source as it was, and tells a file that may be replaced from one that someone wrote.
pub const LAST_LINE: &str = "Made by `bundle`. Edit the sources, not this file.\n";

pub struct Bundle {
    pub file_name: String,
    pub text: Vec<u8>,
    /// The Cargo.toml that gives it the crates which a judge provides, if it uses any.
    pub manifest: Option<String>,
}

pub fn bundle(builder: &Builder, source: &Path) -> Result<Bundle> {
    let language = builder.languages()?.of(source);
    let folders = Vec::<PathBuf>::from_iter(
        language.iter().flat_map(|language| language.search_folders(files::parent(source))),
    );
    let (mut file_name, mut manifest, syntax) =
        (files::name(source), None, Syntax::of(files::extension(source)));
    let mut text = match (language.map(|language| &*language.name), syntax) {
        (_, Syntax::Rust) => {
            let text = rust::bundle(builder, source, &text::read(source)?)?;
            manifest = projects::manifest_for_a_bundle(builder, source, &text)?;
            text.into_bytes()
        }
        (Some("c" | "cpp"), _) => headers::bundle(source, &folders)?,
        (Some("java"), _) => {
            file_name = "Main.java".into();
            java::as_main(&text::read(source)?).into_bytes()
        }
        (Some("python" | "pypy"), _) => python::bundle(source, &folders)?,
        _ => text::bytes(source)?,
    };
    let comment = match syntax {
        _ if syntax != Syntax::Rust && text == text::bytes(source)? => None,
        Syntax::C | Syntax::JavaScript | Syntax::Rust => Some("//"),
        Syntax::Python | Syntax::Shell => Some("#"),
        Syntax::Unknown => None,
    };
    text.extend(comment.iter().flat_map(|comment| format!("\n{comment} {LAST_LINE}").into_bytes()));
    Ok(Bundle { file_name, text, manifest })
}
