//! The warm build of a program: a copy with probes, which is started once and run many times.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::builder::Builder;
use super::built::Built;
use super::runtime::Runtime;
use super::{compilation, compile, header, variants};
use crate::model::probes::{self, Dialect, Probes};
use crate::model::{Limits, Program};
use crate::sys::process::{Command, WarmCommand};

/// A server that has ended so often by itself is given up.
const MOST_LOSSES: usize = 8;

/// Filled at most once, perhaps while the ordinary build is being run.
pub type WarmSlot = Arc<OnceLock<Arc<Warm>>>;

pub struct Warm {
    pub command: Arc<WarmCommand>,
    pub dialect: Dialect,
    pub probes: Probes,
    /// If the build holds many edits, the number of the one to make, from 1.
    pub edit: u64,
    losses: AtomicUsize,
}

impl Warm {
    pub(super) fn new(command: Command, text: &str, dialect: Dialect, probes: Probes) -> Arc<Warm> {
        let varies_by_start = dialect == Dialect::Python && may_hash_strings(text);
        let command = Arc::new(WarmCommand { command, probes: probes.count(), varies_by_start });
        Arc::new(Warm { command, dialect, probes, edit: 0, losses: AtomicUsize::new(0) })
    }

    pub(super) fn with_edit(command: Arc<WarmCommand>, dialect: Dialect, edit: u64) -> Arc<Warm> {
        Arc::new(Warm {
            command,
            dialect,
            probes: Probes::default(),
            edit,
            losses: AtomicUsize::new(0),
        })
    }

    pub fn is_given_up(&self) -> bool {
        self.losses.load(Relaxed) >= MOST_LOSSES
    }

    pub fn give_up(&self) {
        self.losses.fetch_max(MOST_LOSSES, Relaxed);
    }

    pub fn note_a_loss(&self) {
        self.losses.fetch_add(1, Relaxed);
    }
}

/// Python seeds the hashes of strings as it starts, and the order of a set follows them.
fn may_hash_strings(source: &str) -> bool {
    let mut words = source.split(|letter: char| !letter.is_alphanumeric());
    source.contains('{')
        || words.any(|it| ["set", "frozenset", "hash", "keys", "items"].contains(&it))
}

impl Builder<'_> {
    /// `None` if the program's language has no warm build.
    pub fn dialect(&self, program: &Program) -> Option<Dialect> {
        let language = self.languages().ok()?.of_program(program, program.source()?).ok()??;
        Dialect::of(&language.name)
    }

    /// An error says why the program has none.
    pub fn warm(&self, program: &Program, limits: &Limits) -> Result<Arc<Warm>> {
        let (text, attempts) = variants::attempts(self, program, limits)?;
        let worker = &mut *self.machine.worker()?;
        let runtime = Runtime::of(&attempts[0], worker)?;
        let (dialect, key) = (runtime.dialect, compile::fingerprint(attempts[0].path)?.finish());
        // Not every system has static libraries, and not every source takes probes.
        let probed = probes::plant(&text, dialect);
        let ways = probed.iter().flat_map(|it| [(it.clone(), true), (it.clone(), false)]);
        let ways = ways.skip(usize::from(!dialect.is_native()));
        let mut candidates = Vec::new();
        for ((text, probes), is_static) in ways.chain([((text.clone(), Probes::default()), false)])
        {
            for attempt in &attempts {
                let mut attempt = variants::with_text(attempt, &runtime.adapt(&text))?;
                attempt.added_words = runtime.compiler_words(is_static);
                candidates.push((attempt.cached_builds(key)?, attempt, probes.clone()));
            }
        }
        for may_compile in [false, true] {
            for (builds, attempt, probes) in &candidates {
                let make = |out: &std::path::Path| {
                    self.has_built.store(true, Relaxed);
                    let header = header::if_made(attempt)?;
                    let compiled = compilation::run(attempt, worker, out, header.as_deref())?;
                    compiled.succeeded.then(|| compilation::stamp(attempt, out)).transpose()
                };
                let out = match may_compile {
                    true => builds.add(make)?,
                    false => builds.find(&format!("{}, warm", program.name), self.events)?,
                };
                if let Some(out) = out
                    && let Built::Ready(executable) = attempt.executable(&out)?
                {
                    let command = runtime.command(executable.command, &text, &out);
                    return Ok(Warm::new(command, &text, dialect, probes.clone()));
                }
            }
        }
        bail!(variants::NOT_ALONE)
    }
}
