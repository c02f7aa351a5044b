//! Minesweeper: replace each empty cell by the number of mines around it.
//!
//! A 3×3 sum is a sum of three rows followed by a sum of three columns. The newline after each
//! row is a column without mines, so both sums run over the whole map as one flat slice, with no
//! test for an edge, and the compiler vectorises them. O(X·Y) a map.

use kit::Grid;
use minesweeper::{for_each_map, EMPTY, MINE};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(|input, out| for_each_map(input, |map| Ok(out.write_all(number(map).text())?)))
}

fn number(mut map: Grid) -> Grid {
    let columns = column_sums(&map);
    let around = columns.iter().zip(&columns[1..]).zip(&columns[2..]);
    for (cell, ((left, middle), right)) in map.text_mut().iter_mut().zip(around) {
        let mines = left + middle + right;
        let shows_number = (*cell == EMPTY) & (mines > 0);
        *cell = if shows_number { b'0' + mines } else { *cell };
    }
    map
}

/// For each cell, the mines in it, above it and below it; with a zero added at either end.
fn column_sums(map: &Grid) -> Vec<u8> {
    let margin = vec![EMPTY; map.stride() + 1];
    let padded = [&margin, map.text(), &margin].concat();
    let (level, below) = (&padded[map.stride()..], &padded[2 * map.stride()..]);
    let mine = |cell: &u8| u8::from(*cell == MINE);
    let cells = padded.iter().zip(level).zip(below);
    cells.map(|((above, level), below)| mine(above) + mine(level) + mine(below)).collect()
}
