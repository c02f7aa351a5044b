//! From what the user typed to the places where problems lie: one, or all those below a folder.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail};

use super::beside::{self, Neighbours};
use super::search::{Entry, Standing};
use super::site::{Site, with_plain_spaces};
use super::{Home, icpc, naming, polygon, problem_meant_by};
use crate::model::names;
use crate::sys::files::{self, RealPath};

fn is_a_glob(target: &Path) -> bool {
    target.to_string_lossy().contains(['*', '?', '[', '{'])
}

impl Home<'_> {
    /// What a command means that names no problem: the one that it is given in, or else all.
    pub fn default_target(&self) -> Result<PathBuf> {
        let Some(workspace) = self.workspace else { return Ok(".".into()) };
        let here = Path::new(".").real_path()?;
        let is_in_a_problem =
            [workspace.cases(), workspace.solvers()].iter().any(|all| here.starts_with(all))
                || here != workspace.root
                    && !workspace.solvers().starts_with(&here)
                    && self.below(&here)?.iter().any(Entry::is_a_problem);
        Ok(if is_in_a_problem { ".".into() } else { workspace.root.clone() })
    }

    /// The one place that a target is, even if it is a folder of many problems.
    pub(super) fn site(&self, target: &Path) -> Result<Site> {
        if let Some(name) = self.workspace.and_then(|workspace| problem_meant_by(workspace, target))
        {
            return Ok(Site::Named(name));
        } else if target.is_dir() {
            return Ok(Site::Folder(target.into()));
        } else if target.is_file() && (self.is_source)(target) {
            let dir = files::parent(target).real_path()?;
            return Ok(Site::Source(target.into(), Rc::new(Neighbours::in_folder(self, &dir)?)));
        }
        let mut matches = self.matching(target)?;
        if let [first, second, ..] = &matches[..] {
            let [first, second] = [first, second].map(|site| site.path().display());
            bail!("`{}` could be {first} or {second}; name one by its path", target.display());
        }
        Ok(matches.remove(0))
    }

    /// The problems that a target stands for, if that is other than itself; and whether they are
    /// whichever happen to be there. `solutions` are those that the user has named.
    pub fn sites(
        &self,
        target: &Path,
        solutions: &[PathBuf],
        names_a_program: bool,
    ) -> Result<(Vec<Site>, bool)> {
        let is_a_name =
            self.workspace.is_some_and(|workspace| problem_meant_by(workspace, target).is_some());
        if !is_a_name && !target.exists() {
            let sites = self.matching(target)?;
            return if is_a_glob(target) { Ok((sites, true)) } else { Ok((Vec::new(), false)) };
        }
        let site = self.site(target)?;
        let Site::Folder(dir) = &site else { return Ok((Vec::new(), false)) };
        if names_a_program {
            return Ok((Vec::from_iter(self.site_of_solutions(dir, solutions)?), false));
        }
        let is_workspace = |root: &Path| dir.real_path().is_ok_and(|real| real == root);
        if self.workspace.is_some_and(|workspace| {
            [&workspace.root, &workspace.cases(), &workspace.solvers()]
                .into_iter()
                .any(|root| is_workspace(root))
        }) {
            return Ok((self.problems()?.into_iter().map(Site::Named).collect(), true));
        }
        let mut sites = self.sources_served_by(dir)?;
        if sites.is_empty() && !self.is_among_cases(dir)? {
            let below = self.below(dir)?;
            let is_itself = match Vec::from_iter(below.iter().filter(|it| it.is_a_problem()))[..] {
                [] => true,
                [only] => self.may_be_a_copy(&only.site, dir)?,
                _ => false,
            };
            sites.extend(below.into_iter().filter(|_| !is_itself).map(|entry| entry.site));
        }
        let is_many = sites.len() > 1;
        Ok((sites, is_many))
    }

    /// `backup/main.py` does not stand for the `main.py` above it.
    fn may_be_a_copy(&self, site: &Site, dir: &Path) -> Result<bool> {
        let folder = match site {
            Site::Source(path, _) => files::parent(path),
            _ => site.path(),
        };
        let is_repeated = |source: &PathBuf| {
            naming::name_of(source) == "main" || folder.join(files::name(source)).exists()
        };
        Ok(folder != dir && self.sources_in(dir)?.iter().any(is_repeated))
    }

    /// In a folder of many problems, `-s 1000.py` means that file's cases.
    fn site_of_solutions(&self, dir: &Path, solutions: &[PathBuf]) -> Result<Option<Site>> {
        let real = dir.real_path()?;
        let first = solutions.first().map(|it| if it.exists() { it.clone() } else { dir.join(it) });
        let Some(source) = first.filter(|path| path.is_file()) else { return Ok(None) };
        let neighbours = Neighbours::in_folder(self, &real)?;
        let name = naming::name_of(&source);
        let is_here = files::parent(&source).real_path()?.join(files::name(&source));
        let is_meant = neighbours.sources.contains(&is_here)
            && neighbours.is_owner(&source)
            && !neighbours.is_one_problem
            && !neighbours.has_undecided_cases(&name)
            && (neighbours.has_other_owners(&name) || !neighbours.is_alone(&name))
            && solutions.iter().all(|it| !neighbours.is_owner(it) || naming::name_of(it) == name);
        Ok(is_meant.then(|| Site::Source(source, neighbours.into())))
    }

    /// The source that a folder stands for: its only one with cases, if it has settings of its own.
    pub(super) fn only_source_in(&self, dir: &Path) -> Result<Option<Site>> {
        let real = dir.real_path()?;
        if icpc::is_package(dir) || polygon::is_package(dir) {
            return Ok(None);
        }
        let neighbours = Rc::new(Neighbours::in_folder(self, &real)?);
        let owners = Vec::from_iter(neighbours.sources.iter().filter(|it| neighbours.is_owner(it)));
        let [only] = owners[..] else { return Ok(None) };
        let has_settings = neighbours.records().next().is_some() && !neighbours.is_one_problem
            || beside::own_folders(only, &neighbours).iter().any(|own| super::is_marked(own));
        let is_clear =
            neighbours.is_one_problem || !neighbours.has_undecided_cases(&naming::name_of(only));
        let is_meant = has_settings && is_clear && neighbours.base == real;
        Ok(is_meant.then(|| Site::Source(files::shown(only).into(), neighbours.clone())))
    }

    /// By a name or a glob. There is at least one.
    fn matching(&self, target: &Path) -> Result<Vec<Site>> {
        let typed = target.to_string_lossy();
        if target.is_file() {
            bail!(
                "{typed} is a file in no known language; name a source, a problem or a folder of cases"
            );
        }
        let named = |name| Entry { site: Site::Named(name), standing: Standing::Problem };
        let mut all = match self.workspace {
            Some(_) => self.problems()?.into_iter().map(named).collect(),
            None => self.below(".".as_ref()).unwrap_or_default(),
        };
        self.cancel.check()?;
        let known = Vec::from_iter(all.iter().flat_map(|entry| entry.site.names()));
        let glob = with_plain_spaces(typed.trim_end_matches('/')).replace('/', "-");
        all.retain(|it| it.site.names().iter().any(|name| fast_glob::glob_match(&glob, name)));
        // `backup/1000.py`, which has no cases, is no rival of `1000.py`.
        if !is_a_glob(target) && all.iter().any(Entry::is_a_problem) {
            all.retain(Entry::is_a_problem);
        }
        if all.is_empty() {
            let hint = match self.source_much_like(target) {
                Some(source) => format!("; did you mean `{}`?", files::with_slashes(&source)),
                None => names::suggest(&typed, known.iter().map(String::as_str)),
            };
            bail!("there is no problem or folder `{typed}`{hint}");
        }
        Ok(all.into_iter().map(|entry| entry.site).collect())
    }

    /// `a.cpp` for `a`, or `Main.java` for `main.java`.
    fn source_much_like(&self, target: &Path) -> Option<PathBuf> {
        let stem = files::stem(target).to_lowercase();
        let sources = self.sources_in(files::parent(target)).ok()?;
        let source = sources.iter().find(|source| files::stem(source).to_lowercase() == stem)?;
        Some(target.with_file_name(files::name(source)))
    }
}
