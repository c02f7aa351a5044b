//! A package's statement: LaTeX for Kattis, and the page itself for DOMjudge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_statement::typeset::{self, Markup, Typeset};

use super::{path_within, put};
use crate::formats::statement;
use crate::model::styled::shorten;
use crate::model::{Events, Problem};
use crate::sys::{files, text};

const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// With no statement among the problem's files, it writes one that shows only the `shape`.
pub fn write(
    problem: &Problem,
    title: &str,
    shape: &str,
    dir: &Path,
    events: &Events,
) -> Result<()> {
    let dir = dir.join("problem_statement");
    let Some(source) = statement::file_of(problem) else {
        events.warn(format!(
            "{} has no statement, so the package's {}; put one in {}",
            problem.name,
            if shape.is_empty() { "is empty" } else { "shows only the input's shape" },
            files::shown(&problem.dir.join("statement.md"))
        ));
        let stub = typeset::typeset(
            &format!("## Input\n\n~~~~~\n{shape}\n~~~~~\n"),
            Markup::Markdown,
            title,
            &[],
        );
        return put(&dir.join("problem.en.tex"), stub.latex);
    };
    let name = files::shown(&source);
    let text = String::from_utf8(text::bytes(&source)?)
        .ok()
        .with_context(|| format!("{name} is not UTF-8; save it so"))?;
    let (markup, for_domjudge) = match statement::extension_of(&source) {
        Some("tex") => (Markup::Latex, None),
        Some("md" | "markdown") => (Markup::Markdown, Some("problem.txt")),
        Some("txt") => (Markup::Other, Some("problem.txt")),
        _ => (Markup::Other, Some("problem.html")),
    };
    let samples = problem.cases.iter().filter(|case| case.is_sample());
    let samples = samples.flat_map(|case| [&case.input].into_iter().chain(&case.answer));
    let samples = samples.map(|file| text::read(file)).collect::<Result<Vec<_>>>()?;
    let Typeset { latex, language, pictures, lacks_a_picture, odd_letter, odd_formulas } =
        typeset::typeset(&text, markup, title, &samples);
    ensure!(
        !lacks_a_picture,
        "{name} has a picture or a MathML formula in HTML, which cannot be carried over; write the statement in Markdown or LaTeX"
    );
    for (picture, number) in pictures.iter().zip(1..) {
        let path = files::parent(&source).join(picture.replace("%20", " "));
        ensure!(
            path.is_file() && PICTURES.contains(&&*files::extension(&path).to_lowercase()),
            "{name}: the picture {picture} cannot be carried over; save it beside the statement, as PNG, JPEG or PDF"
        );
        put(
            &dir.join(format!("picture-{number}.{}", files::extension(&path))),
            files::read(&path)?,
        )?;
    }
    if let Some(first) = odd_formulas.first() {
        events.warn(format!(
            "{name}: LaTeX may not know a formula such as `{}`, so it is set as plain text",
            shorten(first, 60)
        ));
    }
    if markup == Markup::Other && ["<table", "<ol"].iter().any(|tag| text.contains(tag)) {
        events.warn(format!("{name}: its tables and numbered lists become plain paragraphs in the LaTeX; Markdown would keep them"));
    }
    if let Some(letter) = odd_letter.filter(|_| markup != Markup::Latex) {
        events.warn(format!("{name}: a PDF that is made from the package may lack letters such as `{letter}`; its web page has them"));
    }
    for path in if markup == Markup::Latex { files_named_in(&text, &source)? } else { Vec::new() } {
        let relative = path_within(&path, files::parent(&source))?;
        put(&dir.join(relative), files::read(&path)?)?;
    }
    for_domjudge.map(|file| put(&dir.join(file), &text)).transpose()?;
    put(&dir.join(format!("problem.{language}.tex")), latex)
}

/// Those that it may include: the pictures and the LaTeX whose paths stand between braces.
fn files_named_in(latex: &str, source: &Path) -> Result<Vec<PathBuf>> {
    let (base, mut all) = (files::parent(source), files::below(files::parent(source))?);
    all.retain(|path| {
        let relative = path.strip_prefix(base).unwrap_or(path);
        let names = [relative.into(), relative.with_extension("")]
            .map(|own: PathBuf| files::with_slashes(&own));
        let is_included =
            PICTURES.contains(&files::extension(path)) || files::extension(path) == "tex";
        is_included
            && path != source
            && names.iter().any(|name| latex.contains(&format!("{{{name}}}")))
    });
    Ok(all)
}
