//! The names that an ICPC package may give its files.

/// The format treats a file or a folder with any other name as if it were not there.
pub fn is_valid_name(name: &str) -> bool {
    !name.starts_with(['-', '.'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// The nearest name that is valid, and has no dot.
pub fn made_valid(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let valid = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    if valid.is_empty() { "unnamed".into() } else { valid[..valid.len().min(100)].into() }
}

pub fn ignored(name: &str) -> String {
    format!(
        "{name} is ignored, as the package format asks; name it with only letters, digits, `_`, `.` and `-`, and no `-` first"
    )
}
