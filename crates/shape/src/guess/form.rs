//! Layouts while they are searched for, and laying one over an input.
//!
//! A column is one name of the layout to be, numbered in the order of the layout.

use std::rc::Rc;

use super::counts::CountFormula;
use crate::number;

/// A set of columns is a `u64`.
pub const MOST_COLUMNS: usize = 64;
const MOST_KEYS: usize = 10;

pub type Lines<'a> = [Line<'a>];

/// The tokens of a line that has some.
#[derive(PartialEq)]
pub struct Line<'a> {
    tokens: Vec<&'a str>,
    follows_a_blank: bool,
}

impl<'a> std::ops::Deref for Line<'a> {
    type Target = [&'a str];

    fn deref(&self) -> &[&'a str] {
        &self.tokens
    }
}

pub fn split(text: &str) -> Vec<Line<'_>> {
    let pairs = text.lines().zip(["."].into_iter().chain(text.lines()));
    let lines = pairs.map(|(line, before)| Line {
        tokens: line.split_ascii_whitespace().collect(),
        follows_a_blank: before.trim().is_empty(),
    });
    lines.filter(|line| !line.is_empty()).collect()
}

#[derive(Clone)]
pub struct Form {
    /// Its first.
    pub column: usize,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// Single values, and perhaps an array between them.
    Line {
        before: usize,
        array: Option<Count>,
        after: usize,
    },
    /// A line whose first token decides how many follow.
    Keyed,
    Text,
    Repeat(Count, Rc<[Form]>),
}

#[derive(Clone)]
pub enum Count {
    /// Of the values of two columns, which are the same if the formula has only `x`.
    Stated(&'static CountFormula, [usize; 2]),
    Fixed(usize),
    /// To the end of the line or of the input.
    Open,
    Mark(Rc<str>),
}

/// What a column held, over all the inputs.
#[derive(Clone)]
pub struct Column<'a> {
    /// A keyed line or a text is all its tokens, and anything else is one.
    pub cells: Vec<&'a [&'a str]>,
    /// The columns whose value was always its length, and those that it never exceeded.
    pub lengths: u64,
    pub bounds: u64,
    /// For an array or the first column of a repeat, each count that it had.
    pub counts: Vec<usize>,
    /// Whether its line always came after a blank one, once it has come.
    pub follows_a_blank: Option<bool>,
}

/// A place in an input, with the values that are known there.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a Lines<'a>,
    pub values: Vec<Option<i64>>,
}

#[derive(Default)]
pub struct Matcher<'a> {
    /// Filled only if it has room for them.
    pub columns: Vec<Column<'a>>,
    /// A keyed line's column, a key, and how many tokens go with it.
    pub keys: Vec<(usize, &'a str, usize)>,
    pub lines_read: usize,
}

impl Form {
    /// The first column after it.
    pub fn end(&self) -> usize {
        match &self.kind {
            Kind::Line { before, array, after } => {
                self.column + before + usize::from(array.is_some()) + after
            }
            Kind::Keyed | Kind::Text => self.column + 1,
            Kind::Repeat(_, body) => body.last().map_or(self.column, Form::end),
        }
    }
}

impl Count {
    pub fn columns(&self) -> &[usize] {
        if let Count::Stated(_, columns) = self { columns } else { &[] }
    }

    pub fn value(&self, values: &[Option<i64>]) -> Option<usize> {
        let small = |column: usize| values[column].filter(|value| (0..1 << 24).contains(value));
        match self {
            Count::Stated(formula, [x, y]) => {
                formula.arithmetic.apply(small(*x)?, small(*y)?)?.try_into().ok()
            }
            Count::Fixed(count) => Some(*count),
            Count::Open | Count::Mark(_) => None,
        }
    }
}

impl Default for Column<'_> {
    fn default() -> Self {
        Column {
            cells: Vec::new(),
            lengths: u64::MAX,
            bounds: u64::MAX,
            counts: Vec::new(),
            follows_a_blank: None,
        }
    }
}

impl<'a> Matcher<'a> {
    /// Moves the cursor past the form, if that fits.
    pub fn lay(&mut self, form: &Form, cursor: &mut Cursor<'a>) -> Option<()> {
        cursor.values.resize(form.end().max(cursor.values.len()), None);
        if let Kind::Repeat(count, body) = &form.kind {
            return self.repeat(form, count, body, cursor);
        }
        // An empty array leaves a blank line, and those are gone.
        if let Kind::Line { before: 0, array: Some(count), after: 0 } = &form.kind
            && count.value(&cursor.values) == Some(0)
        {
            return Some(());
        }
        let line = cursor.lines.split_off_first()?;
        self.lines_read += 1;
        if let Some(column) = self.columns.get_mut(form.column) {
            column.follows_a_blank =
                Some(line.follows_a_blank && column.follows_a_blank != Some(false));
        }
        match &form.kind {
            Kind::Line { before, array, after } => {
                let length = line.len().checked_sub(before + after)?;
                for (column, cell) in (form.column..).zip(line[..*before].chunks(1)) {
                    self.single(column, cell, cursor);
                }
                match array {
                    Some(count) => {
                        self.array(form.column + before, count, &line[*before..][..length], cursor)?
                    }
                    None => (length == 0).then_some(())?,
                }
                for (column, cell) in (form.end() - after..).zip(line[before + length..].chunks(1))
                {
                    self.single(column, cell, cursor);
                }
                return Some(());
            }
            Kind::Keyed => self.key(form.column, line)?,
            _ => {}
        }
        self.columns.get_mut(form.column).into_iter().for_each(|column| column.cells.push(line));
        Some(())
    }

    fn array(
        &mut self,
        at: usize,
        count: &Count,
        cells: &'a [&'a str],
        cursor: &Cursor,
    ) -> Option<()> {
        (matches!(count, Count::Open) || count.value(&cursor.values)? == cells.len())
            .then_some(())?;
        if let Some(column) = self.columns.get_mut(at) {
            column.counts.push(cells.len());
            cells.chunks(1).for_each(|cell| column.add(cell, &cursor.values));
        }
        Some(())
    }

    /// A key is a word or one digit, and its lines are all as long.
    fn key(&mut self, column: usize, line: &[&'a str]) -> Option<()> {
        if let Some(known) = self.keys.iter().find(|own| (own.0, own.1) == (column, line[0])) {
            return (known.2 == line.len()).then_some(());
        }
        let is_a_key = line[0].len() == 1 || line[0].parse::<f64>().is_err();
        (is_a_key && self.keys.len() < MOST_KEYS && line.len() <= 8)
            .then(|| self.keys.push((column, line[0], line.len())))
    }

    fn repeat(
        &mut self,
        form: &Form,
        count: &Count,
        body: &[Form],
        cursor: &mut Cursor<'a>,
    ) -> Option<()> {
        let stated = if matches!(count, Count::Open | Count::Mark(_)) {
            usize::MAX
        } else {
            count.value(&cursor.values).filter(|&count| count <= cursor.lines.len())?
        };
        let mut done = 0;
        // Plain rows are most of a large input, and while searching only their widths matter.
        if let ([Form { kind: Kind::Line { before, array: None, .. }, .. }], true) =
            (body, self.columns.is_empty() && !matches!(count, Count::Mark(_)))
        {
            done =
                cursor.lines.iter().take(stated).take_while(|line| line.len() == *before).count();
            (cursor.lines, self.lines_read) = (&cursor.lines[done..], self.lines_read + done / 16);
        }
        while done < stated {
            let left = cursor.lines.len();
            match count {
                Count::Open if left == 0 => break,
                Count::Mark(mark) if cursor.lines.first()?.iter().copied().eq(mark.split(' ')) => {
                    cursor.lines = &cursor.lines[1..];
                    break;
                }
                _ => body.iter().try_for_each(|form| self.lay(form, cursor))?,
            }
            cursor.values[form.column..].fill(None);
            done += (cursor.lines.len() < left).then_some(1)?;
        }
        if let Some(column) = self
            .columns
            .get_mut(form.column)
            .filter(|_| !matches!(body[0].kind, Kind::Line { before: 0, .. }))
        {
            column.counts.push(done);
        }
        Some(())
    }

    fn single(&mut self, column: usize, cell: &'a [&'a str], cursor: &mut Cursor) {
        self.columns
            .get_mut(column)
            .into_iter()
            .for_each(|column| column.add(cell, &cursor.values));
        cursor.values[column] = integer(cell[0]);
    }
}

impl<'a> Column<'a> {
    fn add(&mut self, cell: &'a [&'a str], values: &[Option<i64>]) {
        self.cells.push(cell);
        let those = |holds: &dyn Fn(i64) -> bool| {
            values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.is_some_and(holds))
                .fold(0, |set, (column, _)| set | 1 << column)
        };
        if self.lengths != 0 {
            self.lengths &= those(&|value| value == cell[0].chars().count() as i64);
        }
        if self.bounds != 0 {
            self.bounds &=
                integer(cell[0]).map_or(0, |own| those(&|value| (0..=value).contains(&own)));
        }
    }
}

pub fn integer(token: &str) -> Option<i64> {
    number::parse(token, 0)?.try_into().ok()
}
