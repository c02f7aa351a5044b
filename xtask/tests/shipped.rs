//! The judge, `kit` and the shipped problems together.

// The workspace is copied with `cp`.
#![cfg(unix)]

#[path = "../src/bugs.rs"]
mod bugs;
mod copy;

use std::fs;

use assert_cmd::Command;
use copy::Copy;
use predicates::str::contains;

fn cells(input: &str) -> usize {
    input.chars().filter(|character| ".*O".contains(*character)).count()
}

#[test]
fn every_solution_gets_the_verdict_expected_of_it() {
    Copy::new()
        .xtask("judge --all --time-scale 10")
        .success()
        .stdout(contains("as expected").count(2));
}

#[test]
fn the_cases_catch_each_planted_bug_and_stress_shrinks_it() {
    let copy = Copy::new();
    for bug in &bugs::BUGS {
        let (problem, file) = (bug.problem, format!("{}-{}.rs", bug.problem, bug.name));
        fs::write(copy.path(&file), bug.source()).unwrap();
        copy.xtask(&format!("judge {problem} -s {file} --fail-fast"))
            .code(1)
            .stdout(contains("rerun: "));
        let shrunk = |seed, jobs| {
            let run = copy.xtask(&format!("stress {problem} -s {file} --seed {seed} -j {jobs} --iterations 9999 --shrink-time 600s --time-scale 10")).code(1);
            let printed = String::from_utf8(run.get_output().stdout.clone()).unwrap();
            fs::read_to_string(
                copy.path(printed.split_once("kept as: ").unwrap().1.lines().next().unwrap()),
            )
            .unwrap()
        };
        let inputs = [shrunk(1, 1), shrunk(1, 3), shrunk(5000, 2)];
        assert_eq!(inputs[0], inputs[1], "{file}");
        for input in inputs {
            match bug.name {
                "64-bit-rows" => assert_eq!(
                    (cells(&input), input.lines().last().unwrap().len()),
                    (65, 65),
                    "{file}: {input}"
                ),
                _ => assert!(cells(&input) <= 12, "{file}: {input}"),
            }
        }
    }
}

#[test]
fn the_generators_print_only_valid_inputs_on_which_main_is_right() {
    let copy = Copy::new();
    for problem in ["minesweeper", "bomberman"] {
        copy.xtask(&format!("stress {problem} --seed 1 --iterations 64 --time-scale 10"))
            .success()
            .stderr("");
    }
}

#[test]
fn bundles_compile_with_plain_rustc_and_leave_out_the_random_source() {
    let copy = Copy::new();
    copy.xtask("new 1000").success();
    fs::write(copy.path("five.txt"), "5").unwrap();
    copy.xtask("add 1000 --input five.txt --output five.txt").success().stdout(contains("1 AC"));
    for problem in ["minesweeper", "bomberman", "1000"] {
        copy.xtask(&format!("bundle {problem} -o bundle.rs")).success();
        assert!(!fs::read_to_string(copy.path("bundle.rs")).unwrap().contains("struct Rng"));
        Command::new("rustc")
            .args(["--edition", "2021", "-O", "-Dwarnings", "bundle.rs"])
            .current_dir(copy.path(""))
            .assert()
            .success();
    }
}

/// An executable gets no mutants, so this is quick, and holds for the other sources alone.
#[test]
fn from_the_samples_alone_harden_rejects_each_planted_bug() {
    let copy = Copy::new();
    for problem in ["minesweeper", "bomberman"] {
        copy.xtask(&format!("judge {problem} --case sample-1")).success();
        fs::create_dir(copy.path(&format!("{problem}-samples"))).unwrap();
        for file in fs::read_dir(copy.path(&format!("cases/{problem}"))).unwrap() {
            let (path, name) = file.map(|file| (file.path(), file.file_name())).unwrap();
            if ["sample", "input.shape"].iter().any(|kept| name.to_string_lossy().starts_with(kept))
            {
                fs::copy(path, copy.path(&format!("{problem}-samples")).join(name)).unwrap();
            }
        }
        copy.xtask(&format!(
            "harden {problem}-samples --from target/online-judge/{problem} --time 600s"
        ))
        .success();
    }
    for bug in &bugs::BUGS {
        fs::write(copy.path("bug.rs"), bug.source()).unwrap();
        let judged = copy.xtask(&format!("judge {}-samples -s bug.rs --fail-fast", bug.problem));
        judged.code(1).stdout(contains("rerun: "));
    }
}
