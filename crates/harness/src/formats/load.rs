//! From a target to its problem, by the format that it is in.

use std::path::Path;

use anyhow::{Result, bail};

use super::beside::Neighbours;
use super::draft::Draft;
use super::{Home, Overrides, Settings, Site, beside, folder, icpc, polygon};
use crate::model::Problem;
use crate::sys::files::{self, RealPath};
use crate::sys::manifest;

impl Home<'_> {
    /// `target` is a problem's name, a source file or any folder of cases.
    pub fn load(&self, target: &Path, overrides: &Overrides) -> Result<Problem> {
        self.draft(target)?.finish(self, overrides)
    }

    pub fn load_site(&self, site: &Site, overrides: &Overrides) -> Result<Problem> {
        self.cancel.check()?;
        self.draft_of(site)?.finish(self, overrides)
    }

    /// The problem as it will be once its problem.toml has gained what it lacks of `settings`.
    pub fn load_with(&self, target: &Path, settings: &Settings) -> Result<Problem> {
        let draft = self.draft(target)?;
        Draft { settings: settings.beneath_file(&draft.dir)?, ..draft }
            .finish(self, &Overrides::default())
    }

    pub(super) fn draft(&self, target: &Path) -> Result<Draft> {
        let site = self.site(target)?;
        if let Site::Folder(dir) = &site
            && let Some(only) = self.only_source_in(dir)?
        {
            return self.draft_of(&only);
        }
        let mut draft = self.draft_of(&site)?;
        if matches!(site, Site::Named(_)) && target.is_file() {
            draft.choose(&target.real_path()?);
            draft.target = target.to_string_lossy().into();
        }
        Ok(draft)
    }

    pub(super) fn draft_of(&self, site: &Site) -> Result<Draft> {
        match (site, self.workspace) {
            (Site::Named(name), Some(workspace)) => {
                let solver = Some(workspace.solvers().join(name)).filter(|solver| solver.is_dir());
                let dir = workspace.cases().join(name);
                self.read(Draft {
                    target: name.clone(),
                    name: name.clone(),
                    dir,
                    solver,
                    ..Draft::default()
                })
            }
            (Site::Named(name), None) => bail!("there is no workspace to find `{name}` in"),
            (Site::Folder(dir), _) => {
                self.draft_of_part(dir)?.map_or_else(|| self.draft_of_folder(dir), Ok)
            }
            (Site::Found(dir), _) => self.draft_of_folder(dir),
            (Site::Source(typed, neighbours), _) => {
                let source = files::parent(typed).real_path()?.join(files::name(typed));
                beside::read(self, &source, neighbours, typed.to_string_lossy().into())
            }
        }
    }

    pub(super) fn draft_of_folder(&self, target: &Path) -> Result<Draft> {
        let (dir, target) = (target.real_path()?, target.to_string_lossy().into_owned());
        self.read(Draft { name: files::name(&dir), target, dir, ..Draft::default() })
    }

    fn read(&self, mut draft: Draft) -> Result<Draft> {
        if icpc::is_package(&draft.dir) {
            icpc::read(&mut draft)?
        } else if polygon::is_package(&draft.dir) {
            polygon::read(&mut draft)?
        } else {
            folder::read(&mut draft, self)?;
            if draft.solver.is_none()
                && [".cph", manifest::FILE].iter().any(|it| draft.dir.join(it).exists())
            {
                let neighbours = Neighbours::in_folder(self, &draft.dir)?;
                beside::add_records(&mut draft, self, &neighbours)?;
            }
        }
        Ok(draft)
    }
}
