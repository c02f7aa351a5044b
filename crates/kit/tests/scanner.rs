use kit::{Grid, Result, Scanner};
use std::io::{Cursor, Read};

/// Hands out one byte at a time, as a slow pipe might.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn read_grid(mut input: Scanner, strict: bool) -> Result<Grid> {
    if strict {
        input.strict();
    }
    let height = input.int_in(1..=usize::MAX, "H")?;
    let width = input.int_in(1..=usize::MAX, "W")?;
    input.end_line()?;
    let grid = input.grid_of(height, width, b".O")?;
    input.finish()?;
    Ok(grid)
}

#[track_caller]
fn check(text: &str, strict: bool, expected: &str) {
    let bytes = || Cursor::new(text.as_bytes().to_vec());
    for input in [Scanner::new(bytes()), Scanner::new(Trickle(bytes()))] {
        let found = match read_grid(input, strict) {
            Ok(grid) => String::from_utf8(grid.text().to_vec()).unwrap(),
            Err(error) => error.to_string(),
        };
        assert!(found.starts_with(expected), "{text:?} gave {found:?}");
    }
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    for strict in [false, true] {
        check("2 2\n.O\nO.\n", strict, ".O\nO.\n");
        check("\u{feff}2 2\r\n.O\r\nO.", strict, ".O\nO.\n");
        check("2 2 \n.O\t\nO. \n\n\n", strict, ".O\nO.\n");
    }
    check("\u{feff}\n 2  2\n\n.O\n\nO.\n", false, ".O\nO.\n");
}

#[test]
fn errors_name_the_place() {
    check("", false, "line 1: expected H, found the end of the input");
    check("-2 2\n", false, "line 1: expected H, a plain integer from 1");
    check("2 2\n.O\nO\n", false, "line 3: expected row 2 of 2, 2 wide, found `O`");
    check("2 2\n.O\n", false, "line 3: expected row 2 of 2, 2 wide, found the end");
    check("2 2\n.0\nO.\n", false, "line 2, column 2: expected one of `.O`, found `0`");
    check("1 1\n.\n\nx", false, "line 4: expected the end of the input, found `x`");
}

#[test]
fn a_header_alone_allocates_nothing() {
    let huge = usize::MAX;
    check(&format!("{huge} {huge}\n..\n"), false, "line 2: expected row 1");
}

#[test]
fn a_strict_scanner_enforces_the_layout() {
    check("1\n1\n.\n", true, "line 1: expected W, found the end of the line");
    check("1  1\n.\n", true, "line 1: expected W, found a stray space");
    check("1 1 .\n", true, "line 1: expected the end of the line");
    check("1 1\n\n.\n", true, "line 2: expected row 1");
    check("01 1\n.\n", true, "line 1: expected H, a plain integer");
}

#[test]
fn reads_values_across_buffer_ends() {
    let long_word = "x".repeat(200_000);
    let numbers: String = (0..100_000).map(|n| format!("{} ", -n)).collect();
    let mut input = Scanner::new(Cursor::new(format!("{numbers}2.5e3 {long_word} ab cd")));
    for n in 0..100_000 {
        assert_eq!(input.int::<i64>().unwrap(), -n);
    }
    assert_eq!(input.float().unwrap(), 2500.0);
    assert_eq!(input.word().unwrap(), long_word);
    assert_eq!(input.grid(2, 2).unwrap().text(), b"ab\ncd\n");
    assert!(input.at_end().unwrap());
}
