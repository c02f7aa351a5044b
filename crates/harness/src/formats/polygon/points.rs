//! A testset's groups and points, as subtasks.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node;

use super::below;
use crate::formats::subtasks::{Scoring, Subtask};
use crate::model::score::Scale;

/// What the tests that are in no group are called together.
const UNGROUPED: &str = "ungrouped";

/// `names` are those of its tests. There are no subtasks if nothing has points.
pub fn subtasks(
    testset: Node,
    names: &[String],
    scale: Scale,
) -> Result<BTreeMap<String, Subtask>> {
    let (tests, groups) = (below(testset, "tests/test"), below(testset, "groups/group"));
    let mut members: BTreeMap<&str, Vec<(&String, Option<f64>)>> = BTreeMap::new();
    for group in &groups {
        members.entry(group.attribute("name").context("a <group> has no name")?).or_default();
    }
    for (test, name) in tests.iter().zip(names) {
        let group = test.attribute("group").filter(|name| !name.is_empty()).unwrap_or(UNGROUPED);
        members.entry(group).or_default().push((name, points(*test)?));
    }
    let mut subtasks = BTreeMap::new();
    for (name, tests) in members {
        let group = groups.iter().copied().find(|group| group.attribute("name") == Some(name));
        subtasks.insert(name.to_string(), subtask(group, &tests, scale)?);
    }
    if subtasks.values().all(|subtask| subtask.points == 0.0) {
        subtasks.clear();
    }
    Ok(subtasks)
}

fn subtask(group: Option<Node>, tests: &[(&String, Option<f64>)], scale: Scale) -> Result<Subtask> {
    let scoring = match (group.and_then(|group| group.attribute("points-policy")), scale) {
        (None | Some("each-test"), _) => Scoring::Sum,
        (Some("complete-group"), Scale::Percent) => Scoring::Min,
        (Some("complete-group"), Scale::Absolute) => Scoring::All,
        (Some(other), _) => bail!("`{other}` is no points-policy"),
    };
    let sum = tests.iter().filter_map(|(_, points)| *points).fold(0.0, |sum, points| sum + points);
    let total = match group.map(points).transpose()?.flatten() {
        _ if scoring == Scoring::Sum && sum > 0.0 || tests.is_empty() => sum,
        stated => stated.unwrap_or(sum),
    };
    let are_equal_shares =
        scoring == Scoring::Sum && tests.windows(2).all(|pair| pair[0].1 == pair[1].1);
    let case_points = tests
        .iter()
        .filter(|_| sum > 0.0 && scoring != Scoring::Min && !are_equal_shares)
        .map(|(name, points)| (name.to_string(), points.unwrap_or(0.0)));
    let dependencies = group.map_or(Vec::new(), |group| below(group, "dependencies/dependency"));
    let needs = dependencies.iter().map(|other| other.attribute("group").map(String::from));
    let needs = needs.collect::<Option<_>>().context("a <dependency> has no group")?;
    let cases = tests.iter().map(|(name, _)| *name);
    Ok(Subtask { case_points: case_points.collect(), ..Subtask::new(total, cases, scoring, needs) })
}

fn points(node: Node) -> Result<Option<f64>> {
    let Some(text) = node.attribute("points") else { return Ok(None) };
    let points = text.trim().parse().ok().filter(|points| (0.0..=1e9).contains(points));
    ensure!(points.is_some(), "`{text}` is no number of points");
    Ok(points)
}
