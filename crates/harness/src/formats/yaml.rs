//! YAML files. A scalar is the text that was typed, so `Yes` is not true and `007` is not 7.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, NonFiniteFloatPolicy, Options, UserMessageFormatter};

use crate::sys::{files, text};

pub fn read_as<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let source = text::read_exactly(path)?;
    // Then whatever is left is a fault in its keys or values, and not in its YAML.
    Document::read(path)?;
    serde_saphyr::from_str_with_options(&source, options()).map_err(|error| {
        let why = error.original_error().render_with_formatter(&UserMessageFormatter);
        anyhow!("{}: {}", files::shown(path), text::bounded(&why))
    })
}

fn options() -> Options {
    let mut options = Options::default();
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    options.null_as_string = true;
    options
}

/// A file of which judging needs only some keys. They are given as JSON pointers, such as `/limits/memory`.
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
        let root: Value = serde_saphyr::from_str_with_options(&source, options())
            .and_then(|guessed| {
                serde_saphyr::with_deserializer_from_str_with_options(&source, options(), |yaml| {
                    AsTyped(&guessed).deserialize(yaml)
                })
            })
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

/// Reads a value again. Only one who knows that a scalar comes next can ask for its text.
struct AsTyped<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsTyped<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Bool(_) | Value::Number(_) => String::deserialize(yaml).map(Value::String),
            Value::Array(_) | Value::Object(_) => yaml.deserialize_any(self),
            Value::Null | Value::String(_) => Value::deserialize(yaml),
        }
    }
}

impl<'de> Visitor<'de> for AsTyped<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(AsTyped(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = serde_json::Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(AsTyped(&self.0[&key]))?;
            entries.insert(key, value);
        }
        Ok(Value::Object(entries))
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
    value.as_str().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_they_were_typed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let source = "base: &base {on: 1.10}\n01:\n  <<: *base\n  args: [Yes, 007, 0x1F, 1e-6, 1_0]\n  none: ~";
        std::fs::write(&file, source).unwrap();
        let document = Document::read(file.path()).unwrap();
        assert_eq!(document.words("/01/args").unwrap(), ["Yes", "007", "0x1F", "1e-6", "1_0"]);
        assert_eq!(document.text("/01/on").as_deref(), Some("1.10"));
        assert_eq!(document.text("/01/none"), None);
    }
}
