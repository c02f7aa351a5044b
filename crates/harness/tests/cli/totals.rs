//! The limits count all of a solution's processes together, and nothing twice.

use serde_json::Value;

use crate::sandbox::{Sandbox, lacks};

const PRELUDE: &str = "#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
void spin(long microseconds) { while (clock() < microseconds); }
volatile char *fill(long mib) {
    volatile char *bytes = malloc(mib << 20);
    for (long at = 0; at < mib << 20; at += 4096) bytes[at] = 1;
    return bytes;
}
void join(void) { while (wait(0) > 0); }
";
const MEMORY: &str = "--memory-limit 128MiB --time-limit 20s";

/// The result for a C program with this `main`.
#[track_caller]
fn judge(main: &str, flags: &str, verdict: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("a.c", format!("{PRELUDE}int main() {{ {main} }}"));
    let report = sandbox.json(&format!("judge t -s a.c {flags}"), i32::from(verdict != "AC"));
    assert_eq!(report["results"][0]["verdict"], verdict, "{main}: {report}");
    report["results"][0].clone()
}

#[test]
fn memory_is_that_of_all_processes() {
    if lacks("gcc") {
        return;
    }
    for start in ["", "setsid();"] {
        let main = format!(
            "for (int n = 0; n < 4; n++) if (!fork()) {{ {start} fill(50); sleep(5); _exit(0); }}
            join();"
        );
        judge(&main, MEMORY, "MLE");
    }
    let writes_to_its_copy = "volatile char *bytes = fill(80);
        if (!fork()) { for (long at = 0; at < 80 << 20; at += 4096) bytes[at] = 2; sleep(5); }
        join();";
    judge(writes_to_its_copy, MEMORY, "MLE");
}

#[test]
fn memory_that_is_shared_or_used_in_turn_counts_once() {
    if lacks("gcc") {
        return;
    }
    for main in [
        "fill(100); for (int n = 0; n < 8; n++) if (!fork()) { usleep(50000 * n); _exit(0); } join();",
        "fill(100); for (int n = 0; n < 100; n++) { if (!fork()) _exit(0); join(); }",
        "fill(100); if (!vfork()) { usleep(300000); _exit(0); }",
        "for (int n = 0; n < 4; n++) { if (!fork()) { fill(100); usleep(50000); _exit(0); } join(); }",
    ] {
        let kib = judge(main, MEMORY, "AC")["memory_kib"].as_u64().unwrap();
        assert!((100 << 10..115 << 10).contains(&kib), "{main}: {kib} KiB");
    }
}

#[test]
fn time_is_that_of_all_processes_though_nobody_waits_for_them() {
    if lacks("gcc") {
        return;
    }
    let unwaited = "sigaction(SIGCHLD, &(struct sigaction){ .sa_flags = SA_NOCLDWAIT }, 0);";
    for (before, in_the_child) in [
        ("", ""),
        ("", "if (fork()) { usleep(100000); _exit(0); } setsid();"),
        ("signal(SIGCHLD, SIG_IGN);", ""),
        (unwaited, ""),
    ] {
        // The pipe tells of each one's end, whoever its parent is by then.
        let main = format!(
            "{before} for (int n = 0; n < 4; n++) {{
                int ends[2]; pipe(ends);
                if (!fork()) {{ {in_the_child} spin(200000); _exit(0); }}
                close(ends[1]); read(ends[0], ends, 1);
            }}"
        );
        let used = judge(&main, "--time-limit 20s", "AC")["cpu_ms"].as_f64().unwrap();
        assert!((700.0..1200.0).contains(&used), "{main}: {used} ms");
        judge(&main, "--time-limit 600ms", "TLE");
    }
}

#[test]
fn many_short_children_add_up() {
    if lacks("gcc") {
        return;
    }
    let main = "signal(SIGCHLD, SIG_IGN);
        for (int n = 0; n < 100; n++) { if (!fork()) { spin(20000); _exit(0); } join(); }";
    judge(main, "--time-limit 1s", "TLE");
}
