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
            let around_it_alone = around.filter(|_| forms.len() == 1);
            match &form.kind {
                Kind::Repeat(count, body) => {
                    self.weigh_repeat(count, body, form.column == 1 && forms.len() == 2)
                }
                Kind::Line { before, array, .. } => {
                    if let Some(count) = array {
                        self.weigh_array(form.column + before, count, around_it_alone);
                        // One short line is more likely a few values than a count and an array.
                        let counts = &self.columns[form.column + before].counts;
                        let is_short = *before > 0 && counts.len() <= 2 && is_always(counts, 4);
                        self.sketch.cost += if is_short { 2.5 } else { 0.0 };
                    }
                    let grid = around_it_alone.filter(|_| form.end() == form.column + 1);
                    (form.column..form.end()).for_each(|column| self.weigh_column(column, grid));
                }
                Kind::Keyed => self.sketch.cost += self.cost_of_keys(form.column),
                Kind::Text => self.weigh_text(form.column, around),
            }
        }
    }

    /// `follows_one_value` is for a repeat that is all the rest of the input.
    fn weigh_repeat(&mut self, count: &Count, body: &[Form], follows_one_value: bool) {
        let is_rows = matches!(body, [Form { kind: Kind::Line { .. } | Kind::Text, .. }]);
        let role = match body[0].kind {
            Kind::Keyed => Role::Queries,
            Kind::Line { array: Some(_), before: 1.., .. } if follows_one_value => Role::Tests,
            _ if follows_one_value && !is_rows => Role::Tests,
            _ => Role::Size,
        };
        self.use_count(count, role);
        // An open repeat that is as long in every input, or that runs once, is no repeat.
        let counts = &self.columns[body[0].column].counts;
        let is_fixed = is_always(counts, usize::MAX) && (counts.len() > 1 || counts == &[1]);
        self.sketch.cost += if matches!(count, Count::Open) && is_fixed { 4.0 } else { 0.0 };
        self.weigh(body, Some(count));
        if is_rows {
            self.weigh_edges(&body[0], count);
        }
    }

    /// Keys explain nothing if all lines are as long, and little if few of them come twice.
    fn cost_of_keys(&self, column: usize) -> f64 {
        let widths =
            Vec::from_iter(self.keys.iter().filter(|key| key.0 == column).map(|key| key.2));
        let (keys, lines) = (widths.len(), self.columns[column].cells.len());
        let are_rare = keys == lines || keys > 3 && 3 * keys > 2 * lines;
        match is_always(&widths, usize::MAX) {
            true => 20.0,
            false => 0.5 * keys as f64 + if are_rare { 3.0 } else { 0.0 },
        }
    }

    fn weigh_text(&mut self, column: usize, around: Option<&Count>) {
        let lines = &self.columns[column].cells;
        let is_numeric = |line: &[&str]| line.iter().all(|token| token.parse::<f64>().is_ok());
        let numeric = lines.iter().filter(|line| is_numeric(line)).count();
        let is_a_table = lines.len() >= 3 && lines.iter().all(|line| line.len() == lines[0].len());
        let keys = BTreeSet::from_iter(lines.iter().map(|line| line[0])).len();
        let has_structure = is_a_table || 3 * keys <= 2 * lines.len();
        self.sketch.cost += 4.0 * (numeric.min(2) + usize::from(has_structure)) as f64;
        self.sketch.is_trivial |= numeric > 1 && matches!(around, Some(Count::Open));
    }

    fn weigh_array(&mut self, column: usize, count: &Count, table: Option<&Count>) {
        let counts = &self.columns[column].counts;
        let is_always = |most| is_always(counts, most);
        self.sketch.cost += match (count, table) {
            (Count::Open, _) => 0.3 * counts.len().min(8) as f64,
            (Count::Stated(own, _), Some(_)) if own.arithmetic != SAME && is_always(8) => 2.5,
            (&Count::Stated(_, [width, _]), Some(rows)) if is_always(4) => {
                let height = rows.columns().first().copied().unwrap_or(width);
                cost_of_short_rows(&self.columns[column], height, width)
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
                let usual = if is_next { 0.5 } else { -0.7 };
                self.sketch.cost -= if is_tree { 2.0 } else { usual };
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

/// Whether the counts are all the same, and no more than `most`.
fn is_always(counts: &[usize], most: usize) -> bool {
    counts.iter().all(|&count| count == counts[0] && count <= most)
}

/// Short rows are more often points or edges than a table, whose sides stand side by side.
/// `height` and `width` are the columns that would state those.
fn cost_of_short_rows(cells: &Column, height: usize, width: usize) -> f64 {
    let side = cells.counts.first().copied().unwrap_or(0);
    match width.abs_diff(height) {
        0 if side > 1 && is_a_square_table(cells, side) => -0.3,
        0 => 1.2 + 0.04 * side as f64,
        1 if height == 0 || height > width || side >= 4 => 1.9 - 0.4 * side as f64,
        _ => 2.2,
    }
}

/// As distances and adjacency are: one value all down the diagonal, or only 0 and 1.
fn is_a_square_table(column: &Column, side: usize) -> bool {
    let mut diagonal = column.cells.iter().take(side * side).step_by(side + 1);
    diagonal.all(|cell| cell[0] == "0")
        || side > 2 && column.cells.iter().all(|cell| ["0", "1"].contains(&cell[0]))
}
