//! A package's submissions, and the verdicts that their folders and submissions.yaml ask for.

use std::path::Path;

use anyhow::{Result, bail};

use super::{ignored, is_program, is_valid_name, program, vocabulary};
use crate::formats::yaml::Document;
use crate::model::names::glob_covers;
use crate::model::{Expectation, Program, Requirement, Verdict};
use crate::sys::{files, text};

/// Each folder with its permitted and required verdicts. An empty list asks for nothing.
const LEGACY: &[(&str, &[&str], &[&str])] = &[
    ("accepted", &["AC"], &[]),
    ("wrong_answer", &["AC", "WA"], &["WA"]),
    ("time_limit_exceeded", &["AC", "WA", "TLE"], &["TLE"]),
    ("run_time_error", &[], &["RTE"]),
];
const CURRENT: &[(&str, &[&str], &[&str])] = &[
    ("accepted", &["AC"], &[]),
    ("wrong_answer", &["AC", "WA"], &["WA"]),
    ("time_limit_exceeded", &["AC", "TLE"], &["TLE"]),
    ("run_time_error", &["AC", "RTE"], &["RTE"]),
    ("rejected", &[], &["WA", "TLE", "RTE"]),
    ("brute_force", &["AC", "TLE", "RTE"], &["TLE", "RTE"]),
];

/// The format's names for the languages that our table calls otherwise.
const LANGUAGES: [(&str, &str); 5] = [
    ("python3", "python"),
    ("python3numpy", "python"),
    ("bash", "shell"),
    ("cgmp", "c"),
    ("cppgmp", "cpp"),
];

pub struct Format<'a> {
    pub is_legacy: bool,
    pub is_scored: bool,
    /// How many times the limit a submission that is too slow must take.
    pub time_margin: f64,
    pub constants: &'a [(String, String)],
}

pub fn read(dir: &Path, format: &Format, warnings: &mut Vec<String>) -> Result<Vec<Program>> {
    let overrides = Document::read(&dir.join("submissions.yaml"))?;
    vocabulary::check_submissions(&overrides)?;
    let mut submissions = Vec::new();
    for folder in files::children(dir)? {
        for path in &files::children(&folder)? {
            let (folder, file) = (files::name(&folder), files::name(path));
            let name = format!("{folder}/{file}");
            let stated = |key| {
                let globs = overrides.keys("").into_iter().filter(|glob| glob_covers(glob, &name));
                globs.rev().find_map(|glob| overrides.part(&glob).text(key))
            };
            if !is_program(path) && stated("/language").is_none() {
                continue;
            } else if !is_valid_name(&folder) || !is_valid_name(&file) {
                warnings.push(ignored(&format!("submissions/{name}")));
                continue;
            }
            let mut submission = program(&name, path, format.constants);
            if let Some(code) = stated("/language") {
                let ours = LANGUAGES.iter().find(|(theirs, _)| *theirs == code);
                (submission.language, submission.guess) =
                    (Some(ours.map_or(code, |(_, ours)| ours.to_string())), None);
            }
            let rules = rules(&folder, &name, format, &overrides)?;
            if rules.iter().all(|rule| {
                rule.permitted.is_none()
                    && rule.required.is_none()
                    && rule.score.is_none()
                    && !rule.is_partial
            }) {
                let why = if folder == "partially_accepted" {
                    "the problem is not of `type: scoring`"
                } else {
                    "the format expects no verdict of this folder"
                };
                submission.unsupported = Some(why.into());
            } else if stated("/entrypoint").is_some() && path.is_dir() {
                submission.unsupported =
                    Some("an `entrypoint` in submissions.yaml is not supported".into());
            }
            let (expectation, is_default) = (Expectation(rules), folder == "accepted");
            submissions.push(Program { expectation, is_default, ..submission });
        }
    }
    Ok(submissions)
}

fn rules(
    folder: &str,
    name: &str,
    format: &Format,
    overrides: &Document,
) -> Result<Vec<Requirement>> {
    let is_legacy = format.is_legacy;
    let rule = |stated: &Document, base| rule(stated, base, format.time_margin);
    let mut default = Requirement {
        is_partial: format.is_scored && folder == "partially_accepted",
        ..Requirement::default()
    };
    if let Some((_, permitted, required)) =
        if is_legacy { LEGACY } else { CURRENT }.iter().find(|(name, ..)| *name == folder)
    {
        (default.permitted, default.required) =
            (verdicts(permitted, overrides)?, verdicts(required, overrides)?);
    }
    if is_legacy {
        return Ok(vec![Requirement { bounds_time: folder == "accepted", ..default }]);
    }
    // The folder's own key replaces its defaults. Any other glob adds to them.
    let mut rules = vec![rule(&overrides.part(folder), default)?];
    for glob in overrides.keys("").iter().filter(|glob| glob_covers(glob, name)) {
        let stated = overrides.part(glob);
        if glob != folder {
            rules.push(rule(&stated, Requirement::default())?);
        }
        for group in vocabulary::groups_of(&stated) {
            let base =
                Requirement { cases: Some(format!("data/{group}")), ..Requirement::default() };
            rules.push(rule(&stated.part(&group), base)?);
        }
    }
    Ok(rules)
}

fn rule(stated: &Document, base: Requirement, time_margin: f64) -> Result<Requirement> {
    let permitted = verdicts(&stated.words("/permitted")?, stated)?.or(base.permitted);
    // YAML has several ways to write false.
    let usage = stated.text("/use_for_time_limit").map(|usage| match &*usage.to_lowercase() {
        "false" | "no" | "off" => "false".into(),
        _ => usage,
    });
    let bounds_time = match usage.as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::TimeLimit)),
    };
    let required = verdicts(&stated.words("/required")?, stated)?.or(base.required);
    let too_slow = Some(vec![Verdict::TimeLimit]);
    let (required, is_upper_bound) = match usage.as_deref() {
        Some("upper") => (required.or(too_slow), true),
        Some("false") => (required, false),
        _ => (required.clone(), required == too_slow),
    };
    let permitted = match usage.as_deref() {
        Some("lower") => {
            let mut allowed = permitted.unwrap_or(Verdict::all().into());
            allowed.retain(|verdict| *verdict != Verdict::TimeLimit);
            Some(allowed)
        }
        _ => permitted,
    };
    let bounds = stated
        .words("/score")?
        .iter()
        .map(|bound| bound.parse().ok())
        .collect::<Option<Vec<f64>>>();
    let score = match bounds.as_deref() {
        Some([]) => None,
        Some(&[exactly]) => Some((exactly, exactly)),
        Some(&[low, high]) => Some((low, high)),
        _ => bail!("{}: `score` must be a number, or a list of two", stated.name()),
    };
    Ok(Requirement {
        score,
        is_partial: base.is_partial,
        earns: None,
        time_margin: is_upper_bound.then_some(time_margin),
        cases: base.cases,
        permitted,
        required,
        message: stated.text("/message"),
        bounds_time,
    })
}

/// The format has no verdict for memory or output: passing those limits is a run-time error.
fn verdicts(codes: &[impl AsRef<str>], source: &Document) -> Result<Option<Vec<Verdict>>> {
    let mut verdicts = Vec::new();
    for code in codes {
        match code.as_ref() {
            "AC" => verdicts.push(Verdict::Accepted),
            "WA" => verdicts.push(Verdict::WrongAnswer),
            "TLE" => verdicts.push(Verdict::TimeLimit),
            "RTE" => {
                verdicts.extend([Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit])
            }
            other => bail!(
                "{}: `{}` is no verdict; use AC, WA, TLE or RTE",
                source.name(),
                text::bounded(other)
            ),
        }
    }
    Ok(Some(verdicts).filter(|verdicts| !verdicts.is_empty()))
}
