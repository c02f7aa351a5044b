//! The input format, which every solution and the validator share.

use kit::{Grid, Result, Scanner};

pub const BOMB: u8 = b'O';
pub const EMPTY: u8 = b'.';
pub const MAX_SIDE: usize = 200;
pub const MAX_SECONDS: u32 = 1_000_000_000;

/// Reads the whole input: the grid at second 0, and N.
pub fn read(input: &mut Scanner) -> Result<(Grid, u32)> {
    let rows = input.int_in(1..=MAX_SIDE, "the number of rows R")?;
    let columns = input.int_in(1..=MAX_SIDE, "the number of columns C")?;
    let seconds = input.int_in(1..=MAX_SECONDS, "the number of seconds N")?;
    input.end_line()?;
    let grid = input.grid_of(rows, columns, &[EMPTY, BOMB])?;
    input.finish()?;
    Ok((grid, seconds))
}
