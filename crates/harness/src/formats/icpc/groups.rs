//! The settings that a package's cases inherit from their groups.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::vocabulary;
use crate::formats::draft::Draft;
use crate::formats::yaml::Document;
use crate::model::Storage;
use crate::model::score::{Aggregation, Group};
use crate::sys::files;

pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// A legacy package may give a map of the validator's `name` and its `flags`.
const OUTPUT_FLAGS: [&str; 2] = ["/output_validator_args", "/output_validator_flags"];
const INPUT_FLAGS: [&str; 2] = ["/input_validator_args", "/input_validator_flags"];

/// Gives each case its validator flags, and takes out those that need more than stdin. Returns
/// whether some input validator is given arguments of its own.
pub fn apply(
    problem: &mut Draft,
    is_legacy: bool,
    common_flags: &[String],
    constants: &[(String, String)],
) -> Result<bool> {
    let (mut has_arguments, storage) = (false, storage(problem));
    let mut settings =
        Inherited { root: &problem.dir, is_legacy, constants, documents: HashMap::new() };
    for mut case in std::mem::take(&mut problem.cases) {
        case.flags = [common_flags, &settings.words(&case.input, &OUTPUT_FLAGS)?].concat();
        let input_flags = settings.input_flags(&case.input)?;
        has_arguments |= input_flags.is_none();
        problem.input_flags.by_input.insert(case.input.clone(), input_flags.unwrap_or_default());
        if !settings.words(&case.input, &["/args"])?.is_empty()
            || case.input.with_extension("files").is_dir()
        {
            let why = "arguments and files for a submission are not supported";
            problem.findings.skipped_cases.push((case.name, why.into()));
        } else {
            problem.cases.push(case);
        }
    }
    // For new inputs: those of `stress` and `harden`, or added after an import.
    let new = storage.dir.join(".new.in");
    let flags = [common_flags, &settings.words(&new, &OUTPUT_FLAGS)?].concat();
    problem.input_flags.for_new_inputs = settings.input_flags(&new)?.unwrap_or_default();
    problem.storage = Some(storage);
    problem.settings.flags = Some(flags).filter(|flags| !flags.is_empty());
    Ok(has_arguments)
}

/// data/secret; or its group with the most input, which is mostly the one with no constraints of its own.
fn storage(problem: &mut Draft) -> Storage {
    let secret = problem.dir.join("data/secret");
    let is_a_group = |dir: &Path| {
        problem.groups.is_some() || GROUP_FILES.iter().any(|file| dir.join(file).is_file())
    };
    let mut bytes = BTreeMap::<&Path, u64>::new();
    for case in problem.cases.iter().filter(|case| case.input.starts_with(&secret)) {
        *bytes.entry(files::parent(&case.input)).or_default() +=
            files::size(&case.input).unwrap_or(0);
    }
    let largest = bytes.iter().max_by_key(|(_, bytes)| **bytes).map(|(folder, _)| *folder);
    let group = largest.filter(|own| !bytes.contains_key(&*secret) && is_a_group(own));
    let dir = group.unwrap_or(&secret).to_path_buf();
    let own = problem.cases.iter().find(|case| files::parent(&case.input) == dir);
    let root = problem.groups.as_ref().zip(own);
    let is_a_jurys = !root.is_some_and(|(root, case)| gives_each_case_points(root, &case.name));
    let generators = problem.dir.join("generators/generators.yaml");
    problem.findings.before_adding = match is_a_jurys {
        false => Some(format!("each case in {} has points of its own, so a new one would change the scores", files::shown(&dir))),
        true => generators.is_file().then(|| {
            format!("{} does not list the new cases, so `bt generate` will remove them unless you add them there", files::shown(&generators))
        }),
    };
    Storage { is_a_jurys, ..Storage::in_folder(dir) }
}

fn gives_each_case_points(group: &Group, case: &str) -> bool {
    let has_points = group.legacy.as_ref().is_some_and(|legacy| legacy.accept_score != 0.0);
    group.has(case) && has_points && group.aggregation == Aggregation::Sum
        || group.children.iter().any(|child| gives_each_case_points(child, case))
}

struct Inherited<'a> {
    root: &'a Path,
    is_legacy: bool,
    constants: &'a [(String, String)],
    documents: HashMap<PathBuf, Document>,
}

impl Inherited<'_> {
    /// `None` if they are given for single validators.
    fn input_flags(&mut self, input: &Path) -> Result<Option<Vec<String>>> {
        match self.find(input, &INPUT_FLAGS)? {
            Some((path, key)) if !self.documents[&path].keys(key).is_empty() => Ok(None),
            _ => self.words(input, &INPUT_FLAGS).map(Some),
        }
    }

    fn words(&mut self, input: &Path, keys: &[&'static str]) -> Result<Vec<String>> {
        let Some((path, key)) = self.find(input, keys)? else { return Ok(Vec::new()) };
        let document = &self.documents[&path];
        match self.is_legacy && !document.keys(key).is_empty() {
            true => document.words(&format!("{key}/flags")),
            false => document.words(key),
        }
    }

    /// The nearest file that sets one of the keys for this input, and that key.
    fn find(
        &mut self,
        input: &Path,
        keys: &[&'static str],
    ) -> Result<Option<(PathBuf, &'static str)>> {
        let own = (!self.is_legacy).then(|| input.with_extension("yaml"));
        let folders = input.ancestors().skip(1).take_while(|folder| *folder != self.root);
        for path in own
            .into_iter()
            .chain(folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name))))
        {
            if !self.documents.contains_key(&path) {
                let document = Document::read_with(&path, self.constants)?;
                vocabulary::check_test_data(&document)?;
                self.documents.insert(path.clone(), document);
            }
            if let Some(key) = keys.iter().find(|key| self.documents[&path].get(key).is_some()) {
                return Ok(Some((path, key)));
            }
        }
        Ok(None)
    }
}
