//! Hidden files and folders that are filled, and then renamed into place.
//!
//! A draft is claimed while we live, which tells it from one that a killed process left. Another
//! process may sweep it between its making and the claim, and then it is made again.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempDir};

use super::{files, process};

pub const FILE_START: &str = ".draft-";
const FILE_END: &str = ".tmp";
const FOLDER_START: &str = ".new-";

pub fn file_in(dir: &Path) -> Result<NamedTempFile> {
    sweep(dir);
    loop {
        let draft = tempfile::Builder::new()
            .prefix(FILE_START)
            .suffix(FILE_END)
            .make_in(dir, |path| File::create_new(path))
            .with_context(|| format!("cannot write in {}", dir.display()))?;
        process::claim(draft.as_file());
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// It is claimed until the file is dropped.
pub fn folder_in(dir: &Path) -> Result<(TempDir, File)> {
    remove_abandoned(dir, |name| name.starts_with(FOLDER_START));
    loop {
        let draft = tempfile::Builder::new().prefix(FOLDER_START).tempdir_in(dir)?;
        let claim = process::folder_lock(draft.path()).inspect(|lock| drop(lock.lock()));
        if draft.path().try_exists()? {
            return Ok((draft, claim?));
        }
    }
}

/// Removes the draft files that killed processes left in `dir`.
pub fn sweep(dir: &Path) {
    remove_abandoned(dir, |name| name.starts_with(FILE_START) && name.ends_with(FILE_END));
}

/// Removes the files and folders with such names that no process has claimed.
pub fn remove_abandoned(dir: &Path, is_meant: impl Fn(&str) -> bool) {
    let paths = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_meant(&files::name(path))) {
        process::if_abandoned(&path, || {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        });
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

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
