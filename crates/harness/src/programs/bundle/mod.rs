//! Making one Rust file of a solution, its modules and the workspace libraries that it uses.

mod flatten;
mod prune;
mod syntax;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::model::{Manifest, Workspace};
use crate::sys::{files, text};

struct Library {
    name: String,
    root: PathBuf,
}

/// The solution comes first and keeps its line numbers, as far as its own modules allow.
pub fn bundle(workspace: Option<&Workspace>, source: &Path) -> Result<String> {
    bundle_text(workspace, source, &text::read(source)?)
}

/// As if `text` were what the file holds.
pub fn bundle_text(workspace: Option<&Workspace>, source: &Path, text: &str) -> Result<String> {
    let mut libraries = workspace.map_or(Ok(Vec::new()), libraries)?;
    let solution = flatten::flatten(source, text)?;
    let own_modules: Vec<String> = syntax::items(syntax::lex(&solution)?, 0)
        .iter()
        .filter(|item| item.keyword() == "mod")
        .map(|item| item.name())
        .collect();
    libraries.retain(|library| !own_modules.contains(&library.name));
    let names: Vec<&str> = libraries.iter().map(|library| library.name.as_str()).collect();

    let mut bundled = relocate(&solution, None, &names)?.trim_end().to_string() + "\n";
    let mut users = solution;
    for Library { name, root } in &libraries {
        if !uses_crate(&users, name)? {
            continue;
        }
        let library = prune::prune(&flatten::flatten(root, &text::read(root)?)?, &users)?;
        let exports: String = exported_macros(&library)?
            .iter()
            .map(|name| format!("\npub use crate::{name};"))
            .collect();
        let body = syntax::block(&(relocate(&library, Some(name), &names)? + &exports))?;
        bundled +=
            &format!("\n#[allow(dead_code, unused_imports, unused_macros)]\nmod {name} {body}\n");
        users += &format!("\nmod {name} {{\n{library}\n}}");
    }
    for dependency in dependencies(source)?
        .iter()
        .filter(|name| !names.contains(&name.replace('-', "_").as_str()))
    {
        if uses_crate(&users, &dependency.replace('-', "_"))? {
            bail!(
                "{} uses the crate `{dependency}`, which cannot be bundled; only `kit` and a solver's own code can",
                files::shown(source)
            );
        }
    }
    Ok(bundled)
}

/// For a lone file, which rustc could not otherwise link to `kit`.
pub fn with_kit_if_used(workspace: &Workspace, source: &Path) -> Option<String> {
    uses_crate(&text::read(source).ok()?, "kit")
        .ok()?
        .then(|| bundle(Some(workspace), source).ok())?
}

/// The solvers' libraries, then `kit`, which they may use.
fn libraries(workspace: &Workspace) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for dir in files::children(&workspace.solvers())?.into_iter().chain([workspace.kit()]) {
        let root = dir.join("src/lib.rs");
        if root.is_file() {
            let Manifest { lib, package, .. } = text::read_toml(&dir.join("Cargo.toml"))?;
            let name = if lib.name.is_empty() { package.name } else { lib.name };
            libraries.push(Library { name: name.replace('-', "_"), root });
        }
    }
    Ok(libraries)
}

fn dependencies(source: &Path) -> Result<Vec<String>> {
    let Some(path) =
        source.ancestors().map(|dir| dir.join("Cargo.toml")).find(|path| path.is_file())
    else {
        return Ok(Vec::new());
    };
    Ok(text::read_toml::<Manifest>(&path)?.dependencies.into_keys().collect())
}

fn uses_crate(text: &str, name: &str) -> Result<bool> {
    Ok(text.contains(name) && path_roots(text)?.iter().any(|(root, _)| root == name))
}

/// Libraries become modules of the bundle's root, so paths that start at a crate must follow.
fn relocate(text: &str, inside: Option<&str>, libraries: &[&str]) -> Result<String> {
    let edit = |(root, range): (String, _)| match inside {
        Some(library) if root == "crate" => Some((range, format!("crate::{library}"))),
        _ => libraries.contains(&root.as_str()).then(|| (range, format!("crate::{root}"))),
    };
    Ok(syntax::apply(text, path_roots(text)?.into_iter().filter_map(edit).collect()))
}

/// The first word of each path, and where it stands.
fn path_roots(text: &str) -> Result<Vec<(String, std::ops::Range<usize>)>> {
    let words = syntax::words(syntax::lex(text)?);
    let word = |index: usize| words.get(index).map_or("", |(word, _)| word.as_str());
    let separator_at = |index: usize| word(index) == ":" && word(index.wrapping_add(1)) == ":";
    let is_root = |&index: &usize| {
        let starts_path = separator_at(index + 1)
            || word(index.wrapping_sub(1)) == "use" && word(index + 1) == "as";
        starts_path && !separator_at(index.wrapping_sub(2)) && word(index.wrapping_sub(1)) != "."
    };
    Ok((0..words.len()).filter(is_root).map(|index| words[index].clone()).collect())
}

/// These land at the bundle's root, wherever they are defined.
fn exported_macros(text: &str) -> Result<Vec<String>> {
    let (mut pending, mut names) = (syntax::items(syntax::lex(text)?, 0), Vec::new());
    while let Some(item) = pending.pop() {
        if item.keyword() == "mod" {
            pending.extend(item.children());
        } else if item.attributes.iter().any(|attribute| attribute == "macro_export") {
            names.push(item.name());
        }
    }
    Ok(names)
}
