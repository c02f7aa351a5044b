//! The groups of a scoring package, in the current format and the legacy one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::groups::GROUP_FILES;
use crate::formats::yaml::Document;
use crate::model::score::{Aggregation, Group, Legacy, Marks};

const LEGACY_KEYS: [&str; 6] =
    ["/on_reject", "/grading", "/grader_flags", "/accept_score", "/reject_score", "/range"];

pub struct Package<'a> {
    pub dir: &'a Path,
    /// The names of its cases, sorted.
    pub cases: Vec<String>,
    pub constants: &'a [(String, String)],
}

impl Package<'_> {
    fn settings(&self, group: &str) -> Result<Option<Document>> {
        let file = GROUP_FILES
            .iter()
            .map(|name| self.dir.join(group).join(name))
            .find(|file| file.is_file());
        file.map(|file| Document::read_with(&file, self.constants)).transpose()
    }

    fn below(&self, group: &str) -> Vec<String> {
        self.cases
            .iter()
            .filter(|case| case.strip_prefix(group).is_some_and(|rest| rest.starts_with('/')))
            .cloned()
            .collect()
    }

    fn subfolders(&self, group: &str) -> BTreeSet<String> {
        self.below(group)
            .iter()
            .filter_map(|case| {
                Some(format!("{group}/{}", case[group.len() + 1..].split_once('/')?.0))
            })
            .collect()
    }

    /// Drafts of the format had `score` and `aggregation` under `scoring`.
    pub fn current(&self, path: &str) -> Result<Group> {
        let (stated, is_root) =
            (self.settings(path)?.unwrap_or(Document::empty()), path == "data/secret");
        let text = |keys: [&str; 2]| keys.into_iter().find_map(|key| stated.text(key));
        let mut children = Vec::new();
        for folder in self.subfolders(path).iter().filter(|_| is_root) {
            children.extend(self.settings(folder)?.map(|_| self.current(folder)).transpose()?);
        }
        let mut cases = self.below(path);
        cases.retain(|case| !children.iter().any(|child| child.cases.binary_search(case).is_ok()));
        ensure!(
            cases.is_empty() || children.is_empty(),
            "{} is in no group, though data/secret has groups; move it into one",
            cases[0]
        );
        let points = match text(["/max_score", "/scoring/score"]).as_deref() {
            Some("unbounded") => None,
            Some(_) => Some(number(
                &stated,
                if stated.get("/max_score").is_some() { "/max_score" } else { "/scoring/score" },
                0.0,
            )?),
            None => is_root.then_some(100.0),
        };
        let aggregation = match text(["/score_aggregation", "/scoring/aggregation"])
            .as_deref()
            .unwrap_or(if is_root { "sum" } else { "pass-fail" })
        {
            "pass-fail" => Aggregation::AllOrNothing,
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            other => {
                bail!("{}: `{other}` is no aggregation; use pass-fail, sum or min", stated.name())
            }
        };
        ensure!(
            points.is_some() || aggregation != Aggregation::AllOrNothing,
            "{}: a pass-fail group needs a `max_score`",
            stated.name()
        );
        let sum: f64 = children.iter().map(|child| child.points.unwrap_or(f64::INFINITY)).sum();
        ensure!(
            aggregation != Aggregation::Sum || points.is_none_or(|most| sum <= most + 1e-6),
            "the groups of {path} have more points than its `max_score`; lower theirs, or raise that"
        );
        let mut needs = Vec::new();
        for other in
            [stated.words("/require_pass")?, stated.words("/scoring/require_pass")?].concat()
        {
            let found = [format!("data/{other}"), format!("data/secret/{other}")]
                .iter()
                .map(|group| self.below(group))
                .find(|cases| !cases.is_empty());
            needs.extend(found.or((other == "sample").then(Vec::new)).with_context(|| {
                format!("{}: there is no group `{other}` to require", stated.name())
            })?);
            needs.extend(
                self.settings(&format!("data/{other}"))?
                    .filter(|_| {
                        format!("data/{other}").as_str() < path && other.starts_with("secret/")
                    })
                    .map(|_| self.current(&format!("data/{other}")))
                    .transpose()?
                    .into_iter()
                    .flat_map(|group| group.needs),
            );
        }
        let name = path.trim_start_matches("data/secret/").trim_start_matches("data/").into();
        Ok(Group {
            name,
            cases,
            children,
            points,
            aggregation,
            needs,
            marks_outside: Marks::Any,
            ..Group::default()
        })
    }

    /// `above` holds the settings of the folders around it, the nearest last. `None` if it needs a
    /// grader of its own.
    pub fn legacy(&self, path: &str, above: &[Document]) -> Result<Option<Group>> {
        let all = Vec::from_iter(above.iter().cloned().chain(self.settings(path)?));
        let empty = Document::empty();
        let [on_reject, grading, flags, accept, reject, range] = LEGACY_KEYS
            .map(|key| all.iter().rfind(|stated| stated.get(key).is_some()).unwrap_or(&empty));
        let flags = flags.words("/grader_flags")?;
        let has = |flag: &str| flags.iter().any(|known| known == flag);
        let modes = [
            ("sum", Aggregation::Sum),
            ("avg", Aggregation::Mean),
            ("min", Aggregation::Min),
            ("max", Aggregation::Max),
        ];
        let aggregation = flags
            .iter()
            .rev()
            .find_map(|flag| modes.iter().find(|(name, _)| name == flag))
            .map_or(Aggregation::Sum, |(_, mode)| *mode);
        let folders = self
            .subfolders(path)
            .into_iter()
            .filter(|folder| folder != "data/sample" || !has("ignore_sample"));
        let children =
            folders.map(|folder| self.legacy(&folder, &all)).collect::<Result<Option<Vec<_>>>>()?;
        let Some(children) =
            children.filter(|_| grading.text("/grading").as_deref() != Some("custom"))
        else {
            return Ok(None);
        };
        let legacy = Legacy {
            accept_score: number(accept, "/accept_score", 1.0)?,
            reject_score: number(reject, "/reject_score", 0.0)?,
            stops_at_a_failure: on_reject.text("/on_reject").as_deref() != Some("continue"),
            accepts_always: flags
                .iter()
                .rfind(|flag| flag.ends_with("_error") || *flag == "always_accept")
                .is_some_and(|mode| mode == "always_accept"),
            accepts_if_any: has("accept_if_any_accepted"),
        };
        Ok(Some(Group {
            name: path.trim_start_matches("data/secret/").trim_start_matches("data/").into(),
            cases: self
                .below(path)
                .into_iter()
                .filter(|case| !case[path.len() + 1..].contains('/'))
                .collect(),
            children,
            points: range
                .words("/range")?
                .get(1)
                .and_then(|most| most.parse().ok())
                .filter(|most: &f64| most.is_finite()),
            aggregation,
            marks_outside: Marks::Any,
            legacy: Some(legacy),
            ..Group::default()
        }))
    }
}

fn number(stated: &Document, key: &str, default: f64) -> Result<f64> {
    let parsed =
        stated.text(key).map(|text| text.parse().ok().filter(|number: &f64| number.is_finite()));
    parsed
        .unwrap_or(Some(default))
        .with_context(|| format!("{}: `{}` must be a number", stated.name(), &key[1..]))
}
