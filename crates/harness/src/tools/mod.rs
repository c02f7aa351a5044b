//! The work behind the commands.

pub mod add;
pub mod author;
pub mod bundle;
mod case_batch;
pub mod compare;
pub mod diagnose;
mod engine;
pub mod export;
#[cfg(test)]
mod fake;
pub mod harden;
pub mod import;
pub mod inputs;
pub mod list;
pub mod listen;
pub mod run;
pub mod shape;
pub mod stress;
pub mod validate;
pub mod warming;
