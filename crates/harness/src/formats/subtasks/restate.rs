//! A problem's groups as the subtasks of a copy, in which its cases may have other names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::{OneOrMore, Scoring, Subtask};
use crate::model::score::{Aggregation, Group, Legacy};

/// The subtask for cases that are worth nothing, and yet have to pass first.
const REQUIRED: &str = "required";

/// Where the cases of a problem have gone.
pub struct Destination<'a> {
    /// The name of each that was copied.
    pub renamed: &'a HashMap<String, String>,
    /// The names of all the cases there.
    pub cases: &'a [String],
    /// The subtasks that are there already.
    pub subtasks: &'a BTreeMap<String, Subtask>,
}

/// A package's groups. The error names the first that no subtask can stand for.
pub fn of_groups(root: &Group, has_checker: bool) -> Result<BTreeMap<String, Subtask>> {
    let leaves = leaves(root, &[], has_checker)?;
    let total: f64 = leaves.iter().filter_map(|leaf| leaf.points).sum();
    ensure!(
        root.points.is_none_or(|most| (most - total).abs() < 1e-6),
        "its groups do not add up to its maximum"
    );
    let (mut subtasks, mut required) = (BTreeMap::new(), None);
    for leaf in &leaves {
        let mut needed = BTreeSet::from_iter(&leaf.needs);
        let is_needed = |other: &&Group| {
            other.name != leaf.name && other.cases.iter().all(|case| needed.contains(case))
        };
        let others = Vec::from_iter(leaves.iter().filter(is_needed));
        needed.retain(|case| others.iter().all(|other| other.cases.binary_search(case).is_err()));
        let mut needs = Vec::from_iter(others.iter().map(|other| other.name.clone()));
        if !needed.is_empty() {
            ensure!(
                *required.get_or_insert(needed.clone()) == needed
                    && leaves.iter().all(|other| other.name != REQUIRED),
                "the group `{}` requires cases that are no group",
                leaf.name
            );
            subtasks.insert(REQUIRED.into(), Subtask::new(0.0, needed, Scoring::All, Vec::new()));
            needs.push(REQUIRED.into());
        }
        let scoring = match leaf.aggregation {
            Aggregation::AllOrNothing => Scoring::All,
            Aggregation::Sum => Scoring::Sum,
            _ => Scoring::Min,
        };
        let subtask = Subtask::new(leaf.points.unwrap_or(0.0), &leaf.cases, scoring, needs);
        let case_points = leaf.case_points.clone();
        subtasks.insert(leaf.name.clone(), Subtask { case_points, ..subtask });
    }
    Ok(subtasks)
}

/// The groups that hold cases, each with its points and with all that it needs.
fn leaves(group: &Group, needs: &[String], has_checker: bool) -> Result<Vec<Group>> {
    let refusal = || format!("no subtask is scored as the group `{}` is", group.name);
    let mut needs = [needs, &group.needs].concat();
    if group.children.is_empty() {
        let points = match &group.legacy {
            Some(legacy) => legacy_points(group, legacy, has_checker),
            None => group.points,
        };
        let points = Some(points.with_context(refusal)?);
        let leaf = Group { points, needs, ..group.clone() };
        return Ok(Vec::from_iter((!leaf.cases.is_empty()).then_some(leaf)));
    }
    ensure!(group.cases.is_empty() && group.aggregation == Aggregation::Sum, refusal());
    let stops = group.legacy.as_ref().is_some_and(|legacy| legacy.stops_at_a_failure);
    let mut all = Vec::new();
    for (index, child) in group.children.iter().enumerate() {
        let own = leaves(child, &needs, has_checker)?;
        if stops && index + 1 < group.children.len() {
            ensure!(fails_with_any_case(child), refusal());
            needs.extend(own.iter().flat_map(|leaf| leaf.cases.clone()));
        }
        all.extend(own);
    }
    Ok(all)
}

fn legacy_points(group: &Group, legacy: &Legacy, has_checker: bool) -> Option<f64> {
    let points = match group.aggregation {
        _ if legacy.reject_score != 0.0 || legacy.accept_score < 0.0 => return None,
        _ if legacy.accept_score == 0.0 => 0.0,
        Aggregation::Min => legacy.accept_score,
        Aggregation::Sum if !legacy.stops_at_a_failure || group.cases.len() == 1 => {
            legacy.accept_score * group.cases.len() as f64
        }
        _ => return None,
    };
    // A checker may give any score within the range.
    let stated = group.points.filter(|most| (most - points).abs() < 1e-6);
    stated.or((!has_checker).then_some(points))
}

fn fails_with_any_case(group: &Group) -> bool {
    group.legacy.as_ref().is_none_or(|legacy| !legacy.accepts_always && !legacy.accepts_if_any)
        && group.children.iter().all(fails_with_any_case)
}

/// Subtasks that hold the copies of the very cases that they held among `cases`.
pub fn for_copies(
    subtasks: &BTreeMap<String, Subtask>,
    cases: &[String],
    to: &Destination,
) -> Result<BTreeMap<String, Subtask>> {
    let mut restated = BTreeMap::new();
    for (name, subtask) in subtasks {
        let copy = |case: &String| {
            to.renamed.get(case).with_context(|| format!("`{name}` would lack the case {case}"))
        };
        let copies =
            subtask.among(name, cases).into_iter().map(copy).collect::<Result<BTreeSet<_>>>()?;
        let case_points =
            subtask.case_points.iter().map(|(case, &points)| Ok((copy(case)?.clone(), points)));
        let case_points = case_points.collect::<Result<BTreeMap<_, _>>>()?;
        let with = |cases| Subtask { cases, case_points: case_points.clone(), ..subtask.clone() };
        // The user may have added cases to it since an earlier import.
        let earlier =
            to.subtasks.get(name).filter(|own| own.among(name, to.renamed.values()) == copies);
        let listed = |start: &str| {
            with(Some(OneOrMore::More(
                copies.iter().map(|case| format!("{start}{case}")).collect(),
            )))
        };
        let spellings = [with(subtask.cases.clone()), listed(""), listed("/")];
        let fitting = spellings.into_iter().find(|spelt| spelt.among(name, to.cases) == copies);
        let Some(fitting) = earlier.map(|own| with(own.cases.clone())).or(fitting) else {
            bail!("the cases of `{name}` are not found again");
        };
        restated.insert(name.clone(), fitting);
    }
    Ok(restated)
}
