//! A new input, in a worker's scratch file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::sys::Worker;
use crate::sys::files::{self, Digest};
use judge_shape::{Input, Shape, Span};

/// The name of that file. The worker's next input replaces it.
pub const GENERATED: &str = "generated";

/// A longer input is not varied.
pub const LONGEST_KEPT: usize = 1 << 12;

pub struct InputFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub digest: u128,
    /// If a shape made it, the extents of its counts and lengths.
    pub sizes: Vec<(String, Span)>,
    /// If a shape made it, and it is small enough to be varied.
    pub input: Option<Input>,
}

impl InputFile {
    pub fn at(path: PathBuf) -> Result<InputFile> {
        let (bytes, digest) = (files::size(&path)?, Digest::of_file(&path)?);
        Ok(InputFile { path, bytes, digest, sizes: Vec::new(), input: None })
    }

    pub fn of_input(worker: &Worker, shape: &Shape, input: Input) -> Result<InputFile> {
        let (file, sizes) = (InputFile::of_text(worker, &input.text)?, shape.sizes(&input));
        Ok(InputFile {
            sizes,
            input: Some(input).filter(|it| it.text.len() <= LONGEST_KEPT),
            ..file
        })
    }

    pub fn of_text(worker: &Worker, text: &str) -> Result<InputFile> {
        let (path, bytes, mut digest) =
            (worker.file(GENERATED), text.len() as u64, Digest::default());
        let mut file = files::reuse(&path)?;
        file.write_all(text.as_bytes())?;
        file.set_len(bytes)?;
        digest.write_all(text.as_bytes())?;
        Ok(InputFile { path, bytes, digest: digest.finish(), sizes: Vec::new(), input: None })
    }
}
