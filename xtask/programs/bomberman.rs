//! A right solution in the style of a first attempt. src/bugs.rs plants mistakes in it.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let [rows, columns, n] = [(); 3].map(|()| words.next().unwrap().parse::<usize>().unwrap());
    let mut grid: Vec<Vec<u8>> = words.map(Vec::from).collect();
    let rounds = if n == 1 { 0 } else { 2 - n / 2 % 2 };
    for _ in 0..rounds {
        let mut hits = vec![vec![0u8; columns]; rows];
        for (r, c) in (0..rows * columns).map(|k| (k / columns, k % columns)) {
            if grid[r][c] != b'O' {
                continue;
            }
            let beside = [(r, c), (r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))];
            for (y, x) in beside.into_iter().filter(|&(y, x)| y < rows && x < columns) {
                hits[y][x] += 1;
            }
        }
        let cell = |&hits: &u8| if hits > 0 { b'.' } else { b'O' };
        grid = hits.iter().map(|row| row.iter().map(cell).collect()).collect();
    }
    if n % 2 == 0 {
        grid = vec![vec![b'O'; columns]; rows];
    }
    println!("{}", String::from_utf8(grid.join(&b'\n')).unwrap());
}
