//! The parts of a problem that are filled one after another: its subtasks, or else the whole.

use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_shape::Shape;

use super::inputs::Inputs;
use crate::formats::SETTINGS_FILE;
use crate::formats::cases::package_names::made_valid;
use crate::judge::read_input;
use crate::model::score::Group;
use crate::model::{Case, Events, Problem, Program, Sorting, case, names};
use crate::tools::inputs::shapes;

#[derive(Default)]
pub struct Part<'a> {
    pub subtask: Option<&'a Group>,
    /// The subtask, and those that it needs.
    counted: Vec<&'a Group>,
    /// If they are narrower than the problem's.
    pub inputs: Option<Inputs>,
    /// What may stand before and after the name of a new case, the best first.
    frames: Vec<(String, String)>,
    /// The other subtasks that have constraints. A name may put a case into one of those too.
    others: Vec<(&'a Group, Arc<Shape>)>,
    has_plain_names: bool,
}

/// Those with constraints come first.
pub fn parts<'a>(problem: &'a Problem, inputs: &Inputs, events: &Events) -> Result<Vec<Part<'a>>> {
    let subtasks = problem.rules.scoring.subtasks();
    let constrained = Vec::from_iter(subtasks.iter().filter(|own| !own.constraints.is_empty()));
    let written = if constrained.is_empty() { None } else { shapes::known(problem, events)? };
    let (whole, mut narrow) = (inputs.known().or(written.as_ref()), Vec::new());
    for subtask in constrained {
        narrow.push((subtask, shapes::of_subtask(problem, whole, subtask)?));
    }
    let mut parts = Vec::new();
    for subtask in subtasks {
        let mut frames = subtask
            .patterns
            .frames(|name| problem.cases.iter().any(|case| case.name.ends_with(name)));
        let is_of_samples = !subtask.cases.is_empty()
            && subtask.cases.iter().all(|name| case::is_of_a_sample(name));
        frames.retain(|(before, after)| !case::is_of_a_sample(&format!("{before}{after}")));
        if frames.is_empty() && is_of_samples {
            continue;
        }
        ensure!(
            !frames.is_empty(),
            "{SETTINGS_FILE}: subtasks.{0}: a new case would not be among its `cases`; add \"{0}/*\" to them",
            subtask.name
        );
        frames.order_by_key(|(before, after)| {
            subtasks
                .iter()
                .filter(|other| other.patterns.hold(&format!("{before}new{after}")))
                .count()
        });
        let (own, others): (Vec<_>, Vec<_>) =
            narrow.iter().partition(|(other, _)| other.name == subtask.name);
        parts.push(Part {
            subtask: Some(subtask),
            counted: subtasks.iter().filter(|other| subtask.rests_on(other)).collect(),
            inputs: own.first().map(|(_, known)| inputs.narrowed(known)).transpose()?,
            frames,
            others: others.iter().map(|(other, known)| (*other, known.shape.clone())).collect(),
            has_plain_names: false,
        });
    }
    parts.order_by_key(|part| part.inputs.is_none());
    parts.extend(parts.is_empty().then(|| Part::whole(problem)));
    Ok(parts)
}

impl Part<'_> {
    pub fn whole(problem: &Problem) -> Part<'_> {
        Part {
            frames: vec![Default::default()],
            has_plain_names: problem.storage.is_a_jurys,
            ..Part::default()
        }
    }

    /// For a message, such as " for `small`".
    pub fn suffix(&self) -> String {
        self.subtask.map(|subtask| format!(" for `{}`", subtask.name)).unwrap_or_default()
    }

    /// Whether a solution has to pass the case to earn the part.
    pub fn counts(&self, case: &Case) -> bool {
        self.subtask.is_none()
            || self.counted.iter().any(|subtask| subtask.patterns.hold(&case.name))
    }

    pub fn is_meant_for(&self, solution: &Program) -> bool {
        let earned = solution.expectation.earned_subtasks().unwrap_or_default();
        self.subtask.is_some_and(|subtask| earned.contains(&subtask.name))
    }

    /// What a case would be called for its purpose alone. Another subtask's largest case is not this
    /// one's, and so has no such name.
    pub fn bare_name<'n>(&self, name: &'n str) -> &'n str {
        if self.others.iter().any(|(other, _)| other.patterns.hold(name)) {
            return "";
        }
        let unframed =
            |(before, after): &(String, String)| name.strip_prefix(before)?.strip_suffix(after);
        let name = self.frames.iter().find_map(unframed).unwrap_or(name);
        name.rsplit(['/', '_']).next().unwrap_or(name)
    }

    /// One that puts the new case into this part, and into no subtask whose constraints it breaks.
    pub fn name_for(
        &self,
        purpose: &str,
        case: &Case,
        is_taken: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let purpose = if self.has_plain_names { made_valid(purpose) } else { purpose.into() };
        let own_name =
            self.subtask.map(|subtask| format!("{}-{purpose}", names::as_file_name(&subtask.name)));
        for word in [purpose].into_iter().chain(own_name) {
            for (before, after) in &self.frames {
                let framed = |word: &str| format!("{before}{word}{after}");
                let name = framed(&names::first_free(&word, |word| is_taken(&framed(word))));
                let mut fits = true;
                for (_, shape) in self.others.iter().filter(|(other, _)| other.patterns.hold(&name))
                {
                    fits &= shape.check(&read_input(&case.input)?).is_ok();
                }
                if fits {
                    return Ok(Some(name));
                }
            }
        }
        Ok(None)
    }
}
