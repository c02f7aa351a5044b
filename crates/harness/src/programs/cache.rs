//! Finished builds, kept by a hash of their sources and command.
//!
//! A build is made in a folder of its own, and counts only once its stamp is there. Nothing is
//! changed after that, so any number of judges can share the cache without a lock.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::stamp::Stamp;
use crate::model::Events;
use crate::sys::files;

/// Covers all else that the build depended on, and what it made.
const STAMP: &str = "stamp";
/// How often a build is made before its files are given up on as never still.
const MOST_TRIES: usize = 5;

/// The builds of one source, which differ in the headers or modules that it included.
pub struct CachedBuilds(PathBuf);

impl CachedBuilds {
    pub fn new(state_dir: &Path, key: u128) -> CachedBuilds {
        CachedBuilds(state_dir.join("builds").join(format!("{key:032x}")))
    }

    pub fn of_headers(state_dir: &Path, key: u128) -> CachedBuilds {
        CachedBuilds(state_dir.join("headers").join(format!("{key:032x}")))
    }

    /// Returns whether it is the first time that these builds are asked for.
    pub fn mark(&self) -> Result<bool> {
        let is_new = !self.0.exists();
        files::create_dir(&self.0).map(|()| is_new)
    }

    /// The files that a build was made from, or looked for.
    pub fn inputs_of(build: &Path) -> Vec<PathBuf> {
        Stamp::read(&build.join(STAMP)).map_or(Vec::new(), |stamp| stamp.paths())
    }

    /// A build of `program` that still holds. `-v` tells why it does, or why none does.
    pub fn find(&self, program: &str, events: &Events) -> Result<Option<PathBuf>> {
        let mut why =
            "none was made from this source with this compiler and these flags".to_string();
        for build in files::children(&self.0)? {
            let Some(stamp) = Stamp::read(&build.join(STAMP)) else { continue };
            let Some(changed) = stamp.first_change() else {
                events.trace(|| {
                    format!(
                        "{program}: reusing {}, as nothing that it was made from has changed",
                        build.display()
                    )
                });
                super::pruning::mark_as_used(&self.0);
                return Ok(Some(build));
            };
            why = format!("{changed} has changed");
        }
        events.trace(|| format!("{program}: reusing no build, as {why}"));
        Ok(None)
    }

    /// `make` fills a folder, and returns what it depended on or `None` if it failed. It is
    /// called again if one of those files was saved meanwhile.
    pub fn add(
        &self,
        mut make: impl FnMut(&Path) -> Result<Option<Stamp>>,
    ) -> Result<Option<PathBuf>> {
        files::create_dir(&self.0)?;
        let mut earlier: Option<Stamp> = None;
        for _ in 0..MOST_TRIES {
            let out = tempfile::Builder::new().prefix("build-").tempdir_in(&self.0)?;
            let started = out.path().metadata()?.modified()?;
            let Some(mut stamp) = make(out.path())? else { return Ok(None) };
            // The second test is for a file system whose clock is coarse, or ahead.
            if stamp.newest < Some(started)
                || earlier.is_some_and(|earlier| earlier.first_change().is_none())
            {
                let made = walkdir::WalkDir::new(&out).into_iter().flatten();
                made.filter(|entry| entry.file_type().is_file())
                    .for_each(|entry| stamp.add_file(entry.path()));
                stamp.write(&out.path().join(STAMP))?;
                return Ok(Some(out.keep()));
            }
            earlier = Some(stamp);
        }
        bail!(
            "a source or a header keeps changing while it is compiled; try again once it is saved"
        )
    }
}
