//! The sources of one folder, and which of the cases around them belong to each.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::keys::{self, SEPARATORS};
use super::{compete, cph};
use crate::formats::cases::{self, Found};
use crate::formats::{Home, folder};
use crate::model::Case;
use crate::sys::{files, manifest};

/// Where tools and people keep cases. New ones go into one of the first five.
pub const CASE_FOLDERS: [&str; 12] = [
    "cases",
    "test",
    "tests",
    "testcases",
    "samples",
    "data",
    "sample",
    "secret",
    "in",
    "out",
    "input",
    "output",
];

pub struct Neighbours {
    /// Where cases are looked for: the sources' folder, or the root of their Cargo package.
    pub base: PathBuf,
    /// With their keys, and without the helpers.
    pub sources: Vec<(String, PathBuf)>,
    /// Of the files in which an editor keeps cases.
    pub records: Vec<PathBuf>,
    /// Named by their paths below `base`, each with the key of the problem that its name tells.
    pub cases: Vec<(Option<String>, Case)>,
    pub faults: Vec<String>,
    /// The keys of the sources that have cases in their own name.
    pub owners: HashSet<String>,
    /// Whether the sources are about more than one problem.
    pub is_flat: bool,
}

impl Neighbours {
    pub fn in_folder(home: &Home, dir: &Path) -> Result<Neighbours> {
        let base =
            [dir, files::parent(dir), files::parent(files::parent(dir))].into_iter().find(|root| {
                (dir == root.join("src") || dir == root.join("src/bin"))
                    && root.join(manifest::FILE).is_file()
            });
        let base = base.unwrap_or(dir).to_path_buf();
        let mut sources = home.sources_in(dir)?;
        sources.retain(|source| folder::role_of(&files::stem(source)).is_none());
        let sources = Vec::from_iter(
            sources.into_iter().map(|source| (keys::key(&files::stem(&source)), source)),
        );
        let known = HashSet::from_iter(sources.iter().map(|(key, _)| key.clone()));
        let holds_cases = |folder: &Path| {
            let name = files::name(folder);
            CASE_FOLDERS.contains(&&*name.to_lowercase())
                || known.contains(&keys::key(&name))
                    && home.sources_in(folder).is_ok_and(|own| own.is_empty())
        };
        let Found { cases, faults, .. } = match sources.is_empty() {
            true => Found::default(),
            false => cases::discover_where(&base, &holds_cases)?,
        };
        let cases = Vec::from_iter(cases.into_iter().map(|case| (owner(&case.name, &known), case)));
        let records = cph::records_in(dir);
        let mut owners = HashSet::from_iter(
            cases
                .iter()
                .filter_map(|(owner, _)| owner.clone())
                .filter(|owner| known.contains(owner)),
        );
        let has_a_record = |source: &Path| {
            cph::record_of(source, &records).is_some() || compete::suite_of(&base, source).is_some()
        };
        owners.extend(
            sources.iter().filter(|(_, source)| has_a_record(source)).map(|(key, _)| key.clone()),
        );
        let problems = sources.iter().filter(|(key, source)| {
            owners.contains(key) || keys::id(&files::stem(source)).is_some()
        });
        let is_flat = BTreeSet::from_iter(problems.map(|(key, _)| key)).len() > 1;
        Ok(Neighbours { base, sources, records, cases, faults, owners, is_flat })
    }

    /// Whether some case's name tells no problem, as `test/sample-1` does not.
    pub fn has_common_cases(&self) -> bool {
        self.cases.iter().any(|(owner, _)| owner.is_none())
    }
}

/// The folder that is named for one problem, as `cases/1000` is, if a case lies in one.
pub fn own_folder(name: &str) -> Option<&str> {
    let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
    folders.find(|folder| !CASE_FOLDERS.contains(&&*files::name(folder.as_ref()).to_lowercase()))
}

fn owner(name: &str, known: &HashSet<String>) -> Option<String> {
    let whole_id =
        |part: &str| keys::id(part).filter(|(_, rest)| rest.is_empty()).map(|(id, _)| id);
    if let Some(folder) = own_folder(name) {
        let (part, is_ours) = (files::name(folder.as_ref()), folder.starts_with("cases/"));
        let key = keys::key(&part);
        if known.contains(&key) || is_ours || whole_id(&part).is_some() {
            return Some(key);
        }
    }
    let label = name.rsplit('/').next().unwrap_or(name);
    let starts = || label.rmatch_indices(SEPARATORS).map(|(end, _)| &label[..end]);
    let of_a_source = |start: &str| {
        Some(whole_id(start).unwrap_or(start.to_lowercase())).filter(|key| known.contains(key))
    };
    // `100.in` is the hundredth case, unless there is a `100.py`.
    let by_itself = || whole_id(label).filter(|id| id.len() > 3 || id.len() == 1);
    of_a_source(label)
        .or_else(|| starts().find_map(|start| of_a_source(start).or(whole_id(start))))
        .or_else(by_itself)
}
