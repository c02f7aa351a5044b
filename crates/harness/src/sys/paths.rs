//! The parts of a path, and how it is shown.

use std::io;
use std::path::{Path, PathBuf};

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|below| !below.as_os_str().is_empty());
    with_slashes(below.unwrap_or(path))
}

/// The way from a folder to a path. Both are absolute.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let to = to.real_path().unwrap_or(to.into());
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components()
        .skip(shared)
        .map(|_| std::path::Component::ParentDir)
        .chain(to.components().skip(shared))
        .collect()
}

/// With `/` between its parts on any system, as in the names of cases.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub trait RealPath {
    /// Like `canonicalize`, without the `\\?\` that compilers on Windows do not understand.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
