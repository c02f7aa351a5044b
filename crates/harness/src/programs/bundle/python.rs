//! Making one Python file. The user's own modules go in as text, behind an importer, so that each
//! keeps its namespace and every way of importing it works.
//!
//! Nothing is decoded here. Python reads each module's bytes by its own `coding` line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{comments, python_imports};
use crate::model::tokens::{self, Kind, Syntax, Token};
use crate::programs::legacy_comments;
use crate::sys::{files, text};

const IMPORTER: &str = include_str!("../../../templates/importer.py");

/// A module's file, or a package's folder.
type Modules = BTreeMap<String, PathBuf>;

pub fn bundle(source: &Path, folders: Vec<PathBuf>) -> Result<Vec<u8>> {
    let main = legacy_comments::blank(text::bytes(source)?, Syntax::Python);
    let modules = imported_by(source, folders)?;
    // A mere folder, such as `random/` of cases, is no package unless a module lies in it.
    let holds_code = |name: &String, path: &Path| {
        file_of(path).is_file()
            || modules
                .iter()
                .any(|(other, path)| path.is_file() && other.starts_with(&format!("{name}.")))
    };
    let mut table = String::new();
    for (name, path) in modules.iter().filter(|(name, path)| holds_code(name, path)) {
        let is_folder = if path.is_dir() { "True" } else { "False" };
        let code = literal(&without_comments(code_of(path)?), as_plain_text(&main).is_some());
        table += &format!("        '{}': ({is_folder}, {code}),\n", escaped(name));
    }
    if table.is_empty() {
        return Ok(main);
    }
    let (head, rest) = main.split_at(end_of_head(&legacy_comments::mask(&main)));
    let importer = IMPORTER.replacen("        # modules\n", &table, 1);
    Ok([head, importer.as_bytes(), b"\n", rest].concat())
}

fn imported_by(source: &Path, mut folders: Vec<PathBuf>) -> Result<Modules> {
    let (mut modules, mut pending) = (Modules::new(), vec![(source.to_path_buf(), String::new())]);
    while let Some((path, package)) = pending.pop() {
        let text = legacy_comments::mask(&code_of(&path)?);
        folders.extend(python_imports::added_folders(&text));
        let mut names = python_imports::modules(&text, &package)
            .with_context(|| files::shown(&file_of(&path)))?;
        while let Some(name) = names.pop() {
            if let Some(path) = find(&name, &folders).filter(|_| !modules.contains_key(&name)) {
                let parent = name.rsplit_once('.').map_or("", |(parent, _)| parent);
                pending.push((path.clone(), if path.is_dir() { &name } else { parent }.into()));
                names.push(parent.into());
                modules.insert(name, path);
            }
        }
    }
    Ok(modules)
}

fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    if name.split('.').any(|part| part.is_empty() || part.contains(['/', '\\'])) {
        return None;
    }
    let paths = || folders.iter().map(|folder| folder.join(name.replace('.', "/")));
    let with_code = |path: PathBuf| match path.join("__init__.py").is_file() {
        true => Some(path),
        false => Some(path.with_extension("py")).filter(|file| file.is_file()),
    };
    paths().find_map(with_code).or_else(|| paths().find(|path| path.is_dir()))
}

fn file_of(module: &Path) -> PathBuf {
    if module.is_dir() { module.join("__init__.py") } else { module.into() }
}

fn code_of(module: &Path) -> Result<Vec<u8>> {
    let (file, mut code) = (file_of(module), Vec::new());
    if file.is_file() {
        text::copy(&file, false, &mut code)?;
    }
    Ok(legacy_comments::blank(code, Syntax::Python))
}

/// Where the importer may go: after the first comments, the docstring and any `from __future__`.
fn end_of_head(main: &str) -> usize {
    let lines = python_imports::logical_lines(main);
    let stays_first = |line: &&Vec<Token>| match &line[..] {
        [from, future, ..] if (from.text, future.text) == ("from", "__future__") => true,
        [.., last] => last.kind == Kind::Literal && line.len() <= 2,
        [] => true,
    };
    lines.iter().find(|line| !stays_first(line)).map_or(main.len(), |line| line[0].start)
}

/// A source that is UTF-8, and does not say that it is something else.
fn as_plain_text(source: &[u8]) -> Option<&str> {
    let names_a_code_page = |line: &str| {
        let line = line.trim_start().to_lowercase();
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.replace(['-', '_'], "").contains("utf8")
    };
    let text = str::from_utf8(source).ok()?;
    (text.is_ascii() || !text.lines().take(2).any(names_a_code_page)).then_some(text)
}

/// It stays whole unless its comments can be told from its strings for sure.
fn without_comments(module: Vec<u8>) -> Vec<u8> {
    let Some(text) = as_plain_text(&module) else { return module };
    let tokens = tokens::lex(text, Syntax::Python);
    // As in `f"{"#"}"`.
    let is_cut_short = |pair: &[Token]| {
        matches!(&*pair[0].text.to_lowercase(), "f" | "fr" | "rf" | "t" | "tr" | "rt")
            && pair[1].kind == Kind::Literal
            && pair[1].text.matches('{').count() != pair[1].text.matches('}').count()
    };
    match tokens.windows(2).any(is_cut_short) {
        true => module,
        false => comments::shed(text, tokens.iter().map(Token::range)).into(),
    }
}

/// Bytes are written in ASCII, which means the same under any `coding` line of the bundle's.
fn literal(module: &[u8], is_bundle_utf8: bool) -> String {
    match as_plain_text(module).filter(|_| is_bundle_utf8) {
        Some(text) => format!("'''{}'''", text.replace('\\', r"\\").replace('\'', r"\'")),
        None => format!("b'{}'", module.escape_ascii()),
    }
}

fn escaped(name: &str) -> String {
    let escape = |letter: char| match letter.is_ascii() {
        true => letter.escape_default().to_string(),
        false => format!("\\U{:08x}", letter as u32),
    };
    name.chars().map(escape).collect()
}
