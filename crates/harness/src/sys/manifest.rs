//! A Cargo package's binaries. This follows Cargo's own rules, since asking Cargo would cost as much
//! as a build with nothing to do.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files;
use crate::model::Manifest;

pub const FILE: &str = "Cargo.toml";

/// The text of a package that is one source, and belongs to no workspace.
pub fn for_one_source(name: &str, source: &str, dependencies: &str) -> String {
    let [name, source] = [name, source].map(toml::Value::from);
    format!(
        "[package]\nname = {name}\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[[bin]]\nname = {name}\npath = {source}\n\n[workspace]\n\n[dependencies]\n{dependencies}"
    )
}

/// Each with its source.
pub fn binaries(dir: &Path, manifest: &Manifest) -> Result<Vec<(String, PathBuf)>> {
    let mut targets = vec![(manifest.package.name.clone(), dir.join("src/main.rs"))];
    for path in files::children(&dir.join("src/bin"))? {
        targets.push(if path.is_dir() {
            (files::name(&path), path.join("main.rs"))
        } else {
            (files::stem(&path), path)
        });
    }
    for (name, path) in manifest
        .bin
        .iter()
        .filter_map(|target| Some((&target.name, dir.join(target.path.as_ref()?))))
    {
        targets.retain(|(known_name, known_path)| known_name != name && *known_path != path);
        targets.push((name.clone(), path));
    }
    targets.retain(|(_, source)| files::extension(source) == "rs" && source.is_file());
    Ok(targets)
}
