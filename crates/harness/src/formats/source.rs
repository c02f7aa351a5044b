//! A folder, a package, a zip of either or a source with cases, opened to be imported.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Result, bail};

use super::beside::cph;
use super::cases::archive::{self, Unpacked};
use super::subtasks::restate::{self, Destination};
use super::{Home, Overrides, Settings};
use crate::model::score::Scoring;
use crate::model::{Case, Problem};
use crate::sys::cancel::Cancel;
use crate::sys::files::{self, RealPath};

pub struct Source {
    /// It has at least one case.
    pub problem: Problem,
    pub settings: Settings,
    /// What had to be left out, and why.
    pub rejected: Vec<String>,
    /// The folder that all of a package's cases are in, such as `data/`.
    wrapper: String,
}

impl Source {
    pub fn open(home: &Home, path: &Path, scratch: &Path, cancel: &Cancel) -> Result<Source> {
        let is_packed = !(path.is_dir() || path.is_file() && (home.is_source)(path));
        let Unpacked { root, mut rejected } = match is_packed {
            true => archive::unpack(path, scratch, cancel)?,
            false => Unpacked { root: path.into(), rejected: Vec::new() },
        };
        let root = root.real_path()?;
        let mut draft = if is_packed { home.draft_of_folder(&root)? } else { home.draft(&root)? };
        draft.findings.faults.extend(
            cph::orphans_in(&root)
                .map(|record| format!("{}: its source is missing", files::shown(&record))),
        );
        // A scratch path would mean nothing to the user.
        let (unpacked, typed) = (files::shown(&root), path.display().to_string());
        let in_users_terms =
            |text: &String| if is_packed { text.replace(&unpacked, &typed) } else { text.clone() };
        let findings = &mut draft.findings;
        findings.warnings = findings.warnings.iter().map(in_users_terms).collect();
        rejected.extend(findings.faults.iter().cloned());
        rejected.extend(findings.skipped_cases.iter().map(|(case, why)| format!("{case}: {why}")));
        rejected.extend(findings.nested.iter().map(|it| format!("{}: {}", it.name, it.reason)));
        let has_none = findings.skipped_cases.is_empty() && findings.nested.is_empty();
        rejected.extend(draft.cases.is_empty().then(|| match has_none {
            true => draft.explain_strays(),
            false => {
                "no case is left; of several problems, import one source or folder at a time".into()
            }
        }));
        let rejected = Vec::from_iter(rejected.iter().map(in_users_terms));
        if draft.cases.is_empty() {
            bail!([draft.findings.warnings, rejected].concat().join("\n"));
        }
        // No problem.toml could say why, so the copy would be judged as if all were well.
        let refusals = [draft.findings.unsupported.clone(), draft.needs_checker.clone()];
        let mut settings = draft.settings.clone();
        let problem = draft.finish(home, &Overrides::default())?;
        let unsupported = Some(&problem.findings.unsupported).filter(|why| refusals.contains(why));
        let of_helpers = problem.rules.task.programs().map(|helper| &helper.unsupported);
        if let Some(why) = unsupported.into_iter().chain(of_helpers).flatten().next() {
            bail!("{typed} cannot be imported: {}", in_users_terms(why));
        }
        let own_flags = problem.cases.iter().filter(|case| case.flags != problem.rules.flags);
        settings.case_flags =
            own_flags.map(|case| (case.name.clone(), case.flags.clone())).collect();
        let wrapper = problem.cases[0].name.split_inclusive('/').next().filter(|first| {
            problem.is_read_only
                && first.ends_with('/')
                && problem.cases.iter().all(|case| case.name.starts_with(first))
        });
        Ok(Source { wrapper: wrapper.unwrap_or_default().into(), problem, settings, rejected })
    }

    /// A case's name without the folders that only said which file was the input.
    pub fn short_name(&self, case: &Case) -> String {
        let mut parts: Vec<&str> = case.name[self.wrapper.len()..].split('/').collect();
        if let [.., folder, _] = parts[..]
            && ["in", "input"].iter().any(|marker| folder.eq_ignore_ascii_case(marker))
            && !self.problem.is_read_only
        {
            parts.remove(parts.len() - 2);
        }
        parts.join("/")
    }

    /// The subtasks with which a solution earns the same in `copy`, or why there are none.
    pub fn subtasks_for(
        &self,
        copy: &Problem,
        renamed: &HashMap<String, String>,
    ) -> Result<Settings> {
        let rules = &self.problem.rules;
        let subtasks = match &*rules.scoring {
            Scoring::Points(root) if self.problem.is_read_only => {
                restate::of_groups(root, rules.task.programs().next().is_some())?
            }
            Scoring::Points(_) => self.settings.subtasks.clone(),
            _ => BTreeMap::new(),
        };
        if !subtasks.is_empty() && matches!(*copy.rules.scoring, Scoring::Heuristic(_)) {
            bail!("{} has an objective", copy.name);
        }
        let names =
            |problem: &Problem| Vec::from_iter(problem.cases.iter().map(|case| case.name.clone()));
        let to = Destination {
            renamed,
            cases: &names(copy),
            subtasks: &Settings::read(&copy.dir)?.subtasks,
        };
        // A case that could not be read may belong to any of them.
        if !subtasks.is_empty() && !self.rejected.is_empty() {
            bail!("they may lack the cases that were rejected");
        }
        let subtasks = restate::for_copies(&subtasks, &names(&self.problem), &to)?;
        Ok(Settings { subtasks, ..Settings::default() })
    }
}
