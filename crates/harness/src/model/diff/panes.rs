//! Expected and actual side by side, for outputs whose lines pair up.

use super::cells::Row;
use super::side::Side;
use super::window::Window;
use super::{CONTEXT, MOST_ROWS, View, marks};
use crate::model::check::{Check, Place};
use crate::model::styled::{Line, Role, SCREEN_WIDTH};

const TITLES: [&str; 2] = [" expected", " actual"];

pub fn side_by_side(
    expected: &Side,
    actual: &Side,
    wrong: &[usize],
    fault: Place,
    check: &Check,
) -> View {
    let columns_lost = actual.columns_lost(fault.line);
    let numbers =
        if columns_lost > 0 { vec![fault.line] } else { rows_to_show(expected, actual, wrong) };
    let pair = |number| {
        marks::pair(expected.line(number).unwrap_or(&[]), actual.line(number).unwrap_or(&[]), check)
    };
    let column = (fault.column - 1).saturating_sub(columns_lost);
    let mut rows: Vec<(usize, [Row; 2])> =
        numbers.iter().map(|&number| (number, pair(number))).collect();
    let focus = numbers.iter().position(|&number| number == fault.line).unwrap_or(0);
    rows[focus].1[1].mark(column);

    let gutter = numbers.last().map_or(0, |number| number.to_string().len());
    let row_width = |row: &Row| row.cells.iter().take(SCREEN_WIDTH).map(|cell| cell.width()).sum();
    let widest = rows.iter().flat_map(|(_, pair)| pair).map(row_width).max().unwrap_or(0);
    let room = (SCREEN_WIDTH - gutter - 10) / 2;
    let [ours, theirs] = &rows[focus].1;
    let window = match widest <= room {
        true => Window { start: 0, width: room },
        false => Window::around(
            if ours.cells.len() > theirs.cells.len() { ours } else { theirs },
            column,
            room,
        ),
    };
    let pane = widest.min(room).max(TITLES[0].len() - 1) + 2;
    let join = |label: Line, divider: &str, [left, right]: [Line; 2]| {
        let line = label.align_right(gutter).then(Role::Faint, format!(" {divider}"));
        line.join(&left.pad(pane)).then(Role::Faint, divider).join(&right)
    };

    let mut lines =
        vec![join(Line::default(), " ", TITLES.map(|title| Line::new(Role::Heading, title)))];
    let [left, right] = [ours, theirs].map(|row| window.ruler(row, columns_lost, widest.min(room)));
    // Over a short answer, a ruler would look like one more line of it.
    let is_short = widest <= 1 || expected.end().max(actual.end()) <= 2 && widest < 20;
    let rulers = left
        .into_iter()
        .zip(right)
        .filter(|(left, right)| !is_short && left.width() + right.width() > 0);
    lines.extend(rulers.map(|(left, right)| join(Line::default(), " ", [left, right])));
    for (index, (number, [ours, theirs])) in rows.iter().enumerate() {
        if index > 0 && numbers[index - 1] + 1 < *number {
            lines.push(Line::new(Role::Faint, "⋮").align_right(gutter));
        }
        let (left, _) = window.draw(ours, Role::ExpectedCell);
        let (right, carets) = window.draw(theirs, Role::WrongCell);
        let role = if carets.width() > 0 { Role::Fail } else { Role::Faint };
        lines.push(join(Line::new(role, number.to_string()), "│", [left, right]));
        if carets.width() > 0 {
            lines.push(join(Line::default(), "│", [Line::default(), carets]));
        }
    }
    let hidden = wrong.iter().filter(|number| !numbers.contains(number)).count();
    if hidden > 0 {
        lines.push(
            Line::new(Role::Faint, "⋮")
                .align_right(gutter)
                .then(Role::Faint, format!(" and {hidden} more")),
        );
    }
    View { differing: wrong.len(), lines }
}

/// All of a short output; else the first wrong lines, each with its neighbours.
fn rows_to_show(expected: &Side, actual: &Side, wrong: &[usize]) -> Vec<usize> {
    let start = expected.start().max(actual.start()).min(wrong[0]);
    let end = expected.end().min(actual.end()).max(wrong[0] + 1);
    if end - start <= MOST_ROWS * 2 / 3 {
        return (start..end).collect();
    }
    let mut numbers: Vec<usize> = (wrong[0].saturating_sub(CONTEXT).max(start)..wrong[0]).collect();
    for &number in wrong.iter().take(MOST_ROWS / 2) {
        if numbers.len() + 3 > MOST_ROWS {
            break;
        }
        let unseen = numbers.last().map_or(start, |last| last + 1);
        numbers.extend(unseen.max(number - 1)..end.min(number + 2));
    }
    numbers
}
