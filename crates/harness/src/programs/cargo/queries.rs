//! What only Cargo can tell of a crate.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::build;
use crate::model::{Limits, preview, units};
use crate::programs::builder::Builder;
use crate::programs::compiler::locate;
use crate::programs::crates::Crate;

pub struct Finding {
    pub message: String,
    /// The start of what it points at.
    pub code: String,
}

pub fn enabled_features(builder: &Builder, of: &Crate) -> Result<Vec<String>> {
    let tree = ask(builder, of, &["tree", "--edges=normal", "--prefix=none", "--format={p}|{f}|"])?;
    let own = tree.lines().filter(|line| line.starts_with(&format!("{} v", of.package)));
    let lists = own.filter_map(|line| line.rsplit('|').nth(1));
    Ok(lists.flat_map(|list| list.split(',')).map(String::from).collect())
}

pub fn lint(builder: &Builder, of: &Crate, lints: &[&str]) -> Result<Vec<Finding>> {
    let target = of.binary.as_ref().map_or("--lib".into(), |name| format!("--bin={name}"));
    let mut words = vec!["rustc", "--package", &of.package, &target, "--profile=check"];
    words.extend(["--message-format=json", "--"]);
    words.extend(lints.iter().flat_map(|lint| ["--force-warn", lint]));
    let finding = |line: &str| {
        let message = &serde_json::from_str::<Value>(line).ok()?["message"];
        message["code"]["code"].as_str().filter(|code| lints.contains(code))?;
        let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        let line = span["text"][0]["text"].as_str()?;
        Some(Finding {
            message: message["rendered"].as_str()?.lines().take(2).collect::<Vec<_>>().join("\n"),
            code: line.split("//").next()?.split("/*").next()?.into(),
        })
    };
    Ok(ask(builder, of, &words)?.lines().filter_map(finding).collect())
}

fn ask(builder: &Builder, about: &Crate, words: &[&str]) -> Result<String> {
    let cargo = locate(build::command(builder, &about.built_in)?.args(words))
        .map_err(anyhow::Error::msg)?;
    let (run, stdout) =
        builder.machine.worker()?.capture(cargo, Limits::for_compiler(units::DAY))?;
    ensure!(
        run.succeeded(),
        "`cargo {}` fails for {}:\n{}",
        words[0],
        about.package,
        preview::message(&run.stderr)
    );
    Ok(String::from_utf8(stdout)?)
}
