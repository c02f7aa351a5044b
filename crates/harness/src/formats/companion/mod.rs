//! The Competitive Companion browser extension, which posts a problem's samples to localhost.

mod naming;

pub use naming::naming;
use serde::Deserialize;

use super::Settings;
use crate::model::names;
use crate::model::units::{self, MIB};

/// One problem, as the extension sends it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub url: String,
    pub tests: Vec<Sample>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes, by which judges mean mebibytes.
    memory_limit: Option<f64>,
    input: Option<Channel>,
    output: Option<Channel>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    file_name: Option<String>,
    pattern: Option<String>,
}

impl Channel {
    /// A name that leads anywhere else is not taken from a web page.
    fn file(&self) -> Option<String> {
        self.file_name.clone().filter(|name| !name.is_empty() && names::as_file_name(name) == *name)
    }
}

impl Payload {
    /// A limit that makes no sense is left to the default.
    pub fn settings(&self) -> Settings {
        Settings {
            title: Some(self.name.clone()),
            url: Some(self.url.clone()).filter(|url| !url.is_empty()),
            time_limit: self
                .time_limit
                .and_then(|ms| units::parse_time(&(ms / 1000.0).to_string()).ok()),
            memory_limit: self
                .memory_limit
                .and_then(|size| units::parse_size(&size.to_string()).ok())
                .filter(|&bytes| bytes >= MIB),
            interactive: self.interactive.filter(|&interactive| interactive),
            input_file: self.input.as_ref().and_then(Channel::file),
            output_file: self.output.as_ref().and_then(Channel::file),
            ..Settings::default()
        }
    }

    /// What the user must know before trusting a verdict.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.interactive == Some(true) {
            caveats.push(
                "is interactive: judging it needs a program of yours called `interact`".into(),
            );
        }
        let channels = [&self.input, &self.output].into_iter().flatten();
        let are_kept = channels
            .clone()
            .all(|channel| channel.pattern.is_none() && channel.file() == channel.file_name);
        let how = if are_kept {
            "its problem.toml says so"
        } else {
            "name them with `input_file` and `output_file` in its problem.toml"
        };
        let files: Vec<&str> = channels
            .filter_map(|channel| channel.file_name.as_deref().or(channel.pattern.as_deref()))
            .collect();
        if !files.is_empty() {
            caveats.push(format!("uses files for input and output ({}); {how}", files.join(", ")));
        }
        if self.tests.is_empty() {
            caveats.push("has no samples".into());
        }
        caveats
    }
}
