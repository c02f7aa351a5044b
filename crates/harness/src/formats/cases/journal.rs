//! Moving a case's two files into place, such that a kill between the two can be put right.
//!
//! The answer goes first, because the input is what makes a case. A journal says what was under
//! way, and whoever next holds the folder's lock either finishes that or takes it back.

use crate::sys::files::{self, Digest};
use crate::sys::process;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Component, Path};
use tempfile::NamedTempFile;

pub const JOURNAL: &str = ".draft-journal";

/// Paths are relative to the folder. The hashes keep a file that was edited since from being touched.
#[derive(Serialize, Deserialize)]
struct Journal {
    answer: String,
    answer_draft: String,
    new_answer: u128,
    input: String,
    input_draft: String,
    /// The input that is being replaced, if any.
    old_input: Option<u128>,
}

/// A finished draft in the folder, and the path that it is meant for.
pub type Move<'a> = (NamedTempFile, &'a Path);

pub fn place(dir: &Path, input: Move, answer: Option<Move>, replace: bool) -> Result<()> {
    let persist = |(draft, path): Move| match replace {
        true => fs::rename(&draft, path).map_err(|error| (error, draft)),
        false => {
            draft.persist_noclobber(path).map(drop).map_err(|failed| (failed.error, failed.file))
        }
    };
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let input_path = input.1;
    let Some(answer) = answer else {
        return persist(input).map_err(|(error, _)| error).with_context(|| failed(input_path));
    };
    let answer_path = answer.1;
    for path in [input_path, answer_path] {
        ensure!(!path.is_dir(), "{} is a folder; choose another name", path.display());
        ensure!(
            !process::is_held_open(path),
            "{} is open in another program; close it there first",
            path.display()
        );
    }
    let relative =
        |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_string_lossy().into_owned();
    let journal = Journal {
        answer: relative(answer_path),
        answer_draft: files::name(answer.0.path()),
        new_answer: Digest::of_file(answer.0.path())?,
        input: relative(input_path),
        input_draft: files::name(input.0.path()),
        old_input: replace.then(|| Digest::of_file(input_path).ok()).flatten(),
    };
    let record = dir.join(JOURNAL);
    fs::write(&record, serde_json::to_vec(&journal)?).with_context(|| failed(&record))?;
    if let Err((error, _draft)) = persist(answer) {
        let _ = fs::remove_file(&record);
        return Err(error).with_context(|| failed(answer_path));
    }
    if let Err((error, draft)) = persist(input) {
        draft.keep()?;
        recover(dir)?;
        return Err(error).with_context(|| failed(input_path));
    }
    Ok(fs::remove_file(&record)?)
}

/// A replacement is finished, since the old answer is gone. A new case is taken back, so that the
/// command which was killed can simply be given again.
pub fn recover(dir: &Path) -> Result<()> {
    let record = dir.join(JOURNAL);
    let journal =
        fs::read(&record).ok().and_then(|text| serde_json::from_slice::<Journal>(&text).ok());
    if let Some(journal) = journal.filter(Journal::stays_inside) {
        let [answer, answer_draft, input, input_draft] = journal.paths().map(|path| dir.join(path));
        let holds = |path: &Path, hash| Digest::of_file(path).ok() == Some(hash);
        if input_draft.exists() && !answer_draft.exists() && holds(&answer, journal.new_answer) {
            let mended = match journal.old_input {
                Some(old) if holds(&input, old) => fs::rename(&input_draft, &input),
                _ if input.exists() => Ok(()),
                _ => fs::remove_file(&answer),
            };
            mended.with_context(|| {
                format!("cannot mend {}, which was left half written", input.display())
            })?;
        }
    }
    let _ = fs::remove_file(&record);
    files::sweep_drafts(dir);
    Ok(())
}

/// Recovers, unless a writer is at work and has done so.
pub fn mend(dir: &Path) -> Result<()> {
    match process::folder_lock(dir) {
        Ok(lock) if lock.try_lock().is_ok() => recover(dir),
        _ => Ok(()),
    }
}

impl Journal {
    fn paths(&self) -> [&String; 4] {
        [&self.answer, &self.answer_draft, &self.input, &self.input_draft]
    }

    fn stays_inside(&self) -> bool {
        self.paths()
            .iter()
            .flat_map(|path| Path::new(path).components())
            .all(|part| matches!(part, Component::Normal(_)))
    }
}
