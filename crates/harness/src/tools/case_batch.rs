//! Taking in many cases from elsewhere: none twice, none invalid, and none over another.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::formats::cases::{Store, check_name};
use crate::judge::Validator;
use crate::model::listing::StoredCase;
use crate::model::{Case, Event, Events, Problem, units};
use crate::programs::Builder;
use crate::sys::{Machine, files, guess_mark, text};

/// Each commit waits for the disk, so cases are gathered for this long.
const COMMIT_EVERY: Duration = Duration::from_secs(1);

pub struct CaseBatch<'a> {
    machine: &'a Machine,
    events: &'a Events,
    validator: Validator,
    store: Store,
    /// An interactor may keep its secret in the answer, so there equal inputs are no conflict.
    answers_may_differ: bool,
    /// Whether a case is a duplicate only of its own copy from an earlier batch.
    pub keeps_twins: bool,
    /// The names that this batch has handed out.
    claimed: HashSet<String>,
    /// For each input that has come up, the cases that have it, by their answers.
    twins: HashMap<u128, HashMap<Option<u128>, String>>,
    /// The cases that await a commit, each with the name that it came with.
    drafted: Vec<(Case, String)>,
    committed: Instant,
    added: usize,
    skipped: usize,
    pub rejected: usize,
}

impl<'a> CaseBatch<'a> {
    pub fn new(builder: &Builder<'a>, problem: &Problem) -> Result<CaseBatch<'a>> {
        Ok(CaseBatch {
            machine: builder.machine,
            events: builder.events,
            validator: Validator::build(builder, problem)?,
            twins: HashMap::new(),
            store: Store::open(problem, &builder.machine.cancel)?,
            answers_may_differ: problem.rules.task.is_interactive(),
            keeps_twins: false,
            claimed: HashSet::new(),
            drafted: Vec::new(),
            committed: Instant::now(),
            added: 0,
            skipped: 0,
            rejected: 0,
        })
    }

    /// Takes a case as `name`, or close to it if that is taken. Returns the name that the problem
    /// has it under, at the latest after [`CaseBatch::commit`].
    pub fn take(
        &mut self,
        name: &str,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Option<String>> {
        let digest = self.store.digest(input)?;
        let of_answer =
            |answer: Option<&Path>| answer.map(|answer| self.store.digest(answer)).transpose();
        let twins = match self.twins.entry(digest) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let entry =
                    |twin: &Case| Ok((of_answer(twin.answer.as_deref())?, twin.name.clone()));
                new.insert(self.store.with_input(digest).map(entry).collect::<Result<_>>()?)
            }
        };
        let (answer_digest, first) = (of_answer(answer)?, self.store.with_input(digest).next());
        let is_answered_alike = answer.is_none() || twins.contains_key(&answer_digest);
        let same = match answer {
            _ if self.keeps_twins => self.earlier_copy(name, digest, answer_digest)?,
            Some(_) => twins.get(&answer_digest).cloned(),
            None => first.map(|twin| twin.name.clone()),
        };
        if let Some(twin) = same {
            self.skipped += 1;
            self.events.note(format!("skipped {name}: a duplicate of `{twin}`"));
            self.claimed.insert(twin.clone());
            return Ok(Some(twin));
        }
        let is_kept = |twin: &Case| {
            self.keeps_twins && (is_answered_alike || self.claimed.contains(&twin.name))
        };
        let conflict = first
            .filter(|twin| !self.answers_may_differ && !is_kept(twin))
            .map(|twin| format!("`{}` has the same input, but not this answer", twin.name));
        let objection = match conflict.or(check_name(name).err().map(|error| error.to_string())) {
            None => self
                .validator
                .objection(&mut *self.machine.worker()?, input)?
                .map(|why| format!("the validator says: {why}")),
            found => found,
        };
        if let Some(objection) = objection {
            self.reject(&format!("{name}: {objection}"));
            return Ok(None);
        }
        let case = self.store.draft(&self.store.free_name(name), (input, digest), answer, false)?;
        let stored = case.name.clone();
        self.claimed.insert(stored.clone());
        self.twins.entry(digest).or_default().insert(answer_digest, stored.clone());
        self.drafted.push((case, name.into()));
        if self.committed.elapsed() > COMMIT_EVERY {
            self.commit()?;
        }
        Ok(Some(stored))
    }

    /// A case with this input and answer, which is called `name` or `name-2` or the like.
    fn earlier_copy(
        &self,
        name: &str,
        input: u128,
        answer: Option<u128>,
    ) -> Result<Option<String>> {
        let name = self.store.full_name(name);
        let is_numbered =
            |rest: &str| rest.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok());
        for twin in self.store.with_input(input).filter(|twin| !self.claimed.contains(&twin.name)) {
            if twin
                .name
                .strip_prefix(&name)
                .is_some_and(|rest| rest.is_empty() || is_numbered(rest))
                && twin.answer.as_ref().map(|own| self.store.digest(own)).transpose()? == answer
            {
                return Ok(Some(twin.name.clone()));
            }
        }
        Ok(None)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.store.commit()?;
        for (case, name) in self.drafted.drain(..) {
            self.added += 1;
            warn_of_lookalikes(self.events, &case)?;
            self.events.emit(stored(case, Some(name)));
        }
        self.committed = Instant::now();
        Ok(())
    }

    pub fn reject(&mut self, reason: &str) {
        self.rejected += 1;
        self.events.note(format!("rejected {reason}"));
    }

    pub fn summary(&self) -> String {
        format!(
            "{} added, {} skipped, {} rejected",
            units::count(self.added, "case"),
            self.skipped,
            self.rejected
        )
    }
}

pub fn stored(case: Case, offered_as: Option<String>) -> Event {
    Event::Stored(StoredCase { guess_mark: guess_mark::of(&case.input), case, offered_as })
}

pub fn warn_of_lookalikes(events: &Events, case: &Case) -> Result<()> {
    for path in [Some(&case.input), case.answer.as_ref()].into_iter().flatten() {
        if let Some(found) = text::lookalike(path)? {
            events.warn(format!(
                "{} has {found}, as text from a web page may; retype it unless it is meant",
                files::shown(path)
            ));
        }
    }
    Ok(())
}
