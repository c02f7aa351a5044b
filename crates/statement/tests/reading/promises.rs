use super::*;

const LIST: &str = "The first line contains an integer $n$ ($1 \\le n \\le 9$). \
    The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 9$).";
const EDGES: &str = "The first line contains two integers $n$ and $m$ ($2 \\le n \\le 9$, $1 \\le m \\le 9$). \
    Each of the next $m$ lines contains two integers $u$ and $v$ ($1 \\le u, v \\le n$), the cities connected by a road.";

fn described(story: &str, input: &str, sample: &str) -> Shape {
    shape(&format!(
        "## Description\n\n{story}\n\n## Input\n\n{input}\n\n## Output\n\nPrint it.\n\n\
         ## Sample Input\n\n```\n{}```\n\n## Sample Output\n\n```\n1\n```\n",
        lines(sample)
    ))
}

#[test]
fn a_promise_that_is_read_is_enforced() {
    let (list, path) = ("3 / 1 2 3", "3 2 / 1 2 / 2 3");
    for (layout, sample, promise, invalid) in [
        (LIST, list, "All $a_i$ are distinct.", "2 / 4 4"),
        (LIST, list, "The sum of $a_i$ does not exceed $10$.", "2 / 9 2"),
        (EDGES, path, "The graph is guaranteed to be connected.", "3 1 / 1 2"),
        (EDGES, path, "There is a path between any two cities.", "3 1 / 1 2"),
        (EDGES, path, "There is at most one road between any two cities.", "2 2 / 1 2 / 2 1"),
        (EDGES, path, "The graph has no cycles.", "2 2 / 1 2 / 1 2"),
        (EDGES, path, "All pairs are distinct.", "2 2 / 1 2 / 1 2"),
    ] {
        let shape = described("", &format!("{layout} {promise}"), sample);
        assert!(!shape.is_unsure(), "{shape}");
        assert_tells_apart(&shape, &[sample], &[invalid]);
    }
}

#[test]
fn a_promise_that_is_not_read_or_that_a_sample_breaks_is_listed() {
    for promise in [
        "It is guaranteed that an answer exists.",
        "No two values may coincide in parity.",
        "The array can be made balanced.",
        "If the moon is full, all $a_i$ are even.",
        "All $a_i$ are even.",
        "They describe a tree.",
        "The last number is the largest.",
        "The last number is the length of the array.",
        "$a_n$ is the maximum.",
    ] {
        let shape = described("", &format!("{LIST} {promise}"), "3 / 1 2 3");
        assert_eq!(shape.tree().unread, [promise.replace('$', "")]);
    }
    let story = "Each number appears exactly twice.";
    assert_eq!(described(story, LIST, "2 / 1 1").tree().unread, [story]);
}

#[test]
fn a_sentence_that_promises_nothing_changes_nothing() {
    for remark in [
        "Some values may coincide.",
        "The numbers are not necessarily distinct.",
        "It is not guaranteed that all $a_i$ are distinct.",
        "The numbers are given without leading zeros.",
    ] {
        let shape = described("", &format!("{LIST} {remark}"), "3 / 1 2 3");
        assert!(!shape.is_unsure(), "{shape}");
        assert_tells_apart(&shape, &["2 / 4 4"], &[]);
    }
}

#[test]
fn what_is_not_guaranteed_is_not_enforced() {
    let shape =
        described("", &format!("{LIST} It is not guaranteed that $a_i \\le n$."), "3 / 1 2 3");
    assert_eq!(shape.tree().unread, ["It is not guaranteed that a_i ≤ n."]);
    let stated = shape.tree().constraints.iter().filter(|own| !own.is_guessed());
    assert_eq!(Vec::from_iter(stated.map(ToString::to_string)), ["1 <= n <= 9", "1 <= a_i <= 9"]);
}

#[test]
fn a_word_of_digits_is_not_taken_to_lack_leading_zeros() {
    let input = "The only line contains a string $s$ of digits ($1 \\le |s| \\le 9$) without leading zeros.";
    assert!(described("", input, "120").is_unsure());
}

#[test]
fn the_guess_fills_what_is_left_open_and_is_marked() {
    let input = "The first line contains an integer $n$ ($1 \\le n \\le 9$). The second line contains a string $s$.";
    let shape = described("", input, "5 / abbab");
    assert!(shape.guessed().any(|own| own.to_string() == "|s| = n"), "{shape}");
    assert_tells_apart(&shape, &["7 / aaaaaaa"], &["2 / a"]);
}
