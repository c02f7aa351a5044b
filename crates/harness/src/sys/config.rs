//! config.toml: what holds for a whole repository, or for all of a user's.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::{files, folders, text};
use crate::model::units::{self, GIB};

pub const FILE: &str = "config.toml";
const ATCODER_CRATES: &str = include_str!("../../templates/atcoder-crates.txt");
/// People keep copies of these. Any other crate that is given by path, such as `counter`, is their own.
const OFTEN_COPIED: [&str; 3] = ["ac-library-rs", "itertools", "proconio"];

pub struct Config {
    /// Of new problems.
    pub language: Option<String>,
    /// The pattern of new problems' paths.
    pub path: String,
    /// Where that pattern starts: beside the `.judge` that has it, or else the current folder.
    pub root: PathBuf,
    pub cache_limit: u64,
    pub bundle_limit: u64,
    provided_crates: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stated {
    language: Option<String>,
    path: Option<String>,
    cache_limit: Option<toml::Value>,
    bundle_limit: Option<toml::Value>,
    provided_crates: Option<Vec<String>>,
}

impl Config {
    pub fn load() -> Result<Config> {
        let mut config = Config {
            language: None,
            path: "{name}".into(),
            root: PathBuf::new(),
            cache_limit: GIB,
            bundle_limit: 64_000,
            provided_crates: None,
        };
        for file in folders::settings(FILE).iter().filter(|file| file.is_file()) {
            let stated: Stated = text::read_toml(file)?;
            let size = |key: &str, value: Option<toml::Value>, default: u64| match value {
                None => Ok(default),
                Some(toml::Value::String(text)) => units::parse_size(&text)
                    .map_err(|why| anyhow!(why))
                    .with_context(|| format!("{}: {key}", files::shown(file))),
                Some(_) => Err(anyhow!(
                    "{}: {key} needs a unit and quotes, as in \"64KiB\"",
                    files::shown(file)
                )),
            };
            if stated.path.is_some() && files::parent(file).ends_with(".judge") {
                config.root = files::parent(files::parent(file)).into();
            }
            config = Config {
                language: stated.language.or(config.language),
                path: stated.path.unwrap_or(config.path),
                cache_limit: size("cache_limit", stated.cache_limit, config.cache_limit)?,
                bundle_limit: size("bundle_limit", stated.bundle_limit, config.bundle_limit)?,
                provided_crates: stated.provided_crates.or(config.provided_crates),
                ..config
            };
        }
        Ok(config)
    }

    pub fn provided_crates(&self) -> Vec<&str> {
        match &self.provided_crates {
            Some(stated) => stated.iter().map(String::as_str).collect(),
            None => ATCODER_CRATES.split_whitespace().collect(),
        }
    }

    /// Whether a bundle leaves this crate to the judge.
    pub fn provides(&self, package: &str, is_given_by_path: bool) -> bool {
        let is_a_namesake =
            is_given_by_path && self.provided_crates.is_none() && !OFTEN_COPIED.contains(&package);
        self.provided_crates().contains(&package) && !is_a_namesake
    }
}
