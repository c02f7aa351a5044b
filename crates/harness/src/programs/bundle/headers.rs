//! Making one C or C++ file: the user's headers are inlined, each once, and the system's are left.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::model::tokens::{self, Syntax, Token};
use crate::sys::files::{self, RealPath};
use crate::sys::text;

const DEEPEST: usize = 64;
const MOST_BYTES: usize = 16 << 20;

struct Inliner {
    folders: Vec<PathBuf>,
    /// For each header that has come up, a number, and whether it surely has been read.
    seen: HashMap<PathBuf, (usize, bool)>,
    open: Vec<PathBuf>,
    /// A character for each byte, so that any code page survives.
    output: String,
}

pub fn bundle(source: &Path, folders: &[PathBuf]) -> Result<Vec<u8>> {
    let variables = ["CPATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(std::env::var_os);
    let folders = folders
        .iter()
        .cloned()
        .chain(variables.flat_map(|list| Vec::from_iter(std::env::split_paths(&list))));
    let folders = folders.filter(|folder| !folder.starts_with("/usr")).collect();
    let mut inliner =
        Inliner { folders, seen: HashMap::new(), open: Vec::new(), output: String::new() };
    inliner.add(&source.real_path()?, true)?;
    Ok(inliner.output.chars().map(|byte| byte as u8).collect())
}

impl Inliner {
    /// Unless `is_sure`, the file stands under an `#if` that may be false.
    fn add(&mut self, file: &Path, is_sure: bool) -> Result<()> {
        ensure!(
            self.open.len() < DEEPEST && self.output.len() < MOST_BYTES,
            "{} and the headers around it are too many to bundle",
            files::shown(file)
        );
        self.open.push(file.into());
        let text = String::from_iter(text::bytes(file)?.into_iter().map(char::from));
        let tokens = tokens::lex(&text, Syntax::C);
        let directives = Vec::from_iter(
            tokens
                .chunk_by(|a, b| a.line == b.line)
                .filter(|line| line.len() > 1 && line[0].text == "#"),
        );
        let is_guarded = matches!(directives[..], [[_, test, name], [_, define, defined, ..], ..] if (test.text, define.text, name.text) == ("ifndef", "define", defined.text));
        let (mut done, mut conditions) = (0, -i32::from(is_guarded));
        for line in directives {
            conditions +=
                i32::from(line[1].text.starts_with("if")) - i32::from(line[1].text == "endif");
            let header = self.find(line, &text, file);
            if header.is_some()
                || matches!(line, [_, pragma, once] if (pragma.text, once.text) == ("pragma", "once"))
            {
                self.output += &text[done..line[0].start];
                done = line[line.len() - 1].range().end;
            }
            header.map_or(Ok(()), |header| self.include(header, is_sure && conditions <= 0))?;
        }
        self.output += &text[done..];
        self.open.pop();
        Ok(())
    }

    fn include(&mut self, header: PathBuf, is_sure: bool) -> Result<()> {
        let (is_new, count) = (!self.seen.contains_key(&header), self.seen.len());
        let (number, was_read) = self.seen.entry(header.clone()).or_insert((count, false));
        if *was_read || self.open.contains(&header) {
            return Ok(());
        }
        *was_read = is_sure;
        let guard = (!is_sure || !is_new).then(|| format!("BUNDLED_HEADER_{number}"));
        self.output.extend(guard.iter().map(|guard| format!("#ifndef {guard}\n#define {guard}\n")));
        self.add(&header, is_sure)?;
        self.output += if guard.is_some() { "\n#endif\n" } else { "\n" };
        Ok(())
    }

    /// The user's header that a line includes. A stand-in for `bits/stdc++.h` is the system's.
    fn find(&self, line: &[Token], text: &str, file: &Path) -> Option<PathBuf> {
        let [_, _, first, ..] = line.get(..).filter(|_| line[1].text == "include")? else {
            return None;
        };
        let name = text[first.start..]
            .get(1..)?
            .split(['"', '>', '\n'])
            .next()
            .filter(|name| !name.starts_with("bits/"))?;
        let name = String::from_utf8(name.chars().map(|byte| byte as u8).collect()).ok()?;
        let beside = first.text.starts_with('"').then(|| files::parent(file));
        let paths = beside
            .into_iter()
            .chain(self.folders.iter().map(PathBuf::as_path))
            .map(|folder| folder.join(&name));
        paths.filter(|path| path.is_file()).find_map(|path| path.real_path().ok())
    }
}
