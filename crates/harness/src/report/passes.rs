//! Folding a long run of passes into one line, so that failures stay on the screen.

use crate::model::styled::{Line, Role};

/// How many passes of a run are shown as they come.
const SHOWN: usize = 3;
/// Folding fewer would save next to nothing.
const LEAST_FOLDED: usize = 3;

#[derive(Default)]
pub struct Passes {
    length: usize,
    /// The first of those past `SHOWN`, in case the run ends too soon to be folded.
    held: Vec<Line>,
}

impl Passes {
    /// Returns the line if it is to be printed now.
    pub fn add(&mut self, line: Line) -> Option<Line> {
        self.length += 1;
        if self.length <= SHOWN {
            return Some(line);
        }
        if self.held.len() < LEAST_FOLDED {
            self.held.push(line);
        }
        None
    }

    /// What remains to be printed of the run.
    pub fn end(&mut self) -> Vec<Line> {
        let Passes { length, held } = std::mem::take(self);
        if held.len() < LEAST_FOLDED {
            return held;
        }
        let rest = format!("… and {} more", length - SHOWN);
        vec![Line::new(Role::Pass, "  AC  ").then(Role::Faint, rest)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pass_is_either_shown_or_counted() {
        let mut passes = Passes::default();
        let mut printed = |count: usize| {
            let lines = (1..=count).map(|number| Line::new(Role::Plain, number.to_string()));
            let mut lines = Vec::from_iter(lines.filter_map(|line| passes.add(line)));
            lines.extend(passes.end());
            Vec::from_iter(lines.iter().map(Line::to_string)).join(",")
        };
        assert_eq!(printed(0), "");
        assert_eq!(printed(66), "1,2,3,  AC  … and 63 more");
        assert_eq!(printed(5), "1,2,3,4,5");
        assert_eq!(printed(6), "1,2,3,  AC  … and 3 more");
    }
}
