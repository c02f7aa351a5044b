//! What is found in a folder for one of its sources.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::record::Record;
use crate::model::Case;

/// All that has one source's name.
#[derive(Default)]
pub struct Belongings {
    /// One for each language.
    pub sources: Vec<PathBuf>,
    /// As `a_gen.py`, each with its role.
    pub helpers: Vec<(String, PathBuf)>,
    pub records: Vec<Kept>,
    pub finds: Finds,
    /// Those that another source's name fits as well, each with that name.
    pub contested: Vec<(String, String)>,
    /// Whether its name begins another source's.
    pub begins_another: bool,
}

/// A file in which another tool keeps a source's cases.
pub struct Kept {
    /// An error if there is no telling which file it is.
    pub path: Result<PathBuf>,
    pub read: fn(&Path) -> Result<Record>,
}

/// Cases are named by their paths below the base.
#[derive(Default)]
pub struct Finds {
    pub cases: Vec<Case>,
    pub faults: Vec<String>,
    pub left_out: Vec<(String, String)>,
}

impl Finds {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let left_out = self.left_out.iter().map(|(name, _)| &**name);
        self.cases.iter().map(|case| &*case.name).chain(left_out)
    }

    pub fn count(&self) -> usize {
        self.cases.len() + self.left_out.len()
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0 && self.faults.is_empty()
    }
}
