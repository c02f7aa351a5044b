//! Warm runs, on the idioms that real solutions have, and the guidance that their counts give.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually, lacks};

/// Each prints twice its input, and would go wrong if a run left anything to the next.
const IDIOMS: [(&str, &str, &str); 12] = [
    (
        "python3",
        "main.py",
        "import os, sys\nprint(2 * int(open(0).read()), flush=True)\nos._exit(0)",
    ),
    (
        "python3",
        "main.py",
        "import sys\nsys.seen = getattr(sys, 'seen', 0) + int(input())\nout = open(1, 'w')\nout.write(f'{2 * sys.seen}\\n')",
    ),
    (
        "python3",
        "main.py",
        "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 26)\ndef deep(n):\n    return deep(n - 1) if n else 2 * int(input())\nthreading.Thread(target=lambda: print(deep(5000))).start()",
    ),
    (
        "python3",
        "main.py",
        "import atexit, sys\nfrom reader import n\natexit.register(print, 2 * n)\nif __name__ == '__main__': sys.exit()",
    ),
    (
        "gcc",
        "main.c",
        "#include <stdio.h>\n#include <unistd.h>\nint sum;\nint main() { int n; scanf(\"%d\", &n); sum += n; printf(\"%d\\n\", 2 * sum); fflush(stdout); _exit(0); }",
    ),
    (
        "g++",
        "main.cpp",
        "#include <iostream>\nint n = [] { int n; std::cin >> n; return n; }();\nconstexpr int twice(int n) { if (n) return 2 * n; return 0; }\nstatic_assert(twice(1) == 2);\nstruct Last { ~Last() { std::cout << twice(n) << '\\n'; } } last;\nint main() {}",
    ),
    (
        "g++",
        "main.cpp",
        "#include <cstdio>\n#include <sys/mman.h>\n#include <cstdlib>\n#define rep(i, n) for (int i = 0; i < n; i++)\nint main() { int n = atoi((char *)mmap(0, 9, PROT_READ, MAP_PRIVATE, 0, 0)), sum = 0; rep(i, 2) sum += n; printf(\"%d\\n\", sum); }",
    ),
    (
        "rustc",
        "main.rs",
        "fn main() {\n    let run = || { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", 2 * n); std::process::exit(0) };\n    std::thread::Builder::new().stack_size(1 << 28).spawn(run).unwrap().join().unwrap()\n}",
    ),
    (
        "javac",
        "Main.java",
        "import java.util.*;\npublic class Main { static int sum; static Scanner in = new Scanner(System.in);\n  public static void main(String[] a) { try { sum += in.nextInt(); System.out.println(2 * sum); System.exit(0); } finally { System.out.println(0); } } }",
    ),
    (
        "javac",
        "Main.java",
        "import java.io.*;\npublic class Main implements Runnable { public static void main(String[] a) { new Thread(null, new Main(), \"\", 1 << 28).start(); }\n  public void run() { PrintWriter out = new PrintWriter(System.out); out.println(2 * new java.util.Scanner(System.in).nextInt()); out.close(); } }",
    ),
    (
        "javac",
        "Main.java",
        "package p;\nimport java.io.*;\npublic class Main { public static void main(String[] a) throws IOException {\n  try (BufferedReader in = new BufferedReader(new FileReader(FileDescriptor.in)); PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out))) { out.println(2 * Integer.parseInt(in.readLine())); } } }",
    ),
    (
        "python3",
        "main.py",
        "n = int(open('in.txt').read())\nout = open('out.txt', 'a')\nprint(2 * n, file=out)",
    ),
];

fn doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "3\n", "6\n").write("input.shape", "N\n1 <= N <= 10^9");
    sandbox.write("brute.sh", "read n; echo $((2 * n))");
    sandbox
}

#[test]
fn real_idioms_are_run_warm() {
    for (_, name, source) in IDIOMS.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let sandbox = doubling();
        sandbox.write(name, source).write("reader.py", "n = int(input())");
        let files = if source.contains("in.txt") {
            "--input-file in.txt --output-file out.txt"
        } else {
            ""
        };
        let ran = sandbox.run(&format!("stress . -s {name} --iterations 40 -v {files}")).code(0);
        let log = String::from_utf8_lossy(&ran.get_output().stderr).into_owned();
        let is_warm = log.contains(&format!("{name} is run warm"));
        assert!(is_warm && !log.contains("ordinary"), "{source}\n{log}");
    }
}

#[test]
fn a_warm_run_only_nominates() {
    if lacks("python3") {
        return;
    }
    let sandbox = doubling();
    let wrong_if = |condition: &str| {
        let source = format!(
            "import os\nn = int(input())\nis_warm = 'JUDGE_PROBES' in os.environ\nprint(2 * n + ({condition}))"
        );
        sandbox.write("main.py", source).run("stress . --seed 1 --iterations 300 -v")
    };
    wrong_if("is_warm")
        .code(0)
        .stderr(contains("main.py is not run warm: it would do something else on 1"));
    wrong_if("is_warm and n > 3").code(0).stderr(contains("going on with ordinary runs"));
    wrong_if("not is_warm and n > 3").code(1);
}

#[test]
fn limits_hold_and_are_confirmed() {
    if lacks("python3") {
        return;
    }
    for (does, verdict) in [
        ("while True: pass", "TLE"),
        ("__import__('time').sleep(60)", "TLE"),
        ("hoard = b'x' * (200 << 20)", "MLE"),
        ("while True: print('x' * 999)", "OLE"),
        ("__import__('os').kill(__import__('os').getppid(), 9)", "RE"),
    ] {
        let sandbox = doubling();
        sandbox
            .write("main.py", format!("n = int(input())\nif n == 4242:\n    {does}\nprint(2 * n)"));
        let flags = "--time-limit 0.5s --memory-limit 100MiB --output-limit 1MiB --shrink-time 1s";
        let found = sandbox.json(&format!("stress . --seed 1 --iterations 3000 {flags}"), 1);
        let found = &found["counterexample"];
        assert_eq!([&found["verdict"], &found["input"]], [verdict, "4242\n"], "{does}");
    }
}

#[test]
fn no_server_outlives_a_harness_that_is_killed() {
    if lacks("python3") {
        return;
    }
    let sandbox = doubling();
    let log = sandbox.path("servers");
    let source = format!(
        "import os\nif 'JUDGE_PROBES' in os.environ: print(os.getppid(), file=open({log:?}, 'a'))\nprint(2 * int(input()))"
    );
    let running = sandbox.write("main.py", source).spawn("stress . --time 200s");
    let servers = || {
        Vec::from_iter(fs::read_to_string(&log).unwrap_or_default().lines().flat_map(str::parse))
    };
    assert!(eventually(|| servers().len() > 50));
    drop(running);
    let is_gone = |pid| {
        rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid).unwrap()).is_err()
    };
    assert!(eventually(|| servers().into_iter().all(is_gone)));
}

fn with_python(shape: &str, right: &str, wrong: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.shape", shape).write("brute.py", right).write("main.py", wrong);
    sandbox
}

fn found(sandbox: &Sandbox, flags: &str) -> Value {
    let report = sandbox.json(&format!("stress . --seed 1 --iterations 20000 {flags}"), 1);
    json!([report["counterexample"]["input"], report["search"]["inputs"]])
}

#[test]
fn constants_branches_and_boundaries_lead_to_what_chance_would_miss() {
    if lacks("python3") {
        return;
    }
    let nested = "a, b = map(int, input().split())\nif a == 5000:\n  if b == 6001: print(1)";
    let sandbox = with_python("a b\n1 <= a, b <= 10^9", "", nested);
    assert_eq!(found(&sandbox, "-j 1")[0], "5000 6001\n");
    assert_eq!(found(&sandbox, "-j 3"), found(&sandbox, "-j 1"));

    let name =
        with_python("S\nS in \"a-z\"\n1 <= |S| <= 9", "", "if input() == 'tourist': print(1)");
    assert_eq!(found(&name, "")[0], "tourist\n");

    let boundary = |sign: &str| format!("print(int(input()) {sign} 3 ** len('x' * 17) // 7)");
    let sandbox = with_python("N\n1 <= N <= 10^9", &boundary("<"), &boundary("<="));
    assert_eq!(found(&sandbox, "")[0], format!("{}\n", 3i64.pow(17) / 7));
}

#[test]
fn a_search_that_finds_nothing_names_the_lines_that_it_never_reached() {
    let sources = [
        (
            "python3",
            "main.py",
            "def unused():\n    return 1\nn = int(input())\nif n < 0:\n    n = 0\nprint(2 * n)",
        ),
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\nint unused() { return 1; }\nint main() { int n; scanf(\"%d\", &n);\nif (n < 0)\nn = 0;\nprintf(\"%d\\n\", 2 * n); }",
        ),
    ];
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let sandbox = doubling();
        let line = "stress . --iterations 30";
        sandbox
            .write(name, source)
            .run(line)
            .code(0)
            .stdout(contains(format!("some code on line 5 of {name} never ran")));
        assert_eq!(sandbox.json(line, 0)["search"]["unreached"], json!([5]));
    }
}

#[test]
fn with_no_reference_a_large_input_shows_overflow() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let summing = |kind: &str| {
        let source = format!(
            "#include <stdio.h>\nint main() {{ int n, a; {kind} sum = 0; scanf(\"%d\", &n); while (n-- && scanf(\"%d\", &a)) sum += a; printf(\"%lld\\n\", (long long)sum); }}"
        );
        sandbox.write("main.c", source).run("stress . --seed 1 --iterations 20")
    };
    sandbox
        .case("1", "1\n1\n", "1\n")
        .write("input.shape", "N\nA[N]\n1 <= N <= 1000\n1 <= A <= 10^9");
    summing("int")
        .code(1)
        .stdout(contains("signed integer overflow").and(contains("the compiler's checks")));
    summing("long long").code(0);
}

#[test]
fn a_dict_is_attacked_where_the_source_has_one() {
    if lacks("python3") {
        return;
    }
    let counting =
        "input()\nseen = {}\nfor a in map(int, input().split()): seen[a] = 1\nprint(len(seen))";
    let sandbox = with_python(
        "N\nA[N]\n1 <= N <= 200000\n1 <= A <= 10^9",
        "input()\nprint(len(set(input().split())))",
        counting,
    );
    let report = sandbox.json("stress . --seed 1 --iterations 200", 1);
    assert_eq!(report["counterexample"]["verdict"], "TLE");
}

#[test]
fn harden_packs_small_tests_and_only_tests() {
    if lacks("python3") {
        return;
    }
    let shape = "T\nT times: a b\n1 <= T <= 1000\n1 <= a, b <= 100";
    let rows = "rows = [max(map(int, input().split())) for _ in range(int(input()))]\n";
    for (printed, is_packed) in [("print(*rows, sep='\\n')", true), ("print(sum(rows))", false)] {
        let sandbox = Sandbox::new();
        sandbox.write("input.shape", shape).write("main.py", format!("{rows}{printed}"));
        sandbox.case("1", "1\n1 2\n", "2\n").run("harden . --time 200s").code(0);
        assert_eq!(sandbox.path("small-pack.in").exists(), is_packed);
        assert!(
            is_packed
                || sandbox.files(".").iter().filter(|name| name.starts_with("small")).count() > 60
        );
        sandbox.run("validate .").code(0);
    }
}

#[test]
fn one_lucky_order_of_a_set_hides_nothing() {
    if lacks("python3") {
        return;
    }
    let sandbox = with_python(
        "N\n1 <= N <= 10^9",
        "print(1)",
        "import builtins, os\nprint(1)\nopen(os.environ[\"SEEN\"], 'a').write(f'{hash(\"a\")} {\"judge_counts\" in dir(builtins)}\\n')",
    );
    let mut command = sandbox.command("stress . -j 1 --iterations 1500");
    assert!(command.env("SEEN", sandbox.path(".seen")).output().unwrap().status.success());
    let seen = sandbox.read(".seen");
    let warm = std::collections::HashSet::<&str>::from_iter(
        seen.lines().filter(|line| line.ends_with("True")),
    );
    assert!(warm.len() > 2, "{warm:?}");
}
