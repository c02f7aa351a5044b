//! Drawing the part of a row that fits the screen.

use super::cells::{Cell, Row};
use crate::model::styled::{Line, Role};

/// Shows cells from `start` on, in `width` columns, with a margin for an ellipsis at either end.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: usize,
    pub width: usize,
}

impl Window {
    /// Keeps cell `focus` near the middle, unless an end of the row is in sight.
    pub fn around(row: &Row, focus: usize, width: usize) -> Window {
        let focus = focus.min(row.cells.len());
        let after = fitting(row.cells[focus..].iter(), width / 2);
        let used: usize = row.cells[focus..][..after].iter().map(|cell| cell.width()).sum();
        // The cell at the focus may be an escape too wide to have been counted, or be missing.
        let reserved = if after == 0 { 1 } else { used };
        Window { start: focus - fitting(row.cells[..focus].iter().rev(), width - reserved), width }
    }

    /// The row, and the carets that go beneath it.
    pub fn draw(self, row: &Row, wrong_role: Role) -> (Line, Line) {
        let start = self.start.min(row.cells.len());
        let end = start + fitting(row.cells[start..].iter(), self.width);
        let (mut text, mut carets) = (Line::default(), Line::default());
        let mut put = |shown: &str, width: usize, role: Role, wrong: bool| {
            text.push(if wrong { wrong_role } else { role }, shown);
            if wrong {
                carets = std::mem::take(&mut carets)
                    .pad(text.width() - width)
                    .then(Role::Fail, "^".repeat(width));
            }
        };
        put(if start > 0 { "…" } else { " " }, 1, Role::Faint, row.wrong[..start].contains(&true));
        for (&cell, &wrong) in row.cells[start..end].iter().zip(&row.wrong[start..]) {
            let shown =
                if wrong && cell == Cell::Character(' ') { "␣".into() } else { cell.text() };
            put(&shown, cell.width(), Role::Plain, wrong);
        }
        let more_wrong = row.wrong[end..].contains(&true);
        if end < row.cells.len() || more_wrong {
            put(if end < row.cells.len() { "…" } else { " " }, 1, Role::Faint, more_wrong);
        }
        (text, carets)
    }

    /// Column numbers for `row`: one line with each tenth, and one with every last digit.
    pub fn ruler(self, row: &Row, columns_lost: usize, width: usize) -> [Line; 2] {
        let widths =
            row.cells.iter().skip(self.start).map(|cell| cell.width()).chain(std::iter::repeat(1));
        let (mut tens, mut units) = (String::new(), String::from(" "));
        for (cell_width, column) in widths.zip(columns_lost + self.start + 1..) {
            if units.len() + cell_width > width + 1 {
                break;
            }
            let label = column.to_string();
            if column % 10 == 0
                && tens.len() < units.len()
                && units.len() + label.len() <= width + 2
            {
                tens = format!("{tens:0$}{label}", units.len());
            }
            units += &format!("{:<cell_width$}", column % 10);
        }
        [tens, units].map(|text| Line::new(Role::Faint, text))
    }
}

/// How many of the cells fit in `width` columns.
fn fitting<'a>(cells: impl Iterator<Item = &'a Cell>, width: usize) -> usize {
    let mut used = 0;
    cells
        .take_while(|cell| {
            used += cell.width();
            used <= width
        })
        .count()
}
