//! Lines of a program that is being written, each at its depth.

#[derive(Default)]
pub struct Code {
    pub lines: Vec<(usize, String)>,
    depth: usize,
}

impl Code {
    pub fn line(&mut self, text: impl Into<String>) {
        self.lines.push((self.depth, text.into()));
    }

    /// The lines that follow lie deeper.
    pub fn open(&mut self, text: impl Into<String>) {
        self.line(text);
        self.depth += 1;
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn close(&mut self) {
        self.leave();
        self.line("}");
    }

    /// One branch of a chain of `if`s, whose last has to be followed by a `}`.
    pub fn open_branch(&mut self, index: usize, condition: &str) {
        self.open(format!("{}if ({condition}) {{", if index == 0 { "" } else { "} else " }));
    }

    /// A body of one simple statement goes on the line of its head, without the braces.
    pub fn close_or_join(&mut self) {
        self.leave();
        match &mut self.lines[..] {
            [.., (depth, head), (_, only)]
                if *depth == self.depth && head.ends_with('{') && !only.starts_with("for") =>
            {
                head.pop();
                head.push_str(only);
                self.lines.pop();
            }
            _ => self.line("}"),
        }
    }

    pub fn mentions_after(&self, line: usize, name: &str) -> bool {
        let is_between_names = |letter: char| !letter.is_alphanumeric() && letter != '_';
        self.lines[line + 1..]
            .iter()
            .any(|(_, text)| text.split(is_between_names).any(|own| own == name))
    }

    /// Each line starts with the `margin`, and then a `step` for each level.
    pub fn text(&self, margin: &str, step: &str) -> String {
        let line = |(depth, text): &(usize, String)| match text.is_empty() {
            true => "\n".into(),
            false => format!("{margin}{}{text}\n", step.repeat(*depth)),
        };
        self.lines.iter().map(line).collect()
    }
}

/// A string literal of C++ that holds exactly these bytes.
pub fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
