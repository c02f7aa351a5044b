//! A C++ program that checks an input as [`Shape::check_strictly`] does, with nothing of this crate.
//!
//! It takes the steps of `read` one for one, so a change there needs one here. A test holds the two together.

mod checks;
mod terms;

use crate::code::{Code, quoted};
use crate::{End, Id, Item, Part, ROOT, Shape};

const RUNTIME: &str = include_str!("runtime.cpp");

struct Writer<'a> {
    shape: &'a Shape,
    code: Code,
}

/// An ICPC input validator. Given names of `subtasks` as arguments, it wants an input that keeps to
/// the shape of one of them.
pub fn in_cpp(whole: &Shape, subtasks: &[(&str, &Shape)]) -> String {
    let (mut functions, mut table) = (String::new(), Vec::new());
    for (index, (name, shape)) in [("", whole)].iter().chain(subtasks).enumerate() {
        let mut writer = Writer { shape, code: Code::default() };
        writer.code.open(format!("void read_{index}(Input &input) {{"));
        writer.declare();
        writer.round(ROOT, "0");
        writer.code.close();
        functions += &format!("\n{}", writer.code.text("", "    "));
        table.push(format!("{{{}, read_{index}}}", quoted(name)));
    }
    let call = format!("validate({{{}}}, {{argv + 1, argv + argc}})", table.join(", "));
    format!(
        "{RUNTIME}\n// The problem.\n{functions}\nint main(int argc, char **argv) {{\n    return {call};\n}}\n"
    )
}

impl Writer<'_> {
    fn declare(&mut self) {
        let names = Vec::from_iter((0..self.shape.variables.len()).map(|id| self.name(id)));
        self.code.line(format!("Variable {};", names.join(", ")));
        self.declare_for_checks();
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match &item.part {
                Part::Value(id) => self.value(*id),
                Part::Literal(text) if text.is_empty() => {}
                Part::Literal(text) => self.code.line(format!("input.literal({});", quoted(text))),
                Part::Repeat(id) => self.repeat(*id),
                Part::Choice(id, lines) => self.choice(*id, lines),
            }
            if item.ends_line {
                self.code.line("input.end_line();");
            }
        }
    }

    fn value(&mut self, id: Id) {
        let (variable, name) = (&self.shape.variables[id], self.name(id));
        let read = match variable.spelling() {
            Some(spelling) => format!("word({})", spelling.has_spaces()),
            None if variable.decimals == 0 => "number()".into(),
            None => format!("number({})", variable.decimals),
        };
        self.code.line(format!("{name} = input.{read};"));
        self.check_value(id);
    }

    fn repeat(&mut self, id: Id) {
        let (shape, repeat) = (self.shape, &self.shape.loops[id]);
        let (done, count) = (format!("done_{id}"), format!("count_{id}"));
        let (counting, goes_on) = match &repeat.end {
            End::Counted => (Some(format!("count({})", self.term(&repeat.count))), None),
            End::Line(after) => {
                (Some(format!("count_on_line({}, {after})", repeat.body.len())), None)
            }
            End::Mark(mark) => (None, Some(format!("!input.takes_line({})", quoted(mark)))),
            End::Input => (None, Some("!input.peek().empty()".into())),
        };
        let counting = counting.map(|call| format!(", {count} = input.{call}")).unwrap_or_default();
        self.code.line(format!("Int {done} = 0{counting};"));
        self.start_loop(id);
        let goes_on = goes_on.unwrap_or(format!("{done} < {count}"));
        self.code.open(format!("for (; {goes_on}; {done}++) {{"));
        self.code.line(format!("size_t left_{id} = input.bytes_left();"));
        self.round(id, &done);
        self.code.line(format!("input.end_round(left_{id});"));
        self.code.close();
        if let Some(counter) = shape.loops[id].counter() {
            self.assign(counter, &format!("exactly({done})"));
        }
        self.end_loop(id);
    }

    fn round(&mut self, id: Id, done: &str) {
        let repeat = &self.shape.loops[id];
        self.code.line(format!("{} = exactly({done} + 1);", self.name(repeat.index)));
        for name in Vec::from_iter(repeat.paired.iter().map(|&paired| self.name(paired))) {
            self.code.line(format!(
                "if (!{name}.take(exactly({done} + 1), {name}.values, nullptr)) {name} = ANY;"
            ));
        }
        self.start_round(id);
        self.items(&repeat.body);
        self.end_round(id);
        for &inner in repeat.inner.iter().chain(&repeat.paired).filter(|_| id != ROOT) {
            self.code.line(format!("{} = ANY;", self.name(inner)));
        }
        self.forget(id, |variable| variable.scope != id && id != ROOT);
    }

    fn choice(&mut self, id: Id, lines: &[Vec<Item>]) {
        let alternative = |items: &Vec<Item>| {
            let start = items.iter().take_while(|item| !matches!(item.part, Part::Repeat(_)));
            let start = start.flat_map(|item| match &item.part {
                Part::Literal(text) => Vec::from_iter(text.split_ascii_whitespace().map(quoted)),
                _ => vec![quoted("")],
            });
            let start = Vec::from_iter(start.map(|token| format!("Text({token})")));
            format!("{{{{{}}}, {}}}", start.join(", "), items.len())
        };
        let all = Vec::from_iter(lines.iter().map(alternative)).join(", ");
        self.code.line(format!("static const std::vector<Alternative> lines_{id} = {{{all}}};"));
        self.code.line(format!("size_t line_{id} = input.choose(lines_{id});"));
        for (index, items) in lines.iter().enumerate() {
            self.code.open(format!("if (line_{id} == {index}) {{"));
            self.items(items);
            self.code.close();
        }
        self.add_to_totals(id);
    }
}
