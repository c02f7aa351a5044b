//! `--json`. Scripts depend on these fields: add to them, and never change one.

use serde::Serialize;

use super::record::Record;
use crate::model::event::Merit;
use crate::model::growth::Curve;
use crate::model::hardening::Hardening;
use crate::model::units::{KIB, milliseconds};
use crate::sys::ownership::BLANK_SEAL;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    results: Vec<CaseResult<'a>>,
    solutions: Vec<Solution<'a>>,
    skipped: Vec<Skipped<'a>>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<Vec<Ranked<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardening: Option<&'a Hardening>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<&'a [Curve]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    seal: &'a str,
}

#[derive(Serialize)]
struct CaseResult<'a> {
    problem: &'a str,
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'a str,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    mismatch: Option<Place>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    guessed: bool,
}

#[derive(Serialize)]
struct Place {
    line: usize,
    column: usize,
}

#[derive(Serialize)]
struct Solution<'a> {
    problem: &'a str,
    solution: &'a str,
    as_expected: bool,
    time_limit_ms: f64,
    #[serde(flatten)]
    score: Option<Score>,
}

#[derive(Serialize)]
struct Score {
    score: f64,
    max_score: Option<f64>,
    relative: Option<f64>,
    subtasks: std::collections::BTreeMap<String, f64>,
}

#[derive(Serialize)]
struct Skipped<'a> {
    problem: &'a str,
    solution: Option<&'a str>,
    case: Option<&'a str>,
    reason: &'a str,
}

#[derive(Serialize)]
struct Ranked<'a> {
    solution: &'a str,
    rank: usize,
    median_ms: f64,
    spread_ms: f64,
    ratio: f64,
    runs: usize,
    slowest_case: &'a str,
    slowest_cpu_ms: f64,
    #[serde(flatten)]
    merit: Option<&'a Merit>,
    memory_kib: u64,
}

pub fn render(record: &Record) -> String {
    let results = record.sheets.iter().flat_map(|sheet| &sheet.results).map(|result| CaseResult {
        problem: &result.problem,
        solution: &result.solution,
        case: result.case.as_deref(),
        verdict: result.verdict().code(),
        cpu_ms: milliseconds(result.outcome.usage.cpu),
        wall_ms: milliseconds(result.outcome.usage.wall),
        memory_kib: result.outcome.usage.memory / KIB,
        mismatch: result
            .outcome
            .mismatch
            .map(|place| Place { line: place.line, column: place.column }),
        message: &result.outcome.reason,
        score: result.score,
        best: result.best,
        guessed: result.context.as_ref().is_some_and(|context| context.guess_mark.is_some()),
    });
    let solutions = record.sheets.iter().map(|sheet| Solution {
        problem: &sheet.problem,
        solution: &sheet.solution,
        as_expected: sheet.is_as_expected(),
        time_limit_ms: milliseconds(sheet.limits.cpu),
        score: sheet.score().map(|score| Score {
            score: score.total,
            max_score: score.most,
            relative: score.relative,
            subtasks: score.parts.into_iter().map(|(name, points, _)| (name, points)).collect(),
        }),
    });
    let skipped = record.skipped.iter().map(|skip| Skipped {
        problem: &skip.problem,
        solution: skip.solution.as_deref(),
        case: skip.case.as_deref(),
        reason: &skip.reason,
    });
    let ranking = record.comparison.as_ref().map(|comparison| {
        let entries = comparison.ranking.iter().map(|ranked| Ranked {
            solution: &ranked.solution,
            rank: ranked.rank,
            median_ms: milliseconds(ranked.median),
            spread_ms: milliseconds(ranked.spread),
            ratio: ranked.ratio,
            runs: ranked.runs,
            merit: ranked.merit.as_ref(),
            slowest_case: &ranked.slowest_case,
            slowest_cpu_ms: milliseconds(ranked.slowest_cpu),
            memory_kib: ranked.memory / KIB,
        });
        entries.collect()
    });
    let document = Document {
        version: 1,
        results: results.collect(),
        solutions: solutions.collect(),
        skipped: skipped.collect(),
        warnings: &record.warnings,
        ranking,
        growth: record.growth.as_ref().map(|growth| &growth.curves[..]),
        hardening: record.hardening.as_ref(),
        partial: record.partial(),
        error: record.stopped_by.as_deref(),
        seal: BLANK_SEAL,
    };
    serde_json::to_string_pretty(&document).expect("plain data can be serialised") + "\n"
}
