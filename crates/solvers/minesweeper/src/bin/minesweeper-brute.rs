//! The statement, word for word: each empty cell counts its eight neighbours. O(X·Y) a map.

use kit::Grid;
use minesweeper::{for_each_map, EMPTY, MINE};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(|input, out| for_each_map(input, |map| Ok(out.write_all(number(&map).text())?)))
}

fn number(map: &Grid) -> Grid {
    Grid::from_fn(map.height(), map.width(), |row, column| {
        if map[(row, column)] == MINE {
            return MINE;
        }
        let neighbours = map.neighbours8((row, column));
        match neighbours.filter(|&at| map[at] == MINE).count() {
            0 => EMPTY,
            mines => b'0' + mines as u8,
        }
    })
}
