//! Which source of a folder is the program. A wrong guess would judge a backup, or a brute force.

use std::path::{Path, PathBuf};

use crate::sys::{file_names, files};

pub fn is_main(source: &Path) -> bool {
    matches!(&*files::stem(source).to_lowercase(), "__main__" | "main")
}

/// `src/main.py` lies no deeper than `main.py`.
pub fn depth(source: &Path) -> usize {
    source.iter().filter(|part| *part != "src").count()
}

/// The sources that have an equal claim to be the program: those called `main`, unless another lies
/// above them; or else all.
fn claimants(mut sources: Vec<PathBuf>) -> Vec<PathBuf> {
    let mains = sources.iter().filter(|source| is_main(source));
    if let Some(level) = mains.map(|main| depth(main)).min() {
        sources.retain(|source| depth(source) < level || depth(source) == level && is_main(source));
    }
    sources
}

/// Two sources of which either may be meant. `is_known` picks those in a language that can be run, and
/// `are_one_language` says whether two may be parts of one program.
pub fn rivals(
    all: &[PathBuf],
    is_known: impl Fn(&Path) -> bool,
    are_one_language: impl Fn(&Path, &Path) -> bool,
) -> Option<[PathBuf; 2]> {
    let sources = all.iter().filter(|file| is_known(file) || file_names::is_in_some_language(file));
    let claimants = claimants(sources.cloned().collect());
    let first = claimants.iter().find(|source| is_main(source)).or(claimants.first())?;
    let is_a_rival =
        |other: &&PathBuf| *other != first && (is_main(first) || !are_one_language(first, other));
    Some([first.clone(), claimants.iter().find(is_a_rival)?.clone()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_rivals(files: &str) -> bool {
        let all = Vec::from_iter(files.split(' ').map(PathBuf::from));
        let is_known = |file: &Path| ["py", "cpp"].contains(&files::extension(file));
        rivals(&all, is_known, |one, other| one.extension() == other.extension()).is_some()
    }

    #[test]
    fn only_a_main_at_the_top_settles_it() {
        for clear in
            ["backup/main.py main.py", "gen.py src/main.cpp", "a.cpp lib/b.cpp a.h", "only/main.py"]
        {
            assert!(!has_rivals(clear), "{clear}");
        }
        for unclear in [
            "hw.py old/main.py",
            "a/main.py b/main.py",
            "main.cpp main.py",
            "brute.py hw.hs",
            "gen.py sol.cpp",
        ] {
            assert!(has_rivals(unclear), "{unclear}");
        }
    }
}
