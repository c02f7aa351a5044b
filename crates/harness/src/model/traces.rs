//! Finding the user's own line in what a sanitizer or a runtime prints as a program dies.

use super::diagnosis::Kind;
use super::probes::Dialect;
use super::styled::shorten;

const LONGEST_CAUSE: usize = 160;

#[derive(Debug, PartialEq)]
pub struct Trap {
    pub kind: Kind,
    pub line: usize,
    pub cause: String,
}

/// `file` is the source's name, without its folder.
pub fn trap(stderr: &str, file: &str, dialect: Dialect) -> Option<Trap> {
    let (line, (kind, cause)) = match dialect {
        Dialect::Python => python(stderr, file),
        Dialect::Java => java(stderr, file),
        Dialect::Rust => rust(stderr, file),
        Dialect::C | Dialect::Cpp => sanitizer(stderr, file),
    }?;
    Some(Trap { kind, line, cause: shorten(cause.trim(), LONGEST_CAUSE) })
}

type Found = Option<(usize, (Kind, String))>;

/// The numbers that follow the file's whole name and a `separator`.
pub fn lines_named<'a>(
    text: &'a str,
    file: &'a str,
    separator: &'a str,
) -> impl Iterator<Item = usize> {
    text.match_indices(file).filter_map(move |(at, _)| {
        let is_whole = text[..at].chars().next_back().is_none_or(|last| "/\\(\" \n".contains(last));
        let rest = text[at + file.len()..].strip_prefix(separator).filter(|_| is_whole)?;
        rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    })
}

fn python(stderr: &str, file: &str) -> Found {
    let trace = stderr.rsplit_once("Traceback (most recent call last):")?.1;
    let cause = trace.lines().find(|line| line.starts_with(char::is_alphabetic))?;
    Some((lines_named(trace, file, "\", line ").last()?, (Kind::Crash, cause.into())))
}

fn java(stderr: &str, file: &str) -> Found {
    let thrown = stderr.split_once("Exception in thread \"")?.1.split_once("\" ")?.1;
    let trace = thrown.rsplit("\nCaused by: ").next()?;
    let cause =
        trace.lines().next()?.trim_start_matches("java.lang.").trim_start_matches("java.util.");
    Some((lines_named(trace, file, ":").next()?, (Kind::Crash, cause.into())))
}

fn rust(stderr: &str, file: &str) -> Found {
    let (place, cause) = stderr.split_once(" panicked at ")?.1.split_once('\n')?;
    let cause = cause.lines().next()?;
    let kind = if cause.ends_with("with overflow") { Kind::Overflow } else { Kind::Crash };
    Some((lines_named(place, file, ":").next()?, (kind, cause.into())))
}

fn sanitizer(stderr: &str, file: &str) -> Found {
    let after = |mark: &str| stderr.split_once(mark).and_then(|(_, rest)| rest.lines().next());
    if let Some(cause) = after(": runtime error: ") {
        let has = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        let kind = match () {
            () if has(&["be represented", "representable", "shift"]) => Kind::Overflow,
            () if has(&["out of bounds", "null pointer", "insufficient space"]) => Kind::Memory,
            () => Kind::Crash,
        };
        let report = stderr.lines().skip_while(|line| !line.contains(cause));
        return Some((
            report.flat_map(|line| lines_named(line, file, ":")).next()?,
            (kind, cause.into()),
        ));
    }
    let report = stderr.split_once("ERROR: AddressSanitizer: ")?.1;
    let (kind, cause) = match report.split([' ', ':']).next()? {
        "stack-overflow" => (Kind::Crash, "the recursion is too deep"),
        "FPE" => (Kind::Crash, "a division by zero"),
        "ABRT" => match (after("  what():  "), after("Assertion '"), after("Assertion `")) {
            (Some(what), ..) => (Kind::Crash, what),
            (_, Some(checked), _) if checked.contains("empty") => {
                (Kind::Memory, "the container is empty")
            }
            (_, Some(checked), _) if checked.contains("size()") => {
                (Kind::Memory, "an index is out of range")
            }
            (.., Some(_)) => (Kind::Crash, "an assertion fails"),
            _ => (Kind::Crash, "it aborts"),
        },
        "heap-use-after-free" | "stack-use-after-return" | "stack-use-after-scope" => {
            (Kind::Memory, "it uses memory that is gone")
        }
        fault if fault.ends_with("flow") => (Kind::Memory, "it reads or writes outside an array"),
        _ => (Kind::Memory, "it uses memory that is not its own"),
    };
    // Later stacks tell where the memory came from.
    let stack = report.split_once("#0 ")?.1.split("\n\n").next()?;
    Some((lines_named(stack, file, ":").next()?, (kind, cause.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_the_innermost_in_the_users_own_file() {
        let python = "Traceback (most recent call last):\n  File \"/a/main.py\", line 9, in <module>\n  File \"/a/main.py\", line 4, in f\n  File \"/a/domain.py\", line 2, in g\nKeyError: 3\n";
        let java = "Exception in thread \"main\" java.lang.ExceptionInInitializerError\nCaused by: java.util.NoSuchElementException\n\tat java.base/java.util.Scanner.next(Scanner.java:1)\n\tat Main.f(Main.java:4)\n\tat Main.main(Main.java:9)\n";
        let asan = "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address\n    #0 0x1 in at /usr/include/v.h:7\n    #1 0x2 in main /a/main.cpp:4\n\nallocated by:\n    #0 0x3 in main /a/main.cpp:2\n";
        for (stderr, file, dialect, kind, cause) in [
            (python, "main.py", Dialect::Python, Kind::Crash, "KeyError: 3"),
            (java, "Main.java", Dialect::Java, Kind::Crash, "NoSuchElementException"),
            (asan, "main.cpp", Dialect::Cpp, Kind::Memory, "it reads or writes outside an array"),
        ] {
            assert_eq!(
                trap(stderr, file, dialect),
                Some(Trap { kind, line: 4, cause: cause.into() })
            );
            assert_eq!(trap(stderr, "other.txt", dialect), None);
        }
    }
}
