//! Pairing a folder's inputs with their answers, and accounting for the files that are left.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Found, layout, misnamed};
use crate::model::{Case, Sorting};
use crate::sys::{files, process};

pub struct File {
    pub relative: String,
    pub path: PathBuf,
    pub readings: Vec<layout::Reading>,
}

pub fn pair(all: &[File], found: &mut Found) {
    let mut answers: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, file) in all.iter().enumerate().filter(|(_, file)| !is_stray(file)) {
        for reading in file.readings.iter().filter(|reading| !reading.is_input) {
            answers.entry(&reading.pairing).or_default().push(index);
        }
    }
    let answers_to = |file: &File| {
        let inputs = file.readings.iter().filter(|reading| reading.is_input);
        let mut indices: Vec<usize> =
            inputs.filter_map(|reading| answers.get(&reading.pairing)).flatten().copied().collect();
        indices.order_by(Ord::cmp);
        indices.dedup();
        indices
    };
    let claimed: HashSet<usize> = all.iter().flat_map(answers_to).collect();

    let mut names = HashSet::new();
    for (_, file) in all.iter().enumerate().filter(|(index, _)| !claimed.contains(index)) {
        let mut inputs = file.readings.iter().filter(|reading| reading.is_input);
        let paired = inputs.clone().find(|reading| answers.contains_key(&reading.pairing));
        // `1000`, compiled from `1000.cpp`, is named as Polygon's inputs are.
        let lone =
            || inputs.find(|reading| reading.is_telling && !process::is_machine_code(&file.path));
        let Some(reading) = paired.or_else(lone) else {
            let answer = file.readings.iter().find(|it| it.is_telling && !it.is_input);
            if let Some(reading) = answer.filter(|_| !is_stray(file)) {
                let orphan =
                    format!("{} is an expected output with no input", files::shown(&file.path));
                match is_surely_an_answer(file) {
                    true => found.left_out.push((
                        reading.case_name().into(),
                        orphan + "; restore the input, or remove it",
                    )),
                    false => found.warnings.push(orphan),
                }
            }
            found.strays.push(file.relative.clone());
            continue;
        };
        let answers = answers_to(file);
        if let [first, second, ..] = answers[..] {
            let [input, first, second] =
                [file, &all[first], &all[second]].map(|file| files::shown(&file.path));
            let message =
                format!("{input} has two possible answers, {first} and {second}; remove one");
            found.faults.push((reading.case_name().into(), message));
            continue;
        }
        let name =
            if names.insert(reading.case_name()) { reading.case_name() } else { &file.relative };
        let answer = answers.first().map(|&index| all[index].path.clone());
        found.cases.push(Case {
            name: name.into(),
            input: file.path.clone(),
            answer,
            flags: Vec::new(),
        });
    }
}

pub fn list_misnamed(root: &Path, found: &mut Found) {
    let listed = HashSet::<_>::from_iter(found.left_out.iter().map(|(case, _)| case.clone()));
    let strays = found.strays.iter().map(String::as_str).filter(|it| !is_a_note(it));
    for paths in misnamed::among(root, strays) {
        let name = |path: &&str| files::with_slashes(&Path::new(path).with_extension(""));
        if paths.iter().all(|path| !listed.contains(&name(path))) {
            let shown = Vec::from_iter(paths.iter().map(|path| files::shown(&root.join(path))));
            let reason = format!(
                "{} may be a case; rename its files to NAME.in and NAME.out, or move them away",
                shown.join(" and ")
            );
            found.left_out.push((name(&paths[0]), reason));
        }
    }
}

/// `2.out` or `edge.ans` is. `my.out` and `output.txt` are what people call a solution's own output.
fn is_surely_an_answer(file: &File) -> bool {
    let has_a_misnamed_input = || {
        ["inp", "input", "txt", "in.txt"].iter().any(|it| {
            file.path.with_extension(it).exists() && file.path.with_extension(it) != file.path
        })
    };
    files::stem(&file.path).contains(|letter: char| letter.is_ascii_digit())
        || file.relative.contains('/')
        || files::extension(&file.path) == "ans"
        || has_a_misnamed_input()
}

/// Files that look like an answer and are not.
fn is_stray(file: &File) -> bool {
    let name = file.relative.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_compiled = || {
        !file.path.with_extension("in").exists()
            && (process::is_machine_code(&file.path)
                || name == "a.out" && process::is_executable(&file.path))
    };
    is_a_note(&name) || name.ends_with(".out") && is_compiled()
}

fn is_a_note(path: &str) -> bool {
    let name = files::name(path.as_ref()).to_ascii_lowercase();
    matches!(&*name, "readme" | "readme.md" | "readme.txt" | "thumbs.db")
}
