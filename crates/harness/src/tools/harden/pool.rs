//! The inputs that have been tried, the problem's own cases among them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use judge_shape::Profile;
use tempfile::TempDir;

use super::answers::Answer;
use super::panel::Hearing;
use super::supply::Order;
use crate::model::Case;
use crate::sys::files::{self, Digest};
use crate::sys::{Machine, text};

/// An input of this many bytes can be read at a glance.
const SMALL: u64 = 300;

pub struct Pool {
    pub entries: Vec<Entry>,
    by_digest: HashMap<u128, usize>,
    pub files: Arc<Files>,
}

/// Where the entries' files are.
pub struct Files {
    dir: TempDir,
    made: AtomicUsize,
}

pub struct Entry {
    pub case: Case,
    pub standing: Standing,
    pub bytes: u64,
    pub digest: u128,
    /// All that gave this input.
    pub orders: Vec<Order>,
    pub is_largest: bool,
    pub profile: Option<Profile>,
    pub hearing: Hearing,
    pub answer: Answer,
    /// Whether its answer has been asked for again, and from the checked build.
    pub is_confirmed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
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

impl Pool {
    pub fn new(machine: &Machine) -> Result<Pool> {
        let files = Arc::new(Files { dir: machine.scratch_dir()?, made: AtomicUsize::new(0) });
        Ok(Pool { entries: Vec::new(), by_digest: HashMap::new(), files })
    }

    /// Returns its index, which is an earlier entry's if that has the same input.
    pub fn add(&mut self, entry: Entry) -> usize {
        let index = *self.by_digest.entry(entry.digest).or_insert(self.entries.len());
        match self.entries.get_mut(index) {
            Some(known) if entry.standing == Standing::New => known.orders.extend(entry.orders),
            _ => self.entries.push(entry),
        }
        index
    }

    /// The indices of some entries, in the order in which they came.
    pub fn such_that(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| is_wanted(&self.entries[index])).collect()
    }
}

impl std::ops::Index<usize> for Pool {
    type Output = Entry;

    fn index(&self, index: usize) -> &Entry {
        &self.entries[index]
    }
}

impl Files {
    pub fn new_path(&self) -> PathBuf {
        self.dir.path().join(self.made.fetch_add(1, Relaxed).to_string())
    }
}

impl Entry {
    pub fn new(
        case: Case,
        standing: Standing,
        hearing: Hearing,
        is_literal: bool,
    ) -> Result<Entry> {
        let mut digest = Digest::default();
        text::copy(&case.input, is_literal, &mut digest)?;
        Ok(Entry {
            bytes: files::size(&case.input)?,
            digest: digest.finish(),
            answer: case.answer.as_deref().map(Answer::of).transpose()?.unwrap_or_default(),
            case,
            standing,
            orders: Vec::new(),
            is_largest: false,
            is_confirmed: false,
            profile: None,
            hearing,
        })
    }

    pub fn is_stored(&self) -> bool {
        self.standing != Standing::New
    }

    pub fn scale(&self) -> Scale {
        match self.bytes {
            ..=SMALL => Scale::Small,
            _ if self.is_largest => Scale::Largest,
            _ => Scale::Mid,
        }
    }
}
