//! Which parts of a statement of C, C++ or Java can be swapped for others as the program runs.

use super::{Dialect, Form, Planter};
use crate::model::tokens::Kind;

const JAVAS_NUMBERS: [&str; 7] = ["byte", "char", "double", "float", "int", "long", "short"];

/// Of a branch or a loop, if the statement is one.
pub fn of_a_head(planter: &mut Planter, start: usize, is_a_loop_macro: bool) {
    if planter.text(start + 1) != "(" {
        return;
    }
    let (first, close) = (start + 2, planter.partners[start + 1]);
    match planter.text(start) {
        "if" | "while" if !is_a_declaration(planter, first, close) => planter.value(first, close),
        "for" => {
            let init_end = planter.find(&[";"], first, close);
            if init_end < close {
                initial_values(planter, first, init_end);
                planter.value(init_end + 1, planter.find(&[";"], init_end + 1, close));
            }
        }
        _ if is_a_loop_macro => arguments(planter, planter.find(&[","], first, close) + 1, close),
        _ => {}
    }
}

/// `end` is its semicolon.
pub fn of_a_simple_statement(planter: &mut Planter, start: usize, end: usize) {
    if is_a_declaration(planter, start, end) {
        initial_values(planter, start, end);
    } else if planter.text(end) == ";" && !["super", "this"].contains(&planter.text(start))
        || planter.text(start + 1) == "."
    {
        planter.site(start, end + 1, Form::Statement);
    }
}

/// Whether a name follows a type.
fn is_a_declaration(planter: &Planter, start: usize, end: usize) -> bool {
    if ["return", "throw", "delete", "new", "goto", "break", "continue", "assert"]
        .contains(&planter.text(start))
    {
        return false;
    }
    let (mut index, mut angles) = (start, 0);
    while planter.after(index) < end {
        let (token, next) = (planter.tokens[index], planter.after(index));
        match token.text {
            "<" => angles += 1,
            ">" | ">>" if angles > 0 => angles -= token.text.len().min(angles),
            "::" | "." | "[" | "*" | "&" => {}
            _ if token.kind == Kind::Name || angles > 0 && !token.is_any(&["&&", "||"]) => {}
            _ => return false,
        }
        let ends_a_type = !token.is_any(&["<", "::", "."])
            && (!token.is_any(&["*", "&"]) || planter.text(next + 1) == "=");
        let is_declared = planter.tokens[next].kind == Kind::Name
            && !["and", "or", "instanceof"].contains(&planter.text(next));
        if angles == 0 && ends_a_type && (is_declared || token.text == "auto") {
            return true;
        }
        index = next;
    }
    false
}

/// A constant has to stay one, and so has a reference.
fn initial_values(planter: &mut Planter, start: usize, end: usize) {
    if ["const", "constexpr", "final", "static", "typedef", "using"].contains(&planter.text(start))
    {
        return;
    }
    // A counter that is declared before its loop is nearly always an `int`.
    let declared = if planter.text(start + 1) == "=" { "int" } else { planter.text(start) };
    let is_cast = planter.dialect == Dialect::Java
        && JAVAS_NUMBERS.contains(&declared)
        && planter.text(start + 1) != "[";
    let mut sign = planter.find(&["=", "("], start, end);
    if planter.find(&["&", "&&"], start, sign) < sign {
        return;
    }
    while sign < end {
        let mut value_end = planter.find(&[","], sign, end);
        // As in `new HashMap<A, B>()`.
        while value_end < end && !["=", ",", ";", "(", "["].contains(&planter.text(value_end + 2)) {
            value_end = planter.find(&[","], value_end + 1, end);
        }
        if planter.text(sign) == "(" {
            arguments(planter, sign + 1, planter.partners[sign]);
        } else if planter.text(sign - 1) != "]" || planter.text(sign + 1) == "new" {
            let is_cast = is_cast && planter.text(sign - 1) != "]";
            let cast = if is_cast { format!("({declared})") } else { String::new() };
            planter.site(sign + 1, value_end, Form::Value { cast });
        }
        sign = planter.find(&["=", "("], value_end, end);
    }
}

fn arguments(planter: &mut Planter, mut start: usize, close: usize) {
    while start < close {
        let end = planter.find(&[","], start, close);
        if planter.find(&["<"], start, end) == end {
            planter.value(start, end);
        }
        start = end + 1;
    }
}
