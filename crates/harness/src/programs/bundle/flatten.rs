//! A crate as one text: its modules inlined and its tests left out.

use super::syntax::{self, Edit, Item};
use crate::sys::{files, text};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

const DEEPEST: usize = 32;
const MOST_BYTES: usize = 16 << 20;

pub fn flatten(root: &Path, text: &str) -> Result<String> {
    file(root, text, files::parent(root), 0)
}

/// `modules` is the folder in which this file's modules lie.
fn file(path: &Path, text: &str, modules: &Path, depth: usize) -> Result<String> {
    let text = text.replace("\r\n", "\n");
    let items = syntax::items(syntax::lex(&text).with_context(|| files::shown(path))?, 0);
    let mut edits = Vec::new();
    collect(&items, Folders { modules, paths: files::parent(path) }, depth, &mut edits)?;
    let flat = syntax::apply(&text, edits);
    ensure!(
        flat.len() <= MOST_BYTES,
        "{} and its modules are too large to bundle",
        files::shown(path)
    );
    Ok(flat)
}

#[derive(Clone, Copy)]
struct Folders<'a> {
    modules: &'a Path,
    /// What `#[path]` is relative to.
    paths: &'a Path,
}

fn collect(items: &[Item], folders: Folders, depth: usize, edits: &mut Vec<Edit>) -> Result<()> {
    ensure!(
        depth <= DEEPEST,
        "the modules in {} nest more than {DEEPEST} deep; does one include itself?",
        files::shown(folders.paths)
    );
    for item in items {
        let is_test = |attribute: &String| {
            attribute == "test"
                || attribute == "cfg(test)"
                || attribute.starts_with("cfg(all (test")
        };
        let name = item.name().replace("r#", "");
        let stated = item
            .attributes
            .iter()
            .find_map(|attribute| attribute.strip_prefix("path=\"")?.strip_suffix('"'));
        let inner = folders.modules.join(stated.unwrap_or(&name));
        match (item.keyword().as_str(), item.body()) {
            _ if item.attributes.iter().any(is_test) => {
                edits.push((item.range.clone(), String::new()))
            }
            // Edition 2021 does not need it, and the crate may become a module.
            ("extern", None) if matches!(&item.tokens[..], [_, _, library, _] if name == "crate" && library.to_string() != "alloc") => {
                edits.push((item.range.clone(), String::new()))
            }
            ("mod" | "impl", Some(_)) => collect(
                &item.children(),
                Folders { modules: &inner, paths: &inner },
                depth + 1,
                edits,
            )?,
            ("mod", None) => {
                let (beside, inside) =
                    (folders.modules.join(format!("{name}.rs")), inner.join("mod.rs"));
                let text = match stated.map(|stated| folders.paths.join(stated)) {
                    Some(path) => {
                        file(&path, &text::read(&path)?, files::parent(&path), depth + 1)?
                    }
                    None if beside.is_file() => {
                        file(&beside, &text::read(&beside)?, &inner, depth + 1)?
                    }
                    None if inside.is_file() => {
                        file(&inside, &text::read(&inside)?, &inner, depth + 1)?
                    }
                    None => bail!("`mod {name};` has no file; create {}", files::shown(&beside)),
                };
                edits.push((
                    item.range.end - 1..item.range.end,
                    format!(" {}", syntax::block(&text)?),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}
