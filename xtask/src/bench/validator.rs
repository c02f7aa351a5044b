//! How long the validator of an exported package takes over a million values.

use std::fs::{self, File};

use anyhow::Result;

use super::lab::{Lab, plain};
use super::measure::{Row, medians, spawn};

const SHAPES: [(&str, &str); 3] = [
    ("an array", "N\nA[N]\n1 <= N <= 10^6\n-10^9 <= A <= 10^9"),
    ("a permutation", "N\nP[N]\n1 <= N <= 10^6\nP is a permutation"),
    ("a tree", "N\nN-1 times: u v\n2 <= N <= 500001\n1 <= u, v <= N\nu v is a tree"),
];

/// The floor is `validate --strict`, on the same input.
pub fn exported(lab: &Lab) -> Result<()> {
    for (index, (what, shape)) in SHAPES.into_iter().enumerate() {
        let (name, package) = (format!("problem{index}"), format!("package{index}"));
        let (dir, binary) = (lab.folder(&name)?, lab.path("validate"));
        fs::write(dir.join("input.shape"), shape)?;
        fs::write(dir.join("main.sh"), "echo 1")?;
        let input = lab.judge(&["generate", &name, "--largest", "--seed", "1"])?.output()?.stdout;
        fs::write(dir.join("1.in"), input).and_then(|()| fs::write(dir.join("1.out"), "1\n"))?;
        lab.time(&["export", &name, "-o", &package])?;
        let source = lab.path(&package).join("input_validators/shape/validate.cpp");
        spawn(plain("g++").args(["-O2", "-o"]).arg(&binary).arg(source), 0)?;
        let [floor, ours] = medians(
            5,
            [&mut || lab.time(&["validate", &name, "--strict"]), &mut || {
                Ok(spawn(plain(&binary).stdin(File::open(dir.join("1.in"))?), 42)?.seconds)
            }],
        )?;
        let row = Row::ratio(&format!("an exported validator on {what}"), ours, floor, 1.0);
        Row { goal: "2 s".into(), met: ours <= 2.0, ..row }.print();
    }
    Ok(())
}
