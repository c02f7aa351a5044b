//! Explaining a mismatch. The check has already decided; this only draws, from bounded excerpts.

mod cells;
mod listing;
mod marks;
mod panes;
mod side;
#[cfg(test)]
mod tests;
mod window;

use side::Side;

use crate::model::check::{Check, Mismatch, Place, TokenRules};
use crate::model::styled::{Line, Role, decode, shorten};

/// The most rows that a diff shows.
const MOST_ROWS: usize = 12;
/// How many right lines are shown before a wrong one.
const CONTEXT: usize = 2;

pub struct Diff {
    /// One line: where the first fault is, and what it is.
    pub summary: String,
    pub place: Place,
    pub lines: Vec<Line>,
}

/// One way of drawing two outputs.
struct View {
    differing: usize,
    lines: Vec<Line>,
}

pub fn explain(mismatch: &Mismatch, check: &Check) -> Diff {
    let expected = Side::new(&mismatch.expected, check);
    let actual = Side::new(&mismatch.actual, check);
    let place = mismatch.place;
    let view = match check {
        Check::Tokens(rules)
            if !rules.keep_spaces && !rules.keep_lines && !expected.is_laid_out_like(&actual) =>
        {
            listing::wrong_tokens(&expected, &actual, rules)
        }
        _ => {
            let wrong = wrong_lines(&expected, &actual, place.line, check);
            listing::shifted_lines(&expected, &actual, &wrong, check)
                .unwrap_or_else(|| panes::side_by_side(&expected, &actual, &wrong, place, check))
        }
    };

    let at_least = if expected.complete && actual.complete { "" } else { "at least " };
    let differing = match view.differing {
        0 | 1 => format!("{at_least}1 line differs"),
        count => format!("{at_least}{count} lines differ"),
    };
    let location = format!("line {}, column {}", place.line, place.column);
    let fault = describe_fault(&expected, &actual, check);
    let opening =
        Line::new(Role::Heading, &location).then(Role::Plain, format!(": {fault} ({differing})"));
    Diff {
        summary: format!("{location}: {fault}"),
        place,
        lines: [vec![opening], view.lines, rounding_hint(&expected, &actual, check)].concat(),
    }
}

/// The numbers of the lines that differ when paired by position, starting with `first`.
fn wrong_lines(expected: &Side, actual: &Side, first: usize, check: &Check) -> Vec<usize> {
    let cut_short =
        [expected, actual].into_iter().filter(|side| !side.complete).map(Side::end).min();
    let later = first + 1..cut_short.unwrap_or(expected.end().max(actual.end()));
    let differs = |&number: &usize| match (expected.line(number), actual.line(number)) {
        (Some(expected), Some(actual)) => marks::lines_differ(expected, actual, check),
        _ => true,
    };
    [first].into_iter().chain(later.filter(differs)).collect()
}

/// For two reals that are nearly equal, where no tolerance has been set.
fn rounding_hint(expected: &Side, actual: &Side, check: &Check) -> Vec<Line> {
    let (wanted, found) = (expected.token_at_fault(), actual.token_at_fault());
    let rules = TokenRules::with_tolerance(Some(1e-4));
    let has_tolerance =
        matches!(check, Check::Tokens(own) if own.as_numbers(wanted, found).is_some());
    let is_rounding = !has_tolerance && wanted != found && rules.fault_in(wanted, found).is_none();
    let hint = "nearly equal: if the problem allows an error, set `tolerance` or --tolerance";
    Vec::from_iter(is_rounding.then(|| Line::new(Role::Caution, hint)))
}

fn describe_fault(expected: &Side, actual: &Side, check: &Check) -> String {
    let rests = [expected, actual].map(|side| side.after_fault(check));
    if matches!(check, Check::Tokens(rules) if rules.keep_lines)
        && rests.iter().any(|rest| rest.starts_with(b"\n"))
    {
        let [wanted, found] = rests.map(cells::name_first);
        return format!("expected {wanted}, got {found}; line breaks count");
    }
    if let Check::Tokens(rules) = check
        && let Some(description) =
            describe_tokens(expected.token_at_fault(), actual.token_at_fault(), rules)
    {
        return description;
    }
    // In an answer of one line, a word or a number says more than its first wrong character.
    let (wanted, found) = (expected.token_at_fault(), actual.token_at_fault());
    let is_no_grid = expected.end() <= 2
        && actual.end() <= 2
        && wanted.strip_prefix(b"-").unwrap_or(wanted).iter().all(u8::is_ascii_alphanumeric)
        && !wanted.eq_ignore_ascii_case(found);
    if let Some(description) =
        describe_tokens(wanted, found, &TokenRules::with_tolerance(None)).filter(|_| is_no_grid)
    {
        return description;
    }
    let (wanted, found) = (expected.after_fault(check), actual.after_fault(check));
    let hint = match (wanted.first(), found.first()) {
        (Some(a), Some(b)) if a != b && a.eq_ignore_ascii_case(b) => "; letter case counts",
        _ => "",
    };
    format!("expected {}, got {}{hint}", cells::name_first(wanted), cells::name_first(found))
}

/// Short tokens are named whole. In a long one, such as a grid's row, the character says more.
fn describe_tokens(expected: &[u8], actual: &[u8], rules: &TokenRules) -> Option<String> {
    let quote = |token: &[u8]| format!("`{}`", shorten(&decode(token), 24));
    let tokens = || format!("expected {}, got {}", quote(expected), quote(actual));
    if let Some((wanted, found)) = rules.as_numbers(expected, actual) {
        return Some(format!("{}, off by {:.1e}", tokens(), (wanted - found).abs()));
    }
    let plain =
        |token: &[u8]| (1..=20).contains(&token.len()) && token.iter().all(u8::is_ascii_graphic);
    (plain(expected) && plain(actual) && expected != actual).then(tokens)
}
