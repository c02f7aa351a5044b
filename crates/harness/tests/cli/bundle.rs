use predicates::str::contains;

use crate::sandbox::Sandbox;

const KIT: &str = r#"//! A kit.
mod shape;
mod unused;
pub mod math { pub fn one() -> u8 { 1 } }
pub use shape::Shape as Square;
pub use unused::Unused;
#[macro_export]
macro_rules! two { () => { $crate::math::one() + 1 }; }
"#;
const SHAPE: &str = "pub struct Square;\npub struct Shape;\nimpl Shape {\n    pub fn side(&self) -> u8 { crate::math::one() }\n    /// Never called.\n    pub fn area(&self) {}\n}\n";
const MAIN: &str = "\u{feff}// mod comment;\r
mod outer;\r
#[path = \"elsewhere.rs\"] mod moved;\r
fn main() { println!(\"mod x; kit::y {} {} {}\", outer::inner::side(), kit::two!(), moved::TEXT); }\r
#[cfg(test)]\r
mod tests;\r
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::workspace();
    sandbox
        .write("crates/kit/src/lib.rs", KIT)
        .write("crates/kit/src/shape.rs", SHAPE)
        .write("crates/kit/src/unused.rs", "pub struct Unused;");
    let files = [
        ("src/main.rs", MAIN),
        ("src/outer.rs", "pub mod inner;\n#[test]\nfn a_test() {}"),
        (
            "src/outer/inner/mod.rs",
            "use kit::Square;\npub fn side() -> u8 { Square.side() } // no newline",
        ),
        ("src/elsewhere.rs", "pub const TEXT: &str = \"a\nb\";"),
    ];
    sandbox.solver("a", &files).case("cases/a/1", "", "mod x; kit::y 1 2 a\nb\n");
    sandbox
}

#[test]
fn a_bundle_holds_what_is_used_and_no_more() {
    let sandbox = sandbox();
    sandbox.run("judge a").success();
    let bundle =
        String::from_utf8(sandbox.run("bundle a").success().get_output().stdout.clone()).unwrap();
    assert!(bundle.starts_with("// mod comment;\nmod outer {\n    pub mod inner {"), "{bundle}");
    for absent in ["Unused", "area", "Never called", "test"] {
        assert!(!bundle.contains(absent), "{absent} in {bundle}");
    }
}

#[test]
fn only_a_bundle_that_passes_is_written_and_only_over_a_bundle() {
    let sandbox = sandbox();
    sandbox.write("mine.rs", "// precious").refuses("bundle a -o mine.rs", "not an earlier bundle");
    sandbox.run("bundle a -o out.rs").success();
    let first = sandbox.read("out.rs");
    sandbox.write("crates/solvers/a/src/elsewhere.rs", "pub const TEXT: &str = \"wrong\";");
    sandbox.run("bundle a").code(1).stdout("").stderr(contains("WA"));
    sandbox.run("bundle a -o out.rs").code(1);
    assert_eq!(sandbox.read("out.rs"), first);
    sandbox.run("bundle a -o out.rs --no-judge").success();
    assert!(sandbox.read("out.rs").contains("wrong"));
    sandbox.write("crates/solvers/a/src/elsewhere.rs", "");
    sandbox.run("bundle a").code(1).stderr(contains("--> main (bundled):"));
}

#[test]
fn what_cannot_be_bundled_is_named() {
    let sandbox = sandbox();
    let manifest = sandbox.read("crates/solvers/a/Cargo.toml") + "big-num = \"1\"\n";
    sandbox.write("crates/solvers/a/Cargo.toml", manifest);
    let mistakes = [
        ("use big_num::Int;".to_string(), "the crate `big-num`"),
        ("#[path = \"elsewhere.rs\"] mod again;".into(), "include itself"),
        ("mod absent;".into(), "`mod absent;` has no file"),
        (format!("const {}: u8 = 0;", "X".repeat(70_000)), "judges take 64000"),
    ];
    for (source, message) in mistakes {
        sandbox.write("crates/solvers/a/src/elsewhere.rs", source).refuses("bundle a", message);
    }
}

#[test]
fn an_unchanged_copy_is_replaced_until_someone_edits_it() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "1").write("t/main.sh", "cat").run("bundle t -o submit.sh").success();
    sandbox.write("t/main.sh", "cat -").run("bundle t -o submit.sh").success();
    assert_eq!(sandbox.read("submit.sh"), "cat -");
    sandbox.write("submit.sh", "mine").refuses("bundle t -o submit.sh", "not an earlier bundle");
    sandbox.refuses("bundle t -o t/main.sh --force", "is the source itself");
}
