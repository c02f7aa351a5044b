//! The one file that is submitted to an online judge.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::{Origin, Program, Workspace};
use crate::programs;
use crate::sys::{Machine, files, text};

const MOST_BYTES: usize = 64_000;
/// Ends every Rust bundle, and tells a file that may be replaced from one that someone wrote.
const LAST_LINE: &str = "// Made by `bundle`. Edit the sources, not this file.\n";

pub struct Submission {
    pub text: Vec<u8>,
    /// The same text, alone in a folder, so that it leans on nothing that a judge would not have.
    pub program: Program,
}

impl Submission {
    pub fn of(
        solution: &Program,
        workspace: Option<&Workspace>,
        machine: &Machine,
    ) -> Result<Submission> {
        let source = solution.source().filter(|path| path.is_file());
        let source = source.with_context(|| format!("{} is not one source file", solution.name))?;
        let text = match files::extension(source) {
            "rs" => (programs::bundle::bundle(workspace, source)? + "\n" + LAST_LINE).into(),
            _ => text::bytes(source)?,
        };
        ensure!(
            text.len() <= MOST_BYTES,
            "the bundle has {} bytes, and judges take {MOST_BYTES}; remove what it does not need",
            text.len()
        );
        let folder = format!("bundles/{:016x}", xxhash_rust::xxh3::xxh3_64(&text));
        let file = machine.state_dir()?.join(folder).join(files::name(source));
        files::create_dir(files::parent(&file))?;
        files::replace(&file, &text)?;
        let (name, typed) = (format!("{} (bundled)", solution.name), files::shown(&file));
        Ok(Submission {
            text,
            program: Program { typed, ..Program::new(&name, Origin::Source(file)) },
        })
    }

    pub fn check_may_replace(&self, path: &Path) -> Result<()> {
        let is_bundle = |old: Vec<u8>| {
            old.is_empty() || old == self.text || old.ends_with(LAST_LINE.as_bytes())
        };
        ensure!(
            !path.is_file() || text::bytes(path).is_ok_and(is_bundle),
            "{} exists and is not an earlier bundle; choose another file, or add --force",
            path.display()
        );
        Ok(())
    }
}
