//! Test cases on disk: finding them, reading them and adding to them.

pub mod archive;
mod discover;
mod found;
mod journal;
mod layout;
mod misnamed;
pub mod package_names;
mod pairing;
mod store;

pub use discover::{discover, discover_where, is_scratch, right_in};
pub use found::Found;
pub use journal::mend;
pub use layout::{describe_layouts, is_case_extension};
pub use store::{Refusal, Store, check_name};

/// Lies in a folder while an import that also brings the problem's rules is under way.
pub const IMPORTING: &str = ".importing-7c1e52b9d04af863";
