//! Reading files, and writing them so that nobody ever sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

pub use super::digest::Digest;
pub use super::paths::{RealPath, extension, name, parent, relative, shown, stem, with_slashes};
use super::{disk, drafts};
use crate::model::Sorting;
use crate::sys::cancel::Cancel;

/// Makes a folder whole or not at all: `fill` works in `staging`, and the result is renamed.
pub fn create_folder(
    path: &Path,
    staging: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let (draft, _claim) = drafts::folder_in(staging)?;
    let staged = draft.path().join(name(path));
    fill(&staged)?;
    create_dir(parent(path))?;
    fs::rename(&staged, path).with_context(|| format!("cannot create {}", path.display()))
}

pub fn size(path: &Path) -> Result<u64> {
    Ok(path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len())
}

/// Replaces the file that the user named.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        if is_a_stream(path) {
            return Ok(File::options().append(true).open(path)?.write_all(contents)?);
        }
        let target = path.real_path().unwrap_or(path.into());
        create_dir(parent(&target))?;
        let mut draft = filled_draft(&target, contents)?;
        if let Ok(old) = target.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        // Unlike `persist`, this can replace a file that is being read on Windows.
        fs::rename(&draft, &target)?;
        draft.disable_cleanup(true);
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A named pipe or a device, which renaming would destroy. /dev/stdout may lead to somebody's log.
pub fn is_a_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    path.exists() && (!path.is_file() || descriptors.iter().any(|start| path.starts_with(start)))
}

/// Returns false, and changes nothing, if the file exists.
pub fn create(path: &Path, contents: &[u8]) -> Result<bool> {
    create_with(path, |draft| Ok(draft.write_all(contents)?))
}

/// As [`create`], for contents that `fill` writes.
pub fn create_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<bool> {
    create_dir(parent(path))?;
    let mut draft = drafts::file_in(parent(path))?;
    fill(draft.as_file_mut())?;
    match draft.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => {
            Err(failed.error).with_context(|| format!("cannot write {}", path.display()))
        }
    }
}

fn filled_draft(path: &Path, contents: &[u8]) -> Result<NamedTempFile> {
    let mut draft = drafts::file_in(parent(path))?;
    draft.write_all(contents)?;
    Ok(draft)
}

/// Returns once the files, which lie in one folder, are safely on the disk.
pub fn sync(paths: &[&Path]) -> io::Result<()> {
    // That waits for other programs' writes too, so it pays only for many.
    if paths.len() > 16
        && let Some(synced) = disk::sync_file_system(paths[0])
    {
        return synced;
    }
    paths.iter().try_for_each(|path| File::options().write(true).open(path)?.sync_data())
}

/// Starts a scratch file afresh. Truncating the old one would make ext4 flush it to disk.
pub fn recreate(path: &Path) -> Result<File> {
    let _ = fs::remove_file(path);
    File::create_new(path).with_context(|| format!("cannot write {}", path.display()))
}

/// Opens a scratch file to be written over and then cut to length, which is cheaper than a new one.
pub fn reuse(path: &Path) -> Result<File> {
    let opened = File::options().write(true).create(true).truncate(false).open(path);
    opened.with_context(|| format!("cannot write {}", path.display()))
}

/// Moves a scratch file. Renaming over the old one would make ext4 flush it to disk.
pub fn move_over(from: &Path, to: &Path) -> Result<()> {
    if fs::remove_file(to).is_err() {
        create_dir(parent(to))?;
    }
    fs::rename(from, to).with_context(|| format!("cannot write {}", to.display()))
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Keeps other processes that lock `dir` waiting until the result is dropped.
pub fn lock(dir: &Path, cancel: &Cancel) -> Result<File> {
    create_dir(dir)?;
    let handle =
        disk::folder_lock(dir).with_context(|| format!("cannot lock {}", dir.display()))?;
    let locked = cancel.wait_for(move || handle.lock().map(|()| handle))?;
    locked.with_context(|| format!("cannot lock {}", dir.display()))
}

/// The entries of a folder in natural order, without hidden ones. A missing folder has none.
pub fn children(dir: &Path) -> Result<Vec<PathBuf>> {
    children_where(dir, &|_| true)
}

pub fn children_where(dir: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let list = || fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().with_context(|| format!("cannot list {}", dir.display()))?;
    paths.retain(|path| is_wanted(path) && !name(path).starts_with('.'));
    paths.order_by(|a, b| natord::compare(&name(a), &name(b)));
    Ok(paths)
}

/// Every file at or below `path`, without hidden ones.
pub fn below(path: &Path) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
