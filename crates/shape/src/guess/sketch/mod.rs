//! Weighing a layout that fits by what its columns hold, and writing it in the language.

mod weigh;
mod write;

use super::form::{Column, Cursor, Form, Lines, Matcher};
use super::ranges::Reach;
use super::words::Type;
use crate::tree::{Claim, Origin, Statement, Tree};

/// A layout, with the constraints that say which names are words and reals.
#[derive(Default)]
pub struct Sketch {
    pub layout: Vec<Statement>,
    pub names: Vec<(String, Type)>,
    /// Such as `|row| = C`.
    pub lengths: Vec<Claim>,
    pub cost: f64,
    /// How many of the inputs it does not fit.
    pub misses: usize,
    /// Whether it says no more than that there are lines.
    pub is_trivial: bool,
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
        let sketch = Sketch { cost, misses, ..Sketch::default() };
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
        let layout = writer.statements(forms);
        Sketch { layout, ..writer.sketch }
    }

    /// The lengths and the letters of the words. The farther the reach, the sooner a few letters
    /// stand for their whole class.
    pub fn spellings(&self, reach: Reach) -> impl Iterator<Item = Claim> {
        let enough = if reach == Reach::Limits { 5 } else { 16 };
        let spellings = self.names.iter().filter_map(move |(name, own)| own.spelling(name, enough));
        self.lengths.iter().cloned().chain(spellings)
    }

    /// The layout, with only what it takes to read an input.
    pub fn base(&self, reach: Reach) -> Tree {
        let mut tree = Tree { layout: self.layout.clone(), ..Tree::default() };
        let reals = self.names.iter().filter_map(|(name, own)| own.real(name));
        tree.add(self.spellings(reach).chain(reals), Origin::SampleRange);
        tree
    }
}
