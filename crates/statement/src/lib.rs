#![doc = include_str!("../README.md")]

mod answers;
mod constraints;
mod layout;
mod limits;
mod page;
mod phrases;
mod reading;
mod samples;
mod sections;
mod shaping;
mod text;
pub mod typeset;

use std::fmt;
use std::time::Duration;

pub use answers::ErrorKind;
use judge_shape::Shape;
use page::{Block, Page};
use reading::Description;
pub use samples::Sample;
use sections::Topic;

/// A longer text is refused.
pub const MOST_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub struct Statement {
    pub title: Option<String>,
    pub samples: Vec<Sample>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// How far a real in an answer may be off.
    pub tolerance: Option<f64>,
    /// Which error the tolerance is of.
    pub error_kind: ErrorKind,
    /// Whether it says something like "print any of them".
    pub allows_several_answers: bool,
    pub is_interactive: bool,
    /// What had to be guessed or left out of the samples and the tolerance.
    pub warnings: Vec<String>,
    description: Description,
}

/// `Display` names the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    TooLarge,
    NoStatement,
    Interactive,
    NoLayout,
}

impl Statement {
    pub fn parse(text: &str) -> Result<Statement, Error> {
        if text.len() > MOST_BYTES {
            return Err(Error::TooLarge);
        }
        let page = Page::new(text);
        let mut sections = sections::split(page.blocks);
        sections::keep_one_language(&mut sections);
        let has = |topic| sections.iter().any(|own| own.topic == topic && !own.blocks.is_empty());
        if !has(Topic::Input) && !has(Topic::Interaction) {
            return Err(Error::NoStatement);
        }
        let description = Description::new(&sections, page.is_flat)?;
        let top =
            Vec::from_iter(sections[0].blocks.iter().map(Block::text)).join("\n").to_lowercase();
        let mut warnings = Vec::new();
        let tolerance = answers::tolerance(&description.sentences, &mut warnings);
        let mut samples = samples::find(&sections, &mut warnings);
        if samples.is_empty() {
            samples.extend(samples::without_headings(&sections, &description.sentences));
        }
        Ok(Statement {
            title: sections[0].title(),
            samples,
            time_limit: limits::time(&top),
            memory_limit: limits::memory(&top),
            tolerance: tolerance.map(|(error, _)| error),
            error_kind: tolerance.map(|(_, kind)| kind).unwrap_or_default(),
            allows_several_answers: answers::are_several(&description.sentences),
            is_interactive: has(Topic::Interaction)
                || answers::are_interactive(&description.sentences),
            warnings,
            description,
        })
    }

    /// Of the story, the input, the constraints and the output.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.description.sentences.iter().map(|sentence| &*sentence.text)
    }

    /// The shape that the statement describes, held to these sample inputs, or with none to its own.
    pub fn shape(&self, inputs: &[String]) -> Result<Shape, Error> {
        if self.is_interactive {
            return Err(Error::Interactive);
        }
        let own = Vec::from_iter(self.samples.iter().map(|sample| sample.input.clone()));
        let inputs = if inputs.is_empty() { &own } else { inputs };
        shaping::best(&self.description, inputs).ok_or(Error::NoLayout)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Error::TooLarge => "this is too long for a statement; save or paste only the problem's page",
            Error::NoStatement => {
                "this is no statement, since no heading such as `Input` describes an input; save or \
                 paste the problem's whole page"
            }
            Error::Interactive => "the problem is interactive, so its statement does not describe an input",
            Error::NoLayout => "no reading of the statement's input fits the samples; write a shape",
        })
    }
}

impl std::error::Error for Error {}
