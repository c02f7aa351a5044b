//! Java ties a file's name to its public class, and has to be told which class to run.

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline {
    let words = words(source);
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
                if previous != "." && name.starts_with(is_name_part) =>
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

/// Names and single marks, without comments and literals.
fn words(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().is_empty() && !inside.as_str().starts_with(close) {
                if inside.next() == Some('\\') && open == close {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let length = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()).max(first.len_utf8());
        words.extend(Some(&rest[..length]).filter(|_| !first.is_whitespace()));
        rest = &rest[length..];
    }
    words
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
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
