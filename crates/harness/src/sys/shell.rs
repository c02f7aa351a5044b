//! Command lines as the user types them: for PowerShell on Windows, and for `sh` elsewhere.

use shell_words::ParseError;

use super::files;
use crate::model::{Case, Problem, names};

/// What ends typed input.
pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// One word, in which nothing is expanded.
pub fn quote(word: &str) -> String {
    if cfg!(windows) { quote_for_powershell(word) } else { names::quote(word) }
}

/// `start` is taken as it is.
pub fn join(start: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().fold(start.into(), |line, word| format!("{line} {}", quote(word.as_ref())))
}

/// A whole command on a problem, as a message quotes it.
pub fn hint(command: &str, problem: &Problem, arguments: &[&str]) -> String {
    format!("`{}`", join(problem.invocation, [command, &problem.target].iter().chain(arguments)))
}

/// The command that gives a stored case an answer, or another one.
pub fn how_to_answer(problem: &Problem, case: &Case) -> String {
    let input = files::shown(&case.input);
    hint("add", problem, &[&case.name, "--input", &input, "--force", "--from", "SOLUTION"])
}

pub fn split(line: &str) -> Result<Vec<String>, ParseError> {
    if cfg!(windows) { split_keeping_backslashes(line) } else { shell_words::split(line) }
}

fn quote_for_powershell(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"-_./:=+\".contains(c);
    let would_be_split = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !would_be_split {
        return word.into();
    }
    let escaped =
        word.chars().flat_map(|c| vec![c; if "'‘’‚‛".contains(c) { 2 } else { 1 }]);
    format!("'{}'", String::from_iter(escaped))
}

fn split_keeping_backslashes(line: &str) -> Result<Vec<String>, ParseError> {
    // No command line holds a NUL, so it can stand in for them.
    let words = shell_words::split(&line.replace('\\', "\0"))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_expands_nothing() {
        let words = [r"C:\a\풀이.py", "--case", "a b", "$x", "it's", "it’s", "a,b", "-a.b", ""];
        assert_eq!(
            words.map(quote_for_powershell).join(" "),
            r"C:\a\풀이.py --case 'a b' '$x' 'it''s' 'it’’s' 'a,b' '-a.b' ''"
        );
    }

    #[test]
    fn a_backslash_on_windows_is_part_of_a_path() {
        let words = split_keeping_backslashes(r#""C:\My Tools\py.exe" .\a.py '\\host\x\'"#);
        assert_eq!(words.unwrap(), [r"C:\My Tools\py.exe", r".\a.py", r"\\host\x\"]);
    }
}
