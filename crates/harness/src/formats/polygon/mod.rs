//! Reading a Polygon package where it lies. Its problem.xml names every file.

mod points;
mod vocabulary;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::Node;

use super::draft::Draft;
use super::{SETTINGS_FILE, Settings, subtasks};
use crate::model::Verdict::{
    Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::score::Scale;
use crate::model::{Case, Expectation, Helper, Origin, Program, Requirement, Sorting, units};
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
    let mut testsets = below(judging, "testset");
    testsets.order_by_key(|set| set.attribute("name") != Some("tests"));
    let main_limits = limits(*testsets.first().context("it has no <testset>")?)?;
    let file = |name, stream| {
        judging.attribute(name).filter(|file| !["", stream].contains(file)).map(String::from)
    };
    let scale = match judging.attribute("treat-points-from-checker-as-percent") {
        Some("true") => Scale::Percent,
        _ => Scale::Absolute,
    };
    let name = below(problem, "names/name").first().and_then(|name| name.attribute("value"));
    draft.settings = Settings {
        title: name.map(String::from),
        time_limit: Some(main_limits.0),
        memory_limit: Some(main_limits.1),
        input_file: file("input-file", "stdin"),
        output_file: file("output-file", "stdout"),
        checker_points: Some(scale),
        ..Settings::default()
    };
    draft.is_read_only = true;
    draft.findings.unsupported = vocabulary::unsupported(problem, &draft.dir);
    for testset in testsets {
        let cases = tests(testset, &draft.dir)?;
        let names = Vec::from_iter(cases.iter().map(|case| case.name.clone()));
        let subtasks = points::subtasks(testset, &names, scale)?;
        if !subtasks.is_empty()
            && draft
                .groups
                .replace(subtasks::resolve(&subtasks, &cases, &mut Vec::new())?)
                .is_some()
        {
            draft.findings.unsupported =
                Some("points in several testsets are not supported".into());
        }
        if limits(testset)? == main_limits {
            add_tests(draft, cases);
        } else {
            let why = "limits other than the main testset's are not supported";
            draft.findings.skipped_cases.extend(names.into_iter().map(|name| (name, why.into())));
        }
    }
    let has_none = draft.cases.is_empty() && draft.findings.faults.is_empty();
    draft.findings.no_cases = has_none.then(|| format!("{} has no tests", draft.name));
    add_programs(draft, child(problem, "assets")?)
}

fn limits(testset: Node) -> Result<(Duration, u64)> {
    let time = units::parse_time(&format!("{}ms", value(testset, "time-limit")?));
    let memory = units::parse_size(&format!("{}B", value(testset, "memory-limit")?));
    Ok((time.map_err(|why| anyhow!(why))?, memory.map_err(|why| anyhow!(why))?))
}

fn tests(testset: Node, dir: &Path) -> Result<Vec<Case>> {
    let count = value(testset, "test-count")?
        .parse()
        .ok()
        .filter(|&count| count <= MOST_TESTS)
        .context("its <test-count> is no count up to 100,000")?;
    let listed = below(testset, "tests/test").len();
    ensure!(listed == 0 || listed == count, "it lists {listed} tests, and counts {count}");
    let (inputs, answers) =
        (value(testset, "input-path-pattern")?, value(testset, "answer-path-pattern")?);
    ensure!(count < 2 || numbered(inputs, 1) != numbered(inputs, 2), "`{inputs}` has no `%d`");
    let test = |number| Case {
        name: numbered(inputs, number),
        input: dir.join(numbered(inputs, number)),
        answer: Some(dir.join(numbered(answers, number))),
        ..Case::default()
    };
    Ok((1..=count).map(test).collect())
}

fn add_tests(draft: &mut Draft, tests: Vec<Case>) {
    let (count, mut missing) = (tests.len(), Vec::new());
    for test in tests {
        let lacking = [&test.input].into_iter().chain(&test.answer).find(|path| !path.is_file());
        match lacking.cloned() {
            Some(path) => missing.push(files::shown(&path)),
            None => draft.cases.push(test),
        }
    }
    draft.findings.faults.extend(missing.first().map(|first| {
        format!("{} of the package's {count} tests lack a file, such as {first}; download the full package, or run its doall.sh", missing.len())
    }));
}

fn add_programs(draft: &mut Draft, assets: Node) -> Result<()> {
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
            (None, _) if !below(node, "extra-tags/extra-tag").is_empty() => {
                let unsupported = Some("its <extra-tags> are not supported".into());
                draft.solutions.push(Program { unsupported, is_default: tag == "main", ..program })
            }
            (None, Some(expectation)) => {
                draft.solutions.push(Program { expectation, is_default: tag == "main", ..program })
            }
            (None, None) => draft
                .solutions
                .push(Program { unsupported: Some(format!("its tag is `{tag}`")), ..program }),
        }
    }
    Ok(())
}

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Result<Node<'a, 'i>> {
    let found = node.children().find(|child| child.has_tag_name(name));
    found.with_context(|| format!("<{}> has no <{name}>", node.tag_name().name()))
}

/// The elements at a path such as `tests/test`.
fn below<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    path.split_terminator('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn value<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    Ok(child(node, name)?.text().unwrap_or_default().trim())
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
