//! Joining the lines into which a copy breaks KaTeX's formulas.
//!
//! A script starts a line, after one that ends in a space; so may a formula. After a subscript or a
//! fraction comes a line with only a mark. Then, as after a power, the text goes on with a space.

/// A space of no width, which some editors change.
const MARKS: [&str; 3] = ["\u{200b}", "\u{200b}\t", "\t"];
/// The stroke of `≠` has a line of its own.
const UNEQUAL: [&str; 2] = ["\n\u{e020}\n=", "\n\u{338}\n="];

#[derive(Default)]
struct Joiner {
    text: String,
    /// Where the lines begin that may turn out to be scripts.
    starts: Vec<usize>,
    /// The place of the last line break, if the line after it may be a fraction's top.
    last_break: Option<usize>,
    follows_script: bool,
}

pub fn is_broken(page: &str) -> bool {
    let lines = Vec::from_iter(page.lines());
    let has_script =
        |run: &[&str]| run[0].ends_with(' ') && !run[1].contains(' ') && MARKS.contains(&run[2]);
    lines.windows(3).any(has_script)
        || ["10 \n", " \n1≤", " \nN "].iter().any(|own| page.contains(own))
}

pub fn rejoin(text: &str) -> String {
    let text = UNEQUAL.iter().fold(text.to_string(), |text, own| text.replace(own, "≠"));
    let (mut joiner, mut lines) = (Joiner::default(), text.lines().peekable());
    while let Some(line) = lines.next() {
        let goes_on = lines.peek().is_some_and(|next| next.starts_with(' '));
        if MARKS.contains(&line) || line.is_empty() && goes_on {
            joiner.close("_");
        } else {
            let is_power = joiner.text.ends_with(' ') && goes_on && !line.contains(' ');
            joiner.push(line);
            if is_power {
                joiner.close("^");
            }
        }
    }
    joiner.text
}

impl Joiner {
    fn push(&mut self, line: &str) {
        if std::mem::take(&mut self.follows_script) {
            self.text.push_str(line.strip_prefix(' ').unwrap_or(line));
        } else {
            self.last_break = self.text.ends_with('\n').then(|| self.text.len() - 1);
            self.starts.extend(self.text.ends_with(' ').then_some(self.text.len()));
            self.text.push_str(line);
        }
        if !self.text.ends_with([' ', '(', '（', '、']) {
            self.text.push('\n');
        }
    }

    fn close(&mut self, sign: &str) {
        let is_near = |start: &usize| self.text.len() - start < 100;
        let Some(start) = self.starts.pop().filter(is_near) else { return };
        let is_double = self.last_break.take().is_some_and(|at| at > start);
        let script = self.text.split_off(start);
        self.text.pop();
        let written = match script.trim_end().split_once('\n').filter(|_| is_double) {
            Some((low, high)) if self.text.ends_with('∑') => format!("_{{{low}}}^{{{high}}}"),
            Some((low, high)) => format!("\\frac{{{high}}}{{{low}}}"),
            None => format!("{sign}{{{}}}", script.trim_end()),
        };
        self.text.push_str(&written);
        self.follows_script = true;
    }
}
