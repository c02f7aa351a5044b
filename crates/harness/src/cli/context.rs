//! What a command is given to work with, made from the arguments once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::options::{Options, Selection};
use super::{Cli, select};
use crate::formats::{self, Home};
use crate::judge::{Rerun, Trial};
use crate::model::{Events, Origin, Plan, Problem, Status, names};
use crate::programs::Builder;
use crate::report::Reporters;
use crate::sys::cancel::Cancel;
use crate::sys::{Machine, folders};

pub struct Context<'a> {
    pub builder: &'a Builder<'a>,
    pub events: &'a Events,
    pub home: Home<'a>,
    pub options: &'a Options,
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
    let result = {
        let workspace = workspace.as_ref();
        let machine =
            Machine::new(folders::state(workspace), options.jobs(), cancel, events.clone());
        let builder = &Builder::new(&machine, events, workspace, options.debug);
        // With a broken table any file may be a source, and building it will say what is wrong.
        let is_source = Box::new(|path: &Path| {
            builder.languages().map_or(true, |languages| languages.of(path).is_some())
        });
        let home = Home { workspace, is_source, invocation: cli.invocation };
        work(&Context {
            builder,
            events,
            home,
            options,
            rerun: rerun(cli.invocation, options.words()),
        })
    };
    reporters.lock().unwrap().finish(result)
}

impl Context<'_> {
    /// With the options laid over the problem's own settings.
    pub fn load(&self, target: &Path) -> Result<Problem> {
        let problem = self.home.load(target, &self.options.overrides())?;
        problem.findings.near_misses.iter().for_each(|near_miss| self.events.warn_once(near_miss));
        Ok(problem)
    }

    /// With no targets, every problem; those that cannot be judged are then skipped.
    pub fn plans(&self, targets: &[PathBuf], selection: &Selection) -> Result<Vec<Plan>> {
        let named = match self.home.workspace {
            _ if !targets.is_empty() => targets.to_vec(),
            Some(_) => self.home.problems()?.into_iter().map(PathBuf::from).collect(),
            None => {
                bail!("name a folder of cases, as in `{} judge . -s a.cpp`", self.home.invocation)
            }
        };
        let problems = named.iter().map(|target| self.load(target)).collect::<Result<_>>()?;
        let plans = select::plans(problems, selection, targets.is_empty(), self.events)?;
        self.builder.prefetch(plans.iter().flat_map(Plan::programs))?;
        Ok(plans)
    }

    pub fn trial<'t>(&'t self, problem: &'t Problem) -> Result<Trial<'t>> {
        Trial::new(self.builder, problem, &*self.rerun)
    }

    pub fn command_line(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        command_line(self.home.invocation, words)
    }
}

fn command_line(invocation: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words
        .into_iter()
        .fold(invocation.into(), |line, word| format!("{line} {}", names::quote(word.as_ref())))
}

fn rerun(invocation: &'static str, options: Vec<String>) -> Box<Rerun> {
    Box::new(move |problem, solution, case| {
        let flag = if matches!(solution.origin, Origin::Command(_)) { "--cmd" } else { "-s" };
        let joined = format!("--case={}", case.name);
        let mut words = vec!["judge", &problem.target];
        words.extend([flag, &solution.typed].iter().filter(|_| solution.typed != "main"));
        words.extend(if case.name.starts_with('-') {
            vec![&*joined]
        } else {
            vec!["--case", &case.name]
        });
        command_line(invocation, words.into_iter().chain(options.iter().map(String::as_str)))
    })
}
