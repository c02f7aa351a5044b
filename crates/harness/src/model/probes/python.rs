//! Where probes go in Python. A probe before a statement has a line of its own.

use super::Planter;

const HEADS: [&str; 8] = ["if", "for", "while", "try", "with", "def", "class", "async"];
/// Nothing may stand between these and the block before them.
const SEQUELS: [&str; 4] = ["elif", "else", "except", "finally"];

/// A statement, or the head of one, by its tokens.
#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    end: usize,
    indent: &'a str,
}

pub fn plant(planter: &mut Planter, source: &str) {
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < planter.tokens.len() {
        let mut end = planter.after(start);
        while let Some(next) = planter.tokens.get(end)
            && let last = &planter.tokens[end - 1]
            && (last.text == "\\" || !source[last.range().end..next.start].contains('\n'))
        {
            end = planter.after(end);
        }
        let indent = source[..planter.tokens[start].start].rsplit('\n').next().unwrap_or_default();
        lines.push(Line { start, end, indent });
        start = end;
    }
    // Only a docstring may come before an import from `__future__`.
    let is_future = |line: &Line| planter.text(line.start + 1) == "__future__";
    block(planter, &lines[lines.iter().rposition(is_future).map_or(0, |last| last + 1)..]);
}

fn block(planter: &mut Planter, mut lines: &[Line]) {
    let (mut probe, mut is_decorated) = (None, false);
    while let [line, rest @ ..] = lines {
        let inner = rest.iter().take_while(|next| next.indent.len() > line.indent.len()).count();
        let first = planter.text(line.start);
        let is_sequel = SEQUELS.contains(&first) || first == "case" && inner > 0;
        // The arms of a `match` may have their bodies on their own lines.
        let is_in_a_match =
            first == "case" && planter.find(&[":"], line.start, line.end) < line.end;
        if probe.is_none() && !is_sequel && !is_in_a_match && !is_decorated {
            probe = Some(planter.probe(line.start, ["", &format!("\n{}", line.indent)]));
        }
        planter.cover(probe.filter(|_| !is_sequel), line.start);
        let is_head = inner > 0 || is_sequel || is_in_a_match || HEADS.contains(&first);
        let plant = |planter: &mut Planter| {
            planter.deeper(|it| body(it, *line, &rest[..inner])).unwrap_or_default()
        };
        match first {
            "def" | "async" => planter.in_a_function(plant),
            _ if is_head => plant(planter),
            _ => {}
        }
        let exits = planter.tokens[line.start..line.end].iter().any(|token| token.text == "exit");
        probe = probe.filter(|_| !exits && (!is_head || matches!(first, "def" | "class")));
        (is_decorated, lines) = (first == "@", &rest[inner..]);
    }
}

/// It is either the `inner` lines, or the rest of the head's own.
fn body(planter: &mut Planter, head: Line, inner: &[Line]) {
    let mut colon = planter.find(&[":"], head.start, head.end);
    while colon < head.end && planter.text(colon + 1) == "=" {
        colon = planter.find(&[":"], colon + 1, head.end);
    }
    let has_a_lambda = planter.find(&["lambda"], head.start, colon) < colon;
    if !inner.is_empty() {
        block(planter, inner);
    } else if colon + 1 < head.end && !has_a_lambda {
        let probe = planter.probe(colon + 1, ["", "; "]);
        planter.cover(Some(probe), colon + 1);
    }
}
