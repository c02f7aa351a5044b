//! The events of a run, gathered for whatever is shown at its end.

use crate::model::event::{Comparison, Event, Skip};
use crate::model::growth::Growth;
use crate::model::hardening::Hardening;
use crate::model::{CaseResult, Sheet, Verdict};

#[derive(Default)]
pub struct Record {
    pub sheets: Vec<Sheet>,
    pub skipped: Vec<Skip>,
    pub warnings: Vec<String>,
    /// Each way in which the user has asked for only a part of the run.
    narrowings: Vec<String>,
    pub comparison: Option<Comparison>,
    pub growth: Option<Growth>,
    pub hardening: Option<Hardening>,
    /// The error or interruption that ended the run early.
    pub stopped_by: Option<String>,
}

impl Record {
    pub fn absorb(&mut self, event: Event) {
        match event {
            Event::Concluded(sheet) => self.sheets.push(sheet),
            Event::Skipped(skip) => self.skipped.push(skip),
            Event::Warning(warning) => self.warnings.push(warning),
            Event::Narrowed(how) => self.narrowings.push(how),
            Event::Compared(comparison) => self.comparison = Some(comparison),
            Event::Hardened(hardening) => self.hardening = Some(hardening),
            Event::Grown(growth) => self.growth = Some(growth),
            _ => {}
        }
    }

    /// How the run is only a part of the whole, if it is.
    pub fn partial(&self) -> Option<String> {
        (!self.narrowings.is_empty()).then(|| self.narrowings.join("; "))
    }

    pub fn by_problem(&self) -> impl Iterator<Item = &[Sheet]> {
        self.sheets.chunk_by(|a, b| a.problem == b.problem)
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
