//! The cph editor extension, which keeps a source's cases in `.cph/.SOURCE_HASH.prob`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::record::Record;
use crate::formats::companion::Payload;
use crate::sys::{files, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    src_path: PathBuf,
}

pub fn records_in(dir: &Path) -> Vec<PathBuf> {
    let all = std::fs::read_dir(dir.join(".cph")).into_iter().flatten().flatten();
    all.map(|entry| entry.path()).filter(|path| files::extension(path) == "prob").collect()
}

/// The hash is of the source's path, so a folder that has moved may have several records of it.
pub fn record_of<'a>(source: &Path, records: &'a [PathBuf]) -> Option<&'a Path> {
    let name = format!(".{}", files::name(source));
    let is_its = |record: &&PathBuf| {
        files::stem(record).rsplit_once('_').is_some_and(|(start, _)| start == name)
    };
    let currency = |record: &&PathBuf| {
        let origin =
            text::read(record).ok().and_then(|text| serde_json::from_str::<Origin>(&text).ok());
        (
            origin.is_some_and(|origin| origin.src_path == source),
            record.metadata().and_then(|file| file.modified()).ok(),
        )
    };
    match &Vec::from_iter(records.iter().filter(is_its))[..] {
        [only] => Some(only),
        several => several.iter().copied().max_by_key(currency).map(PathBuf::as_path),
    }
}

/// A record is what the browser extension sent, with the user's own cases added.
pub(super) fn read(path: &Path) -> Result<Record> {
    let payload: Payload =
        serde_json::from_str(&text::read_settings(path)?).with_context(|| {
            format!("{} is damaged; open its source in cph, or remove it", files::shown(path))
        })?;
    let settings = payload.settings();
    let tests = payload
        .tests
        .into_iter()
        .zip(1..)
        .filter(|(test, _)| !test.input.is_empty() || !test.output.is_empty());
    // cph has an empty box where no answer was typed.
    let texts = tests.map(|(test, number)| {
        (format!("cph-{number}"), test.input, Some(test.output).filter(|text| !text.is_empty()))
    });
    Ok(Record { settings, texts: texts.collect(), ..Record::default() })
}
