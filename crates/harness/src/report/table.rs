//! Columns that line up, in any script.

use crate::model::styled::{Line, Role};

/// The first `left` columns are aligned left, and the rest right.
pub fn draw(rows: &[Vec<Line>], left: usize, gap: usize) -> Vec<Line> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    // A row of one cell is a remark, and spans the table.
    let width = |column: usize| {
        rows.iter()
            .filter(|row| row.len() > 1)
            .filter_map(|row| row.get(column))
            .map(Line::width)
            .max()
    };
    let widths: Vec<usize> = (0..columns).map(|column| width(column).unwrap_or(0)).collect();
    let draw_row = |row: &Vec<Line>| {
        row.iter().zip(&widths).enumerate().fold(
            Line::default(),
            |line, (column, (cell, &width))| {
                let cell =
                    if column < left { cell.clone().pad(width) } else { cell.align_right(width) };
                line.then(Role::Plain, " ".repeat(if column == 0 { 0 } else { gap })).join(&cell)
            },
        )
    };
    rows.iter().map(draw_row).collect()
}

pub fn of_text<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> Vec<Line> {
    let heading = heading.map(|cell| Line::new(Role::Heading, cell));
    let rows = rows.map(|row| row.map(|cell| Line::new(Role::Plain, cell)));
    draw(&Vec::from_iter([heading].into_iter().chain(rows).map(Vec::from)), COLUMNS, 2)
}
