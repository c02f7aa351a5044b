//! A package's submissions, and the verdicts that their folders and submissions.yaml ask for.

use super::yaml::Document;
use super::{is_program, recipe};
use crate::files;
use crate::judge::Verdict;
use crate::names::glob_covers;
use crate::problem::{Expectation, Recipe, Rule};
use anyhow::{Result, bail};
use std::path::Path;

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
/// Keys of submissions.yaml that hold a map and yet name no group of cases.
const NOT_GROUPS: [&str; 1] = ["authors"];

pub fn read(dir: &Path, is_legacy: bool, constants: &[String]) -> Result<Vec<Recipe>> {
    let overrides = Document::read(&dir.join("submissions.yaml"))?;
    let mut submissions = Vec::new();
    for folder in files::children(dir)? {
        for path in files::children(&folder)?.iter().filter(|path| is_program(path)) {
            let (folder, file) = (files::name(&folder), files::name(path));
            let mut submission = recipe(&format!("{folder}/{file}"), path, constants);
            let rules = rules(&folder, &submission.name, is_legacy, &overrides)?;
            let stated = |key| {
                overrides.keys("").iter().any(|glob| {
                    glob_covers(glob, &submission.name) && overrides.part(glob).get(key).is_some()
                })
            };
            if rules.iter().all(|rule| rule.permitted.is_none() && rule.required.is_none()) {
                let why = if folder == "partially_accepted" {
                    "scoring is not supported"
                } else {
                    "the format expects no verdict of this folder"
                };
                submission.unsupported = Some(why.into());
            } else if stated("/entrypoint") && path.is_dir() {
                submission.unsupported =
                    Some("an `entrypoint` in submissions.yaml is not supported".into());
            }
            submissions.push(Recipe { expectation: Expectation(rules), ..submission });
        }
    }
    Ok(submissions)
}

fn rules(folder: &str, name: &str, is_legacy: bool, overrides: &Document) -> Result<Vec<Rule>> {
    let mut default = Rule::default();
    if let Some((_, permitted, required)) =
        if is_legacy { LEGACY } else { CURRENT }.iter().find(|(name, ..)| *name == folder)
    {
        (default.permitted, default.required) =
            (verdicts(permitted, overrides)?, verdicts(required, overrides)?);
    }
    if is_legacy {
        return Ok(vec![Rule { bounds_time: folder == "accepted", ..default }]);
    }
    // The folder's own key replaces its defaults. Any other glob adds to them.
    let mut rules = vec![rule(&overrides.part(folder), default)?];
    for glob in overrides.keys("").iter().filter(|glob| glob_covers(glob, name)) {
        let stated = overrides.part(glob);
        if glob != folder {
            rules.push(rule(&stated, Rule::default())?);
        }
        for group in stated.keys("").iter().filter(|key| !NOT_GROUPS.contains(&key.as_str())) {
            let part = stated.part(group);
            if !part.keys("").is_empty() {
                rules.push(rule(
                    &part,
                    Rule { cases: Some(format!("data/{group}")), ..Rule::default() },
                )?);
            }
        }
    }
    Ok(rules)
}

fn rule(stated: &Document, base: Rule) -> Result<Rule> {
    let permitted = verdicts(&stated.words("/permitted")?, stated)?.or(base.permitted);
    let bounds_time = match stated.text("/use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::TimeLimit)),
    };
    let required = verdicts(&stated.words("/required")?, stated)?.or(base.required);
    Ok(Rule {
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
            other => bail!("{}: `{other}` is no verdict; use AC, WA, TLE or RTE", source.name()),
        }
    }
    Ok(Some(verdicts).filter(|verdicts| !verdicts.is_empty()))
}
