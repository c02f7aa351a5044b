//! `[subtasks.NAME]` in problem.toml.

pub mod restate;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::model::score::{Aggregation, Group, Patterns};
use crate::model::{Case, Sorting, names, styled, units};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub(super) points: f64,
    /// With none, it has those in the folder of its name.
    pub(super) cases: Option<OneOrMore>,
    #[serde(rename = "where")]
    pub(super) constraints: Option<OneOrMore>,
    pub(super) scoring: Option<Scoring>,
    pub(super) needs: Option<OneOrMore>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) case_points: BTreeMap<String, f64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
pub enum OneOrMore {
    One(String),
    More(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scoring {
    All,
    Sum,
    Min,
}

impl OneOrMore {
    pub fn all(&self) -> &[String] {
        match self {
            OneOrMore::One(one) => std::slice::from_ref(one),
            OneOrMore::More(more) => more,
        }
    }
}

impl Subtask {
    /// Of exactly these cases.
    pub(super) fn new<'a>(
        points: f64,
        cases: impl IntoIterator<Item = &'a String>,
        scoring: Scoring,
        needs: Vec<String>,
    ) -> Subtask {
        Subtask {
            points,
            cases: Some(OneOrMore::More(
                cases.into_iter().map(|case| format!("/{case}")).collect(),
            )),
            constraints: None,
            scoring: Some(scoring),
            needs: (!needs.is_empty()).then_some(OneOrMore::More(needs)),
            case_points: BTreeMap::new(),
        }
    }

    fn patterns(&self, name: &str) -> Patterns {
        Patterns::new(self.cases.as_ref().map_or(&[format!("{name}/**")], OneOrMore::all))
    }

    /// Those of the cases that it holds, if this is its name.
    fn among<'a>(
        &self,
        name: &str,
        cases: impl IntoIterator<Item = &'a String>,
    ) -> BTreeSet<&'a String> {
        let patterns = self.patterns(name);
        cases.into_iter().filter(|case| patterns.hold(case)).collect()
    }

    fn check_points(&self, cases: &BTreeSet<&String>) -> Result<()> {
        let mut all = self.case_points.values().chain([&self.points]);
        ensure!(
            all.all(|points| (0.0..=1e9).contains(points)),
            "`points` must be a number from 0 up"
        );
        if let Some(stray) = self.case_points.keys().find(|case| !cases.contains(case)) {
            bail!("`case_points` names `{stray}`, which is not one of its cases");
        }
        let rest = self.points - self.case_points.values().sum::<f64>();
        match self.scoring {
            _ if self.case_points.is_empty() => {}
            Some(Scoring::Min) => bail!("`case_points` does not go with \"min\"; drop one"),
            Some(Scoring::Sum) => ensure!(
                rest > -1e-6 && (rest < 1e-6 || self.case_points.len() < cases.len()),
                "its `case_points` do not add up to its `points`"
            ),
            Some(Scoring::All) | None => {}
        }
        Ok(())
    }
}

pub fn resolve(
    subtasks: &BTreeMap<String, Subtask>,
    cases: &[Case],
    warnings: &mut Vec<String>,
) -> Result<Group> {
    let all = || cases.iter().map(|case| &case.name);
    let members =
        BTreeMap::from_iter(subtasks.iter().map(|(name, one)| (name, one.among(name, all()))));
    let cases_of = |name: &String| Vec::from_iter(members[name].iter().copied().cloned());
    let mut children = Vec::new();
    for (name, subtask) in subtasks {
        subtask.check_points(&members[name]).with_context(|| format!("subtasks.{name}"))?;
        let (mut needed, mut next) = (vec![name], 0);
        while let Some(own) = needed.get(next).map(|name| &subtasks[*name]) {
            for other in own.needs.iter().flat_map(OneOrMore::all) {
                ensure!(
                    other != name,
                    "the subtask `{name}` needs itself, perhaps by way of others; remove a `needs`"
                );
                if !subtasks.contains_key(other) {
                    bail!(
                        "there is no subtask `{other}` to need{}",
                        names::suggest(other, subtasks.keys().map(String::as_str))
                    );
                }
                needed.extend((!needed.contains(&other)).then_some(other));
            }
            next += 1;
        }
        let own = cases_of(name);
        warnings.extend(own.is_empty().then(|| {
            format!("the subtask `{name}` has no case, so it earns nothing; correct its `cases`, or let `harden` fill it")
        }));
        children.push(Group {
            name: name.clone(),
            cases: own,
            points: Some(subtask.points),
            aggregation: [Aggregation::AllOrNothing, Aggregation::Sum, Aggregation::Min]
                [subtask.scoring.unwrap_or(Scoring::All) as usize],
            needs: needed[1..].iter().flat_map(|other| cases_of(other)).collect(),
            case_points: subtask.case_points.clone(),
            needed: needed[1..].iter().copied().cloned().collect(),
            is_subtask: true,
            patterns: subtask.patterns(name),
            constraints: subtask.constraints.iter().flat_map(OneOrMore::all).cloned().collect(),
            ..Group::default()
        });
    }
    children.order_by(|a, b| natord::compare(&a.name, &b.name));
    let is_outside = |case: &&Case| {
        !case.is_sample() && members.values().all(|cases| !cases.contains(&case.name))
    };
    let outside = Vec::from_iter(cases.iter().filter(is_outside).map(|case| &*case.name));
    warnings.extend((!outside.is_empty()).then(|| {
        format!(
            "{} in no subtask, and so worth no points: {}",
            units::count(outside.len(), "case"),
            styled::shorten(&outside.join(", "), 120)
        )
    }));
    Ok(Group {
        points: Some(subtasks.values().map(|subtask| subtask.points).sum()),
        aggregation: Aggregation::Sum,
        children,
        ..Group::default()
    })
}
