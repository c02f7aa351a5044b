//! A place where one problem lies, and the names that it goes by.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::beside::{self, Neighbours};

/// Paths are as the user would type them.
pub enum Site {
    /// A problem of the workspace.
    Named(String),
    Folder(PathBuf),
    /// A folder that a search has found, and that is no part of a problem above it.
    Found(PathBuf),
    Source(PathBuf, Rc<Neighbours>),
}

impl Site {
    pub(super) fn path(&self) -> &Path {
        match self {
            Site::Named(name) => name.as_ref(),
            Site::Folder(path) | Site::Found(path) | Site::Source(path, _) => path,
        }
    }

    /// Its path with dashes, and each ending of that: `atcoder/abc400/a.py` is `abc400-a` too.
    pub(super) fn names(&self) -> Vec<String> {
        let path = match self {
            Site::Named(name) => return vec![name.clone()],
            Site::Folder(path) | Site::Found(path) => path.clone(),
            Site::Source(path, _) => path.with_extension(""),
        };
        let mut parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        parts.retain(|part| !["src", "bin", "."].contains(&&**part));
        let endings = (0..parts.len()).map(|first| parts[first..].join("-"));
        let number_and_title = beside::baekjoon_hub_title(&path).map(<[String; 2]>::from);
        endings
            .chain(number_and_title.into_iter().flatten())
            .map(|name| with_plain_spaces(&name))
            .collect()
    }
}

/// BaekjoonHub writes U+2005, which nobody can type.
pub fn with_plain_spaces(name: &str) -> String {
    name.replace(char::is_whitespace, " ")
}
