//! What the user seems to have meant, and the judge will not do.

use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{SETTINGS_FILE, SHAPE_FILE};
use crate::model::check::Check;
use crate::model::{Helper, Rules, Sorting};
use crate::sys::{config, files, folders};

const SETTINGS_FILES: [&str; 9] = [
    config::FILE,
    SETTINGS_FILE,
    SHAPE_FILE,
    "problem.yaml",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
    ".timelimit",
    "languages.toml",
];

/// A file that is not read. If it would have had a say in the verdicts, the problem is not judged.
struct Unread {
    message: String,
    decides_verdicts: bool,
}

pub fn note(draft: &mut Draft, rules: &Rules) {
    let mut folders = [vec![draft.dir.clone()], folders::settings("")].concat();
    let parts = ["submissions", "data", "data/sample", "data/secret"];
    folders.extend(parts.iter().filter(|_| draft.is_package()).map(|part| draft.dir.join(part)));
    folders.extend(
        draft.solver.iter().flat_map(|dir| [dir.clone(), dir.join("src"), dir.join("alt")]),
    );
    let mut all = [lookalikes(&folders), draft.lookalikes.clone()].concat();
    all.order_by(Ord::cmp);
    all.dedup();
    let unread = Vec::from_iter(all.iter().filter_map(|path| draft.unread(path)));
    let others = Vec::from_iter(draft.unused_helpers().chain(draft.loose_tolerance(rules)));
    let findings = &mut draft.findings;
    for Unread { message, decides_verdicts } in unread {
        match decides_verdicts && findings.unsupported.is_none() {
            true => findings.unsupported = Some(message),
            false => findings.near_misses.push(message),
        }
    }
    findings.near_misses.extend(others);
}

/// The files in some folders that have the name of settings or of a helper, or nearly.
pub fn lookalikes(folders: &[PathBuf]) -> Vec<PathBuf> {
    let all = folders.iter().flat_map(|dir| std::fs::read_dir(dir).into_iter().flatten().flatten());
    let unsettled =
        folders.iter().filter(|dir| dir.ends_with("src") && !dir.join(SETTINGS_FILE).exists());
    let above_src =
        unsettled.map(|dir| dir.with_file_name(SETTINGS_FILE)).filter(|file| file.exists());
    all.map(|entry| entry.path())
        .filter(|path| name_meant(path).is_some())
        .chain(above_src)
        .collect()
}

/// `problem.toml` for `Problem.toml`, or for `problem.toml.txt` from an editor that hides extensions.
fn name_meant(path: &Path) -> Option<String> {
    let lowercase = files::name(path).to_lowercase();
    let plain = lowercase.strip_suffix(".txt").unwrap_or(&lowercase);
    let is_near = |known: &&str| {
        plain.len().abs_diff(known.len()) <= 1 && strsim::osa_distance(plain, known) <= 1
    };
    let is_a_helper = plain != lowercase
        && plain.contains('.')
        && Helper::named(&files::stem(plain.as_ref())).is_some();
    SETTINGS_FILES.into_iter().find(is_near).or(is_a_helper.then_some(plain)).map(String::from)
}

impl Draft {
    fn unread(&self, path: &Path) -> Option<Unread> {
        let (name, meant) = (files::name(path), name_meant(path)?);
        let remedy = if name == SETTINGS_FILE && self.is_package() {
            "a package's settings are in problem.yaml".into()
        } else if [SETTINGS_FILE, SHAPE_FILE].contains(&&*name) && files::parent(path) != self.dir {
            format!("move it to {}", files::shown(&self.dir))
        } else if !path.with_file_name(&meant).exists() {
            format!("rename it to {meant}")
        } else {
            return None;
        };
        let decides_verdicts = match &*meant {
            SETTINGS_FILE => true,
            "problem.yaml" => self.dir.join("data").is_dir(),
            "testdata.yaml" | "test_group.yaml" | ".timelimit" => self.is_package(),
            _ => matches!(
                Helper::named(&files::stem(meant.as_ref())),
                Some(Helper::Checker | Helper::Interactor)
            ),
        };
        Some(Unread {
            message: format!("{} is not read; {remedy}", files::shown(path)),
            decides_verdicts,
        })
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
