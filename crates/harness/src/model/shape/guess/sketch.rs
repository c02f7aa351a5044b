//! Weighing a layout that fits by what its columns hold, and writing it in the language.

use super::form::{Column, Count, Cursor, Form, Kind, Lines, Matcher};
use std::collections::BTreeSet;

use super::words::{self, Type};

/// A layout, with the constraints that say which names are words and reals.
pub struct Sketch {
    pub layout: String,
    pub names: Vec<(String, Type)>,
    /// Such as `|row| = C`.
    pub lengths: Vec<String>,
    pub cost: f64,
    /// How many of the inputs it does not fit.
    pub misses: usize,
    /// Whether it says no more than that there are lines.
    pub is_empty_talk: bool,
}

struct Writer<'a> {
    columns: Vec<Column<'a>>,
    keys: Vec<(usize, &'a str, usize)>,
    /// What each column is for, which suggests its name.
    roles: Vec<Role>,
    names: Vec<String>,
    /// The columns that count something, in the order in which they first do.
    used: Vec<usize>,
    /// For each column, the one that is its length.
    length_from: Vec<Option<usize>>,
    sketch: Sketch,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    Tests,
    Size,
    Queries,
    Height,
    Width,
    Vertex,
    Weight,
    Array,
    Row,
    Cell,
}

impl Sketch {
    pub fn new<'a>(forms: &[Form], cost: f64, inputs: &[&'a Lines<'a>]) -> Sketch {
        let count = forms.last().map_or(0, Form::end);
        let lay = |matcher: &mut Matcher<'a>, lines| {
            let mut cursor = Cursor { lines, values: Vec::new() };
            forms.iter().all(|form| matcher.lay(form, &mut cursor).is_some())
                && cursor.lines.is_empty()
        };
        let mut matcher = Matcher { columns: vec![Column::default(); count], ..Matcher::default() };
        let fits = |matcher: &Matcher<'a>, lines| {
            lay(&mut Matcher { keys: matcher.keys.clone(), ..Matcher::default() }, lines)
        };
        let misses = inputs
            .iter()
            .filter(|lines| !(fits(&matcher, lines) && lay(&mut matcher, lines)))
            .count();
        let sketch = Sketch {
            layout: String::new(),
            names: Vec::new(),
            lengths: Vec::new(),
            cost,
            misses,
            is_empty_talk: false,
        };
        let Matcher { columns, keys, .. } = matcher;
        let mut writer = Writer {
            columns,
            keys,
            roles: vec![Role::Value; count],
            names: vec![String::new(); count],
            used: Vec::new(),
            length_from: vec![None; count],
            sketch,
        };
        writer.weigh(forms, None);
        writer.weigh_counts(forms);
        writer.write(forms, 0);
        writer.sketch
    }
}

impl Writer<'_> {
    /// `around` is the count of the repeat that the forms are the body of.
    fn weigh(&mut self, forms: &[Form], around: Option<&Count>) {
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
                    self.sketch.is_empty_talk |= numeric > 1 && matches!(around, Some(Count::Open));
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
            (Count::Stated(formula, _), Some(_)) if formula.text != "x" && is_always(8) => 2.5,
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
        self.sketch.is_empty_talk |= matches!((count, table), (Count::Open, Some(Count::Open)))
            && column == 0
            && counts.first() < counts.iter().max();
        self.use_count(count, Role::Size);
        self.roles[column] = Role::Array;
    }

    /// `grid` is the count of the repeat, if the column is all that it holds.
    fn weigh_column(&mut self, column: usize, grid: Option<&Count>) {
        let own = &self.columns[column];
        let tokens = Vec::from_iter(own.cells.iter().map(|cell| cell[0]));
        let numbers = tokens.iter().filter(|token| super::form::integer(token).is_some()).count();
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
        let is_tree = matches!(count, Count::Stated(formula, _) if formula.text == "x-1");
        let has = |cell: &[&str]| u.cells.contains(&cell) || v.cells.contains(&cell);
        let is_one_too_many =
            |bound: usize| has(&["0"]) && self.columns[bound].cells.iter().all(|cell| has(cell));
        let fits = |bound: &usize| {
            !is_one_too_many(*bound)
                && (u.bounds & v.bounds) >> bound & 1 == 1
                && (is_tree || !count.columns().contains(bound))
        };
        match (0..row.column).find(fits).filter(|_| !u.cells.is_empty()) {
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
    fn weigh_counts(&mut self, forms: &[Form]) {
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
        let is_small = |cell: &&[&str]| {
            super::form::integer(cell[0]).is_some_and(|value| (1..=20).contains(&value))
        };
        if forms.len() > 1
            && forms[0].end() == 1
            && !self.used.contains(&0)
            && self.columns[0].cells.iter().all(is_small)
        {
            self.sketch.cost += 1.2;
        }
    }

    fn write(&mut self, forms: &[Form], depth: usize) {
        for form in forms {
            let indent = "  ".repeat(depth);
            let line = match &form.kind {
                Kind::Repeat(count, body) => {
                    let head = match count {
                        Count::Open => "until end".into(),
                        Count::Mark(mark) => format!("until {}", words::quote(mark)),
                        _ => format!("{} times", self.count(count)),
                    };
                    let is_inline = self.columns[form.column].follows_a_blank != Some(true)
                        && matches!(body[..], [Form { kind: Kind::Line { .. } | Kind::Text, .. }]);
                    self.sketch.layout +=
                        &format!("{indent}{head}:{}", if is_inline { " " } else { "\n" });
                    self.write(body, if is_inline { 0 } else { depth + 1 });
                    continue;
                }
                Kind::Line { before, array, .. } => {
                    let part = |column| match array
                        .as_ref()
                        .filter(|_| column == form.column + before)
                    {
                        Some(count) => format!("{}[{}]", self.column(column), self.count(count)),
                        None => self.column(column),
                    };
                    Vec::from_iter((form.column..form.end()).map(part)).join(" ")
                }
                Kind::Text => {
                    let lines = Vec::from_iter(
                        self.columns[form.column].cells.iter().map(|line| line.join(" ")),
                    );
                    self.name(&["line", "text"], words::of_text(&lines))
                }
                Kind::Keyed => self.keyed(form.column).join(&format!("\n{indent}or ")),
            };
            if self.columns[form.column].follows_a_blank == Some(true) {
                self.sketch.layout += &format!("{indent}blank\n");
            }
            self.sketch.layout += &format!("{indent}{line}\n");
        }
    }

    fn keyed(&mut self, column: usize) -> Vec<String> {
        let mut keys = Vec::from_iter(
            self.keys
                .iter()
                .filter(|(own, ..)| *own == column)
                .map(|&(_, key, width)| (key, width)),
        );
        keys.sort();
        let line = |(key, width): (&str, usize)| {
            let mut parts = vec![if super::form::integer(key).is_some() {
                key.into()
            } else {
                words::quote(key)
            }];
            for index in 1..width {
                let tokens = Vec::from_iter(
                    self.columns[column]
                        .cells
                        .iter()
                        .filter(|line| line[0] == key)
                        .map(|line| line[index]),
                );
                parts.push(self.name(
                    &["a", "b", "c", "d", "e", "f", "g", "h"],
                    words::of_tokens(&tokens, false),
                ));
            }
            parts.join(" ")
        };
        keys.into_iter().map(line).collect()
    }

    fn count(&self, count: &Count) -> String {
        match count {
            Count::Stated(formula, columns) => formula
                .text
                .chars()
                .map(|c| {
                    "xy".find(c).map_or(c.to_string(), |which| self.names[columns[which]].clone())
                })
                .collect(),
            Count::Fixed(count) => count.to_string(),
            Count::Open | Count::Mark(_) => String::new(),
        }
    }

    fn column(&mut self, column: usize) -> String {
        let tokens = Vec::from_iter(self.columns[column].cells.iter().map(|cell| cell[0]));
        let own = if self.used.contains(&column) {
            Type::Number(0)
        } else {
            words::of_tokens(&tokens, self.length_from[column].is_some())
        };
        let is_word = !matches!(own, Type::Number(_));
        let pool: &[&str] = match self.roles[column] {
            Role::Tests => &["T"],
            Role::Size => &["N", "M", "Q", "K", "L"],
            Role::Queries => &["Q", "M"],
            Role::Height => &["R", "H"],
            Role::Width => &["C", "W"],
            Role::Array => &["A", "B", "D", "E", "F"],
            Role::Row => &["row", "line"],
            _ if is_word => &["S", "U", "V", "W"],
            Role::Vertex => &["u", "v", "l", "r"],
            Role::Weight => &["w", "c", "d"],
            Role::Cell => &["x", "y", "z", "p", "q", "s", "t"],
            Role::Value
                if self.used.is_empty()
                    || self.columns[column].cells.len() > self.columns[0].cells.len() =>
            {
                &["a", "b", "c", "d", "e", "f", "g", "h"]
            }
            Role::Value => &["K", "X", "Y", "Z", "P"],
        };
        self.names[column] = self.name(pool, own);
        let length = self.length_from[column].filter(|_| is_word);
        self.sketch.lengths.extend(
            length.map(|length| format!("|{}| = {}", self.names[column], self.names[length])),
        );
        self.names[column].clone()
    }

    fn name(&mut self, pool: &[&str], own: Type) -> String {
        let mut options = pool
            .iter()
            .map(|name| name.to_string())
            .chain((2..).map(|number| format!("{}{number}", pool[0])));
        let name = options
            .find(|name| self.sketch.names.iter().all(|(taken, _)| taken != name))
            .unwrap_or_default();
        self.sketch.names.push((name.clone(), own));
        name
    }
}

/// As distances and adjacency are: one value all down the diagonal, or only 0 and 1.
fn is_a_square_table(column: &Column, side: usize) -> bool {
    let mut diagonal = column.cells.iter().take(side * side).step_by(side + 1);
    diagonal.all(|cell| cell[0] == "0")
        || side > 2 && column.cells.iter().all(|cell| ["0", "1"].contains(&cell[0]))
}
