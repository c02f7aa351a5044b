//! A problem's statement: finding it, and reading it from a file, a paste or the web.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use judge_statement::{ErrorKind, MOST_BYTES, Statement};

use super::Settings;
use crate::model::{Case, CheckKind, Event, Events, Page, Problem, units};
use crate::sys::{Machine, files, shell, text, web};

/// What `import` calls the statement that it stores.
pub const STEM: &str = "statement";
/// Where packages keep theirs, as `problem.tex`, `problem.en.md` and the like.
const PACKAGE_FOLDERS: [&str; 3] = ["problem_statement", "statement", "statements/english"];
const EXTENSIONS: [&str; 6] = ["html", "htm", "md", "markdown", "tex", "txt"];

const PASTE_OR_SAVE: &str = "open the page in a browser, and save it, or copy all of it and paste it with `-` in place of the URL";

/// The first of the problem's files that describes an input.
pub fn find(problem: &Problem, events: &Events) -> Option<Page> {
    candidates(&problem.dir).into_iter().find_map(|path| {
        let page = from_file(&path);
        // A README may be about anything.
        if let Err(error) = &page
            && !is_called(&path, "readme")
        {
            events.warn_once(&format!("{error:#}"));
        }
        page.ok()
    })
}

/// The file that holds it, even if that describes no input.
pub fn file_of(problem: &Problem) -> Option<PathBuf> {
    candidates(&problem.dir)
        .into_iter()
        .find(|path| !is_called(path, "readme") || from_file(path).is_ok())
}

pub fn candidates(dir: &Path) -> Vec<PathBuf> {
    let texts_in = |dir: &Path| {
        let is_text = |path: &Path| path.is_file() && extension_of(path).is_some();
        files::children_where(dir, &is_text).unwrap_or_default()
    };
    let (own, mut all) = (texts_in(dir), Vec::new());
    let is_markup = |path: &&PathBuf| extension_of(path) != Some("txt");
    all.extend(own.iter().filter(|path| is_called(path, STEM)).cloned());
    all.extend(own.iter().filter(is_markup).filter(|path| is_called(path, "problem")).cloned());
    for folder in PACKAGE_FOLDERS {
        let texts =
            texts_in(&dir.join(folder)).into_iter().filter(|path| is_called(path, "problem"));
        let (english, others): (Vec<_>, Vec<_>) =
            texts.partition(|path| files::stem(path).ends_with(".en"));
        all.extend(english.into_iter().chain(others));
    }
    all.extend(own.iter().filter(is_markup).filter(|path| is_called(path, "readme")).cloned());
    all
}

/// `statement.en.md` is called `statement`.
fn is_called(path: &Path, name: &str) -> bool {
    files::name(path).split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(name))
}

/// If it is one that a statement may have.
pub fn extension_of(path: &Path) -> Option<&'static str> {
    EXTENSIONS.into_iter().find(|known| known.eq_ignore_ascii_case(files::extension(path)))
}

/// `place` is a file, a URL, or `-` for stdin.
pub fn read(place: &Path, machine: &Machine, events: &Events) -> Result<Page> {
    let page = match web::as_url(place) {
        Some(url) => from_url(url, machine)?,
        None if place == "-" => from_stdin(machine, events)?,
        None => from_file(place)?,
    };
    page.statement
        .warnings
        .iter()
        .for_each(|warning| events.warn(format!("{}: {warning}", page.name)));
    Ok(Page { typed: Some(place.display().to_string()), ..page })
}

fn from_url(url: &str, machine: &Machine) -> Result<Page> {
    let fetched = web::fetch(&mut *machine.worker()?, url, MOST_BYTES as u64);
    machine.cancel.check()?;
    let page = fetched
        .with_context(|| format!("cannot fetch {url}"))
        .and_then(|bytes| parse(url, read_at_most(&bytes[..])?));
    page.map_err(|error| {
        anyhow!("{error:#}\nif the site refuses programs or wants a login, {PASTE_OR_SAVE}")
    })
}

fn from_stdin(machine: &Machine, events: &Events) -> Result<Page> {
    if io::stdin().is_terminal() {
        events.emit(Event::Asked(format!(
            "paste the statement, then press {} on an empty line",
            shell::END_OF_INPUT
        )));
    }
    parse("the pasted text", machine.cancel.wait_for(|| read_at_most(io::stdin()))??)
}

fn from_file(path: &Path) -> Result<Page> {
    let name = files::shown(path);
    parse(&name, read_at_most(files::open(path)?).with_context(|| format!("cannot read {name}"))?)
}

fn read_at_most(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text::decode(source).take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn parse(name: &str, bytes: Vec<u8>) -> Result<Page> {
    let limit = units::size_limit(MOST_BYTES as u64);
    ensure!(
        bytes.len() <= MOST_BYTES,
        "{name} is over {limit}, which no statement is; save the problem's page alone, as HTML or text"
    );
    let text = String::from_utf8(bytes).map_err(|_| {
        anyhow!("{name} is not UTF-8 text; save the statement as HTML or text in UTF-8, or paste it with `-` in place of the file")
    })?;
    let statement =
        Statement::parse(&text).with_context(|| format!("{name} is not read as a statement"))?;
    Ok(Page { name: name.into(), typed: None, text, statement })
}

pub fn settings(Page { statement, .. }: &Page) -> Settings {
    let Statement { time_limit, memory_limit, .. } = *statement;
    let (title, interactive) = (statement.title.clone(), statement.is_interactive.then_some(true));
    Settings { title, time_limit, memory_limit, interactive, ..check_of(statement) }
}

/// `tolerance` would let either error pass, so one kind alone needs the flags of `icpc`.
fn check_of(statement: &Statement) -> Settings {
    let (tolerance, flag) = match (statement.tolerance, statement.error_kind) {
        (Some(tolerance), ErrorKind::Absolute) => (tolerance, "float_absolute_tolerance"),
        (Some(tolerance), ErrorKind::Relative) => (tolerance, "float_relative_tolerance"),
        (tolerance, _) => return Settings { tolerance, ..Settings::default() },
    };
    let flags = vec![
        "case_sensitive".into(),
        "exact_integers".into(),
        flag.into(),
        format!("{tolerance:e}"),
    ];
    Settings { check: Some(CheckKind::Icpc), flags: Some(flags), ..Settings::default() }
}

/// Writes the statement's samples into a scratch folder. A dialogue's are no cases.
pub fn samples_as_cases(page: &Page, dir: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let samples = page.statement.samples.iter().filter(|_| !page.statement.is_interactive);
    for (sample, number) in samples.zip(1..) {
        let name = format!("sample-{number}");
        let [input, answer] =
            ["in", "out"].map(|extension| dir.join(format!("{name}.{extension}")));
        files::replace(&input, sample.input.as_bytes())?;
        files::replace(&answer, sample.answer.as_bytes())?;
        cases.push(Case { name, input, answer: Some(answer), flags: Vec::new() });
    }
    Ok(cases)
}
