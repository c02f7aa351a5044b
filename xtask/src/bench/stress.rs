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
