//! The events of a run, gathered for whatever is shown at its end.

use crate::judge::Verdict;
use crate::model::event::{CaseResult, Comparison, Event, Skip};
use std::time::Duration;

#[derive(Default)]
pub struct Record {
    pub sheets: Vec<Sheet>,
    pub skipped: Vec<Skip>,
    pub warnings: Vec<String>,
    pub comparison: Option<Comparison>,
    /// The error or interruption that ended the run early.
    pub stopped_by: Option<String>,
}

/// One solution's results on one problem.
pub struct Sheet {
    pub problem: String,
    pub solution: String,
    pub time_limit: Duration,
    pub cases: Vec<String>,
    /// In the order of `cases`; or one compile error.
    pub results: Vec<CaseResult>,
    pub not_run: usize,
    pub unmet: Option<String>,
}

impl Record {
    pub fn absorb(&mut self, event: Event) {
        match (event, self.sheets.last_mut()) {
            (Event::Started(start), _) => self.sheets.push(Sheet {
                problem: start.problem,
                solution: start.solution,
                time_limit: start.limits.cpu,
                not_run: start.cases.len(),
                cases: start.cases,
                results: Vec::new(),
                unmet: None,
            }),
            (Event::Judged(result), Some(sheet)) => sheet.results.push(result),
            (Event::Concluded { not_run, unmet }, Some(sheet)) => {
                (sheet.not_run, sheet.unmet) = (not_run, unmet)
            }
            (Event::Blamed { index, objection }, Some(sheet)) => {
                if let Some(context) = &mut sheet.results[index].context {
                    context.objection = Some(objection);
                }
            }
            (Event::Flaked(result), _) => {
                let mut all = self.sheets.iter_mut().flat_map(|sheet| &mut sheet.results);
                if let Some(earlier) = all.find(|earlier| {
                    earlier.solution == result.solution && earlier.case == result.case
                }) {
                    *earlier = result;
                }
            }
            (Event::Skipped(skip), _) => self.skipped.push(skip),
            (Event::Warning(warning), _) => self.warnings.push(warning),
            (Event::Compared(comparison), _) => self.comparison = Some(comparison),
            _ => {}
        }
    }

    pub fn by_problem(&self) -> impl Iterator<Item = &[Sheet]> {
        self.sheets.chunk_by(|a, b| a.problem == b.problem)
    }
}

impl Sheet {
    pub fn is_as_expected(&self) -> bool {
        self.not_run == 0
            && self.unmet.is_none()
            && self.results.iter().all(|result| result.expected)
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.verdict() != Verdict::Accepted)
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.results
            .iter()
            .filter(|result| result.case.is_some())
            .max_by_key(|result| result.outcome.usage.cpu)
    }

    pub fn peak_memory(&self) -> u64 {
        self.results.iter().map(|result| result.outcome.usage.memory).max().unwrap_or(0)
    }

    /// A compile error stands for every case.
    pub fn result_at(&self, index: usize) -> Option<&CaseResult> {
        self.results.get(index).or(self.results.first().filter(|result| result.case.is_none()))
    }
}

/// Such as "48 AC, 2 WA".
pub fn count_verdicts(results: &[CaseResult]) -> String {
    let part = |verdict: Verdict| match results
        .iter()
        .filter(|result| result.verdict() == verdict)
        .count()
    {
        0 => None,
        count => Some(format!("{count} {}", verdict.code())),
    };
    Verdict::all().into_iter().filter_map(part).collect::<Vec<_>>().join(", ")
}
