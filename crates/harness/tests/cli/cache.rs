//! A build is reused only while all that it depended on is as it was.

use std::fs;

use assert_cmd::assert::OutputAssertExt;

use crate::sandbox::{Sandbox, lacks, printing};

const PRINTS_N: &str = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";

fn sandbox(head: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "1").write("s/a.c", format!("{head}\n{PRINTS_N}"));
    sandbox
}

#[test]
fn a_header_found_through_a_variable_or_a_flag_counts() {
    if lacks("gcc") {
        return;
    }
    let sandbox = sandbox("#include \"n.h\"");
    let judge = |folder: &str, code| {
        sandbox
            .command("judge t -s s/a.c")
            .env("C_INCLUDE_PATH", sandbox.path(folder))
            .assert()
            .code(code)
    };
    sandbox.write("one/n.h", "#define N 1").write("two/n.h", "#define N 2");
    judge("one", 0);
    judge("two", 1);
    sandbox.write("one/n.h", "#define N 3");
    judge("one", 1);
    // A header that comes to stand earlier in the search hides the one that was read.
    sandbox.write("s/n.h", "#define N 1");
    judge("one", 0);

    fs::remove_file(sandbox.path("s/n.h")).unwrap();
    let table = format!(
        "[c]\ncompile = \"gcc -isystem '{}' -MMD -MF program.d -o {{out}}/program {{source}}\"",
        sandbox.path("two").display()
    );
    sandbox.write(".judge/languages.toml", table).run("judge t -s s/a.c").code(1);
    sandbox.write("two/n.h", "#define N 1").run("judge t -s s/a.c").success();
}

#[test]
fn a_header_that_was_missed_counts() {
    if lacks("gcc") {
        return;
    }
    for (name, file) in [("\"../lib/n.h\"", "lib/n.h"), ("<deep/n.h>", "s/deep/n.h")] {
        let sandbox = sandbox(&format!(
            "#define H {name}\n#if __has_include(H)\n#define N 2\n#else\n#define N 1\n#endif"
        ));
        sandbox.run("judge t -s s/a.c").success();
        sandbox.write(file, "").run("judge t -s s/a.c").code(1);
    }
}

#[test]
fn a_header_saved_during_the_build_counts() {
    if lacks("gcc") {
        return;
    }
    let sandbox = sandbox("#include \"n.h\"");
    let table = r##"[c]
compile = '''sh -c 'gcc -MD -MF program.d -o program "$1/a.c"; echo "#define N 2" > "$1/n.h"' {out} {dir}'''"##;
    sandbox.write(".judge/languages.toml", table).write("s/n.h", "#define N 1");
    sandbox.run("judge t -s s/a.c").code(1);
    sandbox.run("judge t -s s/a.c").code(1);
}

#[test]
fn a_module_counts_where_the_compiler_lists_nothing() {
    let sandbox = Sandbox::new();
    let table = "[say]\nextensions = [\"say\"]\ncompile = '''sh -c 'cat \"$1/$(cat \"$2\").say\" > said' {out} {dir} {source}'''\nrun = \"cat {out}/said\"";
    sandbox.write(".judge/languages.toml", table).case("t/1", "", "1").write("a.say", "lib/word");
    sandbox.write("lib/word.say", "1").run("judge t -s a.say").success();
    sandbox.write("lib/word.say", "2").run("judge t -s a.say").code(1);
}

#[test]
fn a_class_on_the_classpath_counts() {
    if lacks("javac") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "1").write(
        "s/Main.java",
        "class Main { public static void main(String[] a) { System.out.print(Lib.N); } }",
    );
    for n in [1, 2] {
        sandbox.write("lib/Lib.java", format!("class Lib {{ static int N = {n}; }}"));
        sandbox
            .command("judge t -s s/Main.java --time-limit 30s")
            .env("CLASSPATH", sandbox.path("lib"))
            .assert()
            .code(n - 1);
    }
}

#[test]
fn a_variable_that_rust_reads_counts() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "1").write("a.rs", "fn main() { print!(env!(\"WORD\")) }");
    for n in [1, 2] {
        sandbox.command("judge t -s a.rs").env("WORD", n.to_string()).assert().code(n - 1);
    }
}

#[test]
fn a_damaged_entry_is_rebuilt_and_a_sound_one_is_not() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "hi").write("a.rs", printing("hi"));
    let named = |name: &str| {
        Vec::from_iter(sandbox.files("").into_iter().filter(|file| file.ends_with(name)))
    };
    for (damaged, builds) in
        [("/nothing", 1), ("/program", 1), ("/stamp", 2), ("/nothing", 3), ("/nothing", 3)]
    {
        sandbox.run("judge t -s a.rs").success();
        assert_eq!(named("/stamp").len(), builds);
        for file in named(damaged) {
            sandbox.write(&file, "");
        }
    }
}

#[test]
fn an_older_file_moved_into_a_crate_is_built() {
    let sandbox = Sandbox::workspace();
    let main = |offset| format!("fn main() {{ print!(\"{{}}\", kit::N + {offset}) }}");
    sandbox.write("old-main.rs", main(1)).write("old-kit.rs", "pub const N: u8 = 0;");
    sandbox
        .write("crates/kit/src/lib.rs", "pub const N: u8 = 1;")
        .solver("a", &[("src/main.rs", &main(0))]);
    sandbox.case("cases/a/1", "", "1").run("judge").success();
    fs::rename(sandbox.path("old-main.rs"), sandbox.path("crates/solvers/a/src/main.rs")).unwrap();
    sandbox.run("judge").code(1);
    // Cargo rebuilds the solver for its own sake, and would link it to the old library.
    fs::rename(sandbox.path("old-kit.rs"), sandbox.path("crates/kit/src/lib.rs")).unwrap();
    sandbox.write("crates/solvers/a/src/main.rs", main(1) + "\n").run("judge").success();
}

#[test]
fn verbose_tells_each_command_and_why_a_build_is_reused() {
    use predicates::prelude::*;
    use predicates::str::contains;
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("a.c", "#include \"a.h\"\nint main() { return 0; }")
        .write("a.h", "")
        .case("1", "", "");
    let judge = || sandbox.run("judge . -s a.c -v").success();
    judge().stderr(contains("a.c: reusing no build, as none was made").and(contains("gcc")));
    judge().stderr(
        contains("as nothing that it was made from has changed").and(contains("+ running")),
    );
    sandbox.write("a.h", "int x;");
    judge().stderr(contains("a.h has changed"));
    sandbox.run("judge . -s a.c").success().stderr("");
}
