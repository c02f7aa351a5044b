//! Putting back the quotes that a copy takes from letters, as in "consisting of # and .".

const JOINERS: [&str; 7] = ["and", "or", "と", "または", "か", "および", ","];
/// A list of letters follows these two words, or comes before a word that starts so.
#[rustfmt::skip]
const BEFORE: [[&str; 2]; 8] = [
    ["consisting", "of"], ["consists", "of"], ["consist", "of"], ["only", "of"], ["the", "characters"],
    ["the", "character"], ["letters", "and"], ["digits", "and"],
];
const AFTER: [&str; 4] = ["からなる", "のみ", "のいずれか", "のどちらか"];

pub fn quote(line: &str) -> String {
    let mut words = Vec::from_iter(line.split(' ').map(String::from));
    let mut start = 1;
    while start < words.len() {
        let listed = words[start..]
            .iter()
            .take_while(|own| letter(own).is_some() || JOINERS.contains(&own.as_str()));
        let end = start + listed.count() * usize::from(letter(&words[start]).is_some());
        if end > start && is_list(&words[..start], &words[start..end], words.get(end)) {
            for word in &mut words[start..end] {
                if let Some(letter) = letter(word) {
                    word.replace_range(..1, &format!("`{letter}`"));
                }
            }
        }
        start = end + 1;
    }
    words.join(" ")
}

/// Of a word that is one letter or sign, with any comma or full stop.
fn letter(word: &str) -> Option<char> {
    let mut letters = word.chars();
    let first =
        letters.next().filter(|own| own.is_ascii_graphic() && !matches!(own, '`' | '$' | ','))?;
    matches!(letters.as_str(), "" | "," | "." | "、" | "。").then_some(first)
}

fn is_list(before: &[String], list: &[String], next: Option<&String>) -> bool {
    let is_choice = before
        .last()
        .is_some_and(|own| ["is", "either", "は"].iter().any(|verb| own.ends_with(verb)))
        && list.iter().any(|own| own == "or" || own == "または");
    let is_whole = next.is_none() || list.len() > 1 || list[0].len() > 1;
    // Digits need no quotes.
    let has_letters = list.iter().filter_map(|own| letter(own)).any(|own| !own.is_ascii_digit());
    has_letters
        && (next.is_some_and(|next| AFTER.iter().any(|own| next.starts_with(own)))
            || is_whole
                && (is_choice || BEFORE.iter().any(|own| before.ends_with(&own.map(String::from)))))
}
