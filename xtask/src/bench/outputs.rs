//! What checking a large output costs.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::lab::{Lab, plain};
use super::measure::{Row, medians, seconds, spawn};

const MOST_MIB: f64 = 32.0;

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
    let (input, answer) = (dir.join("1.in"), dir.join("1.out"));
    for (work, megabytes, line, last, code, most) in rows {
        write_large(&input, megabytes, line, last)?;
        write_large(&answer, megabytes, &line.replace('0', "9"), b'\n')?;
        let mut peak: f64 = 0.0;
        let [floor, ours] = medians(
            7,
            [&mut || cat_and_cmp(lab, &input, &answer, code), &mut || {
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
            }],
        )?;
        let mut row = Row::ratio(work, ours, floor, most);
        row.result += &format!(", {peak:.0} MiB");
        row.goal += &format!(", {MOST_MIB} MiB");
        row.met &= peak <= MOST_MIB;
        if let Some(mut oj) =
            lab.oj("large", "cat").filter(|_| megabytes == 50 && line == "123456789\n")
        {
            let cost = spawn(&mut oj, code)?;
            row.oj = format!("{:.0}×, {:.0} MiB", cost.seconds / floor, cost.peak_mib);
        }
        row.print();
    }
    Ok(())
}

/// Outputs that are right, and yet differ from the answer on every line.
pub fn unequal_outputs(lab: &Lab) -> Result<()> {
    let dir = lab.folder("large")?;
    let (input, answer, twin) = (dir.join("1.in"), dir.join("1.out"), lab.path("twin"));
    let words = ["judge", "large", "--cmd", "cat"];
    let installed = lab.release_build("judge-harness", "judge-harness")?;
    let mut installed = lab.command(installed, &words);

    write_lines(&input, |n| format!("{n}\n"))?;
    write_lines(&answer, |n| format!("{n}\r\n"))?;
    write_lines(&twin, |n| format!("{n}\n"))?;
    let [floor, ours, released] = medians(
        7,
        [&mut || cat_and_cmp(lab, &input, &twin, 0), &mut || lab.time(&words), &mut || {
            Ok(spawn(&mut installed, 0)?.seconds)
        }],
    )?;
    Row::ratio("50 MB against a CRLF answer", ours, floor, 4.0).print();
    Row::ratio("the same, installed", released, floor, 2.0).print();

    write_lines(&input, |n| format!("{:.7}\n", f64::from(n) / 7e6))?;
    write_lines(&answer, |n| format!("{:.9}\n", f64::from(n) / 7e6))?;
    let mut parser = plain(lab.compile("reals")?);
    parser.args([&input, &answer]);
    let [floor, ours] = medians(
        7,
        [&mut || Ok(spawn(&mut parser, 0)?.seconds), &mut || {
            lab.time(&[&words[..], &["--tolerance", "1e-6"]].concat())
        }],
    )?;
    Row::ratio("5 million reals under a tolerance", ours, floor, 1.5).print();
    Ok(())
}

fn cat_and_cmp(lab: &Lab, input: &Path, answer: &Path, code: i32) -> Result<f64> {
    let copy = lab.path("copied");
    seconds(|| {
        plain("cat").stdin(File::open(input)?).stdout(File::create(&copy)?).status()?;
        spawn(plain("cmp").arg(&copy).arg(answer), code)?;
        Ok(fs::remove_file(&copy)?)
    })
}

/// One for each of 5 million scattered numbers, most of which have nine digits.
fn write_lines(path: &Path, line: fn(u32) -> String) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for index in 0..5_000_000u32 {
        file.write_all(line(index.wrapping_mul(2_654_435_761) >> 2).as_bytes())?;
    }
    Ok(file.into_inner()?.sync_all()?)
}

/// In pieces, since whatever we start inherits our peak memory. It ends with `last` and a newline.
fn write_large(path: &Path, megabytes: usize, line: &str, last: u8) -> Result<()> {
    let (mut file, piece) = (File::create(path)?, line.repeat(100_000 / line.len()));
    (0..10 * megabytes).try_for_each(|_| file.write_all(piece.as_bytes()))?;
    file.write_all(&[b'0', last, b'\n'])?;
    Ok(file.sync_all()?)
}
