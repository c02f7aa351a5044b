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

fn amount(text: &str, labels: &[&str], units: &[(&str, f64)]) -> Option<f64> {
    let (_, after) = labels.iter().find_map(|label| text.split_once(label))?;
    let near = String::from_iter(after.chars().take(REACH).filter(|c| *c != '$')) + " ";
    let mut rest = near.as_str();
    loop {
        rest = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
        let number;
        (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        if let Some((_, unit)) = units.iter().find(|(name, _)| rest.trim_start().starts_with(name))
        {
            return number.parse().ok().map(|count: f64| count * unit).filter(|all| *all > 0.0);
        }
    }
}
