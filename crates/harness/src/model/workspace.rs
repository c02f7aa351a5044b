//! Where things are in a Cargo workspace of solver crates.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub struct Workspace {
    pub root: PathBuf,
}

/// What we need of a Cargo.toml.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub package: Target,
    pub lib: Target,
    pub bin: Vec<Target>,
    pub dependencies: BTreeMap<String, serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    pub name: String,
    pub path: Option<PathBuf>,
}

impl Workspace {
    pub fn solvers(&self) -> PathBuf {
        self.root.join("crates/solvers")
    }

    pub fn cases(&self) -> PathBuf {
        self.root.join("cases")
    }

    pub fn kit(&self) -> PathBuf {
        self.root.join("crates/kit")
    }

    /// Where a half-made crate is out of Cargo's sight, and a rename away from its place.
    pub fn staging(&self) -> PathBuf {
        self.root.join("crates")
    }
}
