//! `new --statement`.

use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

const PAGE: &str = "# Sum\n\nTime limit: 3 seconds\n\n## Constraints\n\n- $0 \\le N \\le 100$\n- $1 \\le A_i \\le 10^{12}$\n\n\
    ## Input\n\n```\nN\nA_1 A_2 ... A_N\n```\n\n## Output\n\nPrint the sum.\n\n\
    ## Sample Input 1\n\n```\n2\n1000000000000 2\n```\n\n## Sample Output 1\n\n```\n1000000000002\n```\n\n\
    ## Sample Input 2\n\n```\n0\n\n```\n\n## Sample Output 2\n\n```\n0\n```\n";

#[test]
fn a_new_source_reads_its_samples_in_each_language() {
    let endings = [
        ("g++", "cpp", "main.cpp", "cout << accumulate(A.begin(), A.end(), 0LL);"),
        ("javac", "java", "Main.java", "System.out.println(Arrays.stream(A).sum());"),
        ("rustc", "rs", "main.rs", "println!(\"{}\", a.iter().sum::<i64>());"),
        ("python3", "py", "main.py", "print(sum(A))"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("page.md", PAGE);
    for (_, language, file, ending) in endings.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        sandbox
            .run(&format!("new {language} --lang {language} --statement page.md"))
            .success()
            .stderr("");
        let (path, source) =
            (format!("{language}/{file}"), sandbox.read(&format!("{language}/{file}")));
        let (start, end) = source
            .split_at(source.rfind("\n\n ").max(source.rfind("\n\n}")).unwrap_or(source.len()));
        sandbox.write(&path, format!("{start}\n{ending}{end}"));
        assert_eq!(sandbox.verdicts(&format!("judge {language}"), 0), "AC AC", "{source}");
        assert!(sandbox.read(&format!("{language}/problem.toml")).contains("\"3s\""));
    }
    sandbox.refuses("new a b --statement page.md", "give one name");
    sandbox.refuses("new a --statement missing.md", "missing.md");
    assert!(!sandbox.path("a").exists());
}

#[test]
fn the_code_goes_where_a_template_marks_the_place() {
    let sandbox = Sandbox::new();
    let template = b"// \xb0\xa1\r\n#define A first\r\nusing namespace std;\r\nvoid solve() {\r\n\t// {input}\r\n}\r\n";
    sandbox.write("page.md", PAGE).write(".judge/template.cpp", template);
    sandbox.run("new p --statement page.md").success();
    let code = b"{\r\n\tcin.tie(nullptr)->sync_with_stdio(false);\r\n\tint N;\r\n\tcin >> N;\r\n\t\
        vector<long long> A_(N);\r\n\tfor (int i = 0; i < N; i++) cin >> A_[i];\r\n\r\n}\r\n";
    let source = std::fs::read(sandbox.path("p/main.cpp")).unwrap();
    assert!(
        source.starts_with(&template[..20]) && source.ends_with(code),
        "{}",
        source.escape_ascii()
    );
}

#[test]
fn a_template_that_reads_bytes_gets_a_way_to_read_text() {
    let sandbox = Sandbox::new();
    let template = "import sys\ninput = sys.stdin.buffer.readline\n# {input}\n";
    sandbox.write("page.md", PAGE).write(".judge/template.py", template);
    sandbox.run("new p --statement page.md").success();
    assert!(sandbox.read("p/main.py").contains("buffer.readline\ninput = sys.stdin.readline\n"));
}

#[test]
fn a_template_stays_as_it_is_where_the_code_is_unsure_or_has_no_place() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", PAGE).write(".judge/template.py", "pass\n");
    sandbox
        .run("new unmarked --statement page.md")
        .success()
        .stderr(contains("put a line `# {input}` in .judge/template.py"));
    assert_eq!(sandbox.read("unmarked/main.py"), "pass\n");

    let vague = PAGE.replace("```\nN\nA_1 A_2 ... A_N\n```", "Some numbers.");
    sandbox.write(".judge/template.py", "# {input}\npass\n");
    sandbox
        .pipe("new vague --statement -", &vague)
        .success()
        .stderr(contains("its layout is unsure"));
    assert_eq!(sandbox.read("vague/main.py"), "# {input}\npass\n");
    sandbox.run("new plain --lang cpp").success();
    assert!(!sandbox.read("plain/main.cpp").contains("{input}"));
}
