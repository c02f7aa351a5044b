//! Putting the code that reads a statement's input into a template.

use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_shape::Shape;
use judge_shape::reading_code::{self, Language};

use crate::model::Page;

/// The code takes the place of this comment, and of the lines up to the other one, if that is there.
const START: &str = "{input}";
const END: &str = "{end}";

fn is_mark(line: &[u8], mark: &str) -> bool {
    let line = line.trim_ascii();
    line.strip_prefix(b"//")
        .or(line.strip_prefix(b"#"))
        .is_some_and(|rest| rest.trim_ascii() == mark.as_bytes())
}

fn lines(template: &[u8]) -> impl Iterator<Item = &[u8]> {
    template.split_inclusive(|&byte| byte == b'\n')
}

pub fn without_marks(template: &[u8]) -> Vec<u8> {
    lines(template)
        .filter(|line| !is_mark(line, START) && !is_mark(line, END))
        .flatten()
        .copied()
        .collect()
}

/// An error says why the template has to stay as it is.
pub fn with_code(template: &[u8], name: &str, extension: &str, page: &Page) -> Result<Vec<u8>> {
    let lines = Vec::from_iter(lines(template));
    let language = match extension {
        "cpp" | "cc" | "cxx" => Language::Cpp,
        "java" => Language::Java,
        "py" => Language::Python,
        "rs" if String::from_utf8_lossy(template).contains("input: &mut Scanner") => {
            Language::RustWithKit
        }
        "rs" => Language::Rust,
        _ => bail!("that code is written only in C++, Java, Python and Rust"),
    };
    let comment = if language == Language::Python { "#" } else { "//" };
    let start = lines.iter().position(|line| is_mark(line, START));
    let start = start.with_context(|| {
        format!("put a line `{comment} {START}` in {name}, where that code is to go")
    })?;
    let end = lines.iter().rposition(|line| is_mark(line, END)).map_or(start, |end| end.max(start));
    let (before, after) = (lines[..start].concat(), lines[end + 1..].concat());

    let shape = page.statement.shape(&[])?;
    shape
        .tree()
        .unsure
        .first()
        .map_or(Ok(()), |doubt| Err(anyhow!("its layout is unsure, as {doubt}")))?;
    ensure!(
        !language.reads_lines()
            || page.statement.samples.iter().all(|own| has_its_blank_lines(&shape, &own.input)),
        "the samples have empty lines that the statement does not describe"
    );
    let (mark, rest) = (String::from_utf8_lossy(lines[start]), [&before[..], &after].concat());
    let margin = &mark[..mark.len() - mark.trim_start().len()];
    let code = reading_code::write(&shape, language, &String::from_utf8_lossy(&rest), margin);
    let mut code = code.map_err(|why| anyhow!("{why}"))?;
    if !code.contains("\n\n") && !after.trim_ascii().is_empty() {
        code.push('\n');
    }
    let code = if mark.ends_with("\r\n") { code.replace('\n', "\r\n") } else { code };
    Ok([before, code.into(), after].concat())
}

fn has_its_blank_lines(shape: &Shape, sample: &str) -> bool {
    let blanks =
        |text: &str| Vec::from_iter(text.trim_end().lines().map(|line| line.trim().is_empty()));
    shape.respaced(sample).is_ok_and(|plain| blanks(&plain) == blanks(sample))
}
