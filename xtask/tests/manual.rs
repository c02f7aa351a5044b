//! The README and the guide say what the program does.

// Its commands are written for `sh`.
#![cfg(unix)]

mod copy;

use std::{env, fs};

use copy::{Copy, root};

/// What a line of a page prints, once its exit code has been checked.
fn typed(copy: &Copy, line: &str) -> String {
    let mut shell = copy.command("sh");
    shell.args(["-c", &line.replace("cargo xtask", "\"$0\""), env!("CARGO_BIN_EXE_xtask")]);
    let run = shell.assert().code(i32::from(line.contains("# exits 1")));
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn the_readmes_commands_work() {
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
        typed(&copy, example);
    }
}

#[test]
fn the_readmes_picture_is_real_output() {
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

/// An `sh` block is run, and a `text` block is part of what that printed. Any other is a file: the
/// statement's `page`, or a source that its first line names.
#[test]
fn the_guides_steps_work_in_order() {
    let guide = fs::read_to_string(root().join("docs/guide.md")).unwrap();
    let copy = Copy::new();
    let mut printed = String::new();
    for block in guide.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => printed = commands.lines().map(|line| typed(&copy, line)).collect(),
            ("text", excerpt) => {
                for line in excerpt.lines() {
                    assert!(printed.contains(line.trim()), "no `{line}` in:\n{printed}");
                }
            }
            ("page", text) => fs::write(copy.path("page.txt"), text).unwrap(),
            (_, file) => {
                let name = file.lines().next().unwrap().trim_start_matches(['/', '#', ' ']);
                fs::create_dir_all(copy.path(name).parent().unwrap()).unwrap();
                fs::write(copy.path(name), file).unwrap();
            }
        }
    }
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let quoted = readme.split("```").find(|block| block.starts_with("text\n")).unwrap();
    let (counterexample, _diagnosis) = quoted.split_once("\n\n").unwrap();
    assert!(guide.contains(counterexample), "the README's counterexample is not the guide's");
    assert!(copy.path("cases/best-run/largest-max.out").exists());
    assert!(fs::read_to_string(copy.path("submit.rs")).unwrap().contains("i64::MIN"));
    copy.xtask("validate best-run").success();
}
