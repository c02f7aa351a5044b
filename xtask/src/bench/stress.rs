//! How quickly `stress` tries inputs, and finds bugs.

use std::fs::{self, File};
use std::io::Write;

use anyhow::Result;

use super::lab::{Lab, feed, plain};
use super::measure::{Row, medians, seconds, spawn};
use crate::bugs::BUGS;

const ITERATIONS: usize = 500;

pub fn iterations(lab: &Lab) -> Result<()> {
    let mut copy = plain(lab.compile("copy")?);
    fs::copy(lab.path("copy"), lab.path("twin"))?;
    let (input, mut twin) = (lab.folder("empty")?.join(".input"), plain(lab.path("twin")));
    let mut run_both = || feed(&mut copy, &input).and(feed(&mut twin, &input)).map(drop);
    let stress = |own: &[&str]| {
        let words = ["stress", "-s", "copy", "--against", "twin", "-j", "1", "--iterations"];
        lab.time(&[&words[..], &[&ITERATIONS.to_string()], own].concat())
    };

    // A generator that ignores SIZE keeps every input small, and equally so on both sides.
    let mut generator = plain(lab.compile("pair")?);
    generator.args(["1", "1"]);
    let mut bare_iteration = |_| {
        let generated = generator.output()?.stdout;
        let _ = fs::remove_file(&input);
        File::create(&input)?.write_all(&generated)?;
        run_both()
    };
    let [floor, ours] = medians(
        5,
        [&mut || seconds(|| (0..ITERATIONS).try_for_each(&mut bare_iteration)), &mut || {
            stress(&["empty", "--gen", "pair"])
        }],
    )?;
    Row::ratio("500 stress iterations, -j 1", ours, floor, 1.5).print();

    let shape = "N K\nA[N]\n1 <= K <= N <= 100\n1 <= A <= 10^9";
    fs::write(lab.folder("shaped")?.join("input.shape"), shape)?;
    let [floor, ours] = medians(
        11,
        [&mut || seconds(|| (0..ITERATIONS).try_for_each(|_| run_both())), &mut || {
            stress(&["shaped"])
        }],
    )?;
    Row::ratio("the same with a shape", ours, floor, 1.2).print();
    Ok(())
}

/// A language, its source, how many inputs are timed, and the goal.
const WARM: [(&str, &str, usize, f64); 4] = [
    ("C++", "sum.cpp", 5000, 3.5),
    ("Rust", "sum.rs", 5000, 1.5),
    ("Python", "sum.py", 2000, 8.0),
    ("Java", "Sum.java", 5000, 50.0),
];

/// The time for one small input, against a loop that starts both programs.
pub fn warm_runs(lab: &Lab) -> Result<()> {
    for (language, name, inputs, goal) in WARM {
        let (dir, source) = (lab.folder(name)?, lab.root.join("xtask/programs").join(name));
        let (input, binary) = (dir.join("1.in"), lab.path("sum"));
        fs::write(dir.join("input.shape"), "N\nA[N]\n1 <= N <= 10\n1 <= A <= 10^9")?;
        fs::write(&input, "3\n1 2 3\n").and_then(|()| fs::write(dir.join("1.out"), "6\n"))?;
        for copy in ["main", "brute"] {
            fs::copy(
                &source,
                dir.join(copy).with_extension(source.extension().unwrap_or_default()),
            )?;
        }
        let mut bare = plain(&binary);
        match language {
            "C++" => _ = spawn(plain("g++").args(["-O2", "-o"]).arg(&binary).arg(&source), 0)?,
            "Rust" => drop(lab.compile("sum")?),
            "Python" => {
                bare = plain("python3");
                bare.arg(&source);
            }
            _ => {
                spawn(plain("javac").arg("-d").arg(lab.path("classes")).arg(&source), 0)?;
                bare = plain("java");
                bare.args(["-XX:+UseSerialGC", "-cp"]).arg(lab.path("classes")).arg("Sum");
            }
        }
        let bare_inputs = (inputs as f64 / goal / 4.0) as usize;
        let [floor, ours] = medians(
            3,
            [
                &mut || {
                    let run_both =
                        || (0..2 * bare_inputs).try_for_each(|_| feed(&mut bare, &input).map(drop));
                    Ok(seconds(run_both)? / bare_inputs as f64)
                },
                &mut || {
                    Ok(lab.time(&[
                        "stress",
                        name,
                        "-j",
                        "1",
                        "--iterations",
                        &inputs.to_string(),
                    ])? / inputs as f64)
                },
            ],
        )?;
        Row::speed_up(&format!("a stress input in {language}, -j 1"), ours, floor, goal).print();
    }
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
