//! The settings that a package's cases inherit from their groups.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::vocabulary;
use crate::formats::draft::Draft;
use crate::formats::yaml::Document;

pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// A legacy package may give a map of the validator's `name` and its `flags`.
const OUTPUT_FLAGS: [&str; 2] = ["/output_validator_args", "/output_validator_flags"];
const INPUT_FLAGS: [&str; 2] = ["/input_validator_args", "/input_validator_flags"];

/// Gives each case its validator flags, and takes out those that need more than stdin. Returns
/// whether the input validators are given arguments.
pub fn apply(
    problem: &mut Draft,
    is_legacy: bool,
    common_flags: &[String],
    constants: &[(String, String)],
) -> Result<bool> {
    let mut has_arguments = false;
    let mut settings =
        Inherited { root: &problem.dir, is_legacy, constants, documents: HashMap::new() };
    for mut case in std::mem::take(&mut problem.cases) {
        case.flags = [common_flags, &settings.words(&case.input, &OUTPUT_FLAGS)?].concat();
        has_arguments |= settings.find(&case.input, &INPUT_FLAGS)?.is_some();
        if !settings.words(&case.input, &["/args"])?.is_empty()
            || case.input.with_extension("files").is_dir()
        {
            let why = "arguments and files for a submission are not supported";
            problem.findings.skipped_cases.push((case.name, why.into()));
        } else {
            problem.cases.push(case);
        }
    }
    // For inputs that are in no group: those of `stress`, or added after an import.
    let flags =
        [common_flags, &settings.words(&problem.dir.join("data/secret/.new.in"), &OUTPUT_FLAGS)?]
            .concat();
    problem.settings.flags = Some(flags).filter(|flags| !flags.is_empty());
    Ok(has_arguments)
}

struct Inherited<'a> {
    root: &'a Path,
    is_legacy: bool,
    constants: &'a [(String, String)],
    documents: HashMap<PathBuf, Document>,
}

impl Inherited<'_> {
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
