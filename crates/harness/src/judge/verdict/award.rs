//! The points in a checker's reply, and whether they are full marks.

use super::protocol::Reply;
use crate::model::score::{Award, Marks};
use crate::model::{Exit, Protocol, preview};

/// From what the protocol says of a reply to whether it is accepted, and with what. An error is how
/// the checker broke the rules.
pub fn weigh(
    protocol: Protocol,
    reply: &Reply,
    is_valid: bool,
) -> Result<(bool, Option<Award>), String> {
    let award = match protocol {
        Protocol::Testlib => testlib(reply),
        Protocol::Cms => first_line(&reply.stdout).map(|share| {
            if reply.marks == Marks::Heuristic { Award::Points(share) } else { Award::Share(share) }
        }),
        Protocol::Kattis => kattis(reply)?,
    };
    let is_full = |most: f64| {
        award.is_none_or(|award| {
            award == Award::Share(1.0)
                || matches!(award, Award::Points(points) if points >= most - 1e-9)
        })
    };
    match (reply.marks, award) {
        (Marks::Nothing | Marks::UpTo(_) | Marks::Unbounded, Some(_)) if !is_valid => {
            Err("it gave a score to an output that it rejected".into())
        }
        _ if !is_valid => Ok((false, None)),
        (Marks::Heuristic, None) => match stated_score(reply) {
            // AtCoder's tools exit with 0 on an illegal output, and give it this.
            Some(0.0) => Ok((false, None)),
            Some(score) => Ok((true, Some(Award::Points(score)))),
            None => Err("it gave no score; have it print a line such as `Score = 123`".into()),
        },
        (Marks::Heuristic | Marks::Any, _) => Ok((true, award)),
        (Marks::Unstated, _) => {
            Ok((protocol != Protocol::Testlib && is_full(f64::INFINITY) || award.is_none(), award))
        }
        (Marks::Nothing, Some(_)) => Err("it gave a score in a pass-fail group".into()),
        (Marks::Unbounded, None | Some(Award::Share(_))) => {
            Err("an unbounded group needs a score.txt".into())
        }
        (_, Some(Award::Points(..0.0))) => Err("it gave a score below 0".into()),
        (Marks::UpTo(most), Some(Award::Points(points))) if points > most + 1e-9 => {
            Err(format!("it gave {points}, and the case is worth {most}"))
        }
        (Marks::UpTo(most), _) => Ok((is_full(most), award)),
        (Marks::Nothing | Marks::Unbounded, _) => Ok((true, award)),
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn first_line(stdout: &[u8]) -> Option<f64> {
    number(String::from_utf8_lossy(stdout).lines().next()?)
}

/// `_pc(n)` is n percent. `quitp` gives a share if it gives at most 1, and points otherwise.
fn testlib(Reply { run, marks, .. }: &Reply) -> Option<Award> {
    let said = String::from_utf8_lossy(&run.stderr);
    let after = |words: &str| {
        Some(
            said.split_once(words)?
                .1
                .split([')', ' ', '\n'])
                .next()
                .and_then(number)
                .unwrap_or(0.0),
        )
    };
    // A verdict may quote the solution's output, which proves nothing.
    let quotes = said.starts_with("ok ") && run.exit == Exit::Code(0)
        || ["FAIL ", "wrong "].iter().any(|verdict| said.starts_with(verdict));
    match (after("points ").filter(|_| run.exit == Exit::Code(7)), after("partially correct (")) {
        _ if quotes => None,
        (Some(points), _) | (_, Some(points)) if *marks == Marks::Heuristic => {
            Some(Award::Points(points))
        }
        (Some(share @ ..=1.0), _) => Some(Award::Share(share.max(0.0))),
        (Some(points), _) => Some(Award::Points(points)),
        (None, percent) => percent.map(|percent| Award::Share((percent / 100.0).clamp(0.0, 1.0))),
    }
}

pub fn is_partial_credit(reply: &Reply) -> bool {
    testlib(reply).is_some()
}

fn kattis(Reply { feedback, .. }: &Reply) -> Result<Option<Award>, String> {
    let [points, share] = [&feedback.score, &feedback.score_multiplier]
        .map(|text| Some(preview::message(text)).filter(|text| !text.is_empty()));
    match (points, share) {
        (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
        (Some(text), None) => number(&text)
            .map(|points| Some(Award::Points(points)))
            .ok_or("its score.txt holds no number".into()),
        (None, Some(text)) => number(&text)
            .filter(|share| (0.0..=1.0).contains(share))
            .map(|share| Some(Award::Share(share)))
            .ok_or("its score_multiplier.txt holds no number from 0 to 1".into()),
        (None, None) => Ok(None),
    }
}

/// The last line such as `Score = 123`.
fn stated_score(Reply { run, stdout, feedback, .. }: &Reply) -> Option<f64> {
    let of_line = |line: &str| {
        number(
            &line
                .trim()
                .strip_prefix("ok ")
                .unwrap_or(line.trim())
                .strip_prefix("Score")?
                .trim_start()
                .strip_prefix('=')?
                .replace(',', ""),
        )
    };
    [stdout, &run.stderr, &feedback.message]
        .into_iter()
        .find_map(|said| String::from_utf8_lossy(said).lines().rev().find_map(of_line))
}
