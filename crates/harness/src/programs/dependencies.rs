//! Which files a build depended on: those that it read, and those that it would have read had
//! they been there.
//!
//! A compiler's own list has only the first kind, and many compilers give none. So the sources are
//! searched for the names of files too. That finds too much at times, which only costs a rebuild.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::languages::Language;
use crate::sys::files::{self, RealPath};
use crate::sys::process::Command;

const SYSTEM_HEADERS: [&str; 2] = ["/usr/local/include", "/usr/include"];
/// A variable with one of these in its name may steer a compiler.
const STEERING: [&str; 8] =
    ["PATH", "FLAGS", "OPT", "_HOME", "PREFIX", "ROOT", "TOOLCHAIN", "_VERSION"];

/// What a compiler lists in a `.d` file, in Make's syntax.
#[derive(Default)]
pub struct Listed {
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
}

impl Listed {
    /// If the language's command leaves one in the build's folder.
    pub fn of_build(out: &Path) -> Option<Listed> {
        Listed::read(&out.join("program.d"), out)
    }

    /// Relative paths start at `base`.
    pub fn read(path: &Path, base: &Path) -> Option<Listed> {
        let rule = String::from_utf8_lossy(&fs::read(path).ok()?)
            .replace("\r\n", "\n")
            .replace("\\\n", " ");
        let (_, list) = rule.lines().next()?.split_once(": ")?;
        let protected =
            list.replace("\\ ", "\0").replace("\\#", "#").replace("\\:", ":").replace("$$", "$");
        let paths = protected.split(' ').filter(|path| !path.is_empty());
        let variables =
            rule.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        Some(Listed {
            files: paths.map(|path| base.join(path.replace('\0', " "))).collect(),
            variables: variables.map(String::from).collect(),
        })
    }
}

/// The part of the environment that a compiler may obey.
pub fn steering_variables() -> BTreeSet<(String, String)> {
    let all = env::vars_os().map(|(name, value)| {
        (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
    });
    // The compiler that the PATH leads to counts by itself, and `cargo run` changes the other.
    let steers = |name: &str| {
        STEERING.iter().any(|part| name.contains(part))
            && !matches!(name, "PATH" | "LD_LIBRARY_PATH")
    };
    all.filter(|(name, _)| steers(name) && !name.starts_with("CARGO_")).collect()
}

/// Every path that matters to a finished run of `compile`, whether or not a file is there.
pub fn dependencies(
    language: &Language,
    compile: &Command,
    sources: &[PathBuf],
    listed: Option<&Listed>,
    out: &Path,
) -> BTreeSet<PathBuf> {
    let words = compile.words.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let variables = steering_variables().into_iter().filter(|(name, _)| name.ends_with("PATH"));
    let texts: Vec<String> = words.chain(variables.map(|(_, value)| value)).collect();
    let named =
        texts.iter().flat_map(|text| absolute_paths(text)).filter(|path| !path.starts_with(out));
    let (named_files, mut folders): (Vec<PathBuf>, Vec<PathBuf>) =
        named.partition(|path| path.is_file());
    folders.extend(SYSTEM_HEADERS.map(PathBuf::from));

    let mut search =
        Search { language, folders, by_stem: listed.is_none(), found: BTreeSet::new() };
    let mut pending =
        [sources, &named_files, listed.map_or(&[][..], |listed| &listed.files)].concat();
    search.found.extend(pending.iter().cloned());
    for library in texts.iter().filter_map(|word| word.strip_prefix("-l")) {
        let names = ["a", "so"].map(|extension| format!("lib{library}.{extension}"));
        search.found.extend(
            search.folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))),
        );
    }
    // `..` and symlinks give one file endless paths.
    let mut searched = HashSet::new();
    while let Some(file) = pending.pop() {
        if file.real_path().is_ok_and(|real| searched.insert(real)) {
            pending.extend(search.follow(&file));
        }
    }
    search.found
}

/// As in `-I/usr/include`, `--extern a=/lib/a.rlib` or `/one:/two`.
fn absolute_paths(text: &str) -> Vec<PathBuf> {
    let from_root = text
        .char_indices()
        .map(|(start, _)| &text[start..])
        .find(|rest| Path::new(rest).is_absolute())
        .unwrap_or_default();
    env::split_paths(from_root).filter(|path| path.is_absolute()).collect()
}

struct Search<'a> {
    language: &'a Language,
    /// Where the compiler looks, besides next to the file that it is reading.
    folders: Vec<PathBuf>,
    /// Whether a bare word may name a module, since the compiler does not say what it read.
    by_stem: bool,
    found: BTreeSet<PathBuf>,
}

impl Search<'_> {
    /// Notes the paths that a file may lead to, and returns the new ones to look into.
    fn follow(&mut self, file: &Path) -> Vec<PathBuf> {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(if bytes.contains(&0) { &[] } else { &bytes });
        let mut paths = Vec::new();
        for (name, is_quoted) in text.lines().flat_map(included_names) {
            let beside = is_quoted.then(|| files::parent(file));
            paths.extend(
                beside
                    .into_iter()
                    .chain(self.folders.iter().map(PathBuf::as_path))
                    .map(|folder| folder.join(name)),
            );
        }
        if self.by_stem {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            let words = words
                .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()))
                .map(str::to_lowercase)
                .collect();
            let folders =
                self.folders.iter().map(PathBuf::as_path).filter(|folder| !is_system(folder));
            for folder in folders.chain([files::parent(file)]) {
                self.modules(folder, &words, 0, &mut paths);
            }
        }
        paths.retain(|path| self.found.insert(path.clone()) && !is_system(path) && path.is_file());
        paths
    }

    /// The sources that the words name, and all those in folders that they name.
    fn modules(
        &self,
        folder: &Path,
        words: &HashSet<String>,
        depth: usize,
        paths: &mut Vec<PathBuf>,
    ) {
        const DEEPEST: usize = 8;
        for path in files::children(folder).unwrap_or_default() {
            let is_named = words.contains(&files::stem(&path).to_lowercase());
            if self.language.owns(&path) || files::extension(&path) == "class" {
                paths.extend((is_named || depth > 0).then_some(path));
            } else if is_named && depth < DEEPEST {
                self.modules(&path, words, depth + 1, paths);
            }
        }
    }
}

pub fn is_system(path: &Path) -> bool {
    SYSTEM_HEADERS.iter().any(|folder| path.starts_with(folder))
}

/// What stands in quotes or angle brackets on a line that may bring in a file, and whether in quotes.
fn included_names(line: &str) -> Vec<(&str, bool)> {
    let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
    let defines =
        directive.is_some_and(|rest| rest.starts_with("define") || rest.starts_with("embed"));
    if !defines && !line.contains("include") && !line.contains("import") {
        return Vec::new();
    }
    let quoted = line.split('"').skip(1).step_by(2).map(|name| (name, true));
    let angled = line.split('<').skip(1).filter_map(|rest| Some((rest.split_once('>')?.0, false)));
    quoted
        .chain(angled)
        .filter(|(name, _)| (1..256).contains(&name.len()) && !name.contains(['\0', '%', ',']))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_dependencies_may_have_crlf() {
        let dir = tempfile::tempdir().unwrap();
        let list = dir.path().join("program.d");
        fs::write(&list, "program: a.cpp \\\r\n my\\ lib.h\r\n").unwrap();
        let listed = Listed::read(&list, "".as_ref()).unwrap();
        assert_eq!(listed.files, ["a.cpp", "my lib.h"].map(PathBuf::from));
    }
}
