//! Hidden files and folders that are filled, and then renamed into place.
//!
//! A draft is claimed while we live, which tells it from one that a killed process left. Another
//! process may sweep it between its making and the claim, and then it is made again.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempDir};
use xxhash_rust::xxh3::xxh3_64;

use super::{disk, paths};

const START: &str = ".draft-";

pub fn file_in(dir: &Path) -> Result<NamedTempFile> {
    sweep(dir);
    loop {
        let draft = tempfile::Builder::new()
            .prefix(&new_name())
            .rand_bytes(0)
            .make_in(dir, |path| File::create_new(path))
            .with_context(|| format!("cannot write in {}", dir.display()))?;
        disk::claim(draft.as_file());
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// It is claimed until the file is dropped.
pub fn folder_in(dir: &Path) -> Result<(TempDir, File)> {
    sweep(dir);
    loop {
        let draft = tempfile::Builder::new().prefix(&new_name()).rand_bytes(0).tempdir_in(dir)?;
        let claim = disk::folder_lock(draft.path()).inspect(|lock| drop(lock.lock()));
        if draft.path().try_exists()? {
            return Ok((draft, claim?));
        }
    }
}

/// Removes the drafts that killed processes left in `dir`.
pub fn sweep(dir: &Path) {
    let all = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in all.filter(|path| is_a_draft(&paths::name(path))) {
        disk::if_abandoned(&path, || {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        });
    }
}

fn new_name() -> String {
    with_checksum(&format!("{:016x}", RandomState::new().hash_one(std::process::id())))
}

/// A person may call a file `.draft-notes`, but nobody types the checksum.
fn with_checksum(label: &str) -> String {
    format!("{START}{label}-{:016x}", xxh3_64(label.as_bytes()))
}

fn is_a_draft(name: &str) -> bool {
    let label = name.strip_prefix(START).and_then(|rest| rest.split_once('-'));
    label.is_some_and(|(label, _)| with_checksum(label) == name)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::sys::files;

    #[test]
    fn a_sweep_takes_abandoned_drafts_and_nothing_that_only_looks_like_one() {
        let dir = tempfile::tempdir().unwrap();
        let theirs = [".draft-0123456789abcdef-0123456789abcdef", ".draft-notes.tmp", ".new-ideas"];
        for name in theirs.into_iter().map(String::from).chain([new_name()]) {
            fs::write(dir.path().join(name), "").unwrap();
        }
        sweep(dir.path());
        assert!(theirs.iter().all(|name| dir.path().join(name).exists()));
        assert_eq!(fs::read_dir(&dir).unwrap().count(), theirs.len());
    }

    #[test]
    fn writers_in_one_folder_do_not_sweep_each_others_drafts() {
        let dir = tempfile::tempdir().unwrap();
        let write = |writer: usize| {
            let (file, folder) = (format!("{writer}.txt"), writer.to_string());
            let (file, folder) = (dir.path().join(file), dir.path().join(folder));
            for _ in 0..300 {
                assert!(files::create(&file, b"whole").unwrap());
                files::create_folder(&folder, dir.path(), files::create_dir).unwrap();
                assert_eq!(fs::read(&file).unwrap(), b"whole");
                fs::remove_file(&file).and_then(|()| fs::remove_dir(&folder)).unwrap();
            }
        };
        thread::scope(|scope| (0..4).for_each(|writer| drop(scope.spawn(move || write(writer)))));
    }
}
