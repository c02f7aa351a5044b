//! The harness as users run it, in throwaway folders and workspaces.

mod add;
mod bundle;
mod cache;
mod checkers;
mod compare;
mod harden;
mod import;
mod interactive;
mod isolation;
mod judge;
mod kills;
mod languages;
mod limits;
mod listen;
mod mistakes;
mod package_spec;
mod packages;
mod reports;
mod sandbox;
mod shapes;
mod shrink;
mod stress;
mod watch;
mod workspace;
