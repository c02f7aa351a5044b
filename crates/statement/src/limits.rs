//! The time limit and the memory limit that a statement states.

use std::time::Duration;

const TIME: [&str; 5] = ["time limit", "実行時間制限", "時間制限", "시간 제한", "시간제한"];
const MEMORY: [&str; 4] = ["memory limit", "メモリ制限", "메모리 제한", "메모리제한"];
#[rustfmt::skip]
const SECONDS: [(&str, f64); 7] =
    [("ms", 0.001), ("millisecond", 0.001), ("sec", 1.0), ("s ", 1.0), ("s,", 1.0), ("秒", 1.0), ("초", 1.0)];
/// Judges mean powers of two by all of these.
#[rustfmt::skip]
const MEBIBYTES: [(&str, f64); 9] = [
    ("mb", 1.0), ("mib", 1.0), ("megabyte", 1.0), ("mebibyte", 1.0), ("gb", 1024.0), ("gib", 1024.0),
    ("gigabyte", 1024.0), ("kb", 1.0 / 1024.0), ("kib", 1.0 / 1024.0),
];
/// In a table, the names of all the columns come between a label and its value.
const REACH: usize = 120;

/// `top` is in small letters.
pub fn time(top: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(amount(top, &TIME, &SECONDS)?).ok()
}

/// In bytes.
pub fn memory(top: &str) -> Option<u64> {
    amount(top, &MEMORY, &MEBIBYTES).map(|mebibytes| (mebibytes * 1048576.0) as u64)
}

/// Of several on one line, as for several languages, the least.
fn amount(text: &str, labels: &[&str], units: &[(&str, f64)]) -> Option<f64> {
    let mut places = labels.iter().flat_map(|label| text.match_indices(label));
    // "The robot has a memory limit of 4 GB" is part of the story.
    let (at, label) = places.find(|(at, _)| !text[..*at].ends_with(" a "))?;
    let near =
        String::from_iter(text[at + label.len()..].chars().take(REACH).filter(|c| *c != '$'));
    let lines = Vec::from_iter(near.lines().map(|line| format!("{line} ")));
    let least = |line: &str| amounts(line, units).into_iter().min_by(f64::total_cmp);
    let (line, least) = lines.iter().find_map(|line| Some((line, least(line)?)))?;
    (least > 0.0 && !line.contains(" min")).then_some(least)
}

fn amounts(mut rest: &str, units: &[(&str, f64)]) -> Vec<f64> {
    let mut all = Vec::new();
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after =
            rest[start..].trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
        let unit = units.iter().find(|(name, _)| after.trim_start().starts_with(name));
        let count = number(&rest[start..rest.len() - after.len()]);
        all.extend(count.zip(unit).map(|(count, (_, unit))| count * unit));
        rest = after;
    }
    all
}

/// A comma sets off thousands in `1,024`, and a fraction in `1,5`.
fn number(text: &str) -> Option<f64> {
    let has_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', if has_thousands { "" } else { "." }).parse().ok()
}
