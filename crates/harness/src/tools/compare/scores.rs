//! Ranking the solutions of a heuristic problem by how near they come to the best.

use std::time::Duration;

use crate::model::event::{Merit, Ranked};
use crate::model::score::Objective;
use crate::model::{CaseResult, Sheet, statistics};

pub fn rank(objective: Objective, sheets: &mut [Sheet]) -> Vec<Ranked> {
    let cases = sheets[0].cases.len();
    // An earlier solution has not yet met a later one's scores.
    for index in 0..cases {
        let best = sheets
            .iter()
            .filter_map(|sheet| sheet.results.get(index)?.best)
            .reduce(|a, b| objective.better(a, b));
        sheets
            .iter_mut()
            .filter_map(|sheet| sheet.results.get_mut(index))
            .for_each(|result| result.best = best);
    }
    let sheets = Vec::from_iter(sheets.iter().filter(|sheet| sheet.slowest().is_some()));
    let shares = Vec::from_iter(
        sheets.iter().map(|sheet| Vec::from_iter(sheet.results.iter().map(CaseResult::relative))),
    );
    let time = |sheet: &Sheet| {
        sheet.results.iter().map(|result| result.outcome.usage.wall).sum::<Duration>()
    };
    let ranks = statistics::ranks_by_score(&shares);
    let entry = |&(own, rank): &(usize, usize)| {
        let (sheet, slowest) = (sheets[own], sheets[own].slowest()?);
        let wins = |&case: &usize| {
            (0..sheets.len()).all(|other| other == own || shares[other][case] < shares[own][case])
        };
        let score = sheet.score()?;
        Some(Ranked {
            solution: sheet.solution.clone(),
            rank,
            median: time(sheet),
            spread: Duration::ZERO,
            ratio: time(sheet).div_duration_f64(time(sheets[ranks[0].0])),
            runs: 1,
            slowest_case: slowest.case.clone()?,
            slowest_cpu: slowest.outcome.usage.cpu,
            memory: sheet.peak_memory(),
            merit: Some(Merit {
                score: score.total,
                relative: score.relative?,
                wins: (0..cases).filter(wins).map(|case| sheet.cases[case].name.clone()).collect(),
            }),
        })
    };
    ranks.iter().filter_map(entry).collect()
}
