//! The judge on Windows. It needs no compiler or shell, so it runs under Wine too.

mod fixture;
mod folder;

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

use folder::{Folder, fixture};

macro_rules! run_tests {
    ($($test:ident),*) => {
        $($test(); println!("test {} ... ok", stringify!($test));)*
    };
}

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1));
    if arguments.first().is_some_and(|first| first == "fixture") {
        fixture::run(&arguments[1..]);
    } else if cfg!(windows) {
        run_tests!(
            every_verdict_is_given,
            a_built_program_has_a_deep_stack,
            no_process_is_left_behind,
            a_killed_judge_leaves_none_either,
            add_stores_lf_and_overwrites_nothing,
            forbidden_names_are_refused,
            stress_shrinks_with_a_shape,
            a_dialogue_is_judged
        );
    }
}

fn every_verdict_is_given() {
    let folder = Folder::new();
    let right = folder.judge(&["--cmd", &fixture("sum")], 0);
    assert_eq!([&right["case"], &right["verdict"]], ["예제/1", "AC"]);
    for (program, verdict, words) in [
        ("times 2", "WA", ""),
        ("sleep", "TLE", ""),
        ("flood", "OLE", ""),
        ("hog", "MLE", ""),
        ("two-halves", "MLE", ""),
        ("exit-3", "RE", "exit code 3"),
        ("bad-pointer", "RE", "an access violation"),
        ("divide", "RE", "a division by zero"),
        ("exit-as-overflowed", "RE", "a stack overflow"),
    ] {
        let result = folder.judge(&["--cmd", &fixture(program), "--memory-limit", "128MiB"], 1);
        assert_eq!(result["verdict"], verdict, "{result}");
        assert!(result.to_string().contains(words), "{result}");
    }
    assert!(folder.run(&["judge", ".", "--cmd", &fixture("exit-3")], 1).contains("the last words"));
    let table = folder.source("main", "sum").read(".judge/languages.toml");
    folder.write(".judge/languages.toml", table.replace("fixture compile", "fixture exit-3"));
    assert_eq!(folder.judge(&[], 1)["verdict"], "CE");
}

fn a_built_program_has_a_deep_stack() {
    let folder = Folder::new();
    assert_ne!(folder.judge(&["--cmd", &fixture("recurse")], 1)["verdict"], "AC");
    assert_eq!(folder.source("main", "recurse").judge(&[], 0)["verdict"], "AC");
}

fn no_process_is_left_behind() {
    let folder = Folder::new();
    let lock = folder.write(".lock", "").path(".lock");
    folder.judge(&["--cmd", &fixture(&format!("leave-child \"{}\"", lock.display()))], 0);
    wait_until(|| File::open(&lock).unwrap().try_lock().is_ok());
    assert_eq!(folder.read(".lock"), "locked");
}

fn a_killed_judge_leaves_none_either() {
    let folder = Folder::new();
    let lock = folder.write(".lock", "").path(".lock");
    let program = fixture(&format!("leave-child-and-sleep \"{}\"", lock.display()));
    let mut judge = folder.command(&["judge", ".", "--cmd", &program, "--time-limit", "100s"]);
    let mut judge = judge.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| lock.metadata().unwrap().len() > 0);
    assert!(File::open(&lock).unwrap().try_lock().is_err());
    judge.kill().and_then(|()| judge.wait()).unwrap();
    wait_until(|| File::open(&lock).unwrap().try_lock().is_ok());
}

fn add_stores_lf_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.source("main", "sum").write(".a", "1\r\n5\r\n").write(".b", "1\n6\n");
    let add = |name, input| ["add", ".", name, "--from", r".\main.main", "--input", input];
    folder.run(&add("five", ".a"), 0);
    folder.run(&add("FIVE", ".b"), 2);
    assert_eq!([folder.read("five.in"), folder.read("five.out")], ["1\n5\n", "5\n"]);
    let replace = [&add("five", ".b")[..], &["--force"]].concat();
    let reader = File::open(folder.path("five.in")).unwrap();
    assert!(folder.run(&replace, 2).contains("is open in another program"));
    drop(reader);
    folder.run(&["judge", "."], 0);
    folder.run(&replace, 0);
    assert_eq!([folder.read("five.in"), folder.read("five.out")], ["1\n6\n", "6\n"]);
}

fn forbidden_names_are_refused() {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(File::create(folder.path("../cases.zip")).unwrap());
    for name in ["aux.in", "a:b.in", "good.in", "good.out"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(name.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let imported = folder.command(&["import", ".", r"..\cases.zip"]).output().unwrap();
    let imported = String::from_utf8([imported.stdout, imported.stderr].concat()).unwrap();
    assert!(imported.contains("`aux.in`") && imported.contains("a:b.in"), "{imported}");
    assert_eq!(folder.read("good.in"), "good.in\n");
    assert!(folder.run(&["new", "con"], 2).contains("Windows allows no"));
    assert!(folder.run(&["add", ".", "a:b", "--input", "NUL"], 2).contains("Windows allows no"));
}

fn stress_shrinks_with_a_shape() {
    let folder = Folder::new();
    folder.source("main", "sum-of-positives").source("brute", "sum");
    folder.write("input.shape", "N\nA[N]\n1 <= N <= 50\n-100 <= A <= 100\n");
    folder.run(&["stress", ".", "--seed", "1", "--save", "found"], 1);
    assert_eq!([folder.read("found.in"), folder.read("found.out")], ["1\n-1\n", "-1\n"]);
}

fn a_dialogue_is_judged() {
    let folder = Folder::new();
    folder.source("interact", "interactor");
    assert_eq!(folder.judge(&["--cmd", &fixture("times 2")], 0)["verdict"], "AC");
    assert_eq!(folder.judge(&["--cmd", &fixture("times 3")], 1)["verdict"], "WA");
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came about");
        thread::sleep(Duration::from_millis(20));
    }
}
