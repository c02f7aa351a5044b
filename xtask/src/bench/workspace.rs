//! What the shipped solvers cost, and how long a user of the workspace waits.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use anyhow::Result;

use super::lab::{Lab, feed, plain};
use super::measure::{Row, medians, seconds, spawn};

pub fn solvers(lab: &Lab) -> Result<()> {
    let mut copy = plain(lab.compile("copy")?);
    for (problem, case) in [("minesweeper", "largest"), ("bomberman", "largest-dense")] {
        let input = lab.root.join(format!("cases/{problem}/{case}.in"));
        let mut solver = plain(lab.release_build(problem, problem)?);
        let run = |program: &mut _| seconds(|| feed(program, &input).map(drop));
        let [floor, ours] = medians(501, [&mut || run(&mut copy), &mut || run(&mut solver)])?;
        Row::ratio(&format!("{problem} on its largest input"), ours, floor, 1.2).print();
    }
    Ok(())
}

/// Our first build is measured against this one's.
const LAST_RELEASE: &str = "f37ed0d";

/// Measures the last commit, with its dependencies already downloaded.
pub fn waits(lab: &Lab) -> Result<()> {
    let cargo_in = |dir: &Path, words: &[&str]| {
        let mut command = plain("cargo");
        command.args(words).current_dir(dir).env_remove("CARGO_TARGET_DIR").stderr(Stdio::null());
        anyhow::Ok(spawn(&mut command, 0)?.seconds)
    };
    let first_build = |commit: &str| {
        let clone = lab.path(commit);
        let _ = fs::remove_dir_all(&clone);
        spawn(plain("git").args(["clone", "--quiet"]).arg(&lab.root).arg(&clone), 0)?;
        spawn(plain("git").args(["checkout", "--quiet", commit]).current_dir(&clone), 0)?;
        cargo_in(&clone, &["fetch"]).and(cargo_in(&clone, &["xtask", "judge"]))
    };
    // In this order, a machine that drifts favours neither.
    let [a, b, c, d] = [LAST_RELEASE, "HEAD", "HEAD", LAST_RELEASE].map(first_build);
    Row::ratio("a fresh clone to its verdicts", b?.midpoint(c?), a?.midpoint(d?), 0.7).print();

    let clone = lab.path("HEAD");
    let cargo = |words: &[&str]| cargo_in(&clone, words);
    let [after_saving] = medians(
        5,
        [&mut || {
            writeln!(
                OpenOptions::new()
                    .append(true)
                    .open(clone.join("crates/solvers/bomberman/src/main.rs"))?,
                "// saved"
            )?;
            cargo(&["xtask", "judge", "bomberman"])
        }],
    )?;
    Row::wait("saving a solver to its verdicts", after_saving, 1.5).print();
    let [floor, ours] =
        medians(21, [&mut || cargo(&["build", "--release"]), &mut || cargo(&["xtask", "judge"])])?;
    Row::ratio("cargo xtask judge, nothing changed", ours, floor, 5.0).print();
    Ok(())
}

/// The round of warm-up and one more leave the precompiled header in place.
pub fn saves(lab: &Lab) -> Result<()> {
    let cpp = "#include <bits/stdc++.h>\nint main() { std::vector<int> a(3); for (int &x : a) std::cin >> x; std::sort(a.begin(), a.end()); std::cout << a[0]; }";
    let java = "class Main { public static void main(String[] a) { System.out.println(1); } }";
    let jobs = [
        ("a C++ save", "main.cpp", cpp, "g++ -std=gnu++2b -O2 main.cpp -o .program", 0.35),
        (
            "a Java save",
            "Main.java",
            java,
            "javac -d .classes Main.java && java -cp .classes Main",
            1.0,
        ),
    ];
    for (work, file, source, by_hand, goal) in jobs {
        let (dir, mut saves) = (lab.folder(work)?, 0);
        fs::write(dir.join("1.in"), "3 1 2").and(fs::write(dir.join("1.out"), "1"))?;
        let mut save_and_judge = || {
            saves += 1;
            fs::write(dir.join(file), format!("{source} // {saves}"))?;
            Ok(spawn(&mut lab.judge(&["judge", work])?, 0)?.seconds)
        };
        save_and_judge()?;
        let mut compile =
            || Ok(spawn(plain("sh").args(["-c", by_hand]).current_dir(&dir), 0)?.seconds);
        let [ours, floor] = medians(5, [&mut save_and_judge, &mut compile])?;
        Row::ratio(&format!("{work} to its verdict"), ours, floor, goal).print();
    }
    Ok(())
}
