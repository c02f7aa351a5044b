//! Telling from a jury's program that it is not in the language that its extension means today.

use crate::model::tokens::{Kind, Syntax, lex};

/// Names that only Python 2 has.
const PYTHON_2: [&str; 15] = [
    "raw_input",
    "xrange",
    "unichr",
    "iteritems",
    "iterkeys",
    "itervalues",
    "has_key",
    "maxint",
    "izip",
    "imap",
    "ifilter",
    "cStringIO",
    "long",
    "cmp",
    "reduce",
];

/// What shows that a source with no `#!` line is Python 2, if anything does.
pub fn python_2_sign(source: &str) -> Option<String> {
    let code = without_comments_and_strings(source);
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_print_statement = |statement: &str| {
        let rest = statement.trim().strip_prefix("print");
        rest.is_some_and(|rest| {
            !rest.starts_with(is_name_part)
                && !rest.trim_start().starts_with(['(', '=', ',', ')', '}'])
        })
    };
    if code.split(['\n', ':', ';']).any(is_print_statement) {
        return Some("a `print` statement".into());
    }
    // A program may define the name itself, or import it, so as to run under both.
    let is_borrowed = |name: &&str| {
        let stands_alone = |&(at, _): &(usize, &str)| {
            !code[..at].ends_with(is_name_part)
                && !code[at + name.len()..].starts_with(is_name_part)
        };
        let uses: Vec<_> = code
            .match_indices(name)
            .filter(stands_alone)
            .map(|(at, _)| {
                (
                    code[..at].rsplit('\n').next().unwrap_or_default(),
                    code[at + name.len()..].trim_start(),
                )
            })
            .collect();
        let is_own = |(before, after): &(&str, &str)| {
            after.starts_with('=') || before.contains("def ") || before.contains("functools")
        };
        let is_call = |(before, after): &(&str, &str)| {
            after.starts_with('(') || before.ends_with("sys.") || before.contains("import ")
        };
        uses.iter().any(is_call)
            && !uses.iter().any(is_own)
            && !code.contains("version_info")
            && !code.contains("functools import *")
    };
    PYTHON_2.into_iter().find(is_borrowed).map(|name| format!("`{name}`"))
}

/// Kattis once ran JavaScript on SpiderMonkey, whose `readline` and `print` Node.js lacks.
pub fn is_spidermonkey(source: &str) -> bool {
    source.contains("readline()")
        && source.contains("print(")
        && !["require(", "import ", "process."].iter().any(|node| source.contains(node))
}

/// Each string becomes `""`.
fn without_comments_and_strings(source: &str) -> String {
    let (mut code, mut end) = (String::new(), 0);
    for token in lex(source, Syntax::Python) {
        let gap = &source[end..token.start];
        code += if gap.contains('\n') { "\n" } else { gap };
        code += if token.kind == Kind::Literal { "\"\"" } else { token.text };
        end = token.range().end;
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_told_by_its_code_and_not_by_its_comments() {
        for old in [
            "print 'a'",
            "if x: print x,",
            "x = 1\nprint\n",
            "print(raw_input())",
            "import sys\nx = sys.maxint",
            "print >>f, 1",
        ] {
            assert!(python_2_sign(old).is_some(), "{old}");
        }
        let current = [
            "print('print x')  # xrange(3)",
            "'''\nprint x\n'''\nprinter = print\nprint (1)",
            "raw_input = input\nraw_input()",
            "from functools import reduce\nreduce(f, a)",
            "def cmp(a, b): pass\ncmp(1, 2)",
            "long = 1\nprint(long)",
        ];
        for source in current {
            assert_eq!(python_2_sign(source), None, "{source}");
        }
    }
}
