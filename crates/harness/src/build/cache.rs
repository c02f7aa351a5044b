//! Finished builds, kept by a hash of all that went into them.
//!
//! A build is made in a folder of its own, and counts only once its stamp is there. Nothing is
//! changed after that, so any number of judges can share the cache without a lock.

use crate::files::{self, Digest};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Lists the other files that the compiler read, each with its hash.
const STAMP: &str = "stamp";
/// The same list as the compiler writes it, in Make's syntax.
const DEPENDENCIES: &str = "program.d";

/// The builds of one source, which differ in the headers or modules that it included.
pub struct Shelf(PathBuf);

impl Shelf {
    pub fn new(state_dir: &Path, key: u128) -> Shelf {
        Shelf(state_dir.join("builds").join(format!("{key:032x}")))
    }

    pub fn find(&self) -> Result<Option<PathBuf>> {
        let is_current = |line: &str| {
            line.split_once(' ')
                .is_some_and(|(_, path)| stamp_line(path.as_ref()).trim_end() == line)
        };
        let is_usable = |build: &PathBuf| {
            fs::read_to_string(build.join(STAMP)).is_ok_and(|stamp| stamp.lines().all(is_current))
        };
        Ok(files::children(&self.0)?.into_iter().find(is_usable))
    }

    pub fn begin(&self) -> Result<TempDir> {
        files::create_dir(&self.0)?;
        Ok(tempfile::Builder::new().prefix("build-").tempdir_in(&self.0)?)
    }

    pub fn finish(build: TempDir) -> Result<PathBuf> {
        let rule = fs::read_to_string(build.path().join(DEPENDENCIES))
            .unwrap_or_default()
            .replace("\\\n", " ");
        let stamp: String =
            prerequisites(&rule).iter().map(|path| stamp_line(&build.path().join(path))).collect();
        files::create(&build.path().join(STAMP), stamp.as_bytes())?;
        Ok(build.keep())
    }
}

/// A file that cannot be read gets a line that never matches.
fn stamp_line(path: &Path) -> String {
    let hash = Digest::of_file(path)
        .unwrap_or_else(|_| std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
    format!("{hash:032x} {}\n", path.display())
}

fn prerequisites(rule: &str) -> Vec<String> {
    let (_, list) = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default();
    let protected = list.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    protected
        .split(' ')
        .filter(|path| !path.is_empty())
        .map(|path| path.replace('\0', " "))
        .collect()
}
