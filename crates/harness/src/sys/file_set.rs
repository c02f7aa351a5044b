//! Some of the files below a folder, which can be copied to another.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files;

#[derive(Debug)]
pub struct FileSet {
    base: PathBuf,
    /// Relative to `base`.
    members: Vec<PathBuf>,
}

impl FileSet {
    /// The `members` lie below `root`, or are that file itself. A folder stands for an empty one.
    pub fn new(root: &Path, members: impl IntoIterator<Item = PathBuf>) -> FileSet {
        let base = if root.is_dir() { root } else { files::parent(root) };
        let relative = |path: PathBuf| path.strip_prefix(base).ok().map(PathBuf::from);
        FileSet { base: base.into(), members: members.into_iter().filter_map(relative).collect() }
    }

    /// With hidden files and empty folders, and without links that lead nowhere.
    pub fn whole(dir: &Path) -> FileSet {
        let all = walkdir::WalkDir::new(dir).min_depth(1).follow_links(true).sort_by_file_name();
        let all = all.into_iter().flatten();
        let copyable =
            all.filter(|entry| entry.file_type().is_file() || entry.file_type().is_dir());
        FileSet::new(dir, copyable.map(walkdir::DirEntry::into_path))
    }

    pub fn originals(&self) -> impl Iterator<Item = PathBuf> {
        self.members.iter().map(|member| self.base.join(member))
    }

    /// Where a file goes in a copy, if it is one of these.
    pub fn place_in(&self, dir: &Path, original: &Path) -> Option<PathBuf> {
        let relative = original.strip_prefix(&self.base).ok()?;
        self.members.iter().any(|member| member == relative).then(|| dir.join(relative))
    }

    pub fn copy_into(&self, dir: &Path) -> Result<()> {
        for member in &self.members {
            let (original, copy) = (self.base.join(member), dir.join(member));
            if original.is_dir() {
                files::create_dir(&copy)?;
            } else {
                files::create_dir(files::parent(&copy))?;
                fs::copy(&original, &copy)
                    .with_context(|| format!("cannot copy {}", original.display()))?;
                // `make` goes by these, and would take what it made long ago for new.
                let changed = original.metadata()?.modified()?;
                let _ = fs::File::open(&copy).and_then(|copy| copy.set_modified(changed));
            }
        }
        Ok(())
    }

    /// Whether `dir` holds these files as they are now, and no other.
    pub fn is_copied_in(&self, dir: &Path) -> bool {
        let is_same = |member: &PathBuf| {
            let [original, copy] = [&self.base, dir].map(|dir| dir.join(member));
            copy.is_file() && fs::read(copy).is_ok_and(|copy| fs::read(original).ok() == Some(copy))
        };
        let there = FileSet::whole(dir).originals().filter(|path| path.is_file()).count();
        there == self.members.len() && self.members.iter().all(is_same)
    }
}
