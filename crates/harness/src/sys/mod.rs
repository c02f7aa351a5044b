//! The machine: processes, files and signals. All unsafe and OS-specific code is here.

pub mod aliases;
pub mod cancel;
pub mod config;
mod digest;
pub mod disk;
pub mod drafts;
pub mod file_names;
pub mod file_set;
pub mod files;
pub mod folders;
pub mod guess_mark;
mod machine;
pub mod manifest;
pub mod ownership;
mod paths;
mod pool;
pub mod process;
pub mod shell;
pub mod text;
pub mod web;
mod worker;

pub use machine::{Machine, once};
pub use worker::Worker;
