use assert_cmd::Command;
use kit::{Grid, Rng};

const SOLUTIONS: [&str; 3] = [
    env!("CARGO_BIN_EXE_minesweeper"),
    env!("CARGO_BIN_EXE_minesweeper-brute"),
    env!("CARGO_BIN_EXE_minesweeper-scatter"),
];

fn answers(input: &[u8]) -> [Vec<u8>; 3] {
    SOLUTIONS.map(|solution| {
        let run = Command::new(solution).write_stdin(input).assert().success();
        run.get_output().stdout.clone()
    })
}

#[test]
fn all_agree_on_random_maps() {
    let mut rng = Rng::new(1, 100);
    for width in [1, 2, 3, 15, 16, 17, 63, 64, 65, 100] {
        let mut input = b"20\n".to_vec();
        for height in [1, 2, 3, 64, 100].repeat(4) {
            let density = rng.pick(&[0.0, 0.05, 0.3, 0.9, 1.0]);
            let map = Grid::from_fn(height, width, |_, _| b".*"[usize::from(rng.chance(density))]);
            input.extend(format!("{width} {height}\n").bytes());
            input.extend(map.text());
        }
        let [main, brute, scatter] = answers(&input);
        assert!(main == brute && scatter == brute, "width {width}");
    }
}

#[test]
fn an_untidy_file_reads_as_a_clean_one() {
    for answer in answers("\u{feff}1 \r\n\r\n4 2\r\n*... \r\n\r\n.*..".as_bytes()) {
        assert_eq!(answer, b"*21.\n2*1.\n");
    }
}

#[test]
fn bad_input_is_refused_with_its_line() {
    let inputs = [
        ("", 1),
        ("101\n", 1),
        ("1\n-1 1\n.\n", 2),
        ("1\n99999999999 99999999999\n", 2),
        ("1\n2 1\n.\n", 3),
        ("1\n1 1\nx\n", 3),
        ("1\n1 2\n.\n", 4),
        ("1\n1 1\n.\n.\n", 4),
    ];
    let validator = env!("CARGO_BIN_EXE_minesweeper-validate");
    for program in SOLUTIONS.into_iter().chain([validator]) {
        for (input, line) in inputs {
            let run = Command::new(program).write_stdin(input).assert().code(1);
            let message = String::from_utf8_lossy(&run.get_output().stderr);
            assert!(message.contains(&format!("line {line}")), "{message}");
        }
    }
}
