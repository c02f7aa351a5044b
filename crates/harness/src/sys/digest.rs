//! Hashes by which files and builds are told apart.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3Default;

/// Hashes what is written to it.
#[derive(Default)]
pub struct Digest(Xxh3Default);

impl Digest {
    pub fn of_file(path: &Path) -> Result<u128> {
        let mut digest = Digest::default();
        let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut digest));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(digest.finish())
    }

    /// Adds one of several parts, so that moving bytes between them changes the hash.
    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update(&part.as_ref().len().to_le_bytes());
        self.0.update(part.as_ref());
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
