//! The machine: processes, files and signals. All unsafe and OS-specific code is here.

pub mod cancel;
pub mod files;
pub mod pool;
pub mod process;
pub mod text;
pub mod worker;
