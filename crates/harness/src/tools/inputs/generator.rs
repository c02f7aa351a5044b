//! A program that prints an input.

use std::path::Path;

use anyhow::Result;

use super::Recipe;
use super::file::{GENERATED, InputFile};
use crate::judge::verdict::{self, Ran};
use crate::model::{Helper, Limits, Problem, Program};
use crate::programs::{Builder, Executable};
use crate::sys::{Worker, shell};

pub struct Generator {
    pub name: String,
    executable: Executable,
    /// With `{seed}` and `{size}` to be filled in.
    arguments: Vec<String>,
    limits: Limits,
}

impl Generator {
    /// With no arguments of its own, it gets the seed and the size.
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        program: &Program,
        arguments: &[String],
    ) -> Result<Generator> {
        let limits = problem.rules.helper_limits();
        let arguments = if arguments.is_empty() {
            vec!["{seed}".into(), "{size}".into()]
        } else {
            arguments.into()
        };
        Ok(Generator {
            name: program.name.clone(),
            executable: builder.helper(Helper::Generator, program, &limits)?,
            arguments,
            limits,
        })
    }

    fn arguments(&self, recipe: Recipe) -> impl Iterator<Item = String> {
        let (seed, size) = (recipe.seed.to_string(), recipe.size.to_string());
        self.arguments
            .iter()
            .map(move |word| word.replace("{seed}", &seed).replace("{size}", &size))
    }

    /// Such as `gen 7 100`.
    pub fn call(&self, recipe: Recipe) -> String {
        shell::join("gen", self.arguments(recipe))
    }

    pub(super) fn run(
        &self,
        worker: &mut Worker,
        recipe: Recipe,
        env: &[(&str, &Path)],
    ) -> Result<Ran> {
        let command = self.executable.command.clone().args(self.arguments(recipe));
        let command = env.iter().fold(command, |command, (name, path)| command.env(name, path));
        let run = worker.run(command, self.limits, None, GENERATED)?;
        Ok(verdict::of_run(run, &self.executable, &self.limits))
    }

    /// `None` if it fails, as it may on what a shrinker asks of it.
    pub fn try_run(
        &self,
        worker: &mut Worker,
        recipe: Recipe,
        env: &[(&str, &Path)],
    ) -> Result<Option<InputFile>> {
        match self.run(worker, recipe, env)? {
            Ran::Finished(run) => InputFile::at(run.output).map(Some),
            Ran::Failed(_) => Ok(None),
        }
    }
}
