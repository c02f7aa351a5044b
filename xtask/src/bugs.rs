//! Realistic mistakes, planted in right solutions. Tests check how small `stress` makes their
//! inputs, and the benchmark how fast.

pub struct Bug {
    pub problem: &'static str,
    pub name: &'static str,
    right: &'static str,
    wrong: &'static str,
}

const fn bug(
    problem: &'static str,
    name: &'static str,
    right: &'static str,
    wrong: &'static str,
) -> Bug {
    Bug { problem, name, right, wrong }
}

pub const BUGS: [Bug; 12] = [
    bug(
        "minesweeper",
        "last-column-missed",
        "u8::from(mine[y][x])",
        "u8::from(mine[y][x] && x < width)",
    ),
    bug("minesweeper", "sides-swapped", "[width, height]", "[height, width]"),
    bug("minesweeper", "previous-map-kept", "mine.fill([false; 102]);", ""),
    bug("minesweeper", "diagonal-missed", "(0..9)", "(0..8)"),
    bug("minesweeper", "three-bit-count", "match count {", "match count % 8 {"),
    bug("minesweeper", "64-bit-rows", "cell == b'*'", "cell == b'*' && c < 64"),
    bug("bomberman", "top-edge-missed", "y < rows &&", "y < rows && (y > 0 || r == 0) &&"),
    bug("bomberman", "sides-swapped", "x < columns)", "x < columns.min(rows))"),
    bug("bomberman", "blasts-in-a-chain", "!= b'O' {", "!= b'O' || hits[r][c] > 0 {"),
    bug("bomberman", "wrong-period", "if n == 1", "if n % 4 == 1"),
    bug("bomberman", "two-bit-count", "hits > 0 { b'.'", "hits % 4 > 0 { b'.'"),
    bug("bomberman", "64-bit-rows", "!= b'O' {", "!= b'O' || c >= 64 {"),
];

impl Bug {
    pub fn source(&self) -> String {
        let solution = match self.problem {
            "minesweeper" => include_str!("../programs/minesweeper.rs"),
            _ => include_str!("../programs/bomberman.rs"),
        };
        assert_eq!(
            solution.matches(self.right).count(),
            1,
            "{} has no single place to go",
            self.name
        );
        solution.replace(self.right, self.wrong)
    }
}
