//! Correcting a layout's cost by what its columns turn out to hold.

use std::collections::BTreeSet;

use super::{Role, Writer};
use crate::guess::counts::{ONE_LESS, SAME};
use crate::guess::form::{Column, Count, Form, Kind, integer};
use crate::guess::words;

impl Writer<'_> {
    /// `around` is the count of the repeat that the forms are the body of.
    pub(super) fn weigh(&mut self, forms: &[Form], around: Option<&Count>) {
        for form in forms {
            let cells = &self.columns[form.column].cells;
            match &form.kind {
                Kind::Repeat(count, body) => {
                    let is_rows =
                        matches!(body[..], [Form { kind: Kind::Line { .. } | Kind::Text, .. }]);
                    let is_keyed = matches!(body[0].kind, Kind::Keyed);
                    let is_tests = form.column == 1
                        && forms.len() == 2
                        && !is_keyed
                        && (!is_rows
                            || matches!(
                                body[0].kind,
                                Kind::Line { array: Some(_), before: 1.., .. }
                            ));
                    self.use_count(
                        count,
                        if is_keyed {
                            Role::Queries
                        } else if is_tests {
                            Role::Tests
                        } else {
                            Role::Size
                        },
                    );
                    let counts = &self.columns[form.column].counts;
                    // An open repeat that is as long in every input, or that runs once, is no repeat.
                    if matches!(count, Count::Open)
                        && counts.iter().all(|&own| own == counts[0])
                        && (counts.len() > 1 || counts == &[1])
                    {
                        self.sketch.cost += 4.0;
                    }
                    self.weigh(body, Some(count));
                    if is_rows {
                        self.weigh_edges(&body[0], count);
                    }
                }
                Kind::Line { before, array, .. } => {
                    if let Some(count) = array {
                        self.weigh_array(
                            form.column + before,
                            count,
                            around.filter(|_| forms.len() == 1),
                        );
                        let counts = &self.columns[form.column + before].counts;
                        // One short line is more likely a few values than a count and an array.
                        if *before > 0
                            && counts.len() <= 2
                            && counts.iter().all(|&length| length <= 4 && length == counts[0])
                        {
                            self.sketch.cost += 2.5;
                        }
                    }
                    (form.column..form.end()).for_each(|column| {
                        self.weigh_column(
                            column,
                            around.filter(|_| forms.len() == 1 && form.end() == form.column + 1),
                        )
                    });
                }
                Kind::Keyed => {
                    let mut widths = self
                        .keys
                        .iter()
                        .filter(|(column, ..)| *column == form.column)
                        .map(|(.., width)| *width);
                    let (first, keys) = (widths.clone().next(), widths.clone().count());
                    let is_needed = widths.any(|width| Some(width) != first);
                    self.sketch.cost += if is_needed {
                        0.5 * keys as f64
                            + if keys == cells.len() || keys > 3 && 3 * keys > 2 * cells.len() {
                                3.0
                            } else {
                                0.0
                            }
                    } else {
                        20.0
                    };
                }
                Kind::Text => {
                    let numeric = cells
                        .iter()
                        .filter(|line| line.iter().all(|token| token.parse::<f64>().is_ok()))
                        .count();
                    let is_a_table =
                        cells.len() >= 3 && cells.iter().all(|line| line.len() == cells[0].len());
                    let has_keys = 3 * BTreeSet::from_iter(cells.iter().map(|line| line[0])).len()
                        <= 2 * cells.len();
                    self.sketch.cost +=
                        4.0 * (numeric.min(2) + usize::from(is_a_table || has_keys)) as f64;
                    self.sketch.is_trivial |= numeric > 1 && matches!(around, Some(Count::Open));
                }
            }
        }
    }

    fn weigh_array(&mut self, column: usize, count: &Count, table: Option<&Count>) {
        let counts = &self.columns[column].counts;
        let is_always =
            |most: usize| counts.iter().all(|&length| length == counts[0] && length <= most);
        self.sketch.cost += match (count, table) {
            (Count::Open, _) => 0.3 * counts.len().min(8) as f64,
            (Count::Stated(formula, _), Some(_)) if formula.arithmetic != SAME && is_always(8) => {
                2.5
            }
            (Count::Stated(_, [width, _]), Some(rows)) if is_always(4) => {
                let height = rows.columns().first().copied().unwrap_or(*width);
                // Short rows are more often points or edges than a table, whose sides stand side by side.
                match counts.first().copied().unwrap_or(0) {
                    _ if width.abs_diff(height) > 1
                        || *width > 1
                            && height < *width
                            && height > 0
                            && counts.first() < Some(&4) =>
                    {
                        2.2
                    }
                    side if height == *width
                        && side > 1
                        && is_a_square_table(&self.columns[column], side) =>
                    {
                        -0.3
                    }
                    side if height == *width => 1.2 + 0.04 * side as f64,
                    side => 1.9 - 0.4 * side as f64,
                }
            }
            (Count::Stated(..), _) if is_always(1) => 1.5,
            _ => 0.0,
        };
        self.sketch.is_trivial |= matches!((count, table), (Count::Open, Some(Count::Open)))
            && column == 0
            && counts.first() < counts.iter().max();
        self.use_count(count, Role::Size);
        self.roles[column] = Role::Array;
    }

    /// `grid` is the count of the repeat, if the column is all that it holds.
    fn weigh_column(&mut self, column: usize, grid: Option<&Count>) {
        let own = &self.columns[column];
        let tokens = Vec::from_iter(own.cells.iter().take(2000).map(|cell| cell[0]));
        let numbers = tokens.iter().filter(|token| integer(token).is_some()).count();
        let letters = tokens.iter().filter(|token| token.parse::<f64>().is_err()).count();
        if numbers > 0 && letters > 0 {
            self.sketch.cost += 3.0;
        }
        let lengths =
            (0..column).filter(|other| own.lengths >> other & 1 == 1 && !tokens.is_empty());
        let Some(length) = lengths
            .min_by_key(|other| {
                (self.used.iter().all(|used| used.abs_diff(*other) > 1), self.used.contains(other))
            })
            .filter(|_| words::may_have_a_stated_length(&tokens))
        else {
            return;
        };
        self.length_from[column] = Some(length);
        self.use_column(length, Role::Size);
        if let Some(&height) = grid.and_then(|count| count.columns().first()) {
            self.roles[column] = Role::Row;
            if height != length {
                (self.roles[height], self.roles[length]) = (Role::Height, Role::Width);
            }
        }
    }

    /// Rows that start with two numbers up to an earlier one are a graph's edges, or ranges.
    fn weigh_edges(&mut self, row: &Form, count: &Count) {
        let Kind::Line { before: width @ 2.., array: None, .. } = row.kind else { return };
        let (u, v) = (&self.columns[row.column], &self.columns[row.column + 1]);
        let is_tree = matches!(count, Count::Stated(formula, _) if formula.arithmetic == ONE_LESS);
        let has = |cell: &[&str]| {
            u.cells.iter().zip(&v.cells).take(200).any(|(&u, &v)| u == cell || v == cell)
        };
        let is_one_too_many =
            |bound: usize| has(&["0"]) && self.columns[bound].cells.iter().all(|cell| has(cell));
        let fits = |bound: &usize| {
            !is_one_too_many(*bound)
                && (u.bounds & v.bounds) >> bound & 1 == 1
                && (is_tree || !count.columns().contains(bound))
        };
        match (0..row.column).find(fits).filter(|_| u.cells.len() > usize::from(is_tree)) {
            Some(vertices) => {
                let is_next = count.columns().first().is_some_and(|&edges| edges >= vertices);
                self.sketch.cost -= if is_tree {
                    2.0
                } else if is_next {
                    0.5
                } else {
                    -0.7
                };
                self.use_column(vertices, Role::Size);
                self.roles[row.column..row.column + 2].fill(Role::Vertex);
                self.roles[row.column + 2..row.column + width].fill(Role::Weight);
            }
            None => self.roles[row.column..row.column + width]
                .iter_mut()
                .filter(|role| **role == Role::Value)
                .for_each(|role| *role = Role::Cell),
        }
    }

    fn use_count(&mut self, count: &Count, role: Role) {
        count.columns().iter().for_each(|&column| self.use_column(column, role));
    }

    fn use_column(&mut self, column: usize, role: Role) {
        if !self.used.contains(&column) {
            self.used.push(column);
            self.roles[column] = role;
        }
    }

    /// Each number that counts something is explained. Statements use them in order, the first most of all.
    pub(super) fn weigh_counts(&mut self, forms: &[Form]) {
        let swaps = self.used.iter().zip(self.used.iter().skip(1)).filter(|(a, b)| a > b).count();
        let unused_before = self
            .used
            .iter()
            .map(|&column| (0..column).filter(|other| !self.used.contains(other)).count().min(3))
            .sum::<usize>();
        self.sketch.cost +=
            -1.2 * self.used.len() as f64 + 0.1 * swaps as f64 + 0.2 * unused_before as f64;
        // A count stands on the first line of the input, or at the start of its own.
        for form in &forms[1..] {
            let is_inside = |column: &&usize| {
                (form.column + 1..form.end()).contains(column)
                    && matches!(form.kind, Kind::Line { .. })
            };
            self.sketch.cost += 0.9
                * self.used.iter().filter(is_inside).count() as f64
                * f64::from(!self.used.contains(&form.column));
        }
        for pair in forms.windows(2) {
            if let [
                Kind::Line { array: Some(_), .. },
                Kind::Line { before: 3.., array: None, .. },
            ] = [&pair[0].kind, &pair[1].kind]
            {
                self.sketch.cost += 1.0;
            }
        }
        let is_small =
            |cell: &&[&str]| integer(cell[0]).is_some_and(|value| (1..=20).contains(&value));
        if forms.len() > 1
            && forms[0].end() == 1
            && !self.used.contains(&0)
            && self.columns[0].cells.iter().all(is_small)
        {
            self.sketch.cost += 1.2;
        }
    }
}

/// As distances and adjacency are: one value all down the diagonal, or only 0 and 1.
fn is_a_square_table(column: &Column, side: usize) -> bool {
    let mut diagonal = column.cells.iter().take(side * side).step_by(side + 1);
    diagonal.all(|cell| cell[0] == "0")
        || side > 2 && column.cells.iter().all(|cell| ["0", "1"].contains(&cell[0]))
}
