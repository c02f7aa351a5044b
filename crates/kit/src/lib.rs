//! What solvers, validators and generators share. It uses only `std`, so it fits in a bundle.

mod error;
mod generator;
mod grid;
mod program;
mod random;
mod scanner;

pub use error::{Error, Result};
pub use generator::generate;
pub use grid::Grid;
pub use program::{run, validate, Output};
pub use random::Rng;
pub use scanner::Scanner;
