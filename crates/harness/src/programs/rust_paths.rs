//! The crates that a Rust source names.

use std::ops::Range;

use anyhow::Result;

use super::rust_syntax as syntax;

pub fn uses_crate(text: &str, name: &str) -> Result<bool> {
    Ok(text.contains(name)
        && (path_roots(text)?.iter().any(|(root, _)| root == name)
            || declarations(text)?.iter().any(|(_, declared, _)| declared == name)))
}

/// Each `extern crate`, with the crate's name and any other that it is given.
pub fn declarations(text: &str) -> Result<Vec<(syntax::Item, String, Option<String>)>> {
    let declaration =
        |item: syntax::Item| match &Vec::from_iter(item.tokens.iter().map(ToString::to_string))[..]
        {
            [keyword, of, name, rest @ ..] if keyword == "extern" && of == "crate" => {
                Some((item, name.clone(), rest.get(1).cloned()))
            }
            _ => None,
        };
    Ok(syntax::items(syntax::lex(text)?, 0).into_iter().filter_map(declaration).collect())
}

/// The first word of each path, and where it stands, with any `::` before it.
pub fn path_roots(text: &str) -> Result<Vec<(String, Range<usize>)>> {
    let words = syntax::words(syntax::lex(text)?);
    let word = |index: usize| words.get(index).map_or("", |(word, _)| word.as_str());
    let separator_at = |index: usize| {
        word(index) == ":"
            && word(index.wrapping_add(1)) == ":"
            && words[index].1.end == words[index + 1].1.start
    };
    let root = |index: usize| {
        let before = |steps: usize| index.wrapping_sub(steps);
        let starts_a_path =
            separator_at(index + 1) || word(before(1)) == "use" && word(index + 1) == "as";
        let first = if separator_at(before(2)) { before(2) } else { index };
        let goes_on_a_path = first < index
            && text[..words[first].1.start]
                .ends_with(|last: char| last.is_alphanumeric() || "_>".contains(last));
        (starts_a_path && !goes_on_a_path && word(before(1)) != ".")
            .then(|| (words[index].0.clone(), words[first].1.start..words[index].1.end))
    };
    Ok((0..words.len()).filter_map(root).collect())
}
