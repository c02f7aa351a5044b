//! Adding to the flags that Cargo gives rustc, without losing the user's own.
//!
//! Cargo takes them from the first of these that has any: `CARGO_ENCODED_RUSTFLAGS`, `RUSTFLAGS`,
//! the `target` tables that match, and `build`. So ours go into each that the user has, and the last.

use std::env;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::sys::process::Command;
use crate::sys::text;

/// `cargo` runs in `root`, and has no subcommand yet.
pub fn add(mut cargo: Command, root: &Path, flags: &[&str]) -> Command {
    let set = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let mut variables = Vec::from_iter(set.filter(|name| {
        name == "RUSTFLAGS" || name.starts_with("CARGO_") && name.ends_with("_RUSTFLAGS")
    }));
    variables.push("CARGO_BUILD_RUSTFLAGS".into());
    for target in targets_with_flags(root) {
        // A key of our own, since a list cannot be merged with the user's string.
        if let Some(condition) = target.strip_prefix("cfg") {
            let key = Value::from(format!("cfg(all{condition})"));
            cargo = cargo.args(["--config".into(), format!("target.{key}.rustflags={flags:?}")]);
        } else {
            let triple = target.to_uppercase().replace(['-', '.'], "_");
            variables.push(format!("CARGO_TARGET_{triple}_RUSTFLAGS"));
        }
    }
    // Cargo adds a variable's flags to those of the key that it is named after.
    variables.iter().fold(cargo, |cargo, name| {
        let own = env::var(name).ok().filter(|own| !own.is_empty());
        let all = Vec::from_iter(own.as_deref().into_iter().chain(flags.iter().copied()));
        cargo.env(name, all.join(if name.contains("ENCODED") { "\x1f" } else { " " }))
    })
}

/// A file that cannot be read is Cargo's to complain of.
fn targets_with_flags(root: &Path) -> Vec<String> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = root.ancestors().map(|dir| dir.join(".cargo")).chain(home);
    let mut configs = Vec::from_iter(
        folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name))),
    );
    configs.retain(|file| file.is_file());
    let targets_in = |file: &PathBuf| match text::read_toml::<Table>(file).ok()?.remove("target") {
        Some(Value::Table(targets)) => Some(targets),
        _ => None,
    };
    let targets = configs.iter().filter_map(targets_in).flatten();
    targets.filter(|(_, keys)| keys.get("rustflags").is_some()).map(|(name, _)| name).collect()
}
