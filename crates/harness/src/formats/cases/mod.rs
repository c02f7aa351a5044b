//! Test cases on disk: finding them, reading them and adding to them.

pub mod archive;
mod discover;
mod journal;
mod layout;
mod store;

pub use discover::{Found, discover};
pub use journal::mend;
pub use layout::describe_layouts;
pub use store::{Refusal, Store, check_name};

use std::path::PathBuf;

/// Lies in a folder while an import that also brings the problem's rules is under way.
pub const IMPORTING: &str = ".importing";

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The input's path below the problem's folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// For a Kattis checker, or the `icpc` check.
    pub flags: Vec<String>,
}
