//! Giving a problem.toml the settings that it lacks, and leaving every byte of its own in place.

use std::path::Path;

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::{SETTINGS_FILE, Settings};
use crate::sys::{files, text};

const MISFIT: &str = "problem.toml does not go with the source's settings";

/// What became of each key, such as `check` or `subtasks.small`.
#[derive(Default)]
pub struct Merged {
    pub added: Vec<String>,
    /// The file has another value for them.
    pub differing: Vec<String>,
}

impl Settings {
    /// `own`, with whatever it lacks of these.
    pub fn beneath(&self, own: &Settings) -> Result<Settings> {
        let mut merged = Table::try_from(own)?;
        let (lacking, _) = compare(Table::try_from(self)?, &merged);
        extend(&mut merged, lacking);
        Settings::parse(&merged.to_string()).context(MISFIT)
    }

    pub fn beneath_file(&self, dir: &Path) -> Result<Settings> {
        self.beneath(&Settings::read(dir)?)
    }

    pub fn add_to_file(&self, dir: &Path) -> Result<Merged> {
        let (path, own) = (dir.join(SETTINGS_FILE), Settings::read(dir)?);
        self.beneath(&own)?;
        let mut stated = Table::try_from(own)?;
        let (lacking, merged) = compare(Table::try_from(self)?, &stated);
        // A comment may be in any code page.
        let mut contents = if path.exists() { text::bytes(&path)? } else { Vec::new() };
        for (key, value) in lacking {
            let addition = Table::from_iter([(key.clone(), value)]);
            extend(&mut stated, addition.clone());
            let says_so = |contents: &Vec<u8>| {
                let settings = Settings::parse(&String::from_utf8_lossy(contents));
                settings.is_ok_and(|settings| Table::try_from(settings).as_ref() == Ok(&stated))
            };
            contents = insertions(&contents, &key, &addition)
                .into_iter()
                .find(says_so)
                .with_context(|| {
                    let path = files::shown(&path);
                    format!(
                        "{path} has `{key}` in a form that cannot be added to; write it as [{key}]"
                    )
                })?;
        }
        if !merged.added.is_empty() {
            files::replace(&path, &contents)?;
        }
        Ok(merged)
    }
}

/// What `own` lacks of `theirs`. A table's entries count one by one.
fn compare(theirs: Table, own: &Table) -> (Table, Merged) {
    let (mut lacking, mut merged) = (Table::new(), Merged::default());
    for (key, value) in theirs {
        match (value, own.get(&key)) {
            (Value::Table(entries), Some(Value::Table(own))) => {
                let (known, new): (Table, Table) =
                    entries.into_iter().partition(|(name, _)| own.contains_key(name));
                let differing = known.iter().filter(|(name, value)| own[*name] != **value);
                merged.differing.extend(differing.map(|(name, _)| format!("{key}.{name}")));
                lacking.extend((!new.is_empty()).then(|| (key, new.into())));
            }
            (value, Some(own)) => merged.differing.extend((value != *own).then_some(key)),
            (value, None) => drop(lacking.insert(key, value)),
        }
    }
    merged.added = lacking.keys().cloned().collect();
    (lacking, merged)
}

fn extend(own: &mut Table, lacking: Table) {
    for (key, value) in lacking {
        match (value, own.get_mut(&key)) {
            (Value::Table(entries), Some(Value::Table(own))) => own.extend(entries),
            (value, _) => drop(own.insert(key, value)),
        }
    }
}

/// The file with a key added at each place where it may belong: the end, the top, or below the
/// heading of its table.
fn insertions(contents: &[u8], key: &str, addition: &Table) -> Vec<Vec<u8>> {
    let mut places = vec![(contents.len(), addition.to_string()), (0, addition.to_string())];
    let (heading, mut end) = (format!("[{key}]"), 0);
    for line in contents.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        if line.trim_ascii().starts_with(heading.as_bytes()) {
            places.extend(addition[key].as_table().map(|entries| (end, entries.to_string())));
        }
    }
    let line_end = if contents.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let insert = |(place, text): (usize, String)| {
        let (before, after) = contents.split_at(place);
        let is_open = before.last().is_some_and(|&last| last != b'\n');
        let gaps = usize::from(is_open) + usize::from(place > 0 && text.starts_with('['));
        let text = ("\n".repeat(gaps) + &text).replace('\n', line_end);
        [before, text.as_bytes(), after].concat()
    };
    places.into_iter().map(insert).collect()
}
