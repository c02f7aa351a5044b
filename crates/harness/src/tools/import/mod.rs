//! Copying a source's cases into a problem, with the rules that they are judged by.

mod helpers;
pub mod statement;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::case_batch::CaseBatch;
use crate::formats::scaffold::{Naming, Plot, Starter};
use crate::formats::{self, Home, Overrides, SETTINGS_FILE, Settings, Source, cases};
use crate::judge::Judge;
use crate::model::score::Scoring;
use crate::model::{Events, Helper, Problem, Status, TimeLimit};
use crate::programs::Builder;
use crate::sys::{files, shell};

/// A problem's own value for these loses nothing. Other flags go into `case_flags`.
const HARMLESS_KEYS: [&str; 4] = ["version", "title", "url", "flags"];

struct Import<'a> {
    home: &'a Home<'a>,
    builder: &'a Builder<'a>,
    source: &'a Source,
    target: &'a Path,
    /// The name that each case of the source has in the problem.
    renamed: HashMap<String, String>,
    has_copied_a_helper: bool,
    /// The rules that the copy is not judged by, and why.
    left_out: Vec<String>,
}

pub fn import(
    home: &Home,
    builder: &Builder,
    name: &str,
    path: &Path,
    starter: &Starter,
) -> Result<Status> {
    let events = builder.events;
    ensure!(
        path.exists() || statement::is_one(home, path) || !Path::new(name).exists(),
        "there is no {}; the problem comes first, as in `{}`",
        path.display(),
        shell::join(home.invocation, ["import", &path.to_string_lossy(), name])
    );
    let is_known = home.problems()?.iter().any(|known| known == name)
        || home.workspace.is_none() && Path::new(name).exists();
    let plot = match Plot::new(home, &Naming::of(name), starter) {
        Err(_) if is_known => None,
        plot => Some(plot?).filter(|plot| !is_known || plot.target == Path::new(name)),
    };
    let target = plot.as_ref().map_or(name.as_ref(), |plot| &*plot.target);
    if statement::is_one(home, path) {
        return statement::import(
            home,
            builder,
            target,
            plot.as_ref().filter(|plot| !plot.exists()),
            path,
        );
    }
    let scratch = builder.machine.scratch_dir()?;
    let source = Source::open(home, path, scratch.path(), &builder.machine.cancel)?;
    source.problem.findings.warnings.iter().for_each(|warning| events.warn(warning));
    // A time limit that is derived from the jury's solutions has to be known before they are left.
    let is_derived = matches!(source.problem.rules.time_limit, TimeLimit::Derived(_));
    let original = is_derived.then(|| Judge::prepare(builder, &source.problem)).transpose()?;
    let time_limit = original.as_ref().map(|judge| judge.limits.cpu).or(source.settings.time_limit);

    // While the marker lies there, a second run knows that the first was cut short. It is empty if
    // the problem is new.
    if let Some(plot) = &plot {
        let marker = plot.dir.join(cases::IMPORTING);
        if !plot.exists() {
            files::create(&marker, b"")?;
        }
        if source.problem.is_read_only || files::size(&marker).is_ok_and(|size| size == 0) {
            plot.complete(home, &Settings::default(), None, events)?;
        }
    }
    let (renamed, left_out) = (HashMap::new(), Vec::new());
    let mut import = Import {
        home,
        builder,
        source: &source,
        target,
        renamed,
        has_copied_a_helper: false,
        left_out,
    };
    let settings = import.settings(time_limit)?;
    // These decide how the cases are stored, so they hold before they are written down.
    let case_flags = source.settings.case_flags.clone();
    let problem = home.load_with(target, &Settings { case_flags, ..settings.clone() })?;
    let mut batch = CaseBatch::new(builder, &problem)?;
    let marker = problem.dir.join(cases::IMPORTING);
    files::create(&marker, b"The problem was here before.\n")?;
    import.copy_cases(&mut batch, &problem, &settings)?;
    if !import.renamed.is_empty() {
        import.adopt_rules_for_cases()?;
    }
    fs::remove_file(marker)?;
    if !import.renamed.is_empty() {
        import.compare_judging(original)?;
    }
    import.left_out.iter().for_each(|what| events.warn(format!("left out {what}")));
    events.note(format!("{name}: {}", batch.summary()));
    Ok(Status::passed_if(batch.rejected == 0 && import.left_out.is_empty()))
}

/// Gives the problem whichever of these settings it lacks, and returns why it cannot take the others.
fn add_settings(events: &Events, settings: &Settings, problem: &Problem) -> Result<Vec<String>> {
    let merged = settings.add_to_file(&problem.dir)?;
    if !merged.added.is_empty() {
        events.note(format!("{SETTINGS_FILE} now sets {}", merged.added.join(", ")));
    }
    let differing = merged.differing.iter().filter(|key| !HARMLESS_KEYS.contains(&key.as_str()));
    Ok(differing
        .map(|key| format!("`{key}`: {SETTINGS_FILE} keeps its own, which differs"))
        .collect())
}

impl Import<'_> {
    fn load(&self) -> Result<Problem> {
        self.home.load(self.target, &Overrides::default())
    }

    /// Those of the source's settings that name no case, and that the problem can take.
    fn settings(&mut self, time_limit: Option<Duration>) -> Result<Settings> {
        let (problem, theirs) = (self.load()?, &self.source.problem);
        super::add::check_addable(&problem, None, false)?;
        let (case_flags, subtasks) = (BTreeMap::new(), BTreeMap::new());
        let mut settings =
            Settings { time_limit, case_flags, subtasks, ..self.source.settings.clone() };
        if theirs.rules.task.programs().next().is_some()
            && theirs.rules.protocol != problem.rules.protocol
        {
            settings.protocol = Some(theirs.rules.protocol);
        }
        for role in helpers::ROLES {
            if helpers::has_its_own(&problem, theirs, role)? {
                // They would change how its own is called and understood.
                (settings.protocol, settings.checker_points, settings.passes) = (None, None, None);
                let why = format!("the {}: {} has another", role.noun(), problem.name);
                self.left_out.extend(helpers::in_role(theirs, role).map(|_| why));
            }
        }
        // In a solver crate, it is a mistake to expect a verdict of a solution that is not there.
        if self.home.workspace.is_some() {
            settings.solutions.retain(|name, _| {
                let is_there = problem.solutions.iter().any(|solution| solution.name == *name);
                if !is_there {
                    self.builder.events.warn(format!(
                        "left out `solutions.{name}`: {} has no such solution",
                        problem.name
                    ));
                }
                is_there
            });
        }
        Ok(settings)
    }

    fn copy_cases(
        &mut self,
        batch: &mut CaseBatch,
        problem: &Problem,
        settings: &Settings,
    ) -> Result<()> {
        let Source { problem: theirs, rejected, .. } = self.source;
        let is_scored = |problem: &Problem| !matches!(*problem.rules.scoring, Scoring::PassOrFail);
        // Then two cases with one input are two cases.
        batch.keeps_twins = is_scored(theirs)
            || is_scored(problem)
            || !problem.rules.case_flags.is_empty()
            || self.has_flags() && theirs.rules.flags != problem.rules.flags;
        rejected.iter().for_each(|reason| batch.reject(reason));
        for case in &theirs.cases {
            let name = self.source.short_name(case);
            if let Some(name) = batch.take(&name, &case.input, case.answer.as_deref())? {
                // From the first case on, the problem must never be judged by other rules.
                if self.renamed.is_empty() {
                    self.adopt_files(problem)?;
                    self.adopt(settings, problem)?;
                }
                self.renamed.insert(case.name.clone(), name);
            }
        }
        batch.commit()
    }

    /// Whether it means something that a case of the source has no flags.
    fn has_flags(&self) -> bool {
        let Settings { check, protocol, flags, case_flags, .. } = &self.source.settings;
        check.is_some() || protocol.is_some() || flags.is_some() || !case_flags.is_empty()
    }

    fn adopt_files(&mut self, problem: &Problem) -> Result<()> {
        let (theirs, events) = (&self.source.problem, self.builder.events);
        for role in
            helpers::ROLES.into_iter().filter(|&role| helpers::in_role(problem, role).is_none())
        {
            let Some(helper) = helpers::in_role(theirs, role) else { continue };
            helpers::copy(self.home.workspace, helper, role, problem, events)?;
            self.has_copied_a_helper = true;
            self.left_out.extend(helper.language.as_ref().map(|language| {
                format!("that the {} is in {language}: its copy goes by its extension", role.noun())
            }));
        }
        // A statement decides no verdict, so nothing is lost where the problem has another.
        if let Some(page) = formats::statement::find(theirs, events) {
            statement::store(self.builder, problem, &page)?;
        }
        if let Some(shape) = &theirs.shape {
            let (text, copy) = (files::read(shape)?, problem.dir.join(files::name(shape)));
            if files::create(&copy, &text)? {
                events.note(format!("copied {}", files::name(shape)));
            } else if files::read(&copy)? != text {
                self.left_out.push(format!("{}: {} has another", files::name(shape), problem.name));
            }
        }
        Ok(())
    }

    fn adopt(&mut self, settings: &Settings, problem: &Problem) -> Result<()> {
        add_settings(self.builder.events, settings, problem)
            .map(|others| self.left_out.extend(others))
    }

    /// Flags and subtasks, which can be written only once the cases have their names.
    fn adopt_rules_for_cases(&mut self) -> Result<()> {
        let copy = self.load()?;
        let mut settings = self.source.subtasks_for(&copy, &self.renamed).unwrap_or_else(|why| {
            self.left_out.push(format!("the subtasks: {why:#}"));
            Settings::default()
        });
        for case in self.source.problem.cases.iter().filter(|_| self.has_flags()) {
            if let Some(name) = self.renamed.get(&case.name)
                && copy.rules.flags_for(name) != case.flags
            {
                settings.case_flags.insert(name.clone(), case.flags.clone());
            }
        }
        self.adopt(&settings, &copy)
    }

    fn compare_judging(&mut self, original: Option<Judge>) -> Result<()> {
        let (theirs, copy) = (&self.source.problem, self.load()?);
        let [their_check, our_check] = [theirs, &copy].map(|one| one.rules.describe_check());
        if theirs.rules.task.programs().next().is_none() && their_check != our_check {
            let how =
                format!("the source is judged by {their_check}, and {} by {our_check}", copy.name);
            let Settings { check, tolerance, .. } = &self.source.settings;
            if check.is_some() || tolerance.is_some() {
                self.left_out.push(format!("the check: {how}"));
            } else if theirs.dir.join(SETTINGS_FILE).exists() {
                self.builder.events.warn(how);
            }
        }
        // A helper may need files that lay beside it.
        let pair = theirs.cases.iter().find_map(|case| {
            let name = self.renamed.get(&case.name)?;
            Some((case, copy.cases.iter().find(|copied| copied.name == *name)?))
        });
        if let Some((case, copied)) = pair.filter(|_| self.has_copied_a_helper)
            && let Ok(original) = original.map_or_else(|| Judge::prepare(self.builder, theirs), Ok)
        {
            let verdict = helpers::try_out(&original, case)?;
            let judge = Judge::prepare(self.builder, &copy);
            let why = match judge.and_then(|judge| helpers::try_out(&judge, copied)) {
                Ok(own) if own == verdict || verdict.is_none() => return Ok(()),
                Ok(_) => format!("its copy rules otherwise on {}", copied.name),
                Err(error) => format!("{error:#}"),
            };
            let role =
                if copy.rules.task.is_interactive() { Helper::Interactor } else { Helper::Checker };
            self.left_out.push(format!("something that the {} needs: {why}", role.noun()));
        }
        Ok(())
    }
}
