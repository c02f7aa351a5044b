//! Text that people type and read.

pub mod names;
pub mod preview;
pub mod styled;
pub mod units;
