//! cargo-compete, which keeps the cases of `src/bin/a.rs` in `testcases/a.yml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::record::Record;
use crate::formats::cases;
use crate::formats::yaml::Document;
use crate::model::{CheckKind, units};
use crate::sys::files::{self, RealPath};

pub fn suite_of(package: &Path, source: &Path) -> Option<PathBuf> {
    let suite = || package.join(format!("testcases/{}.yml", files::stem(source)));
    (files::extension(source) == "rs").then(suite).filter(|suite| suite.is_file())
}

pub(super) fn read(path: &Path) -> Result<Record> {
    let (suite, mut record) = (Document::read(path)?, Record::default());
    let time_limit = suite.text("/timelimit").map(|limit| units::parse_time(&limit)).transpose();
    record.settings.time_limit =
        time_limit.map_err(|why| anyhow!("{}: timelimit: {why}", suite.name()))?;
    record.settings.interactive =
        (suite.text("/type").as_deref() == Some("Interactive")).then_some(true);
    match suite.text("/match").or(suite.keys("/match").pop()).as_deref() {
        None | Some("Lines") => {}
        Some("Exact") => record.settings.check = Some(CheckKind::Exact),
        Some("SplitWhitespace") => record.settings.check = Some(CheckKind::Tokens),
        Some("Float") => {
            let flag = |kind| {
                Some([
                    format!("float_{kind}_tolerance"),
                    suite.text(&format!("/match/Float/{kind}_error"))?,
                ])
            };
            let flags = ["relative", "absolute"].into_iter().filter_map(flag).flatten();
            record.settings.flags = Some(flags.chain(["case_sensitive".into()]).collect());
            record.settings.check = Some(CheckKind::Icpc);
        }
        Some(other) => {
            record.unsupported = Some(format!(
                "{} asks for `match: {other}`, which is not read; give --checker FILE",
                suite.name()
            ))
        }
    }
    for (key, number) in suite.items("/cases").zip(1..) {
        let name = suite.text(&format!("{key}/name")).unwrap_or(format!("case-{number}"));
        let input = suite
            .text(&format!("{key}/in"))
            .with_context(|| format!("{}: {name} has no `in`", suite.name()))?;
        match ["match", "timelimit"]
            .into_iter()
            .find(|own| suite.get(&format!("{key}/{own}")).is_some())
        {
            Some(own) => record
                .skipped_cases
                .push((name, format!("a `{own}` for one case is not supported"))),
            None => record.texts.push((name, input, suite.text(&format!("{key}/out")))),
        }
    }
    for key in suite.items("/extend") {
        let Some(folder) = suite.text(&format!("{key}/path")) else {
            record
                .skipped_cases
                .push(("extend".into(), "only cases of `type: Text` are read".into()));
            continue;
        };
        let folder = files::parent(path).join(folder);
        let found = cases::discover(&folder.real_path().unwrap_or(folder), false)?;
        ensure!(found.faults.is_empty(), found.faults[0].1.clone());
        record.cases.extend(found.cases);
    }
    Ok(record)
}
