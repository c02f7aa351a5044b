//! Building programs, in any language, into something that can be run.

mod attempt;
mod builder;
mod built;
pub mod bundle;
mod c_lines;
mod cache;
mod cargo;
mod compilation;
mod compile;
mod compiler;
mod crates;
mod dependencies;
mod entrants;
mod header;
mod java;
mod languages;
mod leftovers;
mod legacy_comments;
mod mode;
mod origins;
mod placeholders;
mod projects;
mod pruning;
mod rust_paths;
mod rust_syntax;
mod scripts;
mod solutions;
mod staging;
mod stamp;
mod stand_in;
mod toolchain;
mod variants;

pub use builder::Builder;
pub use built::{Built, Executable};
pub use languages::Languages;
pub use variants::{Variant, Variants};
