//! `cargo xtask bench`: each job beside its floor, interleaved, in one run.

mod cases;
mod lab;
mod measure;
mod outputs;
mod stress;
mod timing;
mod validator;
mod workspace;

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};
use lab::Lab;

type Group = fn(&Lab) -> Result<()>;

const GROUPS: [(&str, Group); 16] = [
    ("cases", cases::tiny_cases),
    ("dialogue", cases::dialogue),
    ("import", cases::import),
    ("outputs", outputs::large_outputs),
    ("unequal", outputs::unequal_outputs),
    ("clock", timing::reported_time),
    ("ranking", timing::ranking),
    ("budget", timing::budget),
    ("growth", timing::growth),
    ("stress", stress::iterations),
    ("warm", stress::warm_runs),
    ("bugs", stress::planted_bugs),
    ("validator", validator::exported),
    ("solvers", workspace::solvers),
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
