//! problem.toml.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::subtasks::OneOrMore;
use crate::model::score::{Objective, Scale};
use crate::model::{CheckKind, CheckRule, Expectation, Protocol, Verdict, names, units};
use crate::sys::{files, text};

pub const SETTINGS_FILE: &str = "problem.toml";
const VERSION: i64 = 1;

/// What is stated about a problem. `None` means that the default holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub version: Option<i64>,
    pub title: Option<String>,
    pub url: Option<String>,
    #[serde(with = "time", alias = "time-limit")]
    pub time_limit: Option<Duration>,
    #[serde(with = "size", alias = "memory-limit")]
    pub memory_limit: Option<u64>,
    #[serde(with = "size", alias = "output-limit")]
    pub output_limit: Option<u64>,
    pub counts_stderr: Option<bool>,
    #[serde(alias = "input-file")]
    pub input_file: Option<String>,
    #[serde(alias = "output-file")]
    pub output_file: Option<String>,
    pub check: Option<CheckKind>,
    pub tolerance: Option<f64>,
    pub protocol: Option<Protocol>,
    pub checker_points: Option<Scale>,
    #[serde(with = "time")]
    pub helper_time_limit: Option<Duration>,
    pub interactive: Option<bool>,
    pub objective: Option<Objective>,
    pub passes: Option<u16>,
    pub flags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub subtasks: BTreeMap<String, super::subtasks::Subtask>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub case_flags: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub solutions: BTreeMap<String, SolutionSettings>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionSettings {
    pub expect: Verdict,
    pub earns: Option<OneOrMore>,
}

impl SolutionSettings {
    pub fn expectation(&self) -> Expectation {
        let mut expectation = Expectation::at_least_once(self.expect);
        expectation.0[0].earns = self.earns.as_ref().map(|names| names.all().into());
        expectation
    }
}

impl Settings {
    pub fn read(dir: &Path) -> Result<Settings> {
        let path = dir.join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Settings::default());
        }
        Settings::parse(&text::read_settings(&path)?).with_context(|| files::shown(&path))
    }

    pub(super) fn parse(text: &str) -> Result<Settings> {
        // The version comes first, since a later format is likely to have unknown keys too.
        let version = text::parse_toml::<toml::Table>(text)?
            .get("version")
            .and_then(toml::Value::as_integer)
            .unwrap_or(VERSION);
        ensure!(
            version == VERSION,
            "version {version} is unknown to this judge, which reads version {VERSION}; upgrade it"
        );
        let settings: Settings = text::parse_toml(text)?;
        if let Some(tolerance) = settings.tolerance {
            parse_tolerance(&tolerance.to_string()).map_err(|why| anyhow!(why))?;
        }
        for (name, solution) in &settings.solutions {
            let is_about_solution =
                !matches!(solution.expect, Verdict::JudgeError | Verdict::Unchecked);
            ensure!(
                is_about_solution,
                "solutions.{}: `expect` must be AC, WA, TLE, MLE, OLE, RE or CE",
                text::bounded(name)
            );
            for earned in solution.earns.iter().flat_map(OneOrMore::all) {
                let with_points = settings.subtasks.iter().filter(|(_, own)| own.points > 0.0);
                let known = Vec::from_iter(with_points.map(|(name, _)| name.as_str()));
                ensure!(
                    known.contains(&earned.as_str()),
                    "solutions.{}: there is no subtask `{}` with points to earn{}",
                    text::bounded(name),
                    text::bounded(earned),
                    names::suggest(earned, known)
                );
            }
        }
        settings.check_rule()?;
        Ok(settings)
    }

    pub fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(&Settings { version: Some(VERSION), ..self.clone() })?)
    }

    pub fn has_a_check(&self) -> bool {
        self.check.is_some() || self.tolerance.is_some() || self.flags.is_some()
    }

    pub fn check_rule(&self) -> Result<CheckRule> {
        let implied = if self.tolerance.is_some() { CheckKind::Tokens } else { CheckKind::Lines };
        let kind = self.check.unwrap_or(implied);
        ensure!(
            self.tolerance.is_none() || kind == CheckKind::Tokens,
            "a tolerance works only with the `tokens` check; drop one of them"
        );
        Ok(CheckRule { kind, tolerance: self.tolerance })
    }

    pub fn flags_for(&self, case: &str) -> Vec<String> {
        self.case_flags.get(case).or(self.flags.as_ref()).cloned().unwrap_or_default()
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    let tolerance =
        text.parse().ok().filter(|tolerance: &f64| tolerance.is_finite() && *tolerance >= 0.0);
    tolerance.ok_or_else(|| {
        format!("`{text}` is not a tolerance; write a number from 0 up, such as 1e-6")
    })
}

/// Reads and writes a limit as on the command line, where a bare number is allowed too.
macro_rules! limit {
    ($module:ident, $type:ty, $parse:path, $show:path) => {
        mod $module {
            use serde::de::Error;

            use super::*;

            pub fn serialize<S: serde::Serializer>(
                limit: &Option<$type>,
                serializer: S,
            ) -> Result<S::Ok, S::Error> {
                limit.map($show).serialize(serializer)
            }

            pub fn deserialize<'de, D: serde::Deserializer<'de>>(
                deserializer: D,
            ) -> Result<Option<$type>, D::Error> {
                let value = toml::Value::deserialize(deserializer)?;
                let text = value.as_str().map_or_else(|| value.to_string(), String::from);
                $parse(&text).map(Some).map_err(D::Error::custom)
            }
        }
    };
}

limit!(time, Duration, units::parse_time, units::time_limit);
limit!(size, u64, units::parse_size, units::size_limit);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_survives_being_written() {
        let title = Some("\"\"\"\n[solutions.main]\\ 한글 \u{1b}".to_string());
        let written = Settings {
            title: title.clone(),
            time_limit: Some(Duration::from_millis(1500)),
            ..Settings::default()
        };
        let read = Settings::parse(&written.to_toml().unwrap()).unwrap();
        assert_eq!(
            (read.title, read.time_limit, read.version),
            (title, written.time_limit, Some(1))
        );
    }

    #[test]
    fn mistakes_are_named() {
        let mistakes = [
            ("timelimit = 2", "timelimit"),
            ("version = 2\nnew_key = 1", "version 2"),
            ("\nmemory_limit = \"lots\"", "line 2"),
            ("check = \"exact\"\ntolerance = 0.1", "tokens"),
            ("tolerance = nan", "not a tolerance"),
            ("[solutions.a]\nexpect = \"JE\"", "solutions.a"),
        ];
        for (text, named) in mistakes {
            let message = format!("{:#}", Settings::parse(text).err().unwrap());
            assert!(message.contains(named), "{message}");
        }
    }
}
