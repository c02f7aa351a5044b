use std::io::{Cursor, Write};

use predicates::prelude::*;
use predicates::str::contains;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::sandbox::Sandbox;

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn it_overwrites_nothing_and_changes_nothing_the_second_time() {
    let sandbox = Sandbox::workspace();
    sandbox.solver("a", &[("alt/validate.sh", "! grep bad")]).case("cases/a/1", "mine\n", "mine\n");
    sandbox
        .case("from/1", "theirs\r\n", "theirs")
        .case("from/2", "mine", "mine")
        .case("from/3", "bad", "")
        .case("from/4", "mine", "other");
    sandbox.write("from/in/x.txt", "x").write("from/out/x.txt", "x");
    sandbox.run("import a from").code(1).stdout(contains("2 cases added, 1 skipped, 2 rejected"));
    let files = sandbox.files("cases/a");
    assert_eq!(files, ["1-2.in", "1-2.out", "1.in", "1.out", "x.in", "x.out"]);
    assert_eq!(
        [sandbox.read("cases/a/1.in"), sandbox.read("cases/a/1-2.in")],
        ["mine\n", "theirs\n"]
    );
    sandbox.run("import a from").stdout(contains("0 cases added, 3 skipped, 2 rejected"));
    assert_eq!(sandbox.files("cases/a"), files);
}

#[test]
fn a_zip_makes_a_problem_and_stays_inside_it() {
    let sandbox = Sandbox::workspace();
    let escape = sandbox.path("escaped.in").display().to_string();
    let entries = [
        ("시험/01", "1"),
        ("시험\\01.a", "template"),
        ("__MACOSX/시험/._01", ""),
        ("../../../../../escaped.in", ""),
        (&escape, ""),
    ];
    sandbox.write("tests.zip", zip(&entries));
    sandbox
        .run("import fresh tests.zip")
        .code(1)
        .stdout(contains("1 case added, 0 skipped, 2 rejected"));
    assert!(!sandbox.files("").iter().any(|file| file.contains("escaped")));
    assert_eq!(sandbox.files("cases/fresh"), ["01.in", "01.out", "problem.toml"]);
    assert_eq!(sandbox.verdicts("judge fresh", 0), "AC");
}

#[test]
fn an_archive_that_is_too_large_or_lies_is_refused() {
    let sandbox = Sandbox::workspace();
    let claiming = |size: u32| {
        let mut bytes = zip(&[("1.in", &"x".repeat(5000)), ("1.out", "")]);
        let entries: Vec<usize> =
            (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
        entries.iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
        bytes
    };
    sandbox
        .write("huge.zip", claiming(4_000_000_000))
        .write("liar.zip", claiming(1))
        .write("text.zip", "hello")
        .write("empty.zip", zip(&[("a.txt", "")]));
    sandbox.refuses("import a huge.zip", "past the limit of 4.0 GiB");
    sandbox.refuses("import a liar.zip", "cannot unpack");
    sandbox.refuses("import a text.zip", "neither a folder nor a zip");
    sandbox
        .run("import a empty.zip")
        .code(2)
        .stderr(contains("empty.zip has no cases").and(contains("a.txt")));
    assert!(!sandbox.path("cases").exists());
}

#[test]
fn names_that_are_not_utf_8_keep_their_bytes() {
    let names: [(&[u8], &str); 3] = [
        (b"\xbf\xb9\xc1\xa61", "%BF%B9%C1%A61"),
        (b"%B0\xb0", "%25B0%B0"),
        (b"\x83\x54\x95\x5c", "%83T%95%5C"),
    ];
    for (saved, name) in names {
        let stand_in = "Z".repeat(saved.len());
        let mut bytes = zip(&[(&format!("{stand_in}.in"), "1"), (&format!("{stand_in}.out"), "1")]);
        while let Some(at) = bytes.windows(saved.len()).position(|part| part == stand_in.as_bytes())
        {
            bytes[at..at + saved.len()].copy_from_slice(saved);
        }
        let sandbox = Sandbox::workspace();
        sandbox.write("a.zip", bytes).run("import a a.zip").success();
        assert_eq!(sandbox.files("cases/a")[0], format!("{name}.in"));
    }
}
