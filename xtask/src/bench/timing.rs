//! How true the judge's clock is, and its rankings.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::lab::{Lab, feed, plain};
use super::measure::{Row, median, medians, spawn, time};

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

pub fn budget(lab: &Lab) -> Result<()> {
    lab.compile("spin")?;
    let dir = lab.folder("case")?;
    fs::write(dir.join("1.in"), format!("{}\n", steps_taking(lab, 0.4)?))?;
    fs::write(dir.join("1.out"), "ok\n")?;
    let solutions = Vec::from_iter((85..115).map(|percent| format!("--cmd=./spin {percent}")));
    let run = |command| {
        lab.time(&Vec::from_iter(
            [command, "case"].into_iter().chain(solutions.iter().map(String::as_str)),
        ))
    };
    let (judging, comparing) = (run("judge")?, run("compare")?);
    Row::wait("compare 30 slow solutions, past judging them", comparing - judging, 10.0).print();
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

/// How many steps `spin` does in about that many seconds.
fn steps_taking(lab: &Lab, seconds: f64) -> Result<u64> {
    const SAMPLE: f64 = 1e8;
    fs::write(lab.path("steps"), SAMPLE.to_string())?;
    Ok((SAMPLE * seconds / feed(plain(lab.path("spin")).arg("100"), &lab.path("steps"))?) as u64)
}

fn report(mut command: Command) -> Result<Value> {
    Ok(serde_json::from_slice(&command.args(["--json", "-"]).output()?.stdout)?)
}
