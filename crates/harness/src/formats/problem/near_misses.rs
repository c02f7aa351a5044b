//! What the user seems to have meant, and the judge will not do.

use super::{Helper, Problem, SETTINGS_FILE};
use crate::model::check::Check;
use crate::programs::Languages;
use crate::sys::files;
use std::path::Path;

const SETTINGS_FILES: [&str; 7] = [
    SETTINGS_FILE,
    "problem.yaml",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
    ".timelimit",
    "languages.toml",
];

impl Problem {
    pub fn doubts(&self) -> Vec<String> {
        let mut folders = vec![self.dir.clone()];
        match &self.package {
            Some(_) => folders.extend(
                ["submissions", "data", "data/sample", "data/secret"]
                    .map(|part| self.dir.join(part)),
            ),
            None => folders
                .extend(self.solver.iter().flat_map(|solver| [solver.clone(), solver.join("alt")])),
        }
        folders.extend(Languages::users_folders());
        let all = folders
            .iter()
            .flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten().flatten());
        let mut doubts: Vec<String> =
            all.filter_map(|entry| self.misnamed(&entry.path())).collect();
        doubts.sort();
        doubts.extend(self.unused_helpers().chain(self.loose_tolerance()));
        doubts
    }

    /// As `Problem.toml`, or `problem.toml.txt` from an editor that hides extensions.
    fn misnamed(&self, path: &Path) -> Option<String> {
        let name = files::name(path);
        let lowercase = name.to_lowercase();
        let plain = lowercase.strip_suffix(".txt").unwrap_or(&lowercase);
        let is_near = |known: &&str| {
            plain.len().abs_diff(known.len()) <= 1 && strsim::osa_distance(plain, known) <= 1
        };
        let meant = SETTINGS_FILES.into_iter().find(is_near);
        let meant = meant.or(Helper::ALL
            .iter()
            .any(|role| {
                files::stem(plain.as_ref()) == role.name()
                    && plain.contains('.')
                    && plain != lowercase
            })
            .then_some(plain))?;
        let shown = files::shown(path);
        if name == SETTINGS_FILE && (self.package.is_some() || files::parent(path) != self.dir) {
            let place = if self.package.is_some() {
                "a package's settings are in problem.yaml".into()
            } else {
                format!("move it to {}", files::shown(&self.dir))
            };
            return Some(format!("{shown} is not read; {place}"));
        }
        (!path.with_file_name(meant).exists())
            .then(|| format!("{shown} is not read; rename it to {meant}"))
    }

    /// As `checker.cpp` or `Validate.java`.
    fn unused_helpers(&self) -> impl Iterator<Item = String> {
        let roles = [Helper::Validator, Helper::Checker, Helper::Interactor].into_iter();
        let vacant =
            roles.filter(|role| self.package.is_none() && !self.roster.helpers.contains_key(role));
        vacant.filter_map(|role| {
            let loose = self.found.strays.iter().filter(|stray| {
                !stray.contains('/')
                    && !matches!(
                        files::extension(stray.as_ref()),
                        "" | "txt" | "md" | "h" | "hpp" | "class" | "exe"
                    )
            });
            let mut names =
                self.roster.solutions.iter().map(|solution| &solution.name).chain(loose);
            let near = names.find(|name| {
                let stem = files::stem(name.as_ref());
                stem != role.name() && [role.name(), role.noun()].contains(&&*stem.to_lowercase())
            })?;
            Some(format!(
                "{}: {near} is not used as the {}; to use it, call it `{}`",
                self.name,
                role.noun(),
                role.name()
            ))
        })
    }

    fn loose_tolerance(&self) -> Option<String> {
        let default = self.settings.flags_for("");
        let mut all_flags = self.cases().iter().map(|case| &case.flags).chain([&default]);
        let tolerance = all_flags.find_map(|flags| match self.settings.check_for(flags) {
            Ok(Check::Tokens(rules)) => rules
                .relative
                .filter(|&bound| bound >= 1.0)
                .or(rules.absolute.filter(|&bound| bound > 1.0)),
            _ => None,
        });
        let tolerance = tolerance.filter(|_| self.roster.judges().next().is_none())?;
        let meant = if tolerance > 1.0 {
            format!("; did you mean {:e}?", tolerance.recip())
        } else {
            String::new()
        };
        Some(format!(
            "{}: a tolerance of {tolerance:e} accepts numbers that are far from the answer{meant}",
            self.name
        ))
    }
}
