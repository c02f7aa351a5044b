//! A package's input and output validators: its own programs, adapted where they have another protocol.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use judge_shape::{Shape, validator};

use super::data::{Namer, groups};
use super::{Sources, put};
use crate::model::check::{Check, TokenRules};
use crate::model::{Helper, Problem, Protocol};
use crate::sys::files;

const COMPARE: &str = include_str!("../../../../templates/package/compare.cpp");
const ADAPTER: &str = include_str!("../../../../templates/package/run.sh");
/// Without these, BAPCtools wants an output validator to accept an answer in any letter case and spacing.
const SENSITIVE: [&str; 2] = ["case_sensitive", "space_change_sensitive"];
/// What a source has if it gives less than full marks.
const PARTIAL_CREDIT: [&str; 5] =
    ["quitp(", "quitpi(", "_pc(", "score.txt", "score_multiplier.txt"];

#[derive(Default)]
pub struct Helpers {
    /// The source of the one that is made from the shape.
    of_the_shape: Option<String>,
    pub validators: Vec<Sources>,
    pub checker: Option<Sources>,
    pub interactor: Option<Sources>,
}

impl Helpers {
    /// `subtasks` are those with constraints, by their names in the problem.
    pub fn of_shape(problem: &Problem, whole: &Shape, subtasks: &[(&str, &Shape)]) -> Helpers {
        let groups = groups(problem);
        let renamed = groups.iter().filter_map(|(name, group)| {
            subtasks.iter().find(|(own, _)| *own == group.name).map(|&(_, shape)| (&**name, shape))
        });
        Helpers {
            of_the_shape: Some(validator::in_cpp(whole, &Vec::from_iter(renamed))),
            ..Helpers::default()
        }
    }

    /// Refuses the text of a checker or an interactor that gives points.
    pub fn check_gives_no_points(role: Helper, source: &str) -> Result<()> {
        match PARTIAL_CREDIT.iter().find(|mark| source.contains(**mark)) {
            Some(mark) => bail!(
                "the {} gives partial credit, with `{mark}`, which a package cannot be given; have it only accept or reject",
                role.noun()
            ),
            None => Ok(()),
        }
    }

    /// Returns the package's `validation` and `validator_flags`.
    pub(super) fn write(
        &self,
        problem: &Problem,
        dir: &Path,
    ) -> Result<(&'static str, Vec<String>)> {
        let (rules, inputs, mut namer) =
            (&problem.rules, dir.join("input_validators"), Namer::default());
        self.of_the_shape
            .iter()
            .try_for_each(|source| put(&inputs.join("shape/validate.cpp"), source))?;
        for sources in &self.validators {
            adapted(&[(Helper::Validator, sources)], "as_a_validator")?
                .write(&inputs.join(namer.name("validate")))?;
        }
        let roles = [(Helper::Interactor, &self.interactor), (Helper::Checker, &self.checker)];
        let programs = Vec::from_iter(
            roles.iter().filter_map(|(role, sources)| Some((*role, sources.as_ref()?))),
        );
        let outputs = dir.join("output_validators");
        let Some(&(role, first)) = programs.first() else {
            let (is_default, flags) = flags_of(rules.check.with_flags(&rules.flags)?);
            (!is_default)
                .then(|| put(&outputs.join("compare/compare.cpp"), COMPARE))
                .transpose()?;
            return Ok((if is_default { "default" } else { "custom" }, flags));
        };
        let validation = if role == Helper::Interactor { "custom interactive" } else { "custom" };
        if rules.protocol == Protocol::Kattis {
            return first
                .write(&outputs.join(role.name()))
                .map(|()| (validation, rules.flags.clone()));
        }
        let start = if role == Helper::Interactor { "interact" } else { "take_the_output" };
        let end = self
            .checker
            .as_ref()
            .map_or("compare_the_result".into(), |_| format!("check_by_{}", rules.protocol.name()));
        adapted(&programs, &format!("{start}\n{end}"))?.write(&outputs.join(role.name()))?;
        Ok((
            validation,
            if role == Helper::Checker { SENSITIVE.map(String::from).into() } else { Vec::new() },
        ))
    }
}

/// Whether neither the format's default validator nor ours makes this check.
pub(super) fn is_beyond_both(check: Check) -> bool {
    check.is_literal() && !flags_of(check).0
}

/// Whether the format's default validator makes this very check, and the flags for that or for ours.
fn flags_of(check: Check) -> (bool, Vec<String>) {
    let by_lines = |flag| (false, [flag, SENSITIVE[0], SENSITIVE[1]].map(String::from).into());
    let rules = match check {
        Check::Lines => return by_lines("lines"),
        Check::Strict => return by_lines("strict"),
        Check::Exact => TokenRules { keep_spaces: true, ..TokenRules::default() },
        Check::Tokens(rules) => rules,
    };
    let keeps_integers = !rules.inexact_integers && rules.absolute.or(rules.relative).is_some();
    let keeps_lines = rules.keep_lines && !rules.keep_spaces;
    let switches = [
        (!rules.ignore_case, SENSITIVE[0]),
        (rules.keep_spaces || keeps_lines, SENSITIVE[1]),
        (keeps_lines, "line_change_sensitive"),
        (keeps_integers, "exact_integers"),
    ];
    let mut flags = Vec::from_iter(
        switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_string()),
    );
    let bounds = match rules.absolute == rules.relative {
        true => [("float_tolerance", rules.absolute), ("", None)],
        false => [
            ("float_absolute_tolerance", rules.absolute),
            ("float_relative_tolerance", rules.relative),
        ],
    };
    flags.extend(
        bounds
            .iter()
            .filter_map(|(flag, bound)| Some([flag.to_string(), format!("{:e}", (*bound)?)]))
            .flatten(),
    );
    (!keeps_lines && !keeps_integers, flags)
}

/// The programs in one folder, with a `build` script, and a `run` script that ends with these `steps`.
fn adapted(programs: &[(Helper, &Sources)], steps: &str) -> Result<Sources> {
    let (mut all, mut build, mut run) =
        (Vec::new(), "#!/bin/sh -e\n".to_string(), format!("{ADAPTER}\n"));
    for (role, Sources(own)) in programs {
        let noun = role.noun();
        let (compile, start) = commands(noun, own).with_context(|| {
            format!("the {noun} cannot be put into a package; write it as one program in C, C++, Java, Python or Rust")
        })?;
        build += &compile;
        run += &format!("{noun}() {{ {start} \"$@\"; }}\n");
        for file in own.iter().filter(|file| !all.contains(*file)).cloned().collect::<Vec<_>>() {
            let is_free = all.iter().all(|(path, _): &(PathBuf, _)| *path != file.0);
            ensure!(
                is_free,
                "the checker and the interactor both have a {}; write one in another language, or rename it",
                file.0.display()
            );
            all.push(file);
        }
    }
    all.extend([("build".into(), build.into()), ("run".into(), format!("{run}{steps}\n").into())]);
    Ok(Sources(all))
}

/// The lines that build a program, and the words that start it. Its files have names that need no quotes.
fn commands(noun: &str, all: &[(PathBuf, Vec<u8>)]) -> Option<(String, String)> {
    let with = |extensions: &[&str]| {
        let found = all
            .iter()
            .map(|(path, _)| path)
            .filter(|path| extensions.contains(&files::extension(path)));
        Vec::from_iter(found.map(|path| files::with_slashes(path)))
    };
    let main_of = |extension: &str| {
        let found = with(&[extension]);
        let is_main = |file: &&String| {
            found.len() == 1 || files::stem(file.as_ref()).eq_ignore_ascii_case("main")
        };
        found.iter().find(is_main).cloned()
    };
    let (cpp, c, binary) = (
        with(&["cpp", "cc", "cxx", "C"]).join(" "),
        with(&["c"]).join(" "),
        format!("\"$here/{noun}.bin\""),
    );
    let has_scripts = all.iter().any(|(path, _)| path == "run" || path == "build");
    Some(if has_scripts {
        return None;
    } else if !cpp.is_empty() {
        let [new, old] =
            [20, 14].map(|year| format!("g++ -O2 -std=gnu++{year} -o {noun}.bin {cpp}"));
        (format!("{new} ||\n    {old}\n"), binary)
    } else if !c.is_empty() {
        (format!("gcc -O2 -o {noun}.bin {c} -lm\n"), binary)
    } else if let Some(main) = main_of("rs") {
        let [old, new] = [2021, 2024].map(|year| {
            format!("rustc -O --edition {year} --crate-name {noun} -o {noun}.bin {main}")
        });
        (format!("{old} ||\n    {new}\n"), binary)
    } else if let Some(main) = main_of("java") {
        let class = files::stem(main.as_ref());
        (
            format!("javac -encoding UTF-8 -d . {}\n", with(&["java"]).join(" ")),
            format!("java -Dfile.encoding=UTF-8 -cp \"$here\" {class}"),
        )
    } else if let Some(main) = main_of("py") {
        (String::new(), format!("python -B -X utf8 \"$here/{main}\""))
    } else {
        (String::new(), format!("bash \"$here/{}\"", main_of("sh")?))
    })
}
