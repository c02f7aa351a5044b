//! Exits with 0 if the reals of two files agree to 1e-6.

fn main() {
    let read = |index| std::fs::read_to_string(std::env::args().nth(index).unwrap()).unwrap();
    let (ours, theirs) = (read(1), read(2));
    for (a, b) in ours.split_ascii_whitespace().zip(theirs.split_ascii_whitespace()) {
        assert!((a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs() <= 1e-6);
    }
}
