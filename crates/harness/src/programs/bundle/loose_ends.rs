//! Refusing a bundle that still leads to a file on this machine. The cases may not show that: they
//! may never reach the line, and a full path works until the bundle is submitted.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::model::tokens::{self, Kind, Syntax, Token};
use crate::sys::files;

/// `folders` are those in which the source finds its modules.
pub fn refuse(source: &Path, bundled: &[u8], folders: &[PathBuf]) -> Result<()> {
    let (text, extension) = (String::from_utf8_lossy(bundled), files::extension(source));
    let found = match Syntax::of(extension) {
        Syntax::Rust => in_rust(&text),
        Syntax::JavaScript => in_javascript(&text),
        Syntax::Shell => in_shell(&text),
        _ if extension.eq_ignore_ascii_case("rb") => in_ruby(&text, folders),
        _ => None,
    };
    let Some(found) = found else { return Ok(()) };
    bail!(
        "{} brings in a file with `{found}`, which a bundle cannot hold and a judge does not have; put that file's contents in its place",
        files::shown(source)
    )
}

/// A call of `include_str!` or `include_bytes!` is still there only if its path is computed.
fn in_rust(text: &str) -> Option<String> {
    let tokens = tokens::lex(text, Syntax::Rust);
    let call = tokens.windows(2).find(|call| {
        call[0].is_any(&["include", "include_str", "include_bytes"]) && call[1].text == "!"
    })?;
    Some(format!("{}!", call[0].text))
}

fn in_javascript(text: &str) -> Option<String> {
    let tokens = tokens::lex(text, Syntax::JavaScript);
    let is_a_path =
        |token: &Token| token.kind == Kind::Literal && token.text[1..].starts_with(['.', '/']);
    (0..tokens.len()).find_map(|at| match &tokens[at..] {
        [call, open, path, ..]
            if call.is_any(&["require", "import"]) && open.text == "(" && is_a_path(path) =>
        {
            Some(format!("{}({})", call.text, path.text))
        }
        [keyword, path, ..] if keyword.is_any(&["import", "from"]) && is_a_path(path) => {
            Some(format!("{} {}", keyword.text, path.text))
        }
        _ => None,
    })
}

fn in_ruby(text: &str, folders: &[PathBuf]) -> Option<String> {
    let is_the_users = |name: &str| {
        let mut paths = folders.iter().map(|folder| folder.join(name));
        paths.any(|path| path.is_file() || path.with_added_extension("rb").is_file())
    };
    let loads = |line: &&str| match line.split([' ', '(']).next() {
        Some("require_relative") => true,
        Some("require" | "load") => line.split(['"', '\'']).nth(1).is_some_and(is_the_users),
        _ => false,
    };
    text.lines().map(str::trim).find(loads).map(String::from)
}

fn in_shell(text: &str) -> Option<String> {
    let tokens = tokens::lex(text, Syntax::Shell);
    let starts_a_line = |token: &&Token| {
        text[..token.start]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|last| last == '\n')
    };
    let mut commands =
        tokens.iter().filter(starts_a_line).filter_map(|token| text[token.start..].lines().next());
    commands.find(|line| line.starts_with(". ") || line.starts_with("source ")).map(String::from)
}
