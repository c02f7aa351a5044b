//! Reading a problem package in the Kattis/ICPC format, legacy or current, where it lies.

mod dialect;
mod domjudge;
mod groups;
mod scoring;
mod submissions;
mod vocabulary;
pub mod write;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Settings;
use super::cases::package_names::{ignored, is_valid_name};
use super::draft::Draft;
use super::yaml::Document;
use crate::model::units::MIB;
use crate::model::{CheckKind, Helper, Origin, Program, Protocol, Sorting, Timing};
use crate::sys::{files, text};

const KNOWN_VERSIONS: [&str; 6] =
    ["legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09", "2025-09-draft"];

pub fn is_package(dir: &Path) -> bool {
    dir.join("data").is_dir()
        && (dir.join("problem.yaml").is_file() || dir.join("submissions").is_dir())
}

pub fn read(problem: &mut Draft) -> Result<()> {
    problem.take(super::cases::discover(&problem.dir, true)?);
    let dir = problem.dir.clone();
    let metadata = Document::read(&dir.join("problem.yaml"))?;
    let version = metadata.text("/problem_format_version").unwrap_or("legacy".into());
    let is_legacy = version.starts_with("legacy");
    let is_known = KNOWN_VERSIONS.contains(&version.as_str());
    if is_known {
        vocabulary::check_problem(&metadata, is_legacy)?;
    }
    let kinds = [metadata.words("/type")?, metadata.words("/validation")?].concat();
    let is = |kind: &str| kinds.iter().any(|stated| stated == kind);

    let is_scored = is("scoring") || is("score");
    let validators =
        output_validators(&dir, &metadata, is_legacy, is("custom") || is("interactive"))?;
    let constants = constants(&metadata);
    let validators: Vec<Program> =
        validators.iter().map(|path| program(&files::name(path), path, &constants)).collect();

    let mut cases = Vec::from_iter(problem.cases.iter().map(|case| case.name.clone()));
    cases.order_by(Ord::cmp);
    let package = scoring::Package { dir: &dir, cases, constants: &constants };
    if is_scored {
        problem.groups = if is_legacy {
            package.legacy("data", &[])?
        } else {
            Some(package.current("data/secret")?)
        };
    }
    let is_minimised = [metadata.text("/scoring/objective"), metadata.text("/grading/objective")]
        .contains(&Some("min".into()));
    let on_the_server = domjudge::program_on_the_server(&dir)?.filter(|_| validators.is_empty());
    let unsupported = [
        (!is_known, format!("format version {version}")),
        (is_scored && problem.groups.is_none(), "a custom grader".into()),
        (
            is("multi-pass") && validators.is_empty(),
            "a multi-pass problem with no output validator".into(),
        ),
        (is("submit-answer"), "a submit-answer problem".into()),
        (validators.len() > 1, "more than one output validator".into()),
        (dir.join("include").is_dir(), "code in include/".into()),
        (dir.join("static_validator").is_dir(), "a static validator".into()),
    ];
    let unsupported = unsupported
        .into_iter()
        .find_map(|(applies, what)| applies.then_some(what))
        .or(on_the_server)
        .map(|what| format!("{what} is not supported"));
    problem.findings.unsupported =
        unsupported.or(validators.iter().find_map(|validator| validator.unsupported.clone()));

    problem.settings = settings(&metadata, &dir, is("interactive"))?;
    let passes = metadata.amount("/limits/validation_passes")?.unwrap_or(2.0);
    problem.settings.passes = is("multi-pass").then_some(passes as u16);
    // Where a lower score is better, the end of the range is nothing to reach.
    problem.groups.iter_mut().filter(|_| is_minimised).for_each(|root| root.points = None);
    let has_own_arguments =
        groups::apply(problem, is_legacy, &metadata.words("/validator_flags")?, &constants)?;
    let time_margin = metadata.amount("/limits/time_multipliers/time_limit_to_tle")?.unwrap_or(1.5);
    let format = submissions::Format { is_scored, is_legacy, time_margin, constants: &constants };
    problem.solutions =
        submissions::read(&dir.join("submissions"), &format, &mut problem.findings.warnings)?;
    problem
        .helpers
        .insert(if is("interactive") { Helper::Interactor } else { Helper::Checker }, validators);
    let paths = [
        files::children(&dir.join("input_validators"))?,
        files::children(&dir.join("input_format_validators"))?,
    ];
    for path in
        paths.concat().iter().filter(|path| is_program(path) && is_valid_name(&files::name(path)))
    {
        let validator = program(&files::name(path), path, &constants);
        // Without their arguments, input validators would blame cases that are sound.
        if has_own_arguments {
            problem.findings.unasked_validators.push((validator.name, "has arguments of its own"));
        } else if validator.unsupported.is_some() || files::extension(path) == "viva" {
            problem
                .findings
                .unasked_validators
                .push((validator.name, "is of a kind that we cannot run"));
        } else {
            problem.helpers.entry(Helper::Validator).or_default().push(validator);
        }
    }
    for folder in files::children(&dir.join("data"))?
        .iter()
        .filter(|path| path.is_dir() || files::extension(path) == "in")
    {
        let name = files::name(folder);
        if !["sample", "secret", "invalid", "valid"]
            .iter()
            .any(|known| name == *known || name.starts_with(&format!("{known}_")))
        {
            problem.findings.warnings.push(format!(
                "data/{name} is not judged; a package's cases go in data/sample and data/secret"
            ));
        }
    }
    problem.is_read_only = true;
    problem.timing = Some(timing(&metadata, is_legacy)?);
    problem.findings.no_cases = problem.cases.is_empty().then(|| problem.explain_strays());
    Ok(())
}

fn output_validators(
    dir: &Path,
    metadata: &Document,
    is_legacy: bool,
    is_asked_for: bool,
) -> Result<Vec<PathBuf>> {
    let mut all = match dir.join("output_validator") {
        single if single.is_dir() => vec![single],
        _ => files::children(&dir.join("output_validators"))?,
    };
    all.retain(|path| is_program(path) && is_valid_name(&files::name(path)));
    ensure!(
        !all.is_empty() || !is_asked_for,
        "{}: it asks for a custom validator, but there is none in output_validators/ or output_validator/",
        metadata.name()
    );
    if is_legacy && !is_asked_for {
        ensure!(
            all.is_empty() || metadata.get("/validation").is_some(),
            "{}: it does not say whether its output validator is to be used; add `validation: custom` or `validation: default`",
            metadata.name()
        );
        all.clear();
    }
    Ok(all)
}

fn settings(metadata: &Document, dir: &Path, interactive: bool) -> Result<Settings> {
    let seconds = |key| Ok::<_, anyhow::Error>(metadata.amount(key)?.map(Duration::from_secs_f64));
    let mebibytes = |key, default| {
        Ok::<_, anyhow::Error>(Some((metadata.amount(key)?.unwrap_or(default) * MIB as f64) as u64))
    };
    Ok(Settings {
        title: metadata.text("/name/en").or(metadata.text("/name")),
        time_limit: seconds("/limits/time_limit")?.or(domjudge::time_limit(dir)?),
        memory_limit: mebibytes("/limits/memory", 2048.0)?,
        output_limit: mebibytes("/limits/output", 8.0)?,
        helper_time_limit: seconds("/limits/validation_time")?.or(Some(Duration::from_secs(60))),
        counts_stderr: Some(true),
        check: Some(CheckKind::Icpc),
        protocol: Some(Protocol::Kattis),
        interactive: interactive.then_some(true),
        ..Settings::default()
    })
}

fn timing(metadata: &Document, is_legacy: bool) -> Result<Timing> {
    Ok(match is_legacy {
        true => Timing {
            multiplier: metadata.amount("/limits/time_multiplier")?.unwrap_or(5.0),
            resolution: None,
        },
        false => Timing {
            multiplier: metadata
                .amount("/limits/time_multipliers/ac_to_time_limit")?
                .unwrap_or(2.0),
            resolution: metadata.amount("/limits/time_resolution")?.or(Some(1.0)),
        },
    })
}

fn is_program(path: &Path) -> bool {
    !matches!(files::extension(path), "md" | "txt" | "yaml" | "h" | "hpp")
        && !matches!(&*files::name(path), "README" | "__pycache__")
}

/// Each way of writing a constant, such as `{{k}}` or `{{k.value}}`, with its value.
fn constants(metadata: &Document) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for name in metadata.keys("/constants") {
        let key = format!("/constants/{name}");
        let value = metadata.text(&key).or(metadata.text(&format!("{key}/value")));
        let variants = metadata.keys(&key).into_iter().map(|variant| {
            (format!("{name}.{variant}"), metadata.text(&format!("{key}/{variant}")))
        });
        let all = variants.chain([(format!("{name}.value"), value.clone()), (name.clone(), value)]);
        found.extend(
            all.filter_map(|(written, value)| Some((format!("{{{{{written}}}}}"), value?))),
        );
    }
    found
}

fn program(name: &str, path: &Path, constants: &[(String, String)]) -> Program {
    let mut program =
        Program { is_from_jury: true, ..Program::new(name, Origin::Source(path.into())) };
    for file in files::below(path).unwrap_or_default() {
        let source = text::read(&file).unwrap_or_default();
        let shebang =
            source.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        if let Some((used, _)) = constants.iter().find(|(written, _)| source.contains(written)) {
            program.unsupported = Some(format!(
                "{name} uses the constant {used}, and constants in programs are not supported"
            ));
        } else if files::extension(&file) == "ctd" {
            program.language = Some(Program::CHECKTESTDATA.into());
        } else if files::extension(&file) == "js" && dialect::is_spidermonkey(&source) {
            program.language = Some("spidermonkey".into());
            program.guess =
                Some("looks like JavaScript for SpiderMonkey, with `readline` and `print`".into());
        } else if files::extension(&file) == "py" && shebang.contains("python2") {
            program.language = Some("python2".into());
        } else if files::extension(&file) == "py"
            && !shebang.contains("python3")
            && let Some(sign) = dialect::python_2_sign(&source)
        {
            program.language = Some("python2".into());
            program.guess = Some(format!("looks like Python 2, with {sign}"));
        }
    }
    program
}
