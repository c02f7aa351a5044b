//! Does as many steps of work as the input says, times its argument in percent, and prints `ok`.

fn main() {
    let steps: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let percent: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let state = (0..steps * percent / 100).fold(1u64, |state, step| (state ^ step).wrapping_mul(state | 3));
    std::hint::black_box(state);
    println!("ok");
}
