//! A right solution in the style of a first attempt. src/bugs.rs plants mistakes in it.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let maps: usize = words.next().unwrap().parse().unwrap();
    let mut mine = [[false; 102]; 102];
    let mut out = String::new();
    for _ in 0..maps {
        let [width, height] = [(); 2].map(|()| words.next().unwrap().parse::<usize>().unwrap());
        mine.fill([false; 102]);
        for r in 1..=height {
            for (c, cell) in words.next().unwrap().bytes().enumerate() {
                mine[r][c + 1] = cell == b'*';
            }
        }
        for r in 1..=height {
            for c in 1..=width {
                let mut count = 0;
                for (y, x) in (0..9).map(|k| (r + k / 3 - 1, c + k % 3 - 1)) {
                    count += u8::from(mine[y][x]);
                }
                out.push(match count {
                    _ if mine[r][c] => '*',
                    0 => '.',
                    _ => (b'0' + count) as char,
                });
            }
            out.push('\n');
        }
    }
    print!("{out}");
}
