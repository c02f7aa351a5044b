//! What many cases cost, and a long dialogue.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Result, ensure};

use super::lab::{Lab, feed, plain};
use super::measure::{Row, medians, seconds, spawn};

pub fn tiny_cases(lab: &Lab) -> Result<()> {
    let mut solver = plain(lab.compile("copy")?);
    let inputs = make_cases(lab, "thousand", 1000)?;
    make_cases(lab, "many", 10_000)?;
    let judge = |folder, jobs| lab.time(&["judge", folder, "--cmd", "./copy", "-j", jobs]);
    let mut bare_loop =
        || seconds(|| inputs.iter().try_for_each(|input| feed(&mut solver, input).map(drop)));
    let [floor, serial, parallel] = medians(
        11,
        [&mut bare_loop, &mut || judge("thousand", "1"), &mut || judge("thousand", "2")],
    )?;
    let mut row = Row::ratio("1,000 tiny cases, -j 1", serial, floor, 1.15);
    if let Some(mut oj) = lab.oj("thousand", "./copy") {
        let [floor, theirs] = medians(1, [&mut bare_loop, &mut || Ok(spawn(&mut oj, 0)?.seconds)])?;
        row.oj = format!("{:.1}×", theirs / floor);
    }
    row.print();
    Row::ratio("1,000 tiny cases, -j 2", parallel, floor, 0.8).print();
    let [few, many] = medians(3, [&mut || judge("thousand", "1"), &mut || judge("many", "1")])?;
    Row::ratio("10,000 tiny cases, against our 1,000", many, few, 11.0).print();
    Ok(())
}

pub fn dialogue(lab: &Lab) -> Result<()> {
    let talk = lab.compile("talk")?;
    fs::write(lab.folder("dialogue")?.join("1.in"), "")?;
    let on_plain_pipes = || {
        let ((questions, asked), (answers, answered)) = (io::pipe()?, io::pipe()?);
        let mut solution = plain(&talk).stdin(questions).stdout(answered).spawn()?;
        let interactor = plain(&talk).arg("asks").stdin(answers).stdout(asked).status()?;
        ensure!(solution.wait()?.success() && interactor.success(), "the dialogue failed");
        Ok(())
    };
    let words =
        ["judge", "dialogue", "--cmd", "./talk", "--interactor", "talk", "--time-scale", "10"];
    let [floor, ours] = medians(5, [&mut || seconds(on_plain_pipes), &mut || lab.time(&words)])?;
    Row::ratio("100,000 interactive exchanges", ours, floor, 1.3).print();
    Ok(())
}

pub fn import(lab: &Lab) -> Result<()> {
    make_cases(lab, "source", 2000)?;
    let (mut copies, mut imports) = (0.., 0..);
    let shell = |line: &str| {
        Ok(spawn(plain("sh").args(["-c", line]).current_dir(lab.path("")), 0)?.seconds)
    };
    let [floor, ours] = medians(
        7,
        [
            &mut || shell(&format!("cp -r source copy{} && sync -f .", copies.next().unwrap_or(0))),
            &mut || lab.time(&["import", &format!("p{}", imports.next().unwrap_or(0)), "source"]),
        ],
    )?;
    Row::ratio("import of 2,000 cases", ours, floor, 5.0).print();
    Ok(())
}

fn make_cases(lab: &Lab, folder: &str, count: usize) -> Result<Vec<PathBuf>> {
    let dir = lab.folder(folder)?;
    let make = |number| {
        let input = dir.join(format!("{number}.in"));
        fs::write(&input, format!("{number} {count}\n"))?;
        fs::copy(&input, input.with_extension("out"))?;
        Ok(input)
    };
    (0..count).map(make).collect()
}
