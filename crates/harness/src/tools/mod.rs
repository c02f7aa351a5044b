//! The work behind the commands.

pub mod case_batch;
pub mod stress;
pub mod timing;
