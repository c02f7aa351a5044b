use std::process::Command;

use crate::sandbox::{Sandbox, lacks};

const HOSTILE: &str = "<script>alert(1)<|script> & ]]> ``` *x*";

/// Compares a right solution with one that prints markup and invalid bytes.
fn report(flag: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let output = [b"\x00\x1b\xff\xef\xbf\xbe", HOSTILE.as_bytes()].concat();
    sandbox
        .case(&format!("t/{HOSTILE}"), output, "x\n")
        .write("t/<img src=x>.sh", "tee /dev/stderr")
        .write("t/right.sh", "echo x");
    sandbox.run(&format!("compare t --runs 2 {flag} report.html")).code(1);
    let text = sandbox.read("report.html");
    (sandbox, text)
}

#[test]
fn junit_is_valid_whatever_a_solver_prints() {
    let (_, xml) = report("--junit");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let root = document.root_element();
    assert_eq!([root.attribute("tests"), root.attribute("failures")], [Some("2"), Some("1")]);
    let failure = root.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(HOSTILE));
    assert!(failure.text().unwrap().contains("\\x00\\x1b\\xff\\u{fffe}<script>"));
}

#[test]
fn markdown_keeps_names_and_output_as_text() {
    let (_, markdown) = report("--markdown");
    assert!(
        markdown.contains(
            "| &lt;script&gt;alert(1)&lt;\\|script&gt; &amp; \\]\\]&gt; \\`\\`\\` \\*x\\* | WA "
        ),
        "{markdown}"
    );
    assert!(
        markdown.contains("\n````text\n") && markdown.contains("| 1 | right.sh |"),
        "{markdown}"
    );
}

#[test]
fn a_run_that_broke_off_replaces_the_older_report() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "1").run("judge t --cmd cat --junit report.xml").success();
    sandbox.run("judge missing --cmd true --junit report.xml").code(2);
    assert!(sandbox.read("report.xml").contains("errors=\"1\""));
}

#[test]
fn the_page_works_in_a_browser_as_narrow_as_a_phone() {
    // Ubuntu's AppArmor lets Chrome make its sandbox, and not a Chromium that was only unpacked.
    let browser = if which::which("google-chrome").is_ok() { "google-chrome" } else { "chromium" };
    if lacks(browser) {
        return;
    }
    let (sandbox, page) = report("--html");
    assert!(
        !page.contains("<script")
            && !page.contains("<img")
            && !page.contains("http:")
            && !page.contains("https:")
    );
    let probe = "<iframe src=report.html width=360 onload=\"
        const page = this.contentDocument, count = query => page.querySelectorAll(query).length;
        const shade = () => this.contentWindow.getComputedStyle(page.body).backgroundColor;
        document.title = ['fits', page.documentElement.scrollWidth <= 360, 'bars', count('svg rect'), 'marked',
            count('.wrongcell') > 0, 'foreign', count('script, img'), 'on', shade()].join(' ')\"></iframe>";
    sandbox.write("probe.html", probe);
    for (scheme, background) in [(1, "rgb(255, 255, 255)"), (0, "rgb(18, 22, 28)")] {
        let mut browser = Command::new(browser);
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        browser.args([
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--allow-file-access-from-files",
        ]);
        browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        browser
            .arg(format!("--blink-settings=preferredColorScheme={scheme}"))
            .arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        let dom = String::from_utf8(
            browser.arg("--dump-dom").arg(sandbox.path("probe.html")).output().unwrap().stdout,
        )
        .unwrap();
        assert!(
            dom.contains(&format!(
                "<title>fits true bars 2 marked true foreign 0 on {background}<"
            )),
            "{dom}"
        );
    }
}

#[test]
fn a_report_never_lands_on_a_case_or_a_source() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "1").write("a.cpp", "mine");
    sandbox.refuses("judge t --cmd cat --json t/1.out", "would overwrite t/1.out");
    sandbox.refuses("judge t --cmd cat --html a.cpp", "would overwrite a.cpp");
    sandbox.refuses("judge t --cmd cat --json - --junit -", "two reports");
    assert_eq!([sandbox.read("t/1.out"), sandbox.read("a.cpp")], ["1", "mine"]);
}

#[test]
fn a_report_replaces_an_earlier_one_but_no_notes_or_class_list() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "1").write("notes.txt", "mine").write("class.csv", "name\n민지");
    sandbox.refuses("judge t --cmd cat --json notes.txt", "would overwrite notes.txt");
    sandbox.refuses("judge t --cmd cat --csv class.csv", "would overwrite class.csv");
    let all =
        "judge t --cmd cat --csv new/c --json new/j --junit new/x --html new/h --markdown new/m";
    sandbox.run(all).success();
    sandbox.run(all).success();
    assert_eq!(sandbox.files("new"), ["c", "h", "j", "m", "x"]);
}

#[test]
fn a_report_that_was_edited_is_kept_whatever_its_name() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "1");
    let names =
        ["--csv a.csv", "--json a.json", "--junit a.xml", "--html a.html", "--markdown a.md"];
    for asked in names {
        let (line, file) = (format!("judge t --cmd cat {asked}"), asked.split_once(' ').unwrap().1);
        sandbox.run(&line).success();
        let edited = sandbox.read(file).replacen("cat", "cat, handed in late", 1);
        sandbox.write(file, &edited).refuses(&line, &format!("would overwrite {file}"));
        assert_eq!(sandbox.read(file), edited);
    }
    sandbox.refuses("judge t --cmd cat --json r --html ./r", "two reports");
}

#[test]
fn a_sealed_report_is_known_on_another_machine() {
    let sandbox = Sandbox::new();
    let line = "judge t --cmd cat --json j --junit x --html h --markdown m";
    sandbox.case("t/1", "1", "1").run(line).success();
    std::fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write("m", sandbox.read("m").replace('\n', "\r\n")).run(line).success();
}

#[test]
fn a_report_of_part_of_a_run_says_so_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1", "2").case("t/big/2", "1", "1").write("t/main.sh", "cat");
    for (arguments, code, words) in [
        ("t --case big", 0, "took only 1 of 2 cases"),
        ("t --fail-fast -j 1", 1, "stopped it at the first unexpected verdict"),
        ("t/big", 0, "has only some of its problem"),
    ] {
        let line = format!("judge {arguments} --csv c --json j --junit x --html h --markdown m");
        sandbox.run(&line).code(code).stdout(predicates::str::contains(words));
        for file in ["c", "j", "x", "h", "m"] {
            assert!(sandbox.read(file).contains(words), "{arguments}: {}", sandbox.read(file));
        }
    }
    assert!(sandbox.json("judge t", 1)["partial"].is_null());
}
