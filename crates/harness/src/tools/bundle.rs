//! The one file that is submitted to an online judge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::{Origin, Program};
use crate::programs::Builder;
use crate::programs::bundle::{self, Bundle, LAST_LINE};
use crate::sys::files::{self, Digest, RealPath};
use crate::sys::{manifest, text};

pub struct Submission {
    pub text: Vec<u8>,
    /// The same text, alone in a folder, so that it leans on nothing that a judge would not have.
    pub program: Program,
    source: PathBuf,
    /// The judge's own folder for bundles.
    store: PathBuf,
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
            store,
        })
    }

    pub fn check_may_replace(&self, path: &Path, is_forced: bool) -> Result<()> {
        ensure!(
            path.real_path().ok().as_ref() != Some(&self.source),
            "{} is the source itself; choose another file, such as submit.{}",
            path.display(),
            files::extension(path)
        );
        let is_bundle = |old: Vec<u8>| {
            old.is_empty()
                || old.ends_with(LAST_LINE.as_bytes())
                || old == self.text
                || self.receipt(path, &old).exists()
        };
        ensure!(
            is_forced || !path.is_file() || text::bytes(path).is_ok_and(is_bundle),
            "{} exists and is not an earlier bundle; choose another file, or add --force",
            path.display()
        );
        Ok(())
    }

    pub fn write_to(&self, path: &Path) -> Result<()> {
        files::replace(path, &self.text)?;
        files::create(&self.receipt(path, &self.text), b"").map(drop)
    }

    /// A source that needed no change has no last line to tell that it is a copy, so this file does.
    fn receipt(&self, path: &Path, text: &[u8]) -> PathBuf {
        let mut digest = Digest::default();
        digest.add(path.real_path().unwrap_or(path.into()).as_os_str().as_encoded_bytes());
        digest.add(text);
        self.store.join(format!("written-{:032x}", digest.finish()))
    }
}
