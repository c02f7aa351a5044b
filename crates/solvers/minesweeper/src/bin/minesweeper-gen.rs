use kit::Grid;
use minesweeper::{EMPTY, MAX_MAPS, MAX_SIDE, MINE};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::generate(|rng, out| {
        let maps = rng.length(1..=MAX_MAPS);
        writeln!(out, "{maps}")?;
        for _ in 0..maps {
            let width = rng.length(1..=MAX_SIDE);
            let height = rng.length(1..=MAX_SIDE);
            let density = rng.pick(&[0.02, 0.15, 0.3, 0.5, 0.8, 0.97]);
            let cell = |_, _| if rng.chance(density) { MINE } else { EMPTY };
            writeln!(out, "{width} {height}")?;
            out.write_all(Grid::from_fn(height, width, cell).text())?;
        }
        Ok(())
    })
}
