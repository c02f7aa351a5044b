//! The code that reads an input.

use super::building::SHAPES;
use super::programs::Program;
use super::*;
use crate::Request;
use crate::reading_code::{self, Language};
use crate::tree::Origin;

/// Layouts that the shapes for generating lack.
const MORE_SHAPES: [&str; 7] = [
    "N M / M times: /   C /   a[C] / 1 <= N, M, C, a <= 5",
    "N / N times: S x / A[2^N] / B[N*(N+1)/2] / 1 <= N, x, A, B <= 4 / S in \"a-z\" / |S| <= 3",
    "H W / H times: /   W times: int new / 1 <= H, W, int, new <= 3",
    "n N / \"from\" i \"to\" x[n] y / 1 <= n, N, i, x <= 3 / 0 <= y <= 10^20",
    "until \"0\": n A[n] / 1 <= n, A <= 5",
    "T / T times: k S / 1 <= T, k <= 5 / S in \"a-z \" / |S| <= 9",
    "N / N times: A[] / 1 <= N, A <= 5 / 1 <= count A <= 5",
];

/// The code of each shape goes into a function that fails if any input is left.
fn assert_consumes(
    language: Language,
    [start, function, end]: [&str; 3],
    [file, build, run]: [&str; 3],
    least: usize,
) {
    let (mut source, mut written) = (start.to_string(), Vec::new());
    let mut calls = String::new();
    for (index, text) in SHAPES.iter().chain(&MORE_SHAPES).enumerate() {
        let Ok(code) = reading_code::write(&shape(text), language, start, "    ") else { continue };
        source += &function.replace("NAME", &format!("read{index}")).replace("CODE", &code);
        calls += &end.lines().nth(1).unwrap().replace("NAME", &format!("read{index}"));
        calls.push('\n');
        written.push((index, text));
    }
    source += &end.replace(end.lines().nth(1).unwrap(), &calls);
    assert!(written.len() >= least, "{}", written.len());
    let Some(program) = Program::build(file, &source, build) else { return };
    for (index, text) in written {
        let input = shape(text).generate(&Request::new(index as u64, 6)).unwrap().text;
        let code = program.exit_code(&format!("{run} read{index}"), input.as_bytes());
        assert_eq!(code, Some(7), "{text}: {input}");
    }
}

#[test]
fn cpp_consumes_each_input() {
    let parts = [
        "#include <iostream>\n#include <sstream>\n#include <vector>\n#define S second\n",
        "bool NAME() {\nCODE string left; return !cin.fail() && !(cin >> left); }\n",
        "int main(int, char **argv) {\nif (argv[1] == std::string(\"NAME\")) return 7 * NAME();\n}",
    ];
    assert_consumes(Language::Cpp, parts, ["a.cpp", "g++ -Wall -Werror -o a a.cpp", "./a"], 78);
}

#[test]
fn java_consumes_each_input() {
    let parts = [
        "import java.util.*;\nclass A {\n",
        "static boolean NAME() throws Exception {\nCODE return in.readLine() == null; }\n",
        "public static void main(String[] args) throws Exception {\nif (args[0].equals(\"NAME\") && NAME()) System.exit(7);\n}}",
    ];
    assert_consumes(
        Language::Java,
        parts,
        ["A.java", "javac -encoding UTF-8 A.java", "java -Dfile.encoding=UTF-8 A"],
        78,
    );
}

#[test]
fn python_consumes_each_input() {
    let parts = [
        "import sys\n",
        "def NAME():\nCODE    return sys.stdin.read() == ''\n",
        "\nif sys.argv[1] == 'NAME' and NAME(): sys.exit(7)\n",
    ];
    assert_consumes(
        Language::Python,
        parts,
        ["a.py", "python3 -m py_compile a.py", "python3 -S -X utf8 a.py"],
        78,
    );
}

#[test]
fn rust_consumes_each_input() {
    let parts = [
        "#![deny(warnings)]\n#![allow(unused_variables, unused_assignments)]\n",
        "fn NAME() -> bool {\nCODE tokens.next().is_none() }\n",
        "fn main() {\nif std::env::args().any(|own| own == \"NAME\") && NAME() { std::process::exit(7) }\n}",
    ];
    assert_consumes(Language::Rust, parts, ["a.rs", "rustc --edition=2021 a.rs", "./a"], 75);
}

fn code(text: &str, language: Language) -> String {
    let template = "using namespace std; sync_with_stdio import java.util.*; BufferedReader br = \nimport sys\ninput =";
    reading_code::write(&shape(text), language, template, "").unwrap()
}

#[test]
fn tests_are_read_one_by_one_and_edges_into_lists() {
    let tests = "int T;\ncin >> T;\nfor (int tc = 0; tc < T; tc++) {\n    int N, K;\n    cin >> N >> K;\n    \
        vector<long long> A(N);\n    for (int i = 0; i < N; i++) cin >> A[i];\n\n}\n";
    assert_eq!(code(TESTS, Language::Cpp), tests);
    let graph = "N, M = map(int, input().split())\nu = [0] * M\nv = [0] * M\nw = [0] * M\n\
        for i in range(M):\n    u[i], v[i], w[i] = map(int, input().split())\n";
    assert_eq!(code(GRAPH, Language::Python), graph);
    let grid = "StringTokenizer st = new StringTokenizer(br.readLine());\nint R = Integer.parseInt(st.nextToken());\n\
        int C = Integer.parseInt(st.nextToken());\nlong N = Long.parseLong(st.nextToken());\n\
        String[] row = new String[R];\nfor (int i = 0; i < R; i++) row[i] = br.readLine().trim();\n";
    assert_eq!(code(GRID, Language::Java), grid);
    let array = "let n: usize = input.int()?;\nlet a: Vec<i64> = input.ints(n)?;\n";
    assert_eq!(code(ARRAY, Language::RustWithKit), array);
}

#[test]
fn a_guessed_bound_does_not_narrow_a_type() {
    let text = "a b c / 1 <= a <= 9 / 1 <= c <= b /  / # Unsure: these are only what the cases reach. Put in the statement's. / 1 <= b <= 9";
    assert_eq!(code(text, Language::Cpp), "int a;\nlong long b, c;\ncin >> a >> b >> c;\n");
}

#[test]
fn a_doubt_about_a_value_widens_its_type_or_stops_the_code() {
    let vast = "N L / 1 <= N <= 500 / 1 <= L <= 2^N /  / # Unsure: these are only what the cases reach. Put in the statement's. / L <= 1";
    assert_eq!(code(vast, Language::Cpp), "int N;\nstring L;\ncin >> N >> L;\n");

    let mut tree = shape("n / 1 <= n <= 10^18").tree().clone();
    let sentence = "For 30 points, n <= 9.";
    tree.constraints
        .push(tree.parse_constraint("n <= 9", Origin::Statement(sentence.into())).unwrap());
    tree.unread.push(sentence.into());
    let written = reading_code::write(&Shape::new(tree).unwrap(), Language::Cpp, "", "");
    assert!(written.unwrap().contains("long long n;"));

    for text in [
        "x / # Unread: x is a real number.",
        "n / # Unread: It has 99 digits.",
        "s / s in \"ab\" / 0 <= |s| <= 9",
    ] {
        assert!(reading_code::write(&shape(text), Language::Cpp, "", "").is_err(), "{text}");
    }
}
