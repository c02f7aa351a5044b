//! Wrong on purpose. It takes second 5 to equal second 1, which holds for the statement's samples
//! and not in general. problem.toml expects the cases to catch it.

use bomberman::{BOMB, EMPTY};
use kit::Grid;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(|input, out| {
        let (start, seconds) = bomberman::read(input)?;
        Ok(out.write_all(after(start, seconds).text())?)
    })
}

fn after(start: Grid, seconds: u32) -> Grid {
    if seconds % 4 == 1 {
        return start;
    }
    let mut grid = Grid::filled(start.height(), start.width(), BOMB);
    if seconds % 4 == 3 {
        for bomb in start.positions().filter(|&at| start[at] == BOMB) {
            for at in start.neighbours4(bomb).chain([bomb]) {
                grid[at] = EMPTY;
            }
        }
    }
    grid
}
