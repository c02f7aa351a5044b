//! The sources of one folder, the cases around them, and whether they are all one problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::naming::{self, Label, NamedFor, is_case_folder, name_of};
use super::record::Record;
use super::{compete, cph};
use crate::formats::cases::{self, Found};
use crate::formats::{Home, folder, near_misses};
use crate::model::Case;
use crate::sys::{files, manifest};

pub struct Neighbours {
    /// Where cases are looked for: the sources' folder, or the root of their Cargo package.
    pub base: PathBuf,
    /// Each may be a problem, so the helpers are not among them.
    pub sources: Vec<PathBuf>,
    pub names: HashSet<String>,
    /// As `gen.py` and `brute.py`, which do not say what they are for.
    pub helpers: Vec<PathBuf>,
    /// The files that look like settings.
    pub lookalikes: Vec<PathBuf>,
    pub is_one_problem: bool,
    by_name: HashMap<String, Belongings>,
    /// The names that have cases of their own.
    owners: HashSet<String>,
    are_labelled_apart: bool,
    unnamed: Finds,
    /// Those named for a source that is not here, by the likeness of that name.
    of_absent: HashMap<String, Finds>,
}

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

impl Neighbours {
    /// `dir` is absolute.
    pub fn in_folder(home: &Home, dir: &Path) -> Result<Neighbours> {
        let (base, source_dirs) = base_and_source_dirs(dir);
        let mut all = Vec::new();
        for dir in &source_dirs {
            all.extend(home.sources_in(dir)?);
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
            is_one_problem: false,
            by_name: HashMap::new(),
            owners: HashSet::new(),
            are_labelled_apart: false,
            unnamed: Finds::default(),
            of_absent: HashMap::new(),
        };
        neighbours.sort_sources(all);
        if !neighbours.sources.is_empty() {
            neighbours.find_records(&source_dirs);
            let enters = |folder: &Path| {
                let has_sources = source_dirs.iter().any(|dir| dir == folder);
                home.cancel.check().is_ok()
                    && (has_sources || neighbours.holds_their_cases(home, folder))
            };
            let found = cases::discover_where(&neighbours.base, &enters)?;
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

    /// Those that may be this source's, though they do not have its name.
    pub fn undecided(&self, name: &str) -> Vec<&Finds> {
        let mut all = vec![&self.unnamed];
        match self.owners.len() {
            0 | 1 => all.extend(self.of_absent.values()),
            _ => all.extend(self.of_absent.get(naming::likeness(name))),
        }
        all
    }

    pub fn all_finds(&self) -> impl Iterator<Item = &Finds> {
        let named = self.by_name.values().map(|own| &own.finds);
        named.chain([&self.unnamed]).chain(self.of_absent.values())
    }

    pub fn has_undecided_cases(&self, name: &str) -> bool {
        self.undecided(name).iter().any(|finds| !finds.is_empty())
            || self.belongings(name).is_some_and(|own| !own.contested.is_empty())
    }

    pub fn has_unnamed_cases(&self) -> bool {
        !self.unnamed.is_empty()
    }

    fn sort_sources(&mut self, all: Vec<PathBuf>) {
        let is_role = |word: &str| word == "brute" || folder::role_of(word).is_some();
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
            sources.iter().any(|source| folder::role_of(&files::stem(source)).is_none())
        };
        let is_likely = parts.next().is_some()
            || self.names.contains(&top)
            || self.names.contains("main")
            || cases::lie_right_in(folder);
        is_case_folder(&top) || is_likely && !has_a_solution()
    }

    fn sort_cases(&mut self, found: Found) {
        let names = Vec::from_iter(found.cases.iter().map(|case| &case.name));
        for name in names.into_iter().chain(found.faults.iter().map(|(name, _)| name)) {
            if let NamedFor::Source(owner) = naming::named_for(name, &self.names) {
                self.owners.insert(owner);
            }
        }
        let is_a_letter = |name: &str| naming::label(name).map(|label| label == Label::Letter);
        let kinds = HashSet::<_>::from_iter(self.names.iter().filter_map(|name| is_a_letter(name)));
        let is_like_a_source = |name: &str| is_a_letter(name).is_some_and(|it| kinds.contains(&it));
        let mut sort = |case: &str, put: &mut dyn FnMut(&mut Finds)| {
            match naming::named_for(case, &self.names) {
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
                    put(self.of_absent.entry(naming::likeness(&name).into()).or_default())
                }
                // Among many problems, `input.txt` is whichever input was tried last.
                _ if case == "input" && self.owners.len() > 1 => {}
                _ => put(&mut self.unnamed),
            }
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

impl Finds {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let left_out = self.left_out.iter().map(|(name, _)| &**name);
        self.cases.iter().map(|case| &*case.name).chain(left_out)
    }

    fn is_empty(&self) -> bool {
        self.names().next().is_none() && self.faults.is_empty()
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
