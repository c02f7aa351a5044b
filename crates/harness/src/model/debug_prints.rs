//! Printing that was meant for debugging, and is still in a source.

use super::probes::{self, Dialect};
use super::tokens::{self, Kind};

/// The first such call and the lines of all. What the preprocessor may leave out does not count.
pub fn debug_prints(source: &str, dialect: Dialect) -> Option<(String, Vec<usize>)> {
    let mut tokens = tokens::lex(source, dialect.syntax());
    if matches!(dialect, Dialect::C | Dialect::Cpp) {
        probes::take_out_directives(source, &mut tokens);
    }
    let print =
        |three: &[tokens::Token]| match (dialect, three[0].text, three[1].text, three[2].text) {
            _ if three[0].kind == Kind::Literal => None,
            (Dialect::Rust, name @ ("dbg" | "eprint" | "eprintln"), "!", _) => {
                Some(format!("{name}!"))
            }
            (Dialect::Cpp, name @ ("cerr" | "clog"), "<<", _) => Some(name.into()),
            (Dialect::C | Dialect::Cpp, "fprintf", "(", "stderr") => Some("stderr".into()),
            (Dialect::Java, "System", ".", "err") => Some("System.err".into()),
            (Dialect::Python, "sys", ".", "stderr") => Some("sys.stderr".into()),
            (Dialect::Python, "file", "=", "stderr") => Some("stderr".into()),
            (Dialect::Python, "breakpoint", "(", ")") => Some("breakpoint()".into()),
            _ => None,
        };
    let found =
        Vec::from_iter(tokens.windows(3).filter_map(|three| Some((print(three)?, three[0].line))));
    let mut lines = Vec::from_iter(found.iter().map(|(_, line)| *line));
    lines.dedup();
    found.into_iter().next().map(|(first, _)| (first, lines))
}
