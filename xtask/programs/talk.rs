//! Both sides of a dialogue. With arguments it is the interactor, which asks 100,000 questions.

use std::io::{self, BufRead};

fn main() {
    let mut lines = io::stdin().lock().lines().map(Result::unwrap);
    if std::env::args().len() == 1 {
        return lines.take_while(|line| line != "end").for_each(|line| println!("{line}"));
    }
    for question in 0..100_000 {
        println!("{question}");
        assert_eq!(lines.next(), Some(question.to_string()));
    }
    println!("end");
}
