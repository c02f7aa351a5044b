//! Building edited texts of a solution, each to be thrown away.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::attempt::Attempt;
use super::builder::Builder;
use super::built::{Built, Executable};
use super::runtime::Runtime;
use super::staging::Source;
use super::toolchain::{self, Toolchain};
use super::warm::Warm;
use super::{bundle, compilation, compile, header, legacy_comments};
use crate::model::probes::Probes;
use crate::model::{Limits, Program};
use crate::sys::Worker;
use crate::sys::files::{self, Digest};

pub(super) const NOT_ALONE: &str = "it needs other files, or crates from a registry";

pub struct Variants<'a> {
    /// As it is saved.
    pub text: String,
    pub(super) attempt: Attempt<'a>,
    pub(super) header: Option<PathBuf>,
    /// With one, each variant can be run warm too.
    pub(super) runtime: Option<Arc<Runtime>>,
}

pub struct Variant {
    pub executable: Executable,
    pub source: PathBuf,
    /// Of its machine code, if it has any. Two that share it behave alike.
    pub digest: Option<u128>,
    _dir: TempDir,
}

/// The text of a program that is one file, and the ways to compile it.
pub(super) fn attempts<'a>(
    builder: &'a Builder<'a>,
    program: &'a Program,
    limits: &'a Limits,
) -> Result<(String, Vec<Attempt<'a>>)> {
    let path =
        program.source().filter(|path| path.is_file()).context("it is not one source file")?;
    let language = builder.languages()?.of_program(program, path)?;
    let language = language.context("no language is known for it")?;
    let sources = vec![Source::read(builder, path, language)?];
    match toolchain::choose(Attempt::new(builder, path, language, limits, builder.mode, sources))? {
        Toolchain::Found(first) => Ok((legacy_comments::read(path)?, first.under_each_standard())),
        Toolchain::Missing(reason) => bail!(reason),
    }
}

pub(super) fn with_text<'a>(attempt: &Attempt<'a>, text: &str) -> Result<Attempt<'a>> {
    let text = match files::extension(attempt.path) {
        "rs" => bundle::rust::Parts::of(attempt.builder, attempt.path, text)?.join()?,
        _ => text.replace("\r\n", "\n"),
    };
    let mut attempt = attempt.clone();
    let name = files::name(&attempt.sources[0].path("".as_ref()));
    attempt.sources[0].substitute = Some((name, text.into()));
    Ok(attempt)
}

impl<'a> Variants<'a> {
    /// With the build of its own text. An error says why the program cannot be varied.
    pub fn of(
        builder: &'a Builder<'a>,
        worker: &mut Worker,
        program: &'a Program,
        limits: &'a Limits,
    ) -> Result<(Variants<'a>, Variant)> {
        let (text, attempts) = attempts(builder, program, limits)?;
        let runtime = Runtime::of(&attempts[0], worker).ok().map(Arc::new);
        for runtime in runtime.map(Some).into_iter().chain([None]) {
            for attempt in &attempts {
                let (header, attempt) = (header::precompiled(attempt, worker)?, attempt.clone());
                let variants =
                    Variants { text: text.clone(), attempt, header, runtime: runtime.clone() };
                if let Some(unedited) = variants.build(worker, &text)? {
                    return Ok((variants, unedited));
                }
            }
        }
        bail!(NOT_ALONE)
    }

    /// Does not first build its own text.
    pub fn in_haste(
        builder: &'a Builder<'a>,
        worker: &mut Worker,
        program: &'a Program,
        limits: &'a Limits,
    ) -> Result<Variants<'a>> {
        let (text, mut attempts) = attempts(builder, program, limits)?;
        let key = compile::fingerprint(attempts[0].path)?.finish();
        let was_judged = |attempt: &Attempt| {
            let found =
                attempt.cached_builds(key).and_then(|all| all.find(&program.name, builder.events));
            found.is_ok_and(|build| build.is_some())
        };
        let attempt = attempts.swap_remove(attempts.iter().position(was_judged).unwrap_or(0));
        let header = header::precompiled(&attempt, worker)?;
        let runtime = Runtime::of(&attempt, worker).ok();
        Ok(Variants { text, attempt, header, runtime: runtime.map(Arc::new) })
    }

    pub fn path(&self) -> &Path {
        self.attempt.path
    }

    /// `None` if it does not compile.
    pub fn build(&self, worker: &mut Worker, text: &str) -> Result<Option<Variant>> {
        let runtime = self.runtime.as_deref();
        let adapted = runtime.map_or(text.into(), |runtime| runtime.adapt(text));
        let Ok(mut attempt) = with_text(&self.attempt, &adapted) else { return Ok(None) };
        attempt.added_words = runtime.map_or(Vec::new(), |runtime| runtime.compiler_words(false));
        let dir = attempt.builder.machine.scratch_dir()?;
        if !compilation::run(&attempt, worker, dir.path(), self.header.as_deref())?.succeeded {
            return Ok(None);
        }
        let Built::Ready(executable) = attempt.executable(dir.path())? else { return Ok(None) };
        if let Some(runtime) = runtime {
            let command = runtime.command(executable.command.clone(), text, dir.path());
            executable
                .warm
                .get_or_init(|| Warm::new(command, text, runtime.dialect, Probes::default()));
        }
        let binary = (!executable.needs_runtime).then(|| Path::new(&executable.command.words[0]));
        Ok(Some(Variant {
            digest: binary.map(Digest::of_file).transpose()?,
            executable,
            source: attempt.sources[0].path(dir.path()),
            _dir: dir,
        }))
    }
}
