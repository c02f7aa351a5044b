//! The harness as users run it, in throwaway folders and workspaces.

mod add;
mod bundle;
mod checkers;
mod compare;
mod import;
mod interactive;
mod judge;
mod languages;
mod limits;
mod listen;
mod packages;
mod reports;
mod sandbox;
mod stress;
mod watch;
mod workspace;
