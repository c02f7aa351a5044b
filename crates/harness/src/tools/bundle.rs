//! The one file that is submitted to an online judge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::debug_prints::debug_prints;
use crate::model::{Origin, Program, units};
use crate::programs::Builder;
use crate::programs::bundle::{self, Bundle};
use crate::sys::files::{self, RealPath};
use crate::sys::ownership::Ownership;
use crate::sys::{manifest, text};

pub struct Submission {
    pub text: Vec<u8>,
    /// The same text, alone in a folder, so that it leans on nothing that a judge would not have.
    pub program: Program,
    source: PathBuf,
    ownership: Ownership,
}

impl Submission {
    pub fn of(solution: &Program, builder: &Builder) -> Result<Submission> {
        let source = solution.source().filter(|path| path.is_file());
        let source = source.with_context(|| format!("{} is not one source file", solution.name))?;
        let (Bundle { file_name, text, manifest }, limit) =
            (bundle::bundle(builder, source)?, builder.config.bundle_limit);
        ensure!(
            text.len() as u64 <= limit,
            "the bundle has {} bytes, and judges take {limit}; remove what it does not need, or set `bundle_limit` in .judge/config.toml",
            text.len()
        );
        let debug_prints = builder
            .dialect(solution)
            .and_then(|dialect| debug_prints(&text::read(source).ok()?, dialect));
        if let Some((first, lines)) = debug_prints {
            let (place, name) = (units::line_numbers(&lines), files::name(source));
            builder.events.warn(format!(
                "{name} still has `{first}` or the like, on {place}; printing costs time on a judge"
            ));
        }
        let contents =
            [&text[..], file_name.as_bytes(), manifest.as_deref().unwrap_or_default().as_bytes()]
                .concat();
        let store = builder.machine.state_dir()?.join("bundles");
        let dir = store.join(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&contents)));
        let file = dir.join(file_name);
        files::replace(&file, &text)?;
        manifest
            .iter()
            .try_for_each(|text| files::replace(&dir.join(manifest::FILE), text.as_bytes()))?;
        let (name, typed) = (format!("{} (bundled)", solution.name), files::shown(&file));
        Ok(Submission {
            text,
            program: Program { typed, is_alone: true, ..Program::new(&name, Origin::Source(file)) },
            source: source.real_path()?,
            ownership: Ownership { state: Some(builder.machine.state_dir()?.into()) },
        })
    }

    pub fn check_may_replace(&self, path: &Path, is_forced: bool) -> Result<()> {
        ensure!(
            path.real_path().ok().as_ref() != Some(&self.source),
            "{} is the source itself; choose another file, such as submit.{}",
            path.display(),
            files::extension(path)
        );
        ensure!(
            is_forced
                || self.ownership.may_replace(path)
                || files::read(path).is_ok_and(|old| old == self.text),
            "{} exists, and is not an earlier bundle or has been edited; choose another file, or add --force",
            path.display()
        );
        Ok(())
    }

    pub fn write_to(&self, path: &Path) -> Result<()> {
        self.ownership.write(path, &self.text)
    }
}
