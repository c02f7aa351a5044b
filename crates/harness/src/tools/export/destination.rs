//! The folder or the zip that an export becomes, whole or not at all.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::cases::archive;
use crate::model::Problem;
use crate::sys::cancel::Cancel;
use crate::sys::files::{self, RealPath};
use crate::sys::shell;

pub struct Destination {
    path: PathBuf,
    is_a_zip: bool,
}

impl Destination {
    pub fn new(typed: &Path, problem: &Problem) -> Result<Destination> {
        // Without a last slash, which would hide a file of that name.
        let path = PathBuf::from_iter(std::path::absolute(typed)?.components());
        let is_a_zip = files::extension(&path).eq_ignore_ascii_case("zip");
        let is_an_empty_folder = !is_a_zip
            && !path.is_symlink()
            && fs::read_dir(&path).is_ok_and(|mut all| all.next().is_none());
        ensure!(
            path.symlink_metadata().is_err() || is_an_empty_folder,
            "{} already exists; remove it, or choose another name",
            typed.display()
        );
        ensure!(
            typed != "-",
            "an export is a folder or a zip; give its name, such as -o package.zip"
        );
        let existing = path.ancestors().find(|own| own.exists()).unwrap_or(&path);
        ensure!(
            !path.strip_prefix(existing)?.iter().any(|part| part == ".."),
            "{} leads back out of a folder that does not exist; write it without `..`",
            typed.display()
        );
        let (nearest, folders) = (existing.real_path()?, BTreeSet::from_iter(folders_of(problem)));
        ensure!(
            is_a_zip
                || !folders
                    .iter()
                    .flat_map(|dir| dir.real_path())
                    .any(|dir| nearest.starts_with(dir)),
            "{} lies in the problem's own folder, where its cases would count twice; choose a folder outside, or a zip such as {}",
            typed.display(),
            shell::quote(&format!("{}.zip", files::name(&path)))
        );
        Ok(Destination { path, is_a_zip })
    }

    pub fn fill_from(&self, dir: &Path, cancel: &Cancel) -> Result<()> {
        let path = &self.path;
        if self.is_a_zip {
            let is_new = files::create_with(path, |zip| archive::pack(dir, zip, cancel))?;
            ensure!(is_new, "{} has been made meanwhile; choose another name", files::shown(path));
            return Ok(());
        }
        files::create_dir(files::parent(path))?;
        files::create_folder(path, files::parent(path), |staged| {
            for file in files::below(dir)? {
                cancel.check()?;
                let copy = staged.join(file.strip_prefix(dir)?);
                files::create_dir(files::parent(&copy))?;
                fs::copy(&file, &copy)
                    .with_context(|| format!("cannot write in {}", files::shown(path)))?;
            }
            // That works only if it is empty, and not every system can rename over it.
            let _ = fs::remove_dir(path);
            Ok(())
        })
    }
}

/// A lone source has none of its own, and then they are those of its cases.
fn folders_of(problem: &Problem) -> impl Iterator<Item = &Path> {
    problem.cases.iter().map(|case| files::parent(&case.input)).chain([&*problem.dir])
}
