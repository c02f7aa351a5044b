//! Adding cases to a folder without ever losing or half-writing one.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::journal::Drafts;
use super::{discover_where, journal, layout};
use crate::model::{Case, Problem, Storage, names};
use crate::sys::cancel::Cancel;
use crate::sys::files::{self, Digest, RealPath};
use crate::sys::{file_names, guess_mark, shell, text};

/// A folder of cases, locked against other writers for as long as this lives.
pub struct Store {
    dir: PathBuf,
    /// Every new name starts with it.
    prefix: String,
    literal: bool,
    is_a_jurys: bool,
    cancel: Cancel,
    cases: HashMap<String, Case>,
    /// The names of the cases with each input.
    by_input: HashMap<u128, Vec<String>>,
    /// The files that would become the answer of a new `NAME.in`, by that name.
    orphans: HashMap<String, PathBuf>,
    drafts: Drafts,
    _lock: File,
}

/// Why a case was not stored. Nothing has changed.
#[derive(Debug)]
pub enum Refusal {
    NameTaken(PathBuf),
    SameInput(String),
}

impl Refusal {
    /// Somebody who stores an input again often means to give it an answer.
    pub fn with_remedy(&self, problem: &Problem) -> String {
        let twin = problem.cases.iter().find(|case| {
            matches!(self, Refusal::SameInput(name) if *name == case.name)
                && case.input.starts_with(&problem.storage.dir)
        });
        match twin {
            Some(twin) => {
                let answer = if twin.answer.is_some() { "another answer" } else { "an answer" };
                format!("{self}\n{} gives it {answer}", shell::how_to_answer(problem, twin))
            }
            None => self.to_string(),
        }
    }
}

impl Store {
    pub fn open(problem: &Problem, cancel: &Cancel) -> Result<Store> {
        let (Storage { dir, prefix, is_shared, is_a_jurys }, literal) =
            (&problem.storage, problem.rules.is_literal());
        let _lock = files::lock(dir, cancel)?;
        journal::recover(dir)?;
        let mut found = discover_where(dir, &|folder| {
            let is_below = files::parent(folder) != dir;
            !is_shared || is_below || prefix.starts_with(&format!("{}/", files::name(folder)))
        })?;
        let orphan = |stray: &String| Some((layout::answer_to(stray)?, dir.join(stray)));
        let orphans: HashMap<_, _> = found.strays.iter().filter_map(orphan).collect();
        // Another problem may well have the same input.
        found
            .cases
            .retain(|case| !is_shared || !prefix.is_empty() && case.name.starts_with(prefix));
        let known = HashSet::<_>::from_iter(found.cases.iter().map(|case| case.name.clone()));
        found.cases.extend(
            problem
                .cases
                .iter()
                .filter(|case| !known.contains(&case.name) && case.input.exists())
                .cloned(),
        );
        let mut store = Store {
            prefix: prefix.clone(),
            dir: dir.into(),
            literal,
            is_a_jurys: *is_a_jurys,
            cancel: cancel.clone(),
            cases: HashMap::new(),
            by_input: HashMap::new(),
            orphans,
            drafts: Drafts::new(dir, literal),
            _lock,
        };
        for case in found.cases {
            cancel.check()?;
            store.remember(store.digest(&case.input)?, case);
        }
        Ok(store)
    }

    /// The cases whose input has this [`Store::digest`].
    pub fn with_input(&self, digest: u128) -> impl Iterator<Item = &Case> {
        self.by_input.get(&digest).into_iter().flatten().map(|name| &self.cases[name])
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.occupant(&self.full_name(name)).is_some()
    }

    /// `wanted` if it is free, or else something close to it.
    pub fn free_name(&self, wanted: &str) -> String {
        names::first_free(&self.full_name(wanted), |name| self.occupant(name).is_some())
    }

    pub fn full_name(&self, name: &str) -> String {
        let is_full = name.starts_with(&self.prefix) || self.cases.contains_key(name);
        if is_full { name.into() } else { format!("{}{name}", self.prefix) }
    }

    /// The number after the highest in use.
    pub fn next_name(&self) -> String {
        let numbers = self
            .cases
            .keys()
            .filter_map(|name| name.strip_prefix(&self.prefix)?.parse::<u32>().ok());
        let mut number = numbers.max().map_or(1, |highest| u64::from(highest) + 1);
        while self.occupant(&format!("{}{number}", self.prefix)).is_some() {
            number += 1;
        }
        format!("{}{number}", self.prefix)
    }

    /// Stores a case whose input is new, under a name that is free unless `force` is given.
    pub fn add(
        &mut self,
        name: &str,
        input: &Path,
        answer: Option<&Path>,
        force: bool,
    ) -> Result<Case> {
        let name = &*self.full_name(name);
        if let Some(occupant) = self.occupant(name).filter(|_| !force) {
            bail!(Refusal::NameTaken(occupant));
        }
        let digest = self.digest(input)?;
        let twins: Vec<&Case> = self.with_input(digest).collect();
        if let Some(twin) = twins.first().filter(|_| twins.iter().all(|twin| twin.name != name)) {
            bail!(Refusal::SameInput(twin.name.clone()));
        }
        let case = self.draft(name, (input, digest), answer, force)?;
        self.commit().map(|()| case)
    }

    /// Like [`Store::add`], for a caller that has dealt with duplicates. The case is in the folder
    /// only after [`Store::commit`], which takes about as long for many as for one.
    pub fn draft(
        &mut self,
        name: &str,
        (input, digest): (&Path, u128),
        answer: Option<&Path>,
        force: bool,
    ) -> Result<Case> {
        check_name(name)?;
        let old = self.cases.get(name);
        let input_path = old.map_or_else(|| self.path(name, "in"), |old| old.input.clone());
        ensure!(
            input_path.starts_with(&self.dir),
            "`{name}` is kept by another tool, or in another folder; change it there, or choose another name"
        );
        let old_answer =
            old.map_or_else(|| self.orphans.get(name).cloned(), |old| old.answer.clone());
        if let Some(old_answer) = old_answer.as_ref().filter(|_| answer.is_none()) {
            bail!(
                "{} would no longer belong to its input; give --output or --from, or remove it",
                files::shown(old_answer)
            );
        }
        let answer_path = match (old_answer, old) {
            (Some(old_answer), _) => old_answer,
            (None, Some(old)) => self.place_for_answer(old)?,
            (None, None) => self.path(name, if self.is_a_jurys { "ans" } else { "out" }),
        };
        self.make_folder_for(&input_path)?;
        let case = Case {
            name: name.into(),
            input: input_path,
            answer: answer.as_ref().map(|_| answer_path.clone()),
            flags: Vec::new(),
        };

        self.cancel.check()?;
        // The mark goes first, so that a kill cannot leave the case without it.
        let is_guessed = guess_mark::of(input).is_some();
        if is_guessed || old.is_none_or(|old| self.digest(&old.input).ok() != Some(digest)) {
            guess_mark::set(&case.input, is_guessed)?;
        }
        match answer {
            Some(answer) => {
                self.drafts.add_pair([input, &case.input], [answer, &answer_path], force)?
            }
            None => drop(self.drafts.add_file(input, &case.input, force)?),
        }
        self.remember(digest, case.clone());
        Ok(case)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.cancel.check()?;
        self.drafts.place()
    }

    /// Gives an answer to a case that has none, and leaves its input as it is.
    pub fn answer(&mut self, name: &str, answer: &Path) -> Result<()> {
        let case = self.cases.get(name).filter(|case| case.answer.is_none());
        let path = self.place_for_answer(case.context("it has changed meanwhile")?)?;
        self.drafts.add_file(answer, &path, false)?;
        self.drafts.place()?;
        self.cases.entry(name.into()).and_modify(|case| case.answer = Some(path));
        Ok(())
    }

    /// For a case that has none, in the layout of its input.
    fn place_for_answer(&self, case: &Case) -> Result<PathBuf> {
        if self.is_a_jurys {
            return Ok(case.input.with_extension("ans"));
        }
        let input = case.input.strip_prefix(&self.dir).ok().map(files::with_slashes);
        let answer = input.and_then(|input| layout::answer_for(&input));
        let path = self.dir.join(answer.context("its input is kept elsewhere; add it there")?);
        ensure!(
            path.symlink_metadata().is_err(),
            "{} is in the way of its answer; move it away",
            files::shown(&path)
        );
        self.make_folder_for(&path).map(|()| path)
    }

    fn remember(&mut self, digest: u128, case: Case) {
        self.by_input.entry(digest).or_default().push(case.name.clone());
        self.cases.insert(case.name.clone(), case);
    }

    fn occupant(&self, name: &str) -> Option<PathBuf> {
        let known = self
            .cases
            .get(name)
            .map(|case| case.input.clone())
            .or_else(|| self.orphans.get(name).cloned());
        known.or_else(|| {
            ["in", "out"]
                .into_iter()
                .map(|extension| self.path(name, extension))
                .find(|path| path.symlink_metadata().is_ok())
        })
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        self.dir.join(format!("{name}.{extension}"))
    }

    fn make_folder_for(&self, file: &Path) -> Result<()> {
        let folder = files::parent(file);
        if folder == self.dir {
            return Ok(());
        }
        let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(folder);
        ensure!(
            existing.real_path()?.starts_with(self.dir.real_path()?),
            "{} is a link that leads out of {}; choose another name",
            existing.display(),
            self.dir.display()
        );
        files::create_dir(folder)
    }

    /// Of a file in its stored form.
    pub fn digest(&self, path: &Path) -> Result<u128> {
        let mut digest = Digest::default();
        text::copy(path, self.literal, &mut digest)?;
        Ok(digest.finish())
    }
}

/// Refuses names that would lead out of the folder, or that discovery would not find again.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        (1..=200).contains(&part.len())
            && !part.starts_with('.')
            && !matches!(part, "__MACOSX" | "node_modules")
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    ensure!(
        name.split('/').all(is_plain),
        "`{name}` cannot name a case; use a short relative name with no part that starts with a dot, such as `edge-1`"
    );
    file_names::check(name)
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::NameTaken(path) => {
                write!(
                    formatter,
                    "{} already exists; choose another name, or replace it with `add --force`",
                    files::shown(path)
                )
            }
            Refusal::SameInput(name) => {
                write!(formatter, "case `{name}` already has this input; nothing was stored")
            }
        }
    }
}

impl std::error::Error for Refusal {}
