//! `cargo xtask bench`: each job beside its floor, interleaved, in one run.

mod judging;
mod lab;
mod measure;
mod workspace;

use anyhow::{Result, ensure};
use lab::Lab;

type Group = fn(&Lab) -> Result<()>;

const GROUPS: [(&str, Group); 8] = [
    ("cases", judging::tiny_cases),
    ("outputs", judging::large_outputs),
    ("clock", judging::reported_time),
    ("ranking", judging::ranking),
    ("solvers", workspace::solvers),
    ("stress", workspace::stress_iterations),
    ("bugs", workspace::planted_bugs),
    ("waits", workspace::waits),
];

pub fn run(wanted: &[String]) -> Result<()> {
    let names = GROUPS.map(|(name, _)| name);
    ensure!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "usage: cargo xtask bench [{}]...",
        names.join("|")
    );
    measure::print_heading();
    for (_, group) in GROUPS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        group(&Lab::new()?)?;
    }
    Ok(())
}
