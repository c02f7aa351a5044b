//! Keeping the judge's own files below a size, by removing those that have gone unused the longest.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::model::Sorting;
use crate::sys::files;

/// The folders whose entries can each be made again.
const PRUNED: [&str; 7] =
    ["builds", "headers", "outputs", "bundles", "packages", "texts", "cargo-target"];
/// Adding up the sizes takes a while, so under the usual limit it is done no more often than this.
const REST: Duration = Duration::from_secs(600);

/// What was used `since` then stays, whatever its size. A failure only leaves more than it might.
pub fn prune(state: &Path, limit: u64, since: SystemTime, may_rest: bool) {
    let (mark, used) =
        (state.join("pruned"), |path: &Path| path.metadata().and_then(|file| file.modified()).ok());
    if may_rest && used(&mark).is_some_and(|then| then + REST > since) {
        return;
    }
    let _ = files::recreate(&mark);
    let size = |path: &Path| -> u64 {
        let all = walkdir::WalkDir::new(path).into_iter().flatten();
        all.filter_map(|entry| entry.metadata().ok())
            .filter(|file| file.is_file())
            .map(|file| file.len())
            .sum()
    };
    let entries =
        PRUNED.iter().flat_map(|folder| files::children(&state.join(folder)).unwrap_or_default());
    let mut entries = Vec::from_iter(entries.map(|path| (used(&path), size(&path), path)));
    entries.order_by(Ord::cmp);
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    for (used, size, path) in entries {
        if total > limit
            && used < Some(since)
            && fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path)).is_ok()
        {
            total -= size;
        }
    }
}

pub fn mark_as_used(entry: &Path) {
    let _ = fs::File::open(entry).and_then(|entry| entry.set_modified(SystemTime::now()));
}
