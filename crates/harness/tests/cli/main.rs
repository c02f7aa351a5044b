//! The harness as users run it, in throwaway folders and workspaces.

// Most of their solutions are shell scripts.
#![cfg(unix)]

mod add;
mod belonging;
mod below;
mod builds;
mod bundle;
mod bundle_meaning;
mod cache;
mod checkers;
mod compare;
mod dead_ends;
mod entrants;
mod export;
mod export_checks;
mod harden;
mod harden_packages;
mod homes;
mod import;
mod import_rules;
mod interactive;
mod isolation;
mod json;
mod judge;
mod kills;
mod languages;
mod left_out;
mod libraries;
mod limits;
mod listen;
mod mistakes;
mod other_tools;
mod package_spec;
mod packages;
mod polygon;
mod reading_code;
mod reports;
mod sandbox;
mod scores;
mod shapes;
mod shrink;
mod statements;
mod stress;
mod subtasks;
mod totals;
mod trust;
mod warm;
mod watch;
mod why;
mod workspace;
