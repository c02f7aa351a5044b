//! The one file that is submitted to an online judge.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::{Origin, Program};
use crate::programs::Builder;
use crate::programs::bundle::{self, Bundle, LAST_LINE};
use crate::sys::{files, manifest, text};

pub struct Submission {
    pub text: Vec<u8>,
    /// The same text, alone in a folder, so that it leans on nothing that a judge would not have.
    pub program: Program,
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
        let dir = builder
            .machine
            .state_dir()?
            .join(format!("bundles/{:016x}", xxhash_rust::xxh3::xxh3_64(&contents)));
        let file = dir.join(file_name);
        files::create_dir(&dir)?;
        files::replace(&file, &text)?;
        manifest
            .iter()
            .try_for_each(|text| files::replace(&dir.join(manifest::FILE), text.as_bytes()))?;
        let (name, typed) = (format!("{} (bundled)", solution.name), files::shown(&file));
        Ok(Submission {
            text,
            program: Program { typed, is_alone: true, ..Program::new(&name, Origin::Source(file)) },
        })
    }

    pub fn check_may_replace(&self, path: &Path) -> Result<()> {
        let is_bundle = |old: Vec<u8>| {
            old.is_empty() || old.ends_with(LAST_LINE.as_bytes()) || old == self.text
        };
        ensure!(
            !path.is_file() || text::bytes(path).is_ok_and(is_bundle),
            "{} exists and is not an earlier bundle; choose another file, or add --force",
            path.display()
        );
        Ok(())
    }
}
