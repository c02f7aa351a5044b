//! A LaTeX statement's structure, rewritten as Markdown. Its formulas stay as they are.

use crate::text::tex::argument;

pub const MARKS: [&str; 5] =
    ["\\section", "\\begin{problem}", "\\InputFile", "\\problemname", "\\begin{Input}"];

/// What each command becomes, with its arguments as `@`.
#[rustfmt::skip]
const COMMANDS: [(&str, &str); 30] = [
    ("section*", "\n\n## @\n\n"), ("section", "\n\n## @\n\n"), ("subsection*", "\n\n## @\n\n"),
    ("subsection", "\n\n## @\n\n"), ("problemname", "\n\n# @\n\n"),
    ("begin{problem}", "\n\n# @\n\n@, @\n\nTime limit: @\n\nMemory limit: @\n\n"),
    ("InputFile", "\n\n## Input\n\n"), ("begin{Input}", "\n\n## Input\n\n"),
    ("OutputFile", "\n\n## Output\n\n"), ("begin{Output}", "\n\n## Output\n\n"),
    ("Interaction", "\n\n## Interaction\n\n"), ("Scoring", "\n\n## Scoring\n\n"),
    ("Examples", "\n\n## Examples\n\n"), ("Example", "\n\n## Examples\n\n"),
    ("Notes", "\n\n## Note\n\n"), ("Note", "\n\n## Note\n\n"),
    ("exmp", "\n```input\n@\n```\n```output\n@\n```\n"),
    ("begin{itemize}", "\n\n"), ("end{itemize}", "\n\n"), ("begin{enumerate}", "\n\n"), ("end{enumerate}", "\n\n"),
    ("end{Input}", "\n\n"), ("end{Output}", "\n\n"), ("end{problem}", "\n\n"),
    ("begin{example}", "\n\n"), ("end{example}", "\n\n"),
    ("item", "\n\n"), ("emph", "@"), ("textbf", "@"), ("noindent", ""),
];

pub fn to_markdown(mut latex: &str) -> String {
    let mut markdown = String::new();
    while let Some((before, rest)) = latex.split_once("\\begin{verbatim}")
        && let Some((verbatim, after)) = rest.split_once("\\end{verbatim}")
    {
        markdown.extend([&rewrite(before), "\n```\n", verbatim.trim_matches('\n'), "\n```\n"]);
        latex = after;
    }
    markdown + &rewrite(latex)
}

fn rewrite(latex: &str) -> String {
    let lines = latex.lines().filter(|line| !line.trim_start().starts_with('%'));
    let text = Vec::from_iter(lines.map(|line| without_comment(line).trim_start())).join("\n");
    let text = text.replace("``", "\"").replace("''", "\"").replace("---", "—").replace('~', " ");
    let (mut markdown, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once('\\') {
        markdown.push_str(before);
        let known = COMMANDS.iter().find_map(|(name, template)| {
            let after = after.strip_prefix(name)?;
            (!after.starts_with(|c: char| c.is_ascii_alphabetic())).then_some((after, *template))
        });
        let template;
        (rest, template) = known.unwrap_or((after, "\\"));
        for (at, part) in template.split('@').enumerate() {
            if at > 0 {
                markdown.push_str(argument(&mut rest).trim());
            }
            markdown.push_str(part);
        }
    }
    markdown + rest
}

fn without_comment(line: &str) -> &str {
    let mut signs = line.match_indices('%').map(|(at, _)| &line[..at]);
    signs.find(|before| !before.ends_with('\\')).unwrap_or(line)
}
