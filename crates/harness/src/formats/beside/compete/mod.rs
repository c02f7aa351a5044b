//! cargo-compete, which keeps the cases of `src/bin/a.rs` in `testcases/a.yml`.

mod place;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use place::suite_of;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::record::Record;
use crate::formats::{Settings, yaml};
use crate::model::{Case, CheckKind, Sorting, units};
use crate::sys::files::{self, RealPath};

// These are plain structs, since serde reads a tagged enum through guessed types: `Yes` as true.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    r#type: Option<SuiteType>,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
    #[serde(default)]
    cases: Vec<Written>,
    #[serde(default)]
    extend: Vec<Extension>,
}

#[derive(PartialEq, Deserialize)]
enum SuiteType {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct TimeLimit(Duration);

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Extension {
    r#type: ExtensionType,
    path: Option<String>,
    r#in: Option<String>,
    out: Option<String>,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
    #[serde(rename = "problem")]
    _problem: Option<IgnoredAny>,
}

#[derive(PartialEq, Deserialize)]
enum ExtensionType {
    Text,
    SystemTestCases,
}

pub(super) fn read(path: &Path) -> Result<Record> {
    let (suite, shown): (Suite, _) = (yaml::read_as(path)?, files::shown(path));
    let mut record = Record { settings: suite.settings(), ..Record::default() };
    if suite.r#type == Some(SuiteType::Unsubmittable) {
        record.unsupported = Some(format!("{shown} says that the problem is `Unsubmittable`"));
    }
    if let Some(Match::Checker(_)) = suite.r#match {
        record.needs_checker = Some(format!(
            "{shown} asks for `match: Checker`, which is not supported; give --checker FILE"
        ));
    }
    for (case, number) in suite.cases.iter().zip(1..) {
        let name = case.name.clone().unwrap_or(format!("case-{number}"));
        match suite.exception(case.timelimit, &case.r#match) {
            Some(why) => record.skipped_cases.push((name, why)),
            None => record.texts.push((name, case.r#in.clone(), case.out.clone())),
        }
    }
    for extension in &suite.extend {
        if extension.r#type == ExtensionType::SystemTestCases {
            let why = "`SystemTestCases` are not downloaded; add them with `type: Text`";
            record.skipped_cases.push(("extend".into(), why.into()));
            continue;
        }
        let cases = extension.cases(path);
        for case in cases.with_context(|| format!("{shown}: extend"))? {
            match suite.exception(extension.timelimit, &extension.r#match) {
                Some(why) => record.skipped_cases.push((case.name, why)),
                None => record.cases.push(case),
            }
        }
    }
    Ok(record)
}

impl Suite {
    fn settings(&self) -> Settings {
        let (check, flags) = match self.r#match {
            None | Some(Match::Checker(_)) => (None, None),
            Some(Match::Exact) => (Some(CheckKind::Exact), None),
            Some(Match::Lines) => (Some(CheckKind::Strict), None),
            Some(Match::SplitWhitespace) => (Some(CheckKind::Tokens), None),
            Some(Match::Float { relative_error, absolute_error }) => {
                let [relative, absolute] =
                    [relative_error, absolute_error].map(|e| e.unwrap_or(0.0));
                let flags = format!(
                    "case_sensitive line_change_sensitive float_relative_tolerance {relative:e} float_absolute_tolerance {absolute:e}"
                );
                (Some(CheckKind::Icpc), Some(flags.split(' ').map(String::from).collect()))
            }
        };
        Settings {
            time_limit: self.timelimit.map(|TimeLimit(time)| time),
            interactive: (self.r#type == Some(SuiteType::Interactive)).then_some(true),
            check,
            flags,
            ..Settings::default()
        }
    }

    /// Why cases with these rules of their own cannot be judged with the rest.
    fn exception(&self, timelimit: Option<TimeLimit>, matching: &Option<Match>) -> Option<String> {
        let key = match matching {
            Some(Match::Checker(_)) => "match",
            Some(_) if *matching != self.r#match => "match",
            _ if timelimit.is_some() && timelimit != self.timelimit => "timelimit",
            _ => return None,
        };
        Some(format!("a `{key}` other than the suite's is not supported"))
    }
}

impl Extension {
    /// Inputs and answers are paired by their stems, wherever they lie.
    fn cases(&self, suite: &Path) -> Result<Vec<Case>> {
        let (Some(folder), Some(inputs), Some(answers)) = (&self.path, &self.r#in, &self.out)
        else {
            bail!("`type: Text` needs `path`, `in` and `out`");
        };
        // cargo-compete makes this one empty, and so Git drops it.
        let is_usual = *folder == format!("./{}", files::stem(suite));
        let folder = files::parent(suite).join(folder);
        if is_usual && !folder.exists() {
            return Ok(Vec::new());
        }
        ensure!(folder.is_dir(), "there is no folder {}; correct `path`", files::shown(&folder));
        let folder = folder.real_path()?;
        let (inputs, mut answers) = (by_stem(&folder, inputs)?, by_stem(&folder, answers)?);
        let case = |(stem, input): (String, PathBuf)| Case {
            name: files::with_slashes(
                &input.strip_prefix(&folder).unwrap_or(&input).with_extension(""),
            ),
            answer: answers.remove(&stem),
            input,
            ..Case::default()
        };
        let mut cases = Vec::from_iter(inputs.into_iter().map(case));
        if let Some(answer) = answers.values().next() {
            bail!("{} has no input; add one, or remove it", files::shown(answer));
        }
        cases.order_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(cases)
    }
}

/// The files that a glob names. As in a .gitignore, one with no `/` holds at any depth.
fn by_stem(folder: &Path, glob: &str) -> Result<BTreeMap<String, PathBuf>> {
    ensure!(!glob.starts_with(['!', '#']), "the glob `{glob}` is not supported; name the files");
    let anchored = match glob.contains('/') {
        true => glob.trim_start_matches('/').to_string(),
        false => format!("**/{glob}"),
    };
    let mut found = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if !path.is_dir()
            && fast_glob::glob_match(&anchored, files::with_slashes(path.strip_prefix(folder)?))
            && let Some(namesake) = found.insert(files::stem(&path), path.clone())
        {
            let [first, second] = [namesake, path].map(|path| files::shown(&path));
            bail!("{first} and {second} have one name; rename one");
        }
    }
    Ok(found)
}

impl TryFrom<String> for TimeLimit {
    type Error = String;

    fn try_from(text: String) -> Result<TimeLimit, String> {
        units::parse_time(&text).map(TimeLimit)
    }
}
