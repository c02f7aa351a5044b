//! The best score that any run has reached on each case of a heuristic problem.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::judge::Judge;
use crate::model::score::{Objective, Scoring};
use crate::model::{Case, CaseResult, Problem};
use crate::sys::files::{self, Digest};

pub struct Best {
    objective: Objective,
    path: PathBuf,
    /// By the digest of the input, so that an edited case starts afresh.
    scores: BTreeMap<String, f64>,
}

impl Best {
    /// `None` unless the problem is heuristic. Another checker or objective starts afresh too.
    pub fn of(judge: &Judge, problem: &Problem) -> Result<Option<Best>> {
        let Scoring::Heuristic(objective) = *problem.rules.scoring else { return Ok(None) };
        let mut key = Digest::default();
        key.add(format!("{:?}", (&problem.dir, objective)));
        for source in problem.rules.task.programs().filter_map(|program| program.source()) {
            files::below(source)?
                .iter()
                .try_for_each(|file| files::read(file).map(|bytes| key.add(bytes)))?;
        }
        let path = judge.machine.state_dir()?.join(format!("best/{:032x}.json", key.finish()));
        Ok(Some(Best { objective, scores: Best::read(&path), path }))
    }

    fn read(path: &std::path::Path) -> BTreeMap<String, f64> {
        files::read(path)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Takes in a result, and tells it the best so far.
    pub fn compare(&mut self, case: &Case, result: &mut CaseResult) -> Result<()> {
        let key = format!("{:032x}", Digest::of_file(&case.input)?);
        result.best = result
            .score
            .into_iter()
            .chain(self.scores.get(&key).copied())
            .reduce(|a, b| self.objective.better(a, b));
        self.scores.extend(result.best.map(|best| (key, best)));
        Ok(())
    }

    /// Together with what other runs have saved meanwhile.
    pub fn save(mut self) -> Result<()> {
        let _lock = files::lock(files::parent(&self.path), &Default::default())?;
        for (key, theirs) in Best::read(&self.path) {
            self.scores
                .entry(key)
                .and_modify(|ours| *ours = self.objective.better(*ours, theirs))
                .or_insert(theirs);
        }
        files::replace(&self.path, &serde_json::to_vec(&self.scores)?)
    }
}
