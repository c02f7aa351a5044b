//! A Rust file in someone's own Cargo package, which is built with that package's dependencies.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use super::builder::Builder;
use super::crates::{Binary, Crate};
use super::rust_paths::uses_crate;
use crate::model::Manifest;
use crate::sys::config::Config;
use crate::sys::files::{self, Digest, RealPath};
use crate::sys::{manifest, shell, text};

/// The oldest that the judges offer.
pub const OLDEST_EDITION: u16 = 2021;

pub struct Dependency {
    /// As code spells it.
    pub name: String,
    pub package: String,
    /// Its lib.rs, if it is given by path.
    pub root: Option<PathBuf>,
    /// Its key and its value in a manifest, with any path made absolute.
    entry: (String, Value),
}

impl Dependency {
    /// Whether a judge has it, and by this name.
    pub fn is_provided(&self, config: &Config) -> bool {
        !self.is_renamed() && config.provides(&self.package, self.root.is_some())
    }

    pub fn is_renamed(&self) -> bool {
        self.entry.0.replace('-', "_") != self.package.replace('-', "_")
    }

    /// `None` unless it is given by path. It is built for the package in `user`, or else for itself.
    pub fn as_crate(&self, user: Option<&Path>) -> Result<Option<Crate>> {
        let Some(dir) = self.dir() else { return Ok(None) };
        let (package, built_in) = (self.package.clone(), user.unwrap_or(dir).into());
        Ok(Some(Crate { package, binary: None, edition: manifest::edition(dir)?, built_in }))
    }

    fn dir(&self) -> Option<&Path> {
        Some(self.entry.1.get("path")?.as_str()?.as_ref())
    }
}

/// The nearest package around a file, unless the file is one of the judge's own.
fn package_of(builder: &Builder, file: &Path) -> Result<Option<(PathBuf, Manifest)>> {
    let state = builder.machine.state_dir()?;
    let mut folders = file.ancestors().skip(1).take_while(|dir| *dir != state);
    let Some(dir) = folders.find(|dir| dir.join(manifest::FILE).is_file()) else { return Ok(None) };
    let manifest: Manifest = text::read_toml(&dir.join(manifest::FILE))?;
    Ok((!manifest.package.name.is_empty()).then(|| (dir.into(), manifest)))
}

/// What Cargo is to build, if rustc alone will not do.
pub fn binary(builder: &Builder, file: &Path) -> Result<Option<Binary>> {
    let file = &file.real_path()?;
    let Some((dir, manifest)) = package_of(builder, file)? else { return Ok(None) };
    let (all, text) = (dependencies(&dir, true)?, text::read(file)?);
    // The bundler gives `kit` to a lone file.
    let is_ours = |dependency: &Dependency| {
        builder
            .workspace
            .zip(dependency.root.as_ref())
            .is_some_and(|(workspace, root)| root.starts_with(workspace.root.join("crates")))
    };
    let is_used = |dependency: &Dependency| {
        !is_ours(dependency) && uses_crate(&text, &dependency.name).unwrap_or(true)
    };
    if let Some((name, source)) =
        manifest::binaries(&dir, &manifest)?.into_iter().find(|(_, source)| source == file)
    {
        return Ok(Some(Binary::in_package(&dir, &manifest.package.name, &name, &source)));
    } else if !all.iter().any(is_used) {
        return Ok(None);
    }
    // It is no binary of its package, so it gets a package of its own.
    let stand_in = manifest_of(file, manifest::edition(&dir)?.max(OLDEST_EDITION), &all);
    let name = name_of(file);
    let own = builder.machine.state_dir()?.join("packages").join(&name);
    if files::read(&own.join(manifest::FILE)).ok().as_deref() != Some(stand_in.as_bytes()) {
        files::replace(&own.join(manifest::FILE), stand_in.as_bytes())?;
    }
    Ok(Some(Binary::in_package(&own, &name, &name, file)))
}

/// A line to go before the compiler's complaint, whose own advice fits only a user who stands in a package.
pub fn how_to_add_a_crate(builder: &Builder, file: &Path, complaint: &[u8]) -> Option<String> {
    let complaint = String::from_utf8_lossy(complaint);
    let name = complaint.split_once("a crate named `")?.1.split_once('`')?.0;
    let mut known = builder.config.provided_crates().into_iter();
    let package = known.find(|package| library_of(package) == name).unwrap_or(name);
    let add = |dir: &Path| {
        let manifest = files::shown(&dir.join(manifest::FILE));
        shell::join("cargo add", [package, "--manifest-path", &manifest])
    };
    let file = file.real_path().ok()?;
    let commands = match package_of(builder, &file).ok()? {
        Some((dir, _)) => format!("`{}`", add(&dir)),
        None => {
            let dir = files::parent(&file);
            let init =
                shell::join("cargo init --lib --vcs none --name solutions", [files::shown(dir)]);
            format!("`{init}` and then `{}`", add(dir))
        }
    };
    Some(format!("if `{name}` is a crate, run {commands}\n"))
}

/// As code spells it. One well-known crate's library is not named after its package.
fn library_of(package: &str) -> String {
    package.replace("ac-library-rs", "ac-library").replace('-', "_")
}

fn name_of(file: &Path) -> String {
    let mut digest = Digest::default();
    digest.add(file.as_os_str().as_encoded_bytes());
    format!("lone-{:08x}", digest.finish() as u32)
}

pub fn manifest_of(file: &Path, edition: u16, dependencies: &[Dependency]) -> String {
    let lines = String::from_iter(
        dependencies
            .iter()
            .map(|Dependency { entry: (key, value), .. }| format!("{key} = {value}\n")),
    );
    manifest::for_one_source(&name_of(file), &file.to_string_lossy(), edition, &lines)
}

/// Those of a file's package, theirs in turn, and our workspace's libraries. Each comes before all
/// that it depends on.
pub fn all_dependencies(builder: &Builder, file: &Path) -> Result<Vec<Dependency>> {
    let package = package_of(builder, &file.real_path()?)?;
    let mut first = package.map_or(Ok(Vec::new()), |(dir, _)| dependencies(&dir, true))?;
    if let Some(workspace) = builder.workspace {
        for dir in files::children(&workspace.solvers())?.into_iter().chain([workspace.kit()]) {
            first.extend(library(&dir)?);
        }
    }
    let (mut ordered, mut seen) = (Vec::new(), Vec::new());
    first.into_iter().try_for_each(|dependency| visit(dependency, &mut seen, &mut ordered))?;
    ordered.reverse();
    Ok(ordered)
}

fn visit(
    dependency: Dependency,
    seen: &mut Vec<String>,
    ordered: &mut Vec<Dependency>,
) -> Result<()> {
    if !seen.contains(&dependency.name) {
        seen.push(dependency.name.clone());
        if let Some(dir) = dependency.dir() {
            dependencies(dir, false)?
                .into_iter()
                .try_for_each(|inner| visit(inner, seen, ordered))?;
        }
        ordered.push(dependency);
    }
    Ok(())
}

/// A package's library, as its binaries depend on it.
fn library(dir: &Path) -> Result<Option<Dependency>> {
    if !dir.join(manifest::FILE).is_file() {
        return Ok(None);
    }
    let Manifest { lib, package, .. } = text::read_toml(&dir.join(manifest::FILE))?;
    let root = dir.join(lib.path.unwrap_or("src/lib.rs".into()));
    let name = if lib.name.is_empty() { &package.name } else { &lib.name }.replace('-', "_");
    let value = Table::from_iter([("path".into(), dir.to_string_lossy().into_owned().into())]);
    Ok(root.is_file().then(|| Dependency {
        name,
        root: Some(root),
        entry: (package.name.clone(), value.into()),
        package: package.name,
    }))
}

fn dependencies(dir: &Path, with_its_library: bool) -> Result<Vec<Dependency>> {
    let table_in = |dir: &Path, keys: &[&str]| {
        anyhow::Ok(manifest::value(dir, keys)?.and_then(|value| value.as_table().cloned()))
    };
    let mut all = Vec::from_iter(if with_its_library { library(dir)? } else { None });
    for (key, mut value) in table_in(dir, &["dependencies"])?.unwrap_or_default() {
        let mut base = dir;
        if value.get("workspace").is_some() {
            let inherited = |root| {
                Some((root, table_in(root, &["workspace", "dependencies"]).ok()??.remove(&key)?))
            };
            (base, value) = dir.ancestors().find_map(inherited).unwrap_or((base, value));
        }
        let renamed = value.get("package").and_then(Value::as_str).map(String::from);
        let mut found = None;
        if let Some(Value::String(path)) = value.get_mut("path") {
            let full = base.join(&*path);
            *path = full.real_path().unwrap_or(full).to_string_lossy().into();
            found = library(path.as_ref())?;
        }
        let (own_name, root) = found.map(|library| (library.name, library.root)).unzip();
        let name = own_name.filter(|_| renamed.is_none()).unwrap_or(library_of(&key));
        all.push(Dependency {
            name,
            package: renamed.unwrap_or(key.clone()),
            root: root.flatten(),
            entry: (key, value),
        });
    }
    Ok(all)
}
