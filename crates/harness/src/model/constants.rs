//! The constants that a source or a statement names, and the attacks that a source invites.

use judge_shape::{Attack, Dictionary};

use super::tokens::{self, Kind, Syntax, Token};

/// Of numbers, and of words. Past that, a source holds a table.
const MOST_ENTRIES: usize = 300;
const LONGEST_WORD: usize = 40;

pub fn add_to(dictionary: &mut Dictionary, text: &str, syntax: Syntax) {
    let tokens = tokens::lex(text, syntax);
    for (index, token) in tokens.iter().enumerate() {
        let (numbers, words) = (&mut dictionary.numbers, &mut dictionary.words);
        match token.kind {
            Kind::Number => worked_out(&tokens[index..]).for_each(|number| add(numbers, number)),
            Kind::Literal => {
                let inside = token.text.trim_matches(['"', '\'', '`']).replace("\\n", " ");
                for word in inside.split_whitespace().filter(|word| word.len() <= LONGEST_WORD) {
                    word.parse().into_iter().for_each(|number| add(numbers, number));
                    add(words, word.into());
                }
            }
            _ => {}
        }
    }
}

fn add<T: PartialEq>(entries: &mut Vec<T>, entry: T) {
    if entries.len() < MOST_ENTRIES && !entries.contains(&entry) {
        entries.push(entry);
    }
}

/// The first number, and what it comes to with each of the next, as in `2 * 10**5 + 7` or `1 << 31`.
fn worked_out(tokens: &[Token]) -> impl Iterator<Item = i128> {
    let power = |at: usize| {
        let base = number(tokens.get(at)?)?;
        let exponent = tokens.get(at + 2).and_then(number).and_then(|own| u32::try_from(own).ok());
        Some(match (tokens.get(at + 1).map(|sign| sign.text), exponent) {
            (Some("**" | "^"), Some(exponent)) => (base.checked_pow(exponent)?, at + 3),
            (Some("<<"), Some(exponent)) => {
                (base.checked_mul(2i128.checked_pow(exponent)?)?, at + 3)
            }
            _ => (base, at + 1),
        })
    };
    let next = move |&(value, at): &(i128, usize)| {
        let (operand, after) = power(at + 1)?;
        let result = match tokens[at].text {
            "*" | "×" | "·" => value.checked_mul(operand),
            "+" => value.checked_add(operand),
            "-" => value.checked_sub(operand),
            _ => None,
        };
        Some((result?, after))
    };
    std::iter::successors(power(0), next).take(4).map(|(value, _)| value)
}

pub(super) fn number(token: &Token) -> Option<i128> {
    let plain = token.text.to_lowercase().replace(['_', '\''], "");
    if let Some(digits) = plain.strip_prefix("0x") {
        return i128::from_str_radix(digits.trim_end_matches(['l', 'u']), 16).ok();
    }
    let digits = plain.split(['l', 'u', 'i', 'f']).next().filter(|_| token.kind == Kind::Number)?;
    digits.parse().ok().or_else(|| digits.parse::<f64>().ok().map(|real| real as i128))
}

pub fn attacks(source: &str, syntax: Syntax) -> Vec<Attack> {
    let tokens = tokens::lex(source, syntax);
    let has = |names: &[&str]| tokens.iter().any(|token| token.is_any(names));
    let mut attacks = Vec::new();
    if has(&["unordered_map", "unordered_set", "unordered_multiset", "unordered_multimap"]) {
        attacks.extend(Attack::ON_UNORDERED_MAP);
    }
    if syntax == Syntax::Python && has(&["dict", "set", "Counter", "defaultdict", "{"]) {
        attacks.push(Attack::PythonDict);
    }
    if syntax != Syntax::Python && has(&["unsigned", "uint64_t", "u64", "long", "size_t"]) {
        attacks.push(Attack::PolynomialHash);
    }
    attacks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_worked_out_and_strings_are_split_into_words() {
        let mut dictionary = Dictionary::default();
        add_to(&mut dictionary, "a[2e5]; 1LL << 31; 0x3f; 1'000u; \"Tom 77\\n\" // 5", Syntax::C);
        add_to(&mut dictionary, "2 * 10**9 + 7 # 6", Syntax::Python);
        for number in [200_000, 1 << 31, 63, 1000, 77, 2, 2_000_000_000, 2_000_000_007] {
            assert!(dictionary.numbers.contains(&number), "{number}");
        }
        assert!(!dictionary.numbers.contains(&5) && !dictionary.numbers.contains(&6));
        assert_eq!(dictionary.words, ["Tom", "77"]);
    }
}
