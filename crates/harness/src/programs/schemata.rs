//! Building many edits of a solution as one program, leaving out those that do not compile.

use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::built::{Built, Executable};
use super::staging::Source;
use super::variants::{self, Variants};
use super::warm::Warm;
use super::{compiler, stand_in};
use crate::model::probes::{self, Dialect};
use crate::model::repair::{Edit, schema};
use crate::model::{Limits, traces};
use crate::sys::process::{Streams, WarmCommand};
use crate::sys::{Worker, disk, files, text};

/// A compiler tells of its errors in stages: syntax, types, and then the flow.
const MOST_ROUNDS: usize = 6;
/// One error may hide the next in its statement. After so many rounds, all of its edits go with it.
const PATIENT_ROUNDS: usize = 3;

pub struct Schemata {
    /// Of the edits that it holds, by their places among those that it was given.
    pub held: Vec<usize>,
    /// Of all that it was given.
    numbers: Vec<usize>,
    executable: Executable,
    command: Arc<WarmCommand>,
    dialect: Dialect,
    _dir: TempDir,
}

impl Schemata {
    /// It can only be run warm.
    pub fn with_edit(&self, place: usize) -> Executable {
        let warm = Warm::with_edit(self.command.clone(), self.dialect, self.numbers[place] as u64);
        Executable { warm: Arc::new(warm.into()), ..self.executable.clone() }
    }
}

impl Variants<'_> {
    /// `None` if they cannot be had in one program.
    pub fn build_together(&self, worker: &mut Worker, edits: &[&Edit]) -> Result<Option<Schemata>> {
        let Some(runtime) = &self.runtime else { return Ok(None) };
        let (dialect, mut held) = (runtime.dialect, Vec::from_iter(0..edits.len()));
        let sites = probes::sites(&self.text, dialect);
        let (mut by_position, mut numbers) = (held.clone(), held.clone());
        by_position.sort_by_key(|&place| edits[place].range.start);
        by_position.iter().zip(1..).for_each(|(&place, number)| numbers[place] = number);
        for round in 1..=MOST_ROUNDS {
            let numbered = Vec::from_iter(held.iter().map(|&place| (numbers[place], edits[place])));
            let schema = schema::schema(&self.text, dialect, &sites, &numbered);
            let Ok(mut attempt) = variants::with_text(&self.attempt, &runtime.adapt(&schema.text))
            else {
                break;
            };
            attempt.added_words = runtime.compiler_words(false);
            attempt.added_words.extend(
                hasty_words(dialect, attempt.tool, self.header.is_some()).iter().map(Into::into),
            );
            attempt
                .added_words
                .extend(self.header.iter().flat_map(|folder| ["-I".into(), folder.into()]));
            let dir = attempt.builder.machine.scratch_dir()?;
            Source::stage(&attempt.sources, attempt.language, dir.path())?;
            stand_in::supply(attempt.language, dir.path())?;
            let Some(command) = attempt.compile_command(dir.path())? else { break };

            // The errors may be many more than a monitor keeps.
            let errors = dir.path().join("errors");
            let null = || std::fs::File::options().read(true).write(true).open(disk::NULL_DEVICE);
            let streams = Streams::new(null()?, null()?).with_stderr(files::recreate(&errors)?);
            worker.start(command, Limits::for_compiler(compiler::COMPILE_TIME), streams)?;
            if worker.finish()?.succeeded() {
                let Built::Ready(executable) = attempt.executable(dir.path())? else { break };
                let command = runtime.command(executable.command.clone(), &self.text, dir.path());
                let command = Arc::new(WarmCommand { command, probes: 1, varies_by_start: false });
                return Ok(Some(Schemata {
                    held,
                    numbers,
                    executable,
                    command,
                    dialect,
                    _dir: dir,
                }));
            }
            let (errors, name) =
                (text::read(&errors)?, files::name(&attempt.sources[0].path(dir.path())));
            let blamed =
                std::collections::BTreeSet::from_iter(traces::lines_named(&errors, &name, ":"));
            let at_fault = schema
                .lines
                .iter()
                .filter(|(_, lines)| blamed.range(lines.clone()).next().is_some());
            let at_fault = Vec::from_iter(at_fault.map(|(number, _)| by_position[number - 1]));
            if at_fault.is_empty() {
                attempt.builder.events.trace(|| {
                    format!("the edits do not compile together: {}", text::bounded(&errors))
                });
                break;
            }
            attempt.builder.events.trace(|| {
                let first = errors.lines().find(|line| line.contains("error")).unwrap_or_default();
                format!("{} of {} edits do not compile, as in: {first}", at_fault.len(), held.len())
            });
            let site_of =
                |&place: &usize| sites.iter().position(|it| it.holds(&edits[place].range));
            let is_impatient = round > PATIENT_ROUNDS && dialect != Dialect::Java;
            let spoilt = Vec::from_iter(at_fault.iter().filter(|_| is_impatient).map(site_of));
            // C tells of an undeclared name only once in each function.
            let is_a_name = |text: &&String| {
                dialect == Dialect::C
                    && text.starts_with(char::is_alphabetic)
                    && errors.contains("undeclared")
            };
            let unknown =
                Vec::from_iter(at_fault.iter().map(|&it| &edits[it].text).filter(is_a_name));
            held.retain(|&place| !unknown.contains(&&edits[place].text));
            held.retain(|place| !at_fault.contains(place) && !spoilt.contains(&site_of(place)));
        }
        Ok(None)
    }
}

/// For every error, no warning, and no time spent on optimising.
fn hasty_words(dialect: Dialect, tool: &str, has_a_header: bool) -> &'static [&'static str] {
    match dialect {
        Dialect::Python => &[],
        Dialect::Java => &["-Xmaxerrs", "9999", "-nowarn"],
        Dialect::Rust => {
            &["-Awarnings", "--error-format=short", "-Copt-level=0", "-Cdebug-assertions=off"]
        }
        _ if tool.contains("clang") => &["-w", "-O0", "-ferror-limit=0"],
        // A precompiled header holds only under its own flags.
        _ if has_a_header => &["-w"],
        _ => &["-w", "-O0"],
    }
}
