use predicates::str::contains;

use crate::sandbox::{Sandbox, column, lacks, printing};

/// "한글" in code page 949, which is not UTF-8.
const LEGACY: &[u8] = b"\xc7\xd1\xb1\xdb";

/// The source doubles a number. It is saved with a BOM and CRLF, then with a legacy comment.
#[track_caller]
fn check(file: &str, comment: &str, source: &str) {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "21\n", "42\n");
    let (path, line) =
        (format!("내 풀이/{file}"), format!("judge t -s '내 풀이/{file}' --time-limit 30s"));
    sandbox.write(&path, format!("\u{feff}{comment} 한글\r\n{source}\r\n"));
    let report = sandbox.json(&line, 0);
    assert_eq!(column(&report["results"], "solution"), file);
    sandbox.write(&path, [comment.as_bytes(), LEGACY, b"\n", source.as_bytes()].concat());
    assert_eq!(sandbox.verdicts(&line, 0), "AC");
    sandbox.write(&path, format!("{source}\n)("));
    assert_eq!(sandbox.verdicts(&line, 1), "CE");
    assert_eq!(sandbox.files("내 풀이"), [file]);
}

#[test]
fn rust() {
    check(
        "두 배.rs",
        "//",
        "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", 2 * n) }",
    );
}

#[test]
fn c_and_cpp() {
    let source =
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
    if !lacks("gcc") && !lacks("g++") {
        check("두 배.c", "//", source);
        check("두 배.cpp", "//", source);
    }
}

#[test]
fn python() {
    if !lacks("python3") {
        check("두 배.py", "#", "print(2 * int(input()))");
    }
}

#[test]
fn javascript() {
    if !lacks("node") {
        check(
            "두 배.js",
            "//",
            "const f = n => n ? 1 + f(n - 1) : 0; console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8') + f(2e5) - 2e5)",
        );
    }
}

#[test]
fn java() {
    if lacks("javac") {
        return;
    }
    let deep = "package a.b; public class Other { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }
        public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt() + f(1000000) - 1000000); } }";
    check("두 배.java", "//", deep);
    let sandbox = Sandbox::new();
    let allocating = "public class Main { public static void main(String[] a) { int n = new java.util.Scanner(System.in).nextInt();
        for (int i = 0; i < 5; i++) System.err.println(new byte[n << 20].length); } }";
    sandbox.write("1000.java", allocating).case("t/fits", "150\n", "").case("t/hog", "400\n", "");
    assert_eq!(
        sandbox.verdicts("judge t -s 1000.java --memory-limit 256MiB --time-limit 30s", 1),
        "AC MLE"
    );
}

#[test]
fn a_changed_header_or_module_is_never_served_from_the_cache() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "1").write(
        "s/a.c",
        "#include <stdio.h>\n#include \"../my lib/n.h\"\nint main() { printf(\"%d\", N); }",
    );
    sandbox.write("s/a.rs", "\u{feff}mod n; fn main() { print!(\"{}\", n::N) }");
    for (n, verdicts, code) in [(1, "AC AC", 0), (2, "WA WA", 1), (1, "AC AC", 0)] {
        sandbox
            .write("my lib/n.h", format!("#define N {n}"))
            .write("s/n.rs", format!("pub const N: u8 = {n};"));
        assert_eq!(sandbox.verdicts("judge t -s s/a.c -s s/a.rs", code), verdicts);
    }
    assert_eq!(sandbox.files(".cache").iter().filter(|file| file.ends_with("stamp")).count(), 4);
}

#[test]
fn debug_gives_c_the_sanitizers() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("a.c", "int main(int n, char **v) {\n#ifdef LOCAL\nvolatile int x = 2147483647; x += n;\n#endif\n}");
    sandbox.run("judge t -s a.c").success();
    sandbox
        .run("judge t -s a.c --debug --time-limit 30s")
        .code(1)
        .stdout(contains("signed integer overflow"));
}

#[test]
fn users_extend_and_override_the_table() {
    let sandbox = Sandbox::new();
    let table = "[text]\nextensions = [\"say\"]\ncompile = \"cp {source} {out}/said\"\nrun = \"cat {out}/said\"\n[rust]\nflags = \"--cfg loud\"\n";
    sandbox.write(".judge/languages.toml", table).case("t/1", "", "hi").write("a.say", "hi");
    sandbox.write("a.rs", format!("#[cfg(loud)] {}", printing("hi")));
    assert_eq!(sandbox.verdicts("judge t -s a.say -s a.rs", 0), "AC AC");
    sandbox.write(".judge/languages.toml", "[c]\ncompiler = \"cc\"");
    sandbox.refuses("judge t -s a.rs", "languages.toml: [c]");
}

#[test]
fn a_missing_compiler_is_skipped_unless_it_was_asked_for() {
    let sandbox = Sandbox::workspace();
    sandbox.write(".judge/languages.toml", "[c]\ncompile = \"absent-cc {source}\"").case(
        "cases/a/1",
        "",
        "",
    );
    sandbox.solver("a", &[("alt/fast.c", ""), ("alt/odd.xyz", ""), ("alt/plain.sh", "")]);
    let report = sandbox.json("judge a --all", 0);
    assert_eq!(
        [column(&report["results"], "solution"), column(&report["skipped"], "solution")],
        ["plain", "fast odd"]
    );
    sandbox.refuses("judge a -s fast", "`absent-cc` is not installed");
}

#[test]
fn two_judges_share_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "hi").write("a.rs", printing("hi"));
    std::thread::scope(|scope| {
        (0..3).for_each(|_| drop(scope.spawn(|| sandbox.run("judge t -s a.rs").success())))
    });
}

#[test]
fn online_judge_is_defined_except_under_debug() {
    let programs = [
        (
            "a.rs",
            "rustc",
            "fn main() { assert!(cfg!(ONLINE_JUDGE) && option_env!(\"ONLINE_JUDGE\").is_some()) }",
        ),
        ("a.c", "gcc", "int main() {\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\n}"),
        ("a.CC", "g++", "int main() {\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\n}"),
        (
            "A.JAVA",
            "javac",
            "class A { public static void main(String[] a) { System.getProperty(\"ONLINE_JUDGE\").length(); } }",
        ),
        ("a.PY", "python3", "import os; os.environ['ONLINE_JUDGE']"),
        ("a.js", "node", "process.env.ONLINE_JUDGE.length"),
    ];
    for (file, _, source) in programs.into_iter().filter(|(_, tool, _)| !lacks(tool)) {
        let sandbox = Sandbox::new();
        sandbox.case("t/1", "", "").write(&format!("t/{file}"), source);
        assert_eq!(sandbox.verdicts("judge t --all --time-limit 30s", 0), "AC", "{file}");
        assert_eq!(sandbox.verdicts("judge t --all --time-limit 30s --debug", 1), "RE", "{file}");
    }
}

#[test]
fn a_source_in_a_legacy_code_page_keeps_its_strings() {
    if lacks("python3") || lacks("g++") {
        return;
    }
    let sandbox = Sandbox::new();
    let cpp = [b"#include <cstdio>\nint main() { printf(\"%zu\", sizeof \"", LEGACY, b"\" - 1); }"]
        .concat();
    sandbox
        .case("t/1", "", "4")
        .write("t/a.cpp", &cpp)
        .write("t/c.sh", "\u{feff}true\r\necho 4\r\n");
    sandbox.write(
        "t/b.py",
        b"# coding: shift_jis\n# \x93\xfa\x96\x7b\nprint(2 * len('\x93\xfa\x96\x7b'))",
    );
    assert_eq!(sandbox.verdicts("judge t --all --time-limit 30s", 0), "AC AC AC");
    assert_eq!(sandbox.run("bundle t -s a.cpp").success().get_output().stdout, cpp);
}
