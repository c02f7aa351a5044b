//! Taking measurements, and printing them as rows of a Markdown table.

use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

/// Does a job once, and returns a figure for it: its seconds, unless said otherwise.
pub type Job<'a> = &'a mut dyn FnMut() -> Result<f64>;

pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

/// Starts a program, drains its output and waits: the least that any judge has to do.
pub fn spawn(command: &mut Command, expected_code: i32) -> Result<Cost> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    child.stdout.take().map(|mut stdout| io::copy(&mut stdout, &mut io::sink())).transpose()?;
    let ended = child.wait4()?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(ended.status.code() == Some(expected_code), "{command:?} ended with {}", ended.status);
    let cpu_seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, cpu_seconds, peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20) })
}

pub fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work().map(|()| started.elapsed().as_secs_f64())
}

/// Each job's median over `rounds`, after one round of warm-up. The jobs take turns.
pub fn medians<const N: usize>(rounds: usize, mut jobs: [Job; N]) -> Result<[f64; N]> {
    let mut figures = [(); N].map(|()| Vec::new());
    for _ in 0..=rounds {
        for (job, figures) in jobs.iter_mut().zip(&mut figures) {
            figures.push(job()?);
        }
    }
    Ok(figures.map(|mut figures| median(figures.split_off(1))))
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

pub fn time(seconds: f64) -> String {
    match seconds * 1000.0 {
        ms if ms < 10.0 => format!("{ms:.2} ms"),
        ms if ms < 1000.0 => format!("{ms:.0} ms"),
        _ => format!("{seconds:.2} s"),
    }
}

#[derive(Default)]
pub struct Row {
    pub work: String,
    pub ours: String,
    pub floor: String,
    pub result: String,
    pub goal: String,
    pub met: bool,
    pub oj: String,
}

impl Row {
    pub fn ratio(work: &str, ours: f64, floor: f64, most: f64) -> Row {
        let (result, goal) = (format!("{:.2}×", ours / floor), format!("{most}×"));
        Row {
            work: work.into(),
            ours: time(ours),
            floor: time(floor),
            result,
            goal,
            met: ours / floor <= most,
            ..Row::default()
        }
    }

    pub fn speed_up(work: &str, ours: f64, floor: f64, least: f64) -> Row {
        let (result, goal) = (format!("{:.1}× as fast", floor / ours), format!("{least}× as fast"));
        Row { result, goal, ..Row::ratio(work, ours, floor, 1.0 / least) }
    }

    pub fn wait(work: &str, seconds: f64, most: f64) -> Row {
        Row {
            work: work.into(),
            result: time(seconds),
            goal: format!("{most} s"),
            met: seconds <= most,
            ..Row::default()
        }
    }

    pub fn print(&self) {
        let goal = format!("{}{}", self.goal, if self.met { "" } else { " MISSED" });
        print_cells([&self.work, &self.ours, &self.floor, &self.result, &goal, &self.oj]);
    }
}

const WIDTHS: [usize; 6] = [44, 8, 8, 14, 14, 16];

pub fn print_heading() {
    print_cells(["Work", "Ours", "Floor", "Result", "Goal", "oj"]);
    print_cells(WIDTHS.map(|width| "-".repeat(width)).each_ref().map(String::as_str));
}

fn print_cells(cells: [&str; 6]) {
    let padded: Vec<String> =
        cells.iter().zip(WIDTHS).map(|(cell, width)| format!("{cell:width$}")).collect();
    println!("| {} |", padded.join(" | "));
}
