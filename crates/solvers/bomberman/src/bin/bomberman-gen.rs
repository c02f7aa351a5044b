use bomberman::{BOMB, EMPTY, MAX_SECONDS, MAX_SIDE};
use kit::Grid;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::generate(|rng, out| {
        let seconds = rng.skewed(1..=MAX_SECONDS);
        let density = rng.pick(&[0.01, 0.05, 0.15, 0.3, 0.5, 0.9]);
        let rows = rng.length(1..=MAX_SIDE);
        let columns = rng.length(1..=MAX_SIDE);
        let cell = |_, _| if rng.chance(density) { BOMB } else { EMPTY };
        writeln!(out, "{rows} {columns} {seconds}")?;
        Ok(out.write_all(Grid::from_fn(rows, columns, cell).text())?)
    })
}
