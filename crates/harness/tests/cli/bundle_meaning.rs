//! A bundle does what its source does. Each source here passes a case, and so must its bundle.

use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

fn expecting(answer: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "", answer);
    sandbox
}

#[track_caller]
fn bundle(sandbox: &Sandbox, source: &str) -> String {
    sandbox.run(&format!("judge p -s {source} --time-limit 30s")).success();
    let bundled = sandbox.run(&format!("bundle p -s {source} --time-limit 30s")).success();
    String::from_utf8_lossy(&bundled.get_output().stdout).into()
}

/// A C program that starts with `int n = 0`, runs `body`, and prints `n`.
fn counting(body: &str) -> String {
    format!("#include <stdio.h>\nint main() {{\nint n = 0;\n{body}\nprintf(\"%d\", n);\n}}\n")
}

#[test]
fn a_header_counts_as_often_as_the_preprocessor_reads_it() {
    if lacks("gcc") {
        return;
    }
    let twice = "#include \"a.h\"\n#include \"a.h\"";
    let guarded = "#ifndef A\n#define A\nn++;\n#endif";
    let either = "#if 0\n#include \"a.h\"\n#else\n#include \"a.h\"\n#endif\n#include \"a.h\"";
    let once = "#pragma once\nn++;\n#include \"a.h\"";
    for (header, body, count) in [
        ("n++;", twice, "2"),
        (guarded, twice, "1"),
        (guarded, either, "1"),
        (once, either, "1"),
        (guarded, "#include \"a.h\"\n#undef A\n#include \"a.h\"", "2"),
        ("#ifndef A\n#define A\n#endif\nn++;\n#if 1\n#endif", twice, "2"),
        ("#ifndef A\n#define A\n#else\nn++;\n#endif", twice, "1"),
        ("#if 0\n#pragma once\n#endif\nn++;", twice, "2"),
        ("#if __INCLUDE_LEVEL__\nn++;\n#endif", "# /**/ inc\\\r\nlude \\\n \"a.h\" // c", "1"),
        ("n++;", "#if __has_include(\"a.h\") && !__has_include(\"b.h\")\nn = 5;\n#endif", "5"),
    ] {
        let sandbox = expecting(count);
        bundle(sandbox.write("p/a.h", header).write("p/m.c", counting(body)), "p/m.c");
    }
    let sandbox = expecting("0");
    sandbox.write("p/m.c", counting("#define H \"a.h\"\n#if __has_include(H)\n#endif"));
    sandbox.refuses("bundle p", "`__has_include(H)`");
}

#[test]
fn headers_come_from_where_the_compiler_finds_them_and_shed_their_comments() {
    if lacks("g++") {
        return;
    }
    let sandbox = expecting("/* a */ // b 3");
    let table = format!("[cpp]\nflags = \"-I '{}'\"", sandbox.path("lib").display());
    sandbox.write(".judge/languages.toml", table).write("p/cstdio", "a compiled cstdio.cpp");
    let header =
        b"// gone \xc7\xd1 \\\n gone\n#define S /* gone\n*/ R\"(/* a */)\" \" // b\" // gone";
    sandbox.write("lib/bits/s.h", header).write("p/three.h", "int three = 3; /* gone */");
    let source = "#include <cstdio>\n#include <bits/s.h>\n#include <three.h>\nint main() { printf(S \" %d\", three); } // mine";
    let text = bundle(sandbox.write("p/m.cpp", source), "p/m.cpp");
    assert!(
        text.contains("// mine") && text.contains("#define S") && !text.contains("gone"),
        "{text}"
    );
}

#[test]
fn a_python_module_keeps_its_own_encoding_and_meaning() {
    if lacks("python3") {
        return;
    }
    let sandbox = expecting("한 한 한 é <class 'int'> # kept True doc");
    sandbox.write("p/old.py", b"# coding: cp949\r\nS = '\xc7\xd1'");
    sandbox.write("p/pkg/__init__.py", "__all__ = ['new']").write("p/pkg/new.py", "S = '한'");
    sandbox.write("p/latin.py", b"# -*- coding: latin-1 -*-\nS = '\xe9'");
    let typed = "# gone\ndef f(x: int):  # gone\n    # gone\n    return '# kept'\n";
    sandbox.write("p/typed.py", typed).write("p/time.py", "raise KeyError");
    let start =
        b"# coding: cp949\n'doc'\nfrom __future__ import (\n annotations)\nS = '\xc7\xd1'\n";
    let rest = "import old, \\\n latin, time\nfrom pkg \\\n import *\nf = __import__('typed').f\nprint(S, old.S, new.S, latin.S, f.__annotations__['x'], f(0), time.time() > 0, __doc__)";
    let text = bundle(sandbox.write("p/main.py", [start, rest.as_bytes()].concat()), "p/main.py");
    assert!(!text.contains("gone"), "{text}");
}

#[test]
fn a_python_module_that_only_this_machine_has_is_bundled() {
    if lacks("python3") {
        return;
    }
    let sandbox = expecting("7");
    let source = format!(
        "import sys\nsys.path.append('{}')\nimport 모듈\nprint(모듈.N)",
        sandbox.path("lib").display()
    );
    sandbox.write("lib/모듈.py", "N = 3 + 4").write("p/main.py", source);
    assert!(bundle(&sandbox, "p/main.py").contains("N = 3 + 4"));
}

#[test]
fn a_java_string_is_never_spoilt() {
    let sandbox = expecting("");
    sandbox.write("p/A.java", b"class A { String s = \"\xc7\xd1\"; }");
    sandbox.refuses("bundle p", "A.java has a string or a name that is not UTF-8");
}

/// The solution `p` uses the library `counter`, which has the name of one of AtCoder's.
fn crates(
    sandbox: &Sandbox,
    (edition, main): (u16, &str),
    (library_edition, library): (u16, &str),
) {
    let package =
        |name, edition| format!("[package]\nname = \"{name}\"\nedition = \"{edition}\"\n");
    let features = "[features]\ndefault = [\"a\"]\na = []\nb = []\nc = []";
    let dependency = "[dependencies]\ncounter = { path = \"../counter\", features = [\"b\"] }";
    sandbox.write("counter/Cargo.toml", package("counter", library_edition) + features);
    sandbox.write("p/Cargo.toml", package("p", edition) + dependency);
    sandbox.write("counter/src/lib.rs", library).write("p/src/main.rs", main);
}

#[test]
fn a_rust_library_keeps_its_features_and_destructors_and_sheds_its_comments() {
    let sandbox = expecting("true true false // kept\ndropped");
    let library = r#"//! gone
/// gone
pub struct Guard; /* gone /* gone */ */
mod end { impl Drop for crate::Guard { fn drop(&mut self) { println!("dropped") } } }
pub fn show() { // gone
    println!("{} {} {} // kept", cfg!(feature = "a"), cfg!(all(feature = "b")), cfg!(feature = "c"));
}"#;
    let main = "fn main() { let _guard = counter::Guard; counter::show() } // mine";
    crates(&sandbox, (2021, main), (2021, library));
    let text = bundle(&sandbox, "p/src/main.rs");
    assert!(
        text.contains("// mine") && text.contains("mod counter") && !text.contains("gone"),
        "{text}"
    );
}

#[test]
fn editions_are_mixed_only_where_nothing_changes() {
    let sandbox = expecting("7");
    let new = "if let Some(n) = Some(4) && n > 0 { n } else { 0 }";
    let old = "static mut V: Vec<usize> = Vec::new(); let gen = 3; gen + unsafe { V.len() }";
    let main = |own: &str| format!("fn main() {{ print!(\"{{}}\", counter::f() + {{ {own} }}) }}");
    let library = |own: &str| format!("pub fn f() -> usize {{ {own} }}");
    for (solution, other) in [((2024, new), (2021, old)), ((2021, old), (2024, new))] {
        crates(&sandbox, (solution.0, &main(solution.1)), (other.0, &library(other.1)));
        bundle(&sandbox, "p/src/main.rs");
    }
    sandbox.run("bundle p -s p/src/main.rs").success().stderr(contains("the bundle is of 2024"));

    let by_reference =
        "let b: Box<[u8]> = Box::new([0]); b.into_iter().map(|x| size_of_val(&x)).sum()";
    crates(&sandbox, (2024, &main(new)), (2021, &library(by_reference)));
    sandbox.refuses("bundle p -s p/src/main.rs --no-judge", "move `counter` up from edition 2021");
}

#[test]
fn atcoders_crates_are_left_to_it_under_their_own_names() {
    let sandbox = expecting("7");
    let source =
        "[source.crates-io]\nreplace-with = \"here\"\n[source.here]\ndirectory = \"vendor\"";
    sandbox.write(".cargo/config.toml", source);
    sandbox.write(
        "vendor/superslice/Cargo.toml",
        "[package]\nname = \"superslice\"\nversion = \"1.0.0\"",
    );
    sandbox.write("vendor/superslice/.cargo-checksum.json", "{\"files\": {}}");
    sandbox.write("vendor/superslice/src/lib.rs", "pub const N: u8 = 7;");
    let depend = |name: &str| {
        let entry = format!("{name} = {{ package = \"superslice\", version = \"1\" }}");
        sandbox.write(
            "p/Cargo.toml",
            format!("[package]\nname = \"p\"\nedition = \"2021\"\n[dependencies]\n{entry}"),
        );
        sandbox.write("p/src/main.rs", format!("fn main() {{ print!(\"{{}}\", {name}::N) }}"))
    };
    assert!(!bundle(depend("superslice"), "p/src/main.rs").contains("mod superslice"));
    depend("slices").refuses("bundle p -s p/src/main.rs", "use its own name");
}

#[test]
fn a_bundle_that_would_need_another_file_is_refused() {
    let sandbox = expecting("1");
    let library = sandbox.write("p/lib.rb", "").path("p/lib.rb");
    for (name, text, found) in [
        ("a.rs", &*format!("include!({library:?}); fn main() {{}}"), "`include!`"),
        ("a.rs", "fn main() { include_str!(concat!(env!(\"HOME\"), \"/a\")); }", "`include_str!`"),
        ("a.js", "if (0) require('./lib');", "`require('./lib')`"),
        ("a.js", "import(`/lib.js`)", "`import(`/lib.js`)`"),
        ("a.mjs", "import { f } from '../lib.js'", "`from '../lib.js'`"),
        ("a.rb", "require_relative 'lib'", "`require_relative 'lib'`"),
        ("a.rb", "require 'set'\nrequire('lib')", "`require('lib')`"),
        ("a.sh", "echo 1\n  . ./lib.sh", "`. ./lib.sh`"),
        ("a.c", "#define H \"/a.h\"\n#include H", "`#include H`"),
    ] {
        sandbox
            .write(&format!("p/{name}"), text)
            .refuses(&format!("bundle p -s p/{name} --no-judge"), found);
    }
    bundle(sandbox.write("p/b.sh", "# source a\n: '\n. b'; echo 1"), "p/b.sh");
    if !lacks("node") {
        let alone = "require('fs'); // require('./a')\nconsole.log(Array.from('.').length)";
        bundle(sandbox.write("p/b.js", alone), "p/b.js");
    }
}

#[test]
fn a_header_that_is_named_by_its_full_path_is_inlined() {
    if lacks("gcc") {
        return;
    }
    let sandbox = expecting("7");
    let header = sandbox.write("lib/a.h", "n = 7;").path("lib/a.h");
    sandbox.write("p/m.c", counting(&format!("#include <{}>", header.display())));
    assert!(bundle(&sandbox, "p/m.c").contains("n = 7;"));
}
