//! Solutions that read and write files in place of stdin and stdout.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::verdict::{self, Ran};
use super::{Judge, Launch};
use crate::model::tokens::{self, Kind, Syntax, Token};
use crate::model::{Case, Limit, Outcome, Rules};
use crate::programs::Executable;
use crate::sys::process::Mishap;
use crate::sys::{Worker, files, shell, text};

/// How a source opens a file.
const OPENERS: [&str; 9] = [
    "freopen",
    "fopen",
    "ifstream",
    "open",
    "FileInputStream",
    "FileReader",
    "File",
    "readFileSync",
    "StreamReader",
];

pub fn run(
    judge: &Judge,
    output: &Path,
    worker: &mut Worker,
    program: &Executable,
    case: &Case,
) -> Result<Ran> {
    let (Rules { input_file, output_file, .. }, stdin) = (judge.rules, judge.stdin(case)?);
    let mut command = program.command.clone();
    // A command line's paths start at the user's folder, and the files must not be written there.
    if let Some(dir) = command.dir.take() {
        for word in command.words.iter_mut().filter(|word| Path::new(&dir).join(word).is_file()) {
            *word = Path::new(&dir).join(&*word).into();
        }
    }
    let dir = worker.move_to_a_clean_folder(&mut command)?;
    for name in input_file.iter().chain(output_file) {
        files::create_dir(files::parent(&dir.join(name)))?;
        // Among the program's own files, it is from an earlier run.
        let _ = fs::remove_file(dir.join(name));
    }
    if let Some(name) = input_file {
        text::copy(stdin.path, stdin.is_literal, &mut files::recreate(&dir.join(name))?)?;
    }
    let input = (input_file.is_none() || judge.allows_streams).then_some(stdin);
    let launch = Launch { program, command, limits: judge.limits, input, output };
    let mut run = judge.executor.run(worker, launch)?;
    let Some(name) = output_file else { return Ok(verdict::of_run(run, program, &judge.limits)) };
    match dir.join(name).metadata().ok().filter(fs::Metadata::is_file) {
        Some(written) if written.len() > judge.limits.output => {
            run.exceeded = run.exceeded.or(Some(Limit::Output))
        }
        Some(_) => {
            let mut written = fs::File::open(dir.join(name)).map_err(|error| {
                Mishap(format!("the {name} that it wrote cannot be read: {error}"))
            })?;
            std::io::copy(&mut written, &mut files::recreate(&run.output)?)?;
        }
        None if run.succeeded() && !judge.allows_streams => {
            return Ok(Ran::Failed(verdict::without_its_file(run, name)));
        }
        None => {}
    }
    Ok(verdict::of_run(run, program, &judge.limits))
}

/// What a failed run did with files, if the problem does not expect that.
pub fn hints(
    Judge { rules, is_debugging, .. }: &Judge,
    left_behind: Vec<String>,
    outcome: &Outcome,
    source: Option<&Path>,
) -> Vec<String> {
    let code = source.and_then(|path| text::read(path).ok()).unwrap_or_default();
    let guard = ["ONLINE_JUDGE", "LOCAL"].into_iter().find(|guard| code.contains(guard));
    let in_the_code = || opened_file(source?, &code);
    if *is_debugging
        && let Some(guard) = guard
        && let Some(name) = in_the_code()
    {
        return vec![format!(
            "it may be reading `{name}` in place of the case, since --debug builds as you would at home; take out the code that {guard} guards"
        )];
    }
    let written = left_behind
        .into_iter()
        .find(|name| rules.output_file.is_none() && Some(name) != rules.input_file.as_ref());
    let opened = missing_file(&String::from_utf8_lossy(&outcome.stderr))
        .or_else(|| guard.is_none().then(in_the_code).flatten())
        .filter(|name| {
            rules.input_file.is_none()
                && Some(name) != written.as_ref()
                && Some(name) != rules.output_file.as_ref()
        });
    let flag = |what, name: &str| {
        format!("if the problem says so, give --{what}-file {}", shell::quote(name))
    };
    let opened = opened.map(|name| {
        format!(
            "it opens `{name}`, which is not in the folder that it runs in; {}",
            flag("input", &name)
        )
    });
    opened
        .into_iter()
        .chain(written.map(|name| format!("it wrote the file `{name}`; {}", flag("output", &name))))
        .collect()
}

/// As Java, Python and Node name it.
fn missing_file(stderr: &str) -> Option<String> {
    let between = [
        ("FileNotFoundException: ", " ("),
        ("NoSuchFileException: ", "\n"),
        ("No such file or directory: '", "'"),
        ("no such file or directory, open '", "'"),
    ];
    between
        .into_iter()
        .find_map(|(before, after)| Some(stderr.split_once(before)?.1.split_once(after)?.0.into()))
}

/// C and C++ go on in silence when a file is missing, so only the source can tell.
fn opened_file(source: &Path, code: &str) -> Option<String> {
    let tokens = tokens::lex(code, Syntax::of(files::extension(source)));
    let opened = |call: &[Token]| {
        let name = call[1..4]
            .iter()
            .find(|token| token.kind == Kind::Literal)?
            .text
            .trim_matches(['"', '\'']);
        let writes = call.iter().any(|token| token.is_any(&["\"w\"", "'w'", "stdout"]));
        (call[0].is_any(&OPENERS) && !writes && name.contains('.') && !name.starts_with('/'))
            .then(|| name.to_string())
    };
    tokens.windows(6).find_map(opened)
}
