//! Running Cargo.

mod build;
mod freshness;
pub mod queries;
mod rustflags;

pub use build::build;
