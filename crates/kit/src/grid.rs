use std::ops::{Index, IndexMut};

/// A rectangle of bytes, indexed by `(row, column)`.
///
/// It is stored as it is printed, with a newline after each row. That column also keeps rows
/// apart, so a solver can sweep all of [`Grid::text`] in one loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: usize,
    text: Vec<u8>,
}

impl Grid {
    pub fn filled(height: usize, width: usize, cell: u8) -> Grid {
        let mut row = vec![cell; width];
        row.push(b'\n');
        Grid::from_text(width, row.repeat(height))
    }

    /// Calls `cell(row, column)` in reading order.
    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Grid {
        let mut text = Vec::with_capacity(height * (width + 1));
        for row in 0..height {
            text.extend((0..width).map(|column| cell(row, column)));
            text.push(b'\n');
        }
        Grid::from_text(width, text)
    }

    pub(crate) fn from_text(width: usize, text: Vec<u8>) -> Grid {
        Grid { width, text }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.text.len() / self.stride()
    }

    /// The distance in [`Grid::text`] from a cell to the one below it.
    pub fn stride(&self) -> usize {
        self.width + 1
    }

    /// Every row, each followed by a newline.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// For sweeps that change cells in place. They must leave the newlines.
    pub fn text_mut(&mut self) -> &mut [u8] {
        &mut self.text
    }

    pub fn row(&self, row: usize) -> &[u8] {
        &self.text[row * self.stride()..][..self.width]
    }

    /// Every `(row, column)`, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        let width = self.width;
        (0..self.height()).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    /// The cells that share a side with `at`.
    pub fn neighbours4(&self, at: (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
        self.neighbours8(at).filter(move |&(row, column)| row == at.0 || column == at.1)
    }

    /// The cells that share a side or a corner with `at`.
    pub fn neighbours8(&self, at: (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
        let around = |index: usize, size: usize| index.saturating_sub(1)..size.min(index + 2);
        let columns = around(at.1, self.width);
        around(at.0, self.height())
            .flat_map(move |row| columns.clone().map(move |column| (row, column)))
            .filter(move |&other| other != at)
    }
}

impl Index<(usize, usize)> for Grid {
    type Output = u8;

    fn index(&self, (row, column): (usize, usize)) -> &u8 {
        &self.row(row)[column]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut u8 {
        let start = row * self.stride();
        &mut self.text[start..][..self.width][column]
    }
}
