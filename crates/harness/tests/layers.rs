//! Holds the source to the layers of docs/architecture.md.

use std::fs;
use std::path::Path;

/// Each layer, and those that it may use.
const LAYERS: [(&str, &[&str]); 8] = [
    ("model", &[]),
    ("sys", &["model"]),
    ("report", &["sys", "model"]),
    ("programs", &["sys", "model"]),
    ("formats", &["sys", "model"]),
    ("judge", &["programs", "sys", "model"]),
    ("tools", &["judge", "formats", "programs", "sys", "model"]),
    ("cli", &["tools", "judge", "formats", "programs", "report", "sys", "model"]),
];

struct Source {
    path: String,
    layer: String,
    /// Without comments, tests or white space.
    code: String,
}

/// The crates below the harness. Each counts as a layer.
const LIBRARIES: [&str; 4] = ["check", "common", "shape", "statement"];

fn sources() -> Vec<Source> {
    let harness = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut sources = sources_in(&harness.join("src"));
    sources.retain(|source| source.layer != source.path);
    for name in LIBRARIES {
        let own = sources_in(&harness.with_file_name(name).join("src"));
        sources.extend(own.into_iter().map(|source| Source { layer: name.into(), ..source }));
    }
    sources
}

fn sources_in(root: &Path) -> Vec<Source> {
    let files = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap);
    let source = |path: &Path| {
        // `\InputFile` and `\OutputFile` are headings in LaTeX.
        let text = fs::read_to_string(path).unwrap().replace("putFile\"", "\"");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        let relative = path.strip_prefix(root).unwrap();
        Source {
            path: relative.display().to_string(),
            layer: relative.iter().next().unwrap().to_string_lossy().into(),
            code: lines.flat_map(str::split_whitespace).collect(),
        }
    };
    let is_product = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "rs")
            && path.iter().rev().take(2).all(|part| part != "tests" && part != "tests.rs")
    };
    files.filter(|file| is_product(file.path())).map(|file| source(file.path())).collect()
}

#[track_caller]
fn forbid(marks: &[&str], applies: impl Fn(&str) -> bool) {
    let checked: Vec<_> = sources().into_iter().filter(|source| applies(&source.layer)).collect();
    assert!(checked.len() > 10);
    for Source { path, code, .. } in checked {
        let found = marks.iter().find(|mark| code.contains(**mark));
        assert_eq!(found, None, "in {path}");
    }
}

#[test]
fn imports_point_only_down() {
    let is_of_the_harness = |source: &Source| !LIBRARIES.contains(&&*source.layer);
    for Source { path, layer, code } in sources().into_iter().filter(is_of_the_harness) {
        let known = LAYERS.iter().find(|(name, _)| *name == layer);
        let (_, below) = known.unwrap_or_else(|| panic!("{path} is in no layer"));
        // The bundler writes `crate::{name}` into strings, for the programs that it makes.
        let is_placeholder = |rest: &&str| {
            rest.strip_prefix('{')
                .is_some_and(|name| name.trim_start_matches(char::is_alphabetic).starts_with('}'))
        };
        for rest in code.split("crate::").skip(1).filter(|rest| !is_placeholder(rest)) {
            let paths = rest
                .strip_prefix('{')
                .map_or(vec![rest], |group| group.split('}').next().unwrap().split(',').collect());
            for used in
                paths.iter().filter_map(|path| path.split(|c: char| !c.is_ascii_lowercase()).next())
            {
                assert!(used == layer || below.contains(&used), "{path} uses `crate::{used}`");
            }
        }
        let to_the_root = "super::"
            .repeat(Path::new(&path).iter().count() - usize::from(path.ends_with("mod.rs")));
        assert!(!code.contains(&to_the_root), "{path} leaves its layer by `super`");
    }
}

#[test]
fn the_top_level_is_only_the_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(fs::read_dir(root).unwrap().count(), LAYERS.len() + ["lib.rs", "main.rs"].len());
}

#[test]
fn the_model_and_the_libraries_touch_no_file_clock_or_process() {
    let modules =
        ["fs::", "File", "env::", "process::", "thread::", "net::", "Instant", "SystemTime"];
    let calls = [
        "stdin(",
        "stdout(",
        "stderr(",
        "println!",
        "RandomState",
        ".exists()",
        ".is_file()",
        ".is_dir()",
        ".metadata()",
        ".canonicalize()",
        ".real_path()",
    ];
    forbid(&[&modules[..], &calls].concat(), |layer| {
        layer == "model" || LIBRARIES.contains(&layer)
    });
}

#[test]
fn only_the_system_layer_knows_the_operating_system() {
    let marks = [
        "std::os::",
        "libc",
        "rustix",
        "signal_hook",
        "cfg(unix",
        "cfg(windows",
        "cfg!(windows",
        "windows_sys",
        "target_os",
        "\"/dev/",
        "\"/proc/",
        "unsafe_code",
    ];
    forbid(&marks, |layer| layer != "sys");
}

#[test]
fn only_the_command_line_sees_a_flag() {
    forbid(&["clap"], |layer| layer != "cli");
}

#[test]
fn only_the_formats_know_a_package() {
    forbid(&["icpc::", "is_package", "problem.yaml"], |layer| layer != "formats");
}
