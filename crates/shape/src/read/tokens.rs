//! Taking an input's tokens line by line. Blank lines and extra spaces are passed over, and the
//! first such slip is kept for a strict reading.

#[derive(Clone)]
pub struct Tokens<'a> {
    later_lines: &'a str,
    /// What is left of the line, once it has been begun.
    rest: Option<&'a str>,
    pub line: usize,
    /// How many tokens of the line have been taken.
    pub taken: usize,
    /// Since the last token, the empty lines that came, less those that the layout has.
    surplus_blanks: isize,
    /// With its line.
    pub slip: Option<(usize, &'static str)>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens { later_lines: text, rest: None, line: 0, taken: 0, surplus_blanks: 0, slip: None }
    }

    /// What is left of this line, or else the next one. It is empty at the end of either.
    pub fn peek_line(&mut self) -> &'a str {
        while self.rest.is_none() && !self.later_lines.is_empty() {
            let (line, later) = self.later_lines.split_once('\n').unwrap_or((self.later_lines, ""));
            (self.later_lines, self.line, self.taken) = (later, self.line + 1, 0);
            self.rest = Some(line.trim_ascii()).filter(|line| !line.is_empty());
            self.surplus_blanks += isize::from(self.rest.is_none());
        }
        self.rest.unwrap_or_default()
    }

    pub fn take(&mut self, whole_line: bool) -> Option<&'a str> {
        let rest = Some(self.peek_line()).filter(|rest| !rest.is_empty())?;
        self.settle_blanks();
        let space = if whole_line {
            None
        } else {
            rest.bytes().position(|byte| byte.is_ascii_whitespace())
        };
        let (token, after) = rest.split_at(space.unwrap_or(rest.len()));
        let next = after.trim_ascii_start();
        if !matches!(after.as_bytes()[..after.len() - next.len()], [] | [b' ']) {
            self.slip.get_or_insert((self.line, "one space is due between two values"));
        }
        (self.rest, self.taken) = (Some(next), self.taken + 1);
        Some(token)
    }

    /// Returns what was left of the line.
    pub fn end_line(&mut self) -> &'a str {
        self.surplus_blanks -= isize::from(self.rest.is_none());
        self.rest.take().unwrap_or_default()
    }

    /// Before a line with tokens, or the end of the input.
    pub fn settle_blanks(&mut self) {
        let here = self.line + usize::from(self.rest.is_none());
        let slip = match std::mem::take(&mut self.surplus_blanks) {
            0 => return,
            1.. => (here - 1, "no empty line is due here"),
            _ => (here, "an empty line is due here"),
        };
        self.slip.get_or_insert(slip);
    }

    pub fn is_in_a_line(&self) -> bool {
        self.rest.is_some()
    }

    pub fn bytes_left(&self) -> usize {
        self.later_lines.len() + self.rest.map_or(0, str::len)
    }
}
