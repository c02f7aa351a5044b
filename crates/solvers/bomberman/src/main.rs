//! Bomberman 2: print a grid of bombs after N seconds, for N up to 10^9.
//!
//! At even seconds the grid is full. Each later odd second shows f of the odd second before it,
//! where f(g) is a full grid with the blasts of g cleared. f(f(g)) need not be g, but f(f(f(g)))
//! is f(g), so two rounds are the most that any N needs. O(R·C).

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
    match seconds % 4 {
        _ if seconds == 1 => start,
        1 => survivors(survivors(start)),
        3 => survivors(start),
        _ => Grid::filled(start.height(), start.width(), BOMB),
    }
}

/// The f above. The newline after each row is a column without bombs, so one flat loop covers
/// the grid with no test for an edge, and the compiler vectorises it.
fn survivors(mut grid: Grid) -> Grid {
    let stride = grid.stride();
    let margin = vec![EMPTY; stride];
    let padded = [&margin, grid.text(), &margin].concat();
    let cells = grid.text_mut();
    let [above, left, right, below] =
        [0, stride - 1, stride + 1, 2 * stride].map(|start| &padded[start..][..cells.len()]);
    for (i, cell) in cells.iter_mut().enumerate() {
        let reach = [*cell, above[i], left[i], right[i], below[i]];
        let blasted = reach.iter().fold(false, |hit, &near| hit | (near == BOMB));
        let next = if blasted { EMPTY } else { BOMB };
        *cell = if *cell == b'\n' { b'\n' } else { next };
    }
    grid
}
