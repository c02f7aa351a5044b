//! What a problem.xml may say. Anything else could change a verdict, and is refused by its name.

use std::path::Path;

use roxmltree::Node;

use super::below;
use crate::sys::text;

/// Each element by its path, with the attributes and the children that are read or harmless.
const KNOWN: [(&str, &str, &str); 9] = [
    (
        "",
        "revision short-name url",
        "names statements tutorials judging files assets properties stresses tags documents materials",
    ),
    (
        "judging",
        "cpu-name cpu-speed input-file output-file run-count treat-points-from-checker-as-percent",
        "testset",
    ),
    (
        "judging/testset",
        "name",
        "time-limit memory-limit test-count input-path-pattern output-path-pattern answer-path-pattern tests groups",
    ),
    ("judging/testset/tests/test", "method cmd from-file description sample group points", ""),
    ("judging/testset/groups/group", "name points points-policy feedback-policy", "dependencies"),
    ("judging/testset/groups/group/dependencies/dependency", "group", ""),
    ("assets", "", "checker interactor validator validators solution solutions"),
    ("assets/checker", "name type", "source binary copy testset"),
    ("assets/interactor", "name type", "source binary copy"),
];

/// The first thing in a package that cannot be judged as Polygon would.
pub fn unsupported(problem: Node, dir: &Path) -> Option<String> {
    let runs_twice = !below(problem, "assets/interactor/runs").is_empty()
        || below(problem, "judging")
            .iter()
            .any(|judging| judging.attribute("run-count").is_some_and(|count| count != "1"));
    let found = runs_twice.then(|| "a run-twice problem".into());
    let found = found
        .or_else(|| grader(problem))
        .or_else(|| unusual_checker(problem, dir))
        .or_else(|| unknown(problem));
    found.map(|what| format!("{} is not supported", text::bounded(&what)))
}

/// A resource that is built or run with each solution.
fn grader(problem: Node) -> Option<String> {
    let is_for_solutions = |file: &Node| {
        below(*file, "assets/asset").iter().any(|asset| {
            asset.attribute("name").is_some_and(|name| name.eq_ignore_ascii_case("solution"))
        })
    };
    let file = below(problem, "files/resources/file").into_iter().find(is_for_solutions)?;
    Some(format!("the grader {}", file.attribute("path").unwrap_or_default()))
}

fn unusual_checker(problem: Node, dir: &Path) -> Option<String> {
    let checker = below(problem, "assets/checker").pop()?;
    if let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib") {
        return Some(format!("a checker of type `{kind}`"));
    }
    // Polygon tells it these on the command line.
    let source = text::read(&dir.join(below(checker, "source").pop()?.attribute("path")?)).ok()?;
    let calls = ["checker.group()", "checker.testset()"];
    let call = calls.into_iter().find(|call| source.contains(call))?;
    Some(format!("a checker that calls `{call}`"))
}

fn unknown(problem: Node) -> Option<String> {
    let is_among = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    for (path, attributes, elements) in KNOWN {
        for node in below(problem, path) {
            let own = node.tag_name().name();
            let mut stated = node.attributes().map(|attribute| attribute.name());
            if let Some(name) = stated.find(|name| !is_among(attributes, name)) {
                return Some(format!("`{name}` in problem.xml's <{own}>"));
            }
            let mut stated =
                node.children().filter(Node::is_element).map(|one| one.tag_name().name());
            if let Some(name) = stated.find(|name| !is_among(elements, name)) {
                return Some(format!("<{name}> in problem.xml's <{own}>"));
            }
        }
    }
    below(problem, "properties/property").into_iter().find_map(|property| {
        let name = property.attribute("name").filter(|name| *name != "tests-wellformed")?;
        (property.attribute("value") != Some("false")).then(|| format!("the property `{name}`"))
    })
}
