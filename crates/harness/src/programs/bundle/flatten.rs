//! A crate as one text: its modules inlined without their comments, and its tests left out.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use proc_macro2::Literal;

use super::comments;
use crate::programs::legacy_comments;
use crate::programs::rust_syntax::{self as syntax, Edit, Item};
use crate::sys::files;

const DEEPEST: usize = 32;
const MOST_BYTES: usize = 16 << 20;

pub fn flatten(root: &Path, text: &str) -> Result<String> {
    file(root, text, files::parent(root), 0)
}

pub fn library(root: &Path) -> Result<String> {
    module(root, files::parent(root), 0)
}

fn module(path: &Path, modules: &Path, depth: usize) -> Result<String> {
    let text = legacy_comments::read(path)?;
    let code = syntax::code(&text).with_context(|| files::shown(path))?;
    file(path, &comments::shed(&text, code), modules, depth)
}

/// `modules` is the folder in which this file's modules lie.
fn file(path: &Path, text: &str, modules: &Path, depth: usize) -> Result<String> {
    let text = with_included_files(&text.replace("\r\n", "\n"), path)?;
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
        let name = item.name();
        let stated = item
            .attributes
            .iter()
            .find_map(|attribute| attribute.strip_prefix("path=\"")?.strip_suffix('"'));
        let inner = folders.modules.join(stated.unwrap_or(&name));
        match (item.keyword().as_str(), item.body()) {
            _ if item.attributes.iter().any(is_test) => {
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
                    Some(path) => module(&path, files::parent(&path), depth + 1)?,
                    None if beside.is_file() => module(&beside, &inner, depth + 1)?,
                    None if inside.is_file() => module(&inside, &inner, depth + 1)?,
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

/// Puts a literal in place of each `include_str!` and `include_bytes!`.
fn with_included_files(text: &str, path: &Path) -> Result<String> {
    let (words, mut edits) =
        (syntax::words(syntax::lex(text).with_context(|| files::shown(path))?), Vec::new());
    for call in words.windows(4).filter(|call| call[1].0 == "!" && call[3].0.starts_with('"')) {
        let included = files::parent(path).join(call[3].0.trim_matches('"'));
        let not_text =
            || format!("{} is not UTF-8, which `include_str!` needs", files::shown(&included));
        let literal = match &*call[0].0 {
            "include_str" => {
                Literal::string(str::from_utf8(&files::read(&included)?).with_context(not_text)?)
            }
            "include_bytes" => Literal::byte_string(&files::read(&included)?),
            _ => continue,
        };
        let start = text[..call[0].1.start].trim_end_matches("std::").len();
        edits.push((start..call[2].1.end, literal.to_string()));
    }
    Ok(syntax::apply(text, edits))
}
