//! Making a new problem: a solver crate in a workspace, and a folder or a file anywhere else.

mod reading;
mod solver;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Home, SETTINGS_FILE, Settings};
use crate::model::{Event, Events, Page, Workspace};
use crate::sys::config::Config;
use crate::sys::{file_names, files, folders, manifest, text};

/// The parts from which a problem's path is made. Any but the name may be empty.
#[derive(Clone, Default)]
pub struct Naming {
    pub name: String,
    pub judge: String,
    pub contest: String,
    pub id: String,
}

/// The first source of a new problem.
pub struct Starter {
    /// Such as `Main.java`.
    pub file_name: String,
    /// Unless the user has a template.
    pub text: Option<String>,
}

/// Where a problem is, or will be.
pub struct Plot<'a> {
    /// What to type to mean it.
    pub target: PathBuf,
    /// Its cases and its problem.toml.
    pub dir: PathBuf,
    /// Its solver crate, or its source.
    pub source: PathBuf,
    name: String,
    workspace: Option<&'a Workspace>,
    starter: &'a Starter,
}

impl Naming {
    /// `abc400-a` is task `a` of a contest.
    pub fn of(name: &str) -> Naming {
        let (contest, id) =
            name.rsplit_once(['-', '_']).filter(|(_, id)| id.len() <= 2).unwrap_or(("", name));
        Naming { name: name.into(), contest: contest.into(), id: id.into(), ..Naming::default() }
    }

    fn fill(&self, config: &Config, extension: &str) -> Result<PathBuf> {
        let parts = [
            ("{name}", &*self.name),
            ("{judge}", &self.judge),
            ("{contest}", &self.contest),
            ("{id}", &self.id),
            ("{ext}", extension),
        ];
        let filled =
            parts.iter().fold(config.path.clone(), |path, (key, value)| path.replace(key, value));
        let path = PathBuf::from_iter(
            filled
                .split('/')
                .map(|part| file_names::allowed(part.trim_matches(['-', '_'])))
                .filter(|part| !part.is_empty()),
        );
        ensure!(
            file_names::stays_inside(&path)
                && !filled.contains('{')
                && (config.path.contains("{id}") || config.path.contains("{name}")),
            "config.toml: `{}` is no pattern for paths; write one like \"{{judge}}/{{contest}}/{{id}}\", with {{id}} or {{name}}, and perhaps .{{ext}}",
            config.path
        );
        Ok(config.root.join(path))
    }
}

impl<'a> Plot<'a> {
    pub fn new(home: &Home<'a>, naming: &Naming, starter: &'a Starter) -> Result<Plot<'a>> {
        let (name, extension) = (naming.name.clone(), files::extension(starter.file_name.as_ref()));
        let (target, dir, source) = match home.workspace {
            Some(workspace) => {
                check_name(&name)?;
                let dir = workspace.cases().join(&name);
                let source = if extension == "rs" {
                    workspace.solvers().join(&name)
                } else {
                    dir.join(&starter.file_name)
                };
                (name.clone().into(), dir, source)
            }
            None => {
                name.split('/').try_for_each(check_name)?;
                let path = if name.contains('/') {
                    name.clone().into()
                } else {
                    naming.fill(home.config, extension)?
                };
                let target = PathBuf::from(files::shown(&path));
                match home.config.path.ends_with(".{ext}") && !name.contains('/') {
                    true => {
                        (target, files::parent(&path).join("cases").join(files::stem(&path)), path)
                    }
                    false => (target, path.clone(), path.join(&starter.file_name)),
                }
            }
        };
        Ok(Plot { target, dir, source, name, workspace: home.workspace, starter })
    }

    pub fn exists(&self) -> bool {
        self.dir.exists() || self.source.exists()
    }

    /// The one that it has already, in whatever language.
    pub fn solution(&self, home: &Home) -> Result<Option<PathBuf>> {
        let mains = home
            .sources_in(&self.dir)?
            .into_iter()
            .filter(|source| files::stem(source).eq_ignore_ascii_case("main"));
        let solver = self.workspace.map(|workspace| workspace.solvers().join(&self.name));
        Ok(solver.into_iter().chain([self.source.clone()]).chain(mains).find(|path| path.exists()))
    }

    /// Makes whichever of the source and problem.toml is missing, and says so. With a `page`, the source reads its input.
    pub fn complete(
        &self,
        home: &Home,
        settings: &Settings,
        page: Option<&Page>,
        events: &Events,
    ) -> Result<()> {
        let (is_rust, is_new) =
            (self.starter.file_name.ends_with(".rs"), self.solution(home)?.is_none());
        let text = if is_new { self.first_source(page, events)? } else { Vec::new() };
        let dependencies = if is_new && is_rust {
            dependencies(self.workspace.map_or(files::parent(&self.source), |_| &self.source))?
        } else {
            String::new()
        };
        files::create(&self.dir.join(SETTINGS_FILE), settings.to_toml()?.as_bytes())?;
        let source = match self.workspace.filter(|_| is_rust) {
            _ if !is_new => return Ok(()),
            Some(workspace) => solver::create(workspace, &self.name, &text, &dependencies)?,
            None => {
                if !dependencies.is_empty() {
                    files::create(
                        &files::parent(&self.source).join(manifest::FILE),
                        manifest::for_one_source(
                            "solution",
                            &files::name(&self.source),
                            2021,
                            &dependencies,
                        )
                        .as_bytes(),
                    )?;
                }
                files::create(&self.source, &text)?;
                self.source.clone()
            }
        };
        let dir = Some(self.dir.clone()).filter(|dir| !source.starts_with(dir));
        events.emit(Event::Created([source].into_iter().chain(dir).collect()));
        Ok(())
    }

    fn first_source(&self, page: Option<&Page>, events: &Events) -> Result<Vec<u8>> {
        let extension = files::extension(self.starter.file_name.as_ref());
        let own = folders::settings(&format!("template.{extension}"))
            .into_iter()
            .rfind(|path| path.is_file());
        let template = match (&own, self.workspace.filter(|_| extension == "rs")) {
            (Some(path), _) => text::bytes(path)?,
            (None, Some(_)) => solver::TEMPLATE.into(),
            (None, None) => self.starter.text.clone().unwrap_or_default().into(),
        };
        let name = own.as_deref().map_or("the template".into(), files::shown);
        let filled = page.map(|page| reading::with_code(&template, &name, extension, page));
        let filled = filled.and_then(|own| {
            own.inspect_err(|why| {
                events.warn(format!("the source does not read the input yet: {why}"))
            })
            .ok()
        });
        Ok(filled.unwrap_or_else(|| {
            if own.is_some() { template } else { reading::without_marks(&template) }
        }))
    }
}

/// The lines of `[dependencies]` that the Rust template brings, for a package in `dir`.
fn dependencies(dir: &Path) -> Result<String> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Template {
        dependencies: toml::Table,
    }
    let Some(file) = folders::settings("template.toml").into_iter().rfind(|file| file.is_file())
    else {
        return Ok(String::new());
    };
    let mut lines = String::new();
    for (name, mut dependency) in text::read_toml::<Template>(&file)?.dependencies {
        if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
            *path = files::relative(&std::path::absolute(dir)?, &files::parent(&file).join(&*path))
                .to_string_lossy()
                .replace('\\', "/");
        }
        lines += &format!("{name} = {dependency}\n");
    }
    Ok(lines)
}

pub fn check_name(name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '가'..='힣');
    ensure!(
        (1..=64).contains(&name.chars().count())
            && name.chars().all(allowed)
            && !name.starts_with(['-', '_']),
        "`{name}` cannot name a problem; use up to 64 letters, digits, `-` and `_`, such as `abc300-a`"
    );
    file_names::check(name)
}
