//! The mistakes that an edit may undo, token by token.

use super::Edit;
use super::Likelihood::{self, Common, Rare, Usual};
use super::names::{self, Names};
use crate::model::constants;
use crate::model::probes::Dialect;
use crate::model::tokens::{Kind, Token};

/// Each is mistaken for the others of its row.
const FAMILIES: [(&[&str], Likelihood); 24] = [
    (&["<", "<="], Common),
    (&[">", ">="], Common),
    (&["..", "..="], Common),
    (&["min", "max"], Common),
    (&["&&", "||"], Common),
    (&["and", "or"], Common),
    (&["break", "continue"], Common),
    (&["lower_bound", "upper_bound"], Common),
    (&["bisect_left", "bisect_right"], Common),
    (&["floor", "ceil", "round"], Common),
    (&["<", "<=", ">", ">=", "==", "!="], Usual),
    (&["true", "false"], Usual),
    (&["True", "False"], Usual),
    (&["any", "all"], Usual),
    (&["+", "-"], Usual),
    (&["=", "+="], Usual),
    (&["+=", "-="], Usual),
    (&["++", "--"], Usual),
    (&["first", "second"], Usual),
    (&["pop", "popleft"], Usual),
    (&["append", "appendleft"], Rare),
    (&["+", "-", "*", "/", "%"], Rare),
    (&["&", "|", "^"], Rare),
    (&["=", "|="], Rare),
];
/// In a scope, the nearest so many names are tried in a name's place.
const NEAR_NAMES: usize = 10;
const MOST_CONSTANTS: usize = 8;

struct Editor<'t, 'a> {
    source: &'a str,
    tokens: &'t [Token<'a>],
    dialect: Dialect,
    names: Names<'t, 'a>,
    constants: &'t [i128],
    /// What the source takes remainders by, if it is large.
    modulus: Option<&'a str>,
    has_division: bool,
    edits: Vec<Edit>,
}

pub fn edits(source: &str, tokens: &[Token], dialect: Dialect, constants: &[i128]) -> Vec<Edit> {
    let is_a_modulus = |token: &&Token| {
        token.text.to_lowercase().contains("mod")
            || token.kind == Kind::Number && token.text.len() > 6
    };
    let divisors =
        tokens.windows(2).filter(|pair| pair[0].is_any(&["%", "%="])).map(|pair| &pair[1]);
    let modulus = divisors.into_iter().find(is_a_modulus).map(|token| token.text);
    let (names, has_division) =
        (Names::of(tokens, dialect != Dialect::Python), tokens.iter().any(|it| it.text == "/"));
    let mut editor = Editor {
        source,
        tokens,
        dialect,
        names,
        constants,
        modulus,
        has_division,
        edits: Vec::new(),
    };
    // The rules look at the token before, and a source seldom goes wrong at its first.
    for index in 1..tokens.len() {
        editor.signs(index);
        editor.number(index);
        editor.variable(index);
        editor.neighbours(index);
        editor.end_of_a_value(index);
        editor.widths(index);
        editor.conditions(index);
        editor.statement(index);
    }
    editor.edits
}

impl<'a> Editor<'_, 'a> {
    /// Empty past either end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    fn follows_a_value(&self, index: usize) -> bool {
        let previous = self.tokens.get(index.wrapping_sub(1));
        previous.is_some_and(|it| {
            it.ends_a_value() && !names::is_keyword(it) && it.line == self.tokens[index].line
        })
    }

    /// Of the tokens from `first` to `last`.
    fn span(&self, first: usize, last: usize) -> &'a str {
        &self.source[self.tokens[first].start..self.tokens[last].range().end]
    }

    fn put(&mut self, first: usize, last: usize, text: impl Into<String>, likelihood: Likelihood) {
        let range = self.tokens[first].start..self.tokens[last].range().end;
        self.edits.push(Edit {
            range,
            text: text.into(),
            line: self.tokens[first].line,
            likelihood,
        });
    }

    /// Takes the space before them along.
    fn delete(&mut self, first: usize, last: usize, likelihood: Likelihood) {
        let range = self.tokens[first - 1].range().end..self.tokens[last].range().end;
        self.edits.push(Edit {
            range,
            text: String::new(),
            line: self.tokens[first].line,
            likelihood,
        });
    }

    /// The first token from `start` that is one of these, or closes a bracket that is open there, or
    /// begins another line.
    fn end_from(&self, start: usize, ends: &[&str]) -> usize {
        let (mut depth, line) = (0, self.tokens.get(start).map(|token| token.line));
        let is_the_end = |token: &Token| {
            let is_listed = depth == 0 && token.is_any(ends);
            depth += i32::from(token.is_any(&["(", "[", "{"]))
                - i32::from(token.is_any(&[")", "]", "}"]));
            is_listed || depth < 0 || Some(token.line) != line
        };
        let rest = self.tokens.get(start..).unwrap_or_default();
        start + rest.iter().position(is_the_end).unwrap_or(rest.len())
    }

    fn is_assigned(&self, index: usize) -> bool {
        self.text(index + 1).ends_with('=')
            && !["==", "<=", ">=", "!="].contains(&self.text(index + 1))
    }

    fn signs(&mut self, index: usize) {
        let (token, is_python) = (self.tokens[index], self.dialect == Dialect::Python);
        if token.kind == Kind::Sign && !self.follows_a_value(index) && !token.is_any(&["++", "--"])
        {
            if token.is_any(&["-", "!"]) {
                self.put(index, index, "", Usual);
            }
            return;
        }
        // As in `vector<int>`.
        let is_a_bracket = !is_python && token.is_any(&["<", ">"]) && self.is_in_a_type(index);
        for (family, likelihood) in
            FAMILIES.into_iter().filter(|(family, _)| token.is_any(family) && !is_a_bracket)
        {
            for &other in family {
                self.put(
                    index,
                    index,
                    if is_python && other == "/" { "//" } else { other },
                    likelihood,
                );
            }
        }
        if is_python && token.text == "set" && self.text(index + 1) == "(" {
            self.put(index, index, "sorted", Usual);
        }
        match (token.text, self.text(index + 1)) {
            ("+" | "-", "1" | "2") => self.delete(index, index + 1, Common),
            ("/", _) if is_python => self.put(index, index, "//", Common),
            ("//", _) => {
                ["/", "%", "*"].into_iter().for_each(|sign| self.put(index, index, sign, Usual))
            }
            ("not", _) if is_python => self.delete(index, index, Usual),
            ("abs" | "sorted" | "set" | "round" | "int", "(") if self.before(index) != "." => self
                .put(
                    index,
                    index,
                    if token.is_any(&["sorted", "set"]) { "list" } else { "" },
                    Rare,
                ),
            ("list", "(") if is_python => {
                ["sorted", "set"].into_iter().for_each(|name| self.put(index, index, name, Usual))
            }
            _ => {}
        }
        if token.is_any(&["+", "-", "*", "%"]) && self.text(index + 1) != "1" {
            let end = self.end_from(
                index + 1,
                &[
                    "+", "-", ",", ";", ":", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "and",
                    "or", "for", "if",
                ],
            );
            if end > index + 1 {
                self.delete(index, end - 1, Rare);
            }
        }
    }

    fn is_in_a_type(&self, index: usize) -> bool {
        let is_a_type = |at: usize| {
            self.tokens.get(at).is_some_and(|it| it.kind == Kind::Name)
                && self.names.is_container(at).is_none()
                && !["(", "."].contains(&self.text(at + 1))
        };
        match self.text(index) {
            "<" => is_a_type(index - 1) && self.before(index - 1) != "." || is_a_type(index + 1),
            _ => {
                is_a_type(index - 1) && self.before(index - 1) != "."
                    || ["<", ">"].contains(&self.before(index))
            }
        }
    }

    fn number(&mut self, index: usize) {
        let token = self.tokens[index];
        let Some(value) = constants::number(&token).filter(|value| *value < 1 << 100) else {
            return;
        };
        let (is_python, is_an_exponent) =
            (self.dialect == Dialect::Python, ["**", "<<"].contains(&self.before(index)));
        if let Some((digits, exponent)) =
            token.text.split_once(['e', 'E']).filter(|_| !token.text.starts_with("0x"))
        {
            let Ok(exponent) = exponent.parse::<i32>() else { return };
            for new in
                [exponent + 1, exponent - 1, 18 * exponent.signum(), 2 * exponent, exponent - 3]
            {
                self.put(index, index, format!("{digits}e{new}"), Common);
            }
            return;
        }
        let suffix = token
            .text
            .trim_start_matches(|letter: char| letter.is_ascii_digit() || "_'".contains(letter));
        let suffix = if suffix.starts_with(['x', 'X']) { "" } else { suffix };
        let mut new = vec![
            (value + 1, Common),
            (value - 1, Common),
            (value + 2, Rare),
            (value - 2, Rare),
            (0, Rare),
            (1, Rare),
        ];
        if is_an_exponent {
            new.extend(
                [18, 2 * value, 60]
                    .map(|exponent| (exponent, Common))
                    .into_iter()
                    .filter(|(new, _)| *new <= 200),
            );
        } else if value >= 5 {
            new.extend([
                (2 * value, Common),
                (10 * value, Common),
                (100 * value, Usual),
                (value / 10, Usual),
                (value + 10, Usual),
            ]);
            let mut named = self.constants.to_vec();
            named.sort_by_key(|constant| {
                ((*constant as f64 / value as f64).ln().abs() * 1e3) as u32
            });
            new.extend(
                named
                    .into_iter()
                    .filter(|it| *it > 2)
                    .take(MOST_CONSTANTS)
                    .flat_map(|it| [(it, Usual), (it.saturating_add(1), Rare)]),
            );
        }
        for (new, likelihood) in new
            .into_iter()
            .filter(|(new, _)| *new >= 0 || !["+", "-"].contains(&self.before(index)))
            .collect::<Vec<_>>()
        {
            let wide =
                if self.dialect == Dialect::Java && suffix.is_empty() && new > i32::MAX.into() {
                    "L"
                } else {
                    ""
                };
            self.put(index, index, format!("{new}{suffix}{wide}"), likelihood);
        }
        if is_an_exponent || self.text(index + 1) == "**" {
            return;
        }
        // A first value for a minimum or a maximum.
        let is_negated = self.before(index) == "-" && !self.follows_a_value(index - 1);
        let first = index - usize::from(is_negated);
        let is_a_start = ["=", "(", ",", "["].contains(&self.before(first));
        let (least, most): (&[&str], &[&str]) = match self.dialect {
            Dialect::Python => (&["-10**18"], &["10**18"]),
            Dialect::Java => {
                (&["Integer.MIN_VALUE", "Long.MIN_VALUE"], &["Integer.MAX_VALUE", "Long.MAX_VALUE"])
            }
            Dialect::Rust => (&["i32::MIN", "i64::MIN"], &["i32::MAX", "i64::MAX", "usize::MAX"]),
            Dialect::C | Dialect::Cpp => (&["-2e9", "-2e18"], &["2e9", "2e18"]),
        };
        let lead = self.before(first);
        if lead == "=" {
            for array in self.names.near(index, true, 3) {
                self.put(first, index, format!("{array}[0]"), Usual);
            }
        }
        if is_a_start && (!is_python || lead != "(" || value > 99) {
            for infinity in least.iter().chain(most) {
                self.put(first, index, *infinity, if value > 99 { Common } else { Usual });
            }
        }
        for name in self.names.near(index, false, NEAR_NAMES / 2) {
            self.put(index, index, name, Rare);
        }
    }

    fn variable(&mut self, index: usize) {
        let Some(is_container) = self.names.is_container(index) else { return };
        let name = self.text(index);
        // In the other languages, a declaration would be renamed and its uses would not.
        let is_declared = self.tokens.get(index.wrapping_sub(1)).is_some_and(|it| {
            it.kind == Kind::Name && !it.is_any(&["return", "in", "else", "if", "while"])
        });
        if self.dialect != Dialect::Python && is_declared
            || self.dialect == Dialect::Java && self.is_assigned(index)
        {
            return;
        }
        for (rank, other) in
            self.names.near(index, is_container, NEAR_NAMES).into_iter().enumerate()
        {
            self.put(index, index, other, if rank < NEAR_NAMES / 2 { Usual } else { Rare });
        }
        if is_container
            || self.is_assigned(index)
            || ["++", "--", "in", ","].contains(&self.text(index + 1)) && self.before(index) != "("
            || self.before(index) == ">>"
            || self.before(index) == "&"
        {
            return;
        }
        let binds_tightly = |sign: &str| ["*", "/", "//", "%", "**", "<<"].contains(&sign);
        if binds_tightly(self.before(index)) || binds_tightly(self.text(index + 1)) {
            ["+", "-"]
                .into_iter()
                .for_each(|sign| self.put(index, index, format!("({name} {sign} 1)"), Usual));
        }
        for constant in ["0", "1"] {
            self.put(index, index, constant, Rare);
        }
    }

    /// Two variables in each other's places, as in `h, w`, `a[i][j]` or `a - b`.
    fn neighbours(&mut self, index: usize) {
        let other = match [self.text(index + 1), self.text(index + 2)] {
            ["]", "["] => index + 3,
            ["," | "-" | ">>", _] => index + 2,
            _ => return,
        };
        let is_plain = |at: usize| at < self.tokens.len() && self.names.is_container(at).is_some();
        if is_plain(index) && is_plain(other) && !["[", "."].contains(&self.text(other + 1)) {
            let between = self.tokens[index].range().end..self.tokens[other].start;
            let swapped = [self.text(other), &self.source[between], self.text(index)].concat();
            self.put(index, other, swapped, Usual);
        }
    }

    /// Where an argument, a subscript, a side of a comparison or a whole value ends.
    fn end_of_a_value(&mut self, index: usize) {
        const ENDS: [&str; 19] = [
            ",", ";", ":", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "and", "or", "for", "if",
            "else", "..", "{", "<<",
        ];
        let starts = self.before(index);
        let is_whole = ["=", "+=", "return"].contains(&starts)
            || starts == "(" && ["print", "println"].contains(&self.before(index - 1));
        let is_a_bound = ["<", "<=", ">", ">=", "..", "..="].contains(&starts)
            || starts == "(" && self.before(index - 1) == "range";
        if !is_whole && !is_a_bound && !["(", "[", ",", "==", "!=", ":", "<<"].contains(&starts)
            || self.tokens[index].line != self.tokens[index - 1].line
        {
            return;
        }
        // As in `int a, b;`.
        let line =
            self.tokens[..index].iter().rev().take_while(|it| it.line == self.tokens[index].line);
        if self.dialect != Dialect::Python
            && starts == ","
            && !line.take(50).any(|it| it.is_any(&["(", "{"]))
        {
            return;
        }
        let Some(last) = self.end_from(index, &ENDS).checked_sub(1).filter(|last| *last >= index)
        else {
            return;
        };
        let (tokens, value) = (&self.tokens[index..=last], self.span(index, last));
        let has_a_variable = (index..=last).any(|at| self.names.is_container(at).is_some());
        let is_a_container = index == last && self.names.is_container(index) == Some(true);
        let is_no_number = tokens.iter().any(|it| {
            it.kind == Kind::Literal || it.is_any(&["=", "new", "input", "int", "long", "&"])
        });
        if !has_a_variable
            || is_a_container
            || is_no_number
            || value.starts_with('[')
            || !self.tokens[last].ends_a_value()
        {
            return;
        }
        for sign in ["+", "-"] {
            self.put(
                index,
                last,
                format!("{value} {sign} 1"),
                if is_a_bound || starts == "," { Common } else { Usual },
            );
        }
        let wrapped = |operation: &str| {
            if index == last {
                format!("{value} {operation}")
            } else {
                format!("({value}) {operation}")
            }
        };
        if is_a_bound || starts == "[" {
            self.put(index, last, wrapped("* 2"), Rare);
        }
        if !is_whole {
            return;
        }
        if self.dialect == Dialect::Python && self.has_division {
            self.put(index, last, format!("int({value})"), Usual);
        }
        if self.dialect == Dialect::Java && value.starts_with("Math.") {
            self.put(index, last, format!("(long) {value}"), Usual);
        }
        if let Some(modulus) = self.modulus {
            self.put(index, last, wrapped(&format!("% {modulus}")), Common);
            self.put(index, last, format!("({value} + {modulus}) % {modulus}"), Usual);
            let positive =
                format!("({} + {modulus}) % {modulus}", wrapped(&format!("% {modulus}")));
            self.put(index, last, positive, Rare);
        }
        let call = |dialect, function: &str, other: &str| match dialect {
            Dialect::Java => format!("Math.{function}({value}{other})"),
            Dialect::Rust => format!("({value}).{function}({})", other.trim_start_matches(", ")),
            _ => format!("{function}({value}{other})"),
        };
        let target = (starts == "=").then(|| self.target_before(index - 1)).flatten();
        let others = [
            ("abs", String::new()),
            ("max", ", 0".into()),
            ("max", ", 1".into()),
            ("max", ", 0LL".into()),
        ];
        let others = others.into_iter().take(if self.dialect == Dialect::Cpp { 4 } else { 3 });
        let kept = target
            .into_iter()
            .flat_map(|target| ["max", "min"].map(|function| (function, format!(", {target}"))));
        for (function, other) in
            others.chain(kept).filter(|_| self.dialect != Dialect::C).collect::<Vec<_>>()
        {
            self.put(index, last, call(self.dialect, function, &other), Usual);
        }
    }

    /// What the `=` at this index assigns to, if that starts its line.
    fn target_before(&self, sign: usize) -> Option<&'a str> {
        let on_its_line = self.tokens[..sign]
            .iter()
            .rev()
            .take_while(|it| it.line == self.tokens[sign].line)
            .count();
        let first = sign - on_its_line;
        (on_its_line == 1 || on_its_line > 1 && self.text(first + 1) == "[")
            .then(|| self.span(first, sign - 1))
    }

    /// Integers and reals that are too narrow.
    fn widths(&mut self, index: usize) {
        let (text, is_java) = (self.text(index), self.dialect == Dialect::Java);
        let is_declaring =
            self.tokens.get(index + 1).is_some_and(|it| it.kind == Kind::Name && it.text != "main")
                || [">", ")"].contains(&self.text(index + 1));
        match (self.dialect, text) {
            (Dialect::Python, _) => {}
            (Dialect::Rust, "i32" | "u32" | "f32") => {
                self.put(index, index, text.replace("32", "64"), Common)
            }
            (Dialect::Rust, "i64" | "u64") => {
                self.put(index, index, text.replace("64", "128"), Rare)
            }
            (Dialect::Rust, _) => {}
            (_, "int") if is_declaring && !["long", "short"].contains(&self.before(index)) => {
                let name = self.text(index + 1);
                let grows = |three: &[Token]| {
                    three[0].text == name
                        && (three[1].is_any(&["+=", "*="]) || three[2].text == name)
                };
                let is_a_total = self.tokens[index..].windows(3).take(2000).any(grows);
                let wide = if is_java { "long" } else { "long long" };
                self.put(index, index, wide, if is_a_total || name == ")" { Common } else { Usual })
            }
            (_, "float") => self.put(index, index, "double", Common),
            (_, "1") if self.text(index + 1) == "<<" => {
                self.put(index, index, if is_java { "1L" } else { "1LL" }, Common)
            }
            _ if self.tokens[index].kind != Kind::Sign
                && [
                    "=", "+=", "-=", "(", "+", "-", "return", "<<", "<", ">", "<=", ">=", "==", ",",
                ]
                .contains(&self.before(index)) =>
            {
                let sign =
                    self.end_from(index, &["*", "/", "+", "-", ",", ";", "<", ">", "=", "==", "%"]);
                let factor = match self.text(sign) {
                    "*" | "+" if is_java => "1L",
                    "*" | "+" => "1LL",
                    "/" => "1.0",
                    _ => return,
                };
                self.put(
                    index,
                    index,
                    format!("{factor} * {text}"),
                    if self.text(sign) == "*" { Common } else { Usual },
                );
            }
            _ => {}
        }
    }

    /// One side of an `and` or an `or` that is one too many.
    fn conditions(&mut self, index: usize) {
        const JOINS: [&str; 4] = ["&&", "||", "and", "or"];
        let ends = [&JOINS[..], &[":", ";", "{", ","]].concat();
        let end = self.end_from(index + 1, &ends);
        if JOINS.contains(&self.text(index)) && end > index + 1 {
            self.delete(index, end - 1, Usual);
        } else if ["if", "elif", "while", "("].contains(&self.text(index))
            && JOINS.contains(&self.text(end))
            && end + 1 < self.tokens.len()
        {
            self.put(index + 1, end + 1, self.text(end + 1), Usual);
        }
    }

    /// One that is too many, in the wrong block, or has the wrong keyword.
    fn statement(&mut self, index: usize) {
        let token = self.tokens[index];
        if self.tokens[index - 1].line == token.line {
            return;
        }
        let (is_python, end) = (self.dialect == Dialect::Python, self.end_from(index, &[";"]));
        match (is_python, token.text) {
            (true, "if") => {
                ["elif", "while"].into_iter().for_each(|word| self.put(index, index, word, Usual))
            }
            (true, "elif" | "while") => self.put(index, index, "if", Usual),
            (false, "if") if self.text(index + 1) == "(" => self.put(index, index, "while", Rare),
            _ => {}
        }
        let is_simple = token.is_any(&["break", "continue"])
            || token.kind == Kind::Name && !names::is_keyword(&token);
        if !is_simple
            || end == index
            || self.text(end - 1) == ":"
            || !is_python && self.text(end) != ";"
        {
            return;
        }
        if !is_python {
            let is_needed = self.tokens.get(index + 1).is_some_and(|it| it.kind == Kind::Name)
                || self.dialect == Dialect::Java && self.text(index + 1) == "=";
            if !is_needed {
                self.put(index, end - 1, "", Rare);
            }
            return;
        }
        self.put(index, end - 1, "pass", Rare);
        let indent_of =
            |token: &Token| self.source[..token.start].rsplit('\n').next().unwrap_or_default();
        let firsts = self.tokens[..index]
            .chunk_by(|a, b| a.line == b.line)
            .rev()
            .take(30)
            .map(|line| indent_of(&line[0]));
        let own = indent_of(&token);
        for indent in
            Vec::from_iter(firsts.filter(|indent| *indent != own && indent.trim().is_empty()))
        {
            let range = token.start - own.len()..token.start;
            self.edits.push(Edit {
                range,
                text: indent.into(),
                line: token.line,
                likelihood: Usual,
            });
        }
    }
}
