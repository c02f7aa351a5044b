//! Where problems are looked for: the workspace, if there is one, and any folder by its path.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::{Sorting, Workspace};
use crate::sys::cancel::Cancel;
use crate::sys::config::Config;
use crate::sys::files::{self, RealPath};
use crate::sys::ownership::Ownership;

pub struct Home<'a> {
    pub workspace: Option<&'a Workspace>,
    /// Whether a file is in a language that can be run.
    pub is_source: Box<dyn Fn(&Path) -> bool + 'a>,
    /// How the user starts this program, for the commands that messages suggest.
    pub invocation: &'static str,
    pub config: &'a Config,
    /// Where the judge keeps files of its own.
    pub state: Option<PathBuf>,
    /// The real path of the folder of a class's solutions, if one is being judged.
    pub class: Option<PathBuf>,
    pub cancel: Cancel,
}

pub fn workspace_around_here() -> Option<Workspace> {
    let is_root =
        |dir: &&Path| dir.join("Cargo.toml").is_file() && dir.join("crates/solvers").is_dir();
    env::current_dir().ok()?.ancestors().find(is_root).map(|root| Workspace { root: root.into() })
}

/// The problem that `target` names, or whose crate, source or cases it is the path of.
pub fn problem_meant_by(workspace: &Workspace, target: &Path) -> Option<String> {
    let parents = [workspace.cases(), workspace.solvers()];
    let named = |name: &str| {
        let is_plain =
            files::name(name.as_ref()) == name && !name.starts_with('.') && !name.is_empty();
        let exists = parents.iter().any(|parent| parent.join(name).is_dir());
        (is_plain && exists).then(|| name.to_string())
    };
    let by_path = || {
        let real = target.real_path().ok()?;
        // A subfolder of cases is a part of its problem, and anything in a solver is that solver.
        let is_solver = |dir: &&Path| dir.parent() == Some(&parents[1]);
        let is_cases =
            |dir: &&Path| dir.parent() == Some(&parents[0]) && (*dir == real || real.is_file());
        named(&files::name(real.ancestors().find(|dir| is_solver(dir) || is_cases(dir))?))
    };
    target.to_str().and_then(named).or_else(by_path)
}

impl Home<'_> {
    /// Every name that has a solver crate or a folder of cases, in natural order.
    pub fn problems(&self) -> Result<Vec<String>> {
        let Some(workspace) = self.workspace else { return Ok(Vec::new()) };
        let all = [files::children(&workspace.solvers())?, files::children(&workspace.cases())?];
        let folders = all.iter().flatten().filter(|path| path.is_dir());
        let mut names: Vec<String> = folders.map(|path| files::name(path)).collect();
        names.order_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
        names.dedup();
        Ok(names)
    }

    pub fn sources_in(&self, dir: &Path) -> Result<Vec<PathBuf>> {
        files::children_where(dir, &|path| (self.is_source)(path) && path.is_file())
    }

    /// Without the bundles that we made of them.
    pub(super) fn own_sources_in(&self, dir: &Path) -> Result<Vec<PathBuf>> {
        let (all, ownership) = (self.sources_in(dir)?, Ownership { state: self.state.clone() });
        let is_a_bundle = |source: &PathBuf| {
            files::size(source).is_ok_and(|size| size > 0) && ownership.may_replace(source)
        };
        let own =
            Vec::from_iter(all.iter().filter(|it| all.len() == 1 || !is_a_bundle(it)).cloned());
        Ok(if own.is_empty() { all } else { own })
    }

    /// What a class hands in is never searched, or a student could plant cases.
    pub(super) fn may_search(&self, folder: &Path) -> bool {
        let is_the_class = |class: &PathBuf| folder.real_path().is_ok_and(|real| real == *class);
        self.cancel.check().is_ok() && !self.class.as_ref().is_some_and(is_the_class)
    }
}
