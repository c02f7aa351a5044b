//! Java ties a file's name to its public class, and has to be told which class to run.

use crate::model::tokens::{self, Kind, Syntax};

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
}

/// With no package, and with the main class called `Main`, as judges want it.
pub fn as_main(source: &str) -> String {
    let (tokens, Outline { main_class, public_class }) =
        (tokens::lex(source, Syntax::C), outline(source));
    let main = main_class.as_deref().and_then(|class| class.rsplit('.').next());
    let package = tokens
        .first()
        .filter(|first| first.text == "package")
        .and(tokens.iter().position(|token| token.text == ";"));
    let mut edits =
        Vec::from_iter(package.map(|end| (tokens[0].start..tokens[end].range().end, "")));
    for (index, token) in tokens.iter().enumerate().skip(package.unwrap_or(0)) {
        // Only `Main` may be public in Main.java.
        let names_another = || {
            public_class.as_deref() != main
                && tokens[index..]
                    .iter()
                    .skip_while(|next| next.is_any(&["public", "final", "abstract"]))
                    .nth(1)
                    .map(|name| name.text)
                    == public_class.as_deref()
        };
        match token.text {
            name if Some(name) == main => edits.push((token.range(), "Main")),
            "Main" => edits.push((token.range(), "Main_")),
            "public" if public_class.is_some() && names_another() => {
                edits.push((token.range(), ""))
            }
            _ => {}
        }
    }
    let mut text = source.to_string();
    edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
    text.trim_start().into()
}

/// With the server's exit and streams in place of the JVM's, which outlasts the program.
pub fn for_warm_runs(source: &str) -> String {
    const REPLACED: [(&str, &str); 5] = [
        ("System . exit", "exit"),
        ("Runtime . getRuntime ( ) . exit", "exit"),
        ("Runtime . getRuntime ( ) . halt", "exit"),
        ("FileDescriptor . in", "in"),
        ("FileDescriptor . out", "out"),
    ];
    let (tokens, mut text) = (tokens::lex(source, Syntax::C), source.to_string());
    for (index, token) in tokens.iter().enumerate().rev().filter(|(_, it)| it.kind == Kind::Name) {
        for (old, new) in REPLACED.into_iter().filter(|(old, _)| old.starts_with(token.text)) {
            let run = tokens.get(index..index + old.split(' ').count()).unwrap_or_default();
            if run.iter().map(|token| token.text).eq(old.split(' ')) {
                // As in `java.lang.System`.
                let is_qualified = index >= 4 && tokens[index - 4].text == "java";
                let start = tokens[if is_qualified { index - 4 } else { index }].start;
                let range = start..run[run.len() - 1].range().end;
                text.replace_range(range, &format!("judge_harness.Warm.{new}"));
            }
        }
    }
    text
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens::lex(source, Syntax::C);
    let words = Vec::from_iter(tokens.iter().map(|token| token.text));
    let mut outline = Outline::default();
    let (mut package, mut depth, mut is_public) = (String::new(), 0, false);
    // Each open class, with the depth of its body.
    let mut classes: Vec<(&str, i32)> = Vec::new();
    let mut mains = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let (previous, next) = (words[index.saturating_sub(1)], &words[index + 1..]);
        match (word, next) {
            ("package", _) if depth == 0 => {
                package =
                    next.iter().copied().take_while(|&word| word != ";").chain(["."]).collect()
            }
            ("public", _) if depth == 0 => is_public = true,
            ("class" | "interface" | "enum", [name, ..]) | ("record", [name, "(" | "<", ..])
                if previous != "." && tokens[index + 1].kind == Kind::Name =>
            {
                if depth == 0 && std::mem::take(&mut is_public) {
                    outline.public_class = Some(name.to_string());
                }
                classes.push((name, depth + 1));
            }
            ("void", ["main", "(", ..]) => {
                mains.push(classes.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("$"))
            }
            ("{", _) => depth += 1,
            ("}", _) => {
                depth -= 1;
                classes.retain(|&(_, body)| body <= depth);
            }
            _ => {}
        }
    }
    let preferred = mains
        .iter()
        .find(|class| Some(*class) == outline.public_class.as_ref() || *class == "Main");
    outline.main_class = preferred.or(mains.first()).map(|class| format!("{package}{class}"));
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_classes_that_matter() {
        let cases = [
            ("public class Main { static void main(String[] a) {} }", Some("Main"), "Main"),
            ("package a.b; class Util {} class 풀이 { void main() {} }", None, "a.b.풀이"),
            (
                "// public class Old {\nclass A { char c = '{'; String s = \"\\\" class B {\"; void main() {} }",
                None,
                "A",
            ),
            (
                "public final class X { class In { } Object o = X.class; void main() {} }",
                Some("X"),
                "X",
            ),
            ("class T { void main() {} } public class S { void main() {} }", Some("S"), "S"),
        ];
        for (source, public_class, main_class) in cases {
            let expected = Outline {
                public_class: public_class.map(String::from),
                main_class: Some(main_class.into()),
            };
            assert_eq!(outline(source), expected, "{source}");
        }
    }
}
