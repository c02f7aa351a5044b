//! `cargo xtask bench`: each job beside its floor, interleaved, in one run.

mod judging;
mod lab;
mod measure;
mod workspace;

use anyhow::{Result, ensure};
use lab::Lab;
use std::env;
use std::process::Command;

type Group = fn(&Lab) -> Result<()>;

const GROUPS: [(&str, Group); 10] = [
    ("cases", judging::tiny_cases),
    ("outputs", judging::large_outputs),
    ("clock", judging::reported_time),
    ("ranking", judging::ranking),
    ("growth", workspace::growth),
    ("solvers", workspace::solvers),
    ("stress", workspace::stress_iterations),
    ("bugs", workspace::planted_bugs),
    ("saves", workspace::saves),
    ("waits", workspace::waits),
];

pub fn run(wanted: &[String]) -> Result<()> {
    let names = GROUPS.map(|(name, _)| name);
    ensure!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "usage: cargo xtask bench [{}]...",
        names.join("|")
    );
    if env::var_os("CARGO_MANIFEST_DIR").is_some() {
        return restart_without_cargos_variables();
    }
    measure::print_heading();
    for (_, group) in GROUPS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        group(&Lab::new()?)?;
    }
    Ok(())
}

/// What `cargo run` adds to the environment slows every spawn, which would flatter the ratios.
fn restart_without_cargos_variables() -> Result<()> {
    let is_cargos = |name: &str| {
        name == "LD_LIBRARY_PATH"
            || name.starts_with("CARGO_PKG_")
            || name.starts_with("CARGO_MANIFEST_")
    };
    let kept = env::vars_os().filter(|(name, _)| !is_cargos(&name.to_string_lossy()));
    let mut again = Command::new(env::current_exe()?);
    let status = again.args(env::args_os().skip(1)).env_clear().envs(kept).status()?;
    std::process::exit(status.code().unwrap_or(2))
}
