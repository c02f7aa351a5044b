//! Building edited texts of a solution, each to be thrown away.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::attempt::Attempt;
use super::builder::Builder;
use super::built::{Built, Executable};
use super::staging::Source;
use super::toolchain::{self, Toolchain};
use super::{bundle, compilation, header, legacy_comments};
use crate::model::{Limits, Program};
use crate::sys::Worker;
use crate::sys::files::{self, Digest};

pub struct Variants<'a> {
    /// As it is saved.
    pub text: String,
    attempt: Attempt<'a>,
    header: Option<PathBuf>,
}

pub struct Variant {
    pub executable: Executable,
    /// Of its machine code, if it has any. Two that share it behave alike.
    pub digest: Option<u128>,
    _dir: TempDir,
}

impl<'a> Variants<'a> {
    /// With the build of its own text. An error says why the program cannot be varied.
    pub fn of(
        builder: &'a Builder<'a>,
        worker: &mut Worker,
        program: &'a Program,
        limits: &'a Limits,
    ) -> Result<(Variants<'a>, Variant)> {
        let path =
            program.source().filter(|path| path.is_file()).context("it is not one source file")?;
        let language = builder.languages()?.of_program(program, path)?;
        let language = language.context("no language is known for it")?;
        let sources = vec![Source::read(builder, path, language)?];
        let attempt = Attempt::new(builder, path, language, limits, builder.mode, sources);
        let attempts = match toolchain::choose(attempt)? {
            Toolchain::Found(attempt) => attempt.under_each_standard(),
            Toolchain::Missing(reason) => bail!(reason),
        };
        let text = legacy_comments::read(path)?;
        for attempt in attempts {
            let header = header::precompiled(&attempt, worker)?;
            let variants = Variants { text: text.clone(), attempt, header };
            if let Some(unedited) = variants.build(worker, &text)? {
                return Ok((variants, unedited));
            }
        }
        bail!("it needs other files, or crates from a registry")
    }

    pub fn path(&self) -> &Path {
        self.attempt.path
    }

    /// `None` if it does not compile.
    pub fn build(&self, worker: &mut Worker, text: &str) -> Result<Option<Variant>> {
        let (mut attempt, builder) = (self.attempt.clone(), self.attempt.builder);
        let text = match files::extension(attempt.path) {
            "rs" => match bundle::rust::Parts::of(builder, attempt.path, text)
                .and_then(|parts| parts.join())
            {
                Ok(bundled) => bundled,
                Err(_) => return Ok(None),
            },
            _ => text.replace("\r\n", "\n"),
        };
        let name = files::name(&attempt.sources[0].path("".as_ref()));
        attempt.sources[0].substitute = Some((name, text.into()));
        let dir = builder.machine.scratch_dir()?;
        if !compilation::run(&attempt, worker, dir.path(), self.header.as_deref())?.succeeded {
            return Ok(None);
        }
        let Built::Ready(executable) = attempt.executable(dir.path())? else { return Ok(None) };
        let binary = (!executable.needs_runtime).then(|| Path::new(&executable.command.words[0]));
        Ok(Some(Variant {
            digest: binary.map(Digest::of_file).transpose()?,
            executable,
            _dir: dir,
        }))
    }
}
