//! Reading with `cin`.

use super::{Field, Kind, List, Repeat, Step, Target, joined};
use crate::code::Code;

pub const RESERVED: &str = "and auto bool break case char cin class const cout default delete do double else \
    end enum EOF float for getline goto if int long new not NULL operator or return short signed std string \
    switch this union using vector void while ws x_ xor";

struct Writer<'a> {
    code: &'a mut Code,
}

pub fn write(steps: &[Step], template: &str, code: &mut Code) {
    if !template.contains("using namespace std") {
        code.line("using namespace std;");
    }
    if !template.contains("sync_with_stdio") {
        code.line("cin.tie(nullptr)->sync_with_stdio(false);");
    }
    Writer { code }.steps(steps);
}

/// There is no integer of more than 64 bits that `cin` can read.
fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Size | Kind::Small => "int",
        Kind::Long => "long long",
        Kind::Real => "double",
        Kind::Huge | Kind::Word | Kind::Text => "string",
    }
}

fn vector_of(kind: Kind, dimensions: usize) -> String {
    format!("{}{}{}", "vector<".repeat(dimensions), type_of(kind), ">".repeat(dimensions))
}

impl Writer<'_> {
    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Line(fields) => self.fields(fields),
            Step::Uncounted(list) => {
                let Target { name, kind, .. } = list;
                self.code.line(format!("string {name}_line;"));
                self.code.line(format!("getline(cin >> ws, {name}_line);"));
                self.code.line(format!("istringstream {name}_values({name}_line);"));
                if list.is_new() {
                    self.code.line(format!("{} {name};", vector_of(*kind, 1)));
                }
                let kind = type_of(*kind);
                self.code
                    .line(format!("for ({kind} x_; {name}_values >> x_;) {list}.push_back(x_);"));
            }
            Step::Repeat(repeat) => self.repeat(repeat, Self::steps),
            Step::Forever(body) => self.block("while (true)", |own| own.steps(body)),
            Step::UntilEnd(body) => self.block("while (!(cin >> ws).eof())", |own| own.steps(body)),
            Step::Break(values) => {
                let tests = values.iter().map(|(target, value)| format!("{target} == {value}"));
                self.code.line(format!("if ({}) break;", joined(tests, " && ")));
            }
            Step::Choice(first, branches) => {
                self.values(&[first]);
                for (index, (token, fields)) in branches.iter().enumerate() {
                    self.code
                        .open_branch(index, &format!("{first} == {}", first.kind.constant(token)));
                    self.fields(fields);
                    self.code.line("");
                    self.code.leave();
                }
                self.code.line("}");
            }
            Step::Gap => self.code.line(""),
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for run in fields.chunk_by(|a, b| a.as_value().and(b.as_value()).is_some()) {
            match run {
                [Field::Array(array)] => self.repeat(array, Self::fields),
                values => self.values(&Vec::from_iter(values.iter().filter_map(Field::as_value))),
            }
        }
    }

    fn values(&mut self, values: &[&Target]) {
        let new = Vec::from_iter(values.iter().filter(|own| own.is_new()));
        for alike in new.chunk_by(|a, b| type_of(a.kind) == type_of(b.kind)) {
            self.code.line(format!("{} {};", type_of(alike[0].kind), joined(alike, ", ")));
        }
        for run in values.chunk_by(|a, b| a.kind != Kind::Text && b.kind != Kind::Text) {
            self.code.line(match run[0].kind {
                Kind::Text => format!("getline(cin >> ws, {});", run[0]),
                _ => format!("cin >> {};", joined(run, " >> ")),
            });
        }
    }

    fn repeat<T>(&mut self, repeat: &Repeat<T>, body: fn(&mut Self, &[T])) {
        let Repeat { count, lists, .. } = repeat;
        let type_of = |list: &List| vector_of(list.target.kind, list.dimensions);
        let (new, inner): (Vec<_>, Vec<_>) = lists.iter().partition(|list| list.target.is_new());
        for alike in new.chunk_by(|a, b| type_of(a) == type_of(b)) {
            let sized = alike.iter().map(|List { target, width, .. }| match width {
                Some(width) => format!("{target}({count}, {}({width}))", vector_of(target.kind, 1)),
                None => format!("{target}({count})"),
            });
            self.code.line(format!("{} {};", type_of(alike[0]), joined(sized, ", ")));
        }
        for list in inner.iter().filter(|list| !list.is_row) {
            self.code.line(format!("{}.resize({count});", list.target));
        }
        self.block(&repeat.head_in_c(), |own| body(own, &repeat.body));
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.code.open(format!("{head} {{"));
        body(self);
        self.code.close_or_join();
    }
}
