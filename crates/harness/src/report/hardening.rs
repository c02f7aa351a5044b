//! What `harden` did: the new cases, the strength of the set, and the mutants that are left.

use super::table;
use crate::model::hardening::{Earning, Earnings, Hardening, NewCase, Strength, Survivor};
use crate::model::styled::{Line, Role, SCREEN_WIDTH, shorten};
use crate::model::{Verdict, score, units};

/// How many survivors a terminal shows.
pub const SHOWN: usize = 12;
/// How much of a line is shown on each side of a mutant's edit.
const CONTEXT: usize = 22;

pub fn draw(report: &Hardening, most_survivors: usize) -> Vec<Line> {
    let verb = if report.is_dry_run { "would add" } else { "added" };
    let place = report.folder.as_ref().map(|folder| format!(" to {folder}")).unwrap_or_default();
    let title = match report.cases.len() {
        0 => format!("{}: no new case", report.problem),
        count => format!("{}: {verb} {}{place}", report.problem, units::count(count, "case")),
    };
    // The many small ones say more as a sum than in a row each.
    let is_summed = |case: &&NewCase| most_survivors <= SHOWN && case.is_small;
    let mut rows = Vec::new();
    for cases in report.cases.chunk_by(|a, b| a.subtask == b.subtask) {
        let (small, others): (Vec<_>, Vec<_>) = cases.iter().partition(is_summed);
        rows.extend(
            others.iter().map(|case| (case.name.clone(), case.bytes, case.purpose.clone())),
        );
        if let Some((start, _)) = small.first().and_then(|first| first.name.rsplit_once("small")) {
            let purpose =
                format!("{}, chosen by what they reach", units::count(small.len(), "case"));
            rows.push((
                format!("{start}small-…"),
                small.iter().map(|case| case.bytes).sum(),
                purpose,
            ));
        }
    }
    let name_width = rows.iter().map(|(name, ..)| name.len()).max().unwrap_or(0).min(30);
    let room = if most_survivors > SHOWN { usize::MAX } else { SCREEN_WIDTH - name_width - 16 };
    let rows = rows.iter().map(|(name, bytes, purpose)| {
        let size = Line::new(Role::Faint, units::size(*bytes)).align_right(10);
        vec![Line::new(Role::Pass, name), size, Line::new(Role::Plain, shorten(purpose, room))]
    });
    let mut lines = vec![Line::default(), Line::new(Role::Heading, title)];
    lines.extend(table::draw(&Vec::from_iter(rows), 3, 2).iter().map(Line::indented));
    lines.extend(remarks(report));
    lines.extend(survivors(report, most_survivors));
    lines.extend(earnings(&report.earnings));
    lines.extend([Line::default(), strength(report.strength)]);
    lines.extend(
        report
            .disputes
            .iter()
            .map(|dispute| Line::new(Role::Fail, "not stored: ").then(Role::Plain, dispute)),
    );
    lines
}

/// A row for each solution: the points of each subtask that it earns, or what keeps it from them.
fn earnings(all: &[Earnings]) -> Vec<Line> {
    let Some(first) = all.first() else { return Vec::new() };
    let names = ["earns"].into_iter().chain(first.subtasks.iter().map(|own| &*own.subtask));
    let cell = |Earning { points, verdict, .. }: &Earning| match verdict {
        Verdict::Accepted => Line::new(Role::Pass, score::show(*points)),
        _ => Line::new(Role::Fail, verdict.code()),
    };
    let row = |own: &Earnings| {
        [Line::new(Role::Plain, &own.solution)]
            .into_iter()
            .chain(own.subtasks.iter().map(cell))
            .collect()
    };
    let heading = names.map(|name| Line::new(Role::Heading, name)).collect();
    [
        vec![Line::default()],
        table::draw(&Vec::from_iter([heading].into_iter().chain(all.iter().map(row))), 1, 2),
    ]
    .concat()
}

fn remarks(report: &Hardening) -> Vec<Line> {
    let (trusted, mut lines) = (&report.trusted, Vec::new());
    if !report.answered.is_empty() {
        let verb = if report.is_dry_run { "would give" } else { "gave" };
        lines.push(Line::new(
            Role::Plain,
            format!("{verb} an answer to {}", report.answered.join(", ")),
        ));
    }
    if !report.left_out.is_empty() {
        let names = shorten(&report.left_out.join(", "), 200);
        lines.push(Line::new(
            Role::Plain,
            format!("not stored, for lack of time or of room under --max-cases: {names}"),
        ));
    }
    let alone = report.cases.iter().filter(|case| case.vouched_by.is_empty()).count();
    let caution = match alone {
        0 => None,
        _ if alone == report.cases.len() => Some(format!(
            "only {trusted} vouches for these answers; a second right solution would check them"
        )),
        _ => Some(format!(
            "only {trusted} vouches for {alone} of these answers, as the others are too slow"
        )),
    };
    lines.extend(
        caution.filter(|_| report.has_answers).map(|caution| Line::new(Role::Caution, caution)),
    );
    lines
}

fn survivors(report: &Hardening, most: usize) -> Vec<Line> {
    let count = report.survivors.len();
    let title = format!(
        "{} passed every case; such an edit is often harmless:",
        units::count(count, "mutant")
    );
    let row = |survivor: &Survivor| {
        let place = Line::new(Role::Faint, format!("{}:{}", survivor.solution, survivor.line));
        vec![
            place,
            edit(survivor)
                .then(Role::Caution, if survivor.is_known_to_differ { "  (wrong)" } else { "" }),
        ]
    };
    let mut lines = vec![Line::default(), Line::new(Role::Heading, title)];
    lines.extend(
        table::draw(&Vec::from_iter(report.survivors.iter().take(most).map(row)), 2, 2)
            .iter()
            .map(Line::indented),
    );
    lines.extend((count > most).then(|| {
        Line::new(Role::Faint, format!("  and {} more, which --json and --html list", count - most))
    }));
    if count == 0 { Vec::new() } else { lines }
}

/// One line, with the change marked as `git diff --word-diff` does.
fn edit(Survivor { before, after, .. }: &Survivor) -> Line {
    let [old, new] = [before, after].map(|line| Vec::from_iter(line.chars()));
    let class =
        |letter: &char| (letter.is_alphanumeric() || *letter == '_', "<>=".contains(*letter));
    // The change grows to whole words and signs.
    let is_inside = |line: &[char], at: usize| matches!(line.get(at.wrapping_sub(1)..at + 1), Some([a, b]) if class(a) == class(b) && class(a) != (false, false));
    let mut head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    while is_inside(&old, head) || is_inside(&new, head) {
        head -= 1;
    }
    let mut tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    while tail > 0 && (is_inside(&old, old.len() - tail) || is_inside(&new, new.len() - tail)) {
        tail -= 1;
    }
    let marked = |line: &[char], open, close| match shorten(
        &String::from_iter(&line[head..line.len() - tail]),
        2 * CONTEXT,
    ) {
        part if part.is_empty() => part,
        part => format!("{open}{part}{close}"),
    };
    Line::new(Role::Plain, if head > CONTEXT { "…" } else { "" })
        .then(Role::Plain, String::from_iter(&old[head.saturating_sub(CONTEXT)..head]))
        .then(Role::Fail, marked(&old, "[-", "-]"))
        .then(Role::Pass, marked(&new, "{+", "+}"))
        .then(Role::Plain, shorten(&String::from_iter(&old[old.len() - tail..]), CONTEXT))
}

fn strength(
    Strength { tried, untried, known_to_differ, rejected_before, rejected_after }: Strength,
) -> Line {
    let title = Line::new(Role::Heading, "strength: ");
    let no_time = if untried > 0 { format!("; no time for {untried} more") } else { String::new() };
    let mutants = units::count(known_to_differ, "wrong mutant");
    let rejected = match (rejected_after, known_to_differ) {
        (1, 1) => "the one wrong mutant".to_string(),
        (rejected, all) if rejected == all => format!("all {mutants}"),
        (rejected, _) => format!("{rejected} of {mutants}"),
    };
    let text = match rejected_after.saturating_sub(rejected_before) {
        _ if tried + untried == 0 => {
            return title.then(Role::Plain, "unknown, as no mutant was made");
        }
        _ if tried == 0 => {
            return title
                .then(Role::Plain, "unknown, as no mutant was tried; more --time may help");
        }
        _ if known_to_differ == 0 => "unknown, as no input shows any mutant to be wrong".into(),
        0 => format!("the cases reject {rejected}, as they did before"),
        gained => format!("the cases reject {rejected}, {gained} more than before"),
    };
    title.then(Role::Plain, text).then(Role::Faint, format!(" ({tried} tried{no_time})"))
}
