//! Reading a Polygon package where it lies. Its problem.xml names every file.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::Node;

use super::draft::Draft;
use super::{SETTINGS_FILE, Settings};
use crate::model::Verdict::{
    Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::{Case, Expectation, Helper, Origin, Program, Requirement, units};
use crate::sys::{files, text};

const DESCRIPTION: &str = "problem.xml";
const MOST_TESTS: usize = 100_000;

/// With a problem.toml, it has become a plain folder.
pub fn is_package(dir: &Path) -> bool {
    dir.join(DESCRIPTION).is_file() && !dir.join(SETTINGS_FILE).exists()
}

pub fn read(draft: &mut Draft) -> Result<()> {
    let path = draft.dir.join(DESCRIPTION);
    let source = text::read_settings(&path)?;
    let described = roxmltree::Document::parse(&source).map_err(anyhow::Error::new);
    described
        .and_then(|document| fill(draft, document.root_element()))
        .with_context(|| format!("{} is not as Polygon writes it", files::shown(&path)))
}

fn fill(draft: &mut Draft, problem: Node) -> Result<()> {
    let judging = child(problem, "judging")?;
    let testsets = || judging.children().filter(|node| node.has_tag_name("testset"));
    let tests = testsets()
        .find(|set| set.attribute("name") == Some("tests"))
        .or(testsets().next())
        .context("it has no <testset>")?;
    let value =
        |name| Ok::<_, anyhow::Error>(child(tests, name)?.text().unwrap_or_default().trim());
    let file = |name, stream| {
        judging.attribute(name).filter(|file| !["", stream].contains(file)).map(String::from)
    };
    draft.settings = Settings {
        time_limit: Some(
            units::parse_time(&format!("{}ms", value("time-limit")?))
                .map_err(|why| anyhow!(why))?,
        ),
        memory_limit: Some(
            units::parse_size(&format!("{}B", value("memory-limit")?))
                .map_err(|why| anyhow!(why))?,
        ),
        input_file: file("input-file", "stdin"),
        output_file: file("output-file", "stdout"),
        ..Settings::default()
    };
    draft.is_read_only = true;
    let count = value("test-count")?
        .parse()
        .ok()
        .filter(|&count| count <= MOST_TESTS)
        .context("its <test-count> is no count up to 100,000")?;
    let mut missing = Vec::new();
    for number in 1..=count {
        let [name, answer] = [value("input-path-pattern")?, value("answer-path-pattern")?]
            .map(|pattern| numbered(pattern, number));
        let (input, answer) = (draft.dir.join(&name), draft.dir.join(answer));
        let lacking = [&input, &answer]
            .into_iter()
            .find(|path| !path.is_file())
            .map(|path| files::shown(path));
        match lacking {
            Some(path) => missing.push(path),
            None => draft.cases.push(Case { name, input, answer: Some(answer), flags: Vec::new() }),
        }
    }
    draft.findings.faults.extend(missing.first().map(|first| {
        format!("{} of the package's {count} tests lack a file, such as {first}; download the full package, or run its doall.sh", missing.len())
    }));
    draft.findings.no_cases = (count == 0).then(|| format!("{} has no tests", draft.name));

    let assets = child(problem, "assets")?;
    for node in assets.descendants() {
        let role = Helper::ALL.into_iter().find(|role| node.has_tag_name(role.noun()));
        if role.is_none() && !node.has_tag_name("solution") {
            continue;
        }
        let source = child(node, "source")?;
        let path = draft.dir.join(source.attribute("path").context("a <source> has no path")?);
        ensure!(path.is_file(), "it names {}, which is missing", files::shown(&path));
        let is_python_2 = source
            .attribute("type")
            .is_some_and(|kind| ["python.2", "python.pypy2"].contains(&kind));
        let program = Program {
            is_from_jury: true,
            language: is_python_2.then(|| "python2".into()),
            ..Program::new(&files::name(&path), Origin::Source(path))
        };
        let tag = node.attribute("tag").unwrap_or_default();
        match (role, expectation(tag)) {
            (Some(role), _) => draft.helpers.entry(role).or_default().push(program),
            (None, Some(expectation)) => {
                draft.solutions.push(Program { expectation, is_default: tag == "main", ..program })
            }
            (None, None) => draft
                .solutions
                .push(Program { unsupported: Some(format!("its tag is `{tag}`")), ..program }),
        }
    }
    let runs_twice = judging.attribute("run-count").is_some_and(|count| count != "1")
        || assets.descendants().any(|node| node.has_tag_name("runs"));
    draft.findings.unsupported = runs_twice.then(|| "a run-twice problem is not supported".into());
    Ok(())
}

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Result<Node<'a, 'i>> {
    let found = node.children().find(|child| child.has_tag_name(name));
    found.with_context(|| format!("<{}> has no <{name}>", node.tag_name().name()))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> String {
    let parts =
        pattern.split_once('%').and_then(|(head, rest)| Some((head, rest.split_once('d')?)));
    parts.map_or(pattern.into(), |(head, (width, tail))| {
        format!("{head}{number:0width$}{tail}", width = width.parse().unwrap_or(0usize).min(20))
    })
}

fn expectation(tag: &str) -> Option<Expectation> {
    let (failures, must_fail) = match tag {
        "main" | "accepted" => (vec![], false),
        "time-limit-exceeded-or-accepted" => (vec![TimeLimit], false),
        "wrong-answer" | "presentation-error" => (vec![WrongAnswer], true),
        "time-limit-exceeded" => (vec![TimeLimit], true),
        "memory-limit-exceeded" => (vec![MemoryLimit], true),
        "time-limit-exceeded-or-memory-limit-exceeded" => (vec![TimeLimit, MemoryLimit], true),
        "rejected" => (vec![WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError], true),
        _ => return None,
    };
    let permitted = Some([&failures[..], &[Accepted]].concat());
    Some(Expectation(vec![Requirement {
        permitted,
        required: must_fail.then_some(failures),
        ..Requirement::default()
    }]))
}
