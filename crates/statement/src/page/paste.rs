//! Mending what a browser does to formulas when a page is copied.

/// No formula is longer.
const LONGEST: usize = 80;

pub fn mend(text: &str) -> String {
    let is_broken = text.contains("\n\u{200b}\n") || text.contains("10 \n");
    let text = if is_broken { rejoin(text) } else { text.into() };
    let lines = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.chars())));
    let has_doubles = lines.iter().any(|line| {
        (0..line.len()).any(|at| doubled(line, at).is_some_and(|half| half.contains(&'≤')))
    });
    if has_doubles { Vec::from_iter(lines.iter().map(|line| halve(line))).join("\n") } else { text }
}

/// KaTeX puts each script on a line of its own, and starts a line before each formula. A line that
/// goes on ends in a space, and a subscript is followed by a line with a space of no width.
fn rejoin(text: &str) -> String {
    let (lines, mut joined) = (Vec::from_iter(text.lines()), String::new());
    let mut rest = &lines[..];
    while let [line, later @ ..] = rest {
        let (script, after) = match later {
            _ if !joined.ends_with(' ') => ("", later),
            ["\u{200b}", after @ ..] => ("_", after),
            [next, ..] if next.starts_with(' ') && !line.contains(' ') => ("^", later),
            _ => ("", later),
        };
        rest = after;
        if script.is_empty() {
            let follows_script = joined.ends_with('}');
            joined.push_str(line.strip_prefix(' ').filter(|_| follows_script).unwrap_or(line));
            if !joined.ends_with([' ', '(', '、']) {
                joined.push('\n');
            }
        } else {
            joined.pop();
            joined.extend([script, "{", line, "}"]);
        }
    }
    joined
}

/// MathJax gives each formula twice.
fn halve(line: &[char]) -> String {
    let is_prose = line.windows(3).any(|run| run.iter().all(|c| c.is_alphabetic()))
        && line.iter().filter(|c| **c == ' ').count() > 2
        || line.contains(&'≤');
    let (mut text, mut at) = (String::new(), 0);
    while at < line.len() {
        match doubled(line, at).filter(|_| is_prose) {
            Some(half) => {
                text.extend(['$'].iter().chain(half).chain(&['$']));
                at += 2 * half.len();
            }
            None => {
                text.push(line[at]);
                at += 1;
            }
        }
    }
    text
}

/// The first half of a whole word that says the same twice.
fn doubled(line: &[char], at: usize) -> Option<&[char]> {
    let is_edge = |c: Option<&char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
    if !is_edge(line[..at].last()) {
        return None;
    }
    let word = &line[at..];
    let length = word.iter().take(2 * LONGEST).take_while(|c| **c != ' ').count();
    let half = (1..=length / 2)
        .rev()
        .find(|&half| word[..half] == word[half..2 * half] && is_edge(word.get(2 * half)))?;
    word[..half].iter().any(|c| c.is_ascii_alphanumeric()).then_some(&word[..half])
}
