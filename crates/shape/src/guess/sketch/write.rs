//! Writing a layout in the language, with names that suit its columns.

use judge_common::Sorting;

use super::{Role, Writer};
use crate::guess::form::{Count, Form, Kind, integer};
use crate::guess::words::{self, Type};

impl Writer<'_> {
    pub(super) fn write(&mut self, forms: &[Form], depth: usize) {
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
        keys.order_by(Ord::cmp);
        let line = |(key, width): (&str, usize)| {
            let mut parts =
                vec![if integer(key).is_some() { key.into() } else { words::quote(key) }];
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

    pub(super) fn count(&self, count: &Count) -> String {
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
