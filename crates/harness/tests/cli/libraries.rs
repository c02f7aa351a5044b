//! The user's own headers, modules and crates: in builds, under `--watch` and in bundles.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks, lacks_gnu_cpp};

fn seven() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "0\n", "7\n");
    sandbox
}

fn bundle(sandbox: &Sandbox) -> String {
    sandbox.run("bundle p -o submit").success();
    sandbox.run("bundle p -o submit").success();
    sandbox.read("submit")
}

#[test]
fn headers_are_found_followed_and_inlined_once() {
    if lacks("g++") {
        return;
    }
    let sandbox = seven();
    sandbox.write(".judge/languages.toml", "[cpp]\ninclude = [\"../lib\"]");
    sandbox
        .write("lib/math/three.h", "#pragma once\r\nconst int three = 3; // #include \"four.h\"");
    sandbox.write(
        "lib/math/four.h",
        "#ifndef FOUR\n#define FOUR\n#include \"three.h\"\nconst int four = three + 1;\n#endif\n",
    );
    let source = "#include <cstdio>\n#ifdef LOCAL\n#include <math/three.h>\n#endif\n#include \"math/four.h\"\n#include <math/four.h>\nint main() { int spare; printf(\"%d\", three + four); }\n";
    sandbox
        .write("p/main.cpp", source)
        .run("judge p")
        .success()
        .stderr(contains("unused variable"));
    sandbox.run("judge p").success().stderr("");
    let text = bundle(&sandbox);
    assert!(
        text.matches("const int four").count() == 1
            && text.contains("<cstdio>")
            && !text.contains("pragma"),
        "{text}"
    );
    let mut watch = sandbox.spawn("judge p/main.cpp --watch");
    watch.await_text("watching for changes", 1);
    sandbox.write("lib/math/three.h", "#pragma once\nconst int three = 2;");
    watch.await_text("FAILED", 1);
    watch.interrupt();
    sandbox
        .write(".judge/config.toml", "bundle_limit = \"100B\"")
        .refuses("bundle p", "judges take 100;");
}

#[test]
fn a_later_save_uses_a_precompiled_header_and_the_cache_keeps_to_its_limit() {
    if lacks_gnu_cpp() {
        return;
    }
    let sandbox = seven();
    let save = |start: &str, answer: u8| {
        sandbox.write(
            "p/main.cpp",
            format!("{start}\n#include <bits/stdc++.h>\nint main() {{ std::cout << {answer}; }}"),
        )
    };
    let kept =
        |ending: &str| sandbox.files(".cache").iter().filter(|file| file.ends_with(ending)).count();
    save("", 6).run("judge p").code(1);
    assert_eq!(kept(".gch"), 0);
    save("// again", 7).run("judge p -v").success().stderr(contains("main.cpp' -I "));
    save("#define X", 7).run("judge p -v").success().stderr(contains("main.cpp' -I ").not());
    assert_eq!([kept(".gch"), kept("/program")], [1, 3]);
    sandbox
        .write(".judge/config.toml", "cache_limit = \"1KiB\"")
        .write("p/main.cpp", "int main() { *(volatile int *)0 = 1; }");
    sandbox.run("judge p").code(1).stdout(contains("rerun with --debug"));
    assert_eq!([kept(".gch"), kept("/program")], [0, 1]);
}

#[test]
fn java_loses_its_package_and_is_called_main() {
    if lacks("javac") {
        return;
    }
    let sandbox = seven();
    let source = "package boj.p;\npublic class P1000 { static int x = 7;\n public static void main(String[] a) { System.out.println(P1000.x); /* P1000 */ } }";
    let text = bundle(sandbox.write("p/P1000.java", source));
    assert!(
        text.starts_with("public class Main {") && text.contains("(Main.x); /* P1000 */"),
        "{text}"
    );
}

#[test]
fn python_brings_its_own_modules() {
    if lacks("python3") {
        return;
    }
    let sandbox = seven();
    sandbox.write(
        ".judge/languages.toml",
        "[python]\ninclude = [\"../lib\"]\ntime_factor = 3\nextra_seconds = 2",
    );
    sandbox
        .write("lib/algo/__init__.py", "from .a import x")
        .write("lib/algo/a.py", "from . import b\nx = b.y + len('''\\n''')");
    sandbox.write("lib/algo/b.py", "y = 3").write("lib/algo/spare.py", "never = 1");
    sandbox.write("p/main.py", "from __future__ import annotations\nimport sys, algo.b as b\nfrom algo import (\n  x,\n)\nprint(x + b.y)");
    assert!(!bundle(&sandbox).contains("never"));
    assert_eq!(sandbox.json("judge p", 0)["solutions"][0]["time_limit_ms"], 8000.0);
}

#[test]
fn rust_inlines_libraries_and_leaves_what_the_judge_provides() {
    let sandbox = seven();
    for name in ["mylib", "base", "proconio"] {
        let needs = if name == "mylib" { "base = { path = \"../base\" }" } else { "" };
        sandbox.write(&format!("{name}/Cargo.toml"), format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[dependencies]\n{needs}"));
    }
    sandbox
        .write("proconio/src/lib.rs", "pub const ZERO: usize = 0;")
        .write("base/src/lib.rs", "pub fn one() -> usize { 1 }");
    let library = "pub mod math { pub mod used { pub fn six() -> usize { 5 + ::base::one() } } pub mod spare { pub struct Never; } }\nmod macros {\n#[macro_export] macro_rules! six { () => { $crate::math::used::six() } }\n#[macro_export] macro_rules! seven { () => { $crate::six!() + 1 } } }";
    sandbox.write("mylib/src/lib.rs", library).write(
        ".judge/template.toml",
        "[dependencies]\nmylib = { path = \"../mylib\" }\nproconio = { path = \"../proconio\" }",
    );
    sandbox.run("new p --lang rust").success();
    sandbox.write("p/empty.txt", "");
    for (start, seven) in [
        ("use mylib::seven;", "seven!()"),
        ("#[macro_use] extern crate mylib;", "seven!()"),
        ("", "::mylib::seven!()"),
    ] {
        sandbox.write("p/main.rs", format!("{start}\nfn main() {{ println!(\"{{}}\", {seven} + proconio::ZERO + include_str!(\"empty.txt\").len()); }}"));
        let text = bundle(&sandbox);
        assert!(!text.contains("Never") && !text.contains("mod proconio"), "{text}");
    }
    sandbox.run("judge p").success();
}
