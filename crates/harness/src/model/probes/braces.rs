//! Where probes go in C, C++ and Java.

use super::{Dialect, Form, Planter, Site, sites_in_c};
use crate::model::tokens::{Kind, Token};

/// A function's head has at most so many tokens after its parameters, as in `const -> vector<int>`.
const LONGEST_TAIL: usize = 24;

struct Parser<'p, 't, 'a> {
    loop_macros: &'p [&'a str],
    planter: &'p mut Planter<'t, 'a>,
}

pub fn plant<'a>(planter: &mut Planter<'_, 'a>, loop_macros: &[&'a str]) {
    let declaration = match planter.dialect {
        Dialect::C => "extern unsigned long long *judge_counts; ",
        Dialect::Cpp => "extern \"C\" unsigned long long *judge_counts; ",
        _ => "",
    };
    planter.insertions.push((planter.tokens[0].start, declaration.into()));
    let (start, end) = (planter.tokens[0].start, planter.tokens.len());
    planter.sites.push(Site { range: start..start, form: Form::Declarations });
    Parser { loop_macros, planter }.functions_in(0, end);
}

/// Takes out the preprocessor's lines, and the code that it may leave out. Returns the macros that
/// head a loop, as `rep(i, n)` does.
pub fn take_out_directives<'a>(source: &str, tokens: &mut Vec<Token<'a>>) -> Vec<&'a str> {
    let is_one_line = |a: &Token, b: &Token| a.line == b.line || a.text == "\\";
    let (mut kept, mut loop_macros, mut conditions) = (Vec::new(), Vec::new(), 0usize);
    for line in tokens.chunk_by(is_one_line) {
        let word = |index: usize| line.get(index).map_or("", |token| token.text);
        match (word(0), word(1)) {
            ("#", "if" | "ifdef" | "ifndef") => conditions += 1,
            ("#", "endif") => conditions = conditions.saturating_sub(1),
            ("#", "define") => {
                let loops = |token: &Token| token.is_any(&["for"]) || token.is_any(&loop_macros);
                let is_a_head = source[..line[line.len() - 1].range().end].ends_with(')');
                if is_a_head && line.iter().any(loops) {
                    loop_macros.push(word(2));
                }
            }
            ("#", _) => {}
            _ => kept.extend(line.iter().filter(|_| conditions == 0)),
        }
    }
    *tokens = kept;
    loop_macros
}

impl Parser<'_, '_, '_> {
    /// Finds the bodies of functions and lambdas among declarations or expressions.
    fn functions_in(&mut self, start: usize, end: usize) {
        let mut index = start;
        while index < end {
            if self.planter.text(index) == "{" && self.opens_a_function(index) {
                let loop_macros = self.loop_macros;
                self.planter.in_a_function(|planter| Parser { loop_macros, planter }.block(index));
                index = self.planter.after(index);
            } else {
                index += 1;
            }
        }
    }

    fn opens_a_function(&self, open: usize) -> bool {
        let planter = &*self.planter;
        let in_the_tail = |index: &usize| {
            let token = &planter.tokens[*index];
            token.is_any(&["->", "::", "<", ">", ">>", ",", ".", "&", "*"])
                || token.kind == Kind::Name
                    && !token.is_any(&["class", "struct", "union", "enum", "namespace"])
        };
        let tail = (0..open).rev().take(LONGEST_TAIL).take_while(in_the_tail).count();
        let Some(close) = (open - tail).checked_sub(1).filter(|at| planter.text(*at) == ")") else {
            return planter.text(open.wrapping_sub(1)) == "->" && self.has_statements(open);
        };
        let head = (0..planter.partners[close]).rev().take(LONGEST_TAIL).take_while(in_the_tail);
        let is_a_class = planter.dialect == Dialect::Java
            && head.into_iter().any(|index| planter.tokens[index].is_any(&["new", "record"]))
            && planter.text(open - 1) != "->";
        !is_a_class && self.has_statements(open)
    }

    /// As a list of values has not.
    fn has_statements(&self, open: usize) -> bool {
        self.planter.tokens[open..self.planter.after(open)].iter().any(|token| token.text == ";")
    }

    fn block(&mut self, open: usize) {
        let loop_macros = self.loop_macros;
        self.planter.deeper(|planter| Parser { loop_macros, planter }.statements(open));
    }

    fn statements(&mut self, open: usize) {
        let (mut index, end, mut probe) = (open + 1, self.planter.partners[open], None);
        while index < end {
            let (first, second) = (self.planter.text(index), self.planter.text(index + 1));
            if matches!(first, "case" | "default") {
                let label_end = self.planter.find(&[":", "->"], index, end);
                (index, probe) = (label_end + 1, None);
                if self.planter.text(label_end) == "->" {
                    index = self.statement(index, end).0;
                }
                continue;
            }
            let must_come_first = matches!((first, second), ("super" | "this", "("));
            if probe.is_none() && !must_come_first && first != ";" {
                probe = Some(self.planter.probe(index, ["", "; "]));
            }
            self.planter.cover(probe, index);
            let (next, may_branch) = self.statement(index, end);
            (index, probe) = (next, probe.filter(|_| !may_branch));
        }
    }

    /// Returns the index after it, and whether the next may be run less often than it is.
    fn statement(&mut self, start: usize, end: usize) -> (usize, bool) {
        let is_a_loop_macro = self.loop_macros.contains(&self.planter.text(start));
        sites_in_c::of_a_head(self.planter, start, is_a_loop_macro);
        let planter = &*self.planter;
        let head_end = || planter.after(planter.find(&["("], start, end));
        let next = match (planter.text(start), planter.text(start + 1)) {
            ("{", _) => self.body(start, end),
            ("if", _) => {
                let next = self.body(head_end(), end);
                if self.planter.text(next) == "else" { self.body(next + 1, end) } else { next }
            }
            ("do", _) => {
                let next = self.body(start + 1, end);
                self.planter.find(&[";"], next, end) + 1
            }
            ("try", _) => {
                let mut next = start;
                while next == start || matches!(self.planter.text(next), "catch" | "finally") {
                    next = self.body(self.planter.find(&["{"], next, end), end);
                }
                next
            }
            ("for" | "while" | "switch" | "synchronized", "(") => self.body(head_end(), end),
            (name, "(") if self.loop_macros.contains(&name) => self.body(head_end(), end),
            // Java lets nothing stand between a label and its loop.
            (_, ":") if !matches!(planter.text(start + 2), ":" | "") => {
                self.nested(start + 2, end).min(end)
            }
            _ => {
                let last = planter.find(&[";"], start, end);
                let exits = planter.tokens[start..last].iter().any(|token| token.text == "exit");
                self.functions_in(start, last);
                sites_in_c::of_a_simple_statement(self.planter, start, last);
                return (last + 1, exits);
            }
        };
        (next, true)
    }

    fn nested(&mut self, start: usize, end: usize) -> usize {
        let loop_macros = self.loop_macros;
        let parse = |planter: &mut _| Parser { loop_macros, planter }.statement(start, end).0;
        self.planter.deeper(parse).unwrap_or(end)
    }

    /// Of a branch or a loop. Returns the index after it.
    fn body(&mut self, start: usize, end: usize) -> usize {
        match self.planter.text(start) {
            _ if start >= end => end,
            ";" => start + 1,
            "{" => {
                self.block(start);
                self.planter.after(start)
            }
            _ => {
                // Braces would change what a macro of several statements means.
                let is_java = self.planter.dialect == Dialect::Java;
                let around = if is_java { ["{ ", "; "] } else { ["if (", ", 0) {} else "] };
                let probe = self.planter.probe(start, around);
                self.planter.cover(Some(probe), start);
                let next = self.nested(start, end).min(end);
                let last = self.planter.tokens[next - 1].range().end;
                self.planter.insertions.extend(is_java.then(|| (last, " }".into())));
                next
            }
        }
    }
}
