//! Every problem below a folder. No case and no source goes unlisted: what lacks the other is found
//! too, so that a run can say that it was skipped.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::beside::{self, Neighbours};
use super::{Home, Site, cases, icpc, naming, polygon};
use crate::model::Helper;
use crate::sys::files::{self, RealPath};

/// They hold other people's code, or what a build made, unless a problem has that name.
const NOT_SEARCHED: [&str; 6] =
    ["node_modules", "venv", "__pycache__", "__MACOSX", "target", "build"];

pub struct Entry {
    pub site: Site,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Problem,
    LacksCases,
    LacksSource,
}

impl Entry {
    pub fn is_a_problem(&self) -> bool {
        self.standing == Standing::Problem
    }
}

struct Search<'a> {
    home: &'a Home<'a>,
    /// The real path of the folder in which it started.
    root: PathBuf,
    /// The real paths of the folders that it has been in, since links may lead to one twice.
    visited: HashSet<PathBuf>,
    /// The folders whose cases a source above them has, or lists as undecided.
    accounted_for: HashSet<PathBuf>,
}

impl Home<'_> {
    pub(super) fn below(&self, dir: &Path) -> Result<Vec<Entry>> {
        let (visited, accounted_for) = (HashSet::new(), HashSet::new());
        Search { home: self, root: dir.real_path()?, visited, accounted_for }.folder(dir, false)
    }
}

impl Search<'_> {
    /// `is_inside` says whether a folder above is one problem, which has all the cases below it.
    fn folder(&mut self, dir: &Path, is_inside: bool) -> Result<Vec<Entry>> {
        self.home.cancel.check()?;
        let real = dir.real_path()?;
        let site = if real == self.root { Site::Folder } else { Site::Found };
        let itself = |standing| Entry { site: site(dir.into()), standing };
        if !self.visited.insert(real.clone()) {
            return Ok(Vec::new());
        } else if icpc::is_package(dir) || polygon::is_package(dir) {
            return Ok(vec![itself(Standing::Problem)]);
        } else if dir.read_dir().is_err() {
            return Ok(Vec::from_iter((!is_inside).then(|| itself(Standing::LacksSource))));
        }
        let neighbours = Rc::new(Neighbours::in_folder(self.home, &real)?);
        self.accounted_for.extend(neighbours.searched.iter().cloned());
        let mut own = entries_of(dir, &real, &neighbours);
        let is_whole = matches!(&own[..], [Entry { site: Site::Folder(_), .. }]);
        let mut below = Vec::new();
        for child in self.subfolders(dir, &neighbours)? {
            below.extend(self.folder(&child, is_inside || is_whole)?);
        }
        if is_inside || !own.is_empty() || neighbours.base != real {
            own.extend(below);
            return Ok(own);
        }

        let has_problems = below.iter().any(Entry::is_a_problem);
        let mut unclaimed = below.iter().filter(|it| it.standing == Standing::LacksSource);
        if !neighbours.sources.is_empty() {
            // Above other problems, a source with no cases is a template or a tool.
            if !has_problems && unclaimed.next().is_some() {
                return Ok(vec![itself(Standing::Problem)]);
            } else if !has_problems && !self.accounted_for.contains(&real) {
                below.insert(0, itself(Standing::LacksCases));
            }
        } else if !self.accounted_for.contains(&real) {
            let loose = cases::right_in(&real);
            let is_filed = |it: &Entry| {
                files::parent(it.site.path()) == dir
                    && naming::is_case_folder(&files::name(it.site.path()))
            };
            if !has_problems && (!loose.is_empty() || unclaimed.any(is_filed)) {
                return Ok(vec![itself(Standing::LacksSource)]);
            } else if loose.iter().any(|case| !cases::is_scratch(case)) {
                below.insert(0, itself(Standing::LacksSource));
            }
        }
        Ok(below)
    }

    fn subfolders(&self, dir: &Path, neighbours: &Neighbours) -> Result<Vec<PathBuf>> {
        let is_searched = |child: &Path| {
            let name = files::name(child);
            let serves_the_sources =
                naming::is_case_folder(&name) || Helper::named(&name).is_some();
            let has_cases = || {
                let filed =
                    files::children_where(child, &|it| naming::is_case_folder(&files::name(it)));
                let mut all = filed.unwrap_or_default().into_iter().chain([child.into()]);
                all.any(|dir| !cases::right_in(&dir).is_empty())
            };
            child.is_dir()
                && (neighbours.sources.is_empty() || !serves_the_sources)
                && !child.join("CACHEDIR.TAG").exists()
                && (!NOT_SEARCHED.contains(&&*name) || has_cases())
                && self.home.may_search(child)
                && !self.is_a_shortcut(child)
        };
        Ok(files::children_where(dir, &is_searched)?.iter().map(|it| typed(dir, it)).collect())
    }

    /// A link to a folder above the root, or to one that is searched under its own name.
    fn is_a_shortcut(&self, folder: &Path) -> bool {
        let is_searched = |below: &Path| {
            let mut names = below.iter().map(|name| name.to_string_lossy());
            names.all(|name| !name.starts_with('.') && !NOT_SEARCHED.contains(&&*name))
        };
        folder.is_symlink()
            && folder.real_path().is_ok_and(|real| {
                self.root.starts_with(&real) || real.strip_prefix(&self.root).is_ok_and(is_searched)
            })
    }
}

/// What the sources of one folder make of it. There is nothing if none of them may have a case.
fn entries_of(dir: &Path, real: &Path, neighbours: &Rc<Neighbours>) -> Vec<Entry> {
    let is_here = |source: &&PathBuf| files::parent(source) == real;
    let here = Vec::from_iter(neighbours.sources.iter().filter(is_here));
    let is_whole = match neighbours.is_one_problem {
        true => here.iter().all(|source| {
            !beside::own_folders(source, neighbours).iter().any(|own| super::is_marked(own))
        }),
        // Judging it will ask which source is meant.
        false => {
            !neighbours.has_owners()
                && here.iter().any(|it| neighbours.has_undecided_cases(&naming::name_of(it)))
        }
    };
    if is_whole && !here.is_empty() && neighbours.base == real {
        return vec![Entry { site: Site::Folder(dir.into()), standing: Standing::Problem }];
    }
    let has_main = neighbours.names.contains("main");
    let standing = |source: &Path| {
        let name = naming::name_of(source);
        let is_contested = neighbours.belongings(&name).is_some_and(|it| !it.contested.is_empty());
        if neighbours.is_owner(source) || is_contested || is_whole && (!has_main || name == "main")
        {
            return Some(Standing::Problem);
        }
        let is_an_alternative = is_whole || neighbours.is_one_problem || !neighbours.holds_many();
        (neighbours.has_owners() && !is_an_alternative).then_some(Standing::LacksCases)
    };
    let foreign = neighbours.foreign.iter().filter(is_here).filter(|source| {
        neighbours.is_owner(source) && !neighbours.names.contains(&naming::name_of(source))
    });
    let entry = |source: &PathBuf| {
        let site = Site::Source(typed(dir, source), neighbours.clone());
        Some(Entry { site, standing: standing(source)? })
    };
    here.into_iter().chain(foreign).filter_map(entry).collect()
}

/// A child of `dir`, as the user would type it.
fn typed(dir: &Path, child: &Path) -> PathBuf {
    let name = child.file_name().unwrap_or_default();
    if dir == Path::new(".") { name.into() } else { dir.join(name) }
}
