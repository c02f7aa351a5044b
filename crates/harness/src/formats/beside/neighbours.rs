//! The sources of one folder, the cases around them, and whether they are all one problem.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::belongings::{Belongings, Finds, Kept};
use super::{compete, cph};
use crate::formats::cases::{self, Found};
use crate::formats::naming::{self, Label, NamedFor, is_case_folder, name_of};
use crate::formats::{Home, near_misses};
use crate::model::Helper;
use crate::sys::{file_names, files, manifest};

pub struct Neighbours {
    /// Where cases are looked for: the sources' folder, or the root of their Cargo package.
    pub base: PathBuf,
    /// Each may be a problem, so the helpers are not among them.
    pub sources: Vec<PathBuf>,
    pub names: HashSet<String>,
    /// As `gen.py` and `brute.py`, which do not say what they are for.
    pub helpers: Vec<PathBuf>,
    /// The sources in languages that cannot be run. They keep the cases that are named for them.
    pub foreign: Vec<PathBuf>,
    /// The subfolders in which cases were looked for.
    pub searched: Vec<PathBuf>,
    /// The files that look like settings.
    pub lookalikes: Vec<PathBuf>,
    pub is_one_problem: bool,
    by_name: HashMap<String, Belongings>,
    /// The names that have cases of their own.
    owners: HashSet<String>,
    are_labelled_apart: bool,
    unnamed: Finds,
    /// Those that seem named for a source that is not here. They never make the folder one problem.
    of_absent: Finds,
}

impl Neighbours {
    /// `dir` is absolute.
    pub fn in_folder(home: &Home, dir: &Path) -> Result<Neighbours> {
        let (base, source_dirs) = base_and_source_dirs(dir);
        let mut all = Vec::new();
        for dir in &source_dirs {
            all.extend(home.own_sources_in(dir)?);
        }
        all.retain(|source| {
            source_dirs.len() == 1
                || !["src/lib.rs", "build.rs"].iter().any(|it| base.join(it) == *source)
        });
        let mut neighbours = Neighbours {
            lookalikes: if all.is_empty() {
                Vec::new()
            } else {
                near_misses::lookalikes(&source_dirs)
            },
            base,
            sources: Vec::new(),
            names: HashSet::new(),
            helpers: Vec::new(),
            foreign: Vec::new(),
            searched: Vec::new(),
            is_one_problem: false,
            by_name: HashMap::new(),
            owners: HashSet::new(),
            are_labelled_apart: false,
            unnamed: Finds::default(),
            of_absent: Finds::default(),
        };
        neighbours.sort_sources(all);
        if !neighbours.sources.is_empty() {
            neighbours.find_records(&source_dirs);
            neighbours.foreign = files::children_where(&neighbours.base, &|path| {
                file_names::is_in_some_language(path) && !(home.is_source)(path) && path.is_file()
            })?;
            let searched = RefCell::new(Vec::new());
            let enters = |folder: &Path| {
                let has_sources = source_dirs.iter().any(|dir| dir == folder);
                let enters = home.may_search(folder)
                    && (has_sources || neighbours.holds_their_cases(home, folder));
                searched.borrow_mut().extend(enters.then(|| folder.to_path_buf()));
                enters
            };
            let found = cases::discover_where(&neighbours.base, &enters)?;
            neighbours.searched = searched.take();
            home.cancel.check()?;
            neighbours.sort_cases(found);
            neighbours.is_one_problem = neighbours.are_one_problem();
        }
        Ok(neighbours)
    }

    pub fn belongings(&self, name: &str) -> Option<&Belongings> {
        self.by_name.get(name)
    }

    pub fn is_owner(&self, source: &Path) -> bool {
        self.owners.contains(&name_of(source))
    }

    pub fn has_other_owners(&self, name: &str) -> bool {
        self.owners.len() > usize::from(self.owners.contains(name))
    }

    /// Whether nothing suggests that a source has to share the folder with another problem.
    pub fn is_alone(&self, name: &str) -> bool {
        self.is_one_problem || !self.has_other_owners(name) && !self.are_labelled_apart
    }

    pub fn records(&self) -> impl Iterator<Item = (&Path, &Kept)> {
        let firsts = self.sources.iter().filter_map(|source| {
            self.belongings(&name_of(source)).filter(|own| own.sources[0] == *source)
        });
        firsts.flat_map(|own| own.records.iter().map(|kept| (&*own.sources[0], kept)))
    }

    /// Those that may be any source's, since they have none's name.
    pub fn undecided(&self) -> [&Finds; 2] {
        [&self.unnamed, &self.of_absent]
    }

    pub fn all_finds(&self) -> impl Iterator<Item = &Finds> {
        self.by_name.values().map(|own| &own.finds).chain(self.undecided())
    }

    pub fn has_undecided_cases(&self, name: &str) -> bool {
        self.undecided().iter().any(|finds| !finds.is_empty())
            || self.belongings(name).is_some_and(|own| !own.contested.is_empty())
    }

    pub fn has_owners(&self) -> bool {
        !self.owners.is_empty()
    }

    /// Otherwise its sources without cases are taken to solve the same problem as the one with.
    pub fn holds_many(&self) -> bool {
        self.owners.len() > 1 || self.are_labelled_apart
    }

    fn has_unnamed_cases(&self) -> bool {
        !self.unnamed.is_empty()
    }

    fn sort_sources(&mut self, all: Vec<PathBuf>) {
        let is_role = |word: &str| word == "brute" || Helper::named(word).is_some();
        let stems = HashSet::<_>::from_iter(all.iter().map(|source| name_of(source)));
        let is_the_only = stems.len() == 1;
        for source in all {
            let (name, stem) = (name_of(&source), files::stem(&source));
            let served = naming::beginnings(&name).next().filter(|it| stems.contains(*it));
            match served.map(|served| (served, &name[served.len() + 1..])) {
                Some((served, role)) if is_role(role) && stem.ends_with(role) => self
                    .by_name
                    .entry(served.into())
                    .or_default()
                    .helpers
                    .push((role.into(), source)),
                _ if is_role(&stem) && !(is_the_only && stem == "brute") => {
                    self.helpers.push(source)
                }
                _ => {
                    self.by_name.entry(name.clone()).or_default().sources.push(source.clone());
                    self.names.insert(name);
                    self.sources.push(source);
                }
            }
        }
        for beginning in self.names.iter().flat_map(|name| naming::beginnings(name)) {
            if let Some(own) = self.by_name.get_mut(beginning) {
                own.begins_another = true;
            }
        }
        self.are_labelled_apart = naming::are_labelled_apart(&self.names);
    }

    fn find_records(&mut self, source_dirs: &[PathBuf]) {
        let of_cph = HashMap::<_, _>::from_iter(
            source_dirs.iter().map(|dir| (dir.as_path(), cph::Index::of_folder(dir))),
        );
        for source in &self.sources {
            let kept = [
                of_cph[files::parent(source)]
                    .record_of(source)
                    .map(|path| Kept { path, read: cph::read }),
                compete::suite_of(&self.base, source)
                    .map(|path| Kept { path, read: compete::read }),
            ];
            for kept in kept.into_iter().flatten() {
                self.owners.insert(name_of(source));
                self.by_name.entry(name_of(source)).or_default().records.push(kept);
            }
        }
    }

    /// A folder with a solution of its own does not. The rest of a home folder is not searched.
    fn holds_their_cases(&self, home: &Home, folder: &Path) -> bool {
        let mut parts = folder.strip_prefix(&self.base).unwrap_or(folder).iter();
        let top = parts.next().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_a_solution = || {
            let sources = home.sources_in(folder).unwrap_or_default();
            sources.iter().any(|source| Helper::named(&files::stem(source)).is_none())
        };
        let is_likely = parts.next().is_some()
            || self.names.contains(&top)
            || self.names.contains("main")
            || !cases::right_in(folder).is_empty();
        is_case_folder(&top) || is_likely && !has_a_solution()
    }

    fn sort_cases(&mut self, found: Found) {
        let mut sources = self.names.clone();
        sources.extend(self.foreign.iter().map(|source| name_of(source)));
        let unusable = found.faults.iter().chain(&found.left_out).map(|(name, _)| name);
        for name in found.cases.iter().map(|case| &case.name).chain(unusable) {
            if let NamedFor::Source(owner) = naming::named_for(name, &sources) {
                self.owners.insert(owner);
            }
        }
        let is_a_letter = |name: &str| naming::label(name).map(|label| label == Label::Letter);
        let kinds = HashSet::<_>::from_iter(self.names.iter().filter_map(|name| is_a_letter(name)));
        let is_like_a_source = |name: &str| is_a_letter(name).is_some_and(|it| kinds.contains(&it));
        let mut sort =
            |case: &str, put: &mut dyn FnMut(&mut Finds)| match naming::named_for(case, &sources) {
                NamedFor::Source(owner) => put(&mut self.by_name.entry(owner).or_default().finds),
                NamedFor::Either([one, other]) => {
                    for (name, rival) in [(&one, &other), (&other, &one)] {
                        let contested =
                            &mut self.by_name.entry(name.clone()).or_default().contested;
                        contested.push((case.into(), rival.clone()));
                    }
                }
                NamedFor::Absent(name)
                    if is_like_a_source(&name)
                        || !self.owners.is_empty()
                            && case.to_lowercase().contains(&format!("/{name}/")) =>
                {
                    put(&mut self.of_absent)
                }
                _ if cases::is_scratch(case) && self.owners.len() > 1 => {}
                _ => put(&mut self.unnamed),
            };
        for case in found.cases {
            sort(&case.name, &mut |finds| finds.cases.push(case.clone()));
        }
        for (name, fault) in found.faults {
            sort(&name, &mut |finds| finds.faults.push(fault.clone()));
        }
        for entry in found.left_out {
            sort(&entry.0, &mut |finds| finds.left_out.push(entry.clone()));
        }
    }

    fn are_one_problem(&self) -> bool {
        let has_many_owners = self.owners.len() > 1;
        if crate::formats::is_marked(&self.base) {
            return !has_many_owners || self.has_unnamed_cases();
        }
        let is_the_only = self.names.len() == 1;
        is_the_only && super::baekjoon_hub_title(&self.base).is_some()
            || self.has_unnamed_cases()
                && (is_the_only
                    || self.names.contains("main") && !has_many_owners
                    || self.owners.is_empty() && !self.are_labelled_apart)
    }
}

/// The sources of a Cargo package are neighbours, wherever in it they lie.
fn base_and_source_dirs(dir: &Path) -> (PathBuf, Vec<PathBuf>) {
    let dirs = |root: &Path| vec![root.into(), root.join("src"), root.join("src/bin")];
    let is_root = |root: &&Path| {
        dirs(root).iter().any(|known: &PathBuf| known == dir) && root.join(manifest::FILE).is_file()
    };
    match dir.ancestors().take(3).find(is_root) {
        Some(root) => (root.into(), dirs(root)),
        None => (dir.into(), vec![dir.into()]),
    }
}
