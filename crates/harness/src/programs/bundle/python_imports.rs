//! What a Python source imports, as far as its text tells.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::model::tokens::{self, Kind, Syntax, Token};

/// Without the backslashes that continue them.
pub fn logical_lines(text: &str) -> Vec<Vec<Token<'_>>> {
    let (mut lines, mut depth, mut done) = (Vec::<Vec<Token>>::new(), 0, 0);
    for token in tokens::lex(text, Syntax::Python) {
        let is_continued = depth > 0 || text[..done].ends_with('\\');
        if lines.is_empty() || !is_continued && text[done..token.start].contains('\n') {
            lines.push(Vec::new());
        }
        depth += i32::from(token.is_any(&["(", "[", "{"]));
        depth -= i32::from(token.is_any(&[")", "]", "}"]));
        done = token.range().end;
        lines.last_mut().expect("one was pushed").extend((token.text != "\\").then_some(token));
    }
    lines
}

/// Every module that a text may import. `package` is where its relative imports start.
pub fn modules(text: &str, package: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for line in logical_lines(text) {
        for statement in line.split(|token| token.is_any(&[";", ":"])) {
            names.extend(of_statement(statement, package));
        }
        // `import *` brings in the submodules that are listed there.
        if line.first().is_some_and(|first| first.text == "__all__") {
            names.extend(line.iter().filter_map(string).map(|name| format!("{package}.{name}")));
        }
        for call in line.windows(4).filter(|call| call[1].text == "(") {
            if call[0].is_any(&["__import__", "import_module"]) {
                let Some(name) = string(&call[2]).filter(|_| call[3].is_any(&[")", ","])) else {
                    bail!(
                        "line {}: a bundle cannot tell which module `{}` takes; use `import`",
                        call[0].line,
                        call[0].text
                    );
                };
                names.push(absolute(name, package));
            }
        }
    }
    Ok(names)
}

/// Those that it adds to `sys.path` by their full paths, which exist only on this machine.
pub fn added_folders(text: &str) -> Vec<PathBuf> {
    let mut lines = logical_lines(text);
    lines.retain(|line| line.windows(3).any(|words| dotted(words) == "sys.path"));
    let paths = lines.iter().flatten().filter_map(string).map(PathBuf::from);
    paths.filter(|path| path.is_absolute()).collect()
}

fn of_statement(statement: &[Token], package: &str) -> Vec<String> {
    let Some(keyword) = statement.iter().position(|token| token.text == "import") else {
        return Vec::new();
    };
    let names = statement[keyword + 1..].split(|token| token.text == ",").map(dotted);
    if statement[0].text != "from" {
        return names.collect();
    }
    let base = absolute(&dotted(&statement[1..keyword]), package);
    names.map(|name| format!("{base}.{name}")).chain([base.clone()]).collect()
}

/// The name in `(a.b as c`.
fn dotted(words: &[Token]) -> String {
    let name = words.iter().take_while(|token| token.text != "as");
    name.filter(|token| !token.is_any(&["(", ")"])).map(|token| token.text).collect()
}

fn absolute(name: &str, package: &str) -> String {
    let rest = name.trim_start_matches('.');
    let Some(steps_up) = (name.len() - rest.len()).checked_sub(1) else { return name.into() };
    let base = package.rsplitn(steps_up + 1, '.').last().unwrap_or_default();
    format!("{base}.{rest}").trim_matches('.').into()
}

fn string<'a>(token: &Token<'a>) -> Option<&'a str> {
    (token.kind == Kind::Literal).then(|| token.text.trim_matches(['"', '\'']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_way_of_importing() {
        for (text, expected) in [
            ("import a, \\\r\n  b.c as d\nx = 1", "a b.c"),
            ("from a \\\n import \\\n b", "a.b a"),
            ("from a import (b, # c\n d as e)\nf", "a.b a.d a"),
            ("if x: import a; from . import b", "a p.q.b p.q"),
            ("from ..a import b", "p.a.b p.a"),
            ("s = '''\nimport no'''; __import__('a')\nimport_module('.b', __package__)", "a p.q.b"),
            ("__all__ = [\n'a']", "p.q.a"),
        ] {
            assert_eq!(modules(text, "p.q").unwrap().join(" "), expected, "{text}");
        }
        assert!(modules("__import__('a' + b)", "").is_err());
    }
}
