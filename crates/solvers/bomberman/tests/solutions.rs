use assert_cmd::Command;
use kit::{Grid, Rng};

const SOLUTIONS: [&str; 3] = [
    env!("CARGO_BIN_EXE_bomberman"),
    env!("CARGO_BIN_EXE_bomberman-brute"),
    env!("CARGO_BIN_EXE_bomberman-bitset"),
];

fn answers(input: &[u8]) -> [Vec<u8>; 3] {
    SOLUTIONS.map(|solution| {
        let run = Command::new(solution).write_stdin(input).assert().success();
        run.get_output().stdout.clone()
    })
}

#[test]
fn all_agree_on_random_grids() {
    let mut rng = Rng::new(1, 100);
    let sizes = [(1, 1), (9, 1), (1, 9), (7, 63), (7, 64), (7, 65), (5, 129), (200, 200)];
    for (rows, columns) in sizes {
        for seconds in [1, 2, 3, 4, 5, 7, 9, 999_999_997, 999_999_999, 1_000_000_000] {
            let density = rng.pick(&[0.03, 0.1, 0.3]);
            let grid = Grid::from_fn(rows, columns, |_, _| b".O"[usize::from(rng.chance(density))]);
            let header = format!("{rows} {columns} {seconds}\n");
            let [main, brute, bitset] = answers(&[header.as_bytes(), grid.text()].concat());
            assert!(main == brute && bitset == brute, "{header}");
        }
    }
}

#[test]
fn the_diagonal_is_full_at_second_five_however_the_file_was_saved() {
    for input in ["2 2 5\n.O\nO.\n", "\u{feff}2 2 5 \r\n\r\n.O \r\nO."] {
        for answer in answers(input.as_bytes()) {
            assert_eq!(answer, b"OO\nOO\n");
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_line() {
    let inputs = [
        ("1 1", 1),
        ("1 1 0\n.\n", 1),
        ("1 1 1000000001\n.\n", 1),
        ("201 1 1\n", 1),
        ("1 -1 1\n", 1),
        ("1 2 1\n.0\n", 2),
        ("2 2 1\n..\n.\n", 3),
        ("1 1 1\n.\nO\n", 3),
    ];
    let validator = env!("CARGO_BIN_EXE_bomberman-validate");
    for (input, line) in inputs {
        for program in [&SOLUTIONS[..], &[validator]].concat() {
            let refusal = Command::new(program).write_stdin(input).output().unwrap();
            let message = String::from_utf8_lossy(&refusal.stderr);
            assert_eq!(refusal.status.code(), Some(1), "{input:?}");
            assert!(message.contains(&format!("line {line}")), "{message}");
        }
    }
}
