//! Writing a problem package in the legacy format, which is the one that DOMjudge and Kattis both take.

mod data;
mod statement;
mod submissions;
mod validators;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
pub use statement::write as write_statement;
pub use submissions::{Submission, folder_for};
pub use validators::Helpers;

use super::domjudge;
use crate::formats::cases::package_names::is_valid_name;
use crate::model::score::Scoring;
use crate::model::units::{KIB, MIB};
use crate::model::{Case, Problem, Protocol};
use crate::sys::files::{self, Digest};

/// By it a judge that works out the time limit multiplies the slowest accepted run, unless it is told otherwise.
const USUAL_MULTIPLIER: f64 = 5.0;
const USUAL_CODE_KIB: u64 = 128;

/// A program's files, each with its relative path.
pub struct Sources(pub Vec<(PathBuf, Vec<u8>)>);

pub struct Package<'a> {
    pub problem: &'a Problem,
    pub title: &'a str,
    pub url: Option<&'a str>,
    pub time_limit: Duration,
    /// They are written byte for byte.
    pub cases: &'a [Case],
    pub helpers: Helpers,
    pub submissions: Vec<Submission>,
}

/// Refuses a problem whose rules the format cannot state.
pub fn check_rules(problem: &Problem) -> Result<()> {
    let rules = &problem.rules;
    let has_a_helper = rules.task.programs().next().is_some();
    ensure!(
        rules.validator_success != 42,
        "{} is a package already; zip its folder as it is, or `import` it and export the copy",
        problem.name
    );
    let lacks = [
        (rules.input_file.is_some(), "`input_file`, since its solutions read stdin"),
        (rules.output_file.is_some(), "`output_file`, since its solutions write to stdout"),
        (rules.passes > 1, "more `passes` than one"),
        (matches!(*rules.scoring, Scoring::Heuristic(_)), "an `objective`"),
        (
            has_a_helper && rules.protocol == Protocol::Atcoder,
            "a checker of the protocol `atcoder`",
        ),
        (
            rules.protocol == Protocol::Kattis && rules.task.programs().count() > 1,
            "both a checker and an interactor of the protocol `kattis`",
        ),
        (
            !has_a_helper && validators::is_beyond_both(rules.check.with_flags(&rules.flags)?),
            "`space_change_sensitive` together with `exact_integers`",
        ),
        (problem.cases.iter().any(|case| case.flags != rules.flags), "`case_flags`"),
        (
            rules.flags.iter().any(|flag| flag.split_whitespace().ne([flag])),
            "`flags` that hold a space",
        ),
    ];
    match lacks.into_iter().find(|(applies, _)| *applies) {
        Some((_, what)) => bail!(
            "an ICPC package cannot be given {what}; drop that, or export only the cases with --format flat"
        ),
        None => data::check_groups(problem),
    }
}

/// Refuses a file whose path from `base` on is none that a package may have, and returns that path.
pub fn path_within<'a>(file: &'a Path, base: &Path) -> Result<&'a Path> {
    let relative = file.strip_prefix(base)?;
    ensure!(
        relative.iter().all(|part| is_valid_name(&part.to_string_lossy())),
        "a package cannot hold {}; name it with only letters, digits, `_` and `-`",
        files::shown(file)
    );
    Ok(relative)
}

/// What problemtools has against a package's folder or zip being called so.
pub fn objection_to_name(path: &Path) -> Option<String> {
    let name = if files::extension(path) == "zip" { files::stem(path) } else { files::name(path) };
    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (!is_plain).then(|| format!("Kattis takes only small letters and digits as a package's name, so rename `{name}` for that judge"))
}

impl Package<'_> {
    /// All but the statement.
    pub fn write(&self, dir: &Path) -> Result<()> {
        let (validation, flags) = self.helpers.write(self.problem, dir)?;
        let is_in_full = self.submissions.iter().any(|own| own.has_several_verdicts);
        data::write(self.problem, self.cases, is_in_full, dir)?;
        submissions::write(&self.submissions, dir)?;
        let seconds = self.time_limit.as_secs_f64();
        put(&dir.join(domjudge::SETTINGS), format!("timelimit = {seconds}\n"))?;
        put(&dir.join("problem.yaml"), self.metadata(validation, &flags))
    }

    fn metadata(&self, validation: &str, flags: &[String]) -> String {
        let rules = &self.problem.rules;
        let is_scored = matches!(*rules.scoring, Scoring::Points(_));
        let accepted = self.submissions.iter().filter(|own| own.is_accepted());
        let slowest = accepted.map(|own| own.slowest).max().unwrap_or_default();
        let multiplier =
            ((10.0 * self.time_limit.div_duration_f64(slowest)).floor() / 10.0).max(1.0);
        let code = self.submissions.iter().map(|own| own.sources.bytes().div_ceil(KIB)).max();
        let lines = [
            Some(format!("name: {}", quoted(self.title))),
            Some(format!("uuid: {}", self.uuid())),
            self.url.map(|url| format!("source: {}", quoted(url))),
            is_scored.then(|| "type: scoring\ngrading:\n  show_test_data_groups: true".into()),
            Some(format!("validation: {validation}")),
            (!flags.is_empty()).then(|| format!("validator_flags: {}", quoted(&flags.join(" ")))),
            Some(format!("limits:\n  memory: {}", rules.memory_limit.div_ceil(MIB))),
            Some(format!("  output: {}", rules.output_limit.div_ceil(MIB))),
            code.filter(|&kib| kib > USUAL_CODE_KIB).map(|kib| format!("  code: {kib}")),
            (multiplier < USUAL_MULTIPLIER).then(|| format!("  time_multiplier: {multiplier}")),
        ];
        lines.into_iter().flatten().map(|line| line + "\n").collect()
    }

    /// The same for each export of a problem, since a judge knows it again by that.
    fn uuid(&self) -> String {
        let mut digest = Digest::default();
        digest.add(self.title);
        digest.add(&self.problem.name);
        let first = self.cases.iter().find(|case| case.is_sample());
        digest.add(first.and_then(|case| files::read(&case.input).ok()).unwrap_or_default());
        let hex = format!("{:032x}", digest.finish());
        format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
    }
}

impl Sources {
    fn bytes(&self) -> u64 {
        self.0.iter().map(|(_, contents)| contents.len() as u64).sum()
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        for (path, contents) in &self.0 {
            put(&dir.join(path), contents)?;
            if contents.starts_with(b"#!") && path.extension().is_none() {
                crate::sys::disk::make_executable(&dir.join(path))?;
            }
        }
        Ok(())
    }
}

/// A JSON string is one of YAML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(crate::model::styled::printable(text)).to_string()
}

fn put(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    files::replace(path, contents.as_ref())
}
