//! Writing a layout in the language, with names that suit its columns.

use judge_common::Sorting;

use super::{Role, Writer};
use crate::Place;
use crate::guess::form::{Count, Form, Kind};
use crate::guess::words::{self, Type};
use crate::tree::{Claim, Field, Formula, Repetition, Sign, Statement};

impl Writer<'_> {
    pub(super) fn statements(&mut self, forms: &[Form]) -> Vec<Statement> {
        let mut statements = Vec::new();
        for form in forms {
            let is_line = !matches!(form.kind, Kind::Repeat(..));
            if is_line && self.columns[form.column].follows_a_blank == Some(true) {
                statements.push(Statement::Line(Vec::new()));
            }
            statements.push(self.statement(form));
        }
        statements
    }

    fn statement(&mut self, form: &Form) -> Statement {
        match &form.kind {
            Kind::Repeat(count, body) => {
                let repetition = match count {
                    Count::Mark(mark) => Repetition::UntilLine(mark.to_string()),
                    _ => self.count(count).map_or(Repetition::UntilEnd, Repetition::Times),
                };
                Statement::Repeat(repetition, self.statements(body), Place::default())
            }
            Kind::Line { before, array, .. } => {
                let field = |column| {
                    let value = self.column(column);
                    match array.as_ref().filter(|_| column == form.column + before) {
                        Some(count) => {
                            Field::Array(vec![value], self.count(count), Place::default())
                        }
                        None => value,
                    }
                };
                Statement::Line((form.column..form.end()).map(field).collect())
            }
            Kind::Text => {
                let lines = self.columns[form.column].cells.iter().map(|line| line.join(" "));
                let name = self.name(&["line", "text"], words::of_text(&Vec::from_iter(lines)));
                Statement::Line(vec![Field::value(&name)])
            }
            Kind::Keyed => match self.keyed(form.column) {
                lines if lines.len() > 1 => Statement::Choice(lines, Place::default()),
                only => Statement::Line(only.concat()),
            },
        }
    }

    fn keyed(&mut self, column: usize) -> Vec<Vec<Field>> {
        let keys = self.keys.iter().filter(|key| key.0 == column);
        let mut keys = Vec::from_iter(keys.map(|&(_, key, width)| (key, width)));
        keys.order_by(Ord::cmp);
        let line = |(key, width): (&str, usize)| {
            let mut parts = vec![Field::Literal(key.into())];
            for index in 1..width {
                let lines = self.columns[column].cells.iter().filter(|line| line[0] == key);
                let tokens = Vec::from_iter(lines.map(|line| line[index]));
                let pool = ["a", "b", "c", "d", "e", "f", "g", "h"];
                parts.push(Field::value(&self.name(&pool, words::of_tokens(&tokens, false))));
            }
            parts
        };
        keys.into_iter().map(line).collect()
    }

    fn count(&self, count: &Count) -> Option<Formula> {
        match count {
            Count::Stated(stated, [x, y]) => {
                Some(stated.arithmetic.formula(&self.names[*x], &self.names[*y]))
            }
            Count::Fixed(count) => Some(Formula::from(*count as i128)),
            Count::Open | Count::Mark(_) => None,
        }
    }

    fn column(&mut self, column: usize) -> Field {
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
        let name = &self.names[column];
        if let Some(length) = self.length_from[column].filter(|_| is_word) {
            let length = &*self.names[length];
            self.sketch.lengths.push(Claim::compare(Formula::length(name), Sign::Equal, length));
        }
        Field::value(name)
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
