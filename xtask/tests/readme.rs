//! The README says what the program does.

// Its commands are written for `sh`.
#![cfg(unix)]

mod copy;

use copy::{Copy, root};
use std::{env, fs};

#[test]
fn its_example_commands_work() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let blocks = readme.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let examples: Vec<&str> =
        blocks.flat_map(str::lines).filter(|line| line.contains("cargo xtask")).collect();
    assert!(examples.len() >= 10);
    let copy = Copy::new();
    let has_python = which::which("python3").is_ok();
    assert!(has_python || env::var_os("CI").is_none(), "CI must have python3");
    for example in examples {
        if !has_python && example.contains("-s sets") {
            eprintln!("skipped, since it needs python3: {example}");
            continue;
        }
        let mut shell = copy.command("sh");
        shell.args(["-c", &example.replace("cargo xtask", "\"$0\""), env!("CARGO_BIN_EXE_xtask")]);
        shell.assert().code(i32::from(example.contains("# exits 1")));
    }
}

#[test]
fn its_picture_is_real_output() {
    let run =
        Copy::new().xtask("judge minesweeper -s wraps --case sample-1 --color always").success();
    let printed = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    // The paragraph between the timed lines.
    let picture = anstyle_svg::Term::new().render_svg(printed.split("\n\n").nth(1).unwrap());
    let path = root().join("docs/diff.svg");
    if env::var_os("UPDATE_PICTURE").is_some() {
        fs::write(&path, &picture).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == picture, "redraw it with UPDATE_PICTURE=1");
}
