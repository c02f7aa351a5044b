//! What a command is given to work with, made from the arguments once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::options::{Options, Selection};
use super::{Cli, select};
use crate::formats::scaffold::Starter;
use crate::formats::{self, Home, Overrides, Site};
use crate::judge::{Rerun, Trial};
use crate::model::{Events, Origin, Plan, Problem, Status};
use crate::programs::Builder;
use crate::report::Reporters;
use crate::sys::cancel::Cancel;
use crate::sys::config::Config;
use crate::sys::files::RealPath;
use crate::sys::{Machine, files, folders, shell};

pub struct Context<'a> {
    pub builder: &'a Builder<'a>,
    pub events: &'a Events,
    pub home: Home<'a>,
    pub options: &'a Options,
    /// Whether the command has limits and a check to keep to.
    pub runs_solutions: bool,
    rerun: Box<Rerun>,
}

/// Does some work and reports how it ended. `None` means that it was cancelled.
pub fn with_context(
    cli: &Cli,
    cancel: &Cancel,
    work: impl FnOnce(&Context) -> Result<Status>,
) -> Option<Status> {
    let (cancel, defaults) = (cancel.child(), Options::default());
    let options = cli.options().unwrap_or(&defaults);
    let reporters = Arc::new(Mutex::new(Reporters::new(cli.style(), cancel.clone())));
    let listener = reporters.clone();
    let events = &Events::new(cli.verbose, move |event| listener.lock().unwrap().report(event));
    let workspace = formats::workspace_around_here();
    let result = Config::load().and_then(|config| {
        let workspace = workspace.as_ref();
        let (state, config) = (folders::state(workspace), &config);
        let machine = Machine::new(state.clone(), options.jobs(), cancel.clone(), events.clone());
        let builder = &Builder::new(&machine, events, workspace, config, options.debug);
        // With a broken table any file may be a source, and building it will say what is wrong.
        let is_source = Box::new(|path: &Path| {
            builder.languages().map_or(true, |languages| languages.of(path).is_some())
        });
        let (invocation, class) = (cli.invocation, cli.class().and_then(|it| it.real_path().ok()));
        let home = Home { workspace, is_source, invocation, config, state, class, cancel };
        let result = work(&Context {
            builder,
            events,
            home,
            options,
            runs_solutions: cli.options().is_some(),
            rerun: rerun(cli.invocation, options.words()),
        });
        builder.prune_the_cache();
        result
    });
    reporters.lock().unwrap().finish(result)
}

impl Context<'_> {
    /// With the options laid over the problem's own settings.
    pub fn load(&self, target: &Path) -> Result<Problem> {
        self.load_for(target, None)
    }

    /// In a folder of many problems, the solution that the user has named tells which is meant.
    pub fn load_for(&self, target: &Path, solution: Option<&Path>) -> Result<Problem> {
        self.load_with(target, solution, &self.options.overrides())
    }

    pub fn load_with(
        &self,
        target: &Path,
        solution: Option<&Path>,
        overrides: &Overrides,
    ) -> Result<Problem> {
        let sites = solution
            .filter(|_| target.is_dir())
            .map(|named| self.home.sites(target, &[named.into()], true));
        let problem = match sites.transpose()?.and_then(|(mut sites, _)| sites.pop()) {
            Some(site) => self.home.load_site(&site, overrides),
            None => self.home.load(target, overrides),
        };
        problem.inspect(|problem| self.warn_of(problem))
    }

    fn load_site(&self, site: &Site) -> Result<Problem> {
        self.home
            .load_site(site, &self.options.overrides())
            .inspect(|problem| self.warn_of(problem))
    }

    fn warn_of(&self, problem: &Problem) {
        problem.findings.near_misses.iter().for_each(|near_miss| self.events.warn_once(near_miss));
    }

    /// Also returns whether they are whichever happen to be there, and were not named one by one.
    pub fn load_all(
        &self,
        targets: &[PathBuf],
        selection: &Selection,
    ) -> Result<(Vec<Problem>, bool)> {
        let (mut problems, mut are_any) = (Vec::new(), false);
        let default =
            if targets.is_empty() { vec![self.home.default_target()?] } else { Vec::new() };
        let is_all_the_workspace = self.home.workspace.is_some_and(|it| default.contains(&it.root));
        let names_a_program = !is_all_the_workspace && selection.names_a_program();
        for target in targets.iter().chain(&default) {
            let (sites, is_open) =
                self.home.sites(target, &selection.solutions, names_a_program)?;
            are_any |= is_open;
            if sites.is_empty() && !is_open {
                problems.push(self.load(target)?);
            }
            problems
                .extend(sites.iter().map(|site| self.load_site(site)).collect::<Result<Vec<_>>>()?);
        }
        Ok((problems, are_any))
    }

    /// The language that `--lang` names, or else the usual one here.
    pub fn starter(&self, wanted: &super::Language) -> Result<Starter> {
        let languages = self.builder.languages()?;
        let templates = folders::settings("")
            .into_iter()
            .rev()
            .flat_map(|dir| files::children(&dir).unwrap_or_default());
        let templates = Vec::from_iter(
            templates
                .filter(|path| files::stem(path) == "template" && languages.of(path).is_some()),
        );
        let usual = match (self.home.workspace, &templates[..]) {
            (Some(_), _) => "rust",
            (None, [only]) => files::extension(only),
            (None, _) => "cpp",
        };
        let configured =
            self.home.config.language.as_deref().filter(|_| self.home.workspace.is_none());
        let language = languages.called(wanted.lang.as_deref().or(configured).unwrap_or(usual))?;
        Ok(Starter { file_name: language.main_file(), text: language.template.clone() })
    }

    /// With no targets, every problem; those that cannot be judged are then skipped.
    pub fn plans(&self, targets: &[PathBuf], selection: &Selection) -> Result<(Vec<Plan>, Status)> {
        let (problems, are_any) = self.load_all(targets, selection)?;
        self.plans_of(problems, selection, are_any)
    }

    pub fn plans_of(
        &self,
        problems: Vec<Problem>,
        selection: &Selection,
        are_any: bool,
    ) -> Result<(Vec<Plan>, Status)> {
        let (plans, status) = select::plans(problems, selection, are_any, self.events)?;
        self.builder.prefetch(plans.iter().flat_map(Plan::programs))?;
        Ok((plans, status))
    }

    pub fn trial<'t>(&'t self, problem: &'t Problem) -> Result<Trial<'t>> {
        Trial::new(self.builder, problem, &*self.rerun)
    }

    pub fn trial_of<'t>(&'t self, plan: &'t Plan) -> Result<Trial<'t>> {
        let mut trial = self.trial(&plan.problem)?;
        trial.lacks_cases = plan.lacks_cases;
        Ok(trial)
    }

    pub fn command_line(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        shell::join(self.home.invocation, words)
    }
}

fn rerun(invocation: &'static str, options: Vec<String>) -> Box<Rerun> {
    Box::new(move |problem, solution, case| {
        let flag = if matches!(solution.origin, Origin::Command(_)) { "--cmd" } else { "-s" };
        let joined = format!("--case={}", case.name);
        let mut words = vec!["judge", &problem.target];
        words.extend(
            [flag, &solution.typed]
                .iter()
                .filter(|_| solution.typed != "main" && solution.typed != problem.target),
        );
        words.extend(if case.name.starts_with('-') {
            vec![&*joined]
        } else {
            vec!["--case", &case.name]
        });
        shell::join(invocation, words.into_iter().chain(options.iter().map(String::as_str)))
    })
}
