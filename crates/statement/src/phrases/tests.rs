use super::*;
use crate::text::{self, tex};

#[test]
fn each_row_takes_its_example() {
    let misses = ROWS.iter().flatten().filter(|row| {
        let tokens = text::tokens(&tex::plain(row.example));
        let found = pattern::longest(&row.pattern, &tokens);
        let rivals = if (row.role as usize) < Role::Structure as usize {
            ROWS[..Role::Structure as usize].iter().flatten().collect()
        } else {
            Vec::from_iter(&ROWS[row.role as usize])
        };
        let winner = longest(rivals.into_iter(), &tokens).map(|(own, _)| (own.role, own.meaning));
        found.is_none() || winner != Some((row.role, row.meaning))
    });
    assert_eq!(Vec::from_iter(misses.map(|row| row.example)), [""; 0]);
}
