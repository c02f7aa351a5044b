//! Filing a package's solutions by the verdict that its judge will give.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::data::{Namer, groups};
use super::{Sources, put};
use crate::model::{CaseResult, Problem, Sheet, Verdict};
use crate::sys::files;

const ACCEPTED: &str = "accepted";
const PARTIAL: &str = "partially_accepted";
/// A solution that gets several verdicts goes by the first of these.
const BY_VERDICT: [(&str, &[Verdict]); 3] = [
    ("run_time_error", &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit]),
    ("time_limit_exceeded", &[Verdict::TimeLimit]),
    ("wrong_answer", &[Verdict::WrongAnswer]),
];

pub struct Submission {
    pub name: String,
    pub sources: Sources,
    pub folder: &'static str,
    pub(super) has_several_verdicts: bool,
    pub(super) slowest: Duration,
}

/// The folder, and whether another would do for some of the cases. `None` if there is none for such results.
pub fn folder_for(problem: &Problem, sheet: &Sheet) -> Option<(&'static str, bool)> {
    let groups = groups(problem);
    let fails_in = |own: &dyn Fn(&str) -> bool| {
        Vec::from_iter(
            sheet
                .failures()
                .filter(|result| result.case.as_deref().is_some_and(own))
                .map(CaseResult::verdict),
        )
    };
    let failures =
        fails_in(&|case| groups.is_empty() || groups.iter().any(|(_, group)| group.has(case)));
    let passes_a_group = groups.iter().any(|(_, group)| {
        fails_in(&|case| group.has(case) || group.needs.iter().any(|own| own == case)).is_empty()
    });
    match sheet.score() {
        _ if sheet.failures().next().is_none() => return Some((ACCEPTED, false)),
        Some(score) if score.total > 0.0 => return score.is_short().then_some((PARTIAL, false)),
        _ if passes_a_group => return None,
        _ => {}
    }
    let mut folders =
        BY_VERDICT.iter().filter(|(_, verdicts)| failures.iter().any(|own| verdicts.contains(own)));
    Some((folders.next()?.0, folders.next().is_some()))
}

impl Submission {
    pub fn new(
        sources: Sources,
        sheet: &Sheet,
        (folder, has_several_verdicts): (&'static str, bool),
    ) -> Submission {
        let slowest = sheet.slowest().map(|result| result.outcome.usage.cpu).unwrap_or_default();
        Submission { name: sheet.solution.clone(), sources, folder, has_several_verdicts, slowest }
    }

    pub fn is_accepted(&self) -> bool {
        self.folder == ACCEPTED
    }
}

pub(super) fn write(submissions: &[Submission], dir: &Path) -> Result<()> {
    let mut namer = Namer::default();
    for Submission { name, sources, folder, .. } in submissions {
        let path =
            dir.join("submissions").join(folder).join(namer.name(&files::stem(name.as_ref())));
        match &sources.0[..] {
            // Java's class has to keep the name of its file.
            [(only, contents)] if !matches!(files::extension(only), "java" | "") => {
                put(&path.with_extension(files::extension(only)), contents)?
            }
            _ => sources.write(&path)?,
        }
    }
    Ok(())
}
