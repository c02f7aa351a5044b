//! The few helpers that `judge-harness` and `judge-shape` both use.

mod sorting;
pub mod text;

pub use sorting::Sorting;
