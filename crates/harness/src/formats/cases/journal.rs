//! Moving cases into place, such that a kill between a case's two files can be put right.
//!
//! The answer goes first, because the input is what makes a case. A journal says what was under
//! way, and whoever next holds the folder's lock either finishes that or takes it back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::sys::files::{self, Digest};
use crate::sys::{drafts, file_names, process, text};

/// Both names end in digits that nobody would choose, since whatever has them is deleted.
pub const JOURNAL: &str = ".draft-journal-7c1e52b9d04af863";
/// The folder in which files wait for their turn.
const DRAFTS: &str = ".draft-cases-7c1e52b9d04af863";

/// Files that are yet to be placed in a folder whose lock is held. Dropping it abandons them.
pub struct Drafts {
    dir: PathBuf,
    literal: bool,
    moves: Vec<Move>,
    /// Has an entry for each pair among them.
    journal: Vec<u8>,
}

struct Move {
    draft: PathBuf,
    to: PathBuf,
    replaces: bool,
}

/// Paths are relative to the folder. The hashes keep a file that was edited since from being touched.
#[derive(Serialize, Deserialize)]
struct Entry {
    answer: String,
    answer_draft: String,
    new_answer: u128,
    input: String,
    input_draft: String,
    /// The input that is being replaced, if any.
    old_input: Option<u128>,
}

impl Drafts {
    pub fn new(dir: &Path, literal: bool) -> Drafts {
        Drafts { dir: dir.into(), literal, moves: Vec::new(), journal: Vec::new() }
    }

    /// Copies a file in its stored form, and returns the copy.
    pub fn add_file(&mut self, source: &Path, to: &Path, replaces: bool) -> Result<PathBuf> {
        ensure!(!to.is_dir(), "{} is a folder; choose another name", to.display());
        ensure!(
            !process::is_held_open(to),
            "{} is open in another program; close it there first",
            to.display()
        );
        let folder = self.dir.join(DRAFTS);
        if self.moves.is_empty() {
            files::create_dir(&folder)?;
        }
        let draft = folder.join(self.moves.len().to_string());
        let copy = || text::copy(source, self.literal, &mut File::create(&draft)?);
        copy().with_context(|| format!("cannot write in {}", self.dir.display()))?;
        self.moves.push(Move { draft: draft.clone(), to: to.into(), replaces });
        Ok(draft)
    }

    /// Each is a source, and the path that it is meant for.
    pub fn add_pair(
        &mut self,
        input: [&Path; 2],
        answer: [&Path; 2],
        replaces: bool,
    ) -> Result<()> {
        let answer_draft = self.add_file(answer[0], answer[1], replaces)?;
        let input_draft = self.add_file(input[0], input[1], replaces)?;
        let relative = |path: &Path| {
            path.strip_prefix(&self.dir).unwrap_or(path).to_string_lossy().into_owned()
        };
        let entry = Entry {
            answer: relative(answer[1]),
            answer_draft: relative(&answer_draft),
            new_answer: Digest::of_file(&answer_draft)?,
            input: relative(input[1]),
            input_draft: relative(&input_draft),
            old_input: replaces.then(|| Digest::of_file(input[1]).ok()).flatten(),
        };
        Ok(serde_json::to_writer(&mut self.journal, &entry)?)
    }

    /// No file is placed before all of them are safely on the disk.
    pub fn place(&mut self) -> Result<()> {
        if self.moves.is_empty() {
            return Ok(());
        }
        let (moves, journal) = (std::mem::take(&mut self.moves), std::mem::take(&mut self.journal));
        let (record, failed) =
            (self.dir.join(JOURNAL), |path: &Path| format!("cannot write {}", path.display()));
        files::sync(&Vec::from_iter(moves.iter().map(|own| &*own.draft)))
            .and_then(|()| fs::write(&record, journal))
            .with_context(|| failed(&self.dir))?;
        for own in &moves {
            if let Err(error) = own.make() {
                recover(&self.dir)?;
                return Err(error).with_context(|| failed(&own.to));
            }
        }
        Ok(fs::remove_file(&record)?)
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        // While there is a journal, they may be needed to mend a case.
        if !self.dir.join(JOURNAL).exists() {
            let _ = fs::remove_dir_all(self.dir.join(DRAFTS));
        }
    }
}

impl Move {
    fn make(&self) -> io::Result<()> {
        if self.replaces {
            return fs::rename(&self.draft, &self.to);
        }
        let mut draft = TempPath::try_from_path(&self.draft)?;
        draft.disable_cleanup(true);
        Ok(draft.persist_noclobber(&self.to)?)
    }
}

pub fn recover(dir: &Path) -> Result<()> {
    let record = dir.join(JOURNAL);
    let journal = fs::read(&record).unwrap_or_default();
    let entries = serde_json::Deserializer::from_slice(&journal).into_iter().map_while(Result::ok);
    entries.filter(Entry::stays_inside).try_for_each(|entry| entry.mend(dir))?;
    let _ = fs::remove_file(&record);
    let _ = fs::remove_dir_all(dir.join(DRAFTS));
    drafts::sweep(dir);
    Ok(())
}

/// Recovers, unless a writer is at work and has done so.
pub fn mend(dir: &Path) -> Result<()> {
    match process::folder_lock(dir) {
        Ok(lock) if lock.try_lock().is_ok() => recover(dir),
        _ => Ok(()),
    }
}

impl Entry {
    /// A replacement is finished, since the old answer is gone. A new case is taken back, so that
    /// the command which was killed can simply be given again.
    fn mend(&self, dir: &Path) -> Result<()> {
        let [answer, answer_draft, input, input_draft] = self.paths().map(|path| dir.join(path));
        let holds = |path: &Path, hash| Digest::of_file(path).ok() == Some(hash);
        if !input_draft.exists() || answer_draft.exists() || !holds(&answer, self.new_answer) {
            return Ok(());
        }
        let mended = match self.old_input {
            Some(old) if holds(&input, old) => fs::rename(&input_draft, &input),
            _ if input.exists() => Ok(()),
            _ => fs::remove_file(&answer),
        };
        mended.with_context(|| {
            format!("cannot mend {}, which was left half written", input.display())
        })
    }

    fn paths(&self) -> [&String; 4] {
        [&self.answer, &self.answer_draft, &self.input, &self.input_draft]
    }

    fn stays_inside(&self) -> bool {
        self.paths().iter().all(file_names::stays_inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kill_after_any_move_of_a_batch_leaves_only_whole_cases() {
        for moves_made in 0..=6 {
            let scratch = tempfile::tempdir().unwrap();
            let (dir, source) = (scratch.path().join("cases"), scratch.path().join("source"));
            fs::write(&source, "1\n").unwrap();
            let mut drafts = Drafts::new(&dir, false);
            for name in ["a", "b", "c"] {
                let [input, answer] = ["in", "out"].map(|end| dir.join(name).with_extension(end));
                drafts.add_pair([&source, &input], [&source, &answer], false).unwrap();
            }
            fs::write(dir.join(JOURNAL), &drafts.journal).unwrap();
            drafts.moves[..moves_made].iter().for_each(|own| own.make().unwrap());
            drop(drafts);
            recover(&dir).unwrap();
            assert_eq!(fs::read_dir(&dir).unwrap().count(), moves_made / 2 * 2);
        }
    }
}
