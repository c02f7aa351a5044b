//! A short, safe name for a problem from the web.

use crate::formats::scaffold::Naming;
use crate::sys::file_names;

const LONGEST: usize = 40;

/// Also returns whether the name identifies the problem, as a judge's own number does. Two
/// problems can share a name that is made from a title.
pub fn naming(url: &str, title: &str) -> (Naming, bool) {
    let address = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest)
        .split(['?', '#'])
        .next()
        .unwrap_or_default();
    let mut parts = address.split('/').filter(|part| !part.is_empty());
    let host = parts.next().unwrap_or_default();
    let site = host.rsplit('.').find(|label| label.len() > 3).unwrap_or_default();
    let path: Vec<&str> = parts.collect();
    let identifier = match (site, &path[..]) {
        ("atcoder", [.., "tasks", task]) => Some(task.to_string()),
        ("acmicpc", ["problem", number]) => Some(format!("boj-{number}")),
        (
            "codeforces",
            [.., "contest" | "gym", contest, "problem", letter]
            | ["problemset", "problem", contest, letter],
        ) => Some(format!("cf-{contest}-{letter}")),
        ("kattis", [.., "problems", name]) => Some(format!("kattis-{name}")),
        ("cses", [.., "task", number]) => Some(format!("cses-{number}")),
        _ => None,
    };
    let is_exact = identifier
        .as_ref()
        .is_some_and(|identifier| identifier.len() <= LONGEST && identifier.is_ascii());
    let from_title = || match slug(title) {
        words if words.len() > 2 => format!("{site} {words}"),
        _ => format!("{site} {}", path.last().unwrap_or(&"")),
    };
    let name = file_names::allowed(&slug(&identifier.unwrap_or_else(from_title)));
    let (name, is_exact) =
        if name.is_empty() { ("problem".into(), false) } else { (name, is_exact) };
    let after_the_judge = name.split_once('-').map_or(&*name, |(_, rest)| rest);
    let (contest, id) = match (site, &path[..]) {
        ("atcoder", [.., contest, "tasks", _]) if is_exact => {
            (slug(contest), name.rsplit('-').next().unwrap_or(&name))
        }
        ("codeforces", _) if is_exact => after_the_judge
            .split_once('-')
            .map_or((String::new(), &*name), |(contest, id)| (contest.into(), id)),
        _ => (String::new(), after_the_judge),
    };
    let judge = if site == "acmicpc" { "boj".into() } else { slug(site) };
    (Naming { judge, contest, id: id.into(), name }, is_exact)
}

fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-").to_lowercase();
    joined[..joined.len().min(LONGEST)].trim_end_matches('-').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_and_safe() {
        let cases = [
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", "A - 選択", "abc300-a"),
            ("https://www.acmicpc.net/problem/1000", "A+B", "boj-1000"),
            ("https://codeforces.com/contest/4/problem/B1?locale=en", "", "cf-4-b1"),
            ("https://codeforces.com/problemset/problem/4/B1", "", "cf-4-b1"),
            ("https://judge.example/p/7", "../../Two Sum", "example-two-sum"),
            ("https://judge.example/p/7", "한글", "example-7"),
            ("", "", "problem"),
            ("", &"long ".repeat(50), "long-long-long-long-long-long-long-long"),
        ];
        for (url, title, name) in cases {
            assert_eq!(naming(url, title).0.name, name);
        }
    }
}
