//! `[subtasks.NAME]` in problem.toml.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::model::score::{Aggregation, Group, Marks};
use crate::model::{Case, Sorting, names, styled, units};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    points: f64,
    cases: OneOrMore,
    scoring: Option<Scoring>,
    needs: Option<OneOrMore>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    All,
    Sum,
    Min,
}

impl OneOrMore {
    fn all(&self) -> &[String] {
        match self {
            OneOrMore::One(one) => std::slice::from_ref(one),
            OneOrMore::More(more) => more,
        }
    }
}

pub fn resolve(
    subtasks: &BTreeMap<String, Subtask>,
    cases: &[Case],
    warnings: &mut Vec<String>,
) -> Result<Group> {
    let is_in = |subtask: &Subtask, case: &Case| {
        subtask
            .cases
            .all()
            .iter()
            .any(|glob| *glob == case.name || names::glob_finds(glob, &case.name))
    };
    let cases_of = |subtask: &Subtask| {
        Vec::from_iter(
            cases.iter().filter(|case| is_in(subtask, case)).map(|case| case.name.clone()),
        )
    };
    let mut children = Vec::new();
    for (name, subtask) in subtasks {
        ensure!(
            (0.0..=1e9).contains(&subtask.points),
            "problem.toml: subtasks.{name}: `points` must be a number from 0 up"
        );
        let (mut needed, mut next) = (vec![name], 0);
        while let Some(own) = needed.get(next).map(|name| &subtasks[*name]) {
            for other in own.needs.iter().flat_map(OneOrMore::all) {
                ensure!(
                    other != name,
                    "problem.toml: the subtask `{name}` needs itself, perhaps by way of others; remove a `needs`"
                );
                if !subtasks.contains_key(other) {
                    bail!(
                        "problem.toml: there is no subtask `{other}` to need{}",
                        names::suggest(other, subtasks.keys().map(String::as_str))
                    );
                }
                needed.extend((!needed.contains(&other)).then_some(other));
            }
            next += 1;
        }
        let mut own = cases_of(subtask);
        own.order_by(Ord::cmp);
        warnings.extend(own.is_empty().then(|| {
            format!("the subtask `{name}` has no case, so it earns nothing; correct its `cases`")
        }));
        children.push(Group {
            name: name.clone(),
            cases: own,
            points: Some(subtask.points),
            aggregation: [Aggregation::AllOrNothing, Aggregation::Sum, Aggregation::Min]
                [subtask.scoring.unwrap_or(Scoring::All) as usize],
            needs: needed[1..].iter().flat_map(|other| cases_of(&subtasks[*other])).collect(),
            stated_marks: Some(Marks::Unstated),
            ..Group::default()
        });
    }
    children.order_by(|a, b| natord::compare(&a.name, &b.name));
    let outside = Vec::from_iter(
        cases
            .iter()
            .filter(|case| !subtasks.values().any(|subtask| is_in(subtask, case)))
            .map(|case| &*case.name),
    );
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
