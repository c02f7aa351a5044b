//! Plain data and the rules about it. Nothing here touches a file, a clock or a process.

pub mod check;
pub mod diff;
pub mod event;
pub mod statistics;
mod text;

pub use text::{names, preview, styled, units};
