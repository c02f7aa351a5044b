//! A package's cases, and the groups that give them points.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::put;
use crate::formats::cases::package_names::made_valid;
use crate::formats::flat::copy_case;
use crate::model::score::{Aggregation, Group, Scoring};
use crate::model::{Case, Problem, names, styled};

const SETTINGS: &str = "testdata.yaml";

/// Names that are valid, and differ on any file system.
#[derive(Default)]
pub(super) struct Namer(HashSet<String>);

impl Namer {
    pub fn name(&mut self, wanted: &str) -> String {
        names::first_free(&made_valid(wanted), |name| !self.0.insert(name.to_lowercase()))
    }
}

/// Each with its name in the package. One that has only samples and no points needs no folder.
pub(super) fn groups(problem: &Problem) -> Vec<(String, &Group)> {
    let Scoring::Points(root) = &*problem.rules.scoring else { return Vec::new() };
    let is_needed = |group: &&Group| {
        group.points != Some(0.0)
            || problem.cases.iter().any(|case| group.has(&case.name) && !case.is_sample())
    };
    let mut namer = Namer::default();
    root.children.iter().filter(is_needed).map(|group| (namer.name(&group.name), group)).collect()
}

pub(super) fn check_groups(problem: &Problem) -> Result<()> {
    let Scoring::Points(root) = &*problem.rules.scoring else {
        ensure!(
            problem.cases.iter().any(|case| !case.is_sample()),
            "a package needs secret cases, and {} has only samples; `harden` makes some",
            problem.name
        );
        return Ok(());
    };
    ensure!(
        root.cases.is_empty(),
        "only subtasks can be exported, and no other groups; `import` makes a copy that has them"
    );
    for Group { name, cases, needs, case_points, aggregation, points, children, .. } in
        &root.children
    {
        let what = match aggregation {
            _ if cases.is_empty() => bail!("the subtask `{name}` has no case; `harden` fills it"),
            _ if !case_points.is_empty() => "`case_points`",
            _ if points.is_none() || !children.is_empty() => "no fixed points",
            Aggregation::Sum if !needs.is_empty() => "`needs` together with `scoring = \"sum\"`",
            _ => continue,
        };
        bail!("the subtask `{name}` has {what}, which a package cannot be given; drop that");
    }
    let is_outside = |case: &&Case| {
        !case.is_sample() && !root.children.iter().any(|group| group.has(&case.name))
    };
    let outside = Vec::from_iter(problem.cases.iter().filter(is_outside).map(|case| &*case.name));
    ensure!(
        outside.is_empty(),
        "a package has no place for a case that is in no subtask: {}\nadd each to a subtask's `cases`, or call it `sample-…`",
        styled::shorten(&outside.join(", "), 200)
    );
    Ok(())
}

/// A run `is_in_full` if it has to go on after a failure.
pub(super) fn write(problem: &Problem, cases: &[Case], is_in_full: bool, dir: &Path) -> Result<()> {
    let (data, groups) = (dir.join("data"), groups(problem));
    let (samples, secret): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.is_sample());
    write_cases(&samples, "sample/", &data.join("sample"))?;
    if groups.is_empty() {
        is_in_full.then(|| put(&data.join(SETTINGS), "on_reject: continue\n")).transpose()?;
        return write_cases(&secret, "secret/", &data.join("secret"));
    }
    let total: f64 = groups.iter().filter_map(|(_, group)| group.points).sum();
    let of_all = |flags| {
        format!("on_reject: continue\ngrader_flags: {flags}\nrange: 0 {}\n", upper_end(total))
    };
    put(&data.join(SETTINGS), of_all("ignore_sample"))?;
    put(&data.join("secret").join(SETTINGS), of_all("sum accept_if_any_accepted"))?;
    if !samples.is_empty() {
        put(
            &data.join("sample").join(SETTINGS),
            "grader_flags: min\naccept_score: 0\nrange: 0 0\n",
        )?;
    }
    for (name, group) in &groups {
        let needed = BTreeSet::from_iter(&group.needs);
        let cases =
            cases.iter().filter(|case| group.has(&case.name) || needed.contains(&case.name));
        let (cases, folder) = (Vec::from_iter(cases), data.join("secret").join(name));
        write_cases(&cases, &format!("{}/", group.name), &folder)?;
        put(&folder.join(SETTINGS), settings(group, &groups, cases.len(), is_in_full))?;
    }
    Ok(())
}

/// A name loses what the `folder` says already.
fn write_cases(cases: &[&Case], folder: &str, dir: &Path) -> Result<()> {
    let mut namer = Namer::default();
    for case in cases {
        let name = case.name.trim_start_matches("data/");
        let name = namer.name(name.strip_prefix(folder).unwrap_or(name));
        copy_case(case, true, [&dir.join(format!("{name}.in")), &dir.join(format!("{name}.ans"))])?;
    }
    Ok(())
}

fn settings(group: &Group, all: &[(String, &Group)], cases: usize, is_in_full: bool) -> String {
    let points = group.points.unwrap_or(0.0);
    let (flags, each, goes_on) = match group.aggregation {
        Aggregation::Sum => ("sum accept_if_any_accepted", points / cases as f64, true),
        _ => ("min", points, is_in_full),
    };
    let on_reject = if goes_on { "continue" } else { "break" };
    let mut settings = format!(
        "on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {each}\nrange: 0 {}\n",
        upper_end(points)
    );
    // The cases of a subtask that it needs keep to that one's constraints.
    let sources = Vec::from_iter(all.iter().filter(|(_, other)| group.rests_on(other)));
    let has_them_all = sources.len() == group.needed.len() + 1;
    if has_them_all && sources.iter().all(|(_, other)| !other.constraints.is_empty()) {
        let names = Vec::from_iter(sources.iter().map(|(name, _)| &**name));
        settings += &format!("input_validator_flags: \"{}\"\n", names.join(" "));
    }
    settings
}

/// As a grader prints a score.
fn upper_end(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
