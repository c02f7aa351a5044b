//! The events of a run, gathered for whatever is shown at its end.

use std::path::PathBuf;

use crate::model::diagnosis::Diagnosis;
use crate::model::event::{Comparison, Event, Skip};
use crate::model::growth::Growth;
use crate::model::hardening::Hardening;
use crate::model::listing::{InvalidCase, ListedProblem, StoredCase};
use crate::model::stress::{Counterexample, SearchSummary, ShapeInUse};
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
    pub notes: Vec<String>,
    pub shape: Option<ShapeInUse>,
    pub search: Option<SearchSummary>,
    /// The first, if `harden` has found several.
    pub counterexample: Option<Box<Counterexample>>,
    /// The best first.
    pub diagnoses: Vec<Diagnosis>,
    pub problems: Option<Vec<ListedProblem>>,
    pub invalid: Option<Vec<InvalidCase>>,
    pub unreached: Option<Vec<String>>,
    pub stored: Vec<StoredCase>,
    /// Other files and folders that were made.
    pub written: Vec<PathBuf>,
    pub bundle: Option<Vec<u8>>,
    /// A solution and its compiler's message, where there is no sheet for them.
    pub not_compiled: Option<(String, Vec<u8>)>,
    /// The error or interruption that ended the run early.
    pub stopped_by: Option<String>,
    /// Whether the command ended with the exit code 0.
    pub has_passed: bool,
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
            Event::Note(note) => self.notes.push(note),
            Event::ShapeChosen(shape) => self.shape = Some(shape),
            Event::ShapeShown { shape, written_to } => {
                self.shape = Some(shape);
                self.written.extend(written_to);
            }
            Event::SearchEnded(search) => self.search = Some(search),
            Event::Found(found) if self.counterexample.is_none() => {
                self.counterexample = Some(found)
            }
            Event::Diagnosed(diagnosis) => {
                self.diagnoses.push(diagnosis);
                self.diagnoses.sort_by_key(|diagnosis| diagnosis.finding.kind);
            }
            Event::ProblemsListed(problems) => self.problems = Some(problems),
            Event::Invalid(invalid) => self.invalid.get_or_insert_default().push(invalid),
            Event::Validated(validation) => {
                self.invalid.get_or_insert_default();
                self.unreached = validation.unreached;
            }
            Event::Stored(stored) => self.stored.push(stored),
            Event::Created(paths) => self.written.extend(paths),
            Event::Bundled { text, written_to } => {
                self.bundle = Some(text);
                self.written.extend(written_to);
            }
            Event::NotCompiled { solution, message } => {
                self.not_compiled = Some((solution, message))
            }
            _ => {}
        }
    }

    /// How the run is only a part of the whole, if it is.
    pub fn partial(&self) -> Option<String> {
        (!self.narrowings.is_empty()).then(|| self.narrowings.join("; "))
    }

    /// Those of a result, or with none of the counterexample.
    pub fn diagnoses_of(&self, result: Option<&CaseResult>) -> Vec<&Diagnosis> {
        let is_its = |it: &&Diagnosis| match result {
            Some(result) => {
                it.case.is_some()
                    && (&it.problem, &it.solution, &it.case)
                        == (&result.problem, &result.solution, &result.case)
            }
            None => it.case.is_none(),
        };
        self.diagnoses.iter().filter(is_its).collect()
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
