//! What the user seems to have meant, and the judge will not do.

use std::path::Path;

use super::SETTINGS_FILE;
use super::draft::Draft;
use crate::model::check::Check;
use crate::model::{Helper, Program, Rules, Sorting};
use crate::sys::{config, files, folders};

const SETTINGS_FILES: [&str; 9] = [
    config::FILE,
    SETTINGS_FILE,
    super::SHAPE_FILE,
    "problem.yaml",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
    ".timelimit",
    "languages.toml",
];

pub fn find(draft: &Draft, rules: &Rules) -> Vec<String> {
    let mut folders = [vec![draft.dir.clone()], folders::settings("")].concat();
    let parts = ["submissions", "data", "data/sample", "data/secret"];
    folders.extend(parts.iter().filter(|_| draft.is_package()).map(|part| draft.dir.join(part)));
    folders.extend(draft.solver.iter().flat_map(|solver| [solver.clone(), solver.join("alt")]));
    let sources = draft.solutions.iter().filter(|one| one.is_default).filter_map(Program::source);
    folders.extend(sources.filter(|_| !draft.is_package()).map(|path| files::parent(path).into()));
    let all = folders.iter().flat_map(|dir| std::fs::read_dir(dir).into_iter().flatten().flatten());
    let mut found: Vec<String> = all.filter_map(|entry| draft.misnamed(&entry.path())).collect();
    found.order_by(Ord::cmp);
    found.dedup();
    found.extend(draft.unused_helpers().chain(draft.loose_tolerance(rules)));
    found
}

impl Draft {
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
        let is_misplaced =
            [SETTINGS_FILE, super::SHAPE_FILE].contains(&&*name) && files::parent(path) != self.dir;
        if is_misplaced || name == SETTINGS_FILE && self.is_package() {
            let place = if name == SETTINGS_FILE && self.is_package() {
                "a package's settings are in problem.yaml".into()
            } else {
                format!("move it to {}", files::shown(&self.dir))
            };
            return Some(format!("{shown} is not read; {place}"));
        }
        (!path.with_file_name(meant).exists())
            .then(|| format!("{shown} is not read; rename it to {meant}"))
    }

    /// As `checker.cpp`, `b_checker.cpp` or `Validate.java`.
    fn unused_helpers(&self) -> impl Iterator<Item = String> {
        let roles = [Helper::Validator, Helper::Checker, Helper::Interactor].into_iter();
        let vacant = roles.filter(|role| !self.is_package() && !self.helpers.contains_key(role));
        vacant.filter_map(|role| {
            let loose = self.strays.iter().filter(|stray| {
                !stray.contains('/')
                    && !matches!(
                        files::extension(stray.as_ref()),
                        "" | "txt" | "md" | "h" | "hpp" | "class" | "exe"
                    )
            });
            let mut names = self.solutions.iter().map(|solution| &solution.name).chain(loose);
            let (near, prefix) = names.find_map(|name| {
                let stem = files::stem(name.as_ref());
                let own = format!("{}_", self.name);
                let (prefix, rest) =
                    stem.split_at(if stem.starts_with(&own) { own.len() } else { 0 });
                let is_near = [role.name(), role.noun()].contains(&&*rest.to_lowercase());
                (is_near && rest != role.name()).then(|| (name, prefix.to_string()))
            })?;
            Some(format!(
                "{}: {near} is not used as the {}; to use it, call it `{prefix}{}`",
                self.name,
                role.noun(),
                role.name()
            ))
        })
    }

    fn loose_tolerance(&self, rules: &Rules) -> Option<String> {
        let mut all_flags = self.cases.iter().map(|case| &case.flags).chain([&rules.flags]);
        let tolerance = all_flags.find_map(|flags| match rules.check.with_flags(flags) {
            Ok(Check::Tokens(rules)) => rules
                .relative
                .filter(|&bound| bound >= 1.0)
                .or(rules.absolute.filter(|&bound| bound > 1.0)),
            _ => None,
        });
        let tolerance = tolerance.filter(|_| rules.task.programs().next().is_none())?;
        // A count of digits, or an exponent that has lost its sign.
        let meant = match tolerance {
            2.0..=18.0 if tolerance.fract() == 0.0 => format!("; did you mean 1e-{tolerance}?"),
            100.0.. => format!("; did you mean {:e}?", tolerance.recip()),
            _ => String::new(),
        };
        Some(format!(
            "{}: a tolerance of {tolerance:e} accepts numbers that are far from the answer{meant}",
            self.name
        ))
    }
}
