//! Where things are in a workspace of solver crates.

use crate::sys::files;
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};

pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// The workspace that `dir` is in, if any.
    pub fn around(dir: &Path) -> Option<Workspace> {
        let is_root =
            |dir: &&Path| dir.join("Cargo.toml").is_file() && dir.join("crates/solvers").is_dir();
        dir.ancestors().find(is_root).map(|root| Workspace { root: root.into() })
    }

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

    /// For the judge's own files. Cargo says where binaries are; this is no guess at that.
    pub fn state_dir(&self) -> PathBuf {
        let target = env::var_os("CARGO_TARGET_DIR").and_then(|dir| std::path::absolute(dir).ok());
        target.unwrap_or_else(|| self.root.join("target")).join("judge")
    }

    /// Every name that has a solver crate or a folder of cases, in natural order.
    pub fn problems(&self) -> Result<Vec<String>> {
        let folders = [files::children(&self.solvers())?, files::children(&self.cases())?].concat();
        let mut names: Vec<String> =
            folders.iter().filter(|path| path.is_dir()).map(|path| files::name(path)).collect();
        names.sort_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
        names.dedup();
        Ok(names)
    }

    /// The problem that `target` names, or whose crate or cases folder it is the path of.
    pub fn problem_meant_by(&self, target: &Path) -> Result<Option<String>> {
        let real = target.canonicalize().ok().filter(|real| {
            [self.cases(), self.solvers()].iter().any(|parent| real.parent() == Some(parent))
        });
        let named = |name: &str| {
            let is_plain =
                files::name(name.as_ref()) == name && !name.starts_with('.') && !name.is_empty();
            let exists =
                [self.cases(), self.solvers()].iter().any(|parent| parent.join(name).is_dir());
            (is_plain && exists).then(|| name.to_string())
        };
        Ok(target.to_str().and_then(named).or_else(|| named(&files::name(&real?))))
    }
}
