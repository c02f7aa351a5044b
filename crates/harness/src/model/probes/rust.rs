//! Where probes go in Rust.

use super::{Form, Planter, Site};
use crate::model::tokens::{Kind, Token};

const COUNTER: &str = "
#[inline(always)]
fn judge_count(probe: usize) {
    unsafe extern \"C\" {
        static judge_counts: *mut u64;
    }
    unsafe { *judge_counts.add(probe) += 1 }
}
";
const BRANCHES: [&str; 6] = ["if", "for", "while", "loop", "match", "{"];
const ITEMS: [&str; 7] = ["fn", "struct", "enum", "impl", "trait", "mod", "macro_rules"];

pub fn plant(planter: &mut Planter, source: &str) {
    blocks_in(planter, 0, planter.tokens.len());
    planter.insertions.push((source.len(), COUNTER.into()));
    planter.sites.push(Site { range: source.len()..source.len(), form: Form::Declarations });
}

/// Finds the blocks of code among items or expressions.
fn blocks_in(planter: &mut Planter, start: usize, end: usize) {
    let mut index = start;
    while index < end {
        let before = planter.text(index.wrapping_sub(1));
        index = match (planter.text(index), planter.text(index + 1)) {
            // What the compiler works out cannot count, and a macro may have a syntax of its own.
            ("const", "fn") | ("macro_rules", _) => planter.after(planter.find(&["{"], index, end)),
            ("const" | "static", _) if matches!(before, "" | "pub" | ";" | "{" | "}" | "]") => {
                planter.find(&[";"], index, end)
            }
            ("!", "(" | "[" | "{") if is_a_macro(planter, index.wrapping_sub(1)) => {
                planter.after(index + 1)
            }
            ("fn", name) if name != "(" => {
                let open = planter.find(&["{", ";"], index, end);
                planter.in_a_function(|planter| block(planter, open));
                planter.after(open)
            }
            ("{", _) if matches!(before, "else" | "loop" | "=>" | "|" | "||") => {
                block(planter, index);
                planter.after(index)
            }
            ("if" | "while" | "for", _) => match body_of(planter, index, end) {
                Some(open) => {
                    let after_pattern = planter.find(&["in"], index, open).min(open);
                    if planter.text(index + 1) != "let" {
                        planter.value(
                            if after_pattern < open { after_pattern } else { index } + 1,
                            open,
                        );
                    }
                    block(planter, open);
                    planter.after(open)
                }
                None => index + 1,
            },
            _ => index + 1,
        };
    }
}

fn is_a_macro(planter: &Planter, name: usize) -> bool {
    let is_a_name =
        |token: &Token| token.kind == Kind::Name && !token.is_any(&["if", "while", "return"]);
    planter.tokens.get(name).is_some_and(is_a_name) && planter.text(name + 1) == "!"
}

/// `None` for the guard of an arm, and for `impl … for`.
fn body_of(planter: &Planter, keyword: usize, end: usize) -> Option<usize> {
    // A pattern may have braces too.
    let pattern_end = match (planter.text(keyword), planter.text(keyword + 1)) {
        ("for", _) => {
            Some(planter.find(&["in", "{"], keyword, end)).filter(|at| planter.text(*at) == "in")?
        }
        (_, "let") => planter.find(&["="], keyword, end),
        _ => keyword,
    };
    Some(planter.find(&["{", "=>"], pattern_end + 1, end)).filter(|at| planter.text(*at) == "{")
}

fn block(planter: &mut Planter, open: usize) {
    if planter.text(open) == "{" {
        planter.deeper(|planter| statements(planter, open));
    }
}

fn statements(planter: &mut Planter, open: usize) {
    let (mut index, end, mut probe) = (open + 1, planter.partners[open], None);
    while index < end {
        if probe.is_none() && planter.text(index) != ";" {
            probe = Some(planter.probe(index, ["", "; "]));
        }
        let (next, probes) = (end_of_statement(planter, index, end), planter.probes.len());
        planter.cover(probe, index);
        let value_end = next - usize::from(planter.text(next - 1) == ";");
        match planter.text(index) {
            "let" => planter.value(planter.find(&["="], index, next) + 1, value_end),
            "use" | "const" | "static" | "type" | "struct" | "#" => {}
            _ if planter.text(next - 1) == "}" => {}
            _ => planter.value(index, value_end),
        }
        blocks_in(planter, index, next);
        (index, probe) = (next, probe.filter(|_| planter.probes.len() == probes));
    }
}

fn end_of_statement(planter: &Planter, start: usize, end: usize) -> usize {
    let first = if planter.text(start) == "'" { start + 3 } else { start };
    let mut next = first;
    let is_a_braced_macro = is_a_macro(planter, first) && planter.text(first + 2) == "{";
    if BRANCHES.contains(&planter.text(first))
        || ITEMS.contains(&planter.text(first))
        || is_a_braced_macro
    {
        while next == first || planter.text(next) == "else" {
            let is_branch = matches!(planter.text(next), "if" | "while" | "for");
            let body = is_branch.then(|| body_of(planter, next, end)).flatten();
            next = planter.after(body.unwrap_or_else(|| planter.find(&["{", ";"], next, end)));
        }
        if !matches!(planter.text(next), "." | "?") {
            return next.min(end);
        }
    }
    (planter.find(&[";"], next, end) + 1).min(end)
}
