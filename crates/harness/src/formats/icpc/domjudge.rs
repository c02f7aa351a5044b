//! What DOMjudge and BAPCtools keep beside a package's own files.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::model::units;
use crate::sys::{files, text};

pub const SETTINGS: &str = "domjudge-problem.ini";

pub fn time_limit(dir: &Path) -> Result<Option<Duration>> {
    let own_file = dir.join(".timelimit");
    let (file, stated) = match own_file.is_file() {
        true => (own_file.clone(), Some(text::read_settings(&own_file)?)),
        false => (dir.join(SETTINGS), setting(dir, "timelimit")?),
    };
    let parse = |stated: String| {
        units::parse_time(stated.trim()).map_err(|why| anyhow!(text::bounded(&why)))
    };
    stated.map(parse).transpose().with_context(|| files::shown(&file))
}

/// A setting that has the cases judged by a program of the server's, in place of the default one.
pub fn program_on_the_server(dir: &Path) -> Result<Option<String>> {
    for (key, default) in [("special_compare", "compare"), ("special_run", "run")] {
        if setting(dir, key)?.is_some_and(|program| program != default) {
            return Ok(Some(format!("`{key}` in {SETTINGS}")));
        }
    }
    Ok(None)
}

fn setting(dir: &Path, key: &str) -> Result<Option<String>> {
    let file = dir.join(SETTINGS);
    let all = if file.is_file() { text::read_settings(&file)? } else { String::new() };
    let mut pairs = all.lines().filter_map(|line| line.split(';').next()?.split_once('='));
    let value = pairs
        .rfind(|(name, _)| name.trim() == key)
        .map(|(_, value)| value.trim().trim_matches(['"', '\'']));
    Ok(value.filter(|value| !value.is_empty()).map(String::from))
}
