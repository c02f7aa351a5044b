//! A program that prints an input.

use std::path::Path;

use anyhow::Result;

use super::{GENERATED, Made, Seed};
use crate::judge::verdict::{self, Ran};
use crate::model::{Helper, Limits, Outcome, Problem, Program};
use crate::programs::{Builder, Executable};
use crate::sys::{Worker, shell};

pub struct Generator {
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
            executable: builder.helper(Helper::Generator, program, &limits)?,
            arguments,
            limits,
        })
    }

    fn arguments(&self, seed: Seed) -> impl Iterator<Item = String> {
        let (number, size) = (seed.number.to_string(), seed.size.to_string());
        self.arguments
            .iter()
            .map(move |word| word.replace("{seed}", &number).replace("{size}", &size))
    }

    /// Such as `gen 7 100`.
    pub fn call(&self, seed: Seed) -> String {
        shell::join("gen", self.arguments(seed))
    }

    /// The inner error is the generator's own failure.
    pub fn run(
        &self,
        worker: &mut Worker,
        seed: Seed,
        env: &[(&str, &Path)],
    ) -> Result<Result<Made, Box<Outcome>>> {
        let command = self.executable.command.clone().args(self.arguments(seed));
        let command = env.iter().fold(command, |command, (name, path)| command.env(name, path));
        match verdict::of_run(
            worker.run(command, self.limits, None, GENERATED)?,
            &self.executable,
            &self.limits,
        ) {
            Ran::Finished(run) => Made::of_file(run.output).map(Ok),
            Ran::Failed(outcome) => Ok(Err(Box::new(outcome))),
        }
    }
}
