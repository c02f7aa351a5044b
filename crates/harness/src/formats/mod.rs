//! Problems as they lie on disk.

pub mod cases;
pub mod companion;
pub mod icpc;
pub mod problem;
pub mod scaffold;
pub mod workspace;
