//! A folder, an ICPC package or a zip of either, opened to be imported.

use std::path::Path;

use anyhow::{Result, bail};

use super::cases::archive::{self, Unpacked};
use super::{Home, Overrides, SETTINGS_FILE, Settings};
use crate::model::{Case, Problem};
use crate::sys::cancel::Cancel;
use crate::sys::files;

pub struct Source {
    /// It has at least one case.
    pub problem: Problem,
    pub settings: Settings,
    /// Whether its cases mean nothing under any rules but its own.
    pub binds_rules: bool,
    /// What had to be left out, and why.
    pub rejected: Vec<String>,
}

impl Source {
    pub fn open(home: &Home, path: &Path, scratch: &Path, cancel: &Cancel) -> Result<Source> {
        let Unpacked { root, mut rejected, guessed_encoding } = match path.is_dir() {
            true => Unpacked { root: path.into(), rejected: Vec::new(), guessed_encoding: None },
            false => archive::unpack(path, scratch, cancel)?,
        };
        let mut draft = home.draft_of_folder(&root)?;
        // A scratch path would mean nothing to the user.
        let (unpacked, typed) = (files::shown(&draft.dir), path.display().to_string());
        let in_users_terms = |text: &String| text.replace(&unpacked, &typed);
        let findings = &mut draft.findings;
        findings.warnings = findings.warnings.iter().map(in_users_terms).collect();
        findings.warnings.extend(guessed_encoding.map(|encoding| {
            format!("{typed} does not say how its names are encoded; they are read as {encoding}, which is a guess")
        }));
        rejected.extend(findings.faults.iter().map(in_users_terms));
        rejected.extend(findings.skipped_cases.iter().map(|(case, why)| format!("{case}: {why}")));
        rejected.extend(
            findings.nested.iter().map(|it| format!("{}: {}", it.name, in_users_terms(&it.reason))),
        );
        if draft.cases.is_empty() {
            rejected.push(in_users_terms(&draft.explain_strays()));
            bail!([draft.findings.warnings, rejected].concat().join("\n"));
        }
        let (settings, binds_rules) = (draft.settings.clone(), draft.is_read_only);
        Ok(Source {
            problem: draft.finish(home, &Overrides::default())?,
            settings,
            binds_rules,
            rejected,
        })
    }

    /// A case's name without the folders that only said which file was the input.
    pub fn short_name(&self, case: &Case) -> String {
        let mut parts: Vec<&str> =
            case.name.split('/').skip(usize::from(self.binds_rules)).collect();
        if let [.., folder, _] = parts[..]
            && ["in", "input"].iter().any(|marker| folder.eq_ignore_ascii_case(marker))
            && !self.binds_rules
        {
            parts.remove(parts.len() - 2);
        }
        parts.join("/")
    }

    pub fn is_judged_unlike(&self, problem: &Problem) -> bool {
        let (theirs, ours) = (&self.problem.rules, &problem.rules);
        match theirs.task.programs().next() {
            Some(_) => ours.task.programs().next().is_none(),
            None => {
                self.problem.dir.join(SETTINGS_FILE).exists()
                    && theirs.describe_check() != ours.describe_check()
            }
        }
    }
}
