//! `--junit`: a suite for each solution. A test fails where the exit code would say so.

use std::time::Duration;

use super::record::Record;
use super::{escape_markup, results};
use crate::model::{Sheet, Verdict};
use crate::sys::ownership::BLANK_SEAL;

struct Test {
    name: String,
    time: Duration,
    /// The element that says what went wrong, its message and its text.
    trouble: Option<(&'static str, String, String)>,
}

pub fn render(record: &Record) -> String {
    let mut scores = record.sheets.iter().map(Sheet::score);
    let mut suites: Vec<(String, Vec<Test>)> = record
        .sheets
        .iter()
        .map(|sheet| (format!("{}.{}", sheet.problem, sheet.solution), tests(sheet)))
        .collect();
    let skipped = record.skipped.iter().map(|skip| {
        remark(&skip.subject(), if skip.spoils_the_run { "error" } else { "skipped" }, &skip.reason)
    });
    let general: Vec<Test> = skipped
        .chain(record.partial().map(|part| remark("the rest of the run", "skipped", &part)))
        .chain(record.stopped_by.iter().map(|error| remark("the run", "error", error)))
        .collect();
    if !general.is_empty() {
        suites.push(("judge".into(), general));
    }

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites {}>\n", totals(suites.iter().flat_map(|(_, tests)| tests)));
    for (suite, tests) in &suites {
        let suite = escape_markup(suite);
        let (totals, skipped) = (totals(tests.iter()), count(tests.iter(), "skipped"));
        xml += &format!("  <testsuite name=\"{suite}\" {totals} skipped=\"{skipped}\">\n");
        if let Some(score) = scores.next().flatten() {
            let parts = score
                .parts
                .iter()
                .map(|(name, points, _)| (format!("score.{}", escape_markup(name)), *points));
            let properties = [("score".into(), score.total)]
                .into_iter()
                .chain(parts)
                .map(|(name, value)| format!("<property name=\"{name}\" value=\"{value}\"/>"));
            xml += &format!("    <properties>{}</properties>\n", String::from_iter(properties));
        }
        for Test { name, time, trouble } in tests {
            xml += &format!(
                "    <testcase classname=\"{suite}\" name=\"{}\" time=\"{:.3}\">",
                escape_markup(name),
                time.as_secs_f64()
            );
            xml += &match trouble {
                // The common schema allows it no attribute.
                Some(("skipped", message, _)) => {
                    format!("<skipped>{}</skipped>", escape_markup(message))
                }
                Some((element, message, text)) => {
                    format!("<{element} message=\"{}\">{text}</{element}>", escape_markup(message))
                }
                None => String::new(),
            };
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    format!("{xml}</testsuites>\n<!-- {BLANK_SEAL} -->\n")
}

fn tests(sheet: &Sheet) -> Vec<Test> {
    let judged = sheet.results.iter().map(|result| Test {
        name: result.case.clone().unwrap_or("build".into()),
        time: result.outcome.usage.wall,
        trouble: (!result.expected).then(|| {
            let element = if result.verdict() == Verdict::JudgeError { "error" } else { "failure" };
            let text = results::failure(result)
                .iter()
                .map(|line| escape_markup(&line.to_string()) + "\n")
                .collect();
            (element, format!("{}: {}", result.verdict().code(), result.outcome.reason), text)
        }),
    });
    let not_run = sheet.cases[sheet.cases.len() - sheet.not_run()..]
        .iter()
        .map(|case| remark(&case.name, "skipped", "not run"));
    judged
        .chain(not_run)
        .chain(sheet.unmet.iter().map(|unmet| remark("expected verdict", "failure", unmet)))
        .collect()
}

fn remark(name: &str, element: &'static str, message: &str) -> Test {
    Test {
        name: name.into(),
        time: Duration::ZERO,
        trouble: Some((element, message.into(), String::new())),
    }
}

fn totals<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> String {
    let [failures, errors] = ["failure", "error"].map(|element| count(tests.clone(), element));
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", tests.count())
}

fn count<'a>(tests: impl Iterator<Item = &'a Test>, wanted: &str) -> usize {
    tests
        .filter(|test| test.trouble.as_ref().is_some_and(|(element, ..)| *element == wanted))
        .count()
}
