//! A subfolder of a problem's cases, which is judged as that problem is.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::beside::{self, Neighbours};
use super::draft::Draft;
use super::{Home, Site, icpc, naming, polygon};
use crate::model::{Helper, Storage};
use crate::sys::files::{self, RealPath};

/// How far above a part its problem is looked for.
const FARTHEST: usize = 4;

impl Home<'_> {
    pub(super) fn draft_of_part(&self, target: &Path) -> Result<Option<Draft>> {
        let dir = target.real_path()?;
        let Some(whole) = self.whole_of(&dir)? else { return Ok(None) };
        let mut draft = self.draft_of(&self.site(&whole)?)?;
        // A part has no total. A checker's points on a case then count as less than full marks.
        draft.groups = None;
        let prefix = format!("{}/", files::with_slashes(dir.strip_prefix(whole)?));
        draft.other_cases =
            draft.cases.iter().filter(|case| !case.name.starts_with(&prefix)).cloned().collect();
        draft.cases.retain_mut(|case| {
            case.name.strip_prefix(&prefix).map(String::from).map(|name| case.name = name).is_some()
        });
        draft.findings.skipped_cases.retain(|(case, _)| case.starts_with(&prefix));
        draft.findings.nested.retain(|nested| nested.dir.starts_with(&dir));
        // The whole may not look there, as in a folder that is hidden.
        if draft.cases.is_empty() {
            return Ok(None);
        }
        draft.storage = Some(Storage::in_folder(dir.clone()));
        Ok(Some(Draft {
            name: files::name(&dir),
            target: target.to_string_lossy().into(),
            is_partial: true,
            ..draft
        }))
    }

    /// Whether it lies in a problem's `tests/` or the like, where no other problem is looked for.
    pub(super) fn is_among_cases(&self, dir: &Path) -> Result<bool> {
        let real = dir.real_path()?;
        let is_filed = self.whole_of(&real)?.is_some_and(|whole| is_filed_in(&whole, &real));
        Ok(is_filed && self.draft_of_part(dir)?.is_some())
    }

    /// `a.py` for `cases/a`, in each language that it is there in.
    pub(super) fn sources_served_by(&self, dir: &Path) -> Result<Vec<Site>> {
        let real = dir.real_path()?;
        let base = real.ancestors().nth(2).filter(|base| is_filed_in(base, &real));
        let Some(base) = base.filter(|_| !self.has_a_main(&real)) else { return Ok(Vec::new()) };
        let Ok(neighbours) = Neighbours::in_folder(self, base).map(Rc::new) else {
            return Ok(Vec::new());
        };
        let own = neighbours.belongings(&files::name(&real).to_lowercase());
        let sources = own.into_iter().flat_map(|own| &own.sources);
        let served = sources.filter(|it| beside::own_folders(it, &neighbours).contains(&real));
        Ok(served.map(|it| Site::Source(files::shown(it).into(), neighbours.clone())).collect())
    }

    fn whole_of(&self, dir: &Path) -> Result<Option<PathBuf>> {
        let is_marked =
            |dir: &Path| super::is_marked(dir) || icpc::is_package(dir) || polygon::is_package(dir);
        if is_marked(dir) || self.has_a_main(dir) {
            return Ok(None);
        }
        let (here, has_sources) = (Path::new(".").real_path()?, !self.sources_in(dir)?.is_empty());
        // The folder above may hold thousands of problems, so it is listed only if need be.
        let sources = |above: &Path| self.sources_in(above).unwrap_or_default();
        // A source among cases is only a script. But seen from inside `~/test`, not every source in
        // the home folder is a solution.
        let has_a_solution = |above: &Path| {
            self.has_a_main(above) || above.starts_with(&here) && !sources(above).is_empty()
        };
        let has_roles = |above: &Path| {
            self.has_a_main(above)
                || sources(above).iter().any(|it| Helper::named(&files::stem(it)).is_some())
        };
        let is_problem = |above: &&Path| {
            let is_filed = is_filed_in(above, dir);
            let is_in_workspace =
                self.workspace.is_some_and(|workspace| above.parent() == Some(&workspace.cases()));
            is_filed && (super::is_marked(above) || has_a_solution(above))
                || !has_sources
                    && (is_marked(above)
                        || is_in_workspace
                        || (is_filed || dir.parent() == Some(above)) && has_roles(above))
        };
        Ok(dir.ancestors().skip(1).take(FARTHEST).find(is_problem).map(PathBuf::from))
    }

    fn has_a_main(&self, dir: &Path) -> bool {
        self.sources_in(dir).unwrap_or_default().iter().any(|it| naming::name_of(it) == "main")
    }
}

/// Whether `dir` is, or lies in, a folder of `above` that has a name such as `tests`.
fn is_filed_in(above: &Path, dir: &Path) -> bool {
    let first = dir.strip_prefix(above).ok().and_then(|below| below.iter().next());
    first.is_some_and(|first| naming::is_case_folder(&first.to_string_lossy()))
}
