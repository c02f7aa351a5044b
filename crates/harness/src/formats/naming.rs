//! Which source a case is named for. Only a source's whole name counts, in any letter case.

use std::collections::HashSet;
use std::path::Path;

use crate::sys::files;

const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// Where tools and people keep cases. New ones go into one of the first five.
pub const CASE_FOLDERS: [&str; 12] = [
    "cases",
    "test",
    "tests",
    "testcases",
    "samples",
    "data",
    "sample",
    "secret",
    "in",
    "out",
    "input",
    "output",
];

#[derive(Debug, PartialEq)]
pub enum NamedFor {
    Source(String),
    /// As `two_sum_ii_edge`, beside `two_sum.py` and `two_sum_ii.py`.
    Either([String; 2]),
    /// As `cases/1003/1` or `1003_1`, where there is no `1003.py`.
    Absent(String),
    Nobody,
}

/// How judges tell their problems apart. It never gives a case to a source: it only casts doubt.
#[derive(PartialEq)]
pub enum Label<'a> {
    /// As in `a`, `b2` or `a - title`.
    Letter,
    /// Of three digits or more, as in `1000` or `abc300_a`.
    Number(&'a str),
}

pub fn name_of(source: &Path) -> String {
    files::stem(source).to_lowercase()
}

pub fn is_case_folder(name: &str) -> bool {
    CASE_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// What stands before each separator, the longest first: `a_b` and `a` of `a_b_1`.
pub fn beginnings(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices(SEPARATORS).map(|(end, _)| &name[..end])
}

/// `case` is a path with slashes and no extension.
pub fn named_for(case: &str, sources: &HashSet<String>) -> NamedFor {
    if let Some(folder) = own_folder(case, sources) {
        return NamedFor::Source(files::name(folder.as_ref()).to_lowercase());
    }
    let case = case.to_lowercase();
    let (folders, file) = case.rsplit_once('/').unwrap_or(("", &case));
    let mut fitting = [file].into_iter().chain(beginnings(file)).filter(|it| sources.contains(*it));
    match (fitting.next(), fitting.next()) {
        (Some(longer), Some(shorter)) if without_case_number(file) != Some(longer) => {
            NamedFor::Either([longer.into(), shorter.into()])
        }
        (Some(source), _) => NamedFor::Source(source.into()),
        (None, _) => {
            let mut folders = folders.split('/');
            let is_filed = folders.next().is_some_and(is_case_folder);
            let folder = folders.next().filter(|folder| is_filed && !is_case_folder(folder));
            let name = folder.or(without_case_number(file).filter(|name| label(name).is_some()));
            name.map_or(NamedFor::Nobody, |name| NamedFor::Absent(name.into()))
        }
    }
}

/// The folder that has a source's name, as `cases/1000` has, if the case lies in one.
pub fn own_folder<'a>(case: &'a str, sources: &HashSet<String>) -> Option<&'a str> {
    case.match_indices('/').map(|(end, _)| &case[..end]).find(|folder| {
        let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
        sources.contains(&name.to_lowercase()) && (parent == "cases" || !is_case_folder(name))
    })
}

/// `a` of `a_1` or `a_input1`.
fn without_case_number(file: &str) -> Option<&str> {
    let start = file.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let name = start.strip_suffix("input").unwrap_or(start).strip_suffix(SEPARATORS);
    name.filter(|_| start != file)
}

pub fn label(name: &str) -> Option<Label<'_>> {
    let mut numbers = name.split(|letter: char| !letter.is_ascii_digit());
    let number = numbers.find(|digits| digits.len() >= 3 && !digits.starts_with('0'));
    let is_letter =
        matches!(first_word(name).as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']);
    number.map(Label::Number).or(is_letter.then_some(Label::Letter))
}

/// Whether two are named as different problems would be. `a_slow` beside `a` is not.
pub fn are_labelled_apart(sources: &HashSet<String>) -> bool {
    let roots = sources.iter().filter(|name| !beginnings(name).any(|it| sources.contains(it)));
    let labels = roots.filter_map(|name| match label(name)? {
        Label::Number(number) if name.ends_with(number) => Some(number),
        _ => Some(name),
    });
    HashSet::<&str>::from_iter(labels).len() > 1
}

fn first_word(name: &str) -> &str {
    name.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(names: &str) -> HashSet<String> {
        names.split(',').map(String::from).collect()
    }

    #[test]
    fn only_a_whole_name_claims_a_case() {
        let known = sources("a,a - title,n_queens,1000,1000_2,two_sum,two_sum_ii,test");
        let source = |name: &str| NamedFor::Source(name.into());
        let either = |names: [&str; 2]| NamedFor::Either(names.map(String::from));
        let expectations = [
            ("A_1", source("a")),
            ("tests/a", source("a")),
            ("A - Title_input0", source("a - title")),
            ("cases/N_Queens/a_1", source("n_queens")),
            ("cases/test/1", source("test")),
            ("two_sum_edge", source("two_sum")),
            ("two_sum_ii_1", source("two_sum_ii")),
            ("two_sum_ii_edge", either(["two_sum_ii", "two_sum"])),
            ("1000_2", either(["1000_2", "1000"])),
            ("10001_1", NamedFor::Absent("10001".into())),
            ("cases/b/1", NamedFor::Absent("b".into())),
            ("n_max", NamedFor::Nobody),
            ("100000", NamedFor::Nobody),
            ("test/sample-1", NamedFor::Nobody),
            ("extra/1", NamedFor::Nobody),
        ];
        for (case, expected) in expectations {
            assert_eq!(named_for(case, &known), expected, "{case}");
        }
    }

    #[test]
    fn letters_and_numbers_tell_problems_apart() {
        for apart in ["a,b", "1000,1001", "a_apples,a_boats", "abc300_a,abc300_b", "1850b1,1850b2"]
        {
            assert!(are_labelled_apart(&sources(apart)), "{apart}");
        }
        for together in ["sol,slow", "a,a_slow", "1000,p1000", "k_means,sol2"] {
            assert!(!are_labelled_apart(&sources(together)), "{together}");
        }
    }
}
