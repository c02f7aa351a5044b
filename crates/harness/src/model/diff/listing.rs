//! Expected (-) and actual (+) lines under each other, for outputs whose lines do not pair up.

use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag};

use super::cells::Row;
use super::side::Side;
use super::window::Window;
use super::{CONTEXT, MOST_ROWS, View, marks};
use crate::model::check::{Check, TokenRules};
use crate::model::styled::{Line, Role, SCREEN_WIDTH};
use crate::model::units::count;

/// `similar` is quadratic at worst, so it sees only this many lines of each side.
const WINDOW: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Same,
    Expected,
    Actual,
}

/// A line diff, if lines are missing or extra.
pub fn shifted_lines(
    expected: &Side,
    actual: &Side,
    wrong: &[usize],
    check: &Check,
) -> Option<View> {
    let first = wrong[0];
    let (old, new) = (expected.lines_from(first), actual.lines_from(first));
    let uneven = old.len() != new.len() && (expected.complete || actual.complete);
    let common_end = match expected.complete && actual.complete {
        true => old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count(),
        false => 0,
    };
    let (old, new) = (&old[..old.len() - common_end], &new[..new.len() - common_end]);
    let operations = operations(&old[..old.len().min(WINDOW)], &new[..new.len().min(WINDOW)]);
    let size = |op: &DiffOp| op.old_range().len().max(op.new_range().len());
    let changed: usize = operations.iter().filter(|op| op.tag() != DiffTag::Equal).map(size).sum();
    let by_position = wrong.iter().filter(|&&number| number < first + WINDOW).count();
    if !uneven && (2 * changed >= by_position || changed == 0) {
        return None;
    }

    let before = first.saturating_sub(CONTEXT)..first;
    let same = |number| Some((Sign::Same, number, Row::without_newline(actual.line(number)?)));
    let mut entries: Vec<_> = before.filter_map(same).collect();
    for operation in &operations {
        let (tag, olds, news) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            let ends = news.clone().filter(|&index| index == news.start || index + 1 == news.end);
            entries.extend(ends.filter_map(|index| same(first + index)));
            continue;
        }
        // Lines that replace as many others are marked cell by cell.
        for step in 0..size(operation).min(MOST_ROWS + 1) {
            let (ours, theirs) = (old[olds.clone()].get(step), new[news.clone()].get(step));
            let [ours, theirs] = match ours.zip(theirs) {
                Some((ours, theirs)) => marks::pair(ours, theirs, check).map(Some),
                None => [ours, theirs].map(|line| line.map(|line| Row::without_newline(line))),
            };
            entries.extend(ours.map(|row| (Sign::Expected, first + olds.start + step, row)));
            entries.extend(theirs.map(|row| (Sign::Actual, first + news.start + step, row)));
        }
        if entries.len() > MOST_ROWS {
            break;
        }
    }
    entries.extend(same(first + new.len()).filter(|_| common_end > 0));

    let total = |side: &Side| {
        let at_least = if side.complete { "" } else { "at least " };
        format!("{at_least}{}", count(side.end() - 1, "line"))
    };
    let legend = Line::new(Role::Pass, format!("- expected, {}", total(expected)))
        .then(Role::Fail, format!("   + actual, {}", total(actual)));
    let beyond = old.len().max(new.len()) > WINDOW;
    let differing = if beyond && 2 * changed >= by_position {
        wrong.len()
    } else {
        changed.max(old.len().abs_diff(new.len()))
    };
    Some(View { differing, lines: [vec![legend], draw(&entries)].concat() })
}

/// Names its one algorithm, so that the others are not compiled.
fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let mut captured = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut captured, old, 0..old.len(), new, 0..new.len());
    captured.into_inner().into_ops()
}

/// The line of each side that holds the wrong token, where the layouts differ.
pub fn wrong_tokens(expected: &Side, actual: &Side, rules: &TokenRules) -> View {
    let entry = |sign, side: &Side| {
        let fault = side.fault();
        let mut row = Row::new(side.line(fault.line)?);
        marks::mark_word_at(&mut row, fault.column - 1 - side.columns_lost(fault.line));
        Some((sign, fault.line, row))
    };
    let entries: Vec<_> = [entry(Sign::Expected, expected), entry(Sign::Actual, actual)]
        .into_iter()
        .flatten()
        .collect();

    let (mut ours, mut theirs) = (expected.tokens_from_fault(), actual.tokens_from_fault());
    let (mut differing, mut last_counted) = (0, None);
    loop {
        let line = match (ours.next(), theirs.next()) {
            (Some((_, a)), Some((_, b))) if rules.fault_in(a, b).is_none() => continue,
            (Some(_), Some((line, _))) => (Sign::Actual, line),
            (None, Some((line, _))) if expected.complete => (Sign::Actual, line),
            (Some((line, _)), None) if actual.complete => (Sign::Expected, line),
            _ => break,
        };
        differing += usize::from(last_counted.replace(line) != Some(line));
    }
    let legend = Line::new(Role::Pass, "- expected").then(Role::Fail, "   + actual");
    View { differing, lines: [vec![legend], draw(&entries)].concat() }
}

fn draw(entries: &[(Sign, usize, Row)]) -> Vec<Line> {
    let gutter = entries.iter().map(|(_, number, _)| number.to_string().len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (sign, number, row) in entries.iter().take(MOST_ROWS) {
        let (symbol, role, cell_role) = match sign {
            Sign::Same => (' ', Role::Faint, Role::Plain),
            Sign::Expected => ('-', Role::Pass, Role::ExpectedCell),
            Sign::Actual => ('+', Role::Fail, Role::WrongCell),
        };
        let focus = row.wrong.iter().position(|&wrong| wrong).unwrap_or(0);
        let (text, carets) =
            Window::around(row, focus, SCREEN_WIDTH - gutter - 8).draw(row, cell_role);
        let blank = if row.cells.is_empty() && *sign != Sign::Same { "(blank line)" } else { "" };
        let label = Line::new(role, format!("{symbol} {number:>gutter$}")).then(Role::Faint, " │");
        lines.push(label.join(&text).then(Role::Faint, blank));
        if *sign == Sign::Actual && carets.width() > 0 {
            lines.push(Line::new(Role::Faint, "│").align_right(gutter + 4).join(&carets));
        }
    }
    if entries.len() > MOST_ROWS {
        lines.push(Line::new(Role::Faint, "⋮").align_right(gutter + 2));
    }
    lines
}
