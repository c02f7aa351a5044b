//! The settings that a package's cases inherit from their groups.

use super::yaml::Document;
use crate::problem::Problem;
use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

#[derive(Default)]
pub struct Groups {
    pub skipped_cases: Vec<(String, String)>,
    pub input_validators_take_arguments: bool,
}

/// Gives each case its validator flags, and takes out those that need more than stdin.
pub fn apply(problem: &mut Problem, is_legacy: bool, common_flags: &[String]) -> Result<Groups> {
    let mut groups = Groups::default();
    let mut documents: HashMap<PathBuf, Document> = HashMap::new();
    for mut case in std::mem::take(&mut problem.found.cases) {
        let folders = case.input.ancestors().skip(1).take_while(|folder| *folder != problem.dir);
        let own = (!is_legacy).then(|| case.input.with_extension("yaml"));
        let nearest_first: Vec<PathBuf> = own
            .into_iter()
            .chain(folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name))))
            .collect();
        for path in &nearest_first {
            if !documents.contains_key(path) {
                documents.insert(path.clone(), Document::read(path)?);
            }
        }
        let find = |keys: &[&'static str]| {
            let mut places = nearest_first
                .iter()
                .map(|path| &documents[path])
                .flat_map(|document| keys.iter().map(move |&key| (document, key)));
            places.find(|(document, key)| document.get(key).is_some())
        };
        let words = |keys| find(keys).map_or(Ok(Vec::new()), |(document, key)| document.words(key));

        case.flags =
            [common_flags, &words(&["/output_validator_args", "/output_validator_flags"])?]
                .concat();
        groups.input_validators_take_arguments |=
            find(&["/input_validator_args", "/input_validator_flags"]).is_some();
        if !words(&["/args"])?.is_empty() || case.input.with_extension("files").is_dir() {
            groups
                .skipped_cases
                .push((case.name, "arguments and files for a submission are not supported".into()));
        } else {
            problem.found.cases.push(case);
        }
    }
    problem.settings.flags =
        problem.cases().first().map(|case| case.flags.clone()).filter(|flags| !flags.is_empty());
    Ok(groups)
}
