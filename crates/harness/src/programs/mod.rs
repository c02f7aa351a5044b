//! Building programs, in any language, into something that can be run.

mod attempt;
pub mod bundle;
mod c_lines;
mod cache;
mod cargo;
mod cargo_freshness;
mod cargo_queries;
mod compile;
mod dependencies;
mod entrants;
mod header;
mod java;
mod languages;
mod leftovers;
mod legacy_comments;
mod mode;
mod projects;
mod pruning;
mod rustflags;
mod scripts;
mod staging;
mod stamp;
mod variants;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
pub use languages::Languages;
use mode::Mode;
pub use variants::{Variant, Variants};

use crate::model::styled::Line;
use crate::model::{
    Event, Events, Helper, Limits, Origin, Outcome, Program, Workspace, preview, units,
};
use crate::sys::aliases::Aliases;
use crate::sys::config::Config;
use crate::sys::process::Command;
use crate::sys::{self, Machine, files};

/// The variable by which a program can tell that it is being judged.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Clone, Default)]
pub struct Executable {
    pub command: Command,
    /// What its runtime prints as it dies of a full heap, and of an uncaught exception.
    pub out_of_memory: Option<String>,
    pub crashed: Option<String>,
    /// Whether an interpreter or a virtual machine has to start first.
    pub needs_runtime: bool,
    /// Its source, if that is one file, for a hint at the files that it opens.
    pub source: Option<PathBuf>,
    /// What its language multiplies the time limit by, and then adds.
    pub extra_time: Option<(f64, Duration)>,
}

#[derive(Clone)]
pub enum Built {
    Ready(Executable),
    /// With the compiler's message.
    Failed(Vec<u8>),
    /// It cannot be built on this machine, for this reason.
    Unavailable(String),
}

/// What it builds lasts as long as the machine does.
pub struct Builder<'a> {
    pub machine: &'a Machine,
    pub events: &'a Events,
    workspace: Option<&'a Workspace>,
    pub config: &'a Config,
    mode: Mode,
    /// Is told of the files that builds read, for `--watch`.
    pub follower: OnceLock<Box<dyn Fn(PathBuf) + Send + Sync>>,
    started: SystemTime,
    has_built: AtomicBool,
    /// Whether this is the first run to need the precompiled header. It is held while that is made.
    is_new_to_the_header: Mutex<bool>,
    languages: OnceLock<Languages>,
    from_cargo: Mutex<HashMap<cargo::Binary, Built>>,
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
        Builder::new(self.machine, self.events, self.workspace, self.config, false)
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

    fn follow<I: IntoIterator<Item = PathBuf>>(&self, files: impl FnOnce() -> I) {
        if let (Some(follower), Ok(state)) = (self.follower.get(), self.machine.state_dir()) {
            files()
                .into_iter()
                .filter(|file| !file.starts_with(state) && !dependencies::is_system(file))
                .for_each(follower);
        }
    }

    fn show_warnings(&self, name: &str, said: &[u8]) {
        let lines = preview::head(said.trim_ascii(), 20);
        if !lines.is_empty() && self.mode != Mode::Checked {
            let lines = Vec::from_iter(lines.iter().map(Line::indented));
            self.events.warn(preview::captioned(format!("the compiler says of {name}:"), &lines));
        }
    }

    pub fn languages(&self) -> Result<&Languages> {
        sys::once(&self.languages, Languages::load)
    }

    /// Builds those of the programs that are Cargo's, in as few runs of Cargo as can be.
    pub fn prefetch<'p>(&self, programs: impl IntoIterator<Item = &'p Program>) -> Result<()> {
        let mut built = self.from_cargo.lock().unwrap();
        let binaries = programs.into_iter().filter_map(cargo::Binary::of);
        let wanted: BTreeSet<_> = binaries.filter(|binary| !built.contains_key(binary)).collect();
        if let Some(workspace) = self.workspace.filter(|_| !wanted.is_empty()) {
            built.extend(cargo::build(self, &workspace.root, Vec::from_iter(wanted))?);
        }
        Ok(())
    }

    pub fn solution(&self, program: &Program, limits: &Limits) -> Result<Built> {
        let mut built = match entrants::is_one_of_many(program) {
            true => entrants::build(self, program, limits)?,
            false => self.build(program, limits, self.mode)?,
        };
        if let Some(bundle) = program.source().filter(|_| program.is_alone) {
            // Cargo gives only its name, which is that of the source too.
            let [own, shown] =
                [&files::name(bundle), &program.name].map(|name| format!(" {name}:"));
            built = built.naming(bundle, &program.name).naming(own.as_ref(), &shown);
        }
        match (&mut built, program.source()) {
            (Built::Ready(executable), _) if self.is_debugging() => {
                executable.command.env.push(("RUST_BACKTRACE".into(), "1".into()))
            }
            (Built::Failed(message), Some(source))
                if !program.is_entrant && !program.is_from_jury && !program.is_alone =>
            {
                let advice = projects::how_to_add_a_crate(self, source, message);
                message.splice(..0, advice.unwrap_or_default().into_bytes());
            }
            _ => {}
        }
        Ok(built)
    }

    /// A build that prints what the judged one does, or else traps on an overflow. It needs more time
    /// and memory. `None` if the program's language has no such build.
    pub fn checked(&self, program: &Program, limits: &Limits) -> Result<Option<Built>> {
        let language = match &program.origin {
            Origin::Cargo { .. } => self.languages()?.named("rust"),
            Origin::Source(path) if !scripts::has_scripts(path) => {
                self.languages()?.of_program(program, path)?
            }
            _ => None,
        };
        if !language.is_some_and(|language| language.can_be_checked()) {
            return Ok(None);
        }
        Builder { mode: Mode::Checked, ..self.without_debug() }.solution(program, limits).map(Some)
    }

    /// Side by side, since a compiler may take seconds.
    pub fn solutions(&self, programs: &[&Program], limits: &Limits) -> Result<Vec<Built>> {
        let mut all = Vec::new();
        self.machine.in_order(
            programs.len(),
            |_, index| self.solution(programs[index], limits),
            |_, built| {
                all.push(built);
                Ok(std::ops::ControlFlow::Continue(()))
            },
        )?;
        Ok(all)
    }

    /// For a command that gives no verdict on cases. `None` once it has told of a compile error.
    pub fn solution_if_it_compiles(
        &self,
        program: &Program,
        limits: &Limits,
    ) -> Result<Option<Executable>> {
        self.unless_it_failed(program, self.solution(program, limits)?)
    }

    pub fn unless_it_failed(&self, program: &Program, built: Built) -> Result<Option<Executable>> {
        match built {
            Built::Failed(message) => {
                self.events.emit(Event::NotCompiled { solution: program.name.clone(), message });
                Ok(None)
            }
            built => built.or_blame(&program.name).map(Some),
        }
    }

    /// Any failure is an error, since there is no verdict to give a helper.
    pub fn helper(&self, role: Helper, program: &Program, limits: &Limits) -> Result<Executable> {
        self.as_judged(program, limits)?.or_blame(&format!("the {} {}", role.noun(), program.name))
    }

    /// Even under `--debug`.
    pub fn as_judged(&self, program: &Program, limits: &Limits) -> Result<Built> {
        self.build(program, limits, Mode::Judged)
    }

    fn build(&self, program: &Program, limits: &Limits, mode: Mode) -> Result<Built> {
        if let Some(reason) = &program.unsupported {
            return Ok(Built::Unavailable(reason.clone()));
        }
        match &program.origin {
            Origin::Cargo { .. } => {
                self.prefetch([program])?;
                let binary = cargo::Binary::of(program).expect("the origin is Cargo");
                Ok(self.from_cargo.lock().unwrap()[&binary].clone())
            }
            Origin::Source(path) => {
                if files::extension(path) == "rs"
                    && !program.is_from_jury
                    && let Some(binary) = projects::binary(self, path)?
                {
                    let dir = binary.dir.clone().unwrap_or_default();
                    return Ok(cargo::build(self, &dir, vec![binary])?.remove(0).1);
                }
                let mut built = compile::build(self, program, path, limits, mode)?;
                match (&mut built, &program.guess) {
                    (Built::Unavailable(reason), Some(guess)) => {
                        *reason = format!("it {guess}, and {reason}")
                    }
                    (_, Some(guess)) => {
                        self.events.warn_once(&format!("{} {guess}, and is run so", program.name))
                    }
                    (_, None) => {}
                }
                if let Built::Ready(executable) = &mut built {
                    executable.source = path.is_file().then(|| path.clone());
                    if (program.is_from_jury || path.is_dir()) && !scripts::has_scripts(path) {
                        let own_files = leftovers::own_files(path, program.is_from_jury)?;
                        executable.command.own_files = Some(own_files.into());
                    }
                }
                Ok(built)
            }
            Origin::Command(words) => {
                let command = locate(Command::new(words).in_dir(std::env::current_dir()?));
                Ok(command.map_or_else(Built::Unavailable, Built::plain))
            }
        }
    }
}

impl Executable {
    pub fn limits(&self, usual: Limits) -> Limits {
        self.extra_time
            .map_or(usual, |(factor, extra)| usual.with_cpu(usual.cpu.mul_f64(factor) + extra))
    }
}

impl Built {
    pub fn or_blame(self, who: &str) -> Result<Executable> {
        match self {
            Built::Ready(executable) => Ok(executable),
            Built::Failed(message) => bail!(does_not_compile(who, &message)),
            Built::Unavailable(reason) => bail!("cannot run {who}: {reason}"),
        }
    }

    /// With `name` in its messages, where they would have the path of a copy.
    fn naming(self, copy: &Path, name: &str) -> Built {
        match self {
            Built::Ready(mut executable) => {
                executable.command.aliases.add(copy.display(), name);
                Built::Ready(executable)
            }
            Built::Failed(message) => {
                let mut aliases = Aliases::default();
                aliases.add(copy.display(), name);
                Built::Failed(aliases.apply(message))
            }
            unavailable => unavailable,
        }
    }

    /// A program of whose language nothing is known.
    fn plain(command: Command) -> Built {
        Built::Ready(Executable { command, ..Executable::default() })
    }
}

fn does_not_compile(who: &str, message: &[u8]) -> String {
    let lines = Outcome::compile_error(message).evidence;
    preview::captioned(format!("{who} does not compile:"), &lines)
}

/// Searches the PATH once, and not again for every run.
fn locate(mut command: Command) -> Result<Command, String> {
    let program = command.words.first_mut().ok_or("the command is empty")?;
    match which::which(&*program) {
        Ok(path) => *program = path.into(),
        Err(_) if program.as_encoded_bytes().contains(&b'/') => {
            return Err(format!("`{}` is not an executable file", program.display()));
        }
        Err(_) => {
            return Err(format!("`{}` is not installed, or not on the PATH", program.display()));
        }
    }
    Ok(command)
}
