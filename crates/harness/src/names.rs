//! Matching what the user typed against the names that exist.

use crate::styled::shorten;

/// The end of a message about a name that does not exist.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => String::new(),
        Some(name) if likeness(name) > 0.75 => format!("; did you mean `{name}`?"),
        Some(_) => {
            known.dedup();
            format!("; there are: {}", shorten(&known.join(", "), 200))
        }
    }
}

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
