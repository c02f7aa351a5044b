//! Matching what the user typed against the names that exist.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

pub use judge_common::text::suggest;

use crate::model::styled::{escape_byte, printable};

/// Whether the glob matches a path, or one of the folders that it is in.
pub fn glob_covers(glob: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|prefix| fast_glob::glob_match(glob, prefix))
}

/// Like [`glob_covers`], but the glob may leave out leading folders.
pub fn glob_finds(glob: &str, path: &str) -> bool {
    let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
    starts.chain([0]).any(|start| glob_covers(glob, &path[start..]))
}

/// `wanted`, or the first of `wanted-2`, `wanted-3`, … that is not taken.
pub fn first_free(wanted: &str, mut taken: impl FnMut(&str) -> bool) -> String {
    let mut name = wanted.to_string();
    let mut number = 1;
    while taken(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

/// A path component that stands for any name, and cannot lead anywhere else.
pub fn as_file_name(name: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    if name.len() <= 100 && name.chars().all(plain) && !name.starts_with('.') {
        return name.into();
    }
    let kept: String = name.chars().take(40).map(|c| if plain(c) { c } else { '_' }).collect();
    let hash = xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32;
    format!("{}-{hash:08x}", kept.trim_start_matches('.'))
}

/// Where names collide, each becomes an ending of its path; or is numbered, if that is no help.
pub fn rename_namesakes(named: Vec<(&mut String, Option<&Path>)>) {
    let mut namesakes: BTreeMap<String, Vec<_>> = BTreeMap::new();
    named.into_iter().for_each(|entry| namesakes.entry(entry.0.clone()).or_default().push(entry));
    let mut taken: HashSet<String> = namesakes
        .iter()
        .filter(|(_, group)| group.len() == 1)
        .map(|(name, _)| name.clone())
        .collect();
    for (shared, group) in namesakes.into_iter().filter(|(_, group)| group.len() > 1) {
        let paths: Vec<&Path> = group.iter().map(|(_, path)| path.unwrap_or("".as_ref())).collect();
        for ((name, _), ending) in group.into_iter().zip(shortest_endings(&paths)) {
            *name = first_free(if ending.is_empty() { &shared } else { &ending }, |name| {
                !taken.insert(name.into())
            });
        }
    }
}

/// For each path, its shortest ending that no other path of the same file name has.
fn shortest_endings(paths: &[&Path]) -> Vec<String> {
    let parts: Vec<Vec<_>> = paths
        .iter()
        .map(|path| path.iter().rev().map(|part| part.to_string_lossy()).collect())
        .collect();
    // In this order, the path that has most in common with another is its neighbour.
    let sorted: Vec<_> = BTreeSet::from_iter(&parts).into_iter().collect();
    let ending = |own: &Vec<_>| {
        let at = sorted.binary_search(&own).unwrap_or_default();
        let neighbours =
            [at.wrapping_sub(1), at + 1].into_iter().filter_map(|index| sorted.get(index));
        let shared = neighbours
            .map(|other| own.iter().zip(*other).take_while(|(a, b)| a == b).count())
            .max();
        let kept: Vec<_> = own.iter().take(shared.unwrap_or(0) + 1).rev().cloned().collect();
        kept.join("/").replace("//", "/")
    };
    parts.iter().map(ending).collect()
}

/// One word for a shell, which expands nothing in it.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+,@%".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return word.into();
    }
    // A terminal is shown escapes in place of control codes, and only `$'…'` reads those back.
    if printable(word) != word {
        let escaped = word.bytes().map(|byte| {
            if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { escape_byte(byte) }
        });
        return format!("$'{}'", escaped.collect::<String>());
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

pub fn suggests_a_brute_force(name: &str) -> bool {
    ["brute", "naive", "slow"].iter().any(|word| name.to_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_get_the_shortest_endings_that_differ() {
        let paths = ["/a/x/sol.py", "/b/x/sol.py", "/b/y/sol.py", "/b/main.py"].map(Path::new);
        assert_eq!(shortest_endings(&paths), ["a/x/sol.py", "b/x/sol.py", "y/sol.py", "main.py"]);
    }

    #[test]
    fn whatever_a_shell_would_expand_is_quoted() {
        let words = ["a/한글-1.in", "{a,b}", "a!b", "~", "it's", "a\tb", ""].map(quote);
        assert_eq!(
            words,
            ["a/한글-1.in", "'{a,b}'", "'a!b'", "'~'", r"'it'\''s'", r"$'a\x09b'", "''"]
        );
    }
}
