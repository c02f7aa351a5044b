//! The statement, second by second. For a huge N it waits until a state comes back and skips the
//! whole cycles, whatever their length. O(R·C) a second played.

use bomberman::{BOMB, EMPTY};
use kit::Grid;
use std::collections::HashMap;
use std::io::Write;
use std::process::ExitCode;

/// Each cell of the playing grid holds its bomb's age in seconds, or this.
const NO_BOMB: u8 = u8::MAX;

fn main() -> ExitCode {
    kit::run(|input, out| {
        let (start, seconds) = bomberman::read(input)?;
        Ok(out.write_all(after(start, seconds).text())?)
    })
}

fn after(start: Grid, seconds: u32) -> Grid {
    let mut ages = map(&start, |cell| if cell == BOMB { 0 } else { NO_BOMB });
    let mut first_seen = HashMap::new();
    let mut now = 0;
    while now < seconds {
        now += 1;
        ages = play(&ages, now);
        if let Some(earlier) = first_seen.insert((ages.clone(), now % 2), now) {
            now = seconds - (seconds - now) % (now - earlier);
            first_seen.clear();
        }
    }
    map(&ages, |age| if age == NO_BOMB { EMPTY } else { BOMB })
}

fn play(before: &Grid, second: u32) -> Grid {
    let aged = map(before, |age| match age {
        NO_BOMB if second % 2 == 0 => 0,
        NO_BOMB => NO_BOMB,
        age => age + 1,
    });
    let mut next = aged.clone();
    for bomb in aged.positions().filter(|&at| aged[at] == 3) {
        for at in aged.neighbours4(bomb).chain([bomb]) {
            next[at] = NO_BOMB;
        }
    }
    next
}

fn map(grid: &Grid, change: impl Fn(u8) -> u8) -> Grid {
    Grid::from_fn(grid.height(), grid.width(), |row, column| change(grid[(row, column)]))
}
