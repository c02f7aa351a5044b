//! The inputs that have an agreed answer, the problem's own cases among them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use judge_shape::Profile;
use tempfile::TempDir;

use super::answers::Answer;
use super::inputs::Wanted;
use crate::model::Case;
use crate::sys::files::{self, Digest};
use crate::sys::{Machine, text};
use crate::tools::engine::Agreement;

/// An input of this many bytes can be read at a glance.
const SMALL: u64 = 300;

pub struct Corpus {
    pub entries: Vec<Entry>,
    by_digest: HashMap<u128, usize>,
    pub folder: Arc<Folder>,
}

/// Where the entries' files are.
pub struct Folder {
    dir: TempDir,
    files: AtomicUsize,
}

pub struct Entry {
    pub case: Case,
    /// Of a stored case, without its folder and the like.
    pub bare_name: String,
    pub state: State,
    pub bytes: u64,
    pub digest: u128,
    /// Each request that gave this input.
    pub made_for: Vec<Wanted>,
    pub is_largest: bool,
    pub profile: Option<Profile>,
    pub agreement: Agreement,
    pub answer: Answer,
    /// Whether its answer has been asked for again, and from the checked build.
    pub is_confirmed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Stored,
    /// Its input is stored, and its answer is new.
    Unanswered,
    New,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    Small,
    Mid,
    Largest,
}

impl Corpus {
    pub fn new(machine: &Machine) -> Result<Corpus> {
        let folder = Arc::new(Folder { dir: machine.scratch_dir()?, files: AtomicUsize::new(0) });
        Ok(Corpus { entries: Vec::new(), by_digest: HashMap::new(), folder })
    }

    /// Returns its index, which is an earlier entry's if that has the same input.
    pub fn add(&mut self, entry: Entry) -> usize {
        let index = *self.by_digest.entry(entry.digest).or_insert(self.entries.len());
        match self.entries.get_mut(index) {
            Some(known) if entry.state == State::New => known.made_for.extend(entry.made_for),
            _ => self.entries.push(entry),
        }
        index
    }

    /// The indices of some entries, in the order in which they came.
    pub fn such_that(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| is_wanted(&self.entries[index])).collect()
    }
}

impl std::ops::Index<usize> for Corpus {
    type Output = Entry;

    fn index(&self, index: usize) -> &Entry {
        &self.entries[index]
    }
}

impl Folder {
    pub fn new_path(&self) -> PathBuf {
        self.dir.path().join(self.files.fetch_add(1, Relaxed).to_string())
    }

    /// Moves a scratch file here, and returns its new path.
    pub fn take(&self, file: &Path) -> Result<PathBuf> {
        let path = self.new_path();
        files::move_over(file, &path).map(|()| path)
    }
}

impl Entry {
    pub fn new(case: Case, state: State, agreement: Agreement, is_literal: bool) -> Result<Entry> {
        let mut digest = Digest::default();
        text::copy(&case.input, is_literal, &mut digest)?;
        Ok(Entry {
            bytes: files::size(&case.input)?,
            digest: digest.finish(),
            answer: case.answer.as_deref().map(Answer::of).transpose()?.unwrap_or_default(),
            case,
            bare_name: String::new(),
            state,
            made_for: Vec::new(),
            is_largest: false,
            is_confirmed: false,
            profile: None,
            agreement,
        })
    }

    pub fn is_stored(&self) -> bool {
        self.state != State::New
    }

    pub fn scale(&self) -> Scale {
        match self.bytes {
            ..=SMALL => Scale::Small,
            _ if self.is_largest => Scale::Largest,
            _ => Scale::Mid,
        }
    }
}
