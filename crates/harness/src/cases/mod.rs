//! Test cases on disk: finding them, reading them and adding to them.

pub mod archive;
mod discover;
mod intake;
mod layout;
mod store;
pub mod text;

pub use discover::{Found, discover};
pub use intake::Intake;
pub use layout::describe_layouts;
pub use store::{Refusal, Store, check_name};

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The input's path below the problem's folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// For a Kattis checker, or the `icpc` check.
    pub flags: Vec<String>,
}
