//! Taking an input's tokens line by line. Blank lines and extra spaces are passed over.

#[derive(Clone)]
pub struct Tokens<'a> {
    later_lines: &'a str,
    /// What is left of the line, once it has been begun.
    rest: Option<&'a str>,
    pub line: usize,
    /// How many tokens of the line have been taken.
    pub taken: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens { later_lines: text, rest: None, line: 0, taken: 0 }
    }

    /// What is left of this line, or else the next one. It is empty at the end of either.
    pub fn peek_line(&mut self) -> &'a str {
        while self.rest.is_none() && !self.later_lines.is_empty() {
            let (line, later) = self.later_lines.split_once('\n').unwrap_or((self.later_lines, ""));
            (self.later_lines, self.line, self.taken) = (later, self.line + 1, 0);
            self.rest = Some(line.trim_ascii()).filter(|line| !line.is_empty());
        }
        self.rest.unwrap_or_default()
    }

    pub fn take(&mut self, whole_line: bool) -> Option<&'a str> {
        let rest = Some(self.peek_line()).filter(|rest| !rest.is_empty())?;
        let space = if whole_line {
            None
        } else {
            rest.bytes().position(|byte| byte.is_ascii_whitespace())
        };
        let (token, after) = rest.split_at(space.unwrap_or(rest.len()));
        (self.rest, self.taken) = (Some(after.trim_ascii_start()), self.taken + 1);
        Some(token)
    }

    /// Returns what was left of the line.
    pub fn end_line(&mut self) -> &'a str {
        self.rest.take().unwrap_or_default()
    }

    pub fn is_in_a_line(&self) -> bool {
        self.rest.is_some()
    }

    pub fn bytes_left(&self) -> usize {
        self.later_lines.len() + self.rest.map_or(0, str::len)
    }
}
