//! Printing that was meant for debugging, and is still in a source.

use super::probes::{self, Dialect};
use super::tokens::{self, Kind, Token};

/// The first such call and the lines of all. What the preprocessor may leave out does not count.
pub fn debug_prints(source: &str, dialect: Dialect) -> Option<(String, Vec<usize>)> {
    let mut tokens = tokens::lex(source, dialect.syntax());
    let mut macros = Vec::new();
    if matches!(dialect, Dialect::C | Dialect::Cpp) {
        macros = printing_macros(source, &tokens);
        probes::take_out_directives(source, &mut tokens);
    }
    let print = |three: &[Token]| match (dialect, three[0].text, three[1].text, three[2].text) {
        _ if three[0].kind == Kind::Literal => None,
        (_, name, "(", _) if macros.contains(&name) => Some(name.into()),
        (Dialect::Rust, name @ ("dbg" | "eprint" | "eprintln"), "!", _) => Some(format!("{name}!")),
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

/// Those that print to stderr whatever else is defined.
fn printing_macros<'a>(source: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
    // Without its `#` a definition counts as code, and is kept unless it is under a condition.
    let code = tokens.windows(2).filter(|pair| [pair[0].text, pair[1].text] != ["#", "define"]);
    let mut code = Vec::from_iter(code.map(|pair| pair[0]));
    probes::take_out_directives(source, &mut code);
    let lines = code.chunk_by(|a, b| a.line == b.line || a.text == "\\");
    let prints = |line: &&[Token]| line.iter().any(|it| it.is_any(&["cerr", "clog", "stderr"]));
    lines.filter(|line| line[0].text == "define").filter(prints).map(|line| line[1].text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macro_counts_unless_a_judge_leaves_it_out() {
        let (definition, call) = ("#define dbg(x) std::cerr << x\n", "int main() { dbg(1); }");
        let found = |source: String| debug_prints(&source, Dialect::Cpp);
        assert_eq!(found(format!("{definition}{call}")), Some(("dbg".into(), vec![2])));
        assert_eq!(found(format!("#ifdef LOCAL\n{definition}#endif\n{call}")), None);
    }
}
