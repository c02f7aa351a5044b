//! Making one token of a list such as `A_1, A_2, …, A_N`.

use super::{Kind, Token};

pub fn gather(tokens: Vec<Token>) -> Vec<Token> {
    let (mut gathered, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, later @ ..] = rest {
        let (token, length) = list(first, later).unwrap_or((first.clone(), 0));
        gathered.push(token);
        rest = &later[length..];
    }
    gathered
}

/// With the number of tokens that it takes after the first.
fn list(first: &Token, later: &[Token]) -> Option<(Token, usize)> {
    if first.kind != Kind::Name || first.subscripts.is_empty() {
        return None;
    }
    let (mut last, mut has_dots) = (None, false);
    for (at, token) in later.iter().enumerate().take(24) {
        if token.is("…") && last.is_none() {
            has_dots = true;
        } else if let Some(subscripts) = subscripts_as(first, token) {
            let is_next_to_last =
                last.as_ref().is_none_or(|(own, _): &(Vec<String>, _)| own.concat().contains('-'));
            if has_dots && is_next_to_last {
                last = Some((subscripts, at + 1));
            } else if has_dots {
                break;
            }
        } else if !(token.is(",") || token.is("and") && has_dots && last.is_none()) {
            break;
        }
    }
    let (last_subscripts, length) = last?;
    Some((Token { kind: Kind::List, last_subscripts, ..first.clone() }, length))
}

/// Those of another element of the same list. In a paste, the last of `a1, a2, …` is `an`.
fn subscripts_as(first: &Token, token: &Token) -> Option<Vec<String>> {
    if !matches!(token.kind, Kind::Name | Kind::Word) {
        None
    } else if token.text == first.text {
        (!token.subscripts.is_empty()).then(|| token.subscripts.clone())
    } else {
        let glued = token.text.strip_prefix(&first.text)?;
        (glued.len() == 1 && token.subscripts.is_empty()).then(|| vec![glued.into()])
    }
}
