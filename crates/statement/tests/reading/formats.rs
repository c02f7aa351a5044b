use std::time::Duration;

use judge_statement::{Error, MOST_BYTES, Sample};

use super::*;

/// One problem, in each format and language.
pub const PAGES: [&str; 6] = [
    r#"<html><body><h1>Tallest</h1><p>Time Limit: 2 sec / Memory Limit: 256 MB</p>
<h3>Constraints</h3><ul><li><var>2 \leq N \leq 10^5</var></li><li><var>1 \leq A_i \leq 10^9</var></li></ul>
<h3>Input</h3><pre><var>N</var>
<var>A_1</var> <var>A_2</var> <var>\ldots</var> <var>A_N</var></pre><h3>Output</h3><p>Print the answer.</p>
<h3>Sample Input 1</h3><pre>3
4 9 2</pre><h3>Sample Output 1</h3><pre>9</pre></body></html>"#,
    "<div><p>time limit per test 2 seconds</p><h2>Input</h2><p>The first line contains one integer $$$n$$$ \
     ($$$2 \\le n \\le 10^5$$$).</p><p>The second line contains <i>n</i> integers <i>a</i><sub>1</sub>, ..., \
     <i>a</i><sub><i>n</i></sub> (1 ≤ <i>a</i><sub><i>i</i></sub> ≤ 10<sup>9</sup>).</p><h2>Output</h2>\
     <p>Print the answer.</p><h2>Example</h2><h3>Input</h3><pre>3\n4 9 2</pre><h3>Output</h3><pre>9</pre></div>",
    "# 最大値\n\n実行時間制限: 2 sec\n\n### 制約\n\n- $2 \\le N \\le 10^5$\n- $A_i$ は $1$ 以上 $10^9$ 以下の整数\n\n\
     ### 入力\n\n```\nN\nA_1 \\ldots A_N\n```\n\n### 出力\n\n答えを出力せよ。\n\n\
     ### 入力例 1\n\n```\n3\n4 9 2\n```\n\n### 出力例 1\n\n```\n9\n```\n",
    "최댓값\n시간 제한 2초\n입력\n첫째 줄에 정수 N(2 ≤ N ≤ 100,000)이 주어진다.\n\
     둘째 줄에 N개의 정수 A_1, ..., A_N이 주어진다. (1 ≤ A_i ≤ 1,000,000,000)\n\
     출력\n가장 큰 수를 출력한다.\n예제 입력 1 복사\n3\n4 9 2\n예제 출력 1 복사\n9\n",
    "\\begin{problem}{Tallest}{standard input}{standard output}{2 seconds}{256 megabytes}\n\\InputFile\n\
     The first line contains an integer $n$ ($2 \\le n \\le 100\\,000$). % A comment.\n\n\
     The second line contains $n$ integers $a_1, \\dots, a_n$ ($1 \\le a_i \\le 10^9$).\n\
     \\OutputFile\nPrint the answer.\n\\Example\n\\exmp{3\n4 9 2}{9}\n\\end{problem}\n",
    "Tallest\nTime Limit: 2 sec\nConstraints\n2≤N≤10 \n5\n \n1≤A \ni\n\u{200b}\n ≤10 \n9\n \nInput\n\
     N\nA \n1\n\u{200b}\n  A \n2\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput\nPrint the answer.\n\
     Sample Input 1\nCopy\n3\n4 9 2\nSample Output 1\nCopy\n9\n",
];

#[test]
fn each_format_gives_the_same_sample_limit_and_shape() {
    let saved = |page: &str| format!("\u{feff}{}", page.trim_end().replace('\n', "\r\n"));
    for page in PAGES.into_iter().flat_map(|page| [page.to_string(), saved(page)]) {
        let statement = Statement::parse(&page).unwrap();
        let sample = Sample { input: lines("3 / 4 9 2"), answer: lines("9") };
        assert_eq!(statement.samples, [sample], "{page}");
        assert_eq!(statement.time_limit, Some(Duration::from_secs(2)), "{page}");
        let shape = shape(&page);
        assert!(!shape.is_unsure(), "{page}\n{shape}");
        assert_tells_apart(
            &shape,
            &["2 / 1 1000000000"],
            &["1 / 1", "2 / 0 1", "2 / 1 1000000001"],
        );
    }
}

const MINES: &str = "Description\n지뢰 둘레의 숫자를 채워 보자.\nInput\n첫줄에는 테스트 케이스 ( 1 ~ 100 ) 이 들어온다.
둘째 줄에는 맵의 가로길이 X( 1 ~ 100 ), 세로길이 Y( 1 ~ 100 )가 입력이 된다.\n그 이후로는 맵의 데이터가 들어온다.
Output\n숫자를 채운 맵을 출력하자\n";

#[test]
fn a_sample_with_no_heading_is_split_where_its_input_ends() {
    let (input, answer) = (lines("2 / 4 2 / *... / .*.. / 2 1 / .*"), lines("*21. / 2*1. / 1*"));
    let page = format!("{MINES}{input}{answer}HINT\n없다.");
    let samples = |page: &str| Statement::parse(page).unwrap().samples;
    assert_tells_apart(&shape(&page), &["1 / 3 1 / *.*"], &["1 / 3 1 / *.", "1 / 1 1 / x", "0"]);
    assert_eq!(samples(&format!("{MINES}{input}{answer}{input}{answer}")), []);
    assert_eq!(samples(&page), [Sample { input, answer }]);
}

#[test]
fn what_is_no_statement_is_refused() {
    assert_eq!(Statement::parse("Dear diary").unwrap_err(), Error::NoStatement);
    assert_eq!(Statement::parse(&"x".repeat(MOST_BYTES + 1)).unwrap_err(), Error::TooLarge);
}
