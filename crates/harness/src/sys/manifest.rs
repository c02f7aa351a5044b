//! A Cargo package's binaries. This follows Cargo's own rules, since asking Cargo would cost as much
//! as a build with nothing to do.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use super::{files, text};
use crate::model::Manifest;

pub const FILE: &str = "Cargo.toml";

/// The text of a package that is one source, and belongs to no workspace.
pub fn for_one_source(name: &str, source: &str, edition: u16, dependencies: &str) -> String {
    let [name, source] = [name, source].map(Value::from);
    format!(
        "[package]\nname = {name}\nversion = \"0.1.0\"\nedition = \"{edition}\"\n\n[[bin]]\nname = {name}\npath = {source}\n\n[workspace]\n\n[dependencies]\n{dependencies}"
    )
}

/// That of the package in `dir`, which may be its workspace's.
pub fn edition(dir: &Path) -> Result<u16> {
    let stated = value(dir, &["package", "edition"])?;
    let inherited = |root| value(root, &["workspace", "package", "edition"]).ok()?;
    let stated = if stated.as_ref().is_some_and(Value::is_table) {
        dir.ancestors().find_map(inherited)
    } else {
        stated
    };
    Ok(stated.and_then(|year| year.as_str()?.parse().ok()).unwrap_or(2015))
}

/// What the manifest in `dir` has under these keys.
pub fn value(dir: &Path, keys: &[&str]) -> Result<Option<Value>> {
    let manifest = Value::from(text::read_toml::<Table>(&dir.join(FILE))?);
    Ok(keys.iter().try_fold(&manifest, |table, key| table.get(key)).cloned())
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
