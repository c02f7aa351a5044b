//! What `--help` adds to the arguments' own descriptions: the commands by job, examples and tips.

use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use clap::{Command, Error};

use crate::model::styled::printable;
use crate::sys::shell;

/// A command's name, and the arguments of each of its examples.
type Examples = (&'static str, &'static [&'static str]);

const JUDGING: &[Examples] = &[
    ("new", &["abc300_a", "1000 --lang java --statement page.html"]),
    (
        "judge",
        &["two-sum", "two-sum --all --case 'sample-*'", "path/to/tests -s a.cpp --tolerance 1e-6"],
    ),
    ("run", &["two-sum < input.txt", "two-sum --case sample-1 --debug"]),
    ("list", &["", "two-sum"]),
    ("bundle", &["two-sum -o submit.rs"]),
];
const ADDING: &[Examples] = &[
    ("add", &["two-sum", "two-sum big --input big.txt --from brute"]),
    ("listen", &[""]),
    ("import", &["two-sum tests.zip"]),
    ("harden", &["two-sum", ". --from right.cpp --dry-run"]),
    ("shape", &["two-sum --write"]),
    ("generate", &["two-sum --seed 1", "two-sum --largest > big.txt"]),
    ("validate", &["two-sum", "two-sum --strict"]),
    ("export", &["two-sum -o twosum.zip", "two-sum -o tests --format flat"]),
];
const COMPARING: &[Examples] = &[
    (
        "compare",
        &["two-sum", "two-sum --growth", "path/to/tests -s a.cpp -s b.py --html report.html"],
    ),
    (
        "stress",
        &[
            ". -s Main.java --against blog.py",
            "two-sum --save tricky",
            ". -s a.cpp --gen 'gen.cpp -n {size} {seed}'",
        ],
    ),
    ("shrink", &["two-sum --case huge", ". --input big.txt -s a.cpp --against brute.py"]),
];
const JOBS: [(&str, &[Examples]); 4] = [
    ("Judge", JUDGING),
    ("Add cases", ADDING),
    ("Compare solutions", COMPARING),
    ("Set up", &[("completions", &["fish > ~/.config/fish/completions/judge-harness.fish"])]),
];

pub fn described(mut command: Command, invocation: &'static str, more_help: &str) -> Command {
    let styles = command.get_styles();
    let (header, literal) = (*styles.get_header(), *styles.get_literal());
    // clap has headings for options, but none for commands.
    let mut listing = String::new();
    for (job, commands) in JOBS {
        listing += &format!("{header}{job}:{header:#}\n");
        for (name, examples) in commands {
            let example = |rest| format!("\n  {invocation} {name} {rest}").trim_end().to_string();
            let examples: String = examples.iter().map(example).collect();
            command = command.mut_subcommand(name, |subcommand| {
                let about = subcommand.get_about().cloned().unwrap_or_default();
                listing += &format!("  {literal}{name:<12}{literal:#} {about}\n");
                subcommand.after_help(format!("Examples:{examples}"))
            });
        }
        listing.push('\n');
    }
    let footer = format!("`{invocation} COMMAND --help` has examples.\n\n{more_help}");
    command.bin_name(invocation).after_help(footer.trim_end().to_string()).help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n\
         {listing}{header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}

/// Says what to do with a file that stands where a command or a flag should.
pub fn with_tips(mut error: Error, invocation: &str) -> Error {
    let file =
        |kind| error.get(kind).map(ToString::to_string).filter(|word| Path::new(word).exists());
    let tip = match (file(ContextKind::InvalidSubcommand), file(ContextKind::InvalidArg)) {
        (Some(file), _) => {
            format!("to judge it, run `{}`", shell::join(invocation, ["judge", &file]))
        }
        (_, Some(file)) => {
            let file = shell::quote(&file);
            format!("a file goes after a flag, as in `-s {file}` or `--against {file}`")
        }
        _ => return error,
    };
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![printable(&tip).into()]));
    error
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_listed_once_under_a_job() {
        let help = described(Cli::command(), "judge-harness", "").render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("\n  {} ", command.get_name());
            assert_eq!(help.matches(&start).count(), 1, "{start} in {help}");
        }
        assert!(help.contains("\nAdd cases:\n  add          Store a new case"), "{help}");
    }

    #[test]
    fn every_example_parses() {
        for (name, examples) in JOBS.iter().flat_map(|(_, commands)| *commands) {
            for example in *examples {
                let words = shell_words::split(example.split(['<', '>']).next().unwrap()).unwrap();
                let line =
                    ["judge-harness", name].into_iter().chain(words.iter().map(String::as_str));
                assert!(Cli::try_parse_from(line).is_ok(), "{name} {example}");
            }
        }
    }
}
