//! The cph editor extension, which keeps a source's cases in `.cph/.SOURCE_HASH.prob`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::record::Record;
use crate::formats::companion::Payload;
use crate::model::{Origin, Program};
use crate::sys::files::{self, RealPath};
use crate::sys::text;

/// What cph adds to the problem that the browser extension sent.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Additions {
    src_path: Option<PathBuf>,
    custom_checker_path: Option<String>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// Those that [`Payload`] reads, then those that no verdict depends on.
const KNOWN_FIELDS: [&str; 13] = [
    "name",
    "url",
    "tests",
    "interactive",
    "timeLimit",
    "memoryLimit",
    "input",
    "output",
    "group",
    "local",
    "testType",
    "languages",
    "batch",
];

pub fn records_in(dir: &Path) -> Vec<PathBuf> {
    let all = std::fs::read_dir(dir.join(".cph")).into_iter().flatten().flatten();
    all.map(|entry| entry.path()).filter(|path| files::extension(path) == "prob").collect()
}

/// The records whose sources are gone.
pub fn orphans_in(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let all = Index::of_folder(dir).0.into_iter();
    all.filter(|(source, _)| !dir.join(source).exists()).flat_map(|(_, records)| records)
}

/// One folder's records, by the file names of their sources.
#[derive(Default)]
pub struct Index(BTreeMap<String, Vec<PathBuf>>);

impl Index {
    pub fn of_folder(dir: &Path) -> Index {
        let mut index = Index::default();
        for record in records_in(dir) {
            if let Some((source, _hash)) =
                files::stem(&record).strip_prefix('.').and_then(|name| name.rsplit_once('_'))
            {
                index.0.entry(source.into()).or_default().push(record);
            }
        }
        index
    }

    /// The hash is of the source's path, so a folder that has moved may have several records of it.
    pub fn record_of(&self, source: &Path) -> Option<Result<PathBuf>> {
        let records = self.0.get(&files::name(source))?;
        let is_current = |record: &&PathBuf| records.len() == 1 || is_about(record, source);
        if let [only] = Vec::from_iter(records.iter().filter(is_current))[..] {
            return Some(Ok(only.clone()));
        }
        let names = BTreeSet::from_iter(records.iter().map(|record| files::shown(record)));
        Some(Err(anyhow!(
            "cph has several records of {}, and none is clearly the current one; keep one of {}",
            files::shown(source),
            Vec::from_iter(names).join(", ")
        )))
    }
}

fn is_about(record: &Path, source: &Path) -> bool {
    let origin = text::read(record).ok().and_then(|text| serde_json::from_str(&text).ok());
    let real = origin.and_then(|Additions { src_path, .. }| src_path?.real_path().ok());
    real.is_some() && real == source.real_path().ok()
}

/// A record is what the browser extension sent, with the user's own cases added.
pub(super) fn read(path: &Path) -> Result<Record> {
    let (json, shown) = (text::read_exactly(path)?, files::shown(path));
    let damaged = || format!("{shown} is damaged; open its source in cph, or remove it");
    let payload: Payload = serde_json::from_str(&json).with_context(damaged)?;
    let additions: Additions = serde_json::from_str(&json).with_context(damaged)?;
    let mut record = Record { settings: payload.settings(), ..Record::default() };
    let unknown = additions.others.keys().find(|field| !KNOWN_FIELDS.contains(&field.as_str()));
    record.unsupported = unknown.map(|field| {
        let field = text::bounded(field);
        format!("{shown} has the field `{field}`, which is not supported; remove it")
    });
    match additions.custom_checker_path.as_deref().map(str::trim).map(Path::new) {
        Some(script) if script.is_absolute() && script.is_file() => {
            // cph hands it to Python, whatever it is called.
            let language = (files::extension(script) != "py").then(|| "python".into());
            let program = Program::new(&files::name(script), Origin::Source(script.into()));
            record.checker = Some(Program { language, ..program });
        }
        Some(script) if script != "" => {
            record.needs_checker = Some(format!(
                "{shown}: `customCheckerPath` is {}, which is not the full path of a file; correct it in cph, or give --checker FILE --protocol cph",
                script.display()
            ));
        }
        _ => {}
    }
    let tests = payload
        .tests
        .into_iter()
        .zip(1..)
        .filter(|(test, _)| !test.input.is_empty() || !test.output.is_empty());
    // cph has an empty box where no answer was typed.
    let texts = tests.map(|(test, number)| {
        (format!("cph-{number}"), test.input, Some(test.output).filter(|text| !text.is_empty()))
    });
    Ok(Record { texts: texts.collect(), ..record })
}
