//! YAML files, read loosely: other tools have many keys that judging does not need.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, UserMessageFormatter};

use crate::sys::{files, text};

/// Keys are given as JSON pointers, such as `/limits/memory`.
#[derive(Clone)]
pub struct Document {
    path: PathBuf,
    root: Value,
}

impl Document {
    pub fn empty() -> Document {
        Document { path: PathBuf::new(), root: Value::Null }
    }

    /// A missing file is an empty document.
    pub fn read(path: &Path) -> Result<Document> {
        Document::read_with(path, &[])
    }

    /// Each constant is its `{{name}}` and its value.
    pub fn read_with(path: &Path, constants: &[(String, String)]) -> Result<Document> {
        let source = if path.is_file() { text::read_settings(path)? } else { String::new() };
        let source =
            constants.iter().fold(source, |source, (name, value)| source.replace(name, value));
        let root: Value = serde_saphyr::from_str(&source)
            .map_err(|error| anyhow!("{}: {}", files::shown(path), in_plain_words(&error)))?;
        if !root.is_null() && !root.is_object() {
            bail!("{}: expected lines of `key: value`", files::shown(path));
        }
        Ok(Document { path: path.into(), root })
    }

    pub fn name(&self) -> String {
        files::shown(&self.path)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.root.pointer(key).filter(|value| !value.is_null())
    }

    pub fn keys(&self, key: &str) -> Vec<String> {
        self.get(key)
            .and_then(Value::as_object)
            .map(|map| map.keys().cloned().collect())
            .unwrap_or_default()
    }

    /// The keys of a list's items.
    pub fn items(&self, key: &str) -> impl Iterator<Item = String> {
        (0..self.get(key).and_then(Value::as_array).map_or(0, Vec::len))
            .map(move |index| format!("{key}/{index}"))
    }

    /// The part below a top-level key, which may hold slashes.
    pub fn part(&self, key: &str) -> Document {
        Document { path: self.path.clone(), root: self.root[key].clone() }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).and_then(scalar)
    }

    /// A list, or a string of words.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        let words = match self.get(key) {
            None => Some(Vec::new()),
            Some(Value::Array(items)) => items.iter().map(scalar).collect(),
            Some(other) => {
                scalar(other).map(|text| text.split_whitespace().map(String::from).collect())
            }
        };
        words.with_context(|| {
            format!("{}: `{}` must be a list or a string of words", self.name(), &key[1..])
        })
    }

    pub fn amount(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        match scalar(value).and_then(|text| text.parse().ok()) {
            Some(amount @ 0.001..=1e6) => Ok(Some(amount)),
            _ => bail!(
                "{}: `{}` must be a number from 0.001 to 1000000, not {}",
                self.name(),
                &key[1..],
                text::bounded(&value.to_string())
            ),
        }
    }
}

fn in_plain_words(error: &Error) -> String {
    let excess = match (error.budget_breach(), error.original_error()) {
        (Some(BudgetBreach::Depth { .. }), _) => "its lists and maps nest too deeply; flatten them",
        (Some(_), _)
        | (
            _,
            Error::AliasReplayLimitExceeded { .. }
            | Error::AliasExpansionLimitExceeded { .. }
            | Error::AliasReplayStackDepthExceeded { .. },
        ) => {
            "it holds too many values, counting those that `*aliases` repeat; remove what judging does not need"
        }
        (_, Error::MultipleDocuments { .. }) => {
            "it holds several documents; remove the `---` between them"
        }
        (_, other) => {
            return format!(
                "it is not valid YAML: {}",
                text::bounded(&other.render_with_formatter(&UserMessageFormatter))
            );
        }
    };
    error.location().map_or(excess.into(), |place| format!("line {}: {excess}", place.line()))
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
