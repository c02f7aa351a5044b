//! Where problems are looked for: the workspace, if there is one, and any folder by its path.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::{Overrides, Settings, folder, icpc};
use crate::model::{Problem, Workspace, names};
use crate::sys::files;

pub struct Home<'a> {
    pub workspace: Option<&'a Workspace>,
    /// Whether a file is in a language that can be run.
    pub is_source: Box<dyn Fn(&Path) -> bool + 'a>,
    /// How the user starts this program, for the commands that messages suggest.
    pub invocation: &'static str,
}

pub fn workspace_around_here() -> Option<Workspace> {
    let is_root =
        |dir: &&Path| dir.join("Cargo.toml").is_file() && dir.join("crates/solvers").is_dir();
    env::current_dir().ok()?.ancestors().find(is_root).map(|root| Workspace { root: root.into() })
}

/// The problem that `target` names, or whose crate or cases it is the path of.
pub fn problem_meant_by(workspace: &Workspace, target: &Path) -> Option<String> {
    let parents = [workspace.cases(), workspace.solvers()];
    let named = |name: &str| {
        let is_plain =
            files::name(name.as_ref()) == name && !name.starts_with('.') && !name.is_empty();
        let exists = parents.iter().any(|parent| parent.join(name).is_dir());
        (is_plain && exists).then(|| name.to_string())
    };
    let is_inside = |real: &PathBuf| parents.iter().any(|parent| real.parent() == Some(parent));
    let by_path = || named(&files::name(&target.canonicalize().ok().filter(is_inside)?));
    target.to_str().and_then(named).or_else(by_path)
}

impl Home<'_> {
    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace.context(
            "this needs a workspace (a Cargo.toml beside crates/solvers); run it inside one",
        )
    }

    /// Every name that has a solver crate or a folder of cases, in natural order.
    pub fn problems(&self) -> Result<Vec<String>> {
        let workspace = self.workspace()?;
        let all = [files::children(&workspace.solvers())?, files::children(&workspace.cases())?];
        let folders = all.iter().flatten().filter(|path| path.is_dir());
        let mut names: Vec<String> = folders.map(|path| files::name(path)).collect();
        names.sort_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
        names.dedup();
        Ok(names)
    }

    /// `target` is a problem's name, or the path of any folder of cases.
    pub fn load(&self, target: &Path, overrides: &Overrides) -> Result<Problem> {
        self.draft(target)?.finish(overrides)
    }

    /// The problem as it will be once its problem.toml has gained what it lacks of `settings`.
    pub fn load_with(&self, target: &Path, settings: &Settings) -> Result<Problem> {
        let draft = self.draft(target)?;
        Draft { settings: settings.beneath_file(&draft.dir)?, ..draft }
            .finish(&Overrides::default())
    }

    fn draft(&self, target: &Path) -> Result<Draft> {
        let Some((workspace, name)) = self
            .workspace
            .and_then(|workspace| Some((workspace, problem_meant_by(workspace, target)?)))
        else {
            return self.draft_of_folder(target);
        };
        let solver = Some(workspace.solvers().join(&name)).filter(|solver| solver.is_dir());
        let dir = workspace.cases().join(&name);
        self.read(Draft { target: name.clone(), name, dir, solver, ..Draft::default() })
    }

    pub(super) fn draft_of_folder(&self, target: &Path) -> Result<Draft> {
        let typed = target.to_string_lossy().into_owned();
        ensure!(
            !target.is_file(),
            "{typed} is a file; name a problem or a folder of cases, and give a solution with -s"
        );
        if !target.is_dir() {
            let known = self.problems().unwrap_or_default();
            let hint = names::suggest(&typed, known.iter().map(String::as_str));
            bail!("there is no problem or folder `{typed}`{hint}");
        }
        let dir = target.canonicalize()?;
        self.read(Draft { name: files::name(&dir), target: typed, dir, ..Draft::default() })
    }

    fn read(&self, mut draft: Draft) -> Result<Draft> {
        match icpc::is_package(&draft.dir) {
            true => icpc::read(&mut draft)?,
            false => folder::read(&mut draft, self)?,
        }
        Ok(draft)
    }
}
