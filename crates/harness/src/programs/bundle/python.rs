//! Making one Python file. The user's own modules go in as text, behind an importer, so that each
//! keeps its namespace and every way of importing it works.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::tokens::{self, Kind, Syntax, Token};
use crate::sys::{files, text};

const IMPORTER: &str = include_str!("../../../templates/importer.py");

/// A module's file, or a package's folder.
type Modules = BTreeMap<String, PathBuf>;

pub fn bundle(source: &Path, folders: &[PathBuf]) -> Result<Vec<u8>> {
    let (main, mut modules) = (text::read(source)?, Modules::new());
    let mut pending = imports(&main, "");
    while let Some(name) = pending.pop() {
        let Some(path) =
            find(&name, folders).filter(|path| path != source && !modules.contains_key(&name))
        else {
            continue;
        };
        let parent = name.rsplit_once('.').map(|(parent, _)| parent);
        pending.extend(imports(
            &text_of(&path)?,
            if path.is_dir() { &name } else { parent.unwrap_or_default() },
        ));
        pending.extend(parent.map(String::from));
        modules.insert(name, path);
    }
    // A mere folder, such as `random/` of cases, is no package unless a module lies in it.
    let holds_code = |name: &String, path: &Path| {
        !path.is_dir()
            || path.join("__init__.py").is_file()
            || modules
                .iter()
                .any(|(other, path)| path.is_file() && other.starts_with(&format!("{name}.")))
    };
    let mut table = String::new();
    for (name, path) in modules.iter().filter(|(name, path)| holds_code(name, path)) {
        let (text, is_folder) = (
            text_of(path)?.replace('\\', r"\\").replace('\'', r"\'"),
            if path.is_dir() { "True" } else { "False" },
        );
        table += &format!("        '{name}': ({is_folder}, '''{text}'''),\n");
    }
    if table.is_empty() {
        return text::bytes(source);
    }
    // These have to stay first.
    let lines = Vec::from_iter(main.split_inclusive('\n'));
    let comments = lines.iter().take(2).take_while(|line| line.starts_with('#')).count();
    let head = lines
        .iter()
        .rposition(|line| line.starts_with("from __future__"))
        .map_or(comments, |last| last + 1);
    Ok([
        lines[..head].concat(),
        IMPORTER.replacen("        # modules\n", &table, 1),
        lines[head..].concat(),
    ]
    .concat()
    .into_bytes())
}

fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let paths = || {
        folders
            .iter()
            .filter(|_| !name.is_empty())
            .map(|folder| folder.join(name.replace('.', "/")))
    };
    let with_code = |path: PathBuf| {
        if path.join("__init__.py").is_file() {
            Some(path)
        } else {
            Some(path.with_extension("py")).filter(|file| file.is_file())
        }
    };
    paths().find_map(with_code).or_else(|| paths().find(|path| path.is_dir()))
}

fn text_of(module: &Path) -> Result<String> {
    let file = if module.is_dir() { module.join("__init__.py") } else { module.into() };
    Ok(if files::extension(&file) == "py" && file.is_file() {
        text::read(&file)?.replace("\r\n", "\n")
    } else {
        String::new()
    })
}

/// Every module that a text may import. `package` is where its relative imports start.
fn imports(text: &str, package: &str) -> Vec<String> {
    let (tokens, mut names) = (tokens::lex(text, Syntax::Python), Vec::new());
    let joined = |run: &[Token]| {
        String::from_iter(run.iter().take_while(|token| token.text != "as").map(|token| token.text))
    };
    for (at, keyword) in tokens.iter().enumerate().filter(|(_, token)| token.text == "import") {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let is_wrapped = after.first().is_some_and(|first| first.text == "(");
        let goes_on = |token: &&Token| {
            (is_wrapped || token.line == keyword.line)
                && (token.kind == Kind::Name || token.is_any(&[".", ",", "("]))
        };
        let list = &after[usize::from(is_wrapped)..after.iter().take_while(goes_on).count()];
        let statement = before
            .iter()
            .rev()
            .take_while(|token| token.line == keyword.line && !token.is_any(&[";", ":"]))
            .count();
        let from = before[at - statement..]
            .split_first()
            .filter(|(first, _)| first.text == "from")
            .map(|(_, path)| joined(path));
        let base = from.map(|path| {
            let (rest, mut parts) =
                (path.trim_start_matches('.'), Vec::from_iter(package.split('.')));
            parts.truncate(if rest.len() == path.len() {
                0
            } else {
                (parts.len() + 1).saturating_sub(path.len() - rest.len())
            });
            Vec::from_iter(parts.into_iter().chain([rest]).filter(|part| !part.is_empty()))
                .join(".")
        });
        let within = |name: String| {
            base.iter()
                .filter(|base| !base.is_empty())
                .fold(name, |name, base| format!("{base}.{name}"))
        };
        names.extend(
            list.split(|token| token.text == ",")
                .filter(|run| !run.is_empty())
                .map(joined)
                .map(within),
        );
        names.extend(base);
    }
    names
}
