//! Each mine adds one to the cells around it, so sparse maps cost little. O(X·Y) a map.

use kit::Grid;
use minesweeper::{for_each_map, EMPTY, MINE};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(|input, out| for_each_map(input, |map| Ok(out.write_all(number(map).text())?)))
}

fn number(mut map: Grid) -> Grid {
    let (height, width) = (map.height(), map.width());
    for (row, column) in map.positions() {
        if map[(row, column)] != MINE {
            continue;
        }
        for near_row in row.saturating_sub(1)..height.min(row + 2) {
            for near_column in column.saturating_sub(1)..width.min(column + 2) {
                let cell = &mut map[(near_row, near_column)];
                *cell = match *cell {
                    MINE => MINE,
                    EMPTY => b'1',
                    digit => digit + 1,
                };
            }
        }
    }
    map
}
