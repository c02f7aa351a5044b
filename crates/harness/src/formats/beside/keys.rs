//! Telling from a file's name which problem it is about.

/// What people put before a problem's number, since a class or a crate cannot start with a digit.
const FILLERS: [&str; 9] = ["", "p", "b", "q", "bj", "boj", "main", "problem", "solution"];
/// What stands before the number of a case, and of no problem.
const CASE_WORDS: [&str; 9] =
    ["test", "case", "testcase", "sample", "example", "in", "input", "random", "secret"];
pub const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// The problem's id at the start of a name, and the rest: `1000` of `P1000_brute`, or `a` of `A-slow`.
pub fn id(name: &str) -> Option<(String, &str)> {
    let after = |text: &str, from: usize, goes_on: fn(char) -> bool| {
        text[from..].find(|letter| !goes_on(letter)).map_or(text.len(), |at| from + at)
    };
    // A letter and perhaps a digit, as in `B2`.
    let task = |from: usize| {
        let end = after(name, from, char::is_alphanumeric);
        matches!(name.as_bytes()[from..end], [b'a'..=b'z' | b'A'..=b'Z'] | [b'a'..=b'z' | b'A'..=b'Z', b'1'..=b'9']).then_some(end)
    };
    let word = after(name, 0, char::is_alphabetic);
    let start = word + usize::from(word > 0 && name[word..].starts_with(['_', '-']));
    let end = after(name, start, |letter| letter.is_ascii_digit());
    let (word, number) = (name[..word].to_lowercase(), &name[start..end]);
    if number.len() < 3
        || CASE_WORDS.contains(&&*word)
        || word.is_empty() && number.starts_with('0')
    {
        return task(0).map(|end| (name[..end].to_lowercase(), &name[end..]));
    }
    let letter = end + usize::from(name[end..].starts_with(['_', '-']));
    let (letter, rest) =
        task(letter).map_or(("", &name[end..]), |last| (&name[letter..last], &name[last..]));
    let word = if FILLERS.contains(&&*word) { "" } else { &word };
    Some((format!("{word}{number}{}", letter.to_lowercase()), rest))
}

/// Equal for the sources and the cases of one problem.
pub fn key(stem: &str) -> String {
    id(stem).map_or(stem.to_lowercase(), |(id, _)| id)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_of_one_problem_share_a_key() {
        let keys = [
            ("1000 P1000 Main_1000 boj-1000 1000_brute 1000-2", "1000"),
            ("abc300_a ABC300A abc300-a-slow", "abc300a"),
            ("A a_brute", "a"),
            ("1850B2 1850_b2", "1850b2"),
            ("두수의합", "두수의합"),
            ("Test001", "test001"),
            ("sol2", "sol2"),
        ];
        for (stems, key) in keys {
            stems.split(' ').for_each(|stem| assert_eq!(super::key(stem), key, "{stem}"));
        }
    }
}
