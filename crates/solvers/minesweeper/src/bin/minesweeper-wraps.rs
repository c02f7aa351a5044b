//! Wrong on purpose. It flattens the map and checks only that an index is in bounds, so the end
//! of one row touches the start of the next. problem.toml expects the cases to catch it.

use kit::Grid;
use minesweeper::{for_each_map, EMPTY, MINE};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(|input, out| for_each_map(input, |map| Ok(out.write_all(number(&map).text())?)))
}

fn number(map: &Grid) -> Grid {
    let flat: Vec<u8> = map.positions().map(|at| map[at]).collect();
    let w = map.width() as isize;
    let steps = [-w - 1, -w, -w + 1, -1, 1, w - 1, w, w + 1];
    Grid::from_fn(map.height(), map.width(), |row, column| {
        let index = row * map.width() + column;
        let is_mine = |step: isize| flat.get(index.wrapping_add_signed(step)) == Some(&MINE);
        match steps.into_iter().filter(|&step| is_mine(step)).count() {
            _ if is_mine(0) => MINE,
            0 => EMPTY,
            mines => b'0' + mines as u8,
        }
    })
}
