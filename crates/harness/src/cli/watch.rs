//! `judge --watch`.
//!
//! It compares snapshots of the files that matter, and does not listen for file events. That
//! sees the same on every file system and with every way of saving, and never sees our own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::commands::judge::{Failing, judge};
use super::context::with_context;
use crate::cli::{self, Cli};
use crate::formats::{self, cases};
use crate::model::Status;
use crate::model::event::Event;
use crate::programs::Languages;
use crate::sys::cancel::Cancel;
use crate::sys::{config, files, folders, process, shell};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A save is over once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(100);
/// Besides the extensions of the languages.
const SETTINGS_AND_HEADERS: [&str; 7] = ["toml", "yml", "xml", "yaml", "shape", "h", "hpp"];

type Snapshot = HashMap<PathBuf, (SystemTime, u64)>;

/// The files that builds have read or looked for, each as it was then.
#[derive(Default)]
struct Followed(Mutex<HashMap<PathBuf, Option<(SystemTime, u64)>>>);

impl Followed {
    fn add(&self, path: PathBuf) {
        self.0.lock().unwrap().entry(path).or_insert_with_key(|path| revision(path));
    }
}

fn revision(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

/// Ends when it is cancelled, or at once if there is nothing to watch.
pub fn watch(cli: &Cli, arguments: &cli::Judge, interrupt: &Cancel) -> Option<Status> {
    let is_there = |target: &PathBuf| {
        target.exists()
            || formats::workspace_around_here()
                .is_some_and(|workspace| formats::problem_meant_by(&workspace, target).is_some())
    };
    let can_load = || {
        with_context(cli, interrupt, |context| {
            context.load_all(&arguments.targets, &arguments.selection).map(|_| Status::Passed)
        })
    };
    if !arguments.targets.iter().all(is_there) && can_load() != Some(Status::Passed) {
        return Some(Status::Broken);
    }
    let (mut failing, followed) = (Failing::new(), Arc::new(Followed::default()));
    let mut seen = snapshot(arguments);
    let mut is_first = true;
    while !interrupt.is_cancelled() {
        let stale = interrupt.child();
        let goes_on = thread::scope(|scope| {
            scope.spawn(|| {
                await_change(arguments, &seen, &followed, &stale);
                stale.cancel();
            });
            let judged = with_context(cli, &stale, |context| {
                context.events.emit(Event::Watching { is_first: std::mem::take(&mut is_first) });
                let shared = followed.clone();
                let _ = context.builder.follower.set(Box::new(move |path| shared.add(path)));
                judge(context, arguments, &mut failing)
            });
            // Cancelled, but not by us: the reader of our output has gone.
            let goes_on = judged.is_some() || stale.is_cancelled();
            if !goes_on {
                stale.cancel();
            }
            goes_on
        });
        if !goes_on {
            break;
        }
        seen = settled_snapshot(arguments, interrupt);
        followed.0.lock().unwrap().iter_mut().for_each(|(path, known)| *known = revision(path));
    }
    None
}

fn await_change(arguments: &cli::Judge, seen: &Snapshot, followed: &Followed, stop: &Cancel) {
    let mut next_look = Instant::now();
    while !stop.is_cancelled() {
        let started = Instant::now();
        if started >= next_look {
            if snapshot(arguments) != *seen
                || followed.0.lock().unwrap().iter().any(|(path, known)| revision(path) != *known)
            {
                return;
            }
            // However many files there are, looking takes a tenth of a core at most.
            next_look = started + 10 * started.elapsed();
        }
        thread::sleep(LOOK_EVERY);
    }
}

fn settled_snapshot(arguments: &cli::Judge, stop: &Cancel) -> Snapshot {
    let mut before = snapshot(arguments);
    while !stop.is_cancelled() {
        thread::sleep(QUIET);
        if std::mem::replace(&mut before, snapshot(arguments)) == before {
            break;
        }
    }
    before
}

/// Whatever cannot be read just now is left out. Judging will say why.
fn snapshot(arguments: &cli::Judge) -> Snapshot {
    let languages = Languages::load().ok();
    let is_source = |path: &PathBuf| {
        SETTINGS_AND_HEADERS.contains(&files::extension(path))
            || languages.as_ref().is_some_and(|languages| languages.of(path).is_some())
    };
    let mut paths = Languages::users_files();
    paths.extend(folders::settings(config::FILE));
    for dir in folders(arguments) {
        paths.extend(formats::cph_records_in(&dir));
        let found = cases::discover(&dir, false).unwrap_or_default();
        paths.extend(
            found.cases.into_iter().flat_map(|case| [Some(case.input), case.answer]).flatten(),
        );
        paths.extend(found.strays.iter().map(|stray| dir.join(stray)).filter(is_source));
    }
    let (selection, options) = (&arguments.selection, &arguments.options);
    let commands = selection
        .commands
        .iter()
        .flat_map(|line| shell::split(line).unwrap_or_default())
        .map(PathBuf::from);
    paths.extend(commands.filter(|word| is_source(word) || process::is_executable(word)));
    for program in selection
        .solutions
        .iter()
        .chain(&options.checker)
        .chain(&options.interactor)
        .filter(|path| path.exists())
    {
        // What it includes or imports usually lies beside it.
        paths.extend(
            files::children(files::parent(program))
                .unwrap_or_default()
                .into_iter()
                .filter(is_source),
        );
        paths.extend(files::below(program).unwrap_or_default());
    }
    paths.into_iter().filter_map(|path| revision(&path).map(|revision| (path, revision))).collect()
}

fn folders(arguments: &cli::Judge) -> Vec<PathBuf> {
    // A name stands for some problem below here, and a source has its cases around it.
    let around = |target: &PathBuf| match files::parent(target) {
        _ if target.is_dir() => target.clone(),
        _ if !target.exists() => ".".into(),
        dir if dir.ends_with("src/bin") => dir.join("../.."),
        dir => dir.into(),
    };
    let Some(workspace) = formats::workspace_around_here() else {
        return if arguments.targets.is_empty() {
            vec![".".into()]
        } else {
            arguments.targets.iter().map(around).collect()
        };
    };
    let below = |name: &Path| {
        vec![workspace.cases().join(name), workspace.solvers().join(name), workspace.kit()]
    };
    let of_target = |target: &PathBuf| match formats::problem_meant_by(&workspace, target) {
        Some(name) => below(name.as_ref()),
        _ => vec![around(target)],
    };
    if arguments.targets.is_empty() {
        below("".as_ref())
    } else {
        arguments.targets.iter().flat_map(of_target).collect()
    }
}
