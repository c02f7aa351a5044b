//! The points in a checker's reply, and whether they are full marks.

use super::reply::Reply;
use crate::model::score::{Award, Marks, Scale};
use crate::model::{Exit, Protocol, preview};

#[derive(Clone, Copy, PartialEq)]
pub enum Credit {
    Full,
    Less,
    /// Full if the checker gives no more to the case's own answer.
    Unclear,
}

/// What a testlib checker says in place of a verdict.
#[derive(Clone, Copy)]
enum Partial {
    /// `quitp(x)`.
    Points(f64),
    /// `_pc(n)`.
    Percent(f64),
}

impl Credit {
    fn full_if(is_full: bool) -> Credit {
        if is_full { Credit::Full } else { Credit::Less }
    }
}

/// From what the protocol says of a reply to whether it is accepted, and with what. An error is how
/// the checker broke the rules.
pub fn weigh(
    protocol: Protocol,
    reply: &Reply,
    is_valid: bool,
) -> Result<(Credit, Option<Award>), String> {
    let partial = partial(reply).filter(|_| protocol == Protocol::Testlib);
    let award = match protocol {
        Protocol::Testlib => partial.map(|partial| partial.award(reply)),
        Protocol::Cms => first_line(&reply.stdout).map(|share| {
            if reply.marks == Marks::Heuristic { Award::Points(share) } else { Award::Share(share) }
        }),
        Protocol::Kattis => kattis(reply)?,
        Protocol::Cph | Protocol::Atcoder => None,
    };
    let reaches = |most: f64| {
        Credit::full_if(award.is_none_or(|award| {
            award == Award::Share(1.0)
                || matches!(award, Award::Points(points) if is_about(points, most))
        }))
    };
    match (reply.marks, award) {
        (Marks::Nothing | Marks::UpTo(_) | Marks::Unbounded, Some(_)) if !is_valid => {
            Err("it gave a score to an output that it rejected".into())
        }
        _ if !is_valid => Ok((Credit::Less, None)),
        (marks, None) if marks == Marks::Heuristic || protocol == Protocol::Atcoder => {
            match stated_score(reply) {
                // AtCoder's tools exit with 0 on an illegal output, and give it this.
                Some(0.0) => Ok((Credit::Less, None)),
                Some(score) => {
                    Ok((Credit::Full, (marks == Marks::Heuristic).then_some(Award::Points(score))))
                }
                None => Err("it gave no score; have it print a line such as `Score = 123`".into()),
            }
        }
        (Marks::Heuristic | Marks::Any, _) => Ok((Credit::Full, award)),
        (Marks::Unstated, _) => {
            Ok((partial.map_or(reaches(f64::INFINITY), |given| given.credit(reply, 0.0)), award))
        }
        (Marks::Worth(worth), _) => {
            Ok((partial.map_or(reaches(worth), |given| given.credit(reply, worth)), award))
        }
        (Marks::Nothing, Some(_)) => Err("it gave a score in a pass-fail group".into()),
        (Marks::Unbounded, None | Some(Award::Share(_))) => {
            Err("an unbounded group needs a score.txt".into())
        }
        (_, Some(Award::Points(..0.0))) => Err("it gave a score below 0".into()),
        (Marks::UpTo(most), Some(Award::Points(points))) if points > most + 1e-9 => {
            Err(format!("it gave {points}, and the case is worth {most}"))
        }
        (Marks::UpTo(0.0), Some(Award::Points(_))) => Ok((Credit::Full, award)),
        (Marks::UpTo(most), _) => Ok((reaches(most), award)),
        (Marks::Nothing | Marks::Unbounded, _) => Ok((Credit::Full, award)),
    }
}

impl Partial {
    /// With no stated scale, points up to 1 are a share.
    fn award(self, reply: &Reply) -> Award {
        let percent = |percent: f64| Award::Share((percent / 100.0).clamp(0.0, 1.0));
        match (self, reply.scale) {
            (Partial::Points(score) | Partial::Percent(score), _)
                if reply.marks == Marks::Heuristic =>
            {
                Award::Points(score)
            }
            (Partial::Percent(given), _) | (Partial::Points(given), Some(Scale::Percent)) => {
                percent(given)
            }
            (Partial::Points(share @ ..=1.0), None) => Award::Share(share.max(0.0)),
            (Partial::Points(points), _) => Award::Points(points.max(0.0)),
        }
    }

    /// `worth` is 0 if the case has none.
    fn credit(self, reply: &Reply, worth: f64) -> Credit {
        match (self, reply.scale) {
            (Partial::Points(..=0.0), _) | (Partial::Percent(_), Some(_)) => Credit::Less,
            (Partial::Percent(percent), None) => Credit::full_if(percent == 100.0),
            (Partial::Points(percent), Some(Scale::Percent)) => Credit::full_if(percent >= 100.0),
            (Partial::Points(points), Some(Scale::Absolute)) if worth > 0.0 => {
                Credit::full_if(points > worth || is_about(points, worth))
            }
            (Partial::Points(_), Some(Scale::Absolute)) => Credit::Unclear,
            (Partial::Points(..1.0), None) => Credit::Less,
            (Partial::Points(points), None) if is_about(points, worth) => Credit::Full,
            // 1 may be all the marks or one point, and more than the worth may be a percentage.
            (Partial::Points(1.0), None) => Credit::Unclear,
            (Partial::Points(points), None) if points > worth && reply.marks != Marks::Unstated => {
                Credit::Unclear
            }
            (Partial::Points(_), None) => Credit::Less,
        }
    }
}

/// No score of 0 is full marks.
fn is_about(points: f64, worth: f64) -> bool {
    points > 0.0 && (points - worth).abs() <= 1e-9
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn first_line(stdout: &[u8]) -> Option<f64> {
    number(String::from_utf8_lossy(stdout).lines().next()?)
}

fn partial(Reply { run, .. }: &Reply) -> Option<Partial> {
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
    let points = after("points ").filter(|_| run.exit == Exit::Code(7)).map(Partial::Points);
    points.or(after("partially correct (").map(Partial::Percent)).filter(|_| !quotes)
}

pub fn is_partial_credit(reply: &Reply) -> bool {
    partial(reply).is_some()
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

pub fn stated_score(reply: &Reply) -> Option<f64> {
    number(&reply.score_line.as_ref()?.replace(',', ""))
}
