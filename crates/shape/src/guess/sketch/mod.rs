//! Weighing a layout that fits by what its columns hold, and writing it in the language.

use super::form::{Column, Cursor, Form, Lines, Matcher};
mod weigh;
mod write;

use super::words::Type;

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
