//! Rust's paths and exported macros, once each library is a module of the bundle.

use anyhow::Result;

use crate::programs::rust_paths::{declarations, path_roots};
use crate::programs::rust_syntax as syntax;

pub const ROOT: &str = concat!("crate", "::");

/// An exported macro lands at the bundle's root, where its own name would clash with an import of it.
pub fn unique(library: &str, name: &str) -> String {
    format!("__{library}_{name}")
}

/// Libraries become modules of the bundle's root, so paths that start at a crate must follow.
pub fn relocate(
    text: &str,
    inside: Option<&str>,
    libraries: &[&str],
    macros: &[(&str, String)],
) -> Result<String> {
    let moved = |(root, range): (String, _)| match inside {
        Some(library) if root == "crate" => Some((range, format!("{ROOT}{library}"))),
        _ => libraries.contains(&root.as_str()).then(|| (range, format!("{ROOT}{root}"))),
    };
    let mut edits = Vec::from_iter(path_roots(text)?.into_iter().filter_map(moved));
    let mut in_scope = Vec::from_iter(inside);
    for (item, name, alias) in declarations(text)? {
        let Some(library) = libraries.iter().find(|library| **library == name) else { continue };
        in_scope.extend(
            item.attributes
                .iter()
                .any(|attribute| attribute.starts_with("macro_use"))
                .then_some(library),
        );
        edits.push((
            item.range,
            alias.map_or(String::new(), |alias| format!("\nuse {ROOT}{name} as {alias};")),
        ));
    }
    let words = syntax::words(syntax::lex(text)?);
    let word = |index: usize| words.get(index).map_or("", |(word, _)| word.as_str());
    let is_defined_at = |index: usize| word(index.wrapping_sub(2)) == "macro_rules";
    for (library, name) in macros.iter().filter(|(library, _)| in_scope.contains(library)) {
        let (places, is_its_own) = (
            Vec::from_iter((0..words.len()).filter(|&index| word(index) == name)),
            inside == Some(library),
        );
        let is_shadowed = !is_its_own && places.iter().any(|&index| is_defined_at(index));
        for index in places.into_iter().filter(|_| !is_shadowed) {
            let is_a_call = word(index + 1) == "!"
                && word(index + 2).is_empty()
                && (word(index.wrapping_sub(1)), word(index.wrapping_sub(2))) != (":", ":");
            let prefix = if is_a_call { ROOT } else { "" };
            edits.extend(
                (is_a_call || is_defined_at(index)).then(|| {
                    (words[index].1.clone(), format!("{prefix}{}", unique(library, name)))
                }),
            );
        }
    }
    Ok(syntax::apply(text, edits))
}

pub fn exported_macros(text: &str) -> Result<Vec<String>> {
    let (mut pending, mut names) = (syntax::items(syntax::lex(text)?, 0), Vec::new());
    while let Some(item) = pending.pop() {
        if item.keyword() == "mod" {
            pending.extend(item.children());
        } else if item.attributes.iter().any(|attribute| attribute.starts_with("macro_export")) {
            names.push(item.name());
        }
    }
    Ok(names)
}
