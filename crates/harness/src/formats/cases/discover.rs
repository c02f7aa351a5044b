//! Walking a folder for its cases.

use std::path::Path;

use anyhow::{Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::pairing::{File, list_misnamed, pair};
use super::{Found, layout, package_names};
use crate::model::{Case, Sorting};
use crate::sys::{files, process};

const MOST_ENTRIES: usize = 1_000_000;
/// The folders of a package's `data` on which no solution is judged.
const NOT_FOR_SOLUTIONS: [&str; 5] = ["invalid", "valid_output", "bad", "fuzz", "testing_tool"];

/// Finds the cases at any depth below `root`. A missing folder has none.
pub fn discover(root: &Path, in_package: bool) -> Result<Found> {
    let is_for_solutions = |folder: &Path| {
        let name = files::name(folder);
        files::parent(folder) != root.join("data")
            || !NOT_FOR_SOLUTIONS.iter().any(|start| name.starts_with(start))
    };
    search(root, in_package, &|folder| !in_package || is_for_solutions(folder))
}

/// It looks only into the folders that `enters` picks.
pub fn discover_where(root: &Path, enters: &dyn Fn(&Path) -> bool) -> Result<Found> {
    search(root, false, enters)
}

/// The names of a folder's own cases, usable or not, without those in its subfolders.
pub fn right_in(dir: &Path) -> Vec<String> {
    let is_a_pair_of_folders = |folder: &Path| {
        files::parent(folder) == dir
            && ["in", "input", "out", "output"].contains(&&*files::name(folder))
    };
    let found = search(dir, false, &is_a_pair_of_folders).unwrap_or_default();
    let is_sure = |case: &Case| case.answer.is_some() || !is_scratch(&case.name);
    let unusable = found.faults.into_iter().chain(found.left_out).map(|(name, _)| name);
    found.cases.into_iter().filter(is_sure).map(|case| case.name).chain(unusable).collect()
}

/// Among many problems, `input.txt` is whichever input was tried last.
pub fn is_scratch(case: &str) -> bool {
    ["input", "in"].contains(&case)
}

fn search(root: &Path, in_package: bool, enters: &dyn Fn(&Path) -> bool) -> Result<Found> {
    let mut found = Found::default();
    let mut all = Vec::new();
    let folder = if in_package { root.join("data") } else { root.into() };
    if folder.is_dir() {
        walk(root, &folder, in_package, enters, &mut all, &mut found)?;
    }
    if in_package {
        all.retain(|file| is_in_package(file, &mut found.left_out));
    }
    // A writer that is at work holds the lock.
    let is_cut_short = |marker| {
        root.join(marker).exists()
            && process::folder_lock(root).is_ok_and(|dir| dir.try_lock_shared().is_ok())
    };
    for (marker, what) in [(super::journal::JOURNAL, "a case"), (super::IMPORTING, "an import")] {
        if is_cut_short(marker) {
            let reason = format!(
                "{what} in {} was left half written; give that command again",
                files::shown(root)
            );
            found.left_out.push(("(unfinished)".into(), reason));
        }
    }
    all.order_by(|a, b| a.relative.cmp(&b.relative));
    pair(&all, &mut found);
    if !in_package {
        list_misnamed(root, &mut found);
    }
    found.left_out.order_by(Ord::cmp);
    found
        .cases
        .order_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(found)
}

fn walk(
    root: &Path,
    folder: &Path,
    in_package: bool,
    enters: &dyn Fn(&Path) -> bool,
    all: &mut Vec<File>,
    found: &mut Found,
) -> Result<()> {
    let relative = |path: &Path| files::with_slashes(path.strip_prefix(root).unwrap_or(path));
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
        !is_clutter(entry)
            && (entry.depth() == 0 || !entry.file_type().is_dir() || enters(entry.path()))
    });
    for (seen, entry) in entries.enumerate() {
        if seen > MOST_ENTRIES {
            bail!(
                "{} holds more than {MOST_ENTRIES} files; name the folder that has the cases",
                root.display()
            );
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let relative = relative(entry.path());
                let readings = layout::readings(&relative, in_package);
                all.push(File { relative, readings, path: entry.into_path() });
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                let shown = files::shown(path);
                let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                let readings = layout::readings(&relative(path), in_package);
                let case = readings.iter().find(|reading| reading.is_telling);
                let message = format!("cannot read {shown}: {reason}; mend or remove it");
                if files::name(path).starts_with('.') {
                    continue;
                } else if error.loop_ancestor().is_some() {
                    found.warnings.push(format!("{shown} is a symlink loop, and was not followed"));
                } else if let Some(reading) = case {
                    found.faults.push((reading.case_name().into(), message));
                } else if path.is_dir() && enters(path) {
                    found.faults.push((relative(path) + "/", message));
                } else if path.extension().is_none() && !path.is_dir() {
                    // A link that leads nowhere may have led to a folder of cases.
                    found.left_out.push((relative(path) + "/", message));
                } else {
                    found.warnings.push(format!("cannot read {shown}: {reason}"));
                }
            }
        }
    }
    Ok(())
}

/// A package's `NAME.files` folders hold no cases, and files with odd names count as removed.
fn is_in_package(file: &File, left_out: &mut Vec<(String, String)>) -> bool {
    if file.relative.contains(".files/") {
        return false;
    }
    let objection =
        if !["data/sample/", "data/secret/"].iter().any(|it| file.relative.starts_with(it)) {
            "a package's cases are in data/sample and data/secret; move it there".into()
        } else if !file.relative.split('/').all(package_names::is_valid_name) {
            package_names::ignored("it")
        } else {
            return true;
        };
    let input = file.readings.iter().find(|reading| reading.is_input);
    left_out.extend(input.map(|reading| (reading.case_name().into(), objection)));
    false
}

fn is_clutter(entry: &DirEntry) -> bool {
    let is_cache = || {
        let name = entry.file_name();
        name == "__MACOSX" || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists()
    };
    let is_backup =
        entry.file_type().is_file() && entry.file_name().as_encoded_bytes().ends_with(b"~");
    entry.depth() > 0
        && (entry.is_hidden() || is_backup || entry.file_type().is_dir() && is_cache())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case as `name: input answer`.
    fn check(paths: &str, expected: &[&str]) -> Found {
        let dir = tempfile::tempdir().unwrap();
        for path in paths.split(' ') {
            files::create(&dir.path().join(path), b"").unwrap();
        }
        let found = discover(dir.path(), false).unwrap();
        let relative = |path: &Path| files::with_slashes(path.strip_prefix(&dir).unwrap());
        let describe = |case: &Case| {
            let answer = case.answer.as_deref().map_or("-".into(), relative);
            format!("{}: {} {answer}", case.name, relative(&case.input))
        };
        assert_eq!(found.cases.iter().map(describe).collect::<Vec<_>>(), expected);
        found
    }

    #[test]
    fn every_layout_pairs_up() {
        check("10.in 10.sol 2.IN 2.Ans", &["2: 2.IN 2.Ans", "10: 10.in 10.sol"]);
        check("tests/01 tests/01.a", &["tests/01: tests/01 tests/01.a"]);
        check("t.in.1a t.out.1a t.in.1b", &["t.1a: t.in.1a t.out.1a", "t.1b: t.in.1b -"]);
        check("a_input0.txt a_output0.txt", &["a_input0: a_input0.txt a_output0.txt"]);
        check(
            "in_1.txt out_1.txt in2.txt ans2.txt",
            &["in2: in2.txt ans2.txt", "in_1: in_1.txt out_1.txt"],
        );
        check("I.1 O.1 i.cpp o.cpp", &["1: I.1 O.1"]);
        check("input1.txt output1.txt", &["input1: input1.txt output1.txt"]);
        check(
            "input/input1.txt output/output1.txt",
            &["input/input1: input/input1.txt output/output1.txt"],
        );
        check("A/in/x.txt A/out/x.txt", &["A/in/x: A/in/x.txt A/out/x.txt"]);
        check("in/x out/x in/y.in out/y.out", &["in/x: in/x out/x", "in/y: in/y.in out/y.out"]);
        check("가 나.in 가 나.out", &["나: 나.in 나.out"]);
    }

    #[test]
    fn strays_are_ignored() {
        let strays = "README.md a.cpp lib.a Makefile.in 1.in.bak .DS_Store ._1.in __MACOSX/1.in in/README out/README";
        let found = check(&format!("1.in 1.out {strays}"), &["1: 1.in 1.out"]);
        assert!(found.warnings.is_empty() && found.faults.is_empty());
    }

    #[test]
    fn doubtful_files_are_reported() {
        let found = check("1.in 1.out 1.ans 2.out edge.inp edge.out my.out", &[]);
        assert!(found.faults[0].1.contains("1.ans") && found.faults[0].1.contains("1.out"));
        assert_eq!(Vec::from_iter(found.left_out.iter().map(|(case, _)| case)), ["2", "edge"]);
        assert!(found.warnings[0].ends_with("my.out is an expected output with no input"));
    }
}
