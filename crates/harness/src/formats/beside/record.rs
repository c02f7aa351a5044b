//! The cases and settings that another tool keeps for a source.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Context, Result};

use crate::formats::draft::Draft;
use crate::formats::{Home, Settings};
use crate::model::{Case, Program};
use crate::sys::files::{self, Digest};

/// What another tool has written down about a problem.
#[derive(Default)]
pub struct Record {
    pub settings: Settings,
    /// Each a name, an input and perhaps an answer.
    pub texts: Vec<(String, String, Option<String>)>,
    pub cases: Vec<Case>,
    pub skipped_cases: Vec<(String, String)>,
    /// It is called by the `cph` protocol.
    pub checker: Option<Program>,
    /// Why it cannot be judged, unless the user brings a checker.
    pub needs_checker: Option<String>,
    pub unsupported: Option<String>,
}

/// The problem's own problem.toml wins over the record.
pub fn absorb(draft: &mut Draft, record: Record, home: &Home) -> Result<()> {
    let mut theirs = record.settings;
    if draft.settings.check.is_some() || draft.settings.tolerance.is_some() {
        (theirs.check, theirs.flags) = (None, None);
    }
    draft.settings = theirs.beneath(&draft.settings)?;
    draft.findings.skipped_cases.extend(record.skipped_cases);
    draft.findings.unsupported = draft.findings.unsupported.take().or(record.unsupported);
    draft.needs_checker = draft.needs_checker.take().or(record.needs_checker);
    draft.cph_checker = draft.cph_checker.take().or(record.checker);
    // Programs and reports need files, so each text gets one, which is named for what it holds.
    let as_file = |text: &str| {
        let mut digest = Digest::default();
        digest.write_all(text.as_bytes())?;
        let dir = home
            .state
            .as_ref()
            .context("there is no home folder; set XDG_CACHE_HOME")?
            .join("texts");
        let path = dir.join(format!("{:032x}.txt", digest.finish()));
        if files::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            files::replace(&path, text.as_bytes())?;
        }
        anyhow::Ok(path)
    };
    let written = record.texts.into_iter().map(|(name, input, answer)| {
        Ok(Case {
            name,
            input: as_file(&input)?,
            answer: answer.as_deref().map(as_file).transpose()?,
            flags: Vec::new(),
        })
    });
    let mut cases = written.collect::<Result<Vec<_>>>()?;
    let known = HashSet::<_>::from_iter(draft.cases.iter().map(|case| case.input.clone()));
    cases.extend(record.cases.into_iter().filter(|case| !known.contains(&case.input)));
    draft.cases.splice(..0, cases);
    Ok(())
}
