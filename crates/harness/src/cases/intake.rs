//! Taking in many cases from elsewhere: none twice, none invalid, and none over another.

use super::{Store, check_name};
use crate::build::Builder;
use crate::judge::Validator;
use crate::problem::Problem;
use crate::session::Session;
use crate::units;
use anyhow::Result;
use std::path::Path;

pub struct Intake<'a> {
    session: &'a Session,
    validator: Validator,
    pub store: Store,
    /// An interactor may keep its secret in the answer, so there equal inputs are no conflict.
    answers_may_differ: bool,
    added: usize,
    skipped: usize,
    pub rejected: usize,
}

impl<'a> Intake<'a> {
    pub fn new(session: &'a Session, builder: &Builder, problem: &Problem) -> Result<Intake<'a>> {
        Ok(Intake {
            session,
            validator: Validator::build(builder, problem)?,
            store: Store::open(&problem.dir, problem.settings.is_literal(), session.cancel())?,
            answers_may_differ: problem.settings.interactive == Some(true),
            added: 0,
            skipped: 0,
            rejected: 0,
        })
    }

    /// Stores a case as `name`, or close to it if that is taken. Returns the name that the
    /// problem now has it under.
    pub fn take(
        &mut self,
        name: &str,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Option<String>> {
        let twins = self.store.with_input(input)?;
        for twin in &twins {
            let agrees = match (answer, &twin.answer) {
                (Some(ours), Some(theirs)) => self.store.same_text(ours, theirs)?,
                (ours, _) => ours.is_none(),
            };
            if agrees {
                self.skipped += 1;
                self.session.note(format!("skipped {name}: a duplicate of `{}`", twin.name));
                return Ok(Some(twin.name.clone()));
            }
        }
        let conflict = twins
            .first()
            .filter(|_| !self.answers_may_differ)
            .map(|twin| format!("`{}` has the same input, but not this answer", twin.name));
        let objection = match conflict.or(check_name(name).err().map(|error| error.to_string())) {
            None => self
                .validator
                .objection(&mut *self.session.worker()?, input)?
                .map(|why| format!("the validator says: {why}")),
            found => found,
        };
        if let Some(objection) = objection {
            self.reject(&format!("{name}: {objection}"));
            return Ok(None);
        }
        let stored = self.store.put(&self.store.free_name(name), input, answer, false)?.name;
        self.added += 1;
        let renamed = if stored == name {
            String::new()
        } else {
            format!(" as {stored}, since that name is taken")
        };
        self.session.note(format!(
            "added {name}{renamed}{}",
            if answer.is_none() { ", with no expected output" } else { "" }
        ));
        Ok(Some(stored))
    }

    pub fn reject(&mut self, reason: &str) {
        self.rejected += 1;
        self.session.note(format!("rejected {reason}"));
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
