//! The work behind the commands.

pub mod intake;
pub mod stress;
pub mod timing;
