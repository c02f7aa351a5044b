//! Finding the last line like `Score = 123` in all that a scorer has printed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::Judge;
use crate::model::Run;
use crate::model::score::Scoring;
use crate::sys::process::{HeadAndTail, Streams};

const LONGEST_LINE: u64 = 4096;

/// Reads a helper's stderr as it comes, since a run keeps only both ends of it.
pub struct Listener(Option<JoinHandle<io::Result<Heard>>>);

struct Heard {
    ends: HeadAndTail,
    score: Option<String>,
}

impl Listener {
    /// It listens only in a heuristic problem.
    pub fn on(judge: &Judge, streams: Streams) -> Result<(Listener, Streams)> {
        if !matches!(*judge.rules.scoring, Scoring::Heuristic(_)) {
            return Ok((Listener(None), streams));
        }
        let (stderr, writer) = io::pipe()?;
        let thread = thread::spawn(|| {
            let mut ends = HeadAndTail::default();
            last_in(stderr, &mut ends).map(|score| Heard { ends, score })
        });
        Ok((Listener(Some(thread)), streams.with_stderr(writer)))
    }

    /// Gives the run its stderr, and returns what follows the last `Score =` there.
    pub fn finish(self, run: &mut Run) -> Result<Option<String>> {
        let Some(thread) = self.0 else { return Ok(last_in(&run.stderr[..], &mut io::sink())?) };
        let Heard { ends, score } = thread.join().expect("reading does not panic")?;
        run.stderr = ends.into_bytes();
        Ok(score)
    }
}

/// A missing file is an empty one.
pub fn in_file(path: &Path) -> Option<String> {
    last_in(File::open(path).ok()?, &mut io::sink()).ok()?
}

fn last_in(source: impl Read, copy: &mut impl Write) -> io::Result<Option<String>> {
    let (mut source, mut piece) = (BufReader::new(source), Vec::new());
    let (mut last, mut starts_a_line) = (None, true);
    while (&mut source).take(LONGEST_LINE).read_until(b'\n', &mut piece)? > 0 {
        copy.write_all(&piece)?;
        if starts_a_line && let Some(score) = after_the_sign(&piece) {
            last = Some(String::from_utf8_lossy(score).into());
        }
        starts_a_line = piece.ends_with(b"\n");
        piece.clear();
    }
    Ok(last)
}

/// testlib puts `ok` before a message.
fn after_the_sign(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii();
    let message = line.strip_prefix(b"ok ").unwrap_or(line);
    message.strip_prefix(b"Score")?.trim_ascii_start().strip_prefix(b"=")
}
