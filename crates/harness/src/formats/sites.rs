//! From what the user typed to the places where problems lie: one, or all those below a folder.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail};

use super::beside::{self, CASE_FOLDERS, Neighbours};
use super::{Home, folder, icpc, polygon, problem_meant_by};
use crate::model::names;
use crate::sys::files::{self, RealPath};

const DEEPEST: usize = 10;
/// They hold other people's code, or what a build made.
const NOT_SEARCHED: [&str; 6] =
    ["node_modules", "venv", "__pycache__", "__MACOSX", "target", "build"];

/// Paths are as the user would type them.
pub enum Site {
    /// A problem of the workspace.
    Named(String),
    Folder(PathBuf),
    Source(PathBuf, Rc<Neighbours>),
}

impl Site {
    fn path(&self) -> &Path {
        match self {
            Site::Named(name) => name.as_ref(),
            Site::Folder(path) | Site::Source(path, _) => path,
        }
    }
    /// Its path with dashes, and each ending of that: `atcoder/abc400/a.py` is `abc400-a` too.
    fn names(&self) -> Vec<String> {
        let path = match self {
            Site::Named(name) => return vec![name.clone()],
            Site::Folder(path) => path.clone(),
            Site::Source(path, _) => path.with_extension(""),
        };
        let mut parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        parts.retain(|part| !["src", "bin", "."].contains(&&**part));
        (0..parts.len()).map(|first| parts[first..].join("-")).collect()
    }
}

impl Home<'_> {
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
            let is_a_glob = target.to_string_lossy().contains(['*', '?', '[', '{']);
            return if is_a_glob { Ok((sites, true)) } else { Ok((Vec::new(), false)) };
        }
        let site = self.site(target)?;
        let Site::Folder(dir) = &site else { return Ok((Vec::new(), false)) };
        if names_a_program {
            return Ok((self.own_sites(dir, solutions)?.unwrap_or_default(), false));
        }
        let is_workspace = |root: &Path| dir.real_path().is_ok_and(|real| real == root);
        if self.workspace.is_some_and(|workspace| {
            [&workspace.root, &workspace.cases(), &workspace.solvers()]
                .into_iter()
                .any(|root| is_workspace(root))
        }) {
            return Ok((self.problems()?.into_iter().map(Site::Named).collect(), true));
        }
        let below = self.below(dir)?;
        // Beside `a.cpp`, `b.cpp` and `1.in`, a case may be called `a` by chance.
        if matches!(&below[..], [Site::Source(_, neighbours)] if neighbours.is_flat && neighbours.has_common_cases() && neighbours.records.is_empty())
        {
            return Ok((Vec::new(), false));
        }
        let is_many = below.len() > 1;
        Ok((below, is_many))
    }

    /// In a flat folder, `-s 1000.py` means that file's cases.
    fn own_sites(&self, dir: &Path, solutions: &[PathBuf]) -> Result<Option<Vec<Site>>> {
        let real = dir.real_path()?;
        let paths = Vec::from_iter(
            solutions
                .iter()
                .map(|typed| if typed.exists() { typed.clone() } else { dir.join(typed) }),
        );
        if paths.is_empty()
            || !paths.iter().all(|path| {
                path.is_file() && files::parent(path).real_path().is_ok_and(|parent| parent == real)
            })
        {
            return Ok(None);
        }
        let (neighbours, key) =
            (Neighbours::in_folder(self, &real)?, beside::key(&files::stem(&paths[0])));
        let is_one = paths.iter().all(|path| beside::key(&files::stem(path)) == key)
            && neighbours.owners.contains(&key);
        let has_only_records = neighbours.cases.is_empty() && !neighbours.records.is_empty();
        let is_apart = neighbours.is_flat && !neighbours.has_common_cases() || has_only_records;
        Ok((is_one && is_apart).then(|| vec![Site::Source(paths[0].clone(), Rc::new(neighbours))]))
    }

    /// By a name or a glob. There is at least one.
    fn matching(&self, target: &Path) -> Result<Vec<Site>> {
        let typed = target.to_string_lossy();
        if target.is_file() {
            bail!(
                "{typed} is a file in no known language; name a source, a problem or a folder of cases"
            );
        }
        let mut all = match self.workspace {
            Some(_) => self.problems()?.into_iter().map(Site::Named).collect(),
            None => self.below(".".as_ref()).unwrap_or_default(),
        };
        let known = Vec::from_iter(all.iter().flat_map(Site::names));
        let glob = typed.trim_end_matches('/').replace('/', "-");
        all.retain(|site| site.names().iter().any(|name| fast_glob::glob_match(&glob, name)));
        if all.is_empty() {
            let hint = match self.source_much_like(target) {
                Some(source) => format!("; did you mean `{}`?", files::with_slashes(&source)),
                None => names::suggest(&typed, known.iter().map(String::as_str)),
            };
            bail!("there is no problem or folder `{typed}`{hint}");
        }
        Ok(all)
    }

    /// `a.cpp` for `a`, or `Main.java` for `main.java`.
    fn source_much_like(&self, target: &Path) -> Option<PathBuf> {
        let stem = files::stem(target).to_lowercase();
        let sources = self.sources_in(files::parent(target)).ok()?;
        let source = sources.iter().find(|source| files::stem(source).to_lowercase() == stem)?;
        Some(target.with_file_name(files::name(source)))
    }

    pub(super) fn below(&self, dir: &Path) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        self.search(dir, 0, &mut sites).map(|()| sites)
    }

    fn search(&self, dir: &Path, depth: usize, sites: &mut Vec<Site>) -> Result<()> {
        self.cancel.check()?;
        if icpc::is_package(dir) || polygon::is_package(dir) {
            sites.push(Site::Folder(dir.into()));
            return Ok(());
        }
        let real = dir.real_path()?;
        let neighbours = Rc::new(Neighbours::in_folder(self, &real)?);
        let typed = |path: &Path| {
            if dir == Path::new(".") {
                files::name(path).into()
            } else {
                dir.join(files::name(path))
            }
        };
        let is_marked = super::is_marked(dir);
        let has_main = neighbours.sources.iter().any(|(key, _)| key == "main");
        let has_a_record = neighbours
            .owners
            .iter()
            .any(|key| neighbours.cases.iter().all(|(owner, _)| owner.as_ref() != Some(key)));
        let is_one = !neighbours.sources.is_empty()
            && !neighbours.is_flat
            && (is_marked
                || neighbours.has_common_cases()
                || has_main && neighbours.owners.is_empty() && !neighbours.cases.is_empty());
        if is_one && neighbours.base == real && !has_a_record {
            sites.push(Site::Folder(dir.into()));
        } else {
            let is_a_problem = |(key, source): &&(String, PathBuf)| {
                let role = files::stem(source)
                    .rsplit(['_', '-', '.'])
                    .next()
                    .map(str::to_lowercase)
                    .unwrap_or_default();
                (neighbours.owners.contains(key) || is_one && key == "main")
                    && role != "brute"
                    && folder::role_of(&role).is_none()
            };
            let sources = neighbours.sources.iter().filter(is_a_problem);
            sites
                .extend(sources.map(|(_, source)| Site::Source(typed(source), neighbours.clone())));
        }
        for child in files::children(dir)?
            .iter()
            .filter(|child| depth < DEEPEST && child.is_dir() && !child.is_symlink())
        {
            let name = files::name(child);
            let holds_cases = !neighbours.sources.is_empty() && CASE_FOLDERS.contains(&&*name);
            if !holds_cases
                && !NOT_SEARCHED.contains(&&*name)
                && folder::role_of(&name).is_none()
                && !child.join("CACHEDIR.TAG").exists()
                && child.read_dir().is_ok()
            {
                self.search(&typed(child), depth + 1, sites)?;
            }
        }
        Ok(())
    }
}
