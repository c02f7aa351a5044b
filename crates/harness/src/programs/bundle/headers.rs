//! Making one C or C++ file: the user's headers are inlined, and the system's are left.
//!
//! No condition is evaluated. A header is left out only where it surely would add nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::include_path::IncludePath;
use crate::programs::c_lines::{self, Line};
use crate::programs::rust_syntax::{self as syntax, Edit};
use crate::sys::files::{self, RealPath};

const DEEPEST: usize = 64;
const MOST_BYTES: usize = 16 << 20;

struct Inliner<'a> {
    include_path: &'a IncludePath<'a>,
    /// The headers that have been read on every way to this line, and cannot be read twice. Each has
    /// the macro that guards it.
    read: Vec<(PathBuf, String)>,
    /// How many of those there were at each open `#if`.
    branches: Vec<usize>,
    /// The file that first defined each macro.
    definers: HashMap<String, PathBuf>,
    /// Those with `#pragma once`, whose places here number their guards.
    once: Vec<PathBuf>,
    size: usize,
}

pub fn bundle(source: &Path, include_path: &IncludePath) -> Result<Vec<u8>> {
    let (read, branches, definers, once) = Default::default();
    let mut inliner = Inliner { include_path, read, branches, definers, once, size: 0 };
    Ok(c_lines::narrow(&inliner.expand(source, 0)?))
}

impl Inliner<'_> {
    /// What stands for a file that is included from this `depth` of others.
    fn expand(&mut self, file: &Path, depth: usize) -> Result<String> {
        let (real, text) = (file.real_path()?, c_lines::read(file)?);
        if self.read.iter().any(|(read, _)| *read == real) {
            return Ok(String::new());
        }
        self.size += text.len();
        ensure!(
            depth < DEEPEST && self.size < MOST_BYTES,
            "{} is included too often to be bundled; give it and the headers around it `#pragma once`",
            files::shown(file)
        );
        let text = if depth > 0 { without_comments(&text) } else { text };
        let lines = Vec::from_iter(c_lines::lines(&text).filter(|line| !line.tokens.is_empty()));
        // A guard that another file shares is a condition like any other.
        let is_its_own = |name: &&str| self.definers.get(*name).is_none_or(|first| *first == real);
        let guard = include_guard(&lines).filter(|_| depth > 0).filter(is_its_own);
        self.read.extend(guard.map(|guard| (real.clone(), guard.into())));
        let margin = usize::from(guard.is_some());

        let (mut edits, mut once_guard, outside) = (Vec::new(), None, self.branches.len());
        for line in &lines[margin..lines.len() - margin] {
            self.follow_conditions(line, &real);
            let whole = line.tokens[0].range.start..line.tokens[line.tokens.len() - 1].range.end;
            ensure!(
                line.directive() != "include" || line.word(2).starts_with(['"', '<']),
                "{} has `#include {}`, whose file a bundle cannot tell; write the header's name there",
                files::shown(file),
                line.word(2)
            );
            if line.directive() == "include"
                && let Some(header) = self.include_path.find(line.word(2), file)?
            {
                edits.push((whole, self.expand(&header, depth + 1)?.trim_end_matches('\n').into()));
            } else if depth > 0 && (line.directive(), line.word(2)) == ("pragma", "once") {
                let guard = once_guard.insert(self.guard_in_place_of_once(&real));
                if self.branches.len() == outside {
                    self.read.push((real.clone(), guard.clone()));
                }
                edits.push((whole, format!("#define {guard}")));
            } else {
                edits.extend(self.questions_about_files(line, file, depth)?);
            }
        }
        let text = syntax::apply(&text, edits);
        Ok(once_guard
            .into_iter()
            .fold(text, |text, guard| format!("#ifndef {guard}\n{text}#endif")))
    }

    fn follow_conditions(&mut self, line: &Line, file: &Path) {
        let mut forget_the_branch = |before: Option<usize>| {
            self.read.truncate(before.unwrap_or(usize::MAX));
        };
        match line.directive() {
            "else" | "elif" | "elifdef" | "elifndef" => {
                forget_the_branch(self.branches.last().copied())
            }
            "endif" => forget_the_branch(self.branches.pop()),
            "if" | "ifdef" | "ifndef" => self.branches.push(self.read.len()),
            "define" => drop(self.definers.entry(line.word(2).into()).or_insert(file.into())),
            // It keeps its place in the list, which the branches count.
            "undef" => (self.read.iter_mut().filter(|(_, guard)| guard == line.word(2)))
                .for_each(|(header, _)| header.clear()),
            _ => {}
        }
    }

    fn guard_in_place_of_once(&mut self, header: &Path) -> String {
        let number = self.once.iter().take_while(|known| *known != header).count();
        if number == self.once.len() {
            self.once.push(header.into());
        }
        format!("BUNDLED_HEADER_{number}")
    }

    /// Answers what the preprocessor would answer otherwise, once there is only one file.
    fn questions_about_files(&self, line: &Line, file: &Path, depth: usize) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for (at, token) in line.tokens.iter().enumerate() {
            if token.text == "__INCLUDE_LEVEL__" && depth > 0 {
                edits.push((token.range.clone(), format!("(__INCLUDE_LEVEL__ + {depth})")));
            }
            let is_a_definition = line.directive() == "define" && at == 2;
            if token.text != "__has_include" || line.word(at + 1) != "(" || is_a_definition {
                continue;
            }
            let name = line.word(at + 2);
            if !name.starts_with(['"', '<']) || line.word(at + 3) != ")" {
                bail!(
                    "{} has `__has_include({name})`, whose answer a bundle could change; write the header's name there",
                    files::shown(file)
                );
            }
            if self.include_path.find(name, file)?.is_some() {
                edits.push((token.range.start..line.tokens[at + 3].range.end, " 1 ".into()));
            }
        }
        Ok(edits)
    }
}

/// The macro of an `#ifndef` and `#define` that enclose the whole file.
fn include_guard(lines: &[Line]) -> Option<&str> {
    let [test, definition, inside @ .., end] = lines else { return None };
    let name = definition.word(2);
    let condition = String::from_iter(test.tokens.iter().map(|token| &*token.text));
    let mut depth = 0;
    let leaves_the_guard = inside.iter().any(|line| {
        let directive = line.directive();
        depth += i32::from(directive.starts_with("if")) - i32::from(directive == "endif");
        depth < 0 || depth == 0 && directive.starts_with("el")
    });
    let forms = ["#ifndef", "#if!defined"].map(|form| format!("{form}{name}"));
    let is_a_guard = forms.contains(&condition.replace(['(', ')'], ""))
        && (definition.directive(), end.directive()) == ("define", "endif");
    (is_a_guard && !leaves_the_guard).then_some(name)
}

/// And without blank lines or indentation, with which `<atcoder/all>` alone would fill a bundle.
fn without_comments(text: &str) -> String {
    let code_of = |line: Line| {
        let (start, end) = (line.tokens.first()?.range.start, line.tokens.last()?.range.end);
        let inner =
            line.comments.into_iter().filter(|comment| (start..end).contains(&comment.start));
        let spaces = inner.map(|comment| (comment.start - start..comment.end - start, " ".into()));
        Some(syntax::apply(&text[start..end], spaces.collect()) + "\n")
    };
    c_lines::lines(text).filter_map(code_of).collect()
}
