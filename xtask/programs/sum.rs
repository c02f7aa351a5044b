//! Adds up an array, as a contestant would.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut sum = 0;
    for word in input.split_ascii_whitespace().skip(1) {
        sum += word.parse::<i64>().unwrap();
    }
    println!("{sum}");
}
