//! What judging costs on any folder of cases, and how true its clock is.

use super::lab::{Lab, feed, plain};
use super::measure::{Row, median, medians, seconds, spawn, time};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const MOST_MIB: f64 = 32.0;

pub fn tiny_cases(lab: &Lab) -> Result<()> {
    let mut solver = plain(lab.compile("copy")?);
    let inputs = make_cases(lab, "thousand", 1000)?;
    make_cases(lab, "many", 10_000)?;
    let judge = |folder, jobs| {
        Ok(spawn(&mut lab.judge(&["judge", folder, "--cmd", "./copy", "-j", jobs])?, 0)?.seconds)
    };
    let mut bare_loop =
        || seconds(|| inputs.iter().try_for_each(|input| feed(&mut solver, input).map(drop)));
    let [floor, serial, parallel] = medians(
        11,
        [&mut bare_loop, &mut || judge("thousand", "1"), &mut || judge("thousand", "2")],
    )?;
    let mut row = Row::ratio("1,000 tiny cases, -j 1", serial, floor, 1.3);
    if let Some(mut oj) = oj(lab, "thousand", "./copy") {
        let [floor, theirs] = medians(1, [&mut bare_loop, &mut || Ok(spawn(&mut oj, 0)?.seconds)])?;
        row.oj = format!("{:.1}×", theirs / floor);
    }
    row.print();
    Row::ratio("1,000 tiny cases, -j 2", parallel, floor, 0.8).print();
    let [few, many] = medians(3, [&mut || judge("thousand", "1"), &mut || judge("many", "1")])?;
    Row::ratio("10,000 tiny cases, against our 1,000", many, few, 11.0).print();
    Ok(())
}

pub fn large_outputs(lab: &Lab) -> Result<()> {
    // The solver is `cat`. Each row gives megabytes, then the input's line and its last byte.
    let rows = [
        ("50 MB, right", 50, "123456789\n", b'\n', 0, 2.0),
        ("50 MB, wrong in the last line", 50, "123456789\n", b'x', 1, 2.0),
        ("50 MB, every line wrong", 50, "123456780\n", b'\n', 1, 3.0),
        ("50 MB on one line, wrong at its end", 50, "123456789 ", b'x', 1, 3.0),
        ("500 MB, right", 500, "123456789\n", b'\n', 0, 3.0),
    ];
    let dir = lab.folder("large")?;
    let (input, answer, copy) = (dir.join("1.in"), dir.join("1.out"), lab.path("copied"));
    for (work, megabytes, line, last, code, most) in rows {
        write_large(&input, megabytes, line, last)?;
        write_large(&answer, megabytes, &line.replace('0', "9"), b'\n')?;
        let mut peak: f64 = 0.0;
        let [floor, ours] = medians(
            7,
            [
                &mut || {
                    seconds(|| {
                        plain("cat")
                            .stdin(File::open(&input)?)
                            .stdout(File::create(&copy)?)
                            .status()?;
                        spawn(plain("cmp").arg(&copy).arg(&answer), code)?;
                        Ok(fs::remove_file(&copy)?)
                    })
                },
                &mut || {
                    let cost = spawn(
                        &mut lab.judge(&[
                            "judge",
                            "large",
                            "--cmd",
                            "cat",
                            "--output-limit",
                            "1GiB",
                        ])?,
                        code,
                    )?;
                    peak = peak.max(cost.peak_mib);
                    Ok(cost.seconds)
                },
            ],
        )?;
        let mut row = Row::ratio(work, ours, floor, most);
        row.result += &format!(", {peak:.0} MiB");
        row.goal += &format!(", {MOST_MIB} MiB");
        row.met &= peak <= MOST_MIB;
        if let Some(mut oj) =
            oj(lab, "large", "cat").filter(|_| megabytes == 50 && line == "123456789\n")
        {
            let cost = spawn(&mut oj, code)?;
            row.oj = format!("{:.0}×, {:.0} MiB", cost.seconds / floor, cost.peak_mib);
        }
        row.print();
    }
    Ok(())
}

pub fn reported_time(lab: &Lab) -> Result<()> {
    let mut solver = plain(lab.compile("spin")?);
    solver.arg("100");
    let steps = steps_taking(lab, 0.0005)?;
    let dir = lab.folder("short")?;
    for number in 0..100 {
        fs::write(dir.join(format!("{number}.in")), format!("{steps}\n"))?;
        fs::write(dir.join(format!("{number}.out")), "ok\n")?;
    }
    let [floor, ours] = medians(
        9,
        [
            &mut || {
                Ok(median(
                    (0..100)
                        .map(|_| feed(&mut solver, &dir.join("0.in")))
                        .collect::<Result<_>>()?,
                ))
            },
            &mut || {
                let report =
                    report(lab.judge(&["judge", "short", "--cmd", "./spin 100", "-j", "1"])?)?;
                let results = report["results"].as_array().context("no results")?;
                Ok(median(results.iter().filter_map(|result| result["cpu_ms"].as_f64()).collect())
                    / 1000.0)
            },
        ],
    )?;
    let (result, met) =
        (format!("{:+.2} ms", 1000.0 * (ours - floor)), (ours - floor).abs() <= 0.0003);
    Row {
        work: "time reported for a 1 ms solver".into(),
        ours: time(ours),
        floor: time(floor),
        result,
        goal: "±0.3 ms".into(),
        met,
        ..Row::default()
    }
    .print();
    Ok(())
}

pub fn ranking(lab: &Lab) -> Result<()> {
    fs::copy(lab.compile("spin")?, lab.path("twin"))?;
    let dir = lab.folder("case")?;
    fs::write(dir.join("1.in"), format!("{}\n", steps_taking(lab, 0.05)?))?;
    fs::write(dir.join("1.out"), "ok\n")?;
    for (work, rival, rank) in [
        ("compare: two copies tie", "./twin 100", 1),
        ("compare: 20% more work on 50 ms is slower", "./twin 120", 2),
    ] {
        let mut right = 0;
        for _ in 0..20 {
            let report =
                report(lab.judge(&["compare", "case", "--cmd", "./spin 100", "--cmd", rival])?)?;
            let last = &report["ranking"][1];
            right += usize::from(last["rank"] == rank && (rank == 1 || last["solution"] == rival));
        }
        Row {
            work: work.into(),
            result: format!("{right} of 20"),
            goal: "19 of 20".into(),
            met: right >= 19,
            ..Row::default()
        }
        .print();
    }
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

/// In pieces, since whatever we start inherits our peak memory. It ends with `last` and a newline.
fn write_large(path: &Path, megabytes: usize, line: &str, last: u8) -> Result<()> {
    let (mut file, piece) = (File::create(path)?, line.repeat(100_000 / line.len()));
    (0..10 * megabytes).try_for_each(|_| file.write_all(piece.as_bytes()))?;
    file.write_all(&[b'0', last, b'\n'])?;
    Ok(file.sync_all()?)
}

/// How many steps `spin` does in about that many seconds.
fn steps_taking(lab: &Lab, seconds: f64) -> Result<u64> {
    const SAMPLE: f64 = 1e8;
    fs::write(lab.path("steps"), SAMPLE.to_string())?;
    Ok((SAMPLE * seconds / feed(plain(lab.path("spin")).arg("100"), &lab.path("steps"))?) as u64)
}

fn report(mut command: Command) -> Result<Value> {
    Ok(serde_json::from_slice(&command.args(["--json", "-"]).output()?.stdout)?)
}

/// online-judge-tools, if it is installed.
fn oj(lab: &Lab, folder: &str, solver: &str) -> Option<Command> {
    let mut command = plain(which::which("oj").ok()?);
    command
        .args(["test", "--directory", folder, "--command", solver])
        .current_dir(lab.path(""))
        .stderr(Stdio::null());
    Some(command)
}
