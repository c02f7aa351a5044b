//! `--json`. Scripts depend on these fields: add to them, and never change one.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::record::Record;
use crate::model::diagnosis::Diagnosis;
use crate::model::event::{Ranked, Skip};
use crate::model::listing::{InvalidCase, ListedProblem, StoredCase};
use crate::model::preview::Excerpt;
use crate::model::stress::{Counterexample, SearchSummary};
use crate::model::units::{KIB, milliseconds};
use crate::model::{Case, CaseResult, Outcome, Run, Sheet, Verdict};
use crate::sys::ownership::BLANK_SEAL;

/// A JSON object that is being filled.
#[derive(Default)]
struct Object(Map<String, Value>);

pub fn render(record: &Record) -> String {
    let results = record.sheets.iter().flat_map(|sheet| {
        let case =
            |index: usize, result: &CaseResult| result.case.as_ref().and(sheet.cases.get(index));
        sheet
            .results
            .iter()
            .enumerate()
            .map(move |(index, result)| case_result(result, case(index, result), record))
    });
    let not_compiled = record.not_compiled.as_ref().map(|(solution, message)| {
        Object::of(json!({"solution": solution}))
            .text("compiler", Some(&Excerpt::of(message)))
            .end()
    });
    let document = Object::of(json!({
        "version": 1,
        "passed": record.has_passed,
        "results": Value::from_iter(results),
        "solutions": list(&record.sheets, solution),
        "skipped": list(&record.skipped, skipped),
        "warnings": record.warnings,
        "notes": record.notes,
        "counterexample": record.counterexample.as_deref().map(counterexample),
        "diagnosis": list(&record.diagnoses_of(None), diagnosis),
    }))
    .with("ranking", record.comparison.as_ref().map(|comparison| list(&comparison.ranking, ranked)))
    .with("hardening", record.hardening.as_ref().map(|hardening| json!(hardening)))
    .with("growth", record.growth.as_ref().map(|growth| json!(growth.curves)))
    .with("shape", record.shape.as_ref().map(|shape| json!(shape)))
    .with("search", record.search.as_ref().map(search))
    .with("problems", record.problems.as_ref().map(|problems| list(problems, problem)))
    .with("invalid", record.invalid.as_ref().map(|cases| list(cases, invalid)))
    .with("unreached", record.unreached.clone())
    .with("stored", (!record.stored.is_empty()).then(|| list(&record.stored, stored)))
    .with("written", (!record.written.is_empty()).then(|| list(&record.written, |it| path(it))))
    .with("bundle", record.bundle.as_deref().map(String::from_utf8_lossy))
    .with("not_compiled", not_compiled)
    .with("partial", record.partial())
    .with("error", record.stopped_by.clone())
    .with("seal", Some(BLANK_SEAL));
    format!("{:#}\n", document.end())
}

fn case_result(result: &CaseResult, case: Option<&Case>, record: &Record) -> Value {
    let (usage, context) = (result.outcome.usage, result.context.as_ref());
    Object::of(json!({
        "problem": result.problem,
        "solution": result.solution,
        "case": result.case,
        "cpu_ms": milliseconds(usage.cpu),
        "wall_ms": milliseconds(usage.wall),
        "memory_kib": usage.memory / KIB,
        "input_path": case.map(|case| path(&case.input)),
        "expected_path": case.and_then(|case| case.answer.as_deref()).map(path),
        "diagnosis": list(&record.diagnoses_of(Some(result)), diagnosis),
        "output_path": context.and_then(|context| context.saved_output.as_deref()).map(path),
    }))
    .outcome(&result.outcome)
    .with("score", result.score)
    .with("best", result.best)
    .with("guessed", context.and_then(|context| context.guess_mark.as_ref()).map(|_| true))
    .with("objection", context.and_then(|context| context.objection.clone()))
    .with("rerun", context.map(|context| context.rerun.clone()))
    .end()
}

fn solution(sheet: &Sheet) -> Value {
    let score = sheet.score().map(|score| {
        let subtasks = Value::from_iter(score.parts.into_iter().map(|(name, points, _)| (name, points)));
        json!({"score": score.total, "max_score": score.most, "relative": score.relative, "subtasks": subtasks})
    });
    Object::of(json!({
        "problem": sheet.problem,
        "solution": sheet.solution,
        "path": sheet.source.as_deref().map(path),
        "as_expected": sheet.is_as_expected(),
        "time_limit_ms": milliseconds(sheet.limits.cpu),
    }))
    .with("unmet", sheet.unmet.clone())
    .and(score)
    .end()
}

fn skipped(skip: &Skip) -> Value {
    json!({"problem": skip.problem, "solution": skip.solution, "case": skip.case, "reason": skip.reason})
}

fn ranked(ranked: &Ranked) -> Value {
    Object::of(json!({
        "solution": ranked.solution,
        "rank": ranked.rank,
        "median_ms": milliseconds(ranked.median),
        "spread_ms": milliseconds(ranked.spread),
        "ratio": ranked.ratio,
        "runs": ranked.runs,
        "slowest_case": ranked.slowest_case,
        "slowest_cpu_ms": milliseconds(ranked.slowest_cpu),
        "memory_kib": ranked.memory / KIB,
    }))
    .and(ranked.merit.as_ref().map(|merit| json!(merit)))
    .end()
}

fn counterexample(found: &Counterexample) -> Value {
    Object::of(json!({
        "solution": found.solution,
        "path": path(&found.path),
        "validity": if found.doubts.is_empty() { "valid" } else { "doubtful" },
        "doubts": found.doubts,
        "rerun": found.reproduce,
    }))
    .text("input", Some(&found.input))
    .text("expected", found.expected.as_ref())
    .text("output", found.output.as_ref())
    .outcome(&found.outcome)
    .end()
}

fn diagnosis(Diagnosis { finding, file, .. }: &&Diagnosis) -> Value {
    let fields = json!({"kind": finding.kind, "file": path(file), "line": finding.line, "message": finding.message});
    let edit =
        finding.edit.as_ref().map(|[before, after]| json!({"before": before, "after": after}));
    Object::of(fields).and(edit).end()
}

fn search(search: &SearchSummary) -> Value {
    json!({
        "seed": search.seed,
        "inputs": search.inputs,
        "seconds": milliseconds(search.time).round() / 1000.0,
        "compared": search.compares,
        "uncompared": search.uncompared,
        "set_aside": search.set_aside,
        "unreached": search.unreached,
    })
}

fn problem(problem: &ListedProblem) -> Value {
    json!({
        "name": problem.name,
        "path": path(&problem.dir),
        "solutions": list(&problem.solutions, |solution| json!(solution.name)),
        "cases": list(&problem.cases, |case| json!(case.name)),
        "solution_paths": list(&problem.solutions, |solution| json!(solution.source().map(path))),
        "case_paths": list(&problem.cases, |case| files_of(case).end()),
        "time_limit_ms": problem.time_limit.map(milliseconds),
        "memory_limit_kib": problem.memory_limit / KIB,
        "check": problem.check,
    })
}

fn invalid(InvalidCase { case, line, message }: &InvalidCase) -> Value {
    files_of(case).and(Some(json!({"line": line, "message": message}))).end()
}

fn stored(stored: &StoredCase) -> Value {
    files_of(&stored.case).with("guessed", stored.guess_mark.as_ref().map(|_| true)).end()
}

fn files_of(case: &Case) -> Object {
    Object::of(
        json!({"case": case.name, "input_path": path(&case.input), "expected_path": case.answer.as_deref().map(path)}),
    )
}

fn path(path: &Path) -> Value {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into()
}

fn list<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Value {
    items.iter().map(describe).collect()
}

impl Object {
    fn of(fields: Value) -> Object {
        Object::default().and(Some(fields))
    }

    /// With all the fields of another object.
    fn and(mut self, fields: Option<Value>) -> Object {
        if let Some(Value::Object(fields)) = fields {
            self.0.extend(fields);
        }
        self
    }

    /// With a field that is left out if it has no value.
    fn with(mut self, name: &str, value: Option<impl Into<Value>>) -> Object {
        self.0.extend(value.map(|value| (name.into(), value.into())));
        self
    }

    /// A text that is not whole is named in the list `cut`.
    fn text(mut self, name: &str, text: Option<&Excerpt>) -> Object {
        if text.is_some_and(|text| text.is_cut)
            && let Value::Array(cut) = self.0.entry("cut").or_insert(json!([]))
        {
            cut.push(name.into());
        }
        self.with(name, Some(text.map(|text| text.text.clone())))
    }

    fn outcome(self, outcome: &Outcome) -> Object {
        let mut stderr = Excerpt::of(&outcome.stderr);
        stderr.is_cut |= outcome.stderr.len() > Run::MOST_STDERR;
        let (compiler, stderr) = match outcome.verdict {
            Verdict::CompileError => (Some(Excerpt::of(&outcome.stderr)), Excerpt::of(b"")),
            _ => (None, stderr),
        };
        self.and(Some(json!({
            "verdict": outcome.verdict,
            "message": outcome.reason,
            "mismatch": outcome.mismatch.map(|place| json!({"line": place.line, "column": place.column})),
            "evidence": String::from_iter(outcome.evidence.iter().map(|line| format!("{line}\n"))),
            "hints": outcome.hints,
        })))
        .text("compiler", compiler.as_ref())
        .text("stderr", Some(&stderr))
    }

    fn end(self) -> Value {
        Value::Object(self.0)
    }
}
