//! What we build behaves as an online judge's build would.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks, lacks_gnu_cpp};

const JUDGE: &str = "judge p --time-limit 30s";

fn seven() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "", "7\n");
    sandbox
}

#[test]
fn the_precompiled_header_changes_no_result() {
    if lacks_gnu_cpp() {
        return;
    }
    let sandbox = seven();
    let save =
        |rest: &str| sandbox.write("p/main.cpp", format!("#include <bits/stdc++.h>\n{rest}"));
    let twice = "#include <bits/stdc++.h>\n#include \"again.h\"\nint main() { std::cout << 7; }";
    sandbox.write("p/again.h", "#include \"bits/stdc++.h\"\n");
    save(twice).run(JUDGE).success();
    save(&format!("{twice}\n")).run(JUDGE).success().stderr(contains("warning").not());
    assert!(sandbox.files(".cache").iter().any(|file| file.ends_with(".gch")));

    let unordered = "struct S {};\nint main() { S s[2]; std::sort(s, s + 2); }";
    save(unordered).run(JUDGE).code(1).stdout(contains("main.cpp:1").and(contains(".cache").not()));

    sandbox.write("p/bits/stdc++.h", "#include <cstdio>\nconst int own = 7;");
    sandbox.write("p/main.cpp", "#include \"bits/stdc++.h\"\nint main() { printf(\"%d\", own); }");
    sandbox.run(JUDGE).success();
}

#[test]
fn a_file_beside_the_source_does_not_replace_a_standard_header() {
    if lacks("gcc") {
        return;
    }
    let sandbox = seven();
    sandbox.write("p/stdio.h", "#error not the judge's");
    sandbox.write("p/main.c", "#include <stdio.h>\nint main() { puts(\"7\"); }");
    sandbox.run(JUDGE).success();
}

#[test]
fn clang_with_its_own_library_has_the_header_too() {
    let has_libcxx = || {
        let probe = "-stdlib=libc++ -E -include cstddef -xc++ /dev/null".split(' ');
        std::process::Command::new("clang++").args(probe).output().unwrap().status.success()
    };
    if lacks("clang++") || !has_libcxx() && lacks("libc++") {
        return;
    }
    let sandbox = seven();
    let table = "[cpp]\ntools = [\"clang++\"]\nflags = \"{standard} -stdlib=libc++\"";
    sandbox.write(".judge/languages.toml", table);
    let source = "#include <bits/stdc++.h>\n#ifdef _LIBCPP_VERSION\nint main() { std::cout << std::gcd(14, 21); }\n#endif\n";
    for save in 0..2 {
        sandbox.write("p/main.cpp", format!("{source}// {save}")).run(JUDGE).success();
    }
}

#[test]
fn the_newest_standard_is_tried_first_and_an_older_one_is_always_named() {
    let sandbox = seven();
    let chain = "fn main() { if let Some(n) = Some(7) && n > 0 { print!(\"{n}\") } }";
    sandbox.write("p/main.rs", chain).run(JUDGE).success().stderr("");
    sandbox.write("p/main.rs", "fn main() { let gen = 7; print!(\"{}\", gen) }");
    for _ in 0..2 {
        sandbox.run(JUDGE).success().stderr(contains("was built with --edition=2021"));
    }
    if lacks("g++") {
        return;
    }
    let sandbox = seven();
    let source = "#include <cstdio>\nint main() { printf(\"%d\", __cplusplus > 202002L ? 7 : 0); }";
    sandbox.write("p/main.cpp", source).run(JUDGE).success().stderr("");
    let table = "[cpp]\nstandards = [\"-std=gnu++77\", \"-std=gnu++2b\"]";
    sandbox.write(".judge/languages.toml", table).run(JUDGE).success().stderr("");
    sandbox.write("p/main.cpp", "int main() { typo; }").run(JUDGE).code(1).stdout(contains("typo"));
}

#[test]
fn cargo_sets_online_judge_and_keeps_the_users_own_flags() {
    let sandbox = seven();
    sandbox.write("p/Cargo.toml", "[package]\nname = \"p\"\nedition = \"2021\"\n[workspace]");
    let source = "fn main() { print!(\"{}\", 3 * cfg!(ONLINE_JUDGE) as u8 + 4 * cfg!(own) as u8) }";
    sandbox.write("p/src/main.rs", source);
    let line = "judge p -s p/src/main.rs";
    for (name, value) in [("RUSTFLAGS", "--cfg own"), ("CARGO_ENCODED_RUSTFLAGS", "--cfg\x1fown")] {
        let mut command = assert_cmd::Command::from_std(sandbox.command(line));
        command.env(name, value).assert().success();
    }
    for table in ["build", "target.'cfg(unix)'"] {
        for flags in ["\"--cfg own\"", "[\"--cfg\", \"own\"]"] {
            sandbox.write("p/.cargo/config.toml", format!("[{table}]\nrustflags = {flags}"));
            sandbox.run(line).success();
        }
    }
    assert_eq!(sandbox.verdicts(&format!("{line} --debug"), 1), "WA");
}

#[test]
fn messages_name_the_users_file_and_not_a_copy() {
    let programs: [(&str, &str, &[u8]); 4] = [
        ("a.rs", "rustc", b"// \xc7\xd1\nfn main() { panic!() }"),
        ("a.py", "python3", b"# \xc7\xd1\nraise KeyError"),
        ("a.CPP", "g++", b"\nint main() { typo; }"),
        ("a.java", "javac", b"\npublic class Main { int x = typo; }"),
    ];
    for (file, _, source) in programs.into_iter().filter(|(_, tool, _)| !lacks(tool)) {
        let names_it = contains(format!("p/{file}")).and(contains("/source/").not());
        seven().write(&format!("p/{file}"), source).run(JUDGE).code(1).stdout(names_it);
    }
}

#[test]
fn a_string_that_is_not_utf8_is_never_replaced() {
    let sandbox = seven();
    sandbox.write("p/main.rs", b"fn main() { print!(\"{}\", \"\xc7\xd1\".len() + 1) }");
    sandbox.run(JUDGE).code(1).stdout(contains("CE").and(contains("UTF-8")));
}
