//! Which names a file may be given.

use std::path::{Component, Path};

use anyhow::{Result, bail};

/// Whether a folder joined with it would be, or hold, the result.
pub fn stays_inside(path: impl AsRef<Path>) -> bool {
    path.as_ref().components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// For a relative path, with `/` between its parts.
pub fn check(path: &str) -> Result<()> {
    match path.split('/').find(|part| is_forbidden(part)) {
        Some(part) => bail!("Windows allows no file or folder to be called `{part}`; rename it"),
        None => Ok(()),
    }
}

/// For a name of letters and digits that the user did not choose.
pub fn allowed(name: &str) -> String {
    if is_forbidden(name) { format!("p-{name}") } else { name.into() }
}

fn is_forbidden(name: &str) -> bool {
    cfg!(windows) && is_forbidden_on_windows(name)
}

/// Some of these fail silently: `aux.in` is a device, and `a:b` is a hidden stream of `a`.
fn is_forbidden_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "conin$" | "conout$" | "prn" | "aux" | "nul")
        || port.is_some_and(|n| n.chars().count() == 1 && "123456789¹²³".contains(n))
        || name.contains(|c| c < ' ' || r#"<>:"\|?*"#.contains(c))
        || name.ends_with(['.', ' ']) && name != "."
}

/// Whether it is a source in a language that judges take, though our table may lack it.
pub fn is_in_some_language(path: &std::path::Path) -> bool {
    let extensions = "clj cr d dart erl ex exs f90 fs hs jl lisp lua ml nim pas php pl r rkt scala \
        scm swift ts vb zig";
    extensions.split(' ').any(|known| known.eq_ignore_ascii_case(super::files::extension(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_forbids_devices_and_some_marks() {
        for name in ["con", "AUX.in", "nul.tar.gz", "com1", "LPT².out", "a:b", "a?", "a.", "a "] {
            assert!(is_forbidden_on_windows(name), "{name}");
        }
        for name in ["contest", "com", "com10", "a.con", "예제 1.in", "."] {
            assert!(!is_forbidden_on_windows(name), "{name}");
        }
    }
}
