//! Time and memory against size: a table, what follows from it, and log-log charts.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{escape_markup as escape, table};
use crate::model::growth::{Curve, Growth, Point};
use crate::model::styled::{Line, Role, shorten_name};
use crate::model::units::{self, KIB};

const MOST_ROWS: usize = 9;
const MOST_COLUMNS: usize = 3;
/// A chart's plot: its left, right, top and bottom.
const PLOT: [f64; 4] = [62.0, 365.0, 10.0, 210.0];

fn time(ms: f64) -> String {
    if ms > 1e6 {
        format!("{:.1e} s", ms / 1e3)
    } else {
        units::time(Duration::from_secs_f64(ms.max(0.0) / 1e3))
    }
}

pub fn tables(growth: &Growth) -> Vec<Line> {
    let reached = |curve: &Curve| {
        Vec::from_iter(
            curve
                .points
                .iter()
                .map(|point| point.size)
                .chain(curve.stopped.as_ref().map(|stop| stop.size)),
        )
    };
    let sizes = Vec::from_iter(BTreeSet::from_iter(growth.curves.iter().flat_map(reached)));
    // The top of each curve, and a few sizes below.
    let is_shown = |&(index, size): &(usize, &u64)| {
        (sizes.len() - 1 - index).is_multiple_of(sizes.len().div_ceil(MOST_ROWS - 3))
            || growth
                .curves
                .iter()
                .any(|curve| reached(curve).iter().rev().take(2).any(|own| own == size))
    };
    let mut lines = Vec::new();
    for curves in growth.curves.chunks(MOST_COLUMNS) {
        let titles = [growth.unit.clone()]
            .into_iter()
            .chain(curves.iter().map(|curve| shorten_name(&curve.solution, 20)));
        let mut rows = vec![Vec::from_iter(titles.map(|title| Line::new(Role::Heading, title)))];
        for (_, &size) in sizes.iter().enumerate().filter(is_shown) {
            let cell = |curve: &Curve| match (
                curve.points.iter().find(|point| point.size == size),
                &curve.stopped,
            ) {
                (Some(point), _) => Line::new(Role::Plain, time(point.cpu_ms))
                    .then(Role::Faint, format!(" {:>9}", units::size(point.memory_kib * KIB))),
                (_, Some(stop)) if stop.size == size => Line::new(Role::Fail, stop.verdict).pad(13),
                _ => Line::default(),
            };
            rows.push(
                [Line::new(Role::Plain, size.to_string())]
                    .into_iter()
                    .chain(curves.iter().map(cell))
                    .collect(),
            );
        }
        lines.extend(table::draw(&rows, 0, 3).into_iter().chain([Line::default()]));
    }
    lines
}

pub fn findings(Growth { unit, curves, largest, limit_ms }: &Growth) -> Vec<Line> {
    let mut lines = Vec::new();
    let mark = |extrapolated| if extrapolated { " (extrapolated)" } else { "" };
    for curve in curves {
        let law = curve
            .exponent
            .map_or("its times are too small or too few to give an exponent".into(), |exponent| {
                format!("time grows as {unit}^{exponent:.2}, net of start-up")
            });
        lines.push(Line::new(Role::Heading, &curve.solution).then(Role::Plain, format!(": {law}")));
        let forecast = match (&curve.at_largest, &curve.stopped) {
            (Some(at), stopped)
                if at.fits || stopped.as_ref().is_none_or(|stop| stop.verdict == "TLE") =>
            {
                let (role, verb) =
                    if at.fits { (Role::Pass, "fits") } else { (Role::Fail, "does not fit") };
                Some(Line::new(role, format!("{verb} the limit of {}", time(*limit_ms))).then(
                    Role::Plain,
                    format!(
                        ": {} at {unit} = {}{}",
                        time(at.cpu_ms),
                        at.size,
                        mark(at.extrapolated)
                    ),
                ))
            }
            (_, stopped) => stopped.as_ref().map(|stop| {
                Line::new(Role::Fail, stop.verdict)
                    .then(Role::Plain, format!(" at {unit} = {}", stop.size))
            }),
        };
        let overtakes = curve.overtakes.iter().map(|at| {
            Line::new(
                Role::Plain,
                format!(
                    "overtakes {} at about {unit} = {}{}",
                    at.solution,
                    at.size,
                    mark(at.extrapolated)
                ),
            )
        });
        lines.extend(forecast.into_iter().chain(overtakes).map(|line| line.indented()));
    }
    lines.extend(largest.is_none().then(|| {
        Line::new(
            Role::Caution,
            "the largest input is not known; put the constraints in input.shape to see what fits",
        )
    }));
    lines
}

pub fn charts(growth: &Growth) -> String {
    let legend = growth.curves.iter().enumerate().map(|(index, curve)| {
        format!("<span class=\"series s{}\">● {}</span>", index % 6, escape(&curve.solution))
    });
    let times = chart(
        growth,
        "CPU time; dashes are extrapolated",
        |point| point.cpu_ms,
        time,
        Some(growth.limit_ms),
    );
    let memories = chart(
        growth,
        "Peak memory",
        |point| point.memory_kib as f64 / 1024.0,
        |mib| format!("{mib} MiB"),
        None,
    );
    format!(
        "<p>{}</p>\n<div class=charts>\n{times}{memories}</div>\n",
        Vec::from_iter(legend).join(" ")
    )
}

/// With a `limit`, that gets a line, and so does each forecast.
fn chart(
    growth: &Growth,
    title: &str,
    measure: fn(&Point) -> f64,
    label: fn(f64) -> String,
    limit: Option<f64>,
) -> String {
    let points = || growth.curves.iter().flat_map(|curve| &curve.points);
    let decades = |values: Vec<f64>| {
        let logs = || values.iter().map(|value| value.max(0.01).log10());
        let low = logs().fold(f64::INFINITY, f64::min).floor().min(30.0) as i32;
        (low, (logs().fold(f64::NEG_INFINITY, f64::max).ceil() as i32).max(low + 1))
    };
    let xs = decades(
        points().map(|point| point.size).chain(growth.largest).map(|size| size as f64).collect(),
    );
    let ys = decades(points().map(measure).chain(limit).collect());
    let [left, right, top, bottom] = PLOT;
    let along = |value: f64, (low, high): (i32, i32)| {
        (value.max(0.01).log10() - f64::from(low)) / f64::from(high - low)
    };
    let (x, y) = (
        |size: f64| left + (right - left) * along(size, xs),
        |value: f64| bottom - (bottom - top) * along(value, ys),
    );
    let mut svg = format!(
        "<figure><figcaption>{title}</figcaption><svg role=img aria-label=\"{title}\" viewBox=\"0 0 380 250\">\n"
    );
    for power in (xs.0..=xs.1).step_by((xs.1 - xs.0) as usize / 8 + 1) {
        svg += &format!(
            "<path class=grid d=\"M{0:.1} {top}V{bottom}\"/><text x=\"{0:.1}\" y=\"226\" text-anchor=\"middle\">1e{power}</text>\n",
            x(10f64.powi(power))
        );
    }
    for value in (ys.0..=ys.1).map(|power| 10f64.powi(power)) {
        svg += &format!(
            "<path class=grid d=\"M{left} {0:.1}H{right}\"/><text x=\"57\" y=\"{0:.1}\" dy=\"4\" text-anchor=\"end\">{1}</text>\n",
            y(value),
            label(value)
        );
    }
    svg += &format!(
        "<text x=\"213\" y=\"245\" text-anchor=\"middle\">{}</text>\n",
        escape(&growth.unit)
    );
    svg.extend(limit.map(|limit| format!("<path class=limit d=\"M{left} {0:.1}H{right}\"/><text x=\"66\" y=\"{0:.1}\" dy=\"-4\">limit</text>\n", y(limit))));
    for (index, curve) in growth.curves.iter().enumerate() {
        let places = Vec::from_iter(
            curve.points.iter().map(|point| (x(point.size as f64), y(measure(point)))),
        );
        let line = String::from_iter(places.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")));
        svg += &format!("<g class=\"series s{}\"><polyline points=\"{line}\"/>", index % 6);
        svg.extend(
            places.iter().map(|(x, y)| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.5\"/>")),
        );
        if let (Some(at), Some((from_x, from_y)), Some(_)) =
            (curve.at_largest.as_ref().filter(|at| at.extrapolated), places.last(), limit)
        {
            svg += &format!(
                "<polyline class=guess points=\"{from_x:.1},{from_y:.1} {:.1},{:.1}\"/>",
                x(at.size as f64),
                y(at.cpu_ms)
            );
        }
        svg += "</g>\n";
    }
    svg + "</svg></figure>\n"
}
