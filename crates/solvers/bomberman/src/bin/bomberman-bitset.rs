//! Each row is a few words of bits, and a blast is two shifts and the rows on either side.
//! O(R·C/64) a round, after O(R·C) to pack the grid.

use bomberman::{BOMB, EMPTY};
use kit::Grid;
use std::io::Write;
use std::process::ExitCode;

const WORDS: usize = bomberman::MAX_SIDE / 64 + 1;
type Row = [u64; WORDS];

fn main() -> ExitCode {
    kit::run(|input, out| {
        let (start, seconds) = bomberman::read(input)?;
        Ok(out.write_all(after(start, seconds).text())?)
    })
}

fn after(start: Grid, seconds: u32) -> Grid {
    let (height, width) = (start.height(), start.width());
    let full = pack(&vec![BOMB; width]);
    let mut rows: Vec<Row> = (0..height).map(|row| pack(start.row(row))).collect();
    if seconds % 2 == 0 {
        rows.fill(full);
    } else if seconds > 1 {
        for _ in 0..2 - seconds / 2 % 2 {
            rows = (0..height).map(|row| survivors(&rows, row, full)).collect();
        }
    }
    Grid::from_fn(height, width, |row, column| {
        [EMPTY, BOMB][(rows[row][column / 64] >> (column % 64) & 1) as usize]
    })
}

fn pack(cells: &[u8]) -> Row {
    let mut row = [0; WORDS];
    for (column, &cell) in cells.iter().enumerate() {
        row[column / 64] |= u64::from(cell == BOMB) << (column % 64);
    }
    row
}

fn survivors(rows: &[Row], row: usize, full: Row) -> Row {
    let bits = |row: usize, word: usize| *rows.get(row).and_then(|row| row.get(word)).unwrap_or(&0);
    std::array::from_fn(|word| {
        let own = bits(row, word);
        let from_left = own << 1 | bits(row, word.wrapping_sub(1)) >> 63;
        let from_right = own >> 1 | bits(row, word + 1) << 63;
        let vertical = bits(row.wrapping_sub(1), word) | bits(row + 1, word);
        full[word] & !(own | from_left | from_right | vertical)
    })
}
