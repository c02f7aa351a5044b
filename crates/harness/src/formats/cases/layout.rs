//! The ways that archives name an input and its answer. A new one is an entry in [`LAYOUTS`].

/// Patterns match the end of a path, in any letter case. Files whose `*`s agree belong together.
pub struct Layout {
    input: &'static str,
    answers: &'static [&'static str],
    /// The case's name.
    name: &'static str,
    /// Whether a file with no partner is surely a case's, given what its last `*` matched.
    is_telling: fn(&str) -> bool,
}

const LAYOUTS: &[Layout] = &[
    // online-judge-tools, ICPC, olympiads
    Layout {
        input: "*.in",
        answers: &["*.out", "*.ans", "*.sol"],
        name: "*",
        is_telling: |stem| !is_build_file(stem),
    },
    Layout {
        input: "in/*.in",
        answers: &["out/*.out", "out/*.ans"],
        name: "in/*",
        is_telling: |_| true,
    },
    Layout {
        input: "input/*.in",
        answers: &["output/*.out", "output/*.ans"],
        name: "input/*",
        is_telling: |_| true,
    },
    // COCI
    Layout { input: "*.in.*", answers: &["*.out.*"], name: "*.*", is_telling: is_test_label },
    // Editor plug-ins
    Layout {
        input: "input*.txt",
        answers: &["output*.txt"],
        name: "input*",
        is_telling: |number| number.is_empty() || number.contains(|c: char| c.is_ascii_digit()),
    },
    // competitest.nvim
    Layout {
        input: "*_input*.txt",
        answers: &["*_output*.txt"],
        name: "*_input*",
        is_telling: is_number,
    },
    // CMS, HackerRank
    Layout {
        input: "input/input*.txt",
        answers: &["output/output*.txt"],
        name: "input/input*",
        is_telling: |_| true,
    },
    // AtCoder
    Layout {
        input: "in/*.txt",
        answers: &["out/*.txt"],
        name: "in/*",
        is_telling: |name| !name.eq_ignore_ascii_case("readme"),
    },
    Layout { input: "in/*", answers: &["out/*"], name: "in/*", is_telling: is_bare_name },
    // Polygon
    Layout {
        input: "*",
        answers: &["*.a"],
        name: "*",
        is_telling: |name| name.bytes().all(|byte| byte.is_ascii_digit()),
    },
];

/// These hold only where `*` is a number, and only for whole pairs.
const NUMBERED_LAYOUTS: &[Layout] = &[
    // atcoder-tools
    Layout { input: "in_*.txt", answers: &["out_*.txt"], name: "in_*", is_telling: |_| false },
    // cf-tool
    Layout { input: "in*.txt", answers: &["ans*.txt"], name: "in*", is_telling: |_| false },
    // Olympiads
    Layout { input: "*.i", answers: &["*.o"], name: "*", is_telling: |_| false },
    // USACO
    Layout { input: "i.*", answers: &["o.*"], name: "*", is_telling: |_| false },
];

/// A package's `.out` files are only illustrations.
const PACKAGE_LAYOUTS: &[Layout] =
    &[Layout { input: "*.in", answers: &["*.ans"], name: "*", is_telling: |_| true }];

/// One way of reading a file's path.
pub struct Reading {
    /// Equal for an input and its answer.
    pub pairing: (usize, String),
    pub is_input: bool,
    pub is_telling: bool,
}

impl Reading {
    pub fn case_name(&self) -> &str {
        &self.pairing.1
    }
}

/// `path` is relative, with `/` between its parts.
pub fn readings(path: &str, in_package: bool) -> Vec<Reading> {
    let layouts = if in_package { [PACKAGE_LAYOUTS, &[]] } else { [LAYOUTS, NUMBERED_LAYOUTS] };
    let lowercase = path.to_ascii_lowercase();
    let mut found = Vec::new();
    for (index, layout) in layouts.into_iter().flatten().enumerate() {
        for position in 0..=layout.answers.len() {
            let pattern = if position == 0 { layout.input } else { layout.answers[position - 1] };
            // Most patterns fail on their last letter, and a folder may have a million files.
            if !matches!((pattern.as_bytes(), lowercase.as_bytes()), ([.., wanted], [.., last]) if wanted == last || *wanted == b'*')
            {
                continue;
            }
            let Some((folder, stars)) = matches(pattern, path, &lowercase) else { continue };
            if index >= LAYOUTS.len() && !is_number(stars[0]) {
                continue;
            }
            let name = filled(layout.name, folder, &stars);
            let is_telling = stars.last().is_some_and(|star| (layout.is_telling)(star));
            found.push(Reading { pairing: (index, name), is_input: position == 0, is_telling });
        }
    }
    found
}

/// `NAME`, if this file would be the answer to a `NAME.in`.
pub fn answer_to(path: &str) -> Option<String> {
    let mut readings = readings(path, false).into_iter();
    readings
        .find(|reading| reading.pairing.0 == 0 && !reading.is_input)
        .map(|reading| reading.pairing.1)
}

/// Where an input's answer belongs, by the layout that fits it most closely.
pub fn answer_for(input: &str) -> Option<String> {
    let lowercase = input.to_ascii_lowercase();
    let fitting = LAYOUTS.iter().filter_map(|layout| {
        let (folder, stars) = matches(layout.input, input, &lowercase)?;
        (layout.is_telling)(stars.last()?).then_some((layout, folder, stars))
    });
    let (layout, folder, stars) = fitting.max_by_key(|(layout, ..)| layout.input.len())?;
    Some(filled(layout.answers[0], folder, &stars))
}

fn filled(pattern: &str, folder: &str, stars: &[&str]) -> String {
    let pieces = pattern.split('*').zip(stars.iter().chain(&[""]));
    pieces.fold(folder.into(), |path, (literal, star)| path + literal + star)
}

/// Whether a file with this extension may hold a case's input or answer, in any layout.
pub fn is_case_extension(extension: &str) -> bool {
    let mut patterns =
        LAYOUTS.iter().flat_map(|layout| layout.answers.iter().chain([&layout.input]));
    patterns.any(|pattern| pattern.strip_prefix("*.") == Some(extension))
}

pub fn describe_layouts() -> String {
    let describe =
        |layout: &Layout| format!("  {:<17} with {}", layout.input, layout.answers.join(", "));
    LAYOUTS.iter().chain(NUMBERED_LAYOUTS).map(describe).collect::<Vec<_>>().join("\n")
}

/// The folders before the match, and what each `*` stands for.
fn matches<'a>(pattern: &str, path: &'a str, lowercase: &str) -> Option<(&'a str, Vec<&'a str>)> {
    let (head, rest) = pattern.split_once('*')?;
    let (middle, tail) =
        rest.split_once('*').map_or((None, rest), |(middle, tail)| (Some(middle), tail));
    let body = lowercase.strip_suffix(tail)?;
    let start = body
        .rmatch_indices('/')
        .nth(usize::from(head.contains('/')))
        .map_or(0, |(slash, _)| slash + 1);
    let (from, to) = (body.len() - body[start..].strip_prefix(head)?.len(), body.len());
    let stars = match middle {
        Some(middle) => {
            let split = from + body[from..].rfind(middle)?;
            vec![&path[from..split], &path[split + middle.len()..to]]
        }
        None => vec![&path[from..to]],
    };
    Some((&path[..start], stars))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_build_file(stem: &str) -> bool {
    matches!(stem, "Makefile" | "MANIFEST" | "configure" | "requirements") || stem.ends_with(".h")
}

/// Such as `1a` or `b`, and not `bak`.
fn is_test_label(label: &str) -> bool {
    label.len() <= 2 || label.starts_with(|c: char| c.is_ascii_digit())
}

fn is_bare_name(name: &str) -> bool {
    !name.contains('.') && !name.eq_ignore_ascii_case("readme")
}
