//! What the shipped solvers cost, and how long a user of the workspace waits.

use super::lab::{Lab, feed, plain};
use super::measure::{Row, medians, seconds, spawn};
use crate::bugs::BUGS;
use anyhow::Result;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::process::Stdio;

pub fn solvers(lab: &Lab) -> Result<()> {
    let mut copy = plain(lab.compile("copy")?);
    for (problem, case) in [("minesweeper", "largest"), ("bomberman", "largest-dense")] {
        let input = lab.root.join(format!("cases/{problem}/{case}.in"));
        let mut solver = plain(lab.solver(problem, problem)?);
        let run = |program: &mut _| seconds(|| feed(program, &input).map(drop));
        let [floor, ours] = medians(501, [&mut || run(&mut copy), &mut || run(&mut solver)])?;
        Row::ratio(&format!("{problem} on its largest input"), ours, floor, 1.2).print();
    }
    Ok(())
}

pub fn stress_iterations(lab: &Lab) -> Result<()> {
    const ITERATIONS: usize = 500;
    let dir = lab.folder("empty")?;
    // A generator that ignores SIZE keeps every input small, and equally so on both sides.
    lab.compile("pair")?;
    let mut copy = plain(lab.compile("copy")?);
    fs::copy(lab.path("copy"), lab.path("twin"))?;
    let (input, mut twin) = (dir.join(".input"), plain(lab.path("twin")));
    let mut generator = plain(lab.path("pair"));
    generator.args(["1", "1"]);
    let mut bare_iteration = || {
        let generated = generator.output()?.stdout;
        let _ = fs::remove_file(&input);
        File::create(&input)?.write_all(&generated)?;
        feed(&mut copy, &input).and(feed(&mut twin, &input)).map(drop)
    };
    let count = ITERATIONS.to_string();
    let words = [
        "stress",
        "empty",
        "-s",
        "copy",
        "--against",
        "twin",
        "--gen",
        "pair",
        "-j",
        "1",
        "--iterations",
        &count,
    ];
    let [floor, ours] = medians(
        5,
        [&mut || seconds(|| (0..ITERATIONS).try_for_each(|_| bare_iteration())), &mut || {
            Ok(spawn(&mut lab.judge(&words)?, 0)?.seconds)
        }],
    )?;
    Row::ratio("500 stress iterations, -j 1", ours, floor, 1.5).print();
    Ok(())
}

/// Each is given as a source file, so the time includes compiling it.
pub fn planted_bugs(lab: &Lab) -> Result<()> {
    for bug in &BUGS {
        let mut slowest: f64 = 0.0;
        spawn(lab.judge(&["stress", bug.problem, "--iterations", "1"])?.current_dir(&lab.root), 0)?;
        let source = lab.path(&format!("{}-{}.rs", bug.problem, bug.name));
        fs::write(&source, bug.source())?;
        for seed in ["1000", "2000", "3000", "4000", "5000"] {
            let mut stress = lab.judge(&["stress", bug.problem, "--seed", seed, "-s"])?;
            slowest = slowest.max(spawn(stress.arg(&source).current_dir(&lab.root), 1)?.seconds);
        }
        Row::wait(&format!("{} {}, worst of 5", bug.problem, bug.name), slowest, 5.0).print();
    }
    Ok(())
}

/// Measures the last commit, with its dependencies already downloaded.
pub fn waits(lab: &Lab) -> Result<()> {
    let clone = lab.path("clone");
    spawn(plain("git").args(["clone", "--quiet"]).arg(&lab.root).arg(&clone), 0)?;
    let cargo = |words: &[&str]| {
        let mut command = plain("cargo");
        Ok(spawn(
            command
                .args(words)
                .current_dir(&clone)
                .env_remove("CARGO_TARGET_DIR")
                .stderr(Stdio::null()),
            0,
        )?
        .seconds)
    };
    Row::wait("a fresh clone to its verdicts", cargo(&["xtask", "judge"])?, 60.0).print();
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
        ("a C++ save", "main.cpp", cpp, "g++ -std=gnu++20 -O2 main.cpp -o .program", 0.35),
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

pub fn growth(lab: &Lab) -> Result<()> {
    let (dir, mut right, mut slowest) = (lab.folder("growth")?, 0, 0f64);
    fs::write(dir.join("input.shape"), "N\nA[N]\n1 <= N <= 200000\n1 <= A <= 10^9")?;
    let read = "let a: Vec<i64> = std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect();";
    let falls = [
        ("linear.rs", "a.iter().scan(0, |top, &x| { *top = x.max(*top); Some(*top - x) })"),
        ("square.rs", "(0..a.len()).flat_map(|j| a[..=j].iter().map(|x| x - a[j]).max())"),
    ];
    for (file, falls) in falls {
        fs::write(
            dir.join(file),
            format!("fn main() {{ {read} println!(\"{{:?}}\", {falls}.max()); }}"),
        )?;
    }
    for _ in 0..20 {
        let words = ["compare", "growth", "--growth", "--json", "growth.json"];
        slowest = slowest.max(spawn(&mut lab.judge(&words)?, 0)?.seconds);
        let report: serde_json::Value =
            serde_json::from_slice(&fs::read(lab.path("growth.json"))?)?;
        let is_near = |index: usize| {
            report["growth"][index]["exponent"]
                .as_f64()
                .is_some_and(|exponent| (exponent - 1.0 - index as f64).abs() <= 0.25)
        };
        right += usize::from(is_near(0) && is_near(1));
    }
    let (work, result) =
        ("growth: exponents within 0.25 of 1 and 2".into(), format!("{right} of 20"));
    Row { work, result, goal: "19 of 20".into(), met: right >= 19, ..Row::default() }.print();
    Row::wait("growth: the slowest of those runs", slowest, 30.0).print();
    Ok(())
}
