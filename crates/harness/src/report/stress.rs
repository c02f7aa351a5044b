//! A search for a counterexample, in the terminal.

use super::results;
use crate::model::stress::{
    Counterexample, Ending, SearchStart, SearchSummary, ShapeInUse, ShapeOrigin,
};
use crate::model::styled::{Line, Role};
use crate::model::{preview, units};
use crate::sys::files;

const SHOWN_COUNTS: usize = 6;
/// Among so many different inputs, a single answer is suspicious.
const MANY_INPUTS: usize = 10;

/// Says which shape is in use. One that the user has not written is shown, without its comments.
pub fn shape(shape: &ShapeInUse) -> Vec<Line> {
    let title = match shape.origin {
        ShapeOrigin::Written => {
            return vec![Line::new(Role::Plain, format!("using the written shape {}", shape.name))];
        }
        ShapeOrigin::Statement => {
            format!("reading the input's shape from the statement in {}", shape.name)
        }
        ShapeOrigin::Guess => {
            format!("guessing the input's shape from the samples ({} saves it)", shape.saved_by)
        }
    };
    let line = |text: &str| match shape.origin == ShapeOrigin::Statement
        && shape.guessed.iter().any(|guessed| guessed == text)
    {
        true => Line::new(Role::Command, text).then(Role::Caution, "  (guessed)"),
        false => Line::new(Role::Command, text),
    };
    let lines =
        shape.text.lines().filter(|text| !text.is_empty() && !text.starts_with('#')).map(line);
    let unread =
        shape.unread.iter().map(|sentence| Line::new(Role::Caution, format!("unread: {sentence}")));
    preview::section(&title, &Vec::from_iter(lines.chain(unread)))
}

pub fn start(start: &SearchStart) -> Line {
    let SearchStart { problem, solution, references, seed, .. } = start;
    let against = match &references[..] {
        _ if start.is_interactive => "against the interactor".into(),
        [] => "with no reference, looking only for crashes and exceeded limits".into(),
        names => format!("against {}", names.join(" and ")),
    };
    Line::new(Role::Plain, format!("{problem} {solution} {against}, seed {seed}"))
}

pub fn summary(search: &SearchSummary) -> Vec<Line> {
    let set_aside = [
        (search.set_aside.references_disagree, "on which the references disagree"),
        (
            search.set_aside.reference_failed,
            "on which the reference failed, as it may on an invalid one",
        ),
        (search.set_aside.invalid, "that the validator rejects"),
    ];
    let set_aside = set_aside.into_iter().filter(|(count, _)| *count > 0);
    let mut lines = Vec::from_iter(
        set_aside.map(|(count, why)| format!("set aside {} {why}", units::count(count, "input"))),
    );
    let inputs = units::count(search.inputs, "input");
    match search.ending {
        Ending::FoundAFailure => {
            lines.push(format!("found a failure after {inputs}; shrinking it"))
        }
        Ending::Interrupted => lines.push(format!("no difference in {inputs} so far")),
        Ending::FoundNothing if search.inputs > 0 => lines.extend(what_was_covered(search)),
        Ending::FoundNothing => {}
    }
    lines.into_iter().map(|line| Line::new(Role::Plain, line)).collect()
}

/// So that a search which found nothing is not taken for a proof.
fn what_was_covered(search: &SearchSummary) -> Vec<String> {
    let result = if search.compares { "no difference" } else { "no crash and no exceeded limit" };
    let reach = match search.guess_saved_by {
        Some(_) => "from a guess".into(),
        None => format!("of sizes up to {}", search.largest_size),
    };
    let counts =
        search.counts.iter().take(SHOWN_COUNTS).map(|(name, (low, high))| match low == high {
            true => format!("{name} = {low}"),
            false => format!("{name} from {low} to {high}"),
        });
    let mut covered = Vec::from_iter(counts);
    covered.extend(
        search.bytes.map(|(low, high)| format!("{} to {}", units::size(low), units::size(high))),
    );
    let different = |count: usize, noun: &str| match count < SearchSummary::MOST_TOLD_APART {
        true => units::count(count, noun),
        false => format!("at least {}", units::count(count, noun)),
    };
    covered.push(different(search.different_inputs, "different input"));
    if search.different_answers > 0 {
        covered.push(different(search.different_answers, "different answer"));
    }
    let mut lines = vec![
        format!("{result} in {}, {reach}", units::count(search.inputs, "input")),
        format!("covered: {}", covered.join(", ")),
    ];
    if search.uncompared > 0 {
        let inputs = units::count(search.uncompared, "more input");
        lines.push(format!(
            "no crash and no exceeded limit in {inputs}, for which the reference is too slow"
        ));
    }
    if !search.unreached.is_empty() {
        lines.push(format!(
            "some code on {} of {} never ran",
            units::line_numbers(&search.unreached),
            search.solution
        ));
    }
    if !search.compares {
        let write = search
            .place_for_a_brute
            .iter()
            .map(|path| format!("write a plain solution as {}, or ", files::shown(path)));
        lines.push("compared nothing, so a wrong answer would have passed".into());
        lines.push(format!("{}name a reference with --against", String::from_iter(write)));
    } else if search.different_answers == 1 && search.different_inputs > MANY_INPUTS {
        lines.push("every input had the same answer, so this shows little".into());
    }
    lines.extend(search.guess_saved_by.iter().map(|command| {
        format!("to look further, give more --time, or the statement with --statement, or save the guess with {command} and put in the statement's limits")
    }));
    lines
}

pub fn counterexample(found: &Counterexample) -> Vec<Line> {
    [vec![Line::default(), heading(found)], details(found, true)].concat()
}

pub fn heading(found: &Counterexample) -> Line {
    let mut size = format!(" on an input of {} bytes", found.bytes);
    if found.bytes < found.bytes_before_shrinking {
        size += &format!(", shrunk from {}", found.bytes_before_shrinking);
    }
    size.extend(found.valid_by.iter().map(|source| format!(", valid by {source}")));
    Line::new(Role::Fail, found.outcome.verdict.code())
        .then(Role::Heading, format!(" {}", found.solution))
        .then(Role::Plain, size)
}

pub fn details(found: &Counterexample, draws_a_tree: bool) -> Vec<Line> {
    let mut body = preview::section("input", &found.preview);
    let tree = Vec::from_iter(found.graph.iter().flat_map(super::graph::lines));
    body.extend(
        preview::section("as a tree", &tree).into_iter().filter(|_| draws_a_tree && tree.len() > 1),
    );
    body.extend(results::explanation(&found.outcome));
    body.extend(found.doubts.iter().map(|doubt| Line::new(Role::Caution, doubt)));
    if let Some((path, lines)) = &found.typical_input {
        let title = format!("another, which is like the samples ({})", files::shown(path));
        body.extend(preview::section(&title, lines));
    }
    body.push(results::labelled("kept as", Role::Plain, &files::shown(&found.path)));
    body.push(results::labelled("reproduce", Role::Command, &found.reproduce));
    body.iter().map(Line::indented).collect()
}
