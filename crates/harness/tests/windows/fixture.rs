//! The programs that the tests judge, chosen by the first argument.

use std::hint::black_box;
use std::io::{Write, stdin, stdout};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

pub fn run(arguments: &[String]) {
    let numbers = || {
        let input = std::io::read_to_string(stdin()).unwrap();
        Vec::from_iter(input.split_whitespace().map(|word| word.parse::<i64>().unwrap()))
    };
    match &*arguments[0] {
        "sum" => print!("{}\r\n", numbers()[1..].iter().sum::<i64>()),
        "sum-of-positives" => {
            println!("{}", numbers()[1..].iter().filter(|n| **n > 0).sum::<i64>())
        }
        "sleep" => thread::sleep(Duration::from_secs(600)),
        "flood" => while stdout().write_all(&[b'x'; 1 << 16]).is_ok() {},
        "hog" => {
            black_box(vec![1u8; 300 << 20].leak());
            thread::sleep(Duration::from_secs(600));
        }
        "half-a-hog" => {
            black_box(vec![1u8; 80 << 20].leak());
            run(&["sleep".into()]);
        }
        "two-halves" => {
            let mut child = Command::new(env::current_exe().unwrap());
            child.args(["fixture", "half-a-hog"]).spawn().map(drop).unwrap();
            run(&["half-a-hog".into()]);
        }
        "exit-3" => {
            eprintln!("the last words");
            process::exit(3)
        }
        // Wine loses the exit code of a real overflow.
        "exit-as-overflowed" => process::exit(0xC000_00FD_u32 as i32),
        "bad-pointer" => write_through_a_bad_pointer(),
        "divide" => divide_by_zero(),
        "recurse" => println!("{}", recurse(200_000)),
        "compile" => drop(fs::copy(env::current_exe().unwrap(), &arguments[1]).unwrap()),
        // The child holds a lock on the file that is named next, for as long as it lives.
        kind @ ("leave-child" | "leave-child-and-sleep") => {
            let mut child = Command::new(env::current_exe().unwrap());
            child.args(["fixture", "lock", &arguments[1]]).spawn().map(drop).unwrap();
            while fs::metadata(&arguments[1]).unwrap().len() == 0 {
                thread::sleep(Duration::from_millis(10));
            }
            run(&[if kind == "leave-child" { "sum" } else { "sleep" }.into()]);
        }
        "lock" => {
            let mut file = fs::File::create(&arguments[1]).unwrap();
            file.lock().and_then(|()| file.write_all(b"locked")).unwrap();
            run(&["sleep".into()]);
        }
        "interactor" => {
            println!("21");
            process::exit(if line() == "42" { 0 } else { 1 })
        }
        "times" => {
            println!("{}", line().parse::<i64>().unwrap() * arguments[1].parse::<i64>().unwrap())
        }
        other => unreachable!("{other}"),
    }
}

fn line() -> String {
    stdin().lines().next().unwrap().unwrap()
}

fn recurse(depth: u64) -> u64 {
    let frame = black_box([depth; 16]);
    if depth == 0 { 3 } else { black_box(recurse(depth - 1)).min(black_box(&frame)[3] + 3) }
}

#[allow(unsafe_code)]
fn write_through_a_bad_pointer() {
    // SAFETY: there is none; the program is meant to crash.
    unsafe { std::ptr::write_volatile(black_box(8usize) as *mut u8, 1) }
}

/// Rust's own division would panic before the processor saw it.
#[allow(unsafe_code)]
fn divide_by_zero() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the program ends here.
    unsafe {
        std::arch::asm!("xor ecx, ecx", "div ecx", options(noreturn))
    }
}
