//! A record of files and variables as a build found them, which tells whether the build still holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;

use crate::sys::disk::{self, Revision};
use crate::sys::files::{self, Digest};

const ABSENT: &str = "absent";
const VARIABLE: &str = "variable";

#[derive(Default)]
pub struct Stamp {
    entries: Vec<Entry>,
    /// When the last of the files changed.
    pub newest: Option<SystemTime>,
}

struct Entry {
    /// A file's revision, which spares hashing it; or `ABSENT`, or `VARIABLE`.
    mark: String,
    hash: String,
    name: String,
}

impl Stamp {
    /// A path that is no file is recorded too, since a file created there would count.
    pub fn of(paths: &BTreeSet<PathBuf>) -> Stamp {
        let mut stamp = Stamp::default();
        paths.iter().for_each(|path| stamp.add_file(path));
        stamp
    }

    pub fn add_file(&mut self, path: &Path) {
        // Hashed first, so that a save in between shows in the revision.
        let hash = if path.is_file() { hash_file(path) } else { String::new() };
        let revision = Revision::of(path);
        self.newest = self.newest.max(revision.as_ref().map(|revision| revision.changed));
        let mark = revision.map_or(ABSENT.into(), |revision| revision.mark);
        self.entries.push(Entry { mark, hash, name: path.to_string_lossy().into() });
    }

    pub fn add_variable(&mut self, name: &str) {
        self.entries.push(Entry {
            mark: VARIABLE.into(),
            hash: hash_variable(name),
            name: name.into(),
        });
    }

    pub fn paths(self) -> Vec<PathBuf> {
        self.entries
            .into_iter()
            .filter(|entry| entry.mark != VARIABLE)
            .map(|entry| entry.name.into())
            .collect()
    }

    /// The first file or variable that is no longer as it was.
    pub fn first_change(&self) -> Option<&str> {
        let holds = |Entry { mark, hash, name }: &Entry| match mark.as_str() {
            VARIABLE => *hash == hash_variable(name),
            _ => Revision::of(name.as_ref()).map_or(mark == ABSENT, |now| {
                now.mark == *mark || *hash == hash_file(name.as_ref())
            }),
        };
        self.entries.iter().find(|entry| !holds(entry)).map(|entry| entry.name.as_str())
    }

    /// `None` if the file is missing or damaged.
    pub fn read(path: &Path) -> Option<Stamp> {
        let text = fs::read_to_string(path).ok()?;
        let (_, body) = text.split_once('\n').filter(|(sum, body)| *sum == hash_text(body))?;
        let entry = |record: &str| {
            let (mark, rest) = record.split_once(' ')?;
            let (hash, name) = rest.split_once(' ')?;
            Some(Entry { mark: mark.into(), hash: hash.into(), name: name.into() })
        };
        Some(Stamp {
            entries: body.split_terminator('\0').map(entry).collect::<Option<_>>()?,
            newest: None,
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let record = |Entry { mark, hash, name }: &Entry| format!("{mark} {hash} {name}\0");
        let body: String = self.entries.iter().map(record).collect();
        files::replace(path, format!("{}\n{body}", hash_text(&body)).as_bytes())
    }
}

fn hash_file(path: &Path) -> String {
    let permission = if disk::is_executable(path) { "x" } else { "" };
    Digest::of_file(path).map_or("unreadable".into(), |hash| format!("{hash:x}{permission}"))
}

fn hash_variable(name: &str) -> String {
    hash_text(&format!("{:?}", env::var_os(name)))
}

fn hash_text(text: &str) -> String {
    format!("{:x}", xxhash_rust::xxh3::xxh3_128(text.as_bytes()))
}
