use super::formats::PAGES;
use super::*;

#[rustfmt::skip]
const PIECES: [&str; 28] = [
    "$", "{", "}", "(", ")", "_", "^", "\\", "`", "\n", "\n```", "<pre>", "<sup>", "\\frac", "\\ldots", " ≤ ", "|", "-", "0",
    "99999999999999999999999999999999999999999", "10^{999}", "é", "줄", "\u{200b}", " N ", " A_{i+1} ", " is a tree", "\nInput\n",
];

fn damage(page: &str, random: &mut fastrand::Rng) -> String {
    let mut letters = Vec::from_iter(page.chars());
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..letters.len());
        let end = letters.len().min(start + random.usize(..6));
        let piece = PIECES[random.usize(..PIECES.len())];
        let times = [0, 1, 1, 1, 2, 300][random.usize(..6)];
        letters.splice(start..end, piece.repeat(times).chars());
    }
    String::from_iter(letters)
}

#[test]
fn a_damaged_page_never_panics_and_its_shape_reads_its_samples() {
    let (mut random, mut shapes) = (fastrand::Rng::with_seed(1), 0);
    for page in PAGES.iter().cycle().take(600) {
        let page = damage(page, &mut random);
        let Ok(statement) = Statement::parse(&page) else { continue };
        let Ok(shape) = statement.shape(&[]) else { continue };
        assert!(statement.samples.iter().all(|own| shape.check(&own.input).is_ok()), "{page}");
        assert!(Shape::parse(&shape.to_string()).is_ok(), "{page}");
        shapes += 1;
    }
    assert!(shapes > 300);
}
