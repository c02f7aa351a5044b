//! Fetching a page whose address the user has typed. Nothing else asks the network for anything.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Worker;
use super::process::Command;
use crate::model::{Limit, Limits, preview, units};

const TIME: Duration = Duration::from_secs(20);

pub fn as_url(place: &Path) -> Option<&str> {
    let (scheme, _) = place.to_str()?.split_once("://")?;
    place
        .to_str()
        .filter(|_| ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme)))
}

pub fn fetch(worker: &mut Worker, url: &str, most_bytes: u64) -> Result<Vec<u8>> {
    let curl = which::which("curl").ok().context("curl is not installed")?;
    let (seconds, bytes) = (TIME.as_secs().to_string(), most_bytes.to_string());
    // `--disable` has to come first. It keeps a .curlrc from changing what is printed.
    let command = Command::new([curl])
        .args(["--disable", "--silent", "--show-error", "--fail", "--location", "--globoff"])
        .args(["--proto", "=http,https", "--max-time", &seconds, "--max-filesize", &bytes])
        .args(["--url", url]);
    // An older curl keeps to the size only if the server states it beforehand.
    let (run, page) =
        worker.capture(command, Limits { output: most_bytes, ..Limits::for_compiler(2 * TIME) })?;
    ensure!(run.exceeded != Some(Limit::Output), "it is over {}", units::size_limit(most_bytes));
    if !run.succeeded() {
        bail!(preview::message(&run.stderr));
    }
    Ok(page)
}
