//! Asking a problem's shape and validators whether an input keeps to the statement.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_shape::{Fault, Shape};

use super::checker;
use super::verdict::{self, Ran};
use crate::model::{Exit, InputFlags, Limits, Problem, Program, preview, units};
use crate::programs::{Builder, Built, Executable};
use crate::sys::{Worker, files, text};

/// A shape reads an input whole.
const LARGEST_INPUT: u64 = 256 * units::MIB;

pub struct ShapeFile {
    /// Its path, for messages.
    pub name: String,
    pub shape: Shape,
}

impl ShapeFile {
    pub fn of(problem: &Problem) -> Result<Option<ShapeFile>> {
        let Some(path) = &problem.shape else { return Ok(None) };
        let name = files::shown(path);
        Ok(Some(ShapeFile {
            shape: Shape::parse(&text::read_settings(path)?).with_context(|| name.clone())?,
            name,
        }))
    }

    /// How an input departs from the shape, if it does.
    pub fn fault_in(&self, input: &Path) -> Result<Option<Fault>> {
        let bytes = read_bytes(input)?;
        match str::from_utf8(&bytes) {
            Ok(text) => Ok(self.shape.check(text).err()),
            Err(_) if self.shape.admits_in_any_encoding(&bytes) => Ok(None),
            Err(error) => Err(not_utf8(input, &bytes[..error.valid_up_to()])),
        }
    }
}

/// The only way from a case to a shape's text, so that no byte is ever replaced.
pub fn read_input(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?)
        .map_err(|error| not_utf8(path, &error.as_bytes()[..error.utf8_error().valid_up_to()]))
}

/// With its byte-order mark and its line ends as they are.
pub fn read_input_exactly(path: &Path) -> Result<Result<String, Objection>> {
    ensure_not_too_large(path)?;
    Ok(String::from_utf8(files::read(path)?).map_err(|error| Objection {
        line: Some(
            bytecount::count(&error.as_bytes()[..error.utf8_error().valid_up_to()], b'\n') + 1,
        ),
        message: "it is not UTF-8".into(),
    }))
}

fn not_utf8(path: &Path, valid_start: &[u8]) -> anyhow::Error {
    anyhow!(
        "{}: line {} is in another encoding than UTF-8, so a shape cannot tell its letters; save it as UTF-8, or use a `validate` program",
        files::shown(path),
        bytecount::count(valid_start, b'\n') + 1
    )
}

fn ensure_not_too_large(path: &Path) -> Result<()> {
    ensure!(
        files::size(path)? <= LARGEST_INPUT,
        "{} is past {}, which is the most that a shape reads; use a `validate` program",
        files::shown(path),
        units::size_limit(LARGEST_INPUT)
    );
    Ok(())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    ensure_not_too_large(path)?;
    let input = text::bytes(path)?;
    ensure!(
        !input.split(|&byte| byte == b'\n').any(|line| line.trim_ascii_end().contains(&b'\r')),
        "{} has lines that end in a lone CR, which programs do not read as lines; save it with LF",
        files::shown(path)
    );
    Ok(input)
}

/// Why an input is invalid.
pub struct Objection {
    /// Of the input, if a shape has found the fault.
    pub line: Option<usize>,
    pub message: String,
}

impl From<Fault> for Objection {
    fn from(Fault { line, message, .. }: Fault) -> Objection {
        Objection { line: Some(line), message }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(formatter, "line {line}: "))?;
        formatter.write_str(&self.message)
    }
}

pub struct Validator {
    pub shape: Option<ShapeFile>,
    /// Each with whether it is a script for Checktestdata.
    programs: Vec<(Executable, bool)>,
    flags: InputFlags,
    limits: Limits,
    success: Exit,
    literal: bool,
}

impl Validator {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Validator> {
        let (rules, limits) = (&problem.rules, problem.rules.helper_limits());
        let mut programs = Vec::new();
        for program in &problem.validators {
            let who = format!("the validator {}", program.name);
            match builder.as_judged(program, &limits)? {
                Built::Unavailable(reason) if program.is_from_jury => {
                    builder.events.warn_once(&format!("{who} is not asked: {reason}"))
                }
                built => programs.push((
                    built.or_blame(&who)?,
                    program.language.as_deref() == Some(Program::CHECKTESTDATA),
                )),
            }
        }
        Ok(Validator {
            shape: ShapeFile::of(problem)?,
            programs,
            flags: problem.input_flags.clone(),
            limits,
            success: Exit::Code(rules.validator_success),
            literal: rules.is_literal(),
        })
    }

    /// Its programs get each input byte for byte.
    pub fn strict(self) -> Validator {
        Validator { literal: true, ..self }
    }

    pub fn programs(&self) -> usize {
        self.programs.len()
    }

    pub fn accepts_everything(&self) -> bool {
        self.shape.is_none() && self.programs.is_empty()
    }

    /// What is wrong with the input, if anything.
    pub fn objection(&self, worker: &mut Worker, input: &Path) -> Result<Option<Objection>> {
        if let Some(file) = &self.shape
            && let Some(Fault { line, message, place }) = file.fault_in(input)?
        {
            let message =
                format!("{message} ({}, line {})", files::name(file.name.as_ref()), place.line);
            return Ok(Some(Objection { line: Some(line), message }));
        }
        Ok(self
            .objection_of_programs(worker, input)?
            .map(|message| Objection { line: None, message }))
    }

    pub fn objection_of_programs(
        &self,
        worker: &mut Worker,
        input: &Path,
    ) -> Result<Option<String>> {
        let flags = self.flags.by_input.get(input).unwrap_or(&self.flags.for_new_inputs);
        for (program, is_a_script) in &self.programs {
            let (flags, success) =
                if *is_a_script { (&[][..], Exit::Code(0)) } else { (&flags[..], self.success) };
            let input = worker.input(input, self.literal)?;
            let run = worker.run(
                program.command.clone().args(flags),
                self.limits,
                Some(input),
                "validator-stdout",
            )?;
            if run.exceeded.is_some()
                && let Ran::Failed(outcome) = verdict::of_run(run.clone(), program, &self.limits)
            {
                bail!("the validator failed: {}", outcome.complaint());
            }
            if run.exit != success {
                let message =
                    preview::message(&[run.stderr, checker::start_of(&run.output)].concat());
                let message = message.strip_prefix("error: ").unwrap_or(&message);
                return Ok(Some(if message.is_empty() {
                    run.exit.to_string()
                } else {
                    message.into()
                }));
            }
        }
        Ok(None)
    }
}
