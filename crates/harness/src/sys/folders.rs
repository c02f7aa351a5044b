//! Where this system keeps a program's caches and settings.

use std::env;
use std::path::PathBuf;

use super::disk;
use crate::model::Workspace;

/// For the judge's own files. In a workspace they lie with Cargo's, so `cargo clean` removes them.
pub fn state(workspace: Option<&Workspace>) -> Option<PathBuf> {
    if let Some(workspace) = workspace {
        let target = env::var_os("CARGO_TARGET_DIR").and_then(|dir| std::path::absolute(dir).ok());
        return Some(target.unwrap_or_else(|| workspace.root.join("target")).join("judge"));
    }
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    Some(cache.or_else(disk::cache_folder)?.join("judge-harness"))
}

/// The user's own `name`, then the one in the nearest `.judge` that has one. The first need not
/// exist. With an empty name, those are the folders themselves.
pub fn settings(name: &str) -> Vec<PathBuf> {
    let config = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let config = config.or_else(disk::settings_folder);
    let here = env::current_dir().unwrap_or_default();
    let nearest = here.ancestors().map(|dir| dir.join(".judge").join(name)).find(|at| at.exists());
    config.map(|dir| dir.join("judge-harness").join(name)).into_iter().chain(nearest).collect()
}
