//! Giving back the powers of ten that a paste has flattened, so that `105` is 10^5.

use crate::reading::Promise;
use crate::text::{Kind, Token, formula_tokens};

/// `None` if it has no such number. Else also whether that is assumed, since only `×` settles it.
pub fn raise(promise: &Promise) -> Option<(Promise, bool)> {
    let (mut raised, mut is_assumed) = (promise.clone(), false);
    for capture in &mut raised.captures {
        for token in std::mem::take(capture) {
            let Some(exponent) = exponent(&token) else {
                capture.push(token);
                continue;
            };
            is_assumed |= !capture.last().is_some_and(|own| own.is("×"));
            capture.extend(formula_tokens(&format!("10^{exponent}")));
        }
    }
    (raised.captures != promise.captures).then_some((raised, is_assumed))
}

fn exponent(token: &Token) -> Option<u8> {
    let digits = token
        .text
        .strip_prefix("10")
        .filter(|own| token.kind == Kind::Number && !own.starts_with('0'))?;
    digits.parse().ok().filter(|exponent| (2..=18).contains(exponent))
}
