//! What all the builds of one command share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::built::Built;
use super::crates::Binary;
use super::languages::Languages;
use super::mode::Mode;
use super::{dependencies, pruning};
use crate::model::styled::Line;
use crate::model::{Events, Workspace, preview, units};
use crate::sys::config::Config;
use crate::sys::{self, Machine};

/// What it builds lasts as long as the machine does.
pub struct Builder<'a> {
    pub machine: &'a Machine,
    pub events: &'a Events,
    pub(super) workspace: Option<&'a Workspace>,
    pub config: &'a Config,
    pub(super) mode: Mode,
    /// Is told of the files that builds read, for `--watch`.
    pub follower: OnceLock<Box<dyn Fn(PathBuf) + Send + Sync>>,
    started: SystemTime,
    pub(super) has_built: AtomicBool,
    /// Whether this is the first run to need the precompiled header. It is held while that is made.
    pub(super) is_new_to_the_header: Mutex<bool>,
    languages: OnceLock<Languages>,
    pub(super) from_cargo: Mutex<HashMap<Binary, Built>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        machine: &'a Machine,
        events: &'a Events,
        workspace: Option<&'a Workspace>,
        config: &'a Config,
        debug: bool,
    ) -> Builder<'a> {
        Builder {
            machine,
            events,
            workspace,
            mode: if debug { Mode::Debug } else { Mode::Judged },
            config,
            follower: OnceLock::new(),
            started: SystemTime::now() - Duration::from_millis(50),
            has_built: AtomicBool::new(false),
            is_new_to_the_header: Mutex::default(),
            languages: OnceLock::new(),
            from_cargo: Mutex::default(),
        }
    }

    pub fn is_debugging(&self) -> bool {
        self.mode == Mode::Debug
    }

    pub fn without_debug(&self) -> Builder<'a> {
        self.in_mode(Mode::Judged)
    }

    pub(super) fn in_mode(&self, mode: Mode) -> Builder<'a> {
        Builder {
            mode,
            ..Builder::new(self.machine, self.events, self.workspace, self.config, false)
        }
    }

    /// For builds on another machine, of which the user hears only under `-v`.
    pub fn aside<'b>(&self, machine: &'b Machine, events: &'b Events) -> Builder<'b>
    where
        'a: 'b,
    {
        Builder::new(machine, events, self.workspace, self.config, self.is_debugging())
    }

    /// The cache grows only when something is built.
    pub fn prune_the_cache(&self) {
        if self.has_built.load(Ordering::Relaxed)
            && let Ok(state) = self.machine.state_dir()
        {
            pruning::prune(
                state,
                self.config.cache_limit,
                self.started,
                self.config.cache_limit >= units::GIB,
            );
        }
    }

    pub(super) fn follow<I: IntoIterator<Item = PathBuf>>(&self, files: impl FnOnce() -> I) {
        if let (Some(follower), Ok(state)) = (self.follower.get(), self.machine.state_dir()) {
            files()
                .into_iter()
                .filter(|file| !file.starts_with(state) && !dependencies::is_system(file))
                .for_each(follower);
        }
    }

    pub(super) fn show_warnings(&self, name: &str, said: &[u8]) {
        let lines = preview::head(said.trim_ascii(), 20);
        if !lines.is_empty() && self.mode != Mode::Checked {
            let lines = Vec::from_iter(lines.iter().map(Line::indented));
            self.events.warn(preview::captioned(format!("the compiler says of {name}:"), &lines));
        }
    }

    pub fn languages(&self) -> Result<&Languages> {
        sys::once(&self.languages, Languages::load)
    }
}
