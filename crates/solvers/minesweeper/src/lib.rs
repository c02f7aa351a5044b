//! The input format, which every solution and the validator share.

use kit::{Grid, Result, Scanner};

pub const MINE: u8 = b'*';
pub const EMPTY: u8 = b'.';
pub const MAX_MAPS: usize = 100;
pub const MAX_SIDE: usize = 100;

/// Reads the whole input, and hands over each map as it arrives.
pub fn for_each_map(input: &mut Scanner, mut visit: impl FnMut(Grid) -> Result) -> Result {
    let maps = input.int_in(1..=MAX_MAPS, "the number of maps")?;
    input.end_line()?;
    for _ in 0..maps {
        let width = input.int_in(1..=MAX_SIDE, "the width X")?;
        let height = input.int_in(1..=MAX_SIDE, "the height Y")?;
        input.end_line()?;
        visit(input.grid_of(height, width, &[EMPTY, MINE])?)?;
    }
    input.finish()
}
