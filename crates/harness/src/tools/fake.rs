//! A problem whose programs are functions, to test the tools with no process.

use std::fs;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use tempfile::TempDir;

use super::engine::Reference;
use super::stress::Tester;
use crate::judge::{Executor, Judge, Launch, Validator};
use crate::model::{Case, Event, Events, Exit, Limit, Problem, Program, Run, Storage, samples};
use crate::programs::{Builder, Executable};
use crate::sys::config::Config;
use crate::sys::process::Command;
use crate::sys::{Machine, Worker};

/// An array, whose largest element is to be printed.
const SHAPE: &str = "N\nA[N]\n\n1 <= N <= 200\n-50 <= A <= 50\n";

/// What a program does with the array.
enum Does {
    Print(i64),
    Crash,
    Loop,
}

/// The programs, by name.
fn behaviour(name: &str, array: &[i64], run: usize) -> Does {
    let largest = *array.iter().max().expect("the shape allows no empty array");
    match name {
        "main" | "other" => Does::Print(largest),
        "brute" if array.len() > 20 => Does::Loop,
        "brute" => Does::Print(largest),
        "starts-from-zero" => Does::Print(largest.max(0)),
        "skips-the-third" => Does::Print(
            array.iter().enumerate().filter(|(at, _)| *at != 2).map(|(_, a)| *a).max().unwrap(),
        ),
        "small-buffer" if array.len() > 100 => Does::Crash,
        "small-buffer" => Does::Print(largest),
        "unsteady" if array.len() > 2 => Does::Print(largest + run as i64),
        "unsteady" => Does::Print(largest),
        "broken" => Does::Crash,
        _ => unreachable!("no program is called {name}"),
    }
}

pub struct World {
    pub problem: Problem,
    pub events: Events,
    pub told: Arc<Mutex<Vec<Event>>>,
    machine: Machine,
    config: Config,
    runs: Mutex<usize>,
    _dir: TempDir,
}

impl World {
    /// The problem has the shape, and the sample `2 / 1 2`.
    pub fn new(jobs: usize) -> World {
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = dir.path().join("problem").join(name);
            fs::create_dir_all(dir.path().join("problem"))
                .and_then(|()| fs::write(&path, text))
                .unwrap();
            path
        };
        let (input, answer) = (write("sample.in", "2\n1 2\n"), Some(write("sample.out", "2\n")));
        let problem = Problem {
            dir: dir.path().join("problem"),
            cases: vec![Case { name: "sample".into(), input, answer, flags: Vec::new() }],
            shape: Some(write("input.shape", SHAPE)),
            storage: Storage::in_folder(dir.path().join("problem")),
            ..samples::problem("largest", &[], &["main"])
        };
        let told = Arc::new(Mutex::new(Vec::new()));
        let sink = told.clone();
        let events = Events::new(false, move |event| sink.lock().unwrap().push(event));
        let machine =
            Machine::new(Some(dir.path().join("state")), jobs, Default::default(), events.clone());
        World {
            problem,
            events,
            told,
            machine,
            config: Config::load().unwrap(),
            runs: Mutex::new(0),
            _dir: dir,
        }
    }

    pub fn builder(&self) -> Builder<'_> {
        Builder::new(&self.machine, &self.events, None, &self.config, false)
    }

    pub fn tester(&self, solution: &str, references: &[&str]) -> Tester<'_> {
        let mut judge = Judge::prepare(&self.builder(), &self.problem).unwrap();
        judge.executor = self;
        let reference = |name: &&str| Reference::required(&program(name), executable(name));
        Tester {
            judge,
            problem: &self.problem,
            events: &self.events,
            validator: Arc::new(Validator::build(&self.builder(), &self.problem).unwrap()),
            program: program(solution),
            solution: executable(solution),
            audit: Default::default(),
            references: references.iter().map(reference).collect(),
        }
    }

    /// The notes and the warnings so far.
    pub fn messages(&self) -> String {
        let text = |event: &Event| match event {
            Event::Note(text) | Event::Warning(text) => Some(format!("{text}\n")),
            _ => None,
        };
        self.told.lock().unwrap().iter().filter_map(text).collect()
    }
}

pub fn program(name: &str) -> Program {
    Program::new(name, Default::default())
}

pub fn executable(name: &str) -> Executable {
    Executable { command: Command::new([name]), ..Executable::default() }
}

impl Executor for World {
    fn run(&self, _: &mut Worker, Launch { program, input, output, .. }: Launch) -> Result<Run> {
        let text = fs::read_to_string(input.expect("the problem names no file").path)?;
        let mut runs = self.runs.lock().unwrap();
        let array =
            Vec::from_iter(text.split_whitespace().skip(1).map(|word| word.parse().unwrap()));
        *runs += 1;
        let (printed, run) =
            match behaviour(&program.command.words[0].to_string_lossy(), &array, *runs) {
                Does::Print(answer) => (format!("{answer}\n"), Run::default()),
                Does::Crash => (String::new(), Run { exit: Exit::Code(1), ..Run::default() }),
                Does::Loop => (String::new(), Run { exceeded: Some(Limit::Cpu), ..Run::default() }),
            };
        fs::write(output, printed)?;
        Ok(Run { output: output.into(), ..run })
    }

    fn warm(&self) -> &dyn Executor {
        self
    }
}
