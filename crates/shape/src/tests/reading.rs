use super::*;
use crate::Request;

#[test]
fn a_bound_is_read_as_statements_print_it() {
    let spellings = [
        "1 ≤ N ≤ 200,000",
        "1≦N≦2×10^5",
        "$1 \\le N \\le 2 \\times 10^{5}$",
        "1 <= N <= 2·10⁵",
        "1 <= N <= 2e5",
        "0 < N < 2*10^5+1",
        "200 000 ≥ N ≥ 1",
        "(1 ≤ N ≤ 200\\,000)",
        "1 \\leq N \\leq 2 \\cdot 10^5.",
        "1 <= N, N <= 0.2 x 10^6",
        "1 <= N <= min(200,000, 2^31-1)",
        "1 <= N <= \\frac{400000}{2}",
    ];
    for bound in spellings {
        assert_reads(
            &format!("N / {bound}"),
            &["1", "200000"],
            &["0", "200001", "1.5", "01", "+1", "1 1", "1 / 1", ""],
        );
    }
}

#[test]
fn a_comma_joins_names_or_parts_chains() {
    assert_reads("N M / 1 ≤ N ≤ 3, 2 ≤ M ≤ 9", &["1 9", "3 2"], &["4 5", "1 1"]);
    assert_reads("N u v / 1 <= u, v <= N, u != v", &["3 3 1"], &["3 2 2", "3 4 1", "3 1 4"]);
    for element in ["A", "A_i", "A[i]", "Ai", "Aᵢ", "A_{i}"] {
        assert_reads(
            &format!("N / A[N] / |{element}| <= 5 (1 <= i <= N)"),
            &["2 / -5 5", "0"],
            &["2 / 1 -6", "2 / 1", "1 / 1 1", "-1"],
        );
    }
}

#[test]
fn each_kind_of_constraint_rejects_what_breaks_it() {
    assert_reads(
        GRID,
        &["1 2 3 / .O", "1 2 3\r /  /  .O "],
        &["1 2 3 / .", "1 2 3 / .x", "2 2 3 / .O", "1 2 / 3 / .O"],
    );
    assert_reads(
        GRAPH,
        &["3 2 / 1 2 1 / 3 2 1"],
        &["3 2 / 1 2 1 / 2 1 1", "3 2 / 1 2 1 / 3 3 1", "4 3 / 1 2 1 / 2 3 1 / 1 3 1"],
    );
    assert_reads(TREE, &["1 / 5"], &["3 / 1 1 1 / 1 2 / 1 2"]);
    assert_reads(
        QUERIES,
        &["2 2 / 0 0 / 1 2 9 / 2 1 2"],
        &["2 1 / 0 0 / 2 2 1", "2 1 / 0 0 / 3 1 1", "2 1 / 0 0 / 1 3 1"],
    );
    assert_reads(MAPS, &["1 1 / * / 0 0", "0 0"], &["1 1 / *", "0 0 / 0 0"]);
    assert_reads(
        COMMANDS,
        &["push a 1.5 / pop b 100"],
        &["top a 1", "pop a 1.001", "pop a 100.01", "pop A 1"],
    );
    assert_reads("T / T times: N / sum N <= 5", &["2 / 2 / 3"], &["2 / 3 / 3"]);
    assert_reads(
        "T / T times: A[2] / A is a permutation",
        &["2 / 1 2 / 2 1"],
        &["1 / 1 1", "1 / 2 3"],
    );
    assert_reads("A[3] / A is sorted / A is odd", &["1 1 3"], &["3 1 5", "1 2 3"]);
    assert_reads("A[3] / A_i > A_{i+1}", &["3 2 1"], &["3 3 1"]);
    assert_reads(
        "3 times: u v / 1 <= u, v <= 3 / u v is acyclic",
        &["1 2 / 2 3 / 1 3"],
        &["1 2 / 2 3 / 3 1", "1 1 / 1 2 / 1 3"],
    );
    assert_reads(
        "2 times: row / |row| = 2 / count \"S\" in row = 1",
        &["S. / .."],
        &["S. / .S", ".. / .."],
    );
    assert_reads("2 times: S / count \"a\" in S = 1", &["a / ba"], &["a / b"]);
    assert_reads(
        "A[2] / B[2] / K / A_i < B_i / K <= A",
        &["1 5 / 2 6 / 1"],
        &["1 5 / 6 5 / 1", "1 5 / 2 6 / 2"],
    );
    assert_reads(
        "2 times: A[2] / A is symmetric / diagonal of A is 0",
        &["0 3 / 3 0"],
        &["0 3 / 2 0", "0 3 / 3 1"],
    );
    assert_reads(
        "3 times: row / row in \".#\" / border of row is \"#\"",
        &["### / #.# / ###"],
        &["### / #.. / ###"],
    );
    assert_reads("a b / a, b in \"a-z\" / a > b", &["b ab"], &["a a", "ab b"]);
    assert_reads("N / A[N] / x / x in A", &["2 / 5 7 / 7"], &["2 / 5 7 / 6", "0 / 1"]);
    let long = [
        "1 2 3 4 5 6 7 8 10",
        "0 2 3 4 5 6 7 8 9",
        "1 2 3 4 5 6 7 8 8",
        "1 2 3 4 5 6 7 8",
        "1 2 3 4 5 6 7 8 / 9",
    ];
    assert_reads("A[9] / A is a permutation", &["9 8 7 1 2 3 4 5 6"], &long);
    assert_reads(
        "p / p is prime",
        &["2", "1000000007", "18446744073709551557"],
        &["1", "3215031751"],
    );
    assert_reads("S / S matches \"(ab|a)+b{2,3}\"", &["abb", "aabbbb"], &["ab", "abbbbb", "xabb"]);
}

#[test]
fn a_fault_names_the_line_the_value_and_the_rule() {
    let fault = |text, input| shape(text).check(&lines(input)).unwrap_err().to_string();
    assert_eq!(
        fault(ARRAY, "3 / 1 0 1"),
        "line 2: A = 0 (value 2 of the line) breaks `1 <= A <= 10^9`"
    );
    assert_eq!(
        fault(TESTS, "1 / 2 3 / 1 1"),
        "line 2: K = 3, with N = 2, breaks `1 ≤ K ≤ N ≤ 2×10^5`"
    );
    assert_eq!(
        fault(TREE, "3 / 1 1 1 / 1 2 / 2 1"),
        "line 4: u v = 2 1 closes a cycle, which breaks `u v is a tree`"
    );
    assert_eq!(
        fault(GRID, "1 2 3 / .x"),
        "line 2: row = `.x`, with `x` as letter 2, breaks `row in \".O\"`"
    );
    assert_eq!(fault(ARRAY, "3 / 1 1"), "line 2: it ends after 2 values, where A is due");
}

#[test]
fn a_mistake_has_its_place_and_its_remedy() {
    let deep = (0..9)
        .map(|depth| format!("{}2 times:", " ".repeat(depth)))
        .collect::<Vec<_>>()
        .join(" / ")
        + " x";
    let mistakes = [
        ("N / A[n]", "line 2, column 3: `n` is not in the layout above; did you mean `N`?"),
        ("N / N times x", "line 2, column 9: `:` is missing"),
        ("N / N times:", "line 2, column 9: nothing is repeated"),
        ("N /   A[N]", "line 2, column 3: this line is indented"),
        ("N N", "line 1, column 3: `N` is already a name"),
        ("N / A_1 ... A_N", "line 2, column 5: write the values of a line as an array"),
        ("N / 1 <= N <=", "line 2, column 10: a number or a name is due"),
        (
            "A[2] / A is distict",
            "line 2, column 6: `distict` is no property; did you mean `distinct`?",
        ),
        ("S / S in \"ab / ", "line 2, column 6: this quote is never closed"),
        ("S / S in \"ab\" / S <= 5", "line 3, column 1: S is a word; write |S|"),
        ("N / 1 <= N <= 10^100", "line 2, column 11: a number has at most 30 digits"),
        ("N / 5 <= N <= 3", "line 2, column 1: `5 <= N <= 3` cannot be met"),
        (
            "a b / 1 <= a < b < a <= 10^18",
            "line 2, column 1: `1 <= a < b < a <= 10^18` cannot be met",
        ),
        ("A[9] / 1 <= A <= 5 / A is distinct", "line 3, column 1: `A is distinct` cannot be met"),
        ("N / N >= 1", "line 1, column 1: N has no upper bound"),
        ("A[10^9] / A = 1", "over 10 million values"),
        (&deep, "line 9, column 9: repeats nest at most 8 deep"),
        (&format!("N / N <= {}1", "(".repeat(99)), "nests at most 24 deep"),
    ];
    for (text, message) in mistakes {
        let mistake = Shape::parse(&lines(text))
            .and_then(|shape| shape.generate(&Request::new(0, 5)))
            .err()
            .map(|mistake| mistake.to_string());
        assert!(mistake.as_ref().is_some_and(|said| said.contains(message)), "{text}: {mistake:?}");
    }
}
