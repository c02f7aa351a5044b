//! Where problems are looked for: the workspace, if there is one, and any folder by its path.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::beside::Neighbours;
use super::draft::Draft;
use super::sites::Site;
use super::{Overrides, Settings, beside, folder, icpc, polygon};
use crate::model::{Problem, Sorting, Storage, Workspace};
use crate::sys::cancel::Cancel;
use crate::sys::config::Config;
use crate::sys::files::{self, RealPath};
use crate::sys::manifest;

pub struct Home<'a> {
    pub workspace: Option<&'a Workspace>,
    /// Whether a file is in a language that can be run.
    pub is_source: Box<dyn Fn(&Path) -> bool + 'a>,
    /// How the user starts this program, for the commands that messages suggest.
    pub invocation: &'static str,
    pub config: &'a Config,
    /// Where the judge keeps files of its own.
    pub state: Option<PathBuf>,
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

    /// `target` is a problem's name, a source file or any folder of cases.
    pub fn load(&self, target: &Path, overrides: &Overrides) -> Result<Problem> {
        self.draft(target)?.finish(self, overrides)
    }

    pub fn load_site(&self, site: &Site, overrides: &Overrides) -> Result<Problem> {
        self.cancel.check()?;
        self.draft_of(site)?.finish(self, overrides)
    }

    /// The problem as it will be once its problem.toml has gained what it lacks of `settings`.
    pub fn load_with(&self, target: &Path, settings: &Settings) -> Result<Problem> {
        let draft = self.draft(target)?;
        Draft { settings: settings.beneath_file(&draft.dir)?, ..draft }
            .finish(self, &Overrides::default())
    }

    pub(super) fn draft(&self, target: &Path) -> Result<Draft> {
        let site = self.site(target)?;
        if let Site::Folder(dir) = &site
            && let Some(only) = self.only_source_in(dir)?
        {
            return self.draft_of(&only);
        }
        let mut draft = self.draft_of(&site)?;
        if matches!(site, Site::Named(_)) && target.is_file() {
            draft.choose(&target.real_path()?);
            draft.target = target.to_string_lossy().into();
        }
        Ok(draft)
    }

    fn draft_of(&self, site: &Site) -> Result<Draft> {
        match (site, self.workspace) {
            (Site::Named(name), Some(workspace)) => {
                let solver = Some(workspace.solvers().join(name)).filter(|solver| solver.is_dir());
                let dir = workspace.cases().join(name);
                self.read(Draft {
                    target: name.clone(),
                    name: name.clone(),
                    dir,
                    solver,
                    ..Draft::default()
                })
            }
            (Site::Named(name), None) => bail!("there is no workspace to find `{name}` in"),
            (Site::Folder(dir), _) => {
                self.draft_of_part(dir)?.map_or_else(|| self.draft_of_folder(dir), Ok)
            }
            (Site::Source(typed, neighbours), _) => {
                let source = files::parent(typed).real_path()?.join(files::name(typed));
                beside::read(self, &source, neighbours, typed.to_string_lossy().into())
            }
        }
    }

    pub(super) fn draft_of_folder(&self, target: &Path) -> Result<Draft> {
        let (dir, target) = (target.real_path()?, target.to_string_lossy().into_owned());
        self.read(Draft { name: files::name(&dir), target, dir, ..Draft::default() })
    }

    /// A subfolder of a problem's cases is judged as that problem is.
    fn draft_of_part(&self, target: &Path) -> Result<Option<Draft>> {
        let dir = target.real_path()?;
        let is_marked =
            |dir: &Path| super::is_marked(dir) || icpc::is_package(dir) || polygon::is_package(dir);
        if is_marked(&dir) || !self.sources_in(&dir)?.is_empty() {
            return Ok(None);
        }
        let has_roles = |dir: &Path| {
            self.sources_in(dir)
                .unwrap_or_default()
                .iter()
                .map(|source| files::stem(source))
                .any(|stem| stem.eq_ignore_ascii_case("main") || folder::role_of(&stem).is_some())
        };
        let holds_only_cases = |below: &Path| {
            below
                .iter()
                .next()
                .is_some_and(|first| beside::is_case_folder(&first.to_string_lossy()))
        };
        let is_problem = |above: &&Path| {
            is_marked(above)
                || self
                    .workspace
                    .is_some_and(|workspace| above.parent() == Some(&workspace.cases()))
                || has_roles(above)
                    && dir
                        .strip_prefix(above)
                        .is_ok_and(|below| below.iter().count() == 1 || holds_only_cases(below))
        };
        let Some(whole) = dir.ancestors().skip(1).take(4).find(is_problem) else { return Ok(None) };
        let mut draft = self.draft_of(&self.site(whole)?)?;
        // A part has no total. A checker's points on a case then count as less than full marks.
        draft.groups = None;
        let prefix = format!("{}/", files::with_slashes(dir.strip_prefix(whole)?));
        draft.other_cases =
            draft.cases.iter().filter(|case| !case.name.starts_with(&prefix)).cloned().collect();
        draft.cases.retain_mut(|case| {
            case.name.strip_prefix(&prefix).map(String::from).map(|name| case.name = name).is_some()
        });
        draft.findings.skipped_cases.retain(|(case, _)| case.starts_with(&prefix));
        draft.findings.nested.retain(|nested| nested.dir.starts_with(&dir));
        // The whole may not look there, as in a folder that is hidden.
        if draft.cases.is_empty() {
            return Ok(None);
        }
        draft.storage = Some(Storage { dir: dir.clone(), prefix: String::new(), is_shared: false });
        Ok(Some(Draft {
            name: files::name(&dir),
            target: target.to_string_lossy().into(),
            is_partial: true,
            ..draft
        }))
    }

    fn read(&self, mut draft: Draft) -> Result<Draft> {
        if icpc::is_package(&draft.dir) {
            icpc::read(&mut draft)?
        } else if polygon::is_package(&draft.dir) {
            polygon::read(&mut draft)?
        } else {
            folder::read(&mut draft, self)?;
            if draft.solver.is_none()
                && [".cph", manifest::FILE].iter().any(|it| draft.dir.join(it).exists())
            {
                let neighbours = Neighbours::in_folder(self, &draft.dir)?;
                beside::add_records(&mut draft, self, &neighbours)?;
            }
        }
        Ok(draft)
    }
}
